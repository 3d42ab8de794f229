"""Making one write take effect exactly once, though its reply, or the write itself, be lost."""

from __future__ import annotations

import time
from collections.abc import Callable

from overcloudctl.actions.context import Context
from overcloudctl.actions.watch import Begun
from overcloudctl.errors import CloudUnavailable, InputError, OutcomeUnknown, Refused
from overcloudctl.model.stack import LostReply, Request, Stack

SENDS = 4
TAG_DELAY = 3.0
"""Seconds to allow for the tags, which Heat stores just after the stack's status."""
VALIDATION_RATE = 10_000
"""Bytes of definition that a slow Heat validates in a second, before it starts an operation."""


def submit(context: Context, request: Request, command: str, definition_size: int) -> Begun:
    """Create or update the stack. The last of the request's tags is its token."""
    heat, before, token = context.heat, context.stack, request.tags[-1]
    marker = heat.latest_event(before) if before else None
    _refuse_if_moved_on(context)
    context.operator.if_interrupted(
        f"Heat may have the request. To find out: {context.command('wait')}"
    )

    def send() -> LostReply | None:
        if before:
            return heat.update(before.address, request)
        return heat.create(context.stack_name, request)

    try:
        validation = definition_size / VALIDATION_RATE
        stack, sends = deliver(context, send, lambda seen: seen.token == token, validation)
    except InputError as error:
        raise InputError(f"{error}{size_advice(str(error), request)}") from None
    return Begun(stack, command, marker, starts=sends)


def deliver(
    context: Context,
    send: Callable[[], LostReply | None],
    arrived: Callable[[Stack], bool],
    validation: float = 0.0,
) -> tuple[Stack, int]:
    """Send until the stack shows that the write ``arrived``. Also returns the number of sends.

    It is sent again only after the stack has stood still for longer than Heat could take to
    validate it, and never after a timeout, which suggests that Heat is still at it.
    """
    for sends in range(1, SENDS + 1):
        try:
            lost = send()
        except (InputError, Refused, CloudUnavailable):
            if sends == 1:
                raise
            lost = LostReply("Heat rejected the second copy of the request", timed_out=True)
        patience = TAG_DELAY if lost and lost.final else TAG_DELAY + validation
        if lost and not lost.final:
            context.operator.warn(f"{lost.reason}. Checking whether Heat got the request.")
            patience *= 5 if lost.timed_out else 1
        stack = _look_for(context, arrived, patience)
        if stack and arrived(stack):
            return stack, sends
        if _operation(stack) != _operation(context.stack):
            raise _unknown(context, "Another client's operation overtook this one.")
        if lost and lost.final and sends == 1:
            raise CloudUnavailable(f"Heat failed on the request, and began nothing: {lost.reason}")
        if lost is None or lost.timed_out:
            break
    raise _unknown(context, "Heat has not begun the operation, but it may yet.")


def _look_for(context: Context, arrived: Callable[[Stack], bool], seconds: float) -> Stack | None:
    heat, before = context.heat, context.stack
    deadline = time.monotonic() + seconds
    while True:
        overdue = time.monotonic() > deadline
        try:
            stack = heat.show(before.address) if before else heat.find(context.stack_name)
        except CloudUnavailable as error:
            if overdue or not error.transient:
                raise _unknown(context, f"Lost contact with Heat. {error}") from None
            continue
        if overdue or (stack and arrived(stack)):
            return stack
        time.sleep(0.5)


def _refuse_if_moved_on(context: Context) -> None:
    """Heat has no conditional update, so look again at the last moment."""
    before = context.stack
    now = context.heat.show(before.address) if before else context.heat.find(context.stack_name)
    if _operation(now) != _operation(before) or (now and now.status.running):
        raise Refused(
            f"Refused: another client changed stack {context.stack_name} while this command was "
            "planning. Nothing was sent. Run it again."
        )


def _operation(stack: Stack | None) -> str | None:
    return stack.operation if stack else None


def _unknown(context: Context, why: str) -> OutcomeUnknown:
    return OutcomeUnknown(f"{why}\nThe outcome is unknown. To re-attach: {context.command('wait')}")


def size_advice(message: str, request: Request) -> str:
    options = {
        "JSON body size": "max_json_body_size",
        "Template size": "max_template_size",
        "Maximum resources per stack": "max_resources_per_stack",
        "Recursion depth": "max_nested_stack_depth",
    }
    option = next((option for words, option in options.items() if words in message), None)
    if option is None:
        return ""
    largest = sorted(request.files.items(), key=lambda file: -len(file[1]))[:5]
    listing = "".join(f"\n  {len(text.encode()):>10,}  {key}" for key, text in largest)
    sizes = f"\nThe request is {request.size:,} bytes. Its largest files:{listing}"
    return f"{sizes * option.endswith('size')}\nTo allow it, raise {option} in Heat's heat.conf."
