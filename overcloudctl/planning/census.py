"""The live nodes of an observed stack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from overcloudctl.errors import InputError
from overcloudctl.model.definition import Definition
from overcloudctl.model.observation import Observation
from overcloudctl.model.roles import Member, Node
from overcloudctl.model.stack import GUARDED, Resource, ResourcePath
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.protection import REPLACED_BY, SERVER_TYPES
from overcloudctl.planning.tree import MAX_DEPTH, Tree

LINEAGE = "its lineage"
"""Stands, among the properties that a write set out to change, for the types that lead to it."""
REPLACEMENT = "its replacement"
"""Stands among them for the server as a whole, if the write set out to replace it."""


def protected_branches(
    definition: Definition, stack_name: str, members: Mapping[str, Sequence[int]]
) -> dict[str, int]:
    """Each root resource with something protected inside, and the depth of listing that shows it.

    Heat loads every nested stack that it lists, so an observation asks for no more than this.
    """
    branches = dict.fromkeys(members, 0)
    for resource in Tree(definition, stack_name, members).walk():
        if len(resource.path) > 1 and resource.type in REPLACED_BY:
            depth = len(resource.path) - 2
        elif resource.is_sealed:
            depth = MAX_DEPTH
        else:
            continue
        branches[resource.path[0]] = max(depth, branches.get(resource.path[0], 0))
    return branches


def traced_hostname(tree: Tree, member: Member) -> str | None:
    traced = tree.find(member.path)
    for resource in traced.walk() if traced else ():
        if resource.type in SERVER_TYPES:
            name = resource.property("name", set())
            return name if name and isinstance(name, str) else None
    return None


class Census:
    def __init__(self, live: Observation) -> None:
        self.live = live
        indexes = {role: live.indexes(role) for role in live.roles}
        self.tree = Tree(live.definition, live.stack.name, indexes)

    @property
    def stopped(self) -> bool:
        """Whether a guard kept the stored definition from some resource."""
        return GUARDED in self.live.stack.reason

    def earlier(self, path: ResourcePath) -> Mapping[str, str | None]:
        """What a resource still has, if a failed write of ours never reached it."""
        pending, row = self.live.record.pending.get("/".join(path)), self.live.resources.get(path)
        unreached = pending and row and pending.stamp == row.stamp and not self.live.stack.settled
        return pending.earlier if pending and unreached else {}

    @cached_property
    def displaced(self) -> Mapping[ResourcePath, str]:
        """The members with a server that a failed write set out to replace, and its path.

        Heat lists only the new server, and deletes the old one once the whole update succeeds.
        """
        pending = {} if self.live.stack.settled else self.live.record.pending
        paths = (path for path, each in pending.items() if REPLACEMENT in each.earlier)
        return {tuple(path.split("/")[:2]): path for path in paths}

    @cached_property
    def checked(self) -> frozenset[ResourcePath]:
        """The nested stacks that a stack check has been through."""
        rows = self.live.resources.values()
        return frozenset(each.path[:-1] for each in rows if each.status.action == "CHECK")

    @cached_property
    def protected(self) -> list[tuple[Resource, str]]:
        """Each live resource of a protected type, with that type."""
        typed = ((each, self._type_of(each)) for each in self.live.resources.values())
        return [(each, name) for each, name in typed if name in REPLACED_BY and not each.nested]

    @cached_property
    def servers(self) -> Mapping[Member, list[Resource]]:
        by_path = {member.path: member for member in self.live.members}
        servers = defaultdict(list)
        for resource, type_name in self.protected:
            if type_name in SERVER_TYPES and resource.path[:2] in by_path:
                servers[by_path[resource.path[:2]]].append(resource)
        return servers

    @cached_property
    def nodes(self) -> Mapping[Member, Node]:
        return {
            member: Node(
                member,
                resource.status,
                self.live.hostnames.get(member) or traced_hostname(self.tree, member),
                next((server.physical_id for server in self.servers[member]), None),
            )
            for member, resource in self.live.members.items()
        }

    @cached_property
    def memberships(self) -> Mapping[str, Membership]:
        leaving = [m for m, row in self.live.members.items() if row.status.action == "DELETE"]
        return {
            role: Membership.observed(
                self.live.indexes(role),
                self.live.skipped.get(role, ()),
                [member.index for member in leaving if member.role == role],
            )
            for role in self.live.roles
        }

    @cached_property
    def intended(self) -> Mapping[str, Membership]:
        """The roles with no group to count the members of, at the size that we last asked for."""
        counts = self.live.record.counts
        return {role: Membership(n) for role, n in counts.items() if not self.live.group(role)}

    def named(self, names: Iterable[str]) -> list[Node]:
        """The nodes that the user means. Heat would ignore a typo, and remove another node."""
        nodes, problems = {}, []
        for name in names:
            matches = [node for node in self.nodes.values() if name.casefold() in _aliases(node)]
            if len(matches) == 1:
                nodes[matches[0].member] = matches[0]
            elif matches:
                members = " and ".join(str(node.member) for node in matches)
                problems.append(f"{name} is the name of {members}. Give one as Role/index.")
            else:
                problems.append(f"Stack {self.live.stack.name} has no node {name}.")
        if problems:
            advice = "Name a node by hostname, server id or Role/index, as in `node list`."
            raise InputError("\n".join([*problems, f"{advice} Nothing was sent."]))
        return list(nodes.values())

    def _type_of(self, row: Resource) -> str:
        """A failed update can leave resources that the stored definition no longer describes."""
        if lineage := self.earlier(row.path).get(LINEAGE):
            return lineage.rpartition(" > ")[2]
        if (traced := self.tree.find(row.path)) and traced.chain[0] == row.type:
            return traced.type
        return self.tree.registry.chain(row.type, row.path[-1])[-1]


def _aliases(node: Node) -> set[str]:
    return {name.casefold() for name in (node.hostname, node.server_id, str(node.member)) if name}
