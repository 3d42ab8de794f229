"""``scale``, ``node delete`` and ``node replace``: membership changes that need no files."""

from __future__ import annotations

import glob
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from overcloudctl.actions import change
from overcloudctl.actions.change import ChangeOptions, Planned
from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import observe
from overcloudctl.errors import InputError
from overcloudctl.model.progress import Outcome
from overcloudctl.model.roles import Node, role_named
from overcloudctl.planning.census import Census
from overcloudctl.planning.intents import narrow_intent
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.proposal import new_identifier


@dataclass(frozen=True)
class Target:
    role: str
    number: int
    relative: bool = False


@dataclass(frozen=True)
class PlannedRemoval:
    planned: Planned
    nodes: Sequence[Node]


def plan_scale(context: Context, targets: Sequence[Target], *, reconfigure: bool) -> Planned:
    census = Census(observe(context.heat, context.idle()))
    changes: dict[str, Membership] = {}
    for target in targets:
        role = role_named(target.role, census.live.roles)
        now = census.memberships[role]
        size = now.size * target.relative + target.number
        if role in changes:
            raise InputError(f"{role} is named twice.")
        if size < 0:
            raise InputError(f"{role} has {now.size} nodes, so it cannot lose {-target.number}.")
        changes[role] = now.resized(size)
    why = {role: f"{role} goes to {each.size}" for role, each in changes.items()}
    return _plan(context, "scale", census, changes, why, reconfigure)


def scale(context: Context, planned: Planned, options: ChangeOptions, reconfigure: bool) -> Outcome:
    if planned.plan.action == "none" and not reconfigure:
        context.operator.tell("Nothing to do.")
        return Outcome(context.stack_name, context.existing().status)
    return change.carry_out(context, planned, options)


def plan_removal(context: Context, names: Sequence[str], *, substitute: bool) -> PlannedRemoval:
    """With ``substitute``, each node makes way for a new member of its role."""
    census = Census(observe(context.heat, context.idle()))
    nodes = census.named(names)
    command = "node replace" if substitute else "node delete"
    changes = {}
    for role in {node.member.role for node in nodes}:
        indexes = [node.member.index for node in nodes if node.member.role == role]
        fewer = census.memberships[role].without(indexes)
        changes[role] = fewer.resized(fewer.size + len(indexes) * substitute)
    why = dict.fromkeys(changes, f"asked for by {command}")
    return PlannedRemoval(_plan(context, command, census, changes, why, False), nodes)


def remove(context: Context, removal: PlannedRemoval, options: ChangeOptions, yes: bool) -> Outcome:
    planned = removal.planned
    named = tuple(glob.escape(str(node.member)) for node in removal.nodes)
    options = replace(options, allow_destroy=(*options.allow_destroy, *named))
    change.approve(context, planned, options)
    context.confirm(planned.command.split()[1], [node.name for node in removal.nodes], yes)
    return change.conclude(change.begin(context, planned, options), options)


def _plan(
    context: Context,
    command: str,
    census: Census,
    changes: Mapping[str, Membership],
    why: Mapping[str, str],
    reconfigure: bool,
) -> Planned:
    # With a package update's identifier left in place, each new node would run that update.
    identifiers = {"UpdateIdentifier": "", "StackAction": "UPDATE"}
    if reconfigure:
        identifiers["DeployIdentifier"] = new_identifier()
    intent = narrow_intent(census, changes, identifiers)
    return change.plan_change(context, command, replace(intent, why=why), census)
