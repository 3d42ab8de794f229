"""Flavors, images and key pairs. Each exists, unless heat.conf lists those that do."""

from __future__ import annotations

from types import SimpleNamespace

from heat.engine.clients.client_exception import EntityMatchNotFound
from novaclient import exceptions

LISTED: dict[str, list[str]] = {}
"""Filled once, when the daemon starts."""


def flavor(name: str) -> SimpleNamespace:
    if not _exists("flavor", name):
        raise exceptions.NotFound(404, f"Flavor {name} could not be found.")
    return SimpleNamespace(id=name, ram=0, disk=0)


def image(name: str) -> SimpleNamespace:
    if not _exists("image", name):
        raise EntityMatchNotFound(entity="images", args={"name": name})
    return SimpleNamespace(id=name, status="active", min_ram=0, min_disk=0)


def key_pair(name: str) -> SimpleNamespace:
    if not _exists("keypair", name):
        raise exceptions.NotFound(404, f"Keypair {name} could not be found.")
    return SimpleNamespace(name=name)


def _exists(kind: str, name: str) -> bool:
    return kind not in LISTED or name in LISTED[kind]
