"""Where a rolling update holds each node, and in which order it releases them.

A node is held by a hook, on a resource that we call its gate. When an update fails or is cancelled,
Heat leaves a worker waiting at each gate that was not released, until that update's timeout. A hook
is one flag on the resource. So two workers at one gate are released together, and the first to time
out releases the other, on every node at once. That is why a node has several possible gates.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from graphlib import TopologicalSorter
from typing import Any

from overcloudctl.errors import InputError
from overcloudctl.model.definition import Template, section
from overcloudctl.model.progress import Phase
from overcloudctl.model.roles import Member, role_named
from overcloudctl.model.stack import Event, ResourcePath
from overcloudctl.planning.census import Census
from overcloudctl.planning.guards import Rule

ROLLING, AT_ONCE = "update", "update --all-at-once"
"""The two commands, as the stack's record names them."""
UPDATE_STEP = "UpdateDeployment"
HOOKS = ("pre-create", "pre-update")
"""A template may make the step only when there is an update to run."""


@dataclass(frozen=True)
class NodeState:
    phase: Phase
    hook: str = ""
    """The hook that it is paused at."""


def updatable(census: Census, role_order: Sequence[str]) -> list[Member]:
    """The nodes that have an update step, in the order of their release."""
    live = census.live
    if not live.members:
        raise InputError(f"Stack {live.stack.name} has no nodes to update.")
    members = [
        member
        for member, resource in live.members.items()
        if resource.nested
        and (traced := census.tree.find(member.path))
        and UPDATE_STEP in (traced.children or {})
    ]
    if not members or "UpdateIdentifier" not in live.definition.declarations:
        raise InputError(
            f"The templates of stack {live.stack.name} have no package update step: no node has a "
            f"resource {UPDATE_STEP} that UpdateIdentifier drives. Nothing was sent."
        )
    order = _role_order(live.definition.template, list(live.roles), role_order)
    return sorted(members, key=lambda member: (order.index(member.role), member.index))


def possible_gates(census: Census, member: Member) -> list[ResourcePath]:
    """The update step, and then whatever is certain to come before it."""
    names = [UPDATE_STEP]
    for name in names:
        if traced := census.tree.find((*member.path, name)):
            names += [
                each for each in dict.fromkeys(_certain_needs(traced.body)) if each not in names
            ]
    step, *earlier = ((*member.path, name) for name in names)
    there = [path for path in earlier if path in census.live.resources and census.tree.find(path)]
    return [step, member.path, *there]


def hooks(gates: Iterable[ResourcePath]) -> list[Rule]:
    return [(gate, "hooks", HOOKS) for gate in gates]


def gates_in_use(census: Census) -> dict[Member, ResourcePath]:
    """The gates of the rolling update that was the stack's latest write."""

    def hooked(path: ResourcePath) -> bool:
        rules = census.live.definition.environment.resources
        for name in path:
            rules = rules.get(name) or {}
        return set(HOOKS) <= set(rules.get("hooks") or ())

    found = {m: next(filter(hooked, possible_gates(census, m)), None) for m in census.live.members}
    return {member: gate for member, gate in found.items() if gate}


def batches(members: Sequence[Member], size: int) -> list[list[Member]]:
    """No batch spans two roles: the second may not reach its step until the first is done."""
    found: list[list[Member]] = []
    for member in members:
        if not found or len(found[-1]) == size or found[-1][0].role != member.role:
            found.append([])
        found[-1].append(member)
    return found


def standing_pause(events: Iterable[Event], resource: str) -> Event | None:
    """The event of the worker that still waits at one of the resource's hooks, if there is one."""
    pause = None
    for event in (each for each in events if each.resource == resource):
        if event.paused:
            pause = event
        # The release of one hook can be logged after the pause at the next.
        elif pause and (event.gave_up or (event.released and event.hook == pause.hook)):
            pause = None
    return pause


def node_state(at_gate: Iterable[Event], of_member: Iterable[Event], since: datetime) -> NodeState:
    """How far a node is in the update that began at ``since``. It is done when all of it is."""
    gate = [event for event in at_gate if event.time >= since]
    statuses = [e.status for e in of_member if e.time >= since and not e.about_hook]
    if any(status.running for status in statuses) and statuses[-1].complete:
        return NodeState(Phase.DONE)
    if gate and (pause := standing_pause(gate, gate[0].resource)):
        return NodeState(Phase.PAUSED, pause.hook)
    return NodeState(Phase.WORKING if any(event.paused for event in gate) else Phase.WAITING)


def _certain_needs(body: Mapping[str, Any]) -> list[str]:
    """The resources that one waits for whatever the conditions say."""
    named, properties = body.get("depends_on") or [], body.get("properties") or {}
    used = (value.get("get_resource") for value in properties.values() if isinstance(value, dict))
    names = (*([named] if isinstance(named, str) else named), *used)
    return [name for name in names if isinstance(name, str)]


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
