"""From a list of files to one request for Heat."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from overcloudctl.assembly import scalars
from overcloudctl.assembly.base import Base, control_plane_layer
from overcloudctl.assembly.dormant import dormant_parameters
from overcloudctl.assembly.environments import VALUE_SECTIONS, Layer, RegistryReader
from overcloudctl.assembly.keys import Keys
from overcloudctl.assembly.library import Library
from overcloudctl.assembly.merging import Merge
from overcloudctl.assembly.parameters import Parameter
from overcloudctl.assembly.passwords import missing_secrets
from overcloudctl.assembly.stacks import ROOT, StackTree
from overcloudctl.assembly.template_set import TemplateSet
from overcloudctl.assembly.validation import validate
from overcloudctl.errors import InputError, Problem
from overcloudctl.model.bundle import Bundle, Inputs
from overcloudctl.model.definition import IDENTIFIERS, MASK, Definition


def assemble(
    inputs: Inputs,
    *,
    values: Mapping[str, Any] = MappingProxyType({}),
    set_later: Collection[str] = (),
    live_resources: frozenset[str] = frozenset(),
    allow_remote: bool = False,
) -> Bundle:
    """Render, merge and follow references. ``values`` count only towards what is reachable.

    If a file is missing, the error lists the other problems too. The parameters in ``set_later``
    are then not reported as missing.
    """
    template_set = TemplateSet(inputs, live_resources)
    keys = Keys(template_set)
    library = Library(template_set, keys, allow_remote=allow_remote)
    base = Base(template_set, inputs)
    root_path = base.root_template()
    root_key = keys.key(root_path, root_path, template=True)

    layers, problems = _read_layers(template_set, base, inputs.environments)
    readers = [RegistryReader(layer, keys) for layer in layers]
    for reader in readers:
        problems += reader.problems
        library.note_mappings(reader.mentions)
    merge = _merge(layers, readers)
    template = library.root(root_path)
    if template is None or problems or merge.problems:
        raise _refusal([*problems, *merge.problems, *library.problems])
    if layer := control_plane_layer(library.documents[ROOT], root_path, merge.environment().values):
        layers, readers = [layer, *layers], [RegistryReader(layer, keys), *readers]

    StackTree(template, merge.environment().with_values(values), library.template)
    library.load_embedded()
    definition = Definition(template, library.files, library.templates, merge.environment())

    # Only now is it known which parameters are strings, so the values are merged once more.
    warnings = [warning for layer in layers for warning in _keep_as_typed(layer, definition)]
    merge = _merge(layers, readers)
    environment = merge.environment()
    warnings += library.unused_missing_files({str(key) for key in environment.mappings.values()})
    origins = merge.parameter_origins()
    users_names = {name for name, each in origins.items() if each[-1].environment} | set(values)
    bundle = Bundle(
        inputs=inputs,
        definition=replace(definition, environment=environment),
        root_key=root_key,
        parameter_origins=origins,
        mapping_origins=merge.mapping_origins,
        warnings=tuple(
            dict.fromkeys([*template_set.warnings, *base.warnings(), *warnings, *library.problems])
        ),
        sources=library.documents,
        base_types=frozenset(
            name
            for layer in layers
            if layer.entry is None or layer.entry.is_relative_to("environments")
            for name in layer.section("resource_registry")
        ),
        dormant_parameters=dormant_parameters(
            template_set, users_names - definition.declarations.keys()
        ),
    )
    if not all(problem.warning for problem in library.problems):
        raise _refusal([*library.problems, *_other_problems(bundle, values, set_later)])
    return bundle


def _read_layers(
    template_set: TemplateSet, base: Base, entries: Iterable[Path]
) -> tuple[list[Layer], list[Problem]]:
    layers: list[Layer] = []
    problems: list[Problem] = []
    try:
        layers += base.layers()
    except InputError as error:
        problems.append(Problem(str(error)))
    for entry in entries:
        path = template_set.root / entry
        try:
            layers.append(Layer.of(template_set.document(path), path, entry))
        except InputError as error:
            # Only a path that the stack remembers can be missing by now.
            hint = f" To do without it, add --drop-environment {entry}"
            problems.append(Problem(f"{error}{'' if template_set.exists(path) else hint}"))
    return layers, [*problems, *(problem for layer in layers for problem in layer.problems())]


def _merge(layers: list[Layer], readers: list[RegistryReader]) -> Merge:
    merge = Merge()
    for layer, reader in zip(layers, readers, strict=True):
        merge.add(layer, reader.registry)
    return merge


def _keep_as_typed(layer: Layer, definition: Definition) -> list[Problem]:
    """Give string parameters the text that was typed, and warn where we cannot know the type."""
    sections = [layer.trails[name] for name in VALUE_SECTIONS if name in layer.trails]
    doubtful = []
    for scalar in layer.document.scalars:
        for trail in (t for t in sections if scalar.trail[: len(t)] == t != scalar.trail):
            name, *inner = scalar.trail[len(trail) :]
            declared = [Parameter.of(each) for each in definition.declarations.get(str(name), ())]
            is_fraction = not inner and isinstance(scalar.value, float) and ":" not in scalar.text
            if scalars.is_text(scalar, declared, len(inner)):
                scalars.restore(layer.document, scalar)
            elif declared and not is_fraction:
                doubtful.append(scalar)
    if layer.entry is None:
        return []
    return layer.document.repeated_keys() + scalars.warnings_about(layer.document, doubtful)


def _other_problems(
    bundle: Bundle, values: Mapping[str, Any], set_later: Collection[str]
) -> list[Problem]:
    """What validation finds in the readable part, so that one run reports all that it can."""
    environment = bundle.definition.environment.with_values(values)
    definition = replace(bundle.definition, environment=environment)
    names = (*missing_secrets(definition, creating=False), *IDENTIFIERS, *set_later)
    to_come = {name: MASK for name in names if name not in environment.values}
    return validate(bundle, replace(definition, environment=environment.with_values(to_come)))


def _refusal(problems: Iterable[Problem]) -> InputError:
    return InputError.listing(dict.fromkeys(p for p in problems if not p.warning))
