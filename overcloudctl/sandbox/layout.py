"""The sandbox's directory: what lies where, and how its small files are stored."""

from __future__ import annotations

import json
import os
import secrets
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from overcloudctl.errors import InputError, Position

FORMAT = 1
CLOUD_NAME = "sandbox"
# Heat builds signal URLs by replacing the project's id as text, so it must occur in no name.
PROJECT_ID = "5a4db0c5e1f24c7d9b3a6e8f01d2c4b7"


class Layout:
    def __init__(self, directory: Path) -> None:
        self.directory = directory.absolute()
        self.access = self.directory / "access.json"
        self.clouds_yaml = self.directory / "clouds.yaml"
        self.user_settings = self.directory / "heat.conf"
        self.log = self.directory / "heat.log"
        self.control_lock = self.directory / "control.lock"
        self.daemon_lock = self.directory / "daemon.lock"
        # A reset removes this directory, and nothing else.
        self.data = self.directory / "data"
        self.heat_database = self.data / "heat.db"
        self.cloud_database = self.data / "cloud.db"
        self.faults = self.data / "faults.json"
        self.node_ledger = self.data / "nodes.jsonl"
        self.network_ledger = self.data / "networks.jsonl"

    def create(self) -> None:
        self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.directory.chmod(0o700)
        self.data.mkdir(mode=0o700, exist_ok=True)


@dataclass(frozen=True, slots=True)
class Access:
    """How to reach the sandbox. Its format version stands for the whole directory."""

    port: int = 0
    token: str = field(default_factory=lambda: secrets.token_hex(24), repr=False)
    encryption_key: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def endpoint(self) -> str:
        return f"{self.origin}/v1/{PROJECT_ID}"

    @classmethod
    def load(cls, layout: Layout) -> Access:
        if not layout.access.exists():
            return cls()
        return cls(**decode(layout.access.read_bytes(), layout.access))

    def save(self, layout: Layout) -> None:
        write_private(layout.access, encode(asdict(self)))
        write_private(
            layout.clouds_yaml,
            "clouds:\n"
            f"  {CLOUD_NAME}:\n"
            "    auth_type: admin_token\n"
            "    auth:\n"
            f"      endpoint: {self.endpoint}\n"
            f"      token: '{self.token}'\n",
        )


def encode(fields: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **fields}) + "\n"


def decode(stored: bytes, path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(stored)
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise InputError(
            "this file is damaged, or was written by a newer overcloudctl. "
            "To start afresh, and lose the sandbox's stacks: overcloudctl sandbox reset",
            Position(str(path)),
        )
    return fields


def write_private(path: Path, text: str) -> None:
    """Replace the file in one step. Only its owner can ever read it."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    with os.fdopen(descriptor, "w", encoding="utf-8") as stream:
        stream.write(text)
    Path(temporary).replace(path)
