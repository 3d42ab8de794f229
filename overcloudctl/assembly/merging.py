"""Environments merged in order, remembering whose word survives.

The merge is done here and not by Heat, which would drop every parameter that the root template
does not declare, and ignore the identifiers and guards that we add.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from overcloudctl.assembly.environments import LIST_SECTIONS, VALUE_SECTIONS, Layer
from overcloudctl.errors import Problem
from overcloudctl.model.bundle import Origin
from overcloudctl.model.definition import Environment

_NOTHING: Any = object()


class Merge:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.mapping_origins: dict[str, Origin] = {}
        self._values: dict[str, dict[str, Any]] = {section: {} for section in VALUE_SECTIONS}
        self._shares: dict[tuple[str, str], list[tuple[Origin, Any]]] = {}
        """For each section and parameter, what is left of each file's value."""
        self._strategies: dict[str, str] = {}
        self._mappings: dict[str, str] = {}
        self._resources: dict[str, Any] = {}
        self._lists: dict[str, Any] = {}

    def add(self, layer: Layer, registry: Mapping[str, Any]) -> None:
        # As in Heat, a parameter's strategy holds for later files, and the default does not.
        self._strategies.update(layer.section("parameter_merge_strategies"))
        default = self._strategies.pop("default", None)
        for section in VALUE_SECTIONS:
            for name, value in layer.section(section).items():
                self._add_value(layer, section, name, value, self._strategies.get(name, default))
        for name, target in registry.items():
            if name == "resources":
                self._resources = _without_nulls(_merged(self._resources, target, None))
            else:
                self._add_mapping(layer, name, target)
        self._lists |= {name: layer.section(name) for name in LIST_SECTIONS if layer.section(name)}

    def environment(self) -> Environment:
        return Environment(
            parameters=self._values["parameters"],
            parameter_defaults=self._values["parameter_defaults"],
            mappings=self._mappings,
            resources=self._resources,
            other_sections=self._lists,
        )

    def parameter_origins(self) -> dict[str, tuple[Origin, ...]]:
        """For a name that is in both sections, those of ``parameters`` come last, since it wins."""
        origins: dict[str, tuple[Origin, ...]] = {}
        for section, values in self._values.items():
            for name in values:
                own = (origin for origin, _ in self._shares[section, name])
                origins[name] = (*origins.get(name, ()), *own)
        return origins

    def _add_value(
        self, layer: Layer, section: str, name: str, value: Any, strategy: str | None
    ) -> None:
        values = self._values[section]
        old = values.get(name)
        if _joins_text(old, value) and self._strategies.get(name, "overwrite") != "overwrite":
            message = f"{name} is to be merged, which takes two lists or two maps."
            self.problems.append(layer.problem(message, section, name))
        merged = _merged(old, value, strategy)
        if merged is None:
            # Heat does not read a null as "unset": it fails every nested stack that declares it.
            values.pop(name, None)
            self._shares.pop((section, name), None)
        elif value is not None:
            values[name] = merged
            earlier = self._shares.get((section, name), ())
            left = ((origin, _left(share, value, strategy)) for origin, share in earlier)
            self._shares[section, name] = [
                *((origin, share) for origin, share in left if share is not _NOTHING),
                (layer.origin(section, name), value),
            ]

    def _add_mapping(self, layer: Layer, name: str, target: str | None) -> None:
        if target is not None:
            self._mappings[name] = target
            self.mapping_origins[name] = layer.origin("resource_registry", name)
            return
        is_pattern = name.endswith("*")
        for each in (
            [n for n in self._mappings if n.startswith(name[:-1])] if is_pattern else [name]
        ):
            self._mappings.pop(each, None)
            self.mapping_origins.pop(each, None)


def _joins_text(old: Any, new: Any) -> bool:
    if old in (None, "") or new is None:
        return False
    return not (isinstance(old, dict | list) and type(old) is type(new))


def _merged(old: Any, new: Any, strategy: str | None) -> Any:
    """With no strategy this is heatclient's rule: maps merge at every depth, the rest replaces."""
    if strategy == "overwrite":
        return new
    if new is None and (isinstance(old, dict) or strategy):
        return old
    if isinstance(old, dict) and isinstance(new, dict):
        inner = "overwrite" if strategy == "merge" else strategy
        return old | {key: _merged(old.get(key), value, inner) for key, value in new.items()}
    if strategy and isinstance(old, list) and isinstance(new, list):
        return old + new
    return new


def _left(old: Any, new: Any, strategy: str | None) -> Any:
    """The part of ``old`` that ``_merged`` keeps."""
    if strategy == "overwrite":
        return _NOTHING
    if new is None and (isinstance(old, dict) or strategy):
        return old
    if isinstance(old, dict) and isinstance(new, dict):
        inner = "overwrite" if strategy == "merge" else strategy
        parts = {key: _left(old[key], new[key], inner) if key in new else old[key] for key in old}
        return {key: part for key, part in parts.items() if part is not _NOTHING} or _NOTHING
    return old if strategy and old and isinstance(old, list) and isinstance(new, list) else _NOTHING


def _without_nulls(rules: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _without_nulls(value) if isinstance(value, dict) else value
        for name, value in rules.items()
        if value is not None
    }
