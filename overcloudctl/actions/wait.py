"""``wait``, ``cancel`` and ``history``: operations that are already under way, or over."""

from __future__ import annotations

from dataclasses import replace

from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import observe
from overcloudctl.actions.submit import deliver
from overcloudctl.actions.watch import SUPERSEDED, Begun, Watch
from overcloudctl.errors import OutcomeUnknown, Refused
from overcloudctl.model.progress import UNKNOWN, Operation, Outcome
from overcloudctl.model.stack import Stack
from overcloudctl.planning.census import Census


def wait(context: Context, minutes: float) -> Outcome:
    """Follow the stack's latest operation, or report how it ended."""
    latest = context.history.latest()
    unseen = latest if latest and latest.result == UNKNOWN else None
    if unseen and unseen.command == "delete" and context.stack is None:
        context.history.put(replace(unseen, result="DELETE_COMPLETE"))
        return Outcome(context.stack_name, "DELETE_COMPLETE")
    stack = context.existing()
    if unseen and unseen.key != stack.operation and stack.status.action != "ROLLBACK":
        context.history.put(replace(unseen, result=SUPERSEDED))
        raise OutcomeUnknown(
            f"Another operation has begun since this machine's {unseen.command} of "
            f"{unseen.started}, so its outcome is unknown. The stack is now {stack.status}.\n"
            f"To follow the new one: {context.command('wait')}"
        )
    return attach(context, Census(observe(context.heat, stack)), minutes).finish()


def attach(context: Context, census: Census, minutes: float) -> Watch:
    stack, record = census.live.stack, census.live.record
    start = context.heat.latest_event(stack, a_start=True)
    ours = record.token == stack.token and stack.status.action != "DELETE"
    command = record.command if ours else stack.status.action.lower()
    nodes = {member: node.name for member, node in census.nodes.items()}
    return Watch(context, Begun(stack, command, start, starts=0), nodes, minutes)


def cancel(context: Context, *, wait: bool) -> Outcome:
    """Stop without rollback. What a node is in the middle of, it finishes."""
    stack = context.existing()
    if not stack.status.running:
        context.operator.tell("No operation is running.")
        return Outcome(stack.name, stack.status)
    if stack.status.action not in ("CREATE", "UPDATE"):
        raise Refused(f"Refused: Heat cannot cancel a stack that is {stack.status}.")
    context.operator.if_interrupted(f"It may be cancelled. See: {context.command('status')}")

    def stopped(seen: Stack) -> bool:
        return not seen.status.running

    stack, _ = deliver(
        context, lambda: context.heat.cancel(stack.address), stopped if wait else lambda _: True, 10
    )
    return Outcome(stack.name, stack.status)


def history(context: Context) -> list[Operation]:
    """This machine's operations. Heat supplies the state of one that nobody waited for."""
    operations, stack = context.history.load(), context.stack
    if not operations:
        context.existing()
    return [
        replace(each, result=stack.status)
        if stack and each.result == UNKNOWN and each.key == stack.operation
        else each
        for each in operations
    ]
