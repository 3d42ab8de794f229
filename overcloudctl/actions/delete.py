"""``delete``: the whole stack. Its secrets stay on this machine."""

from __future__ import annotations

from overcloudctl.actions.change import TIMEOUT_GRACE, ChangeOptions, conclude
from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import observe
from overcloudctl.actions.submit import deliver
from overcloudctl.actions.watch import Begun, Watch
from overcloudctl.model.plan import Change, NodeChange, Plan, ResourceChange
from overcloudctl.model.progress import Outcome
from overcloudctl.model.stack import Stack
from overcloudctl.planning.census import Census


def plan_delete(context: Context) -> Plan:
    census = Census(observe(context.heat, context.idle()))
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


def delete(context: Context, plan: Plan, options: ChangeOptions, yes: bool) -> Outcome:
    heat, before = context.heat, context.existing()
    context.operator.show_plan(plan)
    context.confirm("delete", [f"stack {before.name} and all its nodes"], yes)
    marker = heat.latest_event(before)
    context.operator.if_interrupted(f"Heat may be deleting. To see: {context.command('status')}")

    def begun(seen: Stack) -> bool:
        # A stack that failed to delete before is in a DELETE state already.
        moved = seen.status != before.status or heat.latest_event(seen) != marker
        return seen.status.action == "DELETE" and moved

    stack, sends = deliver(context, lambda: heat.delete(before.address), begun, validation=30)
    nodes = {each.member: each.name for each in plan.nodes}
    operation = Begun(stack, "delete", marker, starts=sends)
    return conclude(
        Watch(context, operation, nodes, options.timeout_minutes + TIMEOUT_GRACE), options
    )
