"""Keystone, as far as Heat makes users for nodes. Their credentials open nothing."""

from __future__ import annotations

import uuid
from typing import Any

from heat.engine.clients.os.keystone.fake_keystoneclient import FakeKeystoneClient

USER = "sandbox"
ROLES = ("member", "reader")


class Keystone(FakeKeystoneClient):  # type: ignore[misc]
    def __init__(self, context: Any) -> None:
        super().__init__(username=USER)
        self.v3_endpoint = context.auth_url

    def create_stack_domain_user(self, *_: Any, **__: Any) -> str:
        # A wait condition finds its handle by this id, so it must not be a constant.
        return uuid.uuid4().hex
