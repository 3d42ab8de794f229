"""Whose word counts for each parameter: generated < files < flags, and the latest wins.

A value from a flag, the generator or another client stays in force from one deploy to the next,
until a flag or an *edited* file says otherwise.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from overcloudctl.errors import Position, Problem
from overcloudctl.model.bundle import Bundle
from overcloudctl.model.definition import MASK, Definition, Environment
from overcloudctl.model.record import Record, Setting, Source
from overcloudctl.model.secrets import Secrets, digest

_SECTIONS = ("parameters", "parameter_defaults")
_WHENCE = {Source.FLAG: "an earlier flag", Source.GENERATED: "generated", Source.STACK: "the stack"}


def revealed(
    live: Definition, record: Record, secrets: Secrets, offered: Mapping[str, Any]
) -> Definition:
    """The live definition, with each masked value that this machine can vouch for put back.

    ``offered`` are values from the files and flags. Nulls, which old clients sent, are dropped.
    """

    def reveal(name: str) -> Any:
        if name in record.doubted and name in secrets.imported:
            return secrets.imported[name]
        digests = record.settings[name].digests if name in record.settings else ()
        for candidate in (*secrets.candidates(name), offered.get(name)):
            if secrets.matches(name, candidate, digests):
                return candidate
        checkable = secrets.matches(name, None, digests) is not None
        return MASK if checkable else secrets.imported.get(name, MASK)

    def unmasked(values: Mapping[str, Any]) -> dict[str, Any]:
        return {k: reveal(k) if v == MASK else v for k, v in values.items() if v is not None}

    return replace(live, environment=live.environment.edited(unmasked))


@dataclass
class Values:
    """The parameters of one deploy, as they are settled one by one."""

    bundle: Bundle
    live: Environment
    record: Record
    secrets: Secrets
    sources: dict[str, str] = field(default_factory=dict)
    """Where each value comes from, in words."""
    warnings: list[Problem] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    """Kept until the files have been validated, so that one run reports everything."""
    _chosen: dict[str, tuple[Source, Environment]] = field(default_factory=dict)
    _removed: set[str] = field(default_factory=set)

    def settle(self, flags: Mapping[str, Any], unset: Collection[str], skip: set[str]) -> None:
        """Settle every parameter that anything sets, but those in ``skip``."""
        files = self.bundle.definition.environment
        for name in dict.fromkeys((*files.values, *self.live.values, *flags)):
            if name in skip:
                continue
            if name in flags:
                self.set(name, flags[name], Source.FLAG, "the command line")
                self.warn_if_overruled(name, flags[name], "the command line overrules this")
            elif name not in unset and (source := self._standing_source(name)):
                self.keep(name, source)
                self.warn_if_overruled(
                    name,
                    self.live.values[name],
                    f"this is stale, and the value from {_WHENCE[source]} stays. "
                    f"Edit the line, or give --unset-parameter {name}",
                )
            elif name in files.values:
                self._chosen[name] = (Source.FILE, files)
                self.sources[name] = str(self.position(name))
            else:
                self._removed.add(name)

    def set(self, name: str, value: Any, source: Source, whence: str) -> None:
        self._chosen[name] = (source, Environment(parameter_defaults={name: value}))
        self.sources[name] = whence

    def keep(self, name: str, source: Source) -> None:
        """Leave a value as the stack has it, in the section where it is, masked or not."""
        self._chosen[name] = (source, self.live)
        self.sources[name] = _WHENCE[source]

    def position(self, name: str) -> Position | None:
        origins = self.bundle.parameter_origins.get(name)
        return origins[-1].position if origins else None

    def in_users_files(self, name: str) -> bool:
        return any(each.environment for each in self.bundle.parameter_origins.get(name, ()))

    def edited(self, name: str) -> bool:
        """Whether the files say something about ``name`` that they did not say last time."""
        if name not in self.bundle.parameter_origins:
            return False
        said = self.record.settings[name].in_files if name in self.record.settings else None
        if said is None:
            return self.in_users_files(name)
        value = self.bundle.definition.environment.values[name]
        if ":" in said:  # a keyed digest, which only a machine with the key can check
            return self.secrets.matches(name, value, [said]) is False
        return digest(value) != said

    def warn_if_overruled(self, name: str, value: Any, message: str) -> None:
        in_files = self.bundle.definition.environment.values.get(name)
        # An empty text is a blank to fill in, as in TripleO's registration environment.
        if self.in_users_files(name) and str(in_files) not in (str(value), ""):
            self.warnings.append(Problem(f"{name}: {message}.", self.position(name), True))

    @property
    def definition(self) -> Definition:
        sections: dict[str, Any] = {
            section: {
                name: getattr(origin, section)[name]
                for name, (_, origin) in self._chosen.items()
                if name in getattr(origin, section)
            }
            for section in _SECTIONS
        }
        base = self.bundle.definition
        return replace(base, environment=replace(base.environment, **sections))

    def settings(self) -> dict[str, Setting]:
        """What the record must remember, for the next deploy to tell edited from stale."""
        definition = self.definition
        settled = {name: self._setting(name, definition) for name in self._chosen}
        # PATCH cannot remove a default, so a removed one must not pass for another client's.
        return dict.fromkeys(sorted(self._removed), Setting(Source.FILE)) | settled

    def leftovers(self) -> dict[str, Source]:
        """Values kept from the stack that no template declares, each with who set it."""
        declared = self.bundle.definition.declarations
        return {
            name: source
            for name, (source, origin) in self._chosen.items()
            if origin is self.live and name not in declared
        }

    def still_doubted(self) -> tuple[str, ...]:
        """A file, a flag or an import says afresh what a doubted secret is to be."""
        kept = {name for name, (_, origin) in self._chosen.items() if origin is self.live}
        return tuple(sorted(kept.intersection(self.record.doubted) - self.secrets.imported.keys()))

    def _standing_source(self, name: str) -> Source | None:
        """The source of a live value that outlasts this deploy."""
        if name not in self.live.values:
            return None
        setting = self.record.settings.get(name)
        source = setting.source if setting else Source.STACK
        return None if source is Source.FILE or self.edited(name) else source

    def _setting(self, name: str, definition: Definition) -> Setting:
        value, earlier = definition.environment.values[name], self.record.settings.get(name)
        secret = value == MASK or definition.is_secret(name)
        origins = self.bundle.parameter_origins.get(name, ())
        in_files = None
        digests: list[str] = []
        if origins:
            said = self.bundle.definition.environment.values[name]
            in_files = self.secrets.digest(name, said) if secret else digest(said)
        reasserted = name in self.record.doubted and name in self.secrets.imported
        if earlier and value == self.live.values.get(name) and not reasserted:
            digests += earlier.digests
        if secret and value != MASK:
            digests.append(self.secrets.digest(name, value))
        return Setting(
            source=self._chosen[name][0],
            environments=tuple(str(each.environment) for each in origins if each.environment),
            in_files=in_files,
            digests=tuple(dict.fromkeys(digests)),
        )
