"""An option that stands for ``-P``, though which parameter it sets depends on the templates."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Shorthand:
    option: str
    names: tuple[str, ...]
    """It sets those of them that a template declares."""
    text: str
    on_create_only: bool = False
    needed: bool = False
    """Whether it is an error, and not just a warning, that no template declares any of them."""
