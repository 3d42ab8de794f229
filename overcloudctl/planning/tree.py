"""A definition unfolded into the resources that Heat would make of it."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from overcloudctl.model.definition import Definition, section
from overcloudctl.model.registry import Registry, is_template_key
from overcloudctl.model.roles import GROUP_TYPE
from overcloudctl.model.stack import ResourcePath
from overcloudctl.planning import functions
from overcloudctl.planning.membership import MAX_MEMBERS
from overcloudctl.planning.scope import Deferred, Scope
from overcloudctl.planning.terms import Drift, Input, Seen, Unknown

CHAIN_TYPE = "OS::Heat::ResourceChain"
NESTED = "a nested stack"
MAX_DEPTH = 32


class Tree:
    """``members`` gives each role's indexes, which no template states."""

    def __init__(
        self, definition: Definition, stack_name: str, members: Mapping[str, Sequence[int]]
    ) -> None:
        self.definition, self.stack_name, self.members = definition, stack_name, members
        self.root = Scope(self, "the root template", definition.template, None)
        self.renewed: Callable[[Traced, Seen], Drift] = lambda resource, seen: Drift.NONE
        """Whether a resource gets a new id. A comparison sets this, and ``altered``."""
        self.altered: Callable[[Traced, str, Seen], Drift] = lambda resource, name, seen: Drift.NONE
        """Whether one attribute of a resource gets a new value."""

    def resources_of(self, scope: Scope) -> dict[str, Traced]:
        return {
            name: Traced(scope, scope.owner, name, body)
            for name, body in section(scope.template, "resources").items()
        }

    def find(self, path: ResourcePath) -> Traced | None:
        """The resource, or None if the definition has none there, or a condition rules it out."""
        siblings, found = self.root.resources, None
        for name in path:
            found = siblings.get(name)
            if found is None or not found.exists:
                return None
            siblings = found.children or {}
        return found

    def walk(self) -> Iterator[Traced]:
        for resource in self.root.resources.values():
            yield from resource.walk()


class Traced:
    """One resource. Its ``body`` is written in ``scope``, and it lives inside ``parent``."""

    def __init__(
        self, scope: Scope, parent: Traced | None, name: str, body: Mapping[str, Any]
    ) -> None:
        self.scope, self.parent, self.tree = scope, parent, scope.tree
        self.body = {key.lower(): value for key, value in body.items()}
        self.path: ResourcePath = (*parent.path, name) if parent else (name,)
        registry = parent.registry if parent else Registry.of(self.tree.definition.environment)
        self.chain = registry.chain(str(self.body.get("type")), name)
        self.registry: Registry = registry.within(name, self.chain)
        self.type = NESTED if is_template_key(self.chain[-1]) else self.chain[-1]

    @cached_property
    def exists(self) -> bool:
        return self.condition(set()) is not False

    def condition(self, seen: Seen) -> Any:
        return self.scope.condition(self.body.get("condition", True), seen)

    def placement(self, seen: Seen) -> None:
        """Note what decides that the resource is there, and of its type."""
        seen.add(Input("template", self.scope.key))
        seen.update(Input("mapping", name) for name in self.chain if not is_template_key(name))
        self.condition(seen)

    @cached_property
    def properties(self) -> Mapping[str, Any] | None:
        return self.scope.entries(self.body.get("properties"))

    def property(self, name: str, seen: Seen) -> Any:
        seen.add(Input("template", self.scope.key))
        if self.properties is None:
            return functions.select(self.scope.trace(self.body["properties"], seen), [name], None)
        return self.scope.trace(self.properties.get(name), seen)

    def frame(self, seen: Seen) -> Any:
        """All of the resource's definition but its properties."""
        outside = ("properties", "condition")
        return {k: self.scope.trace(v, seen) for k, v in self.body.items() if k not in outside}

    @builtins.property
    def is_container(self) -> bool:
        return self.type in (NESTED, GROUP_TYPE, CHAIN_TYPE)

    @cached_property
    def inner(self) -> Scope | None:
        template = self.tree.definition.templates.get(self.chain[-1])
        if template is None or len(self.path) > MAX_DEPTH:
            return None
        return Scope(self.tree, self.chain[-1], template, self)

    @cached_property
    def children(self) -> Mapping[str, Traced] | None:
        """What is directly inside, or None if only Heat can tell."""
        if self.type == NESTED:
            return self.inner.resources if self.inner else None
        if self.type == GROUP_TYPE:
            return self._group_members()
        return self._chain_members() if self.type == CHAIN_TYPE else {}

    def walk(self) -> Iterator[Traced]:
        if self.exists:
            yield self
            for child in (self.children or {}).values():
                yield from child.walk()

    def reference(self, seen: Seen) -> Any:
        """What ``get_resource`` gives."""
        self.placement(seen)
        return self._if_there(self._reference, seen)

    def attribute(self, path: list[Any], seen: Seen) -> Any:
        """What ``get_attr`` gives."""
        self.placement(seen)
        return self._if_there(partial(self._attribute, path), seen)

    def _if_there(self, trace: Callable[[Seen], Any], seen: Seen) -> Any:
        condition = self.condition(seen)
        if isinstance(condition, Unknown):
            return Unknown("if", [condition, trace(seen)])
        return trace(seen) if condition else None

    def _reference(self, seen: Seen) -> Any:
        if self.inner and "OS::stack_id" in section(self.inner.template, "outputs"):
            return self.inner.output("OS::stack_id", seen)
        return Unknown(f"id of {self.path}", drift=self.tree.renewed(self, seen), is_id=True)

    def _attribute(self, path: list[Any], seen: Seen) -> Any:
        name = path[0] if path else ""
        if self.type == "OS::Heat::None":
            return None
        if self.type == "OS::Heat::Value" and name == "value":
            value = self.property("value", seen)
            value = functions.as_declared(value, str(self.property("type", seen)))
            return functions.select(value, path[1:], None)
        if isinstance(name, str) and self.is_container and self.children is not None:
            return self._inner_attribute(self.children, path, seen)
        drift = self.tree.altered(self, str(name), seen)
        return Unknown(f"attribute of {self.path}", path, drift)

    def _inner_attribute(self, children: Mapping[str, Traced], path: list[Any], seen: Seen) -> Any:
        name, *rest = path or [""]
        if name.startswith("resource."):
            _, child, *attribute = name.split(".", 2)
            if (found := children.get(child)) is None:
                return Unknown(name)
            inner_path = [*attribute, *rest]
            return found.attribute(inner_path, seen) if inner_path else found.reference(seen)
        if self.inner:
            if name:
                return functions.select(self.inner.output(name, seen), rest, None)
            outputs = section(self.inner.template, "outputs")
            return {each: self.inner.output(each, seen) for each in outputs}
        self.property("count" if self.type == GROUP_TYPE else "resources", seen)
        if name in ("refs", "refs_map"):
            references = {key: child.reference(seen) for key, child in children.items()}
            whole = references if name == "refs_map" else list(references.values())
            return functions.select(whole, rest, None)
        if name == "attributes":
            return {key: child.attribute(rest, seen) for key, child in children.items()}
        if name == "removed_rsrc_list":
            return Unknown(name, self.property("removal_policies", seen))
        return [child.attribute(path, seen) for child in children.values()]

    def _group_members(self) -> dict[str, Traced] | None:
        member = self.scope.entries((self.properties or {}).get("resource_def"))
        indexes = self._indexes()
        if indexes is None or not member:
            return None
        type_name = self.scope.trace(member.get("type"), set())
        properties = self.scope.entries(member.get("properties"))
        variable = self.property("index_var", set()) or "%index%"
        if properties is None or not isinstance(type_name, str) or not isinstance(variable, str):
            return None

        def indexed(expression: Any, index: str, seen: Seen) -> Any:
            return functions.with_index(self.scope.trace(expression, seen), variable, index)

        def body(index: str) -> dict[str, Any]:
            own = {k: Deferred(partial(indexed, v, index)) for k, v in properties.items()}
            return {"type": type_name, "properties": own, "metadata": member.get("metadata")}

        return {name: Traced(self.scope, self, name, body(name)) for name in map(str, indexes)}

    def _indexes(self) -> Sequence[int] | None:
        if len(self.path) == 1 and self.path[0] in self.tree.members:
            return self.tree.members[self.path[0]]
        count = self.property("count", set())
        count = 1 if count is None else functions.as_declared(count, "number")
        if self.property("removal_policies", set()) or not isinstance(count, int):
            return None
        return range(count) if count <= MAX_MEMBERS else None

    def _chain_members(self) -> dict[str, Traced] | None:
        types = self.property("resources", set())
        if not isinstance(types, list) or not all(isinstance(each, str) for each in types):
            return None
        properties = (self.properties or {}).get("resource_properties")
        return {
            str(i): Traced(self.scope, self, str(i), {"type": each, "properties": properties})
            for i, each in enumerate(types)
        }
