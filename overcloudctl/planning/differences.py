"""The inputs that change: parameters, mappings and files. Secrets are masked here, as data."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from overcloudctl.model.definition import MASK, Definition
from overcloudctl.model.plan import FileChange, SettingChange
from overcloudctl.planning.functions import as_declared


def parameter_changes(
    old: Definition, new: Definition, sources: Mapping[str, str]
) -> Iterator[SettingChange]:
    """A parameter that is not set has its default, so setting it to that is no change."""
    before, after = old.environment.values, new.environment.values
    for name in sorted({*before, *after}):
        declared = old if name in old.declarations else new
        pair = [before.get(name, declared.default(name)), after.get(name, new.default(name))]
        type_name = str(new.declarations.get(name, ({},))[0].get("type"))
        same = as_declared(pair[0], type_name) == as_declared(pair[1], type_name)
        if (same and MASK not in pair) or pair[0] == pair[1]:
            continue
        certain = pair[0] != MASK
        if old.is_secret(name) or new.is_secret(name):
            pair = [None if value is None else MASK for value in pair]
        source = sources.get(name, "the stack") if name in after else "its default"
        yield SettingChange(name, masked(pair[0], new), masked(pair[1], new), source, certain)


def mapping_changes(
    old: Definition, new: Definition, sources: Mapping[str, str]
) -> Iterator[SettingChange]:
    """Rules for single resources count too, as ``resources/<path>/<type or kind of rule>``."""
    before, after = (
        {**each.environment.mappings, **dict(_leaves(each.environment.resources, "resources"))}
        for each in (old, new)
    )
    for name in sorted({*before, *after}):
        if before.get(name) != after.get(name):
            yield SettingChange(name, before.get(name), after.get(name), sources.get(name, ""))


def file_changes(
    old: Definition, new: Definition, root: str, in_use: Collection[str]
) -> Iterator[FileChange]:
    """``in_use`` are the keys that the last deploy sent. The stack may hold more."""
    if old.template != new.template:
        yield FileChange(root, "edit")
    for key in sorted({*in_use, *new.files}):
        if key not in new.files:
            yield FileChange(key, "remove")
        elif key not in old.files:
            yield FileChange(key, "add")
        elif old.templates.get(key, old.files[key]) != new.templates.get(key, new.files[key]):
            yield FileChange(key, "edit")


def masked(value: Any, definition: Definition) -> Any:
    """Pass-through data, such as ExtraConfig, carries passwords under keys of its own."""
    if isinstance(value, Mapping):
        return {
            key: MASK if definition.is_secret(key) else masked(each, definition)
            for key, each in value.items()
        }
    return [masked(each, definition) for each in value] if isinstance(value, list) else value


def _leaves(rules: Mapping[str, Any], trail: str) -> Iterator[tuple[str, Any]]:
    for name, value in rules.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{trail}/{name}")
        elif value:
            yield f"{trail}/{name}", value
