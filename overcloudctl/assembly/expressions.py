"""The little of Heat's functions that can be worked out before a stack exists."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from overcloudctl.assembly.parameters import Parameter
from overcloudctl.model.definition import MASK, Environment, Template, entry, section


class _Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN: Any = _Unknown.UNKNOWN
"""The value of anything that only Heat can work out."""

_FUNCTIONS = frozenset(
    """get_param get_attr get_resource get_file resource_facade if equals not and or contains yaql
    list_join list_concat list_concat_unique map_merge map_replace repeat filter digest make_url
    str_replace str_replace_strict str_replace_vstrict str_split Ref""".split()  # noqa: SIM905
)
_LONGEST_LIST = 10_000
_DEEPEST_CONDITION = 20


def function_of(expression: Any) -> str | None:
    if isinstance(expression, dict) and len(expression) == 1:
        (name,) = expression
        if name in _FUNCTIONS or name.startswith("Fn::"):
            return str(name)
    return None


class Argument(NamedTuple):
    """The value that a parameter has in one stack."""

    value: Any
    source: str | None = None
    """The name under which an environment sets this value, or could."""
    is_set: bool = False
    """Whether the environment does."""


class Scope:
    """One stack's parameters and conditions."""

    def __init__(
        self, template: Template, passed: Mapping[str, Argument], environment: Environment
    ) -> None:
        self.template = template
        self.passed = passed
        self._defaults = environment.parameter_defaults
        self._conditions: dict[str, Any] = {}
        self._depth = 0

    @cached_property
    def declared(self) -> Mapping[str, Mapping[str, Any]]:
        return section(self.template, "parameters")

    def argument(self, name: str) -> Argument:
        """A declared parameter's value as it was given, which is None if it has none."""
        if name in self.passed:
            return self.passed[name]
        if self._defaults.get(name) is not None:
            return Argument(self._defaults[name], name, is_set=True)
        return Argument(entry(self.declared[name], "default"), name)

    def pass_on(self, expression: Any) -> Argument:
        """A property's value, and the parameter that it comes from if it is just that."""
        value = self.evaluate(expression)
        if function_of(expression) in ("get_param", "Ref"):
            (name,) = expression.values()
            if isinstance(name, str) and name in self.declared:
                own = self.argument(name)
                return Argument(value, own.source, own.is_set)
        return Argument(UNKNOWN if value is None else value)

    def evaluate(self, expression: Any) -> Any:
        if function := function_of(expression):
            return self._call(function, expression[function])
        if isinstance(expression, dict):
            values = self.evaluate(list(expression.values()))
            return values if values is UNKNOWN else dict(zip(expression, values, strict=True))
        if isinstance(expression, list):
            values = [self.evaluate(item) for item in expression]
            return UNKNOWN if any(value is UNKNOWN for value in values) else values
        return expression

    def holds(self, condition: Any) -> Any:
        """True, False or UNKNOWN, for a condition or a condition's name."""
        if not isinstance(condition, str):
            value = self.evaluate(condition)
            return value if isinstance(value, bool) else UNKNOWN
        if condition not in self._conditions:
            self._conditions[condition] = UNKNOWN  # Which is the answer if it refers to itself.
            definition = section(self.template, "conditions").get(condition)
            self._conditions[condition] = self._holds_within(definition)
        return self._conditions[condition]

    def _holds_within(self, definition: Any) -> Any:
        if self._depth >= _DEEPEST_CONDITION:
            return UNKNOWN
        self._depth += 1
        try:
            return self.holds(definition)
        finally:
            self._depth -= 1

    def _call(self, function: str, arguments: Any) -> Any:
        match function, arguments:
            case "get_param" | "Ref", str(name):
                return self._parameter(name, [])
            case "get_param", [str(name), *path]:
                return self._parameter(name, self.evaluate(path))
            case "if", [condition, yes, no]:
                truth = self.holds(condition)
                return truth if truth is UNKNOWN else self.evaluate(yes if truth else no)
            case "not", _:
                truth = self.holds(arguments)
                return truth if truth is UNKNOWN else not truth
            case "and" | "or", list():
                truths, decisive = [self.holds(each) for each in arguments], function == "or"
                if decisive in truths:
                    return decisive
                return UNKNOWN if UNKNOWN in truths else not decisive
            case "equals" | "list_concat" | "list_concat_unique", _:
                return _apply(function, self.evaluate(arguments))
        return UNKNOWN

    def _parameter(self, name: str, path: Any) -> Any:
        value = self.argument(name).value if name in self.declared else UNKNOWN
        if value is UNKNOWN or value == MASK:
            return UNKNOWN
        try:
            value = Parameter.of(self.declared[name]).convert(value)
            for step in path:
                value = value[step]
        except (ValueError, LookupError, TypeError):
            return UNKNOWN
        return value


def _apply(function: str, values: Any) -> Any:
    if not isinstance(values, list):
        return UNKNOWN
    if function == "equals":
        return values[0] == values[1] if len(values) == 2 else UNKNOWN
    if not all(isinstance(part, list | None) for part in values):
        return UNKNOWN
    joined = [item for part in values for item in part or ()]
    if function == "list_concat_unique":
        joined = list({repr(item): item for item in joined}.values())
    return joined if len(joined) <= _LONGEST_LIST else UNKNOWN
