"""The tree of stacks that a root template unfolds into, with what each parent passes down."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from overcloudctl.assembly.expressions import UNKNOWN, Argument, Scope, function_of
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.assembly.yaml_values import Trail
from overcloudctl.errors import InputError
from overcloudctl.model.definition import Definition, Environment, Template, section
from overcloudctl.model.registry import Registry, is_built_in, is_template_key

ROOT = ""
"""The root template's key."""
MAX_NESTING = 30
MAX_STACKS = 50_000

GROUPS = {
    "OS::Heat::ResourceGroup": ("resource_def", "count"),
    "OS::Heat::AutoScalingGroup": ("resource", "max_size"),
}
"""For each kind of group, the properties that hold its member and its size."""


class Life(IntEnum):
    """How sure it is that Heat builds a stack. A child is never surer than its parent."""

    BUILT = 0
    LATER = 1
    """In a group with no members, or under a condition that we cannot decide."""
    OFF = 2
    """Under a condition that is false."""
    GUESSED = 3
    """Perhaps named by a list of types that only Heat can work out."""


class Site(NamedTuple):
    """A place in a template."""

    key: str
    trail: Trail

    def at(self, *steps: str | int) -> Site:
        return Site(self.key, (*self.trail, *steps))


@dataclass(frozen=True)
class Stack:
    key: str
    scope: Scope
    life: Life
    ancestors: tuple[str, ...] = ()
    properties: Site | None = None
    """Where its parent lists the properties, or None if we cannot tell which it passes."""
    group: str | None = None
    """The outermost group that it lies in, which for a node is its role."""
    entries: frozenset[tuple[str, frozenset[str]]] = frozenset()
    """Its own key and its ancestors', each with the mappings that were spent on the way in."""


@dataclass(frozen=True)
class Fault:
    """A type that leads nowhere. A parameter or a mapping may be what names it."""

    message: str
    site: Site
    life: Life
    parameter: str | None = None
    mapping: str | None = None


class _Use(NamedTuple):
    """A resource, or a member of a group or chain, on its way to becoming a stack."""

    parent: Stack
    registry: Registry
    name: str
    site: Site
    life: Life
    group: str | None
    parameter: str | None = None


class StackTree:
    """Visits each distinct use of a template once. ``load`` gives None for one it cannot read."""

    def __init__(
        self,
        template: Template,
        environment: Environment,
        load: Callable[[str, Life], Template | None],
    ) -> None:
        self.stacks: list[Stack] = []
        self.faults: list[Fault] = []
        self.types: set[str] = set()
        """Every type name that is used, directly or through a mapping."""
        self.servers: list[tuple[Scope, Mapping[str, Any]]] = []
        """The properties of each server that is sure to be built."""
        self._environment = environment
        self._load = load
        self._seen: set[tuple[object, ...]] = set()
        passed = {name: Argument(v, name, True) for name, v in environment.parameters.items()}
        root = Stack(ROOT, Scope(template, passed, environment), Life.BUILT)
        self._needs_guesses = False
        self._visit(root, Registry.of(environment))
        self._guess(root)

    @classmethod
    def of(cls, definition: Definition) -> StackTree:
        return cls(
            definition.template,
            definition.environment,
            lambda key, _: definition.templates.get(key),
        )

    def _visit(self, stack: Stack, registry: Registry) -> None:
        self.stacks.append(stack)
        if len(self.stacks) > MAX_STACKS:
            raise InputError(f"The templates unfold into more than {MAX_STACKS:,} distinct stacks.")
        heading = "resources" if "resources" in stack.scope.template else "Resources"
        for name, resource in section(stack.scope.template, "resources").items():
            truth = stack.scope.holds(resource.get("condition", resource.get("Condition", True)))
            life = {True: Life.BUILT, UNKNOWN: Life.LATER, False: Life.OFF}[truth]
            site = Site(stack.key, (heading, name))
            use = _Use(stack, registry, name, site, max(stack.life, life), stack.group)
            self._definition(use, resource)

    def _definition(self, use: _Use, definition: Any) -> None:
        if function_of(definition):
            definition = use.parent.scope.evaluate(definition)
        if not isinstance(definition, dict):
            self._needs_guesses |= definition is UNKNOWN
            return
        spell = str.capitalize if "Type" in definition else str
        self._resource(
            use._replace(site=use.site.at(spell("type"))),
            use.parent.scope.evaluate(definition.get(spell("type"))),
            definition.get(spell("properties")),
            use.site.at(spell("properties")),
        )

    def _resource(self, use: _Use, type_name: Any, properties: Any, at: Site) -> None:
        if not isinstance(type_name, str):
            self._needs_guesses |= type_name is UNKNOWN
            return
        if function_of(properties):
            properties = use.parent.scope.evaluate(properties)
        chain = use.registry.chain(type_name, use.name)
        self.types.update(chain)
        kind = chain[-1]
        if is_template_key(kind):
            self._nested(use, chain, properties or {}, at)
        elif not is_built_in(kind):
            self._unmapped(use, chain)
        elif kind in GROUPS and isinstance(properties, dict):
            self._group(use, chain, properties, at)
        elif kind == "OS::Heat::ResourceChain" and isinstance(properties, dict):
            self._chain(use, chain, properties, at)
        elif kind == "OS::Nova::Server" and isinstance(properties, dict) and use.life is Life.BUILT:
            self.servers.append((use.parent.scope, properties))

    def _group(self, use: _Use, chain: tuple[str, ...], properties: Any, at: Site) -> None:
        member, size = GROUPS[chain[-1]]
        count = use.parent.scope.evaluate(properties.get(size, 1))
        # Heat does not look into a group until it has a member.
        life = Life.LATER if count in (0, "0", UNKNOWN) else Life.BUILT
        registry = use.registry.within(use.name, chain)
        for index in dict.fromkeys(["0", *filter(str.isdigit, registry.resources)]):
            group = use.group or use.name
            inner = _Use(use.parent, registry, index, at.at(member), max(use.life, life), group)
            self._definition(inner, properties.get(member))

    def _chain(self, use: _Use, chain: tuple[str, ...], properties: Any, at: Site) -> None:
        types = use.parent.scope.pass_on(properties.get("resources", []))
        self._needs_guesses |= types.value is UNKNOWN
        inner = use._replace(
            registry=use.registry.within(use.name, chain),
            site=at.at("resources"),
            parameter=types.source,
        )
        for index, type_name in enumerate(types.value if isinstance(types.value, list) else ()):
            self._resource(
                inner._replace(name=str(index)),
                type_name,
                properties.get("resource_properties"),
                at.at("resource_properties"),
            )

    def _nested(self, use: _Use, chain: tuple[str, ...], properties: Any, at: Site) -> None:
        key, parent = chain[-1], use.parent
        ancestors = (*parent.ancestors, parent.key)
        registry = use.registry.within(use.name, chain)
        # A template may come round again through a mapping, since Heat drops that one inside it.
        if (entry := (key, registry.spent)) in parent.entries:
            return self._cycle(use, key)
        if len(ancestors) > MAX_NESTING:
            return self._fault(use, f"Templates are nested deeper than the limit of {MAX_NESTING}.")
        is_known = isinstance(properties, dict)
        passed = {n: parent.scope.pass_on(v) for n, v in properties.items()} if is_known else {}
        identity = (key, at, use.life, use.group, repr(passed), repr(registry.resources))
        if identity in self._seen:
            return None
        self._seen.add(identity)
        template = self._load(key, use.life)
        if template is None:
            return None
        if not is_known:
            passed = dict.fromkeys(section(template, "parameters"), Argument(UNKNOWN))
        scope = Scope(template, passed, self._environment)
        site = at if is_known else None
        stack = Stack(key, scope, use.life, ancestors, site, use.group, parent.entries | {entry})
        return self._visit(stack, registry)

    def _unmapped(self, use: _Use, chain: tuple[str, ...]) -> None:
        name, mappings = chain[-1], use.registry.mappings
        if name in use.registry.spent:
            return self._cycle(use, str(mappings[name]))
        if mappings.get(name) in chain:
            message = (
                f"The resource registry goes in a circle: {' -> '.join(chain)} -> {mappings[name]}."
            )
        else:
            hint = did_you_mean(name, mappings) if use.life <= Life.LATER else ""
            message = f"{name} is not in the resource registry.{hint}"
        return self._fault(use, message, mapping=chain[-2] if len(chain) > 1 else None)

    def _cycle(self, use: _Use, key: str) -> None:
        path = (*use.parent.ancestors, use.parent.key)
        circle = " -> ".join((*path[path.index(key) if key in path else 1 :], key))
        self._fault(use, f"A template includes itself: {circle}.")

    def _fault(self, use: _Use, message: str, mapping: str | None = None) -> None:
        self.faults.append(Fault(message, use.site, use.life, use.parameter, mapping))

    def _guess(self, root: Stack) -> None:
        """Visit what Heat might reach by ways that we cannot follow, so that it gets the files."""
        registry = Registry(self._environment.mappings, {})
        use = _Use(root, registry, "", Site(ROOT, ()), Life.GUESSED, None)

        def visit(targets: Mapping[str, Any]) -> None:
            visited = {stack.key for stack in self.stacks}
            for key in _template_keys(targets):
                if key not in visited:
                    self._nested(use, (key,), UNKNOWN, use.site)

        visit(self._environment.resources)
        if self._needs_guesses:
            visit(self._environment.mappings)


def _template_keys(targets: Mapping[str, Any]) -> Iterator[str]:
    for target in targets.values():
        if isinstance(target, dict):
            yield from _template_keys(target)
        elif isinstance(target, str) and is_template_key(target):
            yield target
