"""``hosts``, ``swift-devices``, ``inventory``, ``credentials`` and ``harvest``.

Each reads all that it needs before it writes anything.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from overcloudctl.actions.context import Context
from overcloudctl.actions.harvest_directory import (
    NODES,
    File,
    check_directory,
    check_writable,
    store,
)
from overcloudctl.actions.survey import UnknownPassword, surveying
from overcloudctl.errors import (
    CloudUnavailable,
    InputError,
    OperationFailed,
    OutcomeUnknown,
    OvercloudError,
    Refused,
    short_path,
)
from overcloudctl.harvest import swift
from overcloudctl.harvest.facts import nodes_json, outputs_json
from overcloudctl.harvest.hosts import host_entries
from overcloudctl.harvest.inventory import inventory as inventory_of


def hosts(context: Context, *, partial: bool = False) -> list[str]:
    with surveying(context, partial) as survey:
        return [str(entry) for entry in survey.whole(host_entries(survey.facts))]


def swift_list(context: Context, listing: swift.Listing, *, partial: bool = False) -> list[str]:
    with surveying(context, partial) as survey:
        items = survey.swift_list(listing)
    if not items:
        raise InputError(
            f"Stack {context.stack_name} has no {listing.what}s: none is in a root output "
            f"{listing.root_output} or a node's output {listing.node_output}, and none follows "
            "from a role's services."
        )
    return items


def inventory(context: Context, *, partial: bool = False) -> str:
    with surveying(context, partial) as survey:
        return survey.whole(inventory_of(survey.facts))


def credentials(context: Context, directory: Path, *, partial: bool = False) -> list[Path]:
    check_writable(directory)
    with surveying(context, partial) as survey:
        admin = survey.credentials()
    if admin is None:
        raise InputError(
            f"Stack {context.stack_name} has no credentials. They take an output KeystoneURL and "
            "a parameter AdminPassword."
        )
    return store(context, directory, {}, admin)


def harvest(context: Context, directory: Path, *, partial: bool = False) -> list[Path]:
    """Returns the files that the directory now has from this stack."""
    check_directory(directory, context.stack_name)
    with surveying(context, partial) as survey:
        facts = survey.facts
        devices = survey.swift_list(swift.DEVICES)
        files = {
            "hosts": File(_lines(survey.whole(host_entries(facts)))),
            "swift-devices": File(_lines(devices)) if devices else None,
            "inventory.yaml": File(survey.whole(inventory_of(facts))),
            NODES: File(nodes_json(facts)),
            "outputs.json": File(survey.whole(outputs_json(facts)), private=True),
        }
        try:
            admin = survey.credentials()
        except UnknownPassword as error:
            # Earlier files stay, since they may hold the only copy of the password.
            context.operator.warn(f"The credentials are not written or refreshed. {error}")
            admin = None
    return store(context, directory, files, admin)


def harvest_after_change(context: Context, directory: Path) -> None:
    """The stack has changed by now, so no error may claim that nothing was changed."""
    again = context.command(f"harvest --output-dir {shlex.quote(str(directory))}")
    context.operator.if_interrupted(f"The operation itself succeeded. To harvest: {again}")
    try:
        before = context.stack
        now = context.heat.show(before.address) if before else context.heat.find(context.stack_name)
        paths = harvest(replace(context, stack=now), directory)
    except OvercloudError as error:
        lost = isinstance(error, CloudUnavailable | Refused)
        cause = str(error).removeprefix("Refused: ")
        raise (OutcomeUnknown if lost else OperationFailed)(
            f"The operation itself succeeded, but the harvest after it did not:\n{cause}\n"
            f"To harvest again: {again}"
        ) from error
    context.operator.tell(f"{short_path(directory)} has {', '.join(p.name for p in paths)}.")


def _lines(items: Iterable[object]) -> str:
    return "".join(f"{item}\n" for item in items)
