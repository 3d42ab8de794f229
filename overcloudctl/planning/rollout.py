"""Which nodes a rolling update pauses, and in which order it releases them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from graphlib import TopologicalSorter
from typing import Any

from overcloudctl.errors import InputError
from overcloudctl.model.definition import Template, section
from overcloudctl.model.progress import Phase
from overcloudctl.model.roles import Member, role_named
from overcloudctl.model.stack import Event
from overcloudctl.planning.census import Census
from overcloudctl.planning.guards import Rule

UPDATE_STEP = "UpdateDeployment"
HOOKS = ("pre-create", "pre-update")
"""A template may make the step only when there is an update to run."""


def updatable(census: Census, role_order: Sequence[str]) -> list[Member]:
    """The nodes that have an update step, in the order of their release."""
    live = census.live
    members = [
        member
        for member in live.members
        if (traced := census.tree.find(member.path)) and UPDATE_STEP in (traced.children or {})
    ]
    if not members or "UpdateIdentifier" not in live.definition.declarations:
        raise InputError(
            f"The templates of stack {live.stack.name} have no package update step: no node has a "
            f"resource {UPDATE_STEP} that UpdateIdentifier drives. Nothing was sent."
        )
    order = _role_order(live.definition.template, list(live.roles), role_order)
    return sorted(members, key=lambda member: (order.index(member.role), member.index))


def hooks(members: Sequence[Member]) -> list[Rule]:
    return [((*member.path, UPDATE_STEP), "hooks", HOOKS) for member in members]


def batches(members: Sequence[Member], size: int) -> list[list[Member]]:
    """No batch spans two roles: the second may not reach its step until the first is done."""
    found: list[list[Member]] = []
    for member in members:
        if not found or len(found[-1]) == size or found[-1][0].role != member.role:
            found.append([])
        found[-1].append(member)
    return found


def step_state(events: Iterable[Event], since: datetime) -> tuple[Phase, str]:
    """How far one node's update is, from its step's events, and the hook that it paused at."""
    phase, hook = Phase.WAITING, ""
    for event in (each for each in events if each.time >= since):
        if event.paused:
            phase, hook = Phase.PAUSED, event.hook
        elif event.released:  # it carries the old status, and can come after the update's events
            phase = Phase.WORKING if phase is Phase.PAUSED else phase
        elif phase is not Phase.WAITING and event.status.action != "SIGNAL":
            phase = Phase.DONE if event.status.complete else Phase.WORKING
    return phase, hook


def _role_order(root: Template, roles: list[str], asked: Sequence[str]) -> list[str]:
    """The roles that were asked for first, then the template's order, as far as Heat allows."""
    named = [role_named(name, roles) for name in asked]
    needs = _prerequisites(root)
    order: list[str] = []
    for role in dict.fromkeys((*named, *roles)):
        first = [other for other in roles if other in needs.get(role, ()) and other not in order]
        if first and role in named:
            raise InputError(
                f"The templates make {role} wait for {first[0]}, so --role-order must name "
                f"{first[0]} before it."
            )
        order += [*sorted(first, key=lambda other: len(needs[other])), role]
    return list(dict.fromkeys(order))


def _prerequisites(root: Template) -> Mapping[str, set[str]]:
    resources = section(root, "resources")
    direct = {name: set(_references(body)) & set(resources) for name, body in resources.items()}
    needs: dict[str, set[str]] = {}
    for name in TopologicalSorter(direct).static_order():
        needs[name] = direct[name].union(*(needs[each] for each in direct[name]))
    return needs


def _references(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            names = value if isinstance(value, list) else [value]
            if key in ("depends_on", "get_resource", "get_attr"):
                named = names if key == "depends_on" else names[:1]
                yield from (name for name in named if isinstance(name, str))
            yield from _references(value)
    elif isinstance(data, list):
        for each in data:
            yield from _references(each)
