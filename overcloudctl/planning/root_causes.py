"""Which resources an operation failed on: the leaves, not the parents that failed with them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from overcloudctl.model.reasons import missing_stack, timed_out, was_cancelled
from overcloudctl.model.stack import Resource, ResourcePath, Stack

OUT_OF_TIME = "It had not finished when the operation timed out."


def root_causes(stack: Stack, resources: Mapping[ResourcePath, Resource]) -> list[Resource]:
    """The resources that caused the failure, earliest first.

    A guarded resource keeps its COMPLETE status, so the failed leaf may be its parent.
    """
    causes = [r for r in resources.values() if r.status.failed and not was_cancelled(r.reason)]
    if stack.status.failed and timed_out(stack.reason):
        causes += [replace(each, reason=OUT_OF_TIME) for each in _cut_short(resources)]
        late = [each for each in causes if timed_out(each.reason) or each.reason == OUT_OF_TIME]
        # A nested stack with nothing unfinished in it was only waiting, such as at a hook.
        if not all(each.nested for each in late):
            waiting = {each.path for each in late if each.nested}
            causes = [each for each in causes if each.path not in waiting]
    return sorted(_leaves(causes), key=lambda each: (each.updated or "", each.path))


def has_lost_its_stack(resource: Resource) -> bool:
    """Whether it failed because its own nested stack is gone, and not one that it only reads."""
    name = missing_stack(resource.reason)
    return name is not None and (resource.nested or "").startswith(f"{name}/")


def _cut_short(resources: Mapping[ResourcePath, Resource]) -> list[Resource]:
    """Heat blames a timeout on the outermost resource, and cancels or leaves what is inside."""
    late = {
        path
        for path, each in resources.items()
        if len(path) == 1 and (each.status.running or timed_out(each.reason))
    }
    return [
        each
        for path, each in resources.items()
        if path[:1] in late
        and (each.status.running or (each.status.failed and was_cancelled(each.reason)))
    ]


def _leaves(resources: Collection[Resource]) -> list[Resource]:
    parents = {each.path[:depth] for each in resources for depth in range(1, len(each.path))}
    return [each for each in resources if each.path not in parents]
