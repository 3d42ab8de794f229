"""Settings that nothing reads. Heat accepts them in silence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from overcloudctl.assembly.password_formats import FORMATS
from overcloudctl.assembly.stacks import StackTree
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.errors import Position, Problem
from overcloudctl.model.bundle import Bundle, Origin
from overcloudctl.model.definition import MASK, Definition

_MOST_SUGGESTIONS = 50
"""Each suggestion is a search through every name, and nobody reads more of them than this."""
_MOST_NAMED = 5


def misspelt_names(bundle: Bundle, definition: Definition, tree: StackTree) -> Iterator[Problem]:
    yield from _parameters(bundle, definition)
    yield from _mappings(bundle, tree)


def _parameters(bundle: Bundle, definition: Definition) -> Iterator[Problem]:
    strangers: dict[str | None, list[tuple[str, Position | None]]] = defaultdict(list)
    for count, (name, origin) in enumerate(_undeclared(bundle, definition)):
        position = origin.position if origin else None
        hint = did_you_mean(name, definition.declarations) if count < _MOST_SUGGESTIONS else ""
        if hint:
            yield Problem(f"{name} is not a parameter of any template.{hint}", position, True)
        else:
            strangers[position.file if position else None].append((name, position))
    for found in strangers.values():
        if len(found) <= _MOST_NAMED:
            for name, position in found:
                yield Problem(f"{name} is not a parameter of any template.", position, True)
        else:
            names = ", ".join(name for name, _ in found[:_MOST_NAMED])
            message = (
                f"{names} and {len(found) - _MOST_NAMED} more are not parameters of any template."
            )
            yield Problem(message, found[0][1], warning=True)


def _undeclared(bundle: Bundle, definition: Definition) -> Iterator[tuple[str, Origin | None]]:
    """Names that the user sets, by a file or (with no origin) by a flag."""
    for name, value in definition.environment.parameter_defaults.items():
        if name in definition.declarations or name in bundle.dormant_parameters or value == MASK:
            continue
        if bundle.position_of(name, definition) is None:
            if name not in FORMATS:  # Else it is a kept secret, of a service that is now off.
                yield name, None
        elif (origin := bundle.parameter_origins[name][-1]).environment is not None:
            yield name, origin


def _mappings(bundle: Bundle, tree: StackTree) -> Iterator[Problem]:
    """A new type that nothing uses, and that resembles one in use, was meant to override it."""
    unused = [
        (name, origin)
        for name, origin in bundle.mapping_origins.items()
        if name not in tree.types and name not in bundle.base_types
    ]
    for name, origin in unused[:_MOST_SUGGESTIONS]:
        if not name.endswith("*") and (hint := did_you_mean(name, tree.types)):
            yield Problem(f"No template uses the type {name}.{hint}", origin.position, True)
