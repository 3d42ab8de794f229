"""YAML and JSON, read into the data that Heat would see. Every input passes through here.

No message here quotes a value, since any line may hold a password.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import yaml
from yaml.constructor import SafeConstructor
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from yaml.reader import ReaderError
from yaml.resolver import Resolver

from overcloudctl.assembly.reading import MAX_BYTES, TOO_LARGE, read_text
from overcloudctl.errors import InputError, Position, Problem

MAX_DEPTH = 100
MAX_VALUES = 250_000

Trail: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""
Locator: TypeAlias = Callable[[int | None], Position]
"""Where a line of the text was written. For a rendered file, that is in its Jinja source."""

_TAG = "tag:yaml.org,2002:"
_MERGE = _TAG + "merge"
_COLLECTIONS = (_TAG + "map", _TAG + "seq")
# Heat leaves dates as text.
_TEXT = {_TAG + name for name in ("str", "timestamp", "value", "merge")}
_CONSTRUCTORS = {
    _TAG + name: getattr(SafeConstructor(), f"construct_yaml_{name}")
    for name in ("null", "bool", "int", "float")
}
_LONGEST_NUMBER = 1000
_QUOTED_SOURCE = re.compile(r""", but .*|(?<!expected)(?<! or) (['"]).*\1""")
"""libyaml's descriptions are fixed phrases, but PyYAML's own quote what they found."""
_NO_BREAK = "This line has a no-break space, as copied text often does. Type a plain space."
_SLIPS = (
    (re.compile(r" *\t"), "Indent with spaces, not tabs."),
    (re.compile(r"[ -]*(\S+:)?\xa0"), _NO_BREAK),
    (re.compile("```"), "Remove the Markdown fence."),
)
_TOO_DEEP = f"The data is nested deeper than the limit of {MAX_DEPTH} levels."
_TOO_MANY = f"The file holds more than the limit of {MAX_VALUES:,} values"


@dataclass(frozen=True)
class Scalar:
    """An unquoted value that YAML made into a number or a boolean."""

    trail: Trail
    text: str
    value: bool | int | float


class Document:
    """One parsed file. ``data`` is a tree of plain JSON values, with every alias written out."""

    def __init__(self, text: str, locate: Locator) -> None:
        self._text = text
        self._locate = locate
        self._indexes: dict[int, dict[str, tuple[Node, Node]]] = {}
        builder = _Builder(locate)
        root = _compose(text, locate)
        self.data: Any = None if root is None else builder.build(root, ())
        self.scalars = builder.scalars
        self._repeats = builder.repeats

    @classmethod
    def read(cls, path: Path) -> Document:
        return cls(read_text(path), partial(Position, str(path)))

    def position(self, *trail: str | int) -> Position:
        """Where the value at the end of ``trail`` is set, or else the nearest thing above it."""
        node, line = self._root, None
        for step in trail:
            if isinstance(node, MappingNode) and step in self._index(node):
                key, node = self._index(node)[str(step)]
            elif isinstance(node, SequenceNode) and step in range(len(node.value)):
                key = node = node.value[step]
            else:
                break
            line = _line(key)
        return self._locate(line)

    def repeated_keys(self, except_in: tuple[str, ...] = ()) -> list[Problem]:
        return [
            Problem(
                f"{trail[-1]} is set again, to another value. "
                f"The one on line {self._locate(first).line} is ignored.",
                self._locate(second),
                warning=True,
            )
            for trail, first, second in self._repeats
            if trail[0] not in except_in
        ]

    @cached_property
    def _root(self) -> Node | None:
        # Most files are never asked for a position, and nodes take far more memory than data.
        return _compose(self._text, self._locate)

    def _index(self, node: MappingNode) -> dict[str, tuple[Node, Node]]:
        if id(node) not in self._indexes:
            index = self._indexes[id(node)] = {}
            for base in _bases(node):
                index.update(self._index(base) if isinstance(base, MappingNode) else {})
            index.update({key.value: (key, value) for key, value in node.value})
        return self._indexes[id(node)]


class _Limits:
    """Stops a composer at the limits, before it runs out of stack or memory."""

    locate: Locator
    _depth = _count = 0

    def descend_resolver(self, parent: Node, index: object) -> None:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP, self.locate(_line(parent)))
        if self._count > MAX_VALUES:
            raise InputError(f"{_TOO_MANY}.", self.locate(None))

    def ascend_resolver(self) -> None:
        self._depth -= 1


class _FastComposer(_Limits, yaml.CSafeLoader):
    # The composer asks for the tag of every node, and templates repeat the same few words.
    resolve = staticmethod(lru_cache(2**14)(Resolver().resolve))


class _LenientComposer(_Limits, yaml.SafeLoader):
    pass


def _compose(text: str, locate: Locator) -> Node | None:
    try:
        try:
            return _only_root(_FastComposer(text), locate)
        except yaml.MarkedYAMLError as error:
            # libyaml rejects {a:[b]}, which TripleO has. Heat then tries PyYAML's own parser.
            if error.problem != "found unexpected ':'":
                raise
            return _only_root(_LenientComposer(text), locate)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, locate) from None
    except ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"Not valid YAML: {error.reason}.", locate(line)) from None


def _only_root(composer: _FastComposer | _LenientComposer, locate: Locator) -> Node | None:
    composer.locate = locate
    found = None
    while composer.check_node():
        root = composer.get_node()
        if root is None or root.value == "":
            continue  # A stray "---" makes an empty document, which says nothing.
        if found:
            raise InputError(
                "A second YAML document starts here. Remove the --- line, or use two files.",
                locate(_line(root)),
            )
        found = root
    return found


def _syntax_error(error: yaml.MarkedYAMLError, text: str, locate: Locator) -> InputError:
    lines = text.splitlines() or [""]
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    if error.problem == "exceeded maximum nesting depth":  # libyaml's scanner reads ahead of us.
        return InputError(_TOO_DEEP, locate(line))
    message = f"Not valid YAML: {_QUOTED_SOURCE.sub('', str(error.problem))}"
    if error.context and error.context_mark and error.context_mark.line + 1 != line:
        context = _QUOTED_SOURCE.sub("", error.context)
        message += f", {context} from line {locate(error.context_mark.line + 1).line}"
    # The parser often stumbles a line after the cause.
    for number in range(line, max(line - 3, 0), -1):
        for pattern, cause in _SLIPS:
            if pattern.match(lines[number - 1]):
                return InputError(f"Not valid YAML. {cause}", locate(number))
    return InputError(f"{message}.", locate(line))


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _bases(node: MappingNode) -> Iterator[Node]:
    """What ``<<`` merges into a mapping, weakest first."""
    for key, value in node.value:
        if key.tag == _MERGE:
            yield from reversed(value.value) if isinstance(value, SequenceNode) else (value,)


class _Builder:
    """Turns nodes into data, and counts what aliases expand to while it does."""

    def __init__(self, locate: Locator) -> None:
        self._locate = locate
        self._values = self._characters = 0
        self.scalars: list[Scalar] = []
        self.repeats: list[tuple[Trail, int, int]] = []

    def build(self, node: Node, trail: Trail, depth: int = 0) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._error(f"{_TOO_MANY}, once its aliases are expanded.", node)
        if isinstance(node, ScalarNode):
            value = self._scalar(node)
            if isinstance(value, int | float):
                self.scalars.append(Scalar(trail, node.value, value))
            return value
        if depth >= MAX_DEPTH:
            raise self._error(f"{_TOO_DEEP} Does an alias refer to itself?", node)
        if node.tag not in _COLLECTIONS:
            raise self._error("Heat does not read YAML tags, which start with !.", node)
        if isinstance(node, MappingNode):
            return self._mapping(node, trail, depth + 1)
        return [self.build(item, (*trail, i), depth + 1) for i, item in enumerate(node.value)]

    def _scalar(self, node: ScalarNode) -> Any:
        self._characters += len(node.value)
        if self._characters > MAX_BYTES:
            raise self._error(f"The file is {TOO_LARGE}, once its aliases are expanded.", node)
        if node.tag in _TEXT or len(node.value) > _LONGEST_NUMBER:
            return node.value
        try:
            value = _CONSTRUCTORS[node.tag](node)
        except (LookupError, ValueError, OverflowError):
            raise self._error("YAML cannot read this value. Put it in quotes.", node) from None
        # JSON has no .inf or .nan.
        return node.value if isinstance(value, float) and not math.isfinite(value) else value

    def _mapping(self, node: MappingNode, trail: Trail, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        for base in _bases(node):
            if not isinstance(base, MappingNode):
                raise self._error("<< merges only a map, or a list of maps.", base)
            inherited.update(self.build(base, trail, depth))
        own: dict[str, Any] = {}
        keys: dict[str, Node] = {}
        for key, child in node.value:
            if key.tag == _MERGE:
                continue
            name = self._key(key)
            value = self.build(child, (*trail, name), depth)
            # TripleO's own root repeats parameter_groups, which only arranges a user interface.
            if name in own and not trail and name != "parameter_groups":
                raise self._error(
                    f"{name} is repeated, which would drop all that is set under the one on line "
                    f"{self._locate(_line(keys[name])).line}. Join the two.",
                    key,
                )
            if name in own and own[name] != value:
                self.repeats.append(((*trail, name), _line(keys[name]), _line(key)))
            own[name], keys[name] = value, key
        return inherited | own if inherited else own

    def _key(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise self._error("A map or list cannot be a key. Put text like {{x}} in quotes.", node)
        self._values += 1
        if "\xa0" in node.value and not node.style:
            raise self._error(_NO_BREAK, node)
        key = self._scalar(node)
        return key if isinstance(key, str) else json.dumps(key)

    def _error(self, message: str, node: Node) -> InputError:
        return InputError(message, self._locate(_line(node)))
