"""A stack's secrets on disk. Only additions are ever made, so no write can lose one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from secrets import token_hex
from typing import Any

from filelock import FileLock

from overcloudctl.model.secrets import Secrets
from overcloudctl.state.documents import holds, load_document, save_document
from overcloudctl.state.location import make_private

SECRETS_KIND = "overcloudctl secrets"
SECRETS_FORMAT = 1


def is_secrets_file(path: Path) -> bool:
    return holds(path, SECRETS_KIND)


def read_secrets_file(path: Path) -> Secrets:
    def build(keys: list[str], **values: Any) -> Secrets:
        return Secrets((keys[0], *keys[1:]), **values)

    return load_document(path, SECRETS_KIND, SECRETS_FORMAT, build)


def write_secrets_file(path: Path, secrets: Secrets) -> None:
    save_document(path, SECRETS_KIND, SECRETS_FORMAT, asdict(secrets))


class SecretStore:
    def __init__(self, directory: Path) -> None:
        self.path = directory / "secrets.json"
        self._fresh = Secrets(keys=(token_hex(32),))

    def load(self) -> Secrets:
        """What is stored, or an empty set with a new key. Reading writes nothing."""
        return read_secrets_file(self.path) if self.path.exists() else self._fresh

    def change(self, edit: Callable[[Secrets], Secrets]) -> Secrets:
        """Apply ``edit`` to what is stored now, which another command may have added to."""
        make_private(self.path.parent)
        with FileLock(self.path.with_suffix(".lock")):
            secrets = edit(self.load())
            write_secrets_file(self.path, secrets)
        return secrets
