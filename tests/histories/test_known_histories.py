"""Histories that once cost a server, and that need an engine of their own."""

import re

import pytest

from overcloudctl.sandbox import Fault
from tests.driver import until
from tests.histories.sites import Site
from tests.histories.witness import Witness


def test_a_scale_on_the_legacy_engine_does_not_carry_out_the_deploy_that_failed(team_on):
    operator, colleague = team_on("legacy")
    controller, compute = f"{operator.stack}-controller-0", f"{operator.stack}-compute-0"
    Site().write(operator)
    operator.deploy_tiny("-P", "ComputeCount=1")
    server = Witness(operator).servers()[controller]
    Site(controller=False).write(operator)
    operator.sandbox.set_fault(compute, Fault(fail_deployment=True))
    operator("deploy", "--allow-destroy", controller, code=1)
    operator.sandbox.clear_faults(compute)

    said = colleague("scale", "Compute=+1").err

    assert "add 1 node" in said
    assert controller not in said.partition("\nConfiguration\n")[0]
    assert Witness(operator).servers().get(controller) == server


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["legacy", "convergence"])
def test_every_old_server_is_planned_after_the_engine_died_in_a_replacement(team_on, engine):
    operator, colleague = team_on(engine, restarts=True)
    witness = Witness(operator)
    Site(ordered=False).write(operator)
    operator.deploy_tiny()
    old = witness.servers()
    for node in old:
        operator.sandbox.set_fault(node, Fault(delay=600))
    operator("deploy", "-P", "KeyName=other", "--allow-destroy", "*", "--no-wait")
    until(lambda: all(len(ids) == 2 for ids in witness.servers().values()))
    operator.sandbox.stop()
    operator.sandbox.start()
    operator("cancel")
    for node in old:
        operator.sandbox.clear_faults(node)

    colleague("scale", "Compute=+1", code=3)
    planned = colleague("scale", "Compute=+1", "--dry-run", "-f", "json").json["nodes"]
    assert {n["hostname"]: set(n["old_servers"]) for n in planned if n["change"] != "add"} == old


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["legacy", "convergence"])
@pytest.mark.parametrize(("path", "lost"), [(("Compute",), (0, 1)), (("Compute", "1"), (1,))])
def test_the_advice_repairs_a_stack_whose_nested_stack_was_deleted(team_on, engine, path, lost):
    operator, _ = team_on(engine)
    witness, lost = Witness(operator), [f"{operator.stack}-compute-{index}" for index in lost]
    Site().write(operator)
    operator.deploy_tiny()
    old, nested = witness.servers(), operator.physical_id(*path)
    operator.heat.stacks.delete(nested)
    until(lambda: operator.heat.stacks.get(nested).stack_status == "DELETE_COMPLETE")
    deploy = ("deploy", "-P", "ComputeCount=2", "-P", "NtpServer=other.example")

    said = operator(*deploy, code=1).err
    ((owner, name),) = re.findall(r"openstack stack resource mark unhealthy (\S+) (\S+)", said)
    operator.heat.resources.mark_unhealthy(owner, name, True, "")
    planned = operator.plan(*deploy[1:])["nodes"]
    operator(*deploy, "--allow-destroy", "*-compute-1")

    now = witness.servers()
    assert now.keys() == old.keys()
    assert [node for node in sorted(now) if now[node] != old[node]] == lost
    assert [node["hostname"] for node in planned] == lost
