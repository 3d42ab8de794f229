"""``update``: a package update, released node by node through Heat's hooks.

All of its state is in Heat's events, so a second run, from any machine, takes up where one stopped.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from overcloudctl.actions import change
from overcloudctl.actions.change import ChangeOptions, Planned
from overcloudctl.actions.context import Context
from overcloudctl.actions.health_check import check_health
from overcloudctl.actions.observe import list_nodes, observe
from overcloudctl.actions.wait import attach
from overcloudctl.actions.watch import Watch
from overcloudctl.errors import CloudUnavailable, InputError, OutcomeUnknown
from overcloudctl.model.progress import UNKNOWN, Outcome, Phase
from overcloudctl.model.roles import Member, Node
from overcloudctl.planning import rollout
from overcloudctl.planning.census import Census
from overcloudctl.planning.intents import narrow_intent
from overcloudctl.planning.proposal import new_identifier

ROLLING, AT_ONCE = "update", "update --all-at-once"


@dataclass(frozen=True)
class UpdateOptions:
    batch_size: int = 1
    all_at_once: bool = False
    role_order: tuple[str, ...] = ()
    health_check: str | None = None
    interactive: bool = False


@dataclass(frozen=True)
class PlannedUpdate:
    census: Census
    nodes: Sequence[Node]
    """In the order of their release."""
    planned: Planned | None
    """None if the update is already under way."""


def plan_update(context: Context, options: UpdateOptions) -> PlannedUpdate:
    if options.interactive and not context.operator.present:
        raise InputError("--interactive needs a terminal.")
    stack = context.existing()
    live = observe(context.heat, stack)
    census, latest = Census(live), context.history.latest()
    # If a run was killed after its last release, Heat has finished without it.
    unseen = latest and latest.key == stack.operation and latest.result == UNKNOWN
    ours = live.record.command in (ROLLING, AT_ONCE) and live.record.token == stack.token
    resumes = ours and (stack.status == "UPDATE_IN_PROGRESS" or (stack.settled and unseen))
    if not resumes:
        context.idle()
    facts = {node.member: node for node in list_nodes(context.heat, live)}
    nodes = [facts[member] for member in rollout.updatable(census, options.role_order)]
    if resumes:
        return PlannedUpdate(census, nodes, None)
    identifier = new_identifier()
    identifiers = dict.fromkeys(("UpdateIdentifier", "DeployIdentifier"), identifier)
    intent = narrow_intent(census, {}, {**identifiers, "StackAction": "UPDATE"})
    command = AT_ONCE if options.all_at_once else ROLLING
    return PlannedUpdate(census, nodes, change.plan_change(context, command, intent, census))


def update(
    context: Context, work: PlannedUpdate, options: UpdateOptions, how: ChangeOptions
) -> Outcome:
    if planned := work.planned:
        change.approve(context, planned, how)
        hooks = [] if options.all_at_once else rollout.hooks([n.member for n in work.nodes])
        watch, paused = change.begin(context, planned, how, hooks), bool(hooks)
    else:
        context.operator.tell("Taking up the update that is under way.")
        watch = attach(context, work.census, how.timeout_minutes)
        paused = work.census.live.record.command == ROLLING
    if paused:
        _Rollout(context, watch, work, options).run()
    outcome = change.conclude(watch, how)
    if options.health_check and not paused:
        check_health(context, options.health_check, work.nodes, watch.seconds_left)
    return outcome


class _Rollout:
    def __init__(
        self, context: Context, watch: Watch, work: PlannedUpdate, options: UpdateOptions
    ) -> None:
        self._context, self._watch, self._options = context, watch, options
        self._nodes = {node.member: node for node in work.nodes}
        self._stacks = {m: str(row.nested) for m, row in work.census.live.members.items()}
        self._resumed = work.planned is None
        self._released: list[Member] = []
        watch.take_over_hooks()

    def run(self) -> None:
        if self._resumed:
            self._watch.poll()
            begun = [m for m in self._nodes if self._step(m)[0] in (Phase.WORKING, Phase.DONE)]
            if begun:  # the run that released them may not have lived to check them
                self._update(begun)
        waiting = [member for member in self._nodes if member not in self._released]
        size = len(waiting) if self._options.all_at_once else self._options.batch_size
        for batch in rollout.batches(waiting, size):
            self._announce(batch)
            self._update(batch)

    def _announce(self, batch: list[Member]) -> None:
        names, operator = ", ".join(self._nodes[m].name for m in batch), self._context.operator
        if not self._options.interactive:
            operator.tell(f"Updating {names}.")
        elif operator.ask(f"Update {names}? [y/N]").lower() not in ("y", "yes"):
            raise OutcomeUnknown(f"The update is paused.{self._context.ways_on()}")

    def _update(self, batch: list[Member]) -> None:
        watch, unfinished = self._watch, set(batch)
        self._released += batch
        while unfinished and watch.poll():
            # A worker left over from a cancelled update can make a node pause a second time.
            unfinished |= {
                m for m in self._released if watch.timeline.nodes[m].phase is Phase.PAUSED
            }
            unfinished = {member for member in unfinished if not self._advance(member)}
            if unfinished:
                watch.rest()
        if not watch.stack.status.running and not watch.stack.settled:
            watch.finish()
        if self._options.health_check:
            nodes = [self._nodes[member] for member in batch]
            check_health(self._context, self._options.health_check, nodes, watch.seconds_left)

    def _advance(self, member: Member) -> bool:
        """Release the node if it is paused, and say whether its update is done."""
        phase, hook = self._step(member)
        if phase is Phase.PAUSED:
            try:
                self._context.heat.release(self._stacks[member], rollout.UPDATE_STEP, hook)
            except CloudUnavailable as error:
                self._watch.bear(error)
        return phase is Phase.DONE

    def _step(self, member: Member) -> tuple[Phase, str]:
        """How far the node's update is, and the hook that it paused at."""
        if self._watch.timeline.nodes[member].phase is Phase.DONE:
            return Phase.DONE, ""
        while True:
            try:
                events = self._context.heat.events_of(self._stacks[member], rollout.UPDATE_STEP)
                return rollout.step_state(events, self._watch.stack.started)
            except CloudUnavailable as error:
                self._watch.bear(error)
