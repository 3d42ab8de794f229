"""The simulated cloud's state: servers, ports, networks and subnets, kept across restarts."""

from __future__ import annotations

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from overcloudctl.sandbox import ledger
from overcloudctl.sandbox.faults import Fault, read_faults
from overcloudctl.sandbox.layout import Access, Layout

Record = dict[str, Any]


class World:
    """Records by kind and id. Hold ``lock`` from reading a record until it is saved."""

    def __init__(self, layout: Layout, access: Access) -> None:
        self.lock = threading.RLock()
        self.origin = access.origin
        self.on_boot: Callable[[Any, Record], None] = lambda _context, _server: None
        self._layout = layout
        self._records: dict[str, dict[str, Record]] = defaultdict(dict)
        self._database = sqlite3.connect(
            layout.cloud_database, check_same_thread=False, isolation_level=None
        )
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, kind TEXT, fields TEXT);"
        )
        rows = self._database.execute("SELECT id, kind, fields FROM records ORDER BY rowid")
        for record_id, kind, fields in rows:
            self._records[kind][record_id] = json.loads(fields)

    def get(self, kind: str, record_id: str) -> Record | None:
        return self._records[kind].get(record_id)

    def find(self, kind: str, **wanted: Any) -> list[Record]:
        with self.lock:
            return [r for r in self._records[kind].values() if wanted.items() <= r.items()]

    def save(self, kind: str, record: Record) -> None:
        with self.lock:
            self._records[kind][record["id"]] = record
            self._database.execute(
                "INSERT INTO records VALUES (?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET fields = excluded.fields",
                (record["id"], kind, json.dumps(record)),
            )

    def remove(self, kind: str, record: Record) -> None:
        with self.lock:
            del self._records[kind][record["id"]]
            self._database.execute("DELETE FROM records WHERE id = ?", (record["id"],))

    def fault(self, node: str) -> Fault:
        return read_faults(self._layout.faults).get(node, Fault())

    def note_node(self, server: Record, event: ledger.NodeEvent, **more: Any) -> None:
        node = (server["stack"], server["name"], server["id"])
        entry = ledger.LedgerEntry(ledger.now(), *node, event, **more)
        ledger.append_entry(self._layout.node_ledger, entry)

    def note_network(self, entry: ledger.NetworkEntry) -> None:
        ledger.append_entry(self._layout.network_ledger, entry)
