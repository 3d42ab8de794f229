"""Nothing is destroyed unless the user named it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from overcloudctl.model.plan import NodeChange, Plan, ResourceChange


def matches(names: Iterable[str], patterns: Collection[str]) -> bool:
    return any(
        name.casefold() == pattern.casefold() or fnmatchcase(name.casefold(), pattern.casefold())
        for name in names
        for pattern in patterns
    )


def unapproved(plan: Plan, patterns: Collection[str]) -> list[NodeChange | ResourceChange]:
    return [each for each in plan.casualties if not matches(each.names, patterns)]
