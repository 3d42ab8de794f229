"""Writing a file so that nobody sees it half written, or open to others."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from overcloudctl.errors import InputError, short_path

PRIVATE = 0o600


def write_atomically(path: Path, content: str | bytes, mode: int = PRIVATE) -> None:
    """Replace ``path`` in one step. The file is 0600 until it is complete."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".overcloudctl-") as scratch:
            draft = Path(scratch, path.name)
            draft.touch(PRIVATE)
            with draft.open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.chmod(mode)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {short_path(path)}: {error.strerror}.") from None
