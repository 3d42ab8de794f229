"""The changes that make the local Heat refuse what only a cloud, or a node's signal, could finish.

A command looks for the same resources before it sends anything, and can say more about them. This
is for those that only Heat can see, and for other clients. A constraint that would look a name up
in a cloud is the exception: it accepts any value.
"""

from __future__ import annotations

from typing import Any

from heat.common import exception
from heat.engine import constraints, resource, resources
from heat.engine.resources.template_resource import TemplateResource

from overcloudctl.sandbox.daemon.patching import Function, around
from overcloudctl.sandbox.local_types import DEPLOYMENTS, LOCAL_TYPES


def apply() -> None:
    # Heat loads its resource types as plug-ins, so an import would give another class.
    class_of = resources.global_env().get_class
    offered = set(map(class_of, LOCAL_TYPES))

    def is_available(resource_class: Any, _context: Any) -> tuple[bool, str | None]:
        if resource_class in offered or issubclass(resource_class, TemplateResource):
            return True, None
        return False, "the local Heat has no cloud, and no node can signal it"

    def refuse_to_wait(build: Function, deployment: Any, *args: Any) -> Any:
        if not deployment._signal_transport_none():
            raise exception.Error("No node can signal the local Heat, so this needs NO_SIGNAL.")
        return build(deployment, *args)

    resource.Resource.is_service_available = classmethod(is_available)
    for name in DEPLOYMENTS:
        around(class_of(name), "_build_properties")(refuse_to_wait)

    # Queens constrains the flavor of a role even if its servers exist already. No resource here can
    # use such a name. The constraints that need no cloud, such as ip_addr, override this method.
    constraints.BaseCustomConstraint.validate = lambda *_: True
