"""The user's files: which they are, and what they add up to."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from overcloudctl.errors import Position, Problem
from overcloudctl.model.definition import Definition


@dataclass(frozen=True)
class InputOptions:
    """The input options, as the command line gives them."""

    templates: Path | None = None
    template_file: Path | None = None
    environment_files: tuple[Path, ...] = ()
    environment_directories: tuple[Path, ...] = ()
    answers_file: Path | None = None
    roles_file: Path | None = None
    networks_file: Path | None = None
    plan_environment_file: Path | None = None
    drop_environments: tuple[Path, ...] = ()
    allow_remote: bool = False
    rhel_registration: bool = False


@dataclass(frozen=True)
class Inputs:
    """The files that a stack is made from. The stack's record keeps them for the next deploy.

    A path is absolute, or relative to the template set if it lies inside it, so that it means the
    same after the set has moved.
    """

    templates: Path | None = None
    """The set's directory, or None for the bundled set."""
    template_file: Path | None = None
    environments: tuple[Path, ...] = ()
    """The user's environment files in merge order, without the set's own base environments."""
    roles_file: Path | None = None
    networks_file: Path | None = None
    plan_environment_file: Path | None = None


@dataclass(frozen=True)
class Origin:
    """Where an environment file sets something."""

    locate: Callable[[], Position]
    environment: Path | None
    """The entry of ``Inputs.environments`` that sets it, or None for the set's own base files."""

    @property
    def position(self) -> Position:
        """To find it, the file is read a second time."""
        return self.locate()


class ParsedFile(Protocol):
    def position(self, *trail: str | int) -> Position:
        """Where the value at the end of these keys and indexes was written."""


@dataclass(frozen=True)
class Bundle:
    """A definition assembled from files, and where each part of it came from.

    An origin list holds the files whose word survived the merge, in merge order: one for a plain
    value, and possibly several for a map.
    """

    inputs: Inputs
    definition: Definition
    root_key: str
    """The root template's name within the set."""
    parameter_origins: Mapping[str, tuple[Origin, ...]]
    mapping_origins: Mapping[str, Origin]
    warnings: tuple[Problem, ...] = ()
    sources: Mapping[str, ParsedFile] = field(default_factory=dict, compare=False)
    """Each template's file by key, with the root's under the empty key."""
    dormant_parameters: frozenset[str] = frozenset()
    """Names that the user sets, and that only templates which are not in use declare."""
    base_types: frozenset[str] = frozenset()
    """The types that the set's own environments map."""

    def position_of(self, name: str, final: Definition) -> Position | None:
        """Where a file sets the value that a parameter has in ``final``, if a file does."""
        origins = self.parameter_origins.get(name)
        value = self.definition.environment.values.get(name)
        return (
            origins[-1].position
            if origins and final.environment.values.get(name) == value
            else None
        )
