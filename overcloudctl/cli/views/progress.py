"""Progress as plain lines, for a log, and the summary at the end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cliff.columns import FormattableColumn

from overcloudctl.model.progress import Outcome, Phase, Progress, Step

NOTABLE = 10.0
"""Seconds that a root resource must take to be worth a line."""
LONGEST_SILENCE = 300.0
"""Seconds without a line, after which people and CI systems take a job for hung."""


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


class PlainLog:
    """A line for each change in the stack's status, in a node, or in a slow root resource."""

    def __init__(self) -> None:
        self._status = ""
        self._told: dict[object, Phase] = {}
        self._first_seen: dict[str, float] = {}
        self._last_line = 0.0

    def lines(self, now: Progress) -> list[str]:
        lines = list(self._changes(now))
        if now.status != self._status:
            lines.insert(len(lines) if self._status else 0, f"{now.stack}: {now.status}")
            self._status = now.status
        if not lines and now.seconds - self._last_line >= LONGEST_SILENCE:
            lines = [_still_busy(now)]
        if lines:
            self._last_line = now.seconds
        return [f"[{clock(now.seconds):>5}] {line}" for line in lines]

    def _changes(self, now: Progress) -> Iterator[str]:
        others = {name: step for name, step in now.others.items() if self._notable(step, now)}
        for key, step in (*now.nodes.items(), *others.items()):
            if step.phase is not self._told.get(key, Phase.WAITING):
                self._told[key] = step.phase
                at = f" at {step.detail}" if step.detail and step.phase is not Phase.WORKING else ""
                yield f"  {step.name}: {step.phase}{at}"

    def _notable(self, step: Step, now: Progress) -> bool:
        if step.name in self._told or step.phase in (Phase.PAUSED, Phase.FAILED):
            return True
        since = self._first_seen.setdefault(step.name, now.seconds)
        return step.phase is Phase.WORKING and now.seconds - since >= NOTABLE


def _still_busy(now: Progress) -> str:
    steps = (*now.nodes.values(), *now.others.values())
    names = [step.name for step in steps if step.phase is Phase.WORKING]
    more = f" and {len(names) - 3} more" * (len(names) > 3)
    return f"{now.stack}: still {now.status}" + f" on {', '.join(names[:3])}{more}" * bool(names)


def outcome_text(outcome: Outcome) -> str:
    took = f" after {clock(outcome.progress.seconds)}" if outcome.progress else ""
    text = f"Stack {outcome.stack} is {outcome.status}{took}."
    sizes = ", ".join(f"{size} {role}" for role, size in outcome.sizes.items() if size)
    return f"{text} Nodes: {sizes}." if sizes else text


class RoleCounts(FormattableColumn[Any]):
    def human_readable(self) -> str:
        return "\n".join(
            f"{role}: " + (", ".join(f"{n} {status}" for status, n in counts.items()) or "0")
            for role, counts in self._value.items()
        )
