"""From verdicts on resources to the nodes, ports, networks and secrets that a plan names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from overcloudctl.model.plan import Change, NodeChange, ResourceChange
from overcloudctl.model.record import Pending
from overcloudctl.model.roles import Member, Node
from overcloudctl.planning.census import LINEAGE, REPLACEMENT, Census, traced_hostname
from overcloudctl.planning.comparison import Comparison, Harm
from overcloudctl.planning.protection import PLAIN_NAMES, SERVER_TYPES
from overcloudctl.planning.terms import Drift
from overcloudctl.planning.tree import Tree


def additions(new: Tree, live: Mapping[Member, Node], why: Mapping[str, str]) -> list[NodeChange]:
    """``why`` explains each role's new membership."""
    return [
        NodeChange(member, traced_hostname(new, member), Change.ADD, True, because, False)
        for role, indexes in new.members.items()
        for because in [(why[role],) if role in why else ()]
        for index in indexes
        if (member := Member(role, index)) not in live and new.find(member.path)
    ]


def node_changes(
    census: Census, comparison: Comparison, why: Mapping[str, str]
) -> Iterator[NodeChange]:
    for member, node in census.nodes.items():
        servers = census.servers[member]
        up = [server.path for server in servers if server.came_up]
        if comparison.new.find(member.path) is None:
            yield _removal(node, census, comparison.new, why)
        elif not up and member.path in census.displaced:
            because = "its replacement never came up, and the old server may still be there"
            yield NodeChange(member, node.hostname, Change.REPLACE, True, (because,))
        elif not up and (servers or not census.live.members[member].came_up):
            change = Change.REPLACE if node.server_id else Change.ADD
            yield NodeChange(member, node.hostname, change, True, ("it never came up",), False)
        elif harms := [harm for path in up or [member.path] for harm in comparison.harms(path)]:
            change, certain, reasons = _verdict(harms)
            if change is Change.DELETE and certain and _has_server(comparison.new, member):
                change = Change.REPLACE  # the server leaves the template, and another takes over
            yield NodeChange(member, node.hostname, change, certain, reasons)


def resource_changes(census: Census, comparison: Comparison) -> Iterator[ResourceChange]:
    """Protected resources, but not a node's server, nor what goes when its whole member goes."""
    servers = {server.path for each in census.servers.values() for server in each}
    going = {member.path for member in census.nodes if comparison.harms(member.path)}
    for resource, type_name in census.protected:
        path = resource.path
        named_elsewhere = path in servers or path[:2] in going
        if resource.came_up and not named_elsewhere and (harms := comparison.harms(path)):
            yield ResourceChange("/".join(path), type_name, *_verdict(harms))


def pending_changes(census: Census, comparison: Comparison) -> dict[str, Pending]:
    """What the next plan must remember, should this write fail half way."""
    pending = {}
    for resource, type_name in census.protected:
        earlier = {
            name: each.earlier if name in PLAIN_NAMES and isinstance(each.earlier, str) else None
            for name, each in comparison.differences(resource.path).items()
        }
        if lineage := comparison.earlier_lineage(resource.path):
            earlier[LINEAGE] = lineage
        if type_name in SERVER_TYPES and resource.came_up and comparison.loses(resource.path):
            earlier[REPLACEMENT] = None
        if earlier:
            pending["/".join(resource.path)] = Pending(resource.stamp, earlier)
    # An old server stays behind its replacement through any number of failed writes.
    for path in census.displaced.values():
        if not ((row := census.live.resources.get(tuple(path.split("/")))) and row.came_up):
            pending[path] = Pending("", {REPLACEMENT: None})
    return pending


def _removal(node: Node, census: Census, new: Tree, why: Mapping[str, str]) -> NodeChange:
    member, begun = node.member, node.status.action == "DELETE"
    if begun or member.index in census.live.skipped.get(member.role, ()):
        because = "an earlier operation set out to delete it"
    elif new.find(member.path[:1]) is None:
        because = f"the templates no longer have the role {member.role}"
    else:
        because = why.get(member.role, f"{member.role} shrinks")
    return NodeChange(member, node.hostname, Change.DELETE, True, (because,), not begun)


def _has_server(tree: Tree, member: Member) -> bool:
    traced = tree.find(member.path)
    return traced is not None and any(each.type in SERVER_TYPES for each in traced.walk())


def _verdict(harms: Sequence[Harm]) -> tuple[Change, bool, tuple[str, ...]]:
    worst = max(harms, key=lambda harm: (harm.change.harm, harm.drift))
    because = tuple(dict.fromkeys(harm.because for harm in harms))
    return worst.change, worst.drift is Drift.CERTAIN, because
