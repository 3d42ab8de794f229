"""Swift and Zaqar, as far as Heat posts to nodes through them. They accept all and keep nothing.

Simulated nodes read their deployments from Heat, and signal it directly.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

from swiftclient.exceptions import ClientException


class Swift:
    def _accept(self, *_: Any) -> None:
        pass

    def _not_found(self, *_: Any) -> None:
        raise ClientException("Not found", http_status=404)

    put_container = put_object = _accept
    get_container = head_object = delete_object = _not_found


class Zaqar:
    def queue(self, name: str) -> SimpleNamespace:
        return SimpleNamespace(
            post=lambda _message: None,
            pop=list,
            delete=lambda: None,
            signed_url=lambda *_, **__: {"project": name},
        )
