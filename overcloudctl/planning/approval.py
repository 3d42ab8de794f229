"""Nothing is destroyed unless the user named it."""

from __future__ import annotations

import shlex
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


def idle(plan: Plan, patterns: Collection[str]) -> list[str]:
    """The patterns that name nothing in the plan, and so may be typing mistakes."""
    names = [name for each in plan.changes for name in each.names]
    return [pattern for pattern in patterns if not matches(names, [pattern])]


def options_for(casualties: Iterable[NodeChange | ResourceChange]) -> str:
    return " ".join(f"--allow-destroy {shlex.quote(each.name)}" for each in casualties)
