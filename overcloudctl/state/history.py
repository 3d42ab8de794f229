"""The operations that this machine has started or followed on a stack."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from overcloudctl.errors import InputError
from overcloudctl.model.progress import Operation
from overcloudctl.state.documents import load_document, save_document
from overcloudctl.state.location import make_private

HISTORY_KIND = "overcloudctl history"
HISTORY_FORMAT = 1
MOST_KEPT = 1000


class History:
    def __init__(self, directory: Path) -> None:
        self._path = directory / "history.json"

    def load(self) -> list[Operation]:
        """Oldest first."""

        def build(operations: list[dict[str, Any]]) -> list[Operation]:
            return [Operation(**each) for each in operations]

        if not self._path.exists():
            return []
        return load_document(self._path, HISTORY_KIND, HISTORY_FORMAT, build)

    def latest(self) -> Operation | None:
        return next(reversed(self.load()), None)

    def put(self, operation: Operation, instead_of: Operation | None = None) -> None:
        """Add an operation, or replace the entry for it."""
        self._change(add=[operation], drop=instead_of)

    def forget(self, operation: Operation) -> None:
        self._change(add=[], drop=operation)

    def _change(self, add: list[Operation], drop: Operation | None) -> None:
        make_private(self._path.parent)
        try:
            with FileLock(self._path.with_suffix(".lock")):
                kept = (each for each in self.load() if not drop or each.key != drop.key)
                entries = {each.key: asdict(each) for each in (*kept, *add)}
                content = {"operations": list(entries.values())[-MOST_KEPT:]}
                save_document(self._path, HISTORY_KIND, HISTORY_FORMAT, content)
        except OSError as error:
            raise InputError(f"Cannot lock {error.filename}: {error.strerror}.") from None
