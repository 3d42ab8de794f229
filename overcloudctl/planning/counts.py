"""How many nodes each role has after a deploy, and at which indexes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from overcloudctl.errors import InputError, Position, Problem
from overcloudctl.model.definition import section
from overcloudctl.model.record import Source
from overcloudctl.model.roles import Role
from overcloudctl.planning.census import Census
from overcloudctl.planning.functions import as_declared
from overcloudctl.planning.membership import MAX_MEMBERS, Membership
from overcloudctl.planning.values import Values


def settle_membership(
    role: Role, values: Values, flags: Mapping[str, Any], census: Census | None
) -> Membership:
    """Settle the role's count among ``values``. ``flags`` are the command line's parameters."""
    name = str(role.count_parameter)
    live = _live_membership(role, census)
    files = values.bundle.definition.environment.values
    if name in flags:
        size = _size(name, flags[name], None)
        values.set(name, size, Source.FLAG, "the command line")
        values.warn_if_overruled(name, size, "the command line overrules this")
    elif live is None or _file_decides(name, values, census):
        default = section(values.bundle.definition.template, "parameters").get(name, {})
        size = _size(name, files.get(name, default.get("default")), values.position(name))
        source = Source.FILE if name in files else Source.STACK
        values.set(name, size, source, str(values.position(name) or "its default"))
    else:
        size = live.size
        agrees = str(files.get(name)) == str(size)
        values.set(name, size, Source.FILE if agrees else Source.STACK, "the live nodes")
        values.warn_if_overruled(
            name,
            size,
            f"{files.get(name)} is stale. {role.name} keeps its {size} live "
            f"node{'s' * (size != 1)} until this line is edited, or you scale it",
        )
    removed = _removed(role, {**files, **flags}, values, census)
    return (live or Membership(size)).resized(size).replacing(removed)


def _live_membership(role: Role, census: Census | None) -> Membership | None:
    if census is None or role.name not in census.memberships:
        return None
    known = census.memberships if census.live.group(role.name) else census.intended
    return known.get(role.name)


def _file_decides(name: str, values: Values, census: Census | None) -> bool:
    """A file decides when it was edited, and again if the deploy that carried the edit failed."""
    setting = values.record.settings.get(name)
    if values.record.inputs is None or name not in values.bundle.parameter_origins:
        return False
    unfinished = census is not None and not census.live.stack.settled
    return values.edited(name) or bool(unfinished and setting and setting.source is Source.FILE)


def _size(name: str, value: Any, position: Position | None) -> int:
    if value is None:
        raise InputError(f"{name} is not set, and has no default.")
    if not str(value).strip().isdecimal() or len(str(value)) > 9 or int(value) > MAX_MEMBERS:
        message = f"{name} must be a whole number from 0 to {MAX_MEMBERS}, not {value!r}."
        raise InputError(message, position)
    return int(value)


def _removed(
    role: Role, given: Mapping[str, Any], values: Values, census: Census | None
) -> Iterator[int]:
    """The indexes that the user's own removal policies name, by Heat's rules."""
    name = role.policies_parameter or ""
    policies = as_declared(given.get(name) or [], "json")
    if not isinstance(policies, list) or not all(
        isinstance(each, dict) and isinstance(each.get("resource_list", []), list)
        for each in policies
    ):
        raise InputError(
            f"{name} must look like [{{resource_list: ['1']}}].", values.position(name)
        )
    live = [n for n in census.nodes.values() if n.member.role == role.name] if census else []
    skipped = census.live.skipped.get(role.name, frozenset()) if census else frozenset()
    indexes = {str(index): index for index in skipped} | {
        alias: node.member.index
        for node in live
        for alias in (str(node.member.index), node.server_id, node.hostname)
    }
    for entry in (str(each) for policy in policies for each in policy.get("resource_list", ())):
        if entry in indexes:
            yield indexes[entry]
        elif entry.isdecimal() and not (census and census.live.group(role.name)):
            yield int(entry)  # a new group takes its list as it comes
        else:
            message = f"{name}: {entry} is no node of {role.name}, so it is ignored."
            values.warnings.append(Problem(message, values.position(name), warning=True))
