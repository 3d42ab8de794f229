"""``hosts``, ``swift-devices``, ``inventory``, ``credentials`` and ``harvest``.

Each reads all that it needs before it writes anything.
"""

from __future__ import annotations

import os
import shlex
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from overcloudctl.actions.context import Context
from overcloudctl.actions.hosts_file import READABLE, locked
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
from overcloudctl.harvest.credentials import Credentials, clouds_in, clouds_yaml, rc_file
from overcloudctl.harvest.facts import nodes_json, outputs_json
from overcloudctl.harvest.hosts import host_entries
from overcloudctl.harvest.inventory import inventory as inventory_of
from overcloudctl.state.files import PRIVATE, write_atomically

CLOUDS = "clouds.yaml"


@dataclass(frozen=True)
class File:
    text: str
    private: bool = False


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
    _check_writable(directory)
    with surveying(context, partial) as survey:
        admin = survey.credentials()
    if admin is None:
        raise InputError(
            f"Stack {context.stack_name} has no credentials. They take an output KeystoneURL and "
            "a parameter AdminPassword."
        )
    return _store(context, directory, {}, admin)


def harvest(context: Context, directory: Path, *, partial: bool = False) -> list[Path]:
    """Returns the files that the directory now has from this stack."""
    check_directory(directory)
    with surveying(context, partial) as survey:
        facts = survey.facts
        devices = survey.swift_list(swift.DEVICES)
        files = {
            "hosts": File(_lines(survey.whole(host_entries(facts)))),
            "swift-devices": File(_lines(devices)) if devices else None,
            "inventory.yaml": File(survey.whole(inventory_of(facts))),
            "nodes.json": File(nodes_json(facts)),
            "outputs.json": File(survey.whole(outputs_json(facts)), private=True),
        }
        try:
            admin = survey.credentials()
        except UnknownPassword as error:
            # Earlier files stay, since they may hold the only copy of the password.
            context.operator.warn(f"The credentials are not written or refreshed. {error}")
            admin = None
    return _store(context, directory, files, admin)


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


def check_directory(directory: Path) -> None:
    """Raise now what a harvest would raise later, as far as it shows without a write."""
    _check_writable(directory)
    with _writing(directory):
        theirs = directory / "hosts"
        if theirs.is_file() and b"localhost" in theirs.read_bytes().split():
            raise InputError(
                f"{short_path(theirs)} names localhost, so a harvest did not write it. Choose "
                "another directory. To add the nodes to that file, use `hosts --write`."
            )


def _check_writable(directory: Path) -> None:
    with _writing(directory):
        nearest = next(p for p in (directory, *directory.absolute().parents) if os.path.lexists(p))
        if not nearest.is_dir():
            problem = f"{short_path(nearest)} is not a directory"
        elif not os.access(nearest, os.W_OK | os.X_OK):
            problem = f"{short_path(nearest)} is not writable"
        else:
            _other_clouds(directory)
            return
    raise InputError(f"Cannot write to {short_path(directory)}: {problem}.")


def _store(
    context: Context, directory: Path, files: Mapping[str, File | None], admin: Credentials | None
) -> list[Path]:
    """A file that is None is one that the stack does not have, so an earlier one is removed."""
    with _writing(directory):
        directory.mkdir(parents=True, exist_ok=True)
        with locked(directory):
            if admin:
                files = {**files, **_credential_files(context, directory, admin)}
            paths = {directory / name: file for name, file in files.items()}
            for path in paths:
                if path.exists() and not path.is_file():
                    raise InputError(f"Cannot write {short_path(path)}: it is not a regular file.")
            for path, file in paths.items():
                if file is None:
                    path.unlink(missing_ok=True)
                else:
                    _refresh(path, file)
    return [path for path, file in paths.items() if file]


def _credential_files(context: Context, directory: Path, admin: Credentials) -> dict[str, File]:
    if directory.samefile(".") and not (directory / CLOUDS).exists():
        context.operator.warn(
            f"In this directory, OpenStack clients will read the new {CLOUDS} instead of the one "
            "in ~/.config/openstack or /etc/openstack."
        )
    return {
        f"{admin.cloud}rc": File(rc_file(admin), private=True),
        CLOUDS: File(clouds_yaml(admin, _other_clouds(directory)), private=True),
    }


def _other_clouds(directory: Path) -> Mapping[str, object]:
    path = directory / CLOUDS
    return clouds_in(path.read_bytes(), str(path.absolute())) if path.is_file() else {}


def _refresh(path: Path, file: File) -> None:
    """Leave a file that is right untouched, so that whatever watches it stays quiet."""
    content = file.text.encode()
    had = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    mode = PRIVATE if file.private else had or READABLE
    if had != mode or path.read_bytes() != content:
        write_atomically(path, content, mode)


@contextmanager
def _writing(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = short_path(error.filename or directory)
        raise InputError(f"Cannot write to {where}: {error.strerror}.") from None


def _lines(items: Iterable[object]) -> str:
    return "".join(f"{item}\n" for item in items)
