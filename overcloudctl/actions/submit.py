"""Making one write take effect exactly once, though its reply, or the write itself, be lost."""

from __future__ import annotations

import time
from collections.abc import Callable

from overcloudctl.actions import journal
from overcloudctl.actions.context import Context
from overcloudctl.actions.watch import Begun
from overcloudctl.errors import (
    CloudUnavailable,
    InputError,
    OutcomeUnknown,
    OvercloudError,
    Refused,
)
from overcloudctl.model.stack import LostReply, Request, Stack

SENDS = 4
SETTLING = 3.0
"""Seconds to allow for a write to show. Heat stores the tags just after the stack's status."""
SLOWEST_START = 60.0
"""Seconds to allow for a write that Heat has accepted, or is still thinking about."""
VALIDATION_RATE = 10_000
"""Bytes of definition that a slow Heat validates in a second, before it starts an operation."""

Send = Callable[[], LostReply | None]
Arrived = Callable[[Stack], bool]


def submit(context: Context, request: Request, command: str, definition_size: int) -> Begun:
    """Create or update the stack. The last of the request's tags is its token."""
    heat, before, token = context.heat, context.stack, request.tags[-1]

    def send() -> LostReply | None:
        try:
            if before:
                return heat.update(before.address, request)
            return heat.create(context.stack_name, request)
        except InputError as error:
            raise InputError(f"{error}{size_advice(str(error), request)}") from None

    validation = definition_size / VALIDATION_RATE
    return start(context, command, token, send, lambda seen: seen.token == token, validation)


def start(
    context: Context, command: str, token: str, send: Send, arrived: Arrived, validation: float
) -> Begun:
    """Begin an operation on a stack that nobody has touched since the command first saw it."""
    last_event = context.heat.latest_event(context.stack) if context.stack else None
    _refuse_if_moved_on(context)
    entry = journal.sending(context, token, command, last_event)
    try:
        stack, sends = deliver(context, send, arrived, validation)
    except (InputError, Refused, CloudUnavailable):
        context.history.forget(entry)
        raise
    return Begun(stack, command, last_event.id if last_event else None, starts=sends)


def deliver(
    context: Context, send: Send, arrived: Arrived, validation: float = 0.0, *, confirm: bool = True
) -> tuple[Stack, int]:
    """Send until the stack shows that the write ``arrived``. Also returns the number of sends.

    It is sent again only after the stack has stood still for longer than Heat could take to
    validate it, and never after a timeout, which suggests that Heat is still at it. Without
    ``confirm``, Heat's acceptance is enough. Any error but OutcomeUnknown means no change.
    """
    operator = context.operator
    operator.if_interrupted(f"Heat may have the request. To find out: {context.command('wait')}")
    for sends in range(1, SENDS + 1):
        try:
            lost = send()
        except OvercloudError as error:
            if sends == 1:
                operator.if_interrupted("")
                raise
            lost = LostReply(str(error), final=True)  # perhaps because the first copy did arrive
        if lost is None and not confirm:
            return context.existing(), sends
        if lost and not lost.final:
            operator.warn(f"{lost.reason.rstrip('. ')}. Checking whether Heat got the request.")
        stack = _look_for(context, arrived, _patience(lost, validation))
        if stack and arrived(stack):
            return stack, sends
        if _operation(stack) != _operation(context.stack):
            raise _unknown(context, "Another client's operation overtook this one.")
        if lost and lost.final and sends == 1:
            operator.if_interrupted("")
            raise CloudUnavailable(f"Heat failed on the request, and began nothing: {lost.reason}")
        if lost is None or lost.timed_out or lost.final:
            break
    reason = f" The last answer: {lost.reason}" if lost else ""
    raise _unknown(context, f"Heat has not begun the operation, but it may yet.{reason}")


def _patience(lost: LostReply | None, validation: float) -> float:
    if lost is None or lost.timed_out:
        return SLOWEST_START + validation
    return SETTLING if lost.final else SETTLING + validation


def _look_for(context: Context, arrived: Arrived, seconds: float) -> Stack | None:
    """The stack once the write has arrived, or as it is after ``seconds``."""
    deadline = time.monotonic() + seconds
    while True:
        now = time.monotonic()
        try:
            stack = _current(context)
            if now > deadline or (stack and arrived(stack)):
                return stack
            if _operation(stack) != _operation(context.stack):
                deadline = min(deadline, now + SETTLING)
        except OvercloudError as error:
            if now > deadline or not (isinstance(error, CloudUnavailable) and error.transient):
                raise _unknown(context, f"Lost contact with Heat. {error}") from None
        time.sleep(0.25)


def _current(context: Context) -> Stack | None:
    heat, before = context.heat, context.stack
    return heat.show(before.address) if before else heat.find(context.stack_name)


def _refuse_if_moved_on(context: Context) -> None:
    """Heat has no conditional update, so look again at the last moment."""
    now, before = _current(context), context.stack
    if _operation(now) != _operation(before) or (now and before and now.status != before.status):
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
    if option is None and "HTTP 413" not in message:
        return ""
    largest = sorted(request.files.items(), key=lambda file: -len(file[1]))[:5]
    listing = "".join(f"\n  {len(text.encode()):>10,}  {key}" for key, text in largest)
    sizes = f"\nThe request is {request.size:,} bytes. Its largest files:{listing}"
    if option is None:  # Heat's own limits answer 400
        return f"{sizes}\nTo allow it, raise the limit of the web server in front of Heat."
    return f"{sizes * option.endswith('size')}\nTo allow it, raise {option} in Heat's heat.conf."
