"""A plan, together with what it takes to carry it out. Every changing command makes one."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from overcloudctl.errors import Problem
from overcloudctl.model.definition import IDENTIFIERS, Definition, Environment
from overcloudctl.model.plan import Plan
from overcloudctl.model.record import Record
from overcloudctl.model.registry import RESOURCE_RULES
from overcloudctl.model.roles import Role, discover_roles
from overcloudctl.planning import casualties, differences
from overcloudctl.planning.census import Census
from overcloudctl.planning.comparison import Comparison
from overcloudctl.planning.guards import LiveServer
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.protection import NOVA_SERVER, PORT, SERVER_TYPES
from overcloudctl.planning.terms import Input
from overcloudctl.planning.tree import ROOT_KEY, Tree

NOTHING = Definition({}, {}, {}, Environment())


@dataclass(frozen=True)
class Intent:
    """What a command wants the stack to be."""

    definition: Definition
    memberships: Mapping[str, Membership]
    identifiers: Mapping[str, str]
    record: Record
    why: Mapping[str, str] = field(default_factory=dict)
    """For each role, what decides its membership."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """Where each parameter and each mapping comes from."""
    root: str | None = None
    """The root template's name, if the definition comes from files and is sent whole."""


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    definition: Definition
    """The definition to reach. A masked value stands for "whatever the stack has"."""
    record: Record
    whole: bool
    servers: tuple[LiveServer, ...] = ()
    warnings: tuple[Problem, ...] = ()


def propose(stack_name: str, intent: Intent, census: Census | None) -> Proposal:
    roles = discover_roles(intent.definition.template)
    new = _steered(intent, roles)
    members = {role: intent.memberships[role].indexes for role in roles}
    old = _as_it_stands(census) if census else NOTHING
    machinery = {*IDENTIFIERS, *(role.policies_parameter for role in roles.values())}
    sources = {**dict.fromkeys(filter(None, machinery), "this command"), **intent.sources}
    parameters = tuple(differences.parameter_changes(old, new, sources))
    plan = Plan(
        stack_name,
        creates=census is None,
        nodes=tuple(
            casualties.additions(
                Tree(new, stack_name, members), census.nodes if census else {}, intent.why
            )
        ),
        parameters=tuple(each for each in parameters if each.name not in machinery),
    )
    counts = {role: len(indexes) for role, indexes in members.items()}
    record = replace(intent.record, counts=counts, pending={})
    proposal = Proposal(plan, new, record, whole=intent.root is not None)
    if census is None:
        return proposal
    in_use = census.live.record.files
    plan = replace(
        plan,
        registry=tuple(differences.mapping_changes(old, new, intent.sources)),
        files=tuple(differences.file_changes(old, new, intent.root, in_use) if intent.root else ()),
        unfinished=not census.live.stack.settled,
    )
    changed = _changed_inputs(replace(plan, parameters=parameters), intent.root)
    comparison = Comparison(census, new, members, changed)
    return _with_casualties(replace(proposal, plan=plan), census, comparison, intent.why)


def new_identifier() -> str:
    """A time for people to read, and a random part, since two deploys can share a second."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:6]}"


def identified(definition: Definition, identifiers: Mapping[str, str]) -> Definition:
    declared = definition.declarations
    return definition.with_values({k: v for k, v in identifiers.items() if k in declared})


def _steered(intent: Intent, roles: Mapping[str, Role]) -> Definition:
    values: dict[str, Any] = {}
    for role in roles.values():
        membership = intent.memberships[role.name]
        values[str(role.count_parameter)] = membership.size
        if role.policies_parameter:
            values[role.policies_parameter] = membership.removal_policies
    steered = identified(intent.definition, intent.identifiers).with_values(values)
    return _with_rules(steered, intent.record.own_rules)


def _as_it_stands(census: Census) -> Definition:
    """The live definition without our guards, and with true counts for the last attempted ones."""
    live = census.live
    counts = {
        role.count_parameter: census.memberships[role.name].size
        for role in live.roles.values()
        if role.count_parameter
    }
    definition = live.definition.with_values(counts)
    return _with_rules(definition, live.record.own_rules) if live.record.token else definition


def _with_rules(definition: Definition, rules: Mapping[str, Any]) -> Definition:
    return replace(definition, environment=replace(definition.environment, resources=rules))


def _changed_inputs(plan: Plan, root: str | None) -> dict[Input, str]:
    changed = {}
    for each in plan.parameters:
        verb = "changed" if each.certain else "is hidden, and may have changed"
        changed[Input("parameter", each.name)] = f"{each.name} {verb} ({each.source})"
    for each in plan.registry:
        target = f"now maps to {each.after}" if each.after else "is no longer mapped"
        type_name = each.name.rpartition("/")[2]
        if type_name not in RESOURCE_RULES:
            changed[Input("mapping", type_name)] = f"{each.name} {target}"
    for file in plan.files:
        if file.change == "edit":
            changed[Input("file", file.name)] = f"{file.name} changed"
            key = ROOT_KEY if file.name == root else file.name
            changed[Input("template", key)] = f"{file.name} changed"
    return changed


def _with_casualties(
    proposal: Proposal, census: Census, comparison: Comparison, why: Mapping[str, str]
) -> Proposal:
    nodes = (*casualties.node_changes(census, comparison, why), *proposal.plan.nodes)
    order = list(dict.fromkeys((*comparison.new.members, *census.live.roles)))
    servers = tuple(_live_servers(census, comparison))
    return replace(
        proposal,
        plan=replace(
            proposal.plan,
            nodes=tuple(sorted(nodes, key=lambda n: (order.index(n.member.role), n.member.index))),
            resources=tuple(casualties.resource_changes(census, comparison)),
        ),
        record=replace(proposal.record, pending=casualties.pending_changes(census, comparison)),
        servers=servers,
        warnings=(*_rewirings(servers, comparison), *_new_ports(census, comparison)),
    )


def _live_servers(census: Census, comparison: Comparison) -> Iterator[LiveServer]:
    nodes = {node.member.path: node for node in census.nodes.values()}
    for row, type_name in census.protected:
        if type_name in SERVER_TYPES and row.came_up:
            node = nodes.get(row.path[:2])
            names = (node.name, str(node.member)) if node else ("/".join(row.path),)
            # Only Nova rebuilds. And of a server that cannot be traced, we cannot say what changes.
            traced = type_name == NOVA_SERVER and comparison.new.find(row.path)
            yield LiveServer(names, row.path, not traced or bool(comparison.differences(row.path)))


def _rewirings(servers: Iterable[LiveServer], comparison: Comparison) -> Iterator[Problem]:
    for server in servers:
        networks = comparison.differences(server.path).get("networks")
        if networks and not comparison.harms(server.path):
            name, causes = server.names[0], ", ".join(networks.causes)
            message = f"{name} may have its interfaces detached and attached: {causes}."
            yield Problem(message, warning=True)


def _new_ports(census: Census, comparison: Comparison) -> Iterator[Problem]:
    """Switching network isolation on destroys nothing, but it moves live nodes to new addresses."""
    names = [
        node.name
        for member, node in census.nodes.items()
        if (traced := comparison.new.find(member.path))
        and any(r.type == PORT and not census.tree.find(r.path) for r in traced.walk())
    ]
    if names:
        yield Problem(f"Live nodes get new ports and addresses: {', '.join(names)}.", warning=True)
