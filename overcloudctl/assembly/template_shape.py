"""The shape that a template must have before anything can be read from it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from overcloudctl.assembly.documents import Document
from overcloudctl.assembly.parameters import TYPES, Parameter
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.assembly.yaml_values import Trail
from overcloudctl.errors import Problem

_HOT = "heat_template_version"
_VERSION = re.compile(r"\d{4}-\d\d-\d\d|[a-z]+")
_CFN = ("HeatTemplateFormatVersion", "AWSTemplateFormatVersion")
_MAPS = ("parameters", "resources", "outputs", "conditions")
_HOT_SECTIONS = (_HOT, "description", "parameter_groups", *_MAPS)
_CFN_SECTIONS = (*_CFN, "Description", "Mappings", *map(str.capitalize, _MAPS))
_HOT_PARAMETER_KEYS = (
    *("type", "description", "default", "schema", "constraints"),
    *("hidden", "label", "immutable", "tags"),
)


def shape_problems(document: Document) -> list[Problem]:
    return [Problem(text, document.position(*trail)) for text, trail in _faults(document.data)]


def _faults(data: Any) -> Iterator[tuple[str, Trail]]:
    if not isinstance(data, dict) or not any(data.get(key) for key in (_HOT, *_CFN)):
        yield f"This is not a Heat template: it has no {_HOT}.", ()
        return
    if _HOT in data and not _VERSION.fullmatch(str(data[_HOT])):
        yield f"{_HOT} must be a date such as 2016-10-14, or a name such as rocky.", (_HOT,)
    sections, spell = (_HOT_SECTIONS, str) if _HOT in data else (_CFN_SECTIONS, str.capitalize)
    for name, content in data.items():
        if name not in sections:
            yield f"{name} is not a section of a template.{did_you_mean(name, sections)}", (name,)
        elif name.lower() in _MAPS and content and not isinstance(content, dict):
            yield f"{name} must be a map.", (name,)
        elif name.lower() in ("parameters", "resources") and content:
            yield from _entry_faults(name, content, spell("type"))


def _entry_faults(section: str, entries: Any, type_key: str) -> Iterator[tuple[str, Trail]]:
    for name, entry in entries.items():
        if not isinstance(entry, dict) or not isinstance(entry.get(type_key), str):
            yield f"{name} needs a '{type_key}'.", (section, name)
        elif section.lower() == "parameters":
            for message, key in _declaration_faults(name, entry, type_key):
                yield message, (section, name, key)
        elif not isinstance(entry.get("properties", entry.get("Properties")) or {}, dict):
            yield f"The properties of {name} must be a map.", (section, name)


def _declaration_faults(name: str, entry: Any, type_key: str) -> Iterator[tuple[str, str]]:
    constraints = entry.get("constraints") or []
    if not isinstance(constraints, list) or not all(isinstance(c, dict) for c in constraints):
        yield f"The constraints of {name} must be a list of maps.", "constraints"
    elif Parameter.of(entry).type not in TYPES:
        yield f"The type of {name} must be one of {', '.join(TYPES)}.", type_key
    for key in entry if type_key == "type" else ():
        if key not in _HOT_PARAMETER_KEYS:
            yield f"A parameter has no '{key}'.{did_you_mean(key, _HOT_PARAMETER_KEYS)}", key
