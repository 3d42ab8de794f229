"""Keeping this machine's history of operations true, wherever a command is cut off."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from overcloudctl.actions.context import Context
from overcloudctl.errors import InputError
from overcloudctl.model.progress import UNKNOWN, Operation, Progress
from overcloudctl.model.stack import Event, Stack


def unfinished(context: Context) -> Operation | None:
    """This machine's latest operation, unless a command has seen how it ended."""
    latest = context.history.latest()
    return latest if latest and latest.result == UNKNOWN else None


def sending(context: Context, key: str, command: str, last_event: Event | None) -> Operation:
    """Before a write, so that ``wait`` cannot take the operation before it for this one."""
    if earlier := unfinished(context):  # the write erases the last trace of how that one ended
        context.history.put(brought_up_to_date(earlier, context.stack, last_event))
    entry = Operation(key, command, datetime.now(UTC).isoformat(timespec="seconds"))
    context.history.put(entry)
    return entry


def begun(context: Context, stack: Stack, command: str) -> Operation:
    """The entry for the stack's latest operation, which another machine may have begun."""
    entry = Operation(stack.operation, command, stack.started.isoformat())
    with suppress(InputError):  # a full disk must not pass for the operation's result
        latest = context.history.latest()
        if latest and latest.key == entry.key:
            return latest
        sent = latest if latest and latest.result == UNKNOWN and latest.is_on(stack) else None
        context.history.put(entry, instead_of=sent)
    return entry


def ended(
    context: Context, entry: Operation, result: str, progress: Progress | None = None
) -> None:
    if progress:
        entry = replace(entry, seconds=round(progress.seconds), slowest=_slowest(progress))
    amend(context, replace(entry, result=result))


def amend(context: Context, entry: Operation) -> None:
    with suppress(InputError):
        context.history.put(entry)


def brought_up_to_date(
    entry: Operation, stack: Stack | None, last_event: Event | None
) -> Operation:
    """Heat can tell the result of an operation that nobody waited for, until the next begins."""
    if entry.result != UNKNOWN or not entry.is_on(stack):
        return entry
    if stack is None:
        return replace(entry, result="DELETE_COMPLETE")
    if last_event and last_event.about_stack and not stack.status.running:
        entry = replace(entry, seconds=round((last_event.time - stack.started).total_seconds()))
    return replace(entry, result=stack.status)


def _slowest(progress: Progress) -> str:
    steps = [step for step in (*progress.nodes.values(), *progress.others.values()) if step.seconds]
    steps.sort(key=lambda step: -step.seconds)
    return ", ".join(f"{step.name} ({step.seconds:.0f} s)" for step in steps[:3])
