"""How Heat turns a resource's ``type`` into a nested template or a built-in type."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from overcloudctl.model.definition import Environment

RESOURCE_RULES = ("hooks", "restricted_actions")
"""The keys under ``resource_registry.resources.<name>`` that name neither a type nor a child."""


def is_template_key(name: str) -> bool:
    return name.endswith((".yaml", ".template"))


def rules_within(resources: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The part of ``resource_registry.resources`` that applies inside the resource ``name``.

    Heat merges the patterns that match shallowly, and lets the exact name win.
    """
    inner: dict[str, Any] = {}
    for pattern, rules in resources.items():
        if isinstance(rules, Mapping) and fnmatchcase(name, pattern):
            inner.update(rules)
    exact = resources.get(name)
    return {**inner, **exact} if isinstance(exact, Mapping) else inner


@dataclass(frozen=True)
class Registry:
    """The resource registry, as one stack in the tree sees it."""

    mappings: Mapping[str, str | None]
    resources: Mapping[str, Any]
    spent: frozenset[str] = frozenset()
    """Mappings that led to this stack. Heat drops them, so a template can wrap its own type."""

    @classmethod
    def of(cls, environment: Environment) -> Registry:
        return cls(environment.mappings, environment.resources)

    def chain(self, type_name: str, resource: str = "") -> tuple[str, ...]:
        """``type_name`` and each name that it maps to in turn. The last is what Heat builds."""
        names = [type_name]
        while not is_template_key(names[-1]):
            target = self._target(names[-1], resource)
            if target is None or target in names:
                break
            names.append(target)
        return tuple(names)

    def within(self, resource: str, chain: tuple[str, ...]) -> Registry:
        """The registry of the nested stack that ``resource`` makes."""
        spent = chain[-2:-1] if is_template_key(chain[-1]) else ()
        return Registry(
            self.mappings, rules_within(self.resources, resource), self.spent.union(spent)
        )

    def _target(self, name: str, resource: str) -> str | None:
        own = self.resources.get(resource)
        if isinstance(own, Mapping) and isinstance(own.get(name), str):
            return str(own[name])
        if name not in self.spent and self.mappings.get(name):
            return self.mappings[name]
        for pattern, target in self.mappings.items():
            if target and pattern.endswith("*") and name != target and fnmatchcase(name, pattern):
                rest = name[len(pattern) - 1 :]
                return target[:-1] + rest if target.endswith("*") else target
        return None
