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
from overcloudctl.planning.terms import ABSENT, Drift, Input, Seen, Unknown

CHAIN_TYPE = "OS::Heat::ResourceChain"
NOTHING_TYPE = "OS::Heat::None"
NESTED = "a nested stack"
COMPUTED = "a member of a type that only Heat can work out"
SEALED_TYPES = (
    COMPUTED,
    "AWS::AutoScaling::AutoScalingGroup",
    "AWS::CloudFormation::Stack",
    "OS::Heat::AutoScalingGroup",
    "OS::Heat::InstanceGroup",
)
"""These hold resources too, but nothing in the definition says which."""
MEMBERSHIP = ("count", "removal_policies", "removal_policies_mode", "resources")
"""The properties that decide which members a group or a chain has."""
ROOT_KEY = "the root template"
MAX_DEPTH = 32


class Fate:
    """What an update does to a tree's resources. For the tree that is live: nothing."""

    def renewed(self, resource: Traced, seen: Seen) -> Drift:
        """Whether a resource gets a new id."""
        return Drift.NONE

    def altered(self, resource: Traced, attribute: Any, seen: Seen) -> Drift:
        """Whether one attribute of a resource gets a new value."""
        return Drift.NONE

    def anything_changes(self, seen: Seen) -> Drift:
        """What cannot be traced may depend on any input at all."""
        return Drift.NONE


class Tree:
    """``members`` gives each role's indexes, which no template states."""

    def __init__(
        self,
        definition: Definition,
        stack_name: str,
        members: Mapping[str, Sequence[int]],
        fate: Fate | None = None,
    ) -> None:
        self.definition, self.stack_name, self.members = definition, stack_name, members
        self.fate, self.registry = fate or Fate(), Registry.of(definition.environment)
        self.root = Scope(self, ROOT_KEY, definition.template, None)

    def resources_of(self, scope: Scope) -> dict[str, Traced]:
        return {
            name: Traced(scope, scope.owner, name, body)
            for name, body in section(scope.template, "resources").items()
        }

    def find(self, path: ResourcePath) -> Traced | None:
        """The resource, or None if the definition has none there, or a condition rules it out."""
        found = None
        for name in path:
            found = found.child(name) if found else self.root.resources.get(name)
            if found is None or not found.exists:
                return None
        return found

    def hides(self, path: ResourcePath) -> bool:
        """Whether only Heat can tell if there is a resource at ``path``."""
        holders = (self.find(path[:depth]) for depth in range(1, len(path)))
        return any(each and each.is_sealed for each in holders)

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
        registry = parent.registry if parent else self.tree.registry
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

    @builtins.property
    def lineage(self) -> str:
        """The types that lead to the resource. If one of them changes, Heat replaces it."""
        variable = self.property("index_var", set()) if self.type == GROUP_TYPE else None
        own = self.type if variable in (None, "%index%") else f"{self.type} {variable}"
        return f"{self.parent.lineage} > {own}" if self.parent else own

    @cached_property
    def properties(self) -> Mapping[str, Any] | None:
        return self.scope.entries(self.body.get("properties"))

    def given(self, name: str, seen: Seen) -> Any:
        """A property's value, or ABSENT."""
        seen.add(Input("template", self.scope.key))
        if self.properties is None:
            whole = self.scope.trace(self.body["properties"], seen)
            return functions.select(whole, [name], ABSENT)
        return self.scope.trace(self.properties.get(name, ABSENT), seen)

    def property(self, name: str, seen: Seen) -> Any:
        value = self.given(name, seen)
        return None if value is ABSENT else value

    def may_drop(self, value: Any) -> bool:
        """Whether a property's value could turn out to be ABSENT. A group drops its nulls."""
        if not isinstance(value, Unknown) or value.is_id:
            return False
        in_group = self.parent is not None and self.parent.type == GROUP_TYPE
        return in_group or value.name in ("if", "select")

    def frame(self, seen: Seen) -> Any:
        """All of the resource's definition but its properties."""
        return {k: self.scope.trace(v, seen) for k, v in self.body.items() if k != "properties"}

    @builtins.property
    def is_container(self) -> bool:
        return self.type in (NESTED, GROUP_TYPE, CHAIN_TYPE, *SEALED_TYPES)

    @builtins.property
    def is_sealed(self) -> bool:
        """A group never is: even if only Heat can count its members, we can trace each."""
        return self.children is None and self.type != GROUP_TYPE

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
            indexes = self._indexes()
            return None if indexes is None else {str(i): self._member(str(i)) for i in indexes}
        if self.type == CHAIN_TYPE:
            return self._chain_members()
        return None if self.type in SEALED_TYPES else {}

    def child(self, name: str) -> Traced | None:
        if self.children is None and self.type == GROUP_TYPE:
            return self._member(name)
        return (self.children or {}).get(name)

    def walk(self) -> Iterator[Traced]:
        if self.exists:
            yield self
            # One member stands for those of a group that only Heat can count.
            inside = {"0": self.child("0")} if self.children is None else self.children
            for child in filter(None, inside.values()):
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
        renewed = self.tree.fate.renewed(self, seen)
        return Unknown(f"id of {self.path}", drift=renewed, is_id=True)

    def _attribute(self, path: list[Any], seen: Seen) -> Any:
        name = path[0] if path else ""
        if self.type == NOTHING_TYPE:
            return None
        if self.type == "OS::Heat::Value" and name == "value":
            value = self.scope.once(("value", self.path), seen, self._value)
            return functions.select(value, path[1:], None)
        if isinstance(name, str) and self.is_container and self.children is not None:
            return self._inner_attribute(self.children, path, seen)
        return Unknown(f"attribute of {self.path}", path, self.tree.fate.altered(self, name, seen))

    def _value(self, seen: Seen) -> Any:
        return functions.as_declared(self.property("value", seen), str(self.property("type", seen)))

    def _inner_attribute(self, children: Mapping[str, Traced], path: list[Any], seen: Seen) -> Any:
        name, *rest = path or [""]
        if name.startswith("resource."):
            _, child, *attribute = name.split(".", 2)
            if (found := children.get(child)) is None:
                return Unknown(name)
            inner_path = [*attribute, *rest]
            return found.attribute(inner_path, seen) if inner_path else found.reference(seen)
        if self.inner is None:
            return self._gathered(children, path, seen)
        if name:
            return functions.select(self.inner.output(name, seen), rest, None)
        outputs = section(self.inner.template, "outputs")
        return {each: self.inner.output(each, seen) for each in outputs}

    def _gathered(self, members: Mapping[str, Traced], path: list[Any], seen: Seen) -> Any:
        """An attribute of a group or a chain."""
        name, *rest = path or [""]
        steering = [self.property(each, seen) for each in MEMBERSHIP]
        if name in ("refs", "refs_map"):
            references = {key: member.reference(seen) for key, member in members.items()}
            whole = references if name == "refs_map" else list(references.values())
            return functions.select(whole, rest, None)
        if name == "attributes":
            return {key: member.attribute(rest, seen) for key, member in members.items()}
        if name == "removed_rsrc_list":
            return Unknown(name, steering)
        return [member.attribute(path, seen) for member in members.values()]

    def _member(self, index: str) -> Traced:
        def indexed(expression: Any, seen: Seen) -> Any:
            value = functions.with_index(self.scope.trace(expression, seen), variable, index)
            return ABSENT if value is None else value

        member = self.scope.entries((self.properties or {}).get("resource_def")) or {}
        type_name = self.scope.trace(member.get("type"), set())
        properties = self.scope.entries(member.get("properties"))
        variable = self.property("index_var", set()) or "%index%"
        if properties is None or not isinstance(type_name, str) or not isinstance(variable, str):
            whole = {"resource_def": Deferred(partial(self.property, "resource_def"))}
            return Traced(self.scope, self, index, {"type": COMPUTED, "properties": whole})
        own = {name: Deferred(partial(indexed, each)) for name, each in properties.items()}
        body = {"type": type_name, "properties": own, "metadata": member.get("metadata")}
        return Traced(self.scope, self, index, body)

    def _indexes(self) -> Sequence[int] | None:
        if len(self.path) == 1 and self.path[0] in self.tree.members:
            return self.tree.members[self.path[0]]
        count = self.property("count", set())
        count = 1 if count is None else functions.as_declared(count, "number")
        policies = self.property("removal_policies", set())
        if policies not in (None, [], [{"resource_list": []}]) or not isinstance(count, int):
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
