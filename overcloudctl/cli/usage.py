"""Usage errors. argparse repeats what was typed, and that can be a password."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import NoReturn

from overcloudctl.errors import InputError
from overcloudctl.model.definition import MASK
from overcloudctl.model.secrets import Redactor


def parse(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    def error(message: str) -> NoReturn:
        masked = without_values(message, words)
        raise InputError(f"{parser.prog}: {masked}\nSee: {parser.prog} --help") from None

    parser.error = error  # type: ignore[method-assign]
    options, extra = parser.parse_known_args(words)
    if extra:
        # After -P or an unknown option, a stray word is probably its value, or a part of that.
        exposed = any(map(_is_option, extra)) or any(map(_sets_parameter, words))
        shown = (MASK if exposed and not _is_option(word) else word for word in extra)
        error(f"unrecognized arguments: {' '.join(shown)}")
    return options


def without_values(message: str, words: Sequence[str]) -> str:
    """Mask the VALUE of each KEY=VALUE that was typed."""
    redactor = Redactor()
    for word in words:
        setting = word.removeprefix("--parameter=")
        redactor.learn([setting.partition("=")[2]])
    return redactor(message)


def _is_option(word: str) -> bool:
    return word.startswith("-") and " " not in word


def _sets_parameter(word: str) -> bool:
    return word.startswith(("-P", "--parameter"))
