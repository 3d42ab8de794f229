"""Roles and their nodes. No role name, index 0 or contiguous range is assumed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from overcloudctl.errors import InputError
from overcloudctl.model.definition import Template, section
from overcloudctl.model.stack import ResourcePath, Status

GROUP_TYPE = "OS::Heat::ResourceGroup"
NODE_FIELDS = ("hostname", "role", "index", "status", "ip_address", "server_id")


@dataclass(frozen=True)
class Role:
    """A ResourceGroup of the root template, and the parameters that steer it."""

    name: str
    count_parameter: str | None = None
    policies_parameter: str | None = None


@dataclass(frozen=True, order=True)
class Member:
    """A place in a role's group."""

    role: str
    index: int

    @property
    def path(self) -> ResourcePath:
        return (self.role, str(self.index))

    def __str__(self) -> str:
        return f"{self.role}/{self.index}"


@dataclass(frozen=True)
class Node:
    """A live member. What a node that never came up does not have is None."""

    member: Member
    status: Status
    hostname: str | None = None
    server_id: str | None = None
    ip_address: str | None = None
    outputs: Mapping[str, Any] = field(default_factory=dict)
    """The outputs of the member's template, where they were asked for."""

    @property
    def name(self) -> str:
        return self.hostname or str(self.member)

    @property
    def fields(self) -> dict[str, Any]:
        """The node as scripts see it."""
        role, index, status = self.member.role, self.member.index, str(self.status)
        values = (self.hostname, role, index, status, self.ip_address, self.server_id)
        return dict(zip(NODE_FIELDS, values, strict=True))


def discover_roles(root: Template) -> dict[str, Role]:
    """The root's groups whose size is a parameter, in the template's order."""
    groups = [
        Role(name, count, _parameter(properties.get("removal_policies")))
        for name, resource in section(root, "resources").items()
        if resource.get("type") == GROUP_TYPE
        and (count := _parameter((properties := resource.get("properties") or {}).get("count")))
    ]
    # A group that borrows a role's count, for ports or volumes, is no role of its own.
    owned = {group.count_parameter for group in groups if group.policies_parameter}
    return {
        group.name: group
        for group in groups
        if group.policies_parameter or group.count_parameter not in owned
    }


def role_named(name: str, roles: Collection[str]) -> str:
    """The role that the user means, whatever the letter case."""
    matches = [name] if name in roles else [r for r in roles if r.casefold() == name.casefold()]
    if len(matches) != 1:
        raise InputError(f"There is no role {name}. The roles are: {', '.join(roles) or 'none'}.")
    return matches[0]


def _parameter(expression: Any) -> str | None:
    name = expression.get("get_param") if isinstance(expression, Mapping) else None
    if isinstance(name, list) and len(name) == 1:
        name = name[0]
    return name if isinstance(name, str) else None
