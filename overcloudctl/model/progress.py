"""How an operation is getting on, and how it ended."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from overcloudctl.model.roles import Member
from overcloudctl.model.stack import Stack

UNKNOWN, SUPERSEDED, LOST = "unknown", "superseded", "lost"
"""The results of an operation that are not a status of Heat's."""


class Phase(StrEnum):
    WAITING = "waiting"
    WORKING = "working"
    PAUSED = "paused"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True)
class Step:
    """A node, or a root resource other than a role."""

    name: str
    phase: Phase = Phase.WAITING
    detail: str = ""
    """The resource that it is busy with, paused at or failed on."""
    began: datetime | None = None
    ended: datetime | None = None

    @property
    def seconds(self) -> float:
        return (self.ended - self.began).total_seconds() if self.began and self.ended else 0.0


@dataclass(frozen=True)
class Progress:
    stack: str
    status: str
    seconds: float
    nodes: Mapping[Member, Step]
    others: Mapping[str, Step]


@dataclass(frozen=True)
class Failure:
    """A root cause: a failed resource that no failure below it explains."""

    resource: str
    reason: str
    node: str | None = None
    status_code: int | None = None
    stderr: str = ""
    """The last lines of what the node wrote."""


@dataclass(frozen=True)
class Operation:
    """One entry of a stack's history."""

    key: str
    """``Stack.operation``; or a token, until Heat is seen to have begun it."""
    command: str
    started: str
    result: str = UNKNOWN
    seconds: float | None = None
    slowest: str = ""
    detached: bool = False
    """The command left it to Heat on purpose, and was not cut off."""

    def is_on(self, stack: Stack | None) -> bool:
        """Whether this is the stack's latest operation, or the one that it is rolling back."""
        if stack is None or stack.status.action == "DELETE":
            return self.command == "delete"
        rolled_back = stack.status.action == "ROLLBACK" and self.key.endswith(f" {stack.token}")
        return rolled_back or self.key in (stack.operation, stack.token)


@dataclass(frozen=True)
class Outcome:
    """Where a changing command left the stack. ``progress`` is None if it did not wait."""

    stack: str
    status: str
    progress: Progress | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    """The number of nodes that each role now has."""
