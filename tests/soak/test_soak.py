"""Mixed operations on one stack, over a bad connection, by commands that get killed.

Heat's own events and the sandbox's ledger are the witnesses. SOAK_SEED and SOAK_OPERATIONS vary it.
"""

import itertools
import logging
import os
import random
from collections import Counter
from dataclasses import dataclass

import pytest

from tests.driver import until
from tests.proxy import Proxy, Reply, Reset, Stall, Truncate

LOG = logging.getLogger(__name__)
SEED = int(os.environ.get("SOAK_SEED", "1"))
OPERATIONS = int(os.environ.get("SOAK_OPERATIONS", "100"))
FAULTED, KILLED, MOST_NODES = 0.2, 0.25, 3
KILLED_CODE = -9
FAULTS = {
    **dict.fromkeys(map(Reply, (429, 500, 502, 503)), 10),
    **dict.fromkeys((Reply(502, delivered=True), Reply(504, delivered=True)), 10),
    **dict.fromkeys((Reset(), Reset(delivered=True), Truncate()), 10),
    **dict.fromkeys((Reply(504), Stall(), Stall(delivered=True)), 0.5),  # these take time
}


@dataclass(frozen=True)
class Move:
    """A command, and what must be true once Heat has carried it out."""

    words: tuple[str, ...]
    size: int
    code: int = 0
    approved: tuple[str, ...] = ()
    broken: str | None = None


def moves(nodes, healthy, victim):
    size, deploy = len(nodes), ("deploy", "--templates", "set")
    yield Move(deploy, size or 1)
    if not healthy:
        return
    yield Move(deploy, size, code=1, broken=victim)
    yield Move((*deploy, "-P", "KeyName=another"), size, code=3)
    yield Move(("update",), size)
    yield Move(("node", "replace", victim, "--yes"), size, approved=(victim,))
    if size < MOST_NODES:
        yield Move(("scale", "Compute=+1"), size + 1)
    if size > 1:
        yield Move(("scale", "Compute=-1"), size, code=3)
        yield Move(("node", "delete", victim, "--yes"), size - 1, approved=(victim,))


class Soak:
    def __init__(self, operator, proxy):
        self.operator, self.proxy, self.tally = operator, proxy, Counter()
        self.choices = random.Random(SEED)

    def servers(self):
        """Each live server's id by its name."""
        ledger = self.ledger()
        gone = {entry.server_id for entry in ledger if entry.event == "deleted"}
        return {
            e.node: e.server_id for e in ledger if e.event == "created" and e.server_id not in gone
        }

    def ledger(self):
        return [e for e in self.operator.sandbox.ledger() if e.stack == self.operator.stack]

    def starts(self):
        heat, stack = self.operator.heat, self.operator.stack
        if not self.operator.has_stack():
            return set()
        filters = {"resource_name": stack, "resource_status": "IN_PROGRESS"}
        return {event.id for event in heat.events.list(stack, filters=filters)}

    def run(self, words, kill_at=None):
        """Run a command over the bad connection, and kill it at its ``kill_at``th request."""
        luck, requests = random.Random(self.choices.random()), itertools.count()

        def interfere(request):
            if next(requests) == kill_at:
                process.kill()
            if luck.random() < FAULTED:
                return luck.choices(list(FAULTS), list(FAULTS.values()))[0]
            return None

        self.proxy.inject(interfere, times=None)
        process = self.operator.spawn(*words)
        _, said = process.communicate()
        self.proxy.heal()
        until(lambda: not self.proxy.in_flight)
        assert "has a bug" not in said, said
        return process.returncode, said

    def reattach(self, words):
        """The first definite answer, as a script would get it."""
        for _ in range(10):
            code, said = self.run(words)
            if code != 5 and "Lost contact" not in said:
                break
        return code, said

    def step(self):
        operator, before, starts = self.operator, self.servers(), self.starts()
        healthy = bool(starts) and operator.status().endswith("COMPLETE")
        victim = self.choices.choice(sorted(before) or [None])
        move = self.choices.choice(list(moves(before, healthy, victim)))
        kill_at = self.choices.randrange(40) if self.choices.random() < KILLED else None
        entries, writes = len(self.ledger()), len(self.proxy.writes)
        if move.broken:
            operator("sandbox", "fault", move.broken, "--fail-deployment", "Configure")

        code, said = self.run(move.words, kill_at)

        self.tally[f"exit {code}"] += 1
        began, sent = bool(self.starts() - starts), len(self.proxy.writes) > writes
        if code in (4, KILLED_CODE) and sent:
            held = move.words == ("update",) and began and "PROGRESS" in operator.status()
            code, said = self.reattach(["update" if held else "wait"])
            assert code == (move.code if began else 4), f"{move} after re-attaching\n{said}"
            self.tally["re-attached"] += 1
        elif began:
            assert code == move.code, f"{move}\n{said}"
        else:
            assert code in (5, KILLED_CODE) or code == move.code == 3, f"{move}\n{said}"
        assert len(self.starts() - starts) <= 1, f"{move} was doubled"
        self.check_nodes(move, began, before, self.ledger()[entries:])
        if move.broken:
            operator("sandbox", "fault", move.broken, "--clear")

    def check_nodes(self, move, began, before, entries):
        harmed = {e.node for e in entries if e.event in ("deleted", "rebuilt", "resized")}
        assert harmed == set(move.approved if began else ()), move
        if not began:
            return
        assert self.operator.status().endswith({0: "COMPLETE", 1: "FAILED"}[move.code]), move
        assert len(self.servers()) == move.size, move
        if move.words == ("update",):
            assert sorted(e.node for e in entries if e.detail == "UpdateDeployment") == sorted(
                before
            )


@pytest.mark.slow
def test_no_wrong_exit_code_doubled_operation_lost_secret_or_lost_server(operator):
    operator.copy_tiny_set()
    with Proxy(operator, api_timeout=15) as proxy:
        soak = Soak(operator, proxy)
        for number in range(1, OPERATIONS + 1):
            soak.step()
            counts = {"requests": len(proxy.requests), "faulted": len(proxy.faulted), **soak.tally}
            LOG.info("Seed %d, after %d operations: %s", SEED, number, counts)

    sent = [
        each.json["environment"]["parameter_defaults"]
        for each in proxy.writes
        if b"environment" in each.body
    ]
    (password,) = {values["AdminPassword"] for values in sent if "AdminPassword" in values}
    operator("deploy")
    assert operator.has_password(password)
    operator("secrets", "export", "secrets.json")
    assert password in (operator.cwd / "secrets.json").read_text()
    operator("delete", "--yes")
