"""The steps that every changing command shares, once it has a plan: approve, submit, wait."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from overcloudctl.actions.context import Context
from overcloudctl.actions.submit import submit
from overcloudctl.actions.watch import Watch
from overcloudctl.errors import Refused
from overcloudctl.model.definition import Environment
from overcloudctl.model.plan import NodeChange, Plan, ResourceChange, change_table
from overcloudctl.model.progress import Outcome
from overcloudctl.model.record import RECORD_KEY
from overcloudctl.model.roles import Member
from overcloudctl.model.stack import TOKEN_PREFIX, Request, new_token
from overcloudctl.planning import approval, guards, request
from overcloudctl.planning.census import Census
from overcloudctl.planning.proposal import Intent, Proposal, propose

TIMEOUT_GRACE = 2
"""Minutes that we outwait Heat's own timeout by, so as to report the failure that it causes."""


@dataclass(frozen=True)
class ChangeOptions:
    allow_destroy: tuple[str, ...]
    timeout_minutes: int
    wait: bool


@dataclass(frozen=True)
class Planned:
    """A change that has been planned, and that nothing has come of yet."""

    command: str
    proposal: Proposal
    census: Census | None

    @property
    def plan(self) -> Plan:
        return self.proposal.plan

    @property
    def nodes(self) -> Mapping[Member, str]:
        """The names of the nodes that there are before it or after it."""
        live = {m: node.name for m, node in self.census.nodes.items()} if self.census else {}
        return live | {each.member: each.name for each in self.plan.nodes}


def plan_change(context: Context, command: str, intent: Intent, census: Census | None) -> Planned:
    proposal = propose(context.stack_name, intent, census)
    for warning in proposal.warnings:
        context.operator.warn(str(warning))
    hide = context.redactor.within
    parameters = tuple(
        replace(each, before=hide(each.before), after=hide(each.after))
        for each in proposal.plan.parameters
    )
    plan = replace(proposal.plan, parameters=parameters)
    return Planned(command, replace(proposal, plan=plan), census)


def missing_approvals(plan: Plan, given: Collection[str]) -> str:
    """The options without which the plan would be refused."""
    return approval.options_for(approval.unapproved(plan, given))


def approve(context: Context, planned: Planned, options: ChangeOptions) -> None:
    """Show the plan, and refuse it unless each casualty has been named."""
    casualties = approval.unapproved(planned.plan, options.allow_destroy)
    for pattern in approval.idle(planned.plan, options.allow_destroy) if casualties else ():
        context.operator.warn(f"--allow-destroy {pattern} names nothing that the plan harms.")
    if casualties and not context.operator.present:
        raise Refused(_refusal(planned, casualties))
    context.operator.show_plan(planned.plan)
    for casualty in casualties:
        answer = context.operator.ask(f"To {casualty.change} {casualty.name}, type its name:")
        if answer not in casualty.names:
            raise Refused(_refusal(planned, casualties))


def begin(
    context: Context, planned: Planned, options: ChangeOptions, hooks: Iterable[guards.Rule] = ()
) -> Watch:
    """Submit a plan that has been approved."""
    proposal, stack = planned.proposal, context.stack
    # A guard may have stopped the last operation, over a change that no plan can see. Then
    # naming the node is the way to let that change through.
    released = options.allow_destroy if planned.plan.unfinished else ()
    rules = (*guards.guards(proposal.servers, planned.plan, released), *hooks)
    token = new_token()
    record = replace(proposal.record, command=planned.command, token=token)
    body = request_for(planned, rules)
    users_tags = [tag for tag in stack.tags if not tag.startswith(TOKEN_PREFIX)] if stack else []
    body = replace(
        body,
        files={**body.files, RECORD_KEY: record.dumps()},
        tags=(*users_tags, token),
        timeout_minutes=options.timeout_minutes,
    )
    size = sum(map(len, proposal.definition.files.values()))
    begun = replace(submit(context, body, planned.command, size), sizes=record.counts)
    return Watch(context, begun, planned.nodes, options.timeout_minutes + TIMEOUT_GRACE)


def conclude(watch: Watch, options: ChangeOptions) -> Outcome:
    return watch.finish() if options.wait else Outcome(watch.stack.name, watch.stack.status)


def carry_out(context: Context, planned: Planned, options: ChangeOptions) -> Outcome:
    approve(context, planned, options)
    return conclude(begin(context, planned, options), options)


def request_for(planned: Planned, rules: Iterable[guards.Rule] = ()) -> Request:
    proposal = planned.proposal
    resources = guards.with_rules(proposal.record.own_rules, rules)
    environment = replace(proposal.definition.environment, resources=resources)
    definition = replace(proposal.definition, environment=environment)
    live = planned.census.live.definition.environment if planned.census else Environment()
    if proposal.whole:
        return request.whole_request(definition, live, proposal.record.doubted)
    return request.narrow_request(definition, live)


def _refusal(planned: Planned, casualties: list[NodeChange | ResourceChange]) -> str:
    nodes = sum(isinstance(each, NodeChange) for each in casualties)
    counts = {"node": nodes, "protected resource": len(casualties) - nodes}
    toll = " and ".join(f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n)
    besides = " that you have not named" if len(casualties) < len(planned.plan.casualties) else ""
    return (
        f"Refused: this {planned.command} would destroy {toll}{besides}. Nothing was sent.\n\n"
        f"{change_table(casualties)}\n\nTo go ahead, add: {approval.options_for(casualties)}"
    )
