"""What Heat will do to a resource, from its traced properties before and after."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from overcloudctl.model.definition import Definition
from overcloudctl.model.plan import Change
from overcloudctl.model.roles import GROUP_TYPE
from overcloudctl.model.stack import ResourcePath
from overcloudctl.planning import protection
from overcloudctl.planning.census import LINEAGE, REPLACEMENT, Census
from overcloudctl.planning.terms import ABSENT, Drift, Input, Seen, Unknown, drift
from overcloudctl.planning.tree import MEMBERSHIP, NOTHING_TYPE, Fate, Traced, Tree

WHOLE = "its definition"
"""Stands, among a resource's properties, for all that is written of it, just as it is written."""

_UNFINISHED = "an earlier update did not finish"
_STOPPED = "unless this undoes the change that a guard stopped"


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


class Comparison(Fate):
    """``changed`` are the inputs that differ, each with the words that say so."""

    def __init__(
        self,
        census: Census,
        definition: Definition,
        members: Mapping[str, Sequence[int]],
        changed: Mapping[Input, str],
    ) -> None:
        self.old, self.new = census.tree, Tree(definition, census.tree.stack_name, members, self)
        self._census, self._live, self._changed = census, census.live.resources, changed
        self._harms: dict[ResourcePath, tuple[Harm, ...]] = {}
        self._differences: dict[tuple[ResourcePath, str], Difference] = {}

    def harms(self, path: ResourcePath) -> tuple[Harm, ...]:
        """All that would delete, replace, rebuild or resize the resource at ``path``."""
        if path not in self._harms:
            self._harms[path] = ()  # a cycle is Heat's to reject
            inherited = self.harms(path[:-1]) if len(path) > 1 else ()
            if not any(harm.drift is Drift.CERTAIN for harm in inherited):
                self._harms[path] = (*inherited, *self._own_harms(path))
            elif self._vanishes(path):
                self._harms[path] = tuple(replace(h, change=Change.DELETE) for h in inherited)
            else:
                self._harms[path] = inherited
        return self._harms[path]

    def differences(self, path: ResourcePath) -> dict[str, Difference]:
        """Each property that may change, harmlessly or not."""
        old, new = self.old.find(path), self.new.find(path)
        if old is None or new is None:
            return {}
        found = {name: self._difference(old, new, name) for name in (*self._names(old, new), WHOLE)}
        return {name: each for name, each in found.items() if each.drift}

    def loses(self, path: ResourcePath) -> list[Harm]:
        """The harms that end the resource's life."""
        return [each for each in self.harms(path) if each.change.harm >= Change.REPLACE.harm]

    def earlier_lineage(self, path: ResourcePath) -> str | None:
        """The lineage of the live resource, if the new definition gives it another, or none."""
        old, new = self.old.find(path), self.new.find(path)
        earlier = self._census.earlier(path).get(LINEAGE) or (old.lineage if old else None)
        return None if new and new.lineage == earlier else earlier

    def renewed(self, resource: Traced, seen: Seen) -> Drift:
        harms = self.loses(resource.path)
        seen.update(Input("cause", cause) for harm in harms for cause in harm.causes)
        return max((harm.drift for harm in harms), default=Drift.NONE)

    def altered(self, resource: Traced, attribute: Any, seen: Seen) -> Drift:
        renewed, old = self.renewed(resource, seen), self.old.find(resource.path)
        if old is None or resource.type == "OS::Heat::RandomString":
            return renewed
        if resource.is_container:
            return min(max(renewed, self.anything_changes(seen)), Drift.POSSIBLE)
        sources = protection.ATTRIBUTE_SOURCES.get(resource.type, {})
        names = sources.get(str(attribute), self._names(old, resource))
        differences = [each for n in names if (each := self._difference(old, resource, n)).drift]
        seen.update(Input("cause", cause) for each in differences for cause in each.causes)
        return Drift.POSSIBLE if renewed or differences else Drift.NONE

    def anything_changes(self, seen: Seen) -> Drift:
        seen.update(self._changed)
        return Drift.POSSIBLE if self._changed else Drift.NONE

    def _vanishes(self, path: ResourcePath) -> bool:
        new = self.new.find(path)
        return new.type == NOTHING_TYPE if new else not self.new.hides(path)

    def _own_harms(self, path: ResourcePath) -> Iterator[Harm]:
        old, new = self.old.find(path), self.new.find(path)
        yield from self._state_harms(path)
        if new is None:
            if not self.new.hides(path):
                yield Harm(Change.DELETE, Drift.CERTAIN, self._placement_causes(path))
        elif old is None:
            sure = Drift.POSSIBLE if path in self._live else Drift.CERTAIN
            yield Harm(Change.REPLACE, sure, self._placement_causes(path))
        elif LINEAGE in self._census.earlier(path) and self.earlier_lineage(path):
            change = Change.DELETE if self._vanishes(path) else Change.REPLACE
            yield Harm(change, Drift.POSSIBLE, (_UNFINISHED,))
        elif old.type != new.type and LINEAGE not in self._census.earlier(path):
            change = Change.DELETE if self._vanishes(path) else Change.REPLACE
            yield Harm(change, Drift.CERTAIN, self._placement_causes(path))
        elif "external_id" not in new.body:
            condition = new.condition(set())
            if condition is not True and drift(old.condition(set()), condition):
                yield Harm(Change.DELETE, Drift.POSSIBLE, self._placement_causes(path))
            yield from (self._container_harms if new.is_container else self._leaf_harms)(old, new)

    def _state_harms(self, path: ResourcePath) -> Iterator[Harm]:
        live, name = self._live.get(path), "/".join(path)
        if live and live.status == "CHECK_FAILED":
            # A nested stack whose own check failed is updated in place; one that is marked is not.
            checked = path in self._census.checked
            sure = Drift.POSSIBLE if checked else Drift.CERTAIN
            yield Harm(Change.REPLACE, sure, (f"{name} is marked unhealthy",))
        elif live and live.status.failed and not live.nested:
            yield Harm(Change.REPLACE, Drift.POSSIBLE, (f"{name} is {live.status}",))

    def _container_harms(self, old: Traced, new: Traced) -> Iterator[Harm]:
        """What is inside has harms of its own, as far as it can be traced."""
        if new.is_sealed and self.anything_changes(seen := set[Input]()):
            yield Harm(Change.REPLACE, Drift.POSSIBLE, self._causes(seen), "cannot be traced")
        costs = dict.fromkeys(self._names(old, new) if new.is_sealed else (), Change.REPLACE)
        if new.type == GROUP_TYPE:
            costs = dict.fromkeys(MEMBERSHIP if new.children is None else (), Change.DELETE)
            costs["index_var"] = Change.REPLACE
        for name, change in costs.items():
            if (difference := self._difference(old, new, name)).drift:
                sure = difference.drift if name == "index_var" else Drift.POSSIBLE
                yield Harm(change, sure, difference.causes, name)

    def _leaf_harms(self, old: Traced, new: Traced) -> Iterator[Harm]:
        always = new.type == protection.PORT and new.property("replacement_policy", set())
        if always == "REPLACE_ALWAYS" or new.type in protection.ALWAYS_REPLACED:
            cause = f"Heat replaces {'/'.join(new.path)} in every update"
            yield Harm(Change.REPLACE, Drift.CERTAIN, (cause,))
        understood = new.type in (*protection.REPLACED_BY, *protection.CONFIG_TYPES)
        for name in self._names(old, new):
            policy = new.property(f"{name}_update_policy", set())
            change = protection.cost(new.type, name, policy)
            if change and (difference := self._difference(old, new, name)).drift:
                sure = understood and not isinstance(policy, Unknown)
                how = difference.drift if sure else Drift.POSSIBLE
                yield Harm(change, how, difference.causes, name)

    def _names(self, old: Traced, new: Traced) -> list[str]:
        names = {*(old.properties or ()), *(new.properties or ()), *self._census.earlier(new.path)}
        if old.properties is None or new.properties is None:
            names |= {*protection.REPLACED_BY.get(new.type, ()), *protection.SERVER_POLICIES}
            names.add("fixed_ips")
        return sorted(names - {WHOLE, LINEAGE, REPLACEMENT})

    def _difference(self, old: Traced, new: Traced, name: str) -> Difference:
        if (new.path, name) not in self._differences:
            seen: Seen = set()
            before, after = (_compared(each, name, seen) for each in (old, new))
            if name in (earlier := self._census.earlier(new.path)):
                before = earlier[name] or Unknown(_UNFINISHED)
                plain = earlier[name] and isinstance(after, str)  # only a plain name is kept
                seen.add(Input("cause", _UNFINISHED + f" ({before} -> {after})" * bool(plain)))
            found = drift(before, after)
            causes = self._causes(seen) if found else ()
            if found and self._census.stopped and name not in earlier:
                found, causes = Drift.POSSIBLE, (*causes, _STOPPED)
            self._differences[new.path, name] = Difference(found, causes, before)
        return self._differences[new.path, name]

    def _placement_causes(self, path: ResourcePath) -> tuple[str, ...]:
        seen: Seen = set()
        for tree in (self.old, self.new):
            if parent := tree.find(path[:-1]):
                parent.placement(seen)
                for name in MEMBERSHIP if parent.inner is None else ():
                    parent.property(name, seen)
            if resource := parent.child(path[-1]) if parent else tree.root.resources.get(path[-1]):
                resource.placement(seen)
        return self._causes(seen)

    def _causes(self, seen: Seen) -> tuple[str, ...]:
        """The changed inputs. An edited template is blamed only if nothing else explains it."""
        words = {
            each: each.name if each.kind == "cause" else self._changed.get(each) for each in seen
        }
        direct = {text for each, text in words.items() if text and each.kind != "template"}
        blamed = direct or {text for text in words.values() if text}
        return tuple(sorted(blamed)) or ("its value may differ from what Heat last built",)


def _compared(resource: Traced, name: str, seen: Seen) -> Any:
    """A property as Heat compares it. Null is the empty value of its type, and absent is not."""
    if name == WHOLE:
        whole = resource.scope.trace(resource.body.get("properties"), seen)
        return [resource.frame(seen), whole]
    value = resource.given(name, seen)
    default = protection.DEFAULTS.get(resource.type, {}).get(name, ABSENT)
    if value is ABSENT or (value is None and default is not ABSENT):
        value = default
    return value or None
