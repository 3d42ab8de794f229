"""The secrets that this machine knows for one stack, and how they are kept out of sight."""

from __future__ import annotations

import hashlib
import hmac
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from overcloudctl.model.definition import MASK

SHORTEST_REDACTED = 6
"""Blanking a shorter value, such as ``unset``, would garble ordinary words."""


def digest(value: Any) -> str:
    """A plain digest, for data that is not secret."""
    return hashlib.sha256(_canonical(value)).hexdigest()[:32]


@dataclass(frozen=True, repr=False)
class Secrets:
    keys: tuple[str, ...]
    """Keys for digests: this machine's first, then those that came with an import."""
    generated: Mapping[str, Any] = field(default_factory=dict)
    imported: Mapping[str, Any] = field(default_factory=dict)
    """What the user says that the stack has. It is believed until a digest can check it."""
    sent: Mapping[str, list[Any]] = field(default_factory=dict)
    """Every value that was ever about to be sent. A write can fail, so none is overwritten."""

    @property
    def names(self) -> set[str]:
        return {*self.generated, *self.imported, *self.sent}

    def digest(self, name: str, value: Any) -> str:
        return _keyed_digest(self.keys[0], name, value)

    def matches(self, name: str, value: Any, digests: Iterable[str]) -> bool | None:
        """Whether ``digests`` are of ``value``; None if none was made with a key that we have."""
        ours = {_keyed_digest(key, name, value) for key in self.keys}
        key_ids = {each.partition(":")[0] for each in ours}
        readable = {each for each in digests if each.partition(":")[0] in key_ids}
        return bool(readable & ours) if readable else None

    def candidates(self, name: str) -> list[Any]:
        kept = [each[name] for each in (self.generated, self.imported) if name in each]
        return [*kept, *self.sent.get(name, ())]

    def remembering(self, values: Mapping[str, Any]) -> Secrets:
        sent = dict(self.sent)
        for name, value in values.items():
            if value != MASK and value not in sent.get(name, ()):
                sent[name] = [*sent.get(name, ()), value]
        return replace(self, sent=sent)

    def joined(self, other: Secrets) -> Secrets:
        """Everything that either knows. Where both generated a secret, ours stays the first."""
        joined = Secrets(
            keys=tuple(dict.fromkeys((*self.keys, *other.keys))),
            generated={**other.generated, **self.generated},
            imported={**self.imported, **other.imported},
            sent=self.sent,
        ).remembering(self.imported)
        for name in {*other.generated, *other.sent}:
            for value in other.candidates(name):
                joined = joined.remembering({name: value})
        return joined

    def everything(self) -> list[Any]:
        return [*self.generated.values(), *self.imported.values(), *self.sent.values()]


class Redactor:
    """Blanks known secrets in text that others wrote, such as Heat's errors and a node's stderr."""

    def __init__(self) -> None:
        self._known: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def learn(self, values: Iterable[Any]) -> None:
        for text in _strings(list(values)):
            # Messages quote values as JSON or as Python would, and wrap a PEM key line by line.
            forms = (text, json.dumps(text)[1:-1], repr(text)[1:-1], *text.splitlines())
            self._known.update(form for form in forms if len(form) >= SHORTEST_REDACTED)
        self._pattern = None

    def within(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            return {key: self.within(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self.within(each) for each in data]
        return self(data) if isinstance(data, str) else data

    def __call__(self, text: str) -> str:
        if not self._known:
            return text
        if self._pattern is None:
            longest_first = sorted(self._known, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(re.escape, longest_first)))
        return self._pattern.sub(MASK, text)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(each)
    elif value is not None:
        yield str(value)


def _canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, default=str).encode()


def _keyed_digest(key: str, name: str, value: Any) -> str:
    mac = hmac.digest(key.encode(), _canonical([name, value]), "sha256")
    return f"{digest(key)[:8]}:{mac.hex()[:32]}"
