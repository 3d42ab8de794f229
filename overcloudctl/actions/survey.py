"""Reading what a harvest needs from a stack: once, and only what is asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import list_nodes, observe
from overcloudctl.actions.secrets import values_in_force
from overcloudctl.errors import InputError, OperationFailed, Refused
from overcloudctl.harvest import swift
from overcloudctl.harvest.credentials import DEFAULT_REGION, Credentials, credentials_of
from overcloudctl.harvest.facts import Facts, Finding, nodes_in, usable
from overcloudctl.model.definition import MASK, Definition
from overcloudctl.model.observation import Observation
from overcloudctl.model.record import Record
from overcloudctl.model.stack import Output
from overcloudctl.planning.census import Census

T = TypeVar("T")

MOST_GAPS_SHOWN = 10


class UnknownPassword(InputError):
    """The stack has an admin password, and this machine cannot say which."""


@contextmanager
def surveying(context: Context, partial: bool) -> Iterator[Survey]:
    """A survey that, if the block ends normally, saw one state of the stack throughout."""
    survey = Survey(context, partial)
    before = survey.stack
    if survey.failed:
        problem = f"{before.name} is {before.status}, so it may lack nodes or list earlier ones."
        if not partial:
            raise Refused(
                f"Refused: stack {problem}\nTo see why: {context.command('failures')}\n"
                "To take what the live nodes say all the same, add --partial."
            )
        context.operator.warn(f"Stack {problem}")
    try:
        yield survey
    except OperationFailed:
        survey.confirm_unchanged()  # a gap may only mean that an update has begun
        raise
    survey.confirm_unchanged()


class Survey:
    def __init__(self, context: Context, partial: bool) -> None:
        self._context, self._heat, self._partial = context, context.heat, partial
        self._observed = False
        self.stack = context.at_rest()
        self.failed = self.stack.status.failed or self.stack.status.action == "ROLLBACK"

    def whole(self, finding: Finding[T]) -> T:
        """The value. A gap in it is an error, unless the operator asked for what there is."""
        gaps = list(finding.gaps[:MOST_GAPS_SHOWN])
        if more := len(finding.gaps) - len(gaps):
            gaps.append(f"And {more} more.")
        if gaps and not self._partial:
            raise OperationFailed("\n".join([*gaps, "To take what there is, add --partial."]))
        for gap in gaps:
            self._context.operator.warn(gap)
        return finding.value

    def confirm_unchanged(self) -> None:
        now = self._heat.show(self.stack.address)
        if (now.operation, now.status) != (self.stack.operation, self.stack.status):
            raise Refused(
                f"Refused: stack {now.name} changed while it was being read ({now.status}).\n"
                f"To follow it: {self._context.command('wait')}"
            )

    @cached_property
    def outputs(self) -> Mapping[str, Output]:
        return self._heat.outputs(self.stack.address)

    @cached_property
    def facts(self) -> Facts:
        if self.stack.settled and (by_role := nodes_in(self.outputs)):
            roles, nodes = list(by_role), [node for group in by_role.values() for node in group]
            kept = self.whole(usable(nodes))
        else:
            roles, nodes = list(self._live.roles), list_nodes(self._heat, self._live)
            # A server that failed to boot can have an id and an address all the same.
            servers = Census(self._live).servers
            unbooted = {m for m, own in servers.items() if not all(s.came_up for s in own)}
            kept = self.whole(usable(nodes, unbooted))
        return Facts(self.stack.name, roles, kept, self.outputs, current=not self.failed)

    def swift_list(self, listing: swift.Listing) -> list[str]:
        """Empty if the stack has none."""
        if swift.declares(self.facts, listing):
            return self.whole(swift.collect(self.facts, listing))
        if listing is swift.MEMCACHE:
            proxies = swift.roles_with(self.facts, "swift_proxy")
            addresses = self._addresses_of("memcached") if proxies else []
            return self.whole(swift.composed_memcache(addresses))
        builders = swift.roles_with(self.facts, "swift_ringbuilder")
        if not (builders and (addresses := self._addresses_of("swift_storage"))):
            return []
        settings = [
            self._part(f"{r}ServiceChain", "role_data", "config_settings") for r in builders
        ]
        parameters = self._live.definition.environment.values
        return self.whole(swift.composed_devices(addresses, settings, parameters))

    def credentials(self) -> Credentials | None:
        """None if the stack has no Keystone, or no admin."""
        if "KeystoneURL" not in self.outputs:
            return None
        definition, record = self._definition_of("AdminPassword", "KeystoneRegion")
        if "AdminPassword" not in definition.declarations:
            return None
        values = values_in_force(self._context, definition, record)
        password = values.get("AdminPassword", definition.default("AdminPassword"))
        if password in (MASK, None):
            raise UnknownPassword(
                f"This machine does not know the AdminPassword of stack {self.stack.name}. Run "
                "`secrets export FILE` on the machine that deployed it, and here: "
                + self._context.command("secrets import FILE")
            )
        region = values.get("KeystoneRegion", definition.default("KeystoneRegion"))
        region = str(region or DEFAULT_REGION)
        return credentials_of(self.stack.name, self.outputs, str(password), region)

    @cached_property
    def _live(self) -> Observation:
        self._observed = True
        return observe(self._heat, self.stack)

    def _definition_of(self, *parameters: str) -> tuple[Definition, Record]:
        """As much of the definition as bears on these parameters."""
        if self._observed:
            return self._live.definition, self._live.record
        with_root = not self.stack.root_parameters.isdisjoint(parameters)
        definition = self._heat.definition(self.stack.address, with_root=with_root)
        return definition, Record.among(definition.files)

    def _addresses_of(self, service: str) -> list[str]:
        """The addresses that a set of composable services gives to Puppet for a service."""
        return [
            str(address)
            for role in swift.roles_with(self.facts, service)
            for address in self._part(f"{role}IpListMap", "service_ips", f"{service}_node_ips")
        ]

    def _part(self, resource: str, attribute: str, key: str) -> Any:
        found = self._live.resources.get((resource,))
        value = found and self._heat.attribute(found, attribute)
        if isinstance(value, Mapping) and value.get(key):
            return value[key]
        gap = f"No output lists Swift's nodes, and {resource} has no {key} to derive them from."
        return self.whole(Finding({}, [gap]))
