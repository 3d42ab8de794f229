"""Our own JSON files, each of which states its format."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from overcloudctl.errors import InputError, Position, short_path
from overcloudctl.state.files import write_atomically

T = TypeVar("T")

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def holds(path: Path, kind: str) -> bool:
    with suppress(OSError, *_MALFORMED):
        return path.is_file() and json.loads(path.read_bytes())["kind"] == kind
    return False


def save_document(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    if path.exists() and not holds(path, kind) and (path.stat().st_size or not path.is_file()):
        raise InputError(f"{short_path(path)} is not an {kind} file, so it is not overwritten.")
    document = {"kind": kind, "format": version, **content}
    write_atomically(path, json.dumps(document, indent=2, default=str) + "\n")


def load_document(path: Path, kind: str, version: int, build: Callable[..., T]) -> T:
    """Read a file, and hand its fields to ``build`` as keyword arguments."""
    position = Position(str(path.absolute()))
    try:
        document = json.loads(path.read_bytes())
        if document.pop("kind") != kind:
            raise ValueError(kind)
        if document.pop("format") > version:
            raise InputError("A newer overcloudctl wrote this file. Upgrade this one.", position)
        return build(**document)
    except OSError as error:
        raise InputError(f"Cannot read this file: {error.strerror}.", position) from None
    except _MALFORMED:
        raise InputError(f"This is not an {kind} file, or it is damaged.", position) from None
