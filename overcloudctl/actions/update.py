"""``update``: a package update, released node by node through Heat's hooks.

All of its state is in Heat, so a second run, from any machine, takes up where one stopped.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache

from overcloudctl.actions import change, journal
from overcloudctl.actions.change import ChangeOptions, Planned
from overcloudctl.actions.context import Context
from overcloudctl.actions.health_check import check_health
from overcloudctl.actions.observe import list_nodes, observe
from overcloudctl.actions.wait import attach
from overcloudctl.actions.watch import Watch
from overcloudctl.errors import InputError, OutcomeUnknown, Refused
from overcloudctl.model.observation import Observation
from overcloudctl.model.plan import Change, Plan
from overcloudctl.model.progress import Outcome, Phase
from overcloudctl.model.roles import Member, Node
from overcloudctl.model.stack import ResourcePath
from overcloudctl.planning import rollout
from overcloudctl.planning.census import Census
from overcloudctl.planning.intents import narrow_intent
from overcloudctl.planning.proposal import new_identifier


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
    batches: Sequence[Sequence[Node]]
    gates: Mapping[Member, ResourcePath]
    """Where each node is held. Empty if they all go at once."""
    planned: Planned | None
    """None if the update is already under way."""

    @property
    def nodes(self) -> list[Node]:
        return [node for batch in self.batches for node in batch]

    @property
    def plan(self) -> Plan:
        plan = self.planned.plan if self.planned else Plan(self.census.live.stack.name, False)
        names = tuple(tuple(node.name for node in batch) for batch in self.batches)
        return replace(plan, batches=names)


def plan_update(context: Context, options: UpdateOptions) -> PlannedUpdate:
    if options.interactive and not context.operator.present:
        raise InputError("--interactive needs a terminal.")
    live = observe(context.heat, context.existing())
    census, resumes = Census(live), _is_under_way(context, live)
    if not resumes:
        context.idle()
    members = rollout.updatable(census, options.role_order)
    if resumes:
        planned = None
        gates = rollout.gates_in_use(census) if live.record.command == rollout.ROLLING else {}
        members = [member for member in members if member in gates or not gates]
    else:
        planned = _plan(context, census, options)
        # A node that Heat makes anew, or has yet to finish deleting, has nothing to update.
        losses = (Change.REPLACE, Change.DELETE)
        gone = {each.member for each in planned.plan.nodes if each.change in losses}
        members = [member for member in members if member not in gone]
        gates = {} if options.all_at_once else _free_gates(context, census, members)
    size = len(members) if options.all_at_once else options.batch_size
    facts = {node.member: node for node in list_nodes(context.heat, live)}
    batches = rollout.batches(members, size) if gates else [members]
    return PlannedUpdate(census, [[facts[m] for m in batch] for batch in batches], gates, planned)


def update(
    context: Context, work: PlannedUpdate, options: UpdateOptions, how: ChangeOptions
) -> Outcome:
    if planned := work.planned:
        shown = replace(planned, proposal=replace(planned.proposal, plan=work.plan))
        change.approve(context, shown, how)
        watch = change.begin(context, planned, how, rollout.hooks(work.gates.values()))
    else:
        started = work.census.live.stack.started
        context.operator.tell(f"Taking up the update that began at {started.isoformat()}.")
        watch = attach(context, work.census, how.timeout_minutes)
    if work.gates:
        _Rollout(context, watch, work, options).run()
    if not how.wait:
        journal.amend(context, replace(watch.entry, detached=True))
    outcome = change.conclude(watch, how)
    if options.health_check and not work.gates:
        check_health(context, options.health_check, work.nodes, watch.seconds_left)
    return outcome


def _is_under_way(context: Context, live: Observation) -> bool:
    stack, record = live.stack, live.record
    if record.command not in (rollout.ROLLING, rollout.AT_ONCE) or record.token != stack.token:
        return False
    # If a run was cut off after its last release, Heat has finished without it.
    unseen = journal.unfinished(context)
    cut_off = unseen is not None and unseen.is_on(stack) and not unseen.detached
    return stack.status == "UPDATE_IN_PROGRESS" or (stack.settled and cut_off)


def _plan(context: Context, census: Census, options: UpdateOptions) -> Planned:
    identifiers = dict.fromkeys(("UpdateIdentifier", "DeployIdentifier"), new_identifier())
    intent = narrow_intent(census, {}, {**identifiers, "StackAction": "UPDATE"})
    command = rollout.AT_ONCE if options.all_at_once else rollout.ROLLING
    return change.plan_change(context, command, intent, census)


def _free_gates(
    context: Context, census: Census, members: Sequence[Member]
) -> dict[Member, ResourcePath]:
    """For each node, a place to hold it at which no earlier update is still waiting."""
    live, events_in = census.live, cache(context.heat.events_in)
    # Without a timeout of its own, a stack has Heat's one hour.
    expired = datetime.now(UTC) - timedelta(minutes=live.stack.timeout_minutes or 60)

    def free_gate(member: Member) -> ResourcePath:
        taken = {}
        for gate in rollout.possible_gates(census, member):
            pause = rollout.standing_pause(events_in(_owner(live, gate)), gate[-1])
            if pause is None:
                return gate
            taken[gate] = pause.time
        oldest = min(taken, key=taken.__getitem__)
        if taken[oldest] < expired:  # its worker died with its engine, and so said nothing
            return oldest
        raise Refused(
            f"Refused: {len(taken)} earlier updates that did not finish still wait at every place "
            f"where {census.nodes[member].name} can be held. Nothing was sent.\n"
            "Run it again once the first of them has timed out in Heat, or use --all-at-once."
        )

    return {member: free_gate(member) for member in members}


def _owner(live: Observation, path: ResourcePath) -> str:
    """The address of the stack that holds a member, or a resource directly inside one."""
    return str(live.resources[path[:-1]].nested)


class _Rollout:
    def __init__(
        self, context: Context, watch: Watch, work: PlannedUpdate, options: UpdateOptions
    ) -> None:
        self._context, self._watch, self._work, self._options = context, watch, work, options
        watch.gates = frozenset(work.gates.values())
        watch.take_over_gates()

    def run(self) -> None:
        released = [] if self._work.planned else self._released_earlier()
        if released:  # the run that released them may not have lived to check them
            self._update(released)
        skipped = {node.member for node in released}
        for batch in self._work.batches:
            if waiting := [node for node in batch if node.member not in skipped]:
                self._announce(waiting)
                self._update(waiting)

    def _released_earlier(self) -> list[Node]:
        self._watch.poll()
        begun = (Phase.WORKING, Phase.DONE)
        return [node for node in self._work.nodes if self._state(node.member).phase in begun]

    def _announce(self, batch: Sequence[Node]) -> None:
        names, operator = ", ".join(node.name for node in batch), self._context.operator
        if not self._options.interactive:
            operator.tell(f"Updating {names}.")
        elif operator.ask(f"Update {names}? [y/N]").lower() not in ("y", "yes"):
            raise OutcomeUnknown(f"The update is paused.{self._context.ways_on()}")

    def _update(self, batch: Sequence[Node]) -> None:
        watch, unfinished = self._watch, [node.member for node in batch]
        while watch.poll() and (unfinished := [m for m in unfinished if not self._advance(m)]):
            watch.rest()
        watch.poll()  # the last look is older than the batch's end
        if not watch.stack.status.running and not watch.stack.settled:
            watch.finish()
        if command := self._options.health_check:
            ways_on = f"\nNo further node is released.{self._context.ways_on()}"
            check_health(self._context, command, batch, watch.seconds_left, ways_on)

    def _advance(self, member: Member) -> bool:
        """Release the node if it is held, and say whether its update is done."""
        state, gate = self._state(member), self._work.gates[member]
        if state.phase is Phase.PAUSED:
            owner = _owner(self._work.census.live, gate)
            self._watch.attempt(lambda: self._context.heat.release(owner, gate[-1], state.hook))
        return state.phase is Phase.DONE

    def _state(self, member: Member) -> rollout.NodeState:
        """From the node's own events: the tree's listing can miss one that is committed late."""
        live, gate, watch = self._work.census.live, self._work.gates[member], self._watch

        def read() -> rollout.NodeState:
            paths = dict.fromkeys((gate, member.path))
            events = {p: self._context.heat.events_of(_owner(live, p), p[-1]) for p in paths}
            return rollout.node_state(events[gate], events[member.path], watch.stack.started)

        while (state := watch.attempt(read)) is None:
            watch.rest()
        return state
