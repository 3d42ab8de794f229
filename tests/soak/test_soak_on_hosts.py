"""Mixed operations that end with real Ansible, while commands, Heat and hosts die.

The witnesses are plain heatclient and the journal on each host. It needs root.
"""

import logging
import os
import random
import signal
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass

import pytest

from tests.driver import until
from tests.hosts.ansibles import current_ansible
from tests.hosts.driver import HostsOperator
from tests.hosts.machines import Machines, why_unavailable
from tests.hosts.network import Network
from tests.hosts.site import ansibles_processes
from tests.hosts.steering import FAIL, journal
from tests.soak.bad_connection import KILLED_CODE, BadConnection, outcome, seeds, starts

LOG = logging.getLogger(__name__)
OPERATIONS = int(os.environ.get("SOAK_OPERATIONS", "50"))
COMPUTES = [f"compute-{index}" for index in range(OPERATIONS // 2 + 1)]
"""Heat gives a new node the next index, so each of these is used once, in this order."""
MOST_NODES = 3
TROUBLES = {"none": 3, "kill": 2, "Heat dies": 2, "a host dies": 2, "a task fails": 1}


@dataclass(frozen=True)
class Move:
    """A command that is safe to repeat, and what it does."""

    words: tuple[str, ...]
    adds: str | None = None
    removes: str | None = None
    operations: int = 1


class Soak:
    def __init__(self, operator, connection, machines, seed):
        self.operator, self.connection, self.tally = operator, connection, Counter()
        self.choices = random.Random(seed)
        self.hosts = {host.hostname: host for host in machines.start("controller-0", *COMPUTES)}
        self.spares, self.password = list(COMPUTES), None
        self.deploy = (
            *("deploy", *operator.download_set(self.hosts.values())),
            *("--overcloud-ssh-key", machines.private_key, "--ansible-playbook", current_ansible()),
        )

    def servers(self):
        """Each node's server id by its hostname."""
        if not self.operator.has_stack():
            return {}
        resources, found = self.operator.heat.resources, {}
        for role in ("Controller", "Compute"):
            for member in resources.list(self.operator.physical_id(role)):
                server = resources.get(member.physical_resource_id, "Server")
                found[f"{role.lower()}-{member.resource_name}"] = server.physical_resource_id
        return found

    def journals(self, names):
        return {name: journal(self.hosts[name]) for name in names}

    def moves(self, nodes):
        if not nodes:
            yield Move(self.deploy, adds=self.spares[0])
            return
        computes = sorted(nodes.keys() - {"controller-0"})
        victim = self.choices.choice(computes)
        yield Move(self.deploy)
        yield Move(("update", "--batch-size", "2"), operations=2)
        if self.spares:
            yield Move(("node", "replace", victim, "--yes"), self.spares[0], victim)
        if self.spares and len(nodes) < MOST_NODES:
            yield Move(("scale", f"Compute={len(computes) + 1}"), adds=self.spares[0])
        if len(computes) > 1:
            yield Move(("node", "delete", victim, "--yes"), removes=victim)

    def step(self):
        before = self.servers()
        move = self.choices.choice(list(self.moves(before)))
        involved = sorted({"controller-0", *before, move.adds} - {None})
        (trouble,) = self.choices.choices(list(TROUBLES), list(TROUBLES.values()))
        begun, journals = starts(self.operator), self.journals(involved)

        code, said, struck = self.run(move, trouble, self.hosts[self.choices.choice(involved)])

        self.tally.update([f"exit {code}", struck])
        story = f"{move}, with trouble: {struck}\n{said}exit {code}"
        LOG.info(story)
        operations = len(starts(self.operator) - begun)
        assert operations <= move.operations, f"It was doubled: {story}"
        assert code in (0, 1, 4, 5, KILLED_CODE), story
        assert code != 1 or struck != "none", story
        if code == 5:
            assert (operations, self.journals(involved)) == (0, journals), story
        if code != 0:
            story += self.repeat(move)
        self.check_success(move, before, journals, story)
        if move.adds:
            self.spares.remove(move.adds)

    def run(self, move, trouble, host):
        """Run it with the trouble, and end that. A short command may be over before it strikes."""
        struck = ["none"]

        def strike(process):
            struck.append(trouble)
            match trouble:
                case "kill":
                    process.kill()
                case "Heat dies":
                    self.restart_heat()
                case "a host dies":
                    host.stop_sshd()
                case "a task fails":
                    host.write(FAIL)

        in_a_playbook = trouble != "Heat dies" and self.choices.random() < 0.5
        request, entries = self.choices.randrange(40), self.choices.randint(1, 3)
        enough = len(journal(host)) + entries
        with self.connection.command(
            move.words, None if in_a_playbook else request, strike
        ) as process:
            while in_a_playbook and process.poll() is None:
                time.sleep(0.3)
                if len(journal(host)) >= enough:
                    strike(process)
                    break
            code, said = outcome(process)
        with suppress(AssertionError):  # the next line says what is left
            until(lambda: not ansibles_processes(self.operator))
        assert ansibles_processes(self.operator) == [], f"{move}, with trouble: {struck}\n{said}"
        match struck[-1]:
            case "a host dies":
                host.start_sshd()
            case "a task fails":
                host.remove(FAIL)
        return code, said, struck[-1]

    def restart_heat(self):
        heat = self.operator.sandbox
        os.kill(heat.status().pid, signal.SIGKILL)
        until(lambda: not heat.status().running)
        heat.start()

    def repeat(self, move):
        """The manual's advice: let Heat finish, and run the same command again."""
        if self.operator.has_stack():
            self.operator.settle()
        result = self.operator(*move.words, code=None)
        story = f"\nAnd again:\n{result.err}exit {result.code}"
        # The first run may have been killed when all was done. What follows checks that it was.
        assert result.code == 0 or "left nothing to do" in result.err, story
        return story

    def check_success(self, move, before, journals, story):
        operator, after = self.operator, self.servers()
        assert operator.status().endswith("COMPLETE"), story
        assert after.keys() == {"controller-0", *before, move.adds} - {None, move.removes}, story
        assert all(after[name] == before[name] for name in before.keys() & after.keys()), story

        variables = operator.output("RoleConfig")["global_vars"]
        self.password = self.password or variables["admin_password"]
        assert variables["admin_password"] == self.password, story
        for name, entries in self.journals(after).items():
            news = entries[len(journals[name]) :]
            if name == move.adds or move.words[0] in ("deploy", "update"):
                assert ("deploy", "step2", variables["deploy_identifier"]) in news, story
            if move.words[0] == "update":
                assert ("update", "step2") in [entry[:2] for entry in news], story
            if move.adds:
                assert f" {move.adds}\n" in self.hosts[name].read("/etc/hosts"), story
        operator("wait")


@pytest.mark.slow
@pytest.mark.xdist_group("hosts")  # one at a time, since each has a Heat to itself
@pytest.mark.parametrize("seed", seeds(4))
def test_exit_0_means_configured_and_any_other_is_mended_by_running_it_again(seed, tmp_path):
    if reason := why_unavailable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with closing(Network()) as network, network.entered(), Machines(network, tmp_path) as machines:
        (tmp_path / "heat").mkdir()
        operator = HostsOperator(tmp_path, tmp_path / "heat", "soak")
        try:
            with BadConnection(operator, seed) as connection:
                soak = Soak(operator, connection, machines, seed)
                for number in range(1, OPERATIONS + 1):
                    soak.step()
                    counts = connection.counts | soak.tally
                    LOG.info("Seed %d, after %d operations: %s", seed, number, counts)
        finally:
            operator.sandbox.stop()
