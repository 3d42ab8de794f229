"""Traced values: JSON data whose leaves may be ``Unknown``, because only Heat can work them out."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, NamedTuple, TypeAlias

ABSENT: Any = ...
"""No value at all, as of a property that is left out. To Heat that is not the same as null."""


class Drift(IntEnum):
    """Whether a value changes from the live stack to the new request."""

    NONE = 0
    POSSIBLE = 1
    CERTAIN = 2


@dataclass(frozen=True)
class Unknown:
    """Two unknowns are the same value if they have the same name, from the same arguments."""

    name: str
    arguments: Any = None
    drift: Drift = Drift.NONE
    """On the new side: the resource that the value comes from changes."""
    is_id: bool = False
    """A resource's id, which no other value equals."""


class Input(NamedTuple):
    """Something that a traced value depends on. A ``cause`` is an explanation, already worded."""

    kind: Literal["parameter", "file", "mapping", "template", "cause"]
    name: str


Seen: TypeAlias = set[Input]


def known(term: Any) -> bool:
    if isinstance(term, dict | list):
        return all(map(known, term.values() if isinstance(term, dict) else term))
    return not isinstance(term, Unknown)


def drift(old: Any, new: Any) -> Drift:
    if isinstance(old, Unknown) and isinstance(new, Unknown) and old.name == new.name:
        return max(new.drift, min(drift(old.arguments, new.arguments), Drift.POSSIBLE))
    if unknowns := [each for each in (old, new) if isinstance(each, Unknown)]:
        return Drift.CERTAIN if all(each.is_id for each in unknowns) else Drift.POSSIBLE
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return max((drift(old[key], new[key]) for key in old), default=Drift.NONE)
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return max(map(drift, old, new), default=Drift.NONE)
    if old != new:
        return Drift.CERTAIN
    # 1, 1.0 and true are equal, until something makes text of them.
    return Drift.NONE if str(old) == str(new) else Drift.POSSIBLE
