"""What Nova and Glance offer. A cloud without them, such as the sandbox, cannot be asked."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from openstack.config.cloud_region import CloudRegion

from overcloudctl.cloud.faults import read

if TYPE_CHECKING:
    from openstack.connection import Connection

_SERVICES = {"flavor": "compute", "keypair": "compute", "image": "image"}


class Catalog:
    def __init__(self, region: CloudRegion) -> None:
        self._region = region

    @property
    def available(self) -> bool:
        return not self._services.isdisjoint(_SERVICES.values())

    def offered(self, kind: str) -> dict[str, str] | None:
        """The names of the flavors, keypairs or images, by name and by id. None if unknown."""
        if _SERVICES[kind] not in self._services:
            return None
        found = read(f"list the {kind}s", lambda: self._list(kind))
        return {key: each.name or each.id for each in found for key in (each.name, each.id)}

    def _list(self, kind: str) -> list[Any]:
        if kind == "image":
            return list(self._connection.image.images())
        compute = self._connection.compute
        return list(compute.keypairs() if kind == "keypair" else compute.flavors(details=False))

    @cached_property
    def _services(self) -> frozenset[str]:
        session = self._region.get_session()
        get_access = getattr(session.auth, "get_access", None)  # a bare token has no catalog
        if get_access is None:
            return frozenset()
        access = read("read the service catalog", lambda: get_access(session))
        return frozenset(service["type"] for service in access.service_catalog.catalog)

    @cached_property
    def _connection(self) -> Connection:
        from openstack.connection import Connection

        return Connection(config=self._region)
