"""Where the state lies."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote

import platformdirs

from overcloudctl.errors import InputError


def state_directory() -> Path:
    chosen = os.environ.get("OVERCLOUDCTL_STATE_DIR")
    return Path(chosen).absolute() if chosen else platformdirs.user_state_path("overcloudctl")


def stack_directory(cloud: str, stack: str) -> Path:
    """One directory for each stack name in each project of each cloud."""
    return state_directory() / "stacks" / quote(cloud, safe="") / quote(stack, safe="")


def make_private(directory: Path) -> None:
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make {directory}: {error.strerror}. "
            "Set OVERCLOUDCTL_STATE_DIR to a directory that you can write."
        ) from None
