"""What can go wrong, with one class for each exit code."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_BUNDLED_SET = Path(__file__).with_name("starter")


def short_path(path: str | Path) -> str:
    """The path as the user would type it: relative, if it lies below the working directory."""
    path, here = Path(path), Path.cwd()
    if path.is_relative_to(_BUNDLED_SET):
        return str("<bundled set>" / path.relative_to(_BUNDLED_SET))
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


@dataclass(frozen=True, slots=True)
class Position:
    """A place in a file. ``file`` is an absolute path, or a URL."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        file = self.file if "://" in self.file else short_path(self.file)
        return file if self.line is None else f"{file}:{self.line}"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with the input. A warning does not stop the command."""

    message: str
    position: Position | None = None
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.position}: {self.message}" if self.position else self.message


class OvercloudError(Exception):
    """A situation that the message explains in full, so it needs no traceback."""


class OperationFailed(OvercloudError):
    """Heat took the operation on, and it failed."""


class InputError(OvercloudError):
    """Bad usage or input. Nothing was changed."""

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(str(Problem(message, position)))

    @classmethod
    def listing(cls, problems: Iterable[Problem]) -> InputError:
        return cls("\n".join(f"{'Warning: ' * each.warning}{each}" for each in problems))


class Refused(OvercloudError):
    """The request is well formed, but not safe. Nothing was changed."""


class OutcomeUnknown(OvercloudError):
    """Heat may still be working, and we can no longer follow it."""


class CloudUnavailable(OvercloudError):
    """The cloud is unreachable, or rejects the credentials. Nothing was changed."""

    def __init__(self, message: str, *, transient: bool = False) -> None:
        super().__init__(message)
        self.transient = transient
