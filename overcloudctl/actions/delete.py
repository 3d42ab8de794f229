"""``delete``: the whole stack. Its secrets stay on this machine."""

from __future__ import annotations

from functools import partial

from overcloudctl.actions.change import TIMEOUT_GRACE, ChangeOptions, conclude
from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import observe
from overcloudctl.actions.submit import start
from overcloudctl.actions.watch import Watch
from overcloudctl.errors import InputError
from overcloudctl.model.observation import Observation
from overcloudctl.model.plan import Change, NodeChange, Plan, ResourceChange
from overcloudctl.model.progress import Outcome
from overcloudctl.model.stack import Stack, new_token
from overcloudctl.planning.census import Census

LOADING = 5.0
"""Seconds that a slow Heat takes to load a stack, before it begins to delete it."""


def plan_delete(context: Context) -> Plan:
    census = Census(_observe(context))
    members = {member.path for member in census.nodes}
    return Plan(
        context.stack_name,
        creates=False,
        deletes=True,
        nodes=tuple(
            NodeChange(m, node.hostname, Change.DELETE) for m, node in census.nodes.items()
        ),
        resources=tuple(
            ResourceChange("/".join(resource.path), type_name, Change.DELETE)
            for resource, type_name in census.protected
            if resource.came_up and resource.path[:2] not in members
        ),
    )


def _observe(context: Context) -> Observation:
    """A running delete may be begun again. If its engine has died, nothing else will end it."""
    if (stack := context.existing()).status != "DELETE_IN_PROGRESS":
        return observe(context.heat, context.idle())
    try:
        return observe(context.heat, stack)
    except InputError:  # its parts vanish while they are being read, so it has not stalled
        raise context.busy() from None


def delete(context: Context, plan: Plan, options: ChangeOptions, yes: bool) -> Outcome:
    heat, before = context.heat, context.existing()
    context.operator.show_plan(plan)
    context.confirm("delete", [f"stack {before.name} and all its nodes"], yes)

    def begun(seen: Stack) -> bool:
        # A stack that failed to delete before is in a DELETE state already.
        moved = seen.operation != before.operation or seen.status != before.status
        return seen.status.action == "DELETE" and moved

    send = partial(heat.delete, before.address)
    operation = start(context, "delete", new_token(), send, begun, LOADING)
    nodes = {each.member: each.name for each in plan.nodes}
    watch = Watch(context, operation, nodes, options.timeout_minutes + TIMEOUT_GRACE)
    return conclude(watch, options)
