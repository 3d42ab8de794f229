"""Every mistake that can be found without a cloud."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from overcloudctl.assembly.expressions import UNKNOWN, Argument
from overcloudctl.assembly.parameters import Parameter
from overcloudctl.assembly.spelling import misspelt_names
from overcloudctl.assembly.stacks import ROOT, Fault, Life, Site, Stack, StackTree
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.assembly.template_set import bundled_set
from overcloudctl.errors import Position, Problem
from overcloudctl.model.bundle import Bundle, Inputs
from overcloudctl.model.definition import MASK, Definition, section

_LONGEST_QUOTE = 60


def validate(bundle: Bundle, definition: Definition) -> list[Problem]:
    """Errors, then warnings. ``definition`` is the bundle's, with its final environment.

    The warnings that assembly gave are in ``bundle.warnings``, and are not repeated.
    """
    problems = dict.fromkeys(_Validation(bundle, definition).problems())
    return sorted(problems, key=lambda problem: problem.warning)


def as_errors(problems: Iterable[Problem], inputs: Inputs) -> list[Problem]:
    """Make the warnings fatal, but for those in the set's own files, as stock Mitaka has."""
    root = inputs.templates or bundled_set()
    named = {root / path for path in inputs.environments}

    def is_the_sets(problem: Problem) -> bool:
        file = Path(problem.position.file) if problem.position else None
        return file is not None and file.is_relative_to(root) and file not in named

    return [each if is_the_sets(each) else replace(each, warning=False) for each in problems]


class _Validation:
    def __init__(self, bundle: Bundle, definition: Definition) -> None:
        self._bundle = bundle
        self._definition = definition
        self._reported: set[tuple[object, ...]] = set()
        self._checked: set[tuple[str, str, str | None]] = set()

    def problems(self) -> Iterator[Problem]:
        tree = StackTree.of(self._definition)
        # What is sure to be built comes first, so that a mistake is an error if it is one anywhere.
        for fault in sorted(tree.faults, key=lambda fault: fault.life):
            if fault.life <= Life.LATER and self._is_new(fault.message):
                yield _graded(fault.message, self._fault_position(fault), fault.life)
        for stack in sorted(tree.stacks, key=lambda stack: stack.life):
            if stack.life <= Life.LATER:
                yield from self._unknown_properties(stack)
                yield from self._values(stack)
        yield from self._root_parameters()
        yield from misspelt_names(self._bundle, self._definition, tree)

    def _is_new(self, *subject: object) -> bool:
        is_new = subject not in self._reported
        self._reported.add(subject)
        return is_new

    def _unknown_properties(self, stack: Stack) -> Iterator[Problem]:
        declared = stack.scope.declared
        for name in stack.scope.passed if stack.properties else ():
            if stack.properties and name not in declared and self._is_new(stack.key, name):
                passer = self._position(stack.properties.at(name))
                message = (
                    f"This template must declare the parameter {name}, which {passer} passes to "
                    f"it.{did_you_mean(name, declared.keys() - stack.scope.passed.keys())}"
                )
                yield _graded(message, self._declaration(stack), stack.life, stack.group)

    def _values(self, stack: Stack) -> Iterator[Problem]:
        for name, declaration in stack.scope.declared.items():
            argument = stack.scope.argument(name)
            if argument.value is None:
                if self._is_new("missing", name):
                    message = f"{name} is required, and nothing sets it.{self._near_miss(name)}"
                    yield _graded(message, self._declaration(stack, name), stack.life, stack.group)
            elif argument.is_set and (stack.key, name, argument.source) not in self._checked:
                self._checked.add((stack.key, name, argument.source))
                yield from self._value(stack, name, Parameter.of(declaration), argument)

    def _value(
        self, stack: Stack, name: str, parameter: Parameter, argument: Argument
    ) -> Iterator[Problem]:
        value, source = argument.value, argument.source or name
        # A group fills in %index% before the member sees the value.
        if value is UNKNOWN or value == MASK or (stack.group and "%index%" in str(value)):
            return
        fault = parameter.fault(value)
        if fault is None or not self._is_new("value", source):
            return
        is_secret = self._definition.is_secret(name) or self._definition.is_secret(source)
        if is_secret and fault.startswith("must be one of"):
            fault = "must be one of its allowed values"
        if parameter.type == "comma_delimited_list" and isinstance(value, list):
            value = ",".join(map(str, value))
        given = _describe(value, quote=not is_secret and parameter.type != "json")
        message = f"{source} {fault}{given}. See {self._declaration(stack, name)}."
        position = self._bundle.position_of(source, self._definition)
        yield _graded(message, position, stack.life, stack.group)

    def _near_miss(self, name: str) -> str:
        unused = self._definition.environment.values.keys() - self._definition.declarations.keys()
        if name in self._definition.environment.parameters:
            return " A value under parameters reaches only the root: use parameter_defaults."
        similar = did_you_mean(name, unused - self._bundle.dormant_parameters)
        return similar.replace("Did you mean", "Is it misspelt as")

    def _root_parameters(self) -> Iterator[Problem]:
        environment = self._definition.environment
        declared = section(self._definition.template, "parameters")
        for name in environment.parameters:
            position = self._bundle.position_of(name, self._definition)
            if name not in declared:
                hint = did_you_mean(name, self._definition.declarations)
                if name in self._definition.declarations or not hint:
                    hint = " To reach nested templates, set it under parameter_defaults."
                yield Problem(f"{name} is not a parameter of the root template.{hint}", position)
            elif position and name in self._bundle.definition.environment.parameter_defaults:
                other = self._bundle.parameter_origins[name][0]
                if (
                    other.environment
                    or environment.parameter_defaults.get(name) != environment.parameters[name]
                ):
                    yield Problem(
                        f"{name} is set under parameters here, and under parameter_defaults at "
                        f"{other.position}. The root template gets this value, whatever the order "
                        "of the files, and nested templates get the other.",
                        position,
                        warning=True,
                    )

    def _fault_position(self, fault: Fault) -> Position | None:
        if fault.mapping and fault.mapping in self._bundle.mapping_origins:
            return self._bundle.mapping_origins[fault.mapping].position
        if fault.parameter and fault.parameter in self._definition.environment.values:
            return self._bundle.position_of(fault.parameter, self._definition)
        root = self._definition.template
        if fault.parameter and fault.parameter in section(root, "parameters"):
            return self._position(Site(ROOT, ("parameters", fault.parameter)))
        return self._position(fault.site)

    def _declaration(self, stack: Stack, *name: str) -> Position | None:
        heading = "Parameters" if "Parameters" in stack.scope.template else "parameters"
        return self._position(Site(stack.key, (heading, *name)))

    def _position(self, site: Site) -> Position | None:
        source = self._bundle.sources.get(site.key)
        return source.position(*site.trail) if source else None


def _graded(message: str, at: Position | None, life: Life, group: str | None = None) -> Problem:
    """Heat passes over what it does not build, so a mistake there must not stop a deploy."""
    if life is Life.BUILT:
        return Problem(message, at)
    when = f"{group} has members that use it" if group else "Heat builds this resource"
    return Problem(f"{message} This will fail once {when}.", at, warning=True)


def _describe(value: Any, *, quote: bool) -> str:
    if isinstance(value, dict | list):
        return f", but is {'a map' if isinstance(value, dict) else 'a list'}"
    return f", but is {value!r}" if quote and len(str(value)) <= _LONGEST_QUOTE else ""
