"""``wait``, ``cancel`` and ``history``: operations that are already under way, or over."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from overcloudctl.actions import journal
from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import observe
from overcloudctl.actions.submit import deliver
from overcloudctl.actions.watch import Begun, Watch
from overcloudctl.errors import InputError, OutcomeUnknown, Refused
from overcloudctl.model.progress import LOST, SUPERSEDED, Operation, Outcome
from overcloudctl.model.roles import Member
from overcloudctl.model.stack import TOKEN_PREFIX, LostReply, Stack
from overcloudctl.planning import rollout
from overcloudctl.planning.census import Census, traced_hostname
from overcloudctl.planning.tree import Tree


def wait(context: Context, minutes: float) -> Outcome:
    """Follow the stack's latest operation, or report how it ended."""
    ours, stack = journal.unfinished(context), context.stack
    if ours and not ours.is_on(stack):
        raise _no_trace_of(context, ours)
    if ours and stack is None:
        journal.ended(context, ours, "DELETE_COMPLETE")
        return Outcome(context.stack_name, "DELETE_COMPLETE")
    stack = context.existing()
    if stack.status.action == "DELETE":  # its parts vanish while they are being read
        return Watch(context, _rejoined(context, stack, "delete"), {}, minutes).finish()
    watch = attach(context, Census(observe(context.heat, stack)), minutes)
    if watch.gates and stack.status.running:
        context.operator.warn(
            "This is a rolling update, and `wait` releases no node. Unless it is running "
            f"elsewhere, go on with: {context.command('update')}"
        )
    return watch.finish()


def attach(context: Context, census: Census, minutes: float) -> Watch:
    live, record = census.live, census.live.record
    ours = record.token == live.stack.token and live.stack.status.action in ("CREATE", "UPDATE")
    command = record.command if ours else live.stack.status.action.lower()
    sizes = {role: len(live.indexes(role)) for role in live.roles}
    sizes |= record.counts if ours else {}
    begun = replace(_rejoined(context, live.stack, command), sizes=sizes)
    watch = Watch(context, begun, _nodes(census, sizes), minutes)
    if command == rollout.ROLLING:
        watch.gates = frozenset(rollout.gates_in_use(census).values())
    return watch


def cancel(context: Context, *, wait: bool) -> Outcome:
    """Stop without rollback. What a node is in the middle of, it finishes."""
    stack = context.existing()
    if not stack.status.running:
        context.operator.tell("No operation is running.")
        return Outcome(stack.name, stack.status)
    if stack.status.action not in ("CREATE", "UPDATE"):
        advice = f"\n{context.way_to_stop(stack)}" * (stack.status.action == "DELETE")
        raise Refused(f"Refused: Heat cannot cancel a stack that is {stack.status}.{advice}")

    def send() -> LostReply | None:
        with suppress(InputError):  # Heat's answer if the operation has just ended by itself
            return context.heat.cancel(stack.address)
        return None

    def stopped(seen: Stack) -> bool:
        return not seen.status.running

    after, _ = deliver(context, send, stopped, confirm=wait)
    return Outcome(after.name, after.status)


def history(context: Context) -> list[Operation]:
    """This machine's operations, oldest first."""
    operations, stack = context.history.load(), context.stack
    if not operations:
        context.existing()
        return []
    last_event = context.heat.latest_event(stack) if stack else None
    return [*operations[:-1], journal.brought_up_to_date(operations[-1], stack, last_event)]


def _no_trace_of(context: Context, ours: Operation) -> OutcomeUnknown:
    """This is said once. The next ``wait`` is about the stack's latest operation again."""
    stack, what = context.stack, f"this machine's {ours.command} of {ours.started}"
    now = f"The stack is now {stack.status}." if stack else "There is no such stack now."
    if ours.key.startswith(TOKEN_PREFIX):
        journal.ended(context, ours, LOST)
        return OutcomeUnknown(
            f"There is no sign of {what}: Heat has not begun it, or another operation has "
            f"superseded it. {now}\nTo make sure of it, run that command again."
        )
    journal.ended(context, ours, SUPERSEDED)
    return OutcomeUnknown(
        f"Another operation has begun since {what}, so its outcome is unknown. {now}\n"
        f"To follow the new one: {context.command('wait')}"
    )


def _rejoined(context: Context, stack: Stack, command: str) -> Begun:
    start = context.heat.latest_event(stack, a_start=True)
    # Heat stores the status first, so the event that marks this start may be yet to come.
    marked = start is not None and start.time >= stack.started
    return Begun(stack, command, start.id if start else None, starts=0 if marked else 1)


def _nodes(census: Census, sizes: dict[str, int]) -> dict[Member, str]:
    """The nodes that there are, and those that Heat has yet to add."""
    indexes = {
        role: membership.resized(sizes[role]).indexes
        for role, membership in census.memberships.items()
    }
    tree = Tree(census.live.definition, census.live.stack.name, indexes)
    members = (Member(role, index) for role in indexes for index in indexes[role])
    intended = {member: traced_hostname(tree, member) or str(member) for member in members}
    return intended | {member: node.name for member, node in census.nodes.items()}
