"""The answers file: input options, written down."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from overcloudctl.assembly.documents import Document
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.errors import InputError, Position, Problem

_SINGLE_KEYS = ("templates", "roles", "networks")
_KEYS = (*_SINGLE_KEYS, "environments")


@dataclass(frozen=True)
class Mention:
    """A path as the user wrote it, and where, if that was in a file."""

    path: Path
    position: Position | None = None


@dataclass(frozen=True)
class Answers:
    templates: Mention | None = None
    roles: Mention | None = None
    networks: Mention | None = None
    environments: tuple[Mention, ...] = ()


def read_answers(path: Path) -> Answers:
    document = Document.read(path)
    if not isinstance(document.data, dict):
        raise InputError(
            "An answers file is a map with 'templates' and 'environments'.", document.position()
        )
    if problems := list(_problems(document)):
        raise InputError.listing(problems)
    data = document.data
    return Answers(
        environments=tuple(
            Mention(Path(entry), document.position("environments", index))
            for index, entry in enumerate(data.get("environments") or ())
            if entry
        ),
        **{k: Mention(Path(data[k]), document.position(k)) for k in _SINGLE_KEYS if data.get(k)},
    )


def _problems(document: Document) -> Iterator[Problem]:
    for key, value in document.data.items():
        if key not in _KEYS:
            hint = did_you_mean(key, _KEYS) or f" The keys are {', '.join(_KEYS)}."
            yield Problem(f"An answers file has no key {key}.{hint}", document.position(key))
        elif key in _SINGLE_KEYS:
            if not _is_path(value):
                yield Problem(f"{key} must be one path.", document.position(key))
        elif not isinstance(value, list | None):
            yield Problem("environments must be a list of paths.", document.position(key))
        else:
            for index, entry in enumerate(value or ()):
                if not _is_path(entry):
                    yield Problem("Each environment is one path.", document.position(key, index))


def _is_path(value: object) -> bool:
    return value is None or (isinstance(value, str) and "\0" not in value)
