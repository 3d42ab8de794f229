"""What Heat will do to a resource, from its traced properties before and after."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from overcloudctl.model.plan import Change
from overcloudctl.model.record import Pending
from overcloudctl.model.roles import GROUP_TYPE
from overcloudctl.model.stack import Resource, ResourcePath
from overcloudctl.planning import protection
from overcloudctl.planning.terms import Drift, Input, Seen, Unknown, drift
from overcloudctl.planning.tree import Traced, Tree

FRAME = "its definition"
"""Stands, among a resource's properties, for the rest: metadata, depends_on and so on."""

_UNFINISHED = "an earlier update did not finish"


@dataclass(frozen=True)
class Difference:
    drift: Drift
    causes: tuple[str, ...]
    earlier: Any


@dataclass(frozen=True)
class Harm:
    change: Change
    drift: Drift
    causes: tuple[str, ...]
    through: str | None = None
    """The property, if the harm comes through one."""

    @property
    def because(self) -> str:
        causes = ", ".join(self.causes)
        return f"{self.through}: {causes}" if self.through else causes


@dataclass
class Comparison:
    old: Tree
    new: Tree
    live: Mapping[ResourcePath, Resource]
    changed: Mapping[Input, str]
    """The inputs that differ, each with the words that say so."""
    pending: Mapping[str, Pending]
    _harms: dict[ResourcePath, tuple[Harm, ...]] = field(default_factory=dict)
    _differences: dict[tuple[ResourcePath, str], Difference] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.new.renewed, self.new.altered = self._renewed, self._altered

    def harms(self, path: ResourcePath) -> tuple[Harm, ...]:
        """All that would delete, replace, rebuild or resize the resource at ``path``."""
        if path not in self._harms:
            self._harms[path] = ()  # a cycle is Heat's to reject
            inherited = self.harms(path[:-1]) if len(path) > 1 else ()
            certain = any(harm.drift is Drift.CERTAIN for harm in inherited)
            self._harms[path] = inherited if certain else (*inherited, *self._own_harms(path))
        return self._harms[path]

    def differences(self, path: ResourcePath) -> dict[str, Difference]:
        """Each property that may change, harmlessly or not."""
        old, new = self.old.find(path), self.new.find(path)
        if old is None or new is None:
            return {}
        found = {name: self._difference(old, new, name) for name in self._names(old, new)}
        found[FRAME] = self._difference(old, new, FRAME)
        return {name: each for name, each in found.items() if each.drift}

    def _own_harms(self, path: ResourcePath) -> Iterator[Harm]:
        old, new = self.old.find(path), self.new.find(path)
        if new is None:
            parent = self.new.find(path[:-1])
            unclear = parent is not None and parent.children is None
            sure = Drift.POSSIBLE if unclear else Drift.CERTAIN
            yield Harm(Change.DELETE, sure, self._placement_causes(path))
        elif old is None:
            sure = Drift.POSSIBLE if path in self.live else Drift.CERTAIN
            yield Harm(Change.REPLACE, sure, self._placement_causes(path))
        elif old.type != new.type:
            yield Harm(Change.REPLACE, Drift.CERTAIN, self._placement_causes(path))
        elif "external_id" not in new.body:
            if (
                drift(old.condition(set()), new.condition(set()))
                and new.condition(set()) is not True
            ):
                yield Harm(Change.DELETE, Drift.POSSIBLE, self._placement_causes(path))
            yield from self._state_harms(new)
            yield from self._property_harms(old, new)

    def _state_harms(self, new: Traced) -> Iterator[Harm]:
        live = self.live.get(new.path)
        if live and live.status == "CHECK_FAILED":
            # A nested stack whose own check failed is updated in place; one that is marked is not.
            inside = [self.live.get(child.path) for child in (new.children or {}).values()]
            checked = any(each and each.status.action == "CHECK" for each in inside)
            cause = f"{'/'.join(new.path)} is marked unhealthy"
            yield Harm(Change.REPLACE, Drift.POSSIBLE if checked else Drift.CERTAIN, (cause,))
        elif live and live.status.failed and not new.is_container:
            yield Harm(Change.REPLACE, Drift.POSSIBLE, (f"{'/'.join(new.path)} is {live.status}",))
        if new.type == protection.PORT:
            policy = new.property("replacement_policy", set())
            if policy == "REPLACE_ALWAYS":
                yield Harm(Change.REPLACE, Drift.CERTAIN, (policy,), "replacement_policy")

    def _property_harms(self, old: Traced, new: Traced) -> Iterator[Harm]:
        opaque = new.is_container and (old.children is None or new.children is None)
        if new.is_container and not opaque and new.type != GROUP_TYPE:
            return
        understood = not opaque and (
            new.type in (*protection.REPLACED_BY, *protection.CONFIG_TYPES, GROUP_TYPE)
        )
        for name in self._names(old, new):
            type_name = "unknown" if opaque else new.type
            change = protection.cost(type_name, name, lambda each: new.property(each, set()))
            if change and (difference := self._difference(old, new, name)).drift:
                sure = difference.drift if understood else Drift.POSSIBLE
                yield Harm(change, sure, difference.causes, name)
        if opaque and (causes := self._edits_inside()):
            yield Harm(Change.REPLACE, Drift.POSSIBLE, causes, "its contents cannot be traced")

    def _edits_inside(self) -> tuple[str, ...]:
        """What cannot be unfolded may depend on any input at all."""
        return tuple(sorted(set(self.changed.values())))

    def _names(self, old: Traced, new: Traced) -> list[str]:
        names = {*(old.properties or ()), *(new.properties or ()), *self._earlier(new)} - {FRAME}
        if old.properties is None or new.properties is None:
            names |= {*protection.REPLACED_BY.get(new.type, ()), "user_data", "image", "flavor"}
        return sorted(names)

    def _earlier(self, resource: Traced) -> Mapping[str, str | None]:
        pending, live = self.pending.get("/".join(resource.path)), self.live.get(resource.path)
        return pending.earlier if pending and live and pending.stamp == live.stamp else {}

    def _difference(self, old: Traced, new: Traced, name: str) -> Difference:
        if (new.path, name) not in self._differences:
            seen: Seen = set()
            before, after = (_property(each, name, seen) for each in (old, new))
            if name in (earlier := self._earlier(new)):
                before = earlier[name] or Unknown(_UNFINISHED)
                seen.add(Input("cause", _UNFINISHED))
            found = drift(before, after)
            causes = self._causes(seen) if found else ()
            self._differences[new.path, name] = Difference(found, causes, before)
        return self._differences[new.path, name]

    def _placement_causes(self, path: ResourcePath) -> tuple[str, ...]:
        seen: Seen = set()
        for tree in (self.old, self.new):
            if parent := tree.find(path[:-1]):
                parent.placement(seen)
                for name in ("count", "resources") if parent.inner is None else ():
                    parent.property(name, seen)
            siblings = (parent.children or {}) if parent else tree.root.resources
            if resource := siblings.get(path[-1]):
                resource.placement(seen)
        return self._causes(seen)

    def _causes(self, seen: Seen) -> tuple[str, ...]:
        """The changed inputs. An edited template is blamed only if nothing else explains it."""
        words = {
            each: each.name if each.kind == "cause" else self.changed.get(each) for each in seen
        }
        direct = {text for each, text in words.items() if text and each.kind != "template"}
        blamed = direct or {text for text in words.values() if text}
        return tuple(sorted(blamed)) or ("the templates differ from what Heat last built",)

    def _renewed(self, resource: Traced, seen: Seen) -> Drift:
        harms = [h for h in self.harms(resource.path) if h.change.harm >= Change.REPLACE.harm]
        seen.update(Input("cause", cause) for harm in harms for cause in harm.causes)
        return max((harm.drift for harm in harms), default=Drift.NONE)

    def _altered(self, resource: Traced, attribute: str, seen: Seen) -> Drift:
        found = min(self._renewed(resource, seen), Drift.POSSIBLE)
        if resource.type == "OS::Heat::RandomString":
            return self._renewed(resource, seen)
        old = self.old.find(resource.path)
        for name in _sources(resource, attribute, self._names(old, resource)) if old else ():
            if old and (difference := self._difference(old, resource, name)).drift:
                seen.update(Input("cause", cause) for cause in difference.causes)
                found = Drift.POSSIBLE
        return found


def _property(resource: Traced, name: str, seen: Seen) -> Any:
    if name == FRAME:
        return resource.frame(seen)
    value = resource.property(name, seen)
    return protection.DEFAULTS.get(resource.type, {}).get(name) if value is None else value


def _sources(resource: Traced, attribute: str, names: list[str]) -> list[str]:
    """The properties that an attribute of a resource may reflect."""
    if resource.type not in protection.REPLACED_BY or attribute in ("", "show"):
        return names
    related = (attribute, "software_config_transport" if "collect" in attribute else "networks")
    return [
        name for name in names if name in related and (name == attribute or attribute != "name")
    ]
