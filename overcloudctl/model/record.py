"""The record that travels with a stack, so that any machine with credentials can operate it.

It is one entry of the stack's ``files``, which every project reader may fetch. So it holds no
secret, and of a secret only digests under a key that stays on the operator's disk.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from overcloudctl.errors import Refused
from overcloudctl.model.bundle import Inputs

RECORD_KEY = "overcloudctl-record.json"
RECORD_FORMAT = 1


class Source(StrEnum):
    """Who had the last word on a value. All but FILE outlast a deploy with unchanged files."""

    FILE = "file"
    FLAG = "flag"
    GENERATED = "generated"
    STACK = "stack"


@dataclass(frozen=True)
class Setting:
    source: Source
    environments: tuple[str, ...] = ()
    """The user's environment files that set the parameter."""
    in_files: str | None = None
    """A digest of what those files said, which tells an edited file from a stale one."""
    digests: tuple[str, ...] = ()
    """For a secret: digests of the value that was sent, one for each key that has seen it."""


@dataclass(frozen=True)
class Pending:
    """The properties that a write set out to change on a protected resource.

    Heat stores a definition before it acts on it. So after a failure, a resource that still has
    its ``stamp`` has the earlier values, whatever the stored definition says.
    """

    stamp: str
    earlier: Mapping[str, str | None]
    """Each property's earlier value, or None where that is unknown or could be secret."""


@dataclass(frozen=True)
class Record:
    inputs: Inputs | None = None
    """None until the first ``deploy``, on a stack that another client made."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    mappings: Mapping[str, str | None] = field(default_factory=dict)
    """Each mapped type, with the user's environment file that maps it."""
    files: tuple[str, ...] = ()
    """The keys in use. Heat never drops a file on PATCH."""
    counts: Mapping[str, int] = field(default_factory=dict)
    own_rules: Mapping[str, Any] = field(default_factory=dict)
    """``resource_registry.resources`` as the user wrote it, without our guards and hooks."""
    pending: Mapping[str, Pending] = field(default_factory=dict)
    command: str = ""
    """The command that made the latest write, and ``token`` is the tag that it carried."""
    token: str = ""
    follows: str | None = None
    """The event that began the operation before that write."""
    doubted: tuple[str, ...] = ()
    """Secrets that another client may have changed since, so our copies must not be sent again."""

    def as_of(self, starts: Sequence[str]) -> Record:
        """The record for the next write, given the events that began the last two operations.

        Another client's PATCH leaves the record in place, and Heat does not show what it did to a
        hidden value. All that gives it away is one operation more than the record knows of.
        """
        latest, previous, *_ = (*starts, None, None)
        secrets = tuple(name for name, setting in self.settings.items() if setting.digests)
        doubted = self.doubted if previous == self.follows else secrets
        return replace(self, follows=latest, doubted=doubted)

    def dumps(self) -> str:
        document = {"format": RECORD_FORMAT, **asdict(self)}
        return json.dumps(document, default=str, separators=(",", ":"))

    @classmethod
    def among(cls, files: Mapping[str, str]) -> Record:
        """The record in a stack's files, or an empty one if another client made the stack."""
        return cls.loads(files[RECORD_KEY]) if RECORD_KEY in files else cls()

    @classmethod
    def loads(cls, text: str) -> Record:
        document = json.loads(text)
        if document.pop("format") > RECORD_FORMAT:
            raise Refused("A newer overcloudctl has worked on this stack. Upgrade this one.")
        inputs = document["inputs"]
        document |= {
            "inputs": inputs and inputs_from_json(inputs),
            "settings": {name: _setting(**each) for name, each in document["settings"].items()},
            "files": tuple(document["files"]),
            "doubted": tuple(document.get("doubted", ())),
            "pending": {path: Pending(**each) for path, each in document["pending"].items()},
        }
        return cls(**document)


def inputs_from_json(document: Mapping[str, Any]) -> Inputs:
    paths: dict[str, Any] = {
        name: tuple(map(Path, value)) if isinstance(value, list) else value and Path(value)
        for name, value in document.items()
    }
    return Inputs(**paths)


def _setting(
    source: str, environments: list[str], in_files: str | None, digests: list[str]
) -> Setting:
    return Setting(Source(source), tuple(environments), in_files, tuple(digests))
