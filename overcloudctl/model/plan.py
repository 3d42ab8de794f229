"""A plan: what a command will do, as a value with every secret already masked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from overcloudctl.model.roles import Member


class Change(StrEnum):
    """In order of harm."""

    ADD = "add"
    RESIZE = "resize"
    REBUILD = "rebuild"
    REPLACE = "replace"
    DELETE = "delete"

    @property
    def harm(self) -> int:
        return list(Change).index(self)


@dataclass(frozen=True)
class NodeChange:
    member: Member
    hostname: str | None
    change: Change
    certain: bool = True
    because: tuple[str, ...] = ()
    needs_approval: bool = True
    """False for a new node, one that never came up, and one whose deletion has begun."""

    @property
    def name(self) -> str:
        return self.hostname or str(self.member)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, str(self.member))


@dataclass(frozen=True)
class ResourceChange:
    """Harm to a protected resource that is not a node's server."""

    name: str
    """The resource's path."""
    type: str
    change: Change
    certain: bool = True
    because: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True)
class SettingChange:
    """A changed parameter or registry mapping. None stands for "not set"."""

    name: str
    before: Any
    after: Any
    source: str
    certain: bool = True
    """False where Heat masks the old value, and nothing on this machine can vouch for it."""


@dataclass(frozen=True)
class FileChange:
    name: str
    change: str
    """``add``, ``edit`` or ``remove``."""


@dataclass(frozen=True)
class Plan:
    stack: str
    creates: bool
    nodes: tuple[NodeChange, ...] = ()
    resources: tuple[ResourceChange, ...] = ()
    parameters: tuple[SettingChange, ...] = ()
    registry: tuple[SettingChange, ...] = ()
    files: tuple[FileChange, ...] = ()
    deletes: bool = False
    unfinished: bool = False
    """The last operation did not complete, so there is work to do even with the same inputs."""
    batches: tuple[tuple[str, ...], ...] = ()
    """The nodes whose packages are updated, in the order of their release."""

    @property
    def action(self) -> str:
        if self.creates or self.deletes:
            return "create" if self.creates else "delete"
        changes = (self.nodes, self.resources, self.parameters, self.registry, self.files)
        return "update" if self.unfinished or self.batches or any(changes) else "none"

    @property
    def changes(self) -> tuple[NodeChange | ResourceChange, ...]:
        return (*self.nodes, *self.resources)

    @property
    def casualties(self) -> tuple[NodeChange | ResourceChange, ...]:
        return (*(node for node in self.nodes if node.needs_approval), *self.resources)


def change_table(changes: Sequence[NodeChange | ResourceChange]) -> str:
    """One line for each change and cause, as both a plan and a refusal show them."""
    verbs = [each.change if each.certain else f"may {each.change}" for each in changes]
    verb_width = max(map(len, verbs))
    name_width = max(len(each.name) for each in changes)
    lines = []
    for verb, each in zip(verbs, changes, strict=True):
        lead = f"  {verb:<{verb_width}}  {each.name:<{name_width}}   "
        lines.append(lead + f"\n{' ' * len(lead)}".join(each.because))
    return "\n".join(line.rstrip() for line in lines)
