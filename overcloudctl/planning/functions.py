"""The few template functions that we work out ourselves.

Tracing is sound without any of them: a call that is left alone is an ``Unknown`` of its arguments,
and may change if they do. These are the ones that commonly drop part of their input, such as one
node's entry from a map of all nodes, so that leaving them alone would raise false alarms.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from overcloudctl.model.definition import TRUE_WORDS
from overcloudctl.planning.terms import Drift, Unknown, known

LEFT_TO_HEAT = ("digest", "filter", "list_concat_unique", "make_url", "map_replace", "repeat")

EMPTY: Mapping[str, Any] = {"string": "", "number": 0, "boolean": False, "json": {}, "list": []}
"""What a parameter of each type gets from a parent that passes null. It is not the default."""

_YAQL_LOOKUP = re.compile(
    r"\$\.data\.(\w+)\.get\(\$\.data\.(\w+), ?\$\.data\.(\w+)\)(\.toLower\(\))?"
)
_IMPURE_YAQL = re.compile(r"\b(now|random)\s*\(")


def apply(name: str, arguments: Any) -> Any:
    """The function's result, or an Unknown. A call that is malformed is Heat's to reject."""
    try:
        return (FUNCTIONS.get(name) or LOGIC[name])(arguments)
    except (LookupError, TypeError, ValueError, AttributeError):
        return Unknown(name, arguments)


def select(term: Any, path: Sequence[Any], missing: Any) -> Any:
    """Follow keys and indexes into a value, as ``get_param`` and ``get_attr`` do."""
    for depth, key in enumerate(path):
        if isinstance(term, Unknown) or not known(key):
            return Unknown("select", [term, list(path[depth:])])
        try:
            term = term[int(key) if isinstance(term, list | str) else key]
        except (LookupError, TypeError, ValueError):
            return missing
    return term


def kind_of(type_name: str) -> str:
    """A parameter's type, in either of the spellings that HOT and CloudFormation use."""
    return type_name.lower().replace("_", "").removeprefix("commadelimited")


def as_declared(term: Any, type_name: str) -> Any:
    """A value as a parameter of that type hands it on, so that ``3`` and ``"3"`` are one."""
    if term is None or isinstance(term, Unknown):
        return term
    try:
        match kind_of(type_name):
            case "string" if not isinstance(term, dict | list):
                return str(term)
            case "number" | "json" if isinstance(term, str):
                return json.loads(term) if term else term
            case "boolean":
                return str(term).strip().lower() in TRUE_WORDS
            case "list" if isinstance(term, str):
                return term.split(",") if term else []
            case "list":
                return [str(each) if known(each) else each for each in term]
    except (TypeError, ValueError):
        return Unknown(type_name, term)
    return term


def as_passed(term: Any, type_name: str) -> Any:
    """A property of a nested stack, as the parameter of that name receives it."""
    kind = kind_of(type_name)
    if term is None:
        return EMPTY.get(kind)
    if kind == "list" and isinstance(term, list) and all(isinstance(i, str | None) for i in term):
        term = ",".join(each or "" for each in term)  # so an item with a comma becomes two
    return as_declared(term, type_name)


def with_index(term: Any, variable: str, index: str) -> Any:
    """A group writes the member's index into every string of its properties."""
    if isinstance(term, dict):
        return {key: with_index(each, variable, index) for key, each in term.items()}
    if isinstance(term, list):
        return [with_index(each, variable, index) for each in term]
    if isinstance(term, Unknown) and not term.is_id:
        return Unknown(term.name, [term.arguments, variable, index], term.drift)
    return term.replace(variable, index) if isinstance(term, str) else term


def _whole(term: Any) -> Any:
    if not known(term):
        raise ValueError("only Heat knows")
    return term


def _text(value: Any) -> str:
    if isinstance(_whole(value), dict | list):
        return json.dumps(value, sort_keys=True)
    return "" if value is None else str(value)


def _str_replace(arguments: Any) -> str:
    params = arguments["params"]

    def substitute(text: str, keys: list[str]) -> str:
        keys = [key for key in keys if key in text]
        if not keys:
            return text
        pieces = [substitute(piece, keys[1:]) for piece in text.split(keys[0])]
        return _text(params[keys[0]]).join(pieces)

    template = arguments["template"]
    if not isinstance(template, str):
        raise TypeError("not a string")
    return substitute(template, sorted(sorted(params), key=len, reverse=True))


def _flattened(lists: Any) -> list[Any]:
    if not all(each is None or isinstance(each, list) for each in lists):
        raise TypeError("not lists")
    return [item for each in lists for item in each or ()]


def _list_join(arguments: Any) -> str:
    return _text(arguments[0]).join(map(_text, _flattened(arguments[1:])))


def _map_merge(maps: Any) -> dict[str, Any]:
    return {key: value for each in maps for key, value in (each or {}).items()}


def _str_split(arguments: Any) -> Any:
    parts = _whole(arguments)[1].split(arguments[0])
    return parts[int(arguments[2])] if arguments[2:] else parts


def _yaql(arguments: Any) -> Any:
    """Only a look-up in a map, with a fallback. That is how TripleO's later sets name a node."""
    expression, data = arguments["expression"], arguments.get("data")
    if lookup := _YAQL_LOOKUP.fullmatch(expression.strip()):
        table, key, fallback = (data[name] for name in lookup.groups()[:3])
        found = table.get(_whole(key), fallback)
        return found.lower() if lookup[4] else found
    impure = _IMPURE_YAQL.search(expression)
    return Unknown("yaql", arguments, Drift.POSSIBLE if impure else Drift.NONE)


def _all(terms: Any) -> bool:
    return False not in terms and all(_whole(terms))


def _any(terms: Any) -> bool:
    return True in terms or any(_whole(terms))


LOGIC: dict[str, Callable[[Any], Any]] = {
    "and": _all,
    "or": _any,
    "not": lambda term: not _whole(term),
    "equals": lambda pair: _whole(pair)[0] == pair[1],
}
"""These are functions in a condition only. Anywhere else they are plain data."""

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "contains": lambda pair: _whole(pair)[0] in pair[1],
    "list_concat": _flattened,
    "list_join": _list_join,
    "map_merge": _map_merge,
    "str_replace": _str_replace,
    "str_replace_strict": _str_replace,
    "str_replace_vstrict": _str_replace,
    "str_split": _str_split,
    "yaql": _yaql,
}
