"""Following one operation to its true end, through whatever happens to the connection."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar

from overcloudctl.actions import journal
from overcloudctl.actions.context import Context
from overcloudctl.actions.failures import explain_failure
from overcloudctl.actions.timeline import Timeline
from overcloudctl.errors import CloudUnavailable, OperationFailed, OutcomeUnknown, OvercloudError
from overcloudctl.model.progress import SUPERSEDED, Outcome, Progress
from overcloudctl.model.roles import Member
from overcloudctl.model.stack import Event, ResourcePath, Stack

T = TypeVar("T")

PATIENCE = 600.0
"""Seconds without contact, after which the outcome is given up as unknown."""
BRISKEST, SLOWEST = 0.5, 4.0
"""Seconds between two looks. Within these bounds, it is a twentieth of the wait so far."""
LATEST_COPY = timedelta(minutes=5)
"""How long after one copy of a request Heat might still begin on another."""


@dataclass(frozen=True)
class Begun:
    """An operation that Heat has taken on."""

    stack: Stack
    command: str
    marker: str | None
    """The id of the last event that is not to be followed."""
    starts: int = 1
    """How many starts after the marker may be ours."""
    sizes: Mapping[str, int] = field(default_factory=dict)
    """Every role, with the number of nodes that it is to have."""


class Watch:
    def __init__(
        self, context: Context, begun: Begun, nodes: Mapping[Member, str], minutes: float
    ) -> None:
        self._context, self._begun = context, begun
        self._began = self._epoch = time.monotonic()
        self._deadline = self._began + minutes * 60
        self._out_of_contact_since: float | None = None
        self._command_to_reattach = "wait"
        self.stack = begun.stack
        self.timeline = Timeline(begun.stack, begun.sizes, nodes, begun.marker)
        self.gates: frozenset[ResourcePath] = frozenset()
        """Where a rolling update holds its nodes, so that a pause there is no news."""
        context.operator.if_interrupted(f"The operation goes on in Heat. {self._to_reattach}")
        self.entry = journal.begun(context, begun.stack, begun.command)

    def take_over_gates(self) -> None:
        """From now on the operation gets no further unless the caller releases its nodes."""
        self._command_to_reattach = "update"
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
        journal.ended(self._context, self.entry, status, progress)
        self._context.operator.if_interrupted(f"The operation had ended as {status}.")
        if not status.succeeded:
            raise OperationFailed(explain_failure(self._context, self.stack))
        return Outcome(self.stack.name, status, progress, self._begun.sizes)

    def poll(self) -> bool:
        """Look once, and say whether the operation may still be running."""
        heat = self._context.heat
        # In this order, the events reach at least as far as the status that we go by.
        if (stack := self.attempt(lambda: heat.show(self.stack.address))) is None:
            return True
        self._out_of_contact_since = None
        events = self.attempt(lambda: heat.events(stack.address, self.timeline.marker))
        fresh = self.timeline.add(events or ())
        self._check_still_ours(stack)
        self.stack = stack
        self._report_pauses(fresh)
        self._context.operator.show_progress(self._progress())
        return stack.status.running

    def rest(self) -> None:
        if self.seconds_left <= 0:
            raise self._unknown(
                f"Gave up waiting. The stack was last {self.stack.status}. If its engine has died, "
                f"it will stay so.\n{self._context.way_to_stop(self.stack)}"
            )
        interval = min(max((time.monotonic() - self._began) / 20, BRISKEST), SLOWEST)
        time.sleep(max(min(interval, self.seconds_left), 0))

    def attempt(self, request: Callable[[], T]) -> T | None:
        """Make a request within the deadline. None if it failed, and there is still hope."""
        try:
            with self._context.heat.until(self._deadline):
                return request()
        except OvercloudError as error:
            now, since = time.monotonic(), self._out_of_contact_since
            transient = isinstance(error, CloudUnavailable) and error.transient
            if not transient or (since is not None and now - since > PATIENCE):
                raise self._unknown(f"Lost contact with Heat. {error}") from None
            if since is None:
                self._out_of_contact_since = now
                self._context.operator.warn(f"{error}. Still trying.")
            return None

    def _check_still_ours(self, stack: Stack) -> None:
        ours, has_our_token = self._begun.stack, stack.token == self._begun.stack.token
        if has_our_token and stack.status.action == "ROLLBACK":
            return  # someone cancelled our operation, which has thereby failed
        # Of a request that we sent twice, Heat may get both copies after all.
        copy = (
            self._begun.starts > 1
            and stack.kind == ours.kind
            and stack.started - ours.started < LATEST_COPY
        )
        # Timestamps are whole seconds, so the starts are counted too.
        same = stack.operation == ours.operation or copy
        if not same or self.timeline.starts > self._begun.starts:
            journal.ended(self._context, self.entry, SUPERSEDED)
            raise OutcomeUnknown(
                f"Another client began an operation on {stack.name}, which superseded this one. "
                f"The stack is now {stack.status}.\nTo follow it: {self._context.command('wait')}"
            )

    def _report_pauses(self, events: Sequence[Event]) -> None:
        latest = {(event.stack_name, event.resource): event for event in events}
        for event in latest.values():
            member = self.timeline.member_of(event)
            if not event.paused or self.timeline.path_of(event) in self.gates:
                continue
            where = f" of {self.timeline.nodes[member].name}" if member else ""
            signal = [event.stack_name, event.resource, f'--data={{"unset_hook":"{event.hook}"}}']
            self._context.operator.warn(
                f"{event.resource}{where} is paused at a {event.hook} hook, and the operation "
                "waits for it. To release it:\n"
                f"  openstack stack resource signal {shlex.join(signal)}"
            )

    def _progress(self) -> Progress:
        """Its time counts from the operation's start, which can be long before our own."""
        self._epoch = min(self._epoch, time.monotonic() - self.timeline.seconds)
        seconds = time.monotonic() - self._epoch
        if not self.stack.status.running and self.timeline.duration is not None:
            seconds = self.timeline.duration
        return self.timeline.progress(self.stack, seconds)

    @property
    def _to_reattach(self) -> str:
        return f"To re-attach: {self._context.command(self._command_to_reattach)}"

    def _unknown(self, why: str) -> OutcomeUnknown:
        return OutcomeUnknown(f"{why}\nThe outcome is unknown. {self._to_reattach}")
