"""Moving a stack's secrets between machines, and finding the ones that are in force."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from overcloudctl.actions.context import Context
from overcloudctl.errors import InputError
from overcloudctl.model.definition import MASK, Definition
from overcloudctl.model.record import Record
from overcloudctl.model.secrets import Secrets
from overcloudctl.planning.proposal import NOTHING
from overcloudctl.planning.values import revealed
from overcloudctl.state.secrets import is_secrets_file, read_secrets_file, write_secrets_file


def export_secrets(context: Context, path: Path) -> int:
    """Returns how many parameters the file has a value for."""
    if not context.secrets.path.exists():
        raise InputError(f"This machine has no secrets for stack {context.stack_name}.")
    secrets = context.known_secrets()
    write_secrets_file(path, secrets)
    return len(secrets.names)


def import_secrets(context: Context, path: Path) -> int:
    """Add the secrets of an export, or of one of TripleO's files. None that we have is lost."""
    if is_secrets_file(path):
        other = read_secrets_file(path)
    else:
        other = Secrets(context.known_secrets().keys, imported=_secrets_among(context, path))
    context.secrets.change(lambda stored: stored.joined(other))
    return len(other.names)


def _secrets_among(context: Context, path: Path) -> dict[str, Any]:
    """An environment file has ordinary settings too, which must not be blanked in plans."""
    from overcloudctl.assembly import read_secrets

    live = context.heat.definition(context.stack.address) if context.stack else NOTHING
    return {
        name: value
        for name, value in read_secrets(path).items()
        if value != MASK and (live.is_secret(name) or name == "CephClusterFSID")
    }


def values_in_force(context: Context, live: Definition, record: Record) -> Mapping[str, Any]:
    """The stack's parameters, with each hidden one that this machine can vouch for unmasked."""
    return revealed(live, record, context.known_secrets(), {}).environment.values
