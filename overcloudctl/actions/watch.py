"""Following one operation to its true end, through whatever happens to the connection."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from overcloudctl.actions.context import Context
from overcloudctl.actions.failures import explain_failure
from overcloudctl.actions.timeline import Timeline
from overcloudctl.errors import CloudUnavailable, InputError, OperationFailed, OutcomeUnknown
from overcloudctl.model.progress import Operation, Outcome, Progress
from overcloudctl.model.roles import Member
from overcloudctl.model.stack import Event, Stack
from overcloudctl.planning.rollout import UPDATE_STEP

SUPERSEDED = "superseded"
PATIENCE = 600.0
"""Seconds without contact, after which the outcome is given up as unknown."""
SHORT_OPERATION = 60.0
"""For this long, poll briskly. After it, two requests every two seconds."""


@dataclass(frozen=True)
class Begun:
    """An operation that Heat has taken on."""

    stack: Stack
    command: str
    marker: str | None
    """The id of the last event that is not the operation's own."""
    starts: int = 1
    """How many starts after the marker are ours."""
    sizes: Mapping[str, int] = field(default_factory=dict)


class Watch:
    def __init__(
        self, context: Context, begun: Begun, nodes: Mapping[Member, str], minutes: float
    ) -> None:
        self._context, self._begun, self._marker = context, begun, begun.marker
        self._began = self._last_contact = time.monotonic()
        self._deadline = self._began + minutes * 60
        self._ended: Event | None = None
        self.stack = begun.stack
        self.timeline = Timeline(begun.stack, nodes)
        self._releases_hooks = False
        self._entry = Operation(
            begun.stack.operation, begun.command, begun.stack.started.isoformat()
        )
        known = {each.key: each for each in context.history.load()}
        self._entry = known.get(self._entry.key, self._entry)
        self._remember(self._entry)
        context.operator.if_interrupted(f"The operation goes on in Heat. {self._to_reattach}")

    def take_over_hooks(self) -> None:
        """The caller releases the nodes' update steps, so their pauses are no news."""
        self._releases_hooks = True
        self._context.operator.if_interrupted(
            f"Heat finishes the nodes that were released, and holds the rest. {self._to_reattach}"
        )

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def finish(self) -> Outcome:
        """Wait for the end. It raises unless the operation succeeded."""
        while self.poll():
            self.rest()
        progress, status = self._progress(), self.stack.status
        self._record(status, progress)
        if status.action == "ROLLBACK" or not status.complete:
            raise OperationFailed(explain_failure(self._context, self.stack))
        self._context.operator.if_interrupted(f"The operation had ended as {status}.")
        return Outcome(self.stack.name, status, progress, self._begun.sizes)

    def poll(self) -> bool:
        """Look once, and say whether the operation may still be running."""
        heat = self._context.heat
        try:
            # In this order, the events reach at least as far as the status that we go by.
            stack = heat.show(self.stack.address)
            events = heat.events(stack.address, self._marker)
        except (CloudUnavailable, InputError) as error:
            self.bear(error)
            return True
        self._last_contact = time.monotonic()
        self._marker = events[-1].id if events else self._marker
        for event in self.timeline.add(events):
            self._notice(event)
        self._check_still_ours(stack)
        self.stack = stack
        self._context.operator.show_progress(self._progress())
        return stack.status.running

    def rest(self) -> None:
        if self.seconds_left <= 0:
            raise self._unknown(f"Gave up waiting, with the stack still {self.stack.status}.")
        time.sleep(0.5 if time.monotonic() - self._began < SHORT_OPERATION else 2.0)

    def bear(self, error: CloudUnavailable | InputError) -> None:
        """Put up with a failed read, for as long as there is hope."""
        transient = isinstance(error, CloudUnavailable) and error.transient
        if not transient or time.monotonic() - self._last_contact > PATIENCE:
            raise self._unknown(f"Lost contact with Heat. {error}") from None
        self._context.operator.warn(f"{error}. Still trying.")

    def _check_still_ours(self, stack: Stack) -> None:
        ours = self._begun.stack
        if stack.status.action == "ROLLBACK" and stack.token == ours.token:
            return  # someone cancelled our operation, which has thereby failed
        # Timestamps are whole seconds, so the starts are counted too.
        resent = self._begun.starts > 1 and stack.token == ours.token
        same = stack.operation == ours.operation or (resent and stack.status.action != "DELETE")
        if not same or self.timeline.starts > self._begun.starts:
            self._record(SUPERSEDED, self._progress())
            raise OutcomeUnknown(
                f"Another client began an operation on {stack.name}, which superseded this one. "
                f"The stack is now {stack.status}.\nTo follow it: {self._context.command('wait')}"
            )

    def _notice(self, event: Event) -> None:
        if event.about_stack and event.stack_name == self.stack.name:
            self._ended = None if event.status.running else event
        if not event.paused or (self._releases_hooks and event.resource == UPDATE_STEP):
            return
        member = self.timeline.member_of(event)
        where = f" of {self.timeline.nodes[member].name}" if member else ""
        hook = event.hook
        advice = f"openstack stack hook clear --{hook} {event.stack_name} {event.resource}"
        if event.resource == UPDATE_STEP:
            advice = self._context.command("update")
        self._context.operator.warn(
            f"{event.resource}{where} is paused at a {hook} hook. To release it: {advice}"
        )

    def _progress(self) -> Progress:
        if self._ended:
            seconds = (self._ended.time - self._begun.stack.started).total_seconds()
            return self.timeline.progress(self.stack, seconds)
        return self.timeline.progress(self.stack, time.monotonic() - self._began)

    def _record(self, result: str, progress: Progress) -> None:
        steps = sorted(
            (*progress.nodes.values(), *progress.others.values()), key=lambda s: -s.seconds
        )
        slowest = ", ".join(f"{s.name} ({s.seconds:.0f} s)" for s in steps[:3] if s.seconds)
        seconds = round(progress.seconds)
        self._remember(replace(self._entry, result=result, seconds=seconds, slowest=slowest))

    def _remember(self, entry: Operation) -> None:
        with suppress(InputError):  # a full disk must not pass for the operation's result
            self._context.history.put(entry)

    @property
    def _to_reattach(self) -> str:
        command = "update" if self._releases_hooks else "wait"
        return f"To re-attach: {self._context.command(command)}"

    def _unknown(self, why: str) -> OutcomeUnknown:
        return OutcomeUnknown(f"{why}\nThe outcome is unknown. {self._to_reattach}")
