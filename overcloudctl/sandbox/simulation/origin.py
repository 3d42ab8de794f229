"""The Heat resource on whose behalf the current thread is calling."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from heat.db import api as heat_db

_resource: ContextVar[Any] = ContextVar("resource", default=None)


@contextmanager
def acting(resource: Any) -> Iterator[None]:
    _resource.set(resource)
    try:
        yield
    finally:
        _resource.set(None)


def root_stack_name() -> str:
    resource = _resource.get()
    if resource is None:
        return ""
    root_id = resource.root_stack_id or resource.stack.root_stack_id()
    root = heat_db.stack_get(resource.context, root_id, show_deleted=True, eager_load=False)
    return str(root.name)


def group_name() -> str | None:
    """The group that the resource is a member of, if any.

    Heat generates a group's template: it has no parameters, and resources of a single type.
    """
    resource = _resource.get()
    if resource is None:
        return None
    template = resource.stack.t.t
    types = {member.get("type") for member in template.get("resources", {}).values()}
    if template.get("parameters") or len(types) > 1:
        return None
    name: str | None = resource.stack.defn.parent_resource and resource.stack.parent_resource_name
    return name
