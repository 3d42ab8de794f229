"""A seeded state machine: what a team, its colleagues and bad luck may do to one stack."""

import contextlib
import random
import re
import time
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from heatclient.exc import HTTPException

from overcloudctl.sandbox import Fault
from tests.driver import until
from tests.histories.sites import Site
from tests.histories.witness import Run, Violation, Witness
from tests.proxy import Proxy, writes

STEPS = 6
MOST_COMPUTES = 3
DEPLOY = ("deploy", "--templates", "set")
FAULTS = {
    "fails to boot": Fault(fail_boot=True),
    "fails a deployment": Fault(fail_deployment=True),
    "fails to delete": Fault(fail_delete=True),
}
WEIGHTS = {
    "run_undisturbed": 7,
    "run_with_a_faulty_node": 5,
    "run_and_cancel": 2,
    "run_and_restart_the_engine": 1,
    "run_and_be_overtaken": 0.5,
    "let_another_client_write": 1.5,
    "race": 3,
}
HANG = Fault(delay=600)


def steps_of(seed):
    """The names of the steps between the first deploy and the last."""
    return random.Random(f"steps {seed}").choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)


class History:
    def __init__(self, seed, operator, colleague):
        self.steps = steps_of(seed)
        self.operator, self.colleague = operator, colleague
        self.witness, self.draw = Witness(operator), random.Random(seed)
        self.site = Site(ordered=self.draw.random() < 0.7)
        self.log: list[str] = []
        self.tally = Counter()
        self._serial = 0

    def play(self):
        """The first deploy, then the drawn steps, then as many deploys as it takes to settle."""
        try:
            self.site.write(self.operator)
            first = self.draw.choices([self.run_undisturbed, self.run_and_cancel], [9, 1])[0]
            first(DEPLOY)
            for step in self.steps:
                self._between_steps(patient=self.draw.random() < 0.7)
                self.tally[step] += 1
                getattr(self, step)()
            self._settle()
        except AssertionError as error:
            error.add_note("\n".join(["", "The history:", *self.log]))
            raise
        self.tally["harms checked"] = self.witness.harms_checked

    # The steps.

    def run_undisturbed(self, words=None):
        return self._run(words or self._any_command())

    def run_with_a_faulty_node(self):
        words, (trouble, fault) = self._any_command(), self.draw.choice(list(FAULTS.items()))
        with self._faulty(words, fault, trouble):
            self._run(words)

    def run_and_cancel(self, words=None):
        self._run_and_interrupt(words or self._any_command(), self._cancel)

    def run_and_restart_the_engine(self):
        entries = len(self.witness.ledger())

        def restart():
            self.log.append("the engine restarts")
            self.operator.sandbox.stop()
            self.witness.saw_engine_die(self.witness.ledger()[entries:])
            self.operator.sandbox.start()
            self._cancel()

        self._run_and_interrupt(self._any_command(), restart)

    def run_and_be_overtaken(self):
        # A package update would leave its hooks in the other client's operation, to wait for ever.
        words = self._any_command(without="update")
        self._run_and_interrupt(words, lambda: self._patch(NtpServer=self._new("ntp")))
        self._let_the_other_client_finish()

    def let_another_client_write(self):
        write = self.draw.choice(
            [
                lambda: self._patch(NtpServer=self._new("ntp")),
                lambda: self._patch(KeyName=self._new("key")),
                lambda: self._patch(ComputeCount=self.draw.randint(1, MOST_COMPUTES)),
                self._mark_unhealthy,
            ]
        )
        write()
        self._let_the_other_client_finish()

    def race(self):
        """Our write is held in a proxy, while a colleague's command plans and writes."""
        ours = self._approved(self._any_command(without="update"))
        theirs = self._approved(self._membership_command())
        timing = self.draw.choice(["together", "while it runs", "after it"])
        self.log.append(f"race, the held write landing {timing}")
        before, rival = self.witness.servers(), []

        with Proxy(self.operator) as proxy, Proxy(self.colleague) as their_proxy:

            def hold(_request):
                began = self.operator.operations()
                rival.append(process := self.colleague.spawn(*theirs))
                landed = {
                    "together": lambda: their_proxy.writes,
                    "while it runs": lambda: self.operator.operations() > began,
                    "after it": lambda: False,
                }[timing]
                until(lambda: process.poll() is not None or landed(), 600)

            proxy.inject(hold, to=writes)
            result = self.operator(*ours, code=None)
            runs = [Run(ours, result.code, result.err, before)]
            runs += [self._ended(process, theirs, before) for process in rival]
        self.operator.settle()
        self._judge(*runs)

    # What the commands can be.

    def _any_command(self, without=None):
        kinds = {"deploy": 2, "replacing deploy": 4, "membership": 6, "update": 1}
        kinds.pop(without, None)
        match self.draw.choices(list(kinds), list(kinds.values()))[0]:
            case "deploy":
                return (*DEPLOY, "-P", f"NtpServer={self._new('ntp')}")
            case "replacing deploy":
                return self._replacing_deploy()
            case "membership":
                return self._membership_command()
        return ("update", "--batch-size", str(self.draw.randint(1, 3)))

    def _replacing_deploy(self):
        match self.draw.choice(["key", "key", "image", "root template", "role", "role"]):
            case "key":
                return (*DEPLOY, "-P", f"KeyName=key-{self.draw.randint(1, 3)}")
            case "image":
                return (*DEPLOY, "-P", f"Image={self._new('image')}")
            case "root template":
                self.site = replace(self.site, rack=self.site.rack + 1)
            case "role":
                self.site = replace(self.site, controller=not self.site.controller)
        self.site.write(self.operator)
        return DEPLOY

    def _membership_command(self):
        nodes = sorted(self.witness.servers())
        computes = [node for node in nodes if "compute" in node]
        commands = [("node", "replace", node, "--yes") for node in self._one_of(nodes)]
        if len(computes) < MOST_COMPUTES:
            commands.append(("scale", "Compute=+1"))
        if len(computes) > 1:
            commands += [("node", "delete", node, "--yes") for node in self._one_of(computes)]
            commands.append(("scale", "Compute=-1"))
        if len(computes) > 2:
            commands.append(("node", "delete", *computes[:2], "--yes"))
        return self.draw.choice(commands)

    def _approved(self, words):
        """The command, with the approvals that its plan asks for."""
        said = self.operator(*words, "--dry-run", code=None)
        asked = re.findall(r"--allow-destroy (\S+)", said.err)
        if words[0] == "node":  # which leaves out the advice
            asked = [n for n, verb in Run(words, 0, said.out).plan.items() if verb != "add"]
        return (*words, *(word for name in asked for word in ("--allow-destroy", name)))

    # Running them.

    def _run(self, words):
        """Run it as typed. If it is refused for want of approval, give that, and run it again."""
        for _attempt in range(2):
            before = self.witness.servers()
            result = self.operator(*words, code=None)
            self._judge(run := Run(words, result.code, result.err, before))
            if not (advice := re.search("To go ahead, add: (.*)", result.err)):
                break
            words = (*words, *advice[1].split())
        return run

    def _run_and_interrupt(self, words, interrupt):
        words, before = self._approved(words), self.witness.servers()
        began = self.operator.operations() if self.operator.has_stack() else 0
        moment = len(self.witness.ledger()) + self.draw.randrange(5)
        with self._faulty(words, HANG, "hangs"):
            process = self.operator.spawn(*words)
            until(lambda: process.poll() is not None or self._has_begun(began), 600)
            self._idle_until(lambda: len(self.witness.ledger()) >= moment)
            interrupt()
        self._judge(replace(self._ended(process, words, before), operations_before=began))

    def _ended(self, process, words, before):
        _, said = process.communicate(timeout=600)
        assert "has a bug" not in said, said
        return Run(words, process.returncode, said, before)

    def _judge(self, *runs):
        for run in runs:
            self.log.append(f"$ {' '.join(run.words)}\n{run.said}exit {run.code}\n")
            self.tally[f"exit {run.code}"] += 1
            self.witness.saw(run)
        self.witness.check_harms(heat_is_quiet=False)
        for run in runs:
            if run.code == 0:
                self.witness.check_success(run)

    def _cancel(self):
        result = self.colleague("cancel", code=None)
        self.log.append(f"$ cancel\n{result.err}exit {result.code}\n")

    def _patch(self, **values):
        self.log.append(f"another client sets {values}")
        self.witness.saw_another_client()
        operator, environment = self.operator, {"parameter_defaults": values}
        began = operator.operations()
        with contextlib.suppress(HTTPException):  # the legacy engine refuses while it is busy
            operator.heat.stacks.update(operator.stack, existing=True, environment=environment)
            until(lambda: operator.operations() > began)

    def _let_the_other_client_finish(self):
        """Its update stops at any hook that our last package update left, and is then cancelled."""
        operator = self.operator

        def is_paused():
            events = operator.heat.events.list(operator.stack, nested_depth=2, sort_dir="desc")
            current = takewhile(lambda event: event.resource_name != operator.stack, events)
            return any("paused until Hook" in event.resource_status_reason for event in current)

        def has_ended():
            time.sleep(0.5)
            if (running := operator.status().endswith("IN_PROGRESS")) and is_paused():
                self._cancel()
            return not running

        until(has_ended, 600)
        # A worker of the operation that it superseded can outlive it, and can even delete a role.
        newest = None
        while newest != (newest := self._newest_event()):
            time.sleep(2)

    def _newest_event(self):
        events = self.operator.heat.events
        return events.list(self.operator.stack, nested_depth=2, sort_dir="desc", limit=1)[0].id

    def _mark_unhealthy(self):
        rows = self.operator.heat.resources.list(self.operator.stack, nested_depth=2)
        members = [row for row in rows if row.resource_name.isdigit() and row.physical_resource_id]
        for member in self._one_of(sorted(members, key=lambda row: row.links[0]["href"])):
            self.log.append(f"another client marks the server of {member.links[0]['href']}")
            with contextlib.suppress(HTTPException):  # Heat refuses while the resource is busy
                mark = self.operator.heat.resources.mark_unhealthy
                mark(member.physical_resource_id, "Server", True, "It does not answer.")

    @contextlib.contextmanager
    def _faulty(self, words, fault, trouble):
        """One node has the fault, or every node that the command could add."""
        names = sorted(self.witness.servers())
        new = [f"{self.operator.stack}-compute-{index}" for index in range(12)]
        new = [name for name in new if name not in names]
        adds = words[:2] in (("scale", "Compute=+1"), ("node", "replace")) or not names
        victims = new if adds and self.draw.random() < 0.7 else self._one_of(names)
        self.log.append(f"{'a new node' if victims is new else victims} {trouble}")
        for victim in victims:
            self.operator.sandbox.set_fault(victim, fault)
        try:
            yield
        finally:
            for victim in victims:
                self.operator.sandbox.clear_faults(victim)

    # Between steps.

    def _between_steps(self, *, patient):
        """After a failure Heat goes on in other nested stacks, and not everyone waits for that."""
        if patient:
            self._idle_until(self._heat_is_quiet)
        self.witness.check_harms(heat_is_quiet=self._heat_is_quiet())

    def _settle(self):
        named = []
        for _attempt in range(4):
            self._between_steps(patient=True)
            run = self._run((*DEPLOY, *named))
            if run.code == 0:
                return
            named += run.said.partition("rebuild it with: ")[2].partition("\n")[0].split()
            for owner, name in re.findall(r"resource mark unhealthy (\S+) (\S+)", run.said):
                self.operator.heat.resources.mark_unhealthy(owner, name, True, "")
            if "overcloudctl cancel" in run.said:
                self._cancel()
        raise Violation("following the commands' advice does not settle the stack")

    def _heat_is_quiet(self):
        running = self.operator.heat.stacks.list(
            show_nested=True, filters={"status": "IN_PROGRESS"}
        )
        return not any(each.stack_name.startswith(self.operator.stack) for each in running)

    def _has_begun(self, operations_before):
        return self.operator.has_stack() and self.operator.operations() > operations_before

    def _idle_until(self, condition):
        """Until the condition holds, or nothing has happened to any node for a second or two."""
        entries, since = len(self.witness.ledger()), time.monotonic()
        while not condition() and time.monotonic() - since < 2:
            time.sleep(0.25)
            if (now := len(self.witness.ledger())) != entries:
                entries, since = now, time.monotonic()

    def _one_of(self, choices):
        return [self.draw.choice(choices)] if choices else []

    def _new(self, kind):
        self._serial += 1
        return f"{kind}-{self._serial}.example"
