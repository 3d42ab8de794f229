"""A live stack, as far as a plan needs to know it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from overcloudctl.model.definition import Definition
from overcloudctl.model.record import Record
from overcloudctl.model.roles import GROUP_TYPE, Member, Role, discover_roles
from overcloudctl.model.stack import Resource, ResourcePath, Stack


@dataclass(frozen=True)
class Observation:
    stack: Stack
    definition: Definition
    """The last definition that Heat was given, with hidden values masked."""
    record: Record
    resources: Mapping[ResourcePath, Resource]
    """The root's resources, and the branches below them that hold anything protected."""
    skipped: Mapping[str, frozenset[int]] = field(default_factory=dict)
    """For each role, the indexes that Heat will not use again."""
    hostnames: Mapping[Member, str] = field(default_factory=dict)
    """Hostnames that the nodes themselves gave, where the definition cannot be trusted for it."""

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        """The definition's roles, and any that a failed update left behind."""
        declared = self.definition.template.get("resources") or {}
        left_behind = {
            path[0]: Role(path[0])
            for path, resource in self.resources.items()
            if len(path) == 1 and resource.type == GROUP_TYPE and path[0] not in declared
        }
        return {**discover_roles(self.definition.template), **left_behind}

    @cached_property
    def members(self) -> Mapping[Member, Resource]:
        """Every member that Heat holds, by role and index."""
        order = list(self.roles)
        found = {
            Member(path[0], int(path[1])): resource
            for path, resource in self.resources.items()
            if len(path) == 2 and path[0] in self.roles and resource.status != "DELETE_COMPLETE"
        }
        return dict(sorted(found.items(), key=lambda m: (order.index(m[0].role), m[0].index)))

    def group(self, role: str) -> Resource | None:
        """None if every operation so far has failed before it reached the role."""
        group = self.resources.get((role,))
        return group if group and group.nested else None

    def indexes(self, role: str) -> list[int]:
        return [member.index for member in self.members if member.role == role]
