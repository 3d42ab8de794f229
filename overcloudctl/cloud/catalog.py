"""What Nova and Glance offer. A cloud without them cannot be asked."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from openstack.config.cloud_region import CloudRegion
from openstack.exceptions import NotFoundException

from overcloudctl.cloud.faults import read

if TYPE_CHECKING:
    from openstack.connection import Connection

MOST_NAMES_SHOWN = 10
_IMAGE_ID = re.compile(r"[0-9a-fA-F-]{32,36}")
_SERVICES = {"flavor": "compute", "keypair": "compute", "image": "image"}


class Catalog:
    def __init__(self, region: CloudRegion) -> None:
        self._region = region
        self._listed: dict[str, list[Any]] = {}

    @property
    def available(self) -> bool:
        return not self._services.isdisjoint(_SERVICES.values())

    def objection(self, kind: str, name: str) -> str | None:
        """Why Heat would not find this flavor, keypair or image. None also if nobody can say."""
        if _SERVICES[kind] not in self._services:
            return None
        ids = self._matches(kind, name)
        if not ids:
            return _missing(kind, name, {each.name for each in self._all(kind) if each.name})
        if len(ids) > 1:
            return (
                f"the cloud has {len(ids)} {kind}s named {name}, and Heat will not choose. "
                f"Rename or delete all but one: {', '.join(sorted(ids))}."
            )
        return None

    def _matches(self, kind: str, name: str) -> list[str]:
        """As in Heat, an id comes before a name."""
        if kind == "image":
            return read(f"look for the image {name}", lambda: self._images(name))
        ids = [each.id for each in self._all(kind) if name in (each.id, each.name)]
        return [name] if name in ids else ids

    def _images(self, name: str) -> list[str]:
        glance = self._connection.image
        # Glance does not list community and hidden images, but it gives them out by id.
        if _IMAGE_ID.fullmatch(name):
            with suppress(NotFoundException):
                return [glance.get_image(name).id]
        return [each.id for each in glance.images(name=name)]

    def _all(self, kind: str) -> list[Any]:
        if kind not in self._listed:
            self._listed[kind] = read(f"list the {kind}s", lambda: self._list(kind))
        return self._listed[kind]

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


class ListedCatalog:
    """That of a cloud whose owner has listed the names, for some kinds or for none."""

    def __init__(self, names: Mapping[str, Collection[str]]) -> None:
        self._names = names
        self.available = bool(names)

    def objection(self, kind: str, name: str) -> str | None:
        names = self._names.get(kind)
        return None if names is None or name in names else _missing(kind, name, names)


def _missing(kind: str, name: str, names: Collection[str]) -> str:
    listed = ", ".join(sorted(names)[:MOST_NAMES_SHOWN]) or "none"
    more = len(names) - MOST_NAMES_SHOWN
    rest = f", and {more} more" if more > 0 else ""
    return f"the cloud has no {kind} {name}. It has: {listed}{rest}."
