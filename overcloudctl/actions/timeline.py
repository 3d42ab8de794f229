"""Heat's events, folded into the progress of each node."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from overcloudctl.model.progress import Phase, Progress, Step
from overcloudctl.model.roles import Member
from overcloudctl.model.stack import Event, Stack


class Timeline:
    """The events of one operation. ``nodes`` are the hostnames of the nodes that it involves."""

    def __init__(self, stack: Stack, nodes: Mapping[Member, str]) -> None:
        self._stack = stack
        self._seen: set[str] = set()
        self.nodes = {member: Step(name) for member, name in nodes.items()}
        self.others: dict[str, Step] = {}
        self.starts = 0
        """How many operations have begun on the root stack."""
        # Events name only their own stack. Heat calls a nested one <parent>-<resource>-<12 chars>.
        self._roles = {member.role for member in nodes}
        roles = "|".join(map(re.escape, self._roles))
        self._in_role = re.compile(
            rf"{re.escape(stack.name)}-({roles})-[a-z0-9]{{12}}(?:-(\d+)-[a-z0-9]{{12}}(-.*)?)?"
        )

    def add(self, events: Iterable[Event]) -> list[Event]:
        """Take in the new events, and return them. After a purged marker Heat replays old ones."""
        fresh = [e for e in events if e.id not in self._seen and e.time >= self._stack.started]
        self._seen.update(event.id for event in fresh)
        for event in fresh:
            self._fold(event)
        return fresh

    def member_of(self, event: Event) -> Member | None:
        if not (match := self._in_role.fullmatch(event.stack_name)):
            return None
        index = match[2] or event.resource
        member = Member(match[1], int(index)) if index.isdecimal() else None
        return member if member in self.nodes else None

    def progress(self, stack: Stack, seconds: float) -> Progress:
        nodes, others = dict(self.nodes), dict(self.others)
        if stack.status.complete and stack.status.action != "ROLLBACK":
            # Events of deleted stacks vanish, and one that is committed late can be missed.
            nodes = {key: _done(step) for key, step in nodes.items()}
            others = {key: _done(step) for key, step in others.items()}
        return Progress(stack.name, stack.status, seconds, nodes, others)

    def _fold(self, event: Event) -> None:
        in_root = event.stack_name == self._stack.name
        if event.about_stack:
            self.starts += in_root and event.status.running
        elif in_root and event.resource not in self._roles:
            step = self.others.get(event.resource, Step(event.resource))
            self.others[event.resource] = _advanced(step, event)
        elif member := self.member_of(event):
            step, match = self.nodes[member], self._in_role.fullmatch(event.stack_name)
            inside = bool(match and match[2])
            self.nodes[member] = _detailed(step, event) if inside else _advanced(step, event)


def _advanced(step: Step, event: Event) -> Step:
    if event.paused or event.released:
        return replace(step, phase=Phase.PAUSED if event.paused else Phase.WORKING)
    if event.status.running:
        return replace(step, phase=Phase.WORKING, began=step.began or event.time)
    if event.status.failed:
        return replace(step, phase=Phase.FAILED, ended=event.time)
    return replace(_done(step), ended=event.time)


def _detailed(step: Step, event: Event) -> Step:
    if event.paused:
        return replace(step, phase=Phase.PAUSED, detail=event.resource)
    if event.released and step.phase is Phase.PAUSED:
        return replace(step, phase=Phase.WORKING)
    if step.phase is Phase.WORKING and not event.status.complete:
        return replace(step, detail=event.resource)
    return step


def _done(step: Step) -> Step:
    return replace(step, phase=Phase.DONE, detail="")
