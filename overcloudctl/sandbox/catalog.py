"""The names that the user lists under ``[simulation]``. Commands and the daemon both read them."""

from __future__ import annotations

import configparser
from pathlib import Path

from overcloudctl.errors import InputError, Position

_KINDS = {"flavors": "flavor", "images": "image", "key_pairs": "keypair"}


def read_catalog(path: Path) -> dict[str, list[str]]:
    # Heat's own [DEFAULT] is an ordinary section, which no other inherits from.
    settings = configparser.ConfigParser(interpolation=None, strict=False, default_section="")
    try:
        settings.read(path, encoding="utf-8-sig")
    except (configparser.Error, UnicodeDecodeError) as error:
        position = Position(str(path), getattr(error, "lineno", None))
        raise InputError("This is not UTF-8 text of [sections] and options.", position) from None
    sections = [settings[name] for name in settings if name.lower() == "simulation"]
    lists = {option: text for section in sections for option, text in section.items()}
    if unknown := lists.keys() - _KINDS.keys():
        message = f"[simulation] has no option {min(unknown)}. It has: {', '.join(_KINDS)}."
        raise InputError(message, Position(str(path)))
    return {
        _KINDS[option]: [name.strip() for name in text.split(",") if name.strip()]
        for option, text in lists.items()
    }
