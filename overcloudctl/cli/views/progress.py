"""Progress as plain lines, for a log, and the summary at the end."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from cliff.columns import FormattableColumn

from overcloudctl.model.progress import Outcome, Phase, Progress, Step


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes}:{second:02}"


def progress_lines(before: Progress | None, now: Progress) -> Iterator[str]:
    """A line for each node or root resource whose phase has changed."""
    status = [] if before and before.status == now.status else [f"{now.stack}: {now.status}"]
    earlier: Mapping[Any, Step] = {**before.nodes, **before.others} if before else {}
    changes = []
    steps: Mapping[Any, Step] = {**now.nodes, **now.others}
    for key, step in steps.items():
        was = earlier[key].phase if key in earlier else Phase.WAITING
        # A root resource that takes no time is not worth a line.
        fleeting = key in now.others and step.phase is Phase.DONE and was is Phase.WAITING
        if step.phase is not was and not fleeting:
            at = f" at {step.detail}" if step.detail and step.phase is not Phase.WORKING else ""
            changes.append(f"  {step.name}: {step.phase}{at}")
    for line in (*status, *changes) if before is None else (*changes, *status):
        yield f"[{clock(now.seconds):>5}] {line}"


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
