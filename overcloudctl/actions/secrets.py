"""Moving a stack's secrets between machines, and finding the ones that are in force."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from overcloudctl.actions.context import Context
from overcloudctl.errors import InputError
from overcloudctl.model.definition import MASK, Definition
from overcloudctl.model.record import Record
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
    from overcloudctl.assembly import read_secrets

    if is_secrets_file(path):
        other = read_secrets_file(path)
    else:
        values = {name: value for name, value in read_secrets(path).items() if value != MASK}
        other = replace(context.known_secrets(), generated={}, imported=values, sent={})
    context.secrets.change(lambda stored: stored.joined(other))
    return len(other.names)


def values_in_force(context: Context, live: Definition, record: Record) -> Mapping[str, Any]:
    """The stack's parameters, with each hidden one that this machine can vouch for unmasked."""
    return revealed(live, record, context.known_secrets(), {}).environment.values
