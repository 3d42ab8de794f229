"""The operations that this machine has started or followed on a stack."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from overcloudctl.model.progress import Operation
from overcloudctl.state.documents import load_document, save_document
from overcloudctl.state.location import make_private

HISTORY_KIND = "overcloudctl history"
HISTORY_FORMAT = 1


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

    def put(self, operation: Operation) -> None:
        """Add an operation, or replace the entry for it."""
        make_private(self._path.parent)
        with FileLock(self._path.with_suffix(".lock")):
            entries = {each.key: asdict(each) for each in (*self.load(), operation)}
            content = {"operations": list(entries.values())}
            save_document(self._path, HISTORY_KIND, HISTORY_FORMAT, content)
