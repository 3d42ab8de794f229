"""``status`` and ``node list``: the stack as it is now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import list_nodes, observe
from overcloudctl.model.roles import Node
from overcloudctl.model.stack import Stack


@dataclass(frozen=True)
class StackStatus:
    stack: Stack
    reason: str
    deploy_identifier: str | None
    update_identifier: str | None
    roles: Mapping[str, Mapping[str, int]]
    """For each role, how many of its nodes have each status."""


def status(context: Context) -> StackStatus:
    live = observe(context.heat, context.existing())
    values = live.definition.environment.values
    roles: dict[str, Counter[str]] = {role: Counter() for role in live.roles}
    for member, resource in live.members.items():
        roles[member.role][str(resource.status)] += 1
    return StackStatus(
        live.stack,
        context.redactor(live.stack.reason),
        values.get("DeployIdentifier"),
        values.get("UpdateIdentifier"),
        {role: dict(counts) for role, counts in roles.items()},
    )


def nodes(context: Context) -> list[Node]:
    return list_nodes(context.heat, observe(context.heat, context.existing()))
