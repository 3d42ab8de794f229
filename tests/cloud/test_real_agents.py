"""The bundled set on nodes that poll Heat and run its scripts. The tests are steps, in order."""

import time

import pytest

from tests.cloud.agents import CONFIGURED, FAIL, Fleet, why_unavailable
from tests.driver import until
from tests.hosts.packages import installed_version

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_threads")]


@pytest.fixture(scope="module")
def operator(operator_for):
    return operator_for("member")


@pytest.fixture(scope="module")
def fleet(plane, nodes, operator, tmp_path_factory):
    if reason := why_unavailable():
        pytest.skip(reason)
    fleet = Fleet(plane, operator.stack, tmp_path_factory.mktemp("disk"))
    with nodes.silent():  # so every signal comes from an agent
        yield fleet
        operator("delete", "--yes", code=None)
    fleet.power_off(plane.processes.logs)


@pytest.fixture(scope="module")
def run(operator, fleet):
    """Runs a command, and boots the servers that it makes. Returns all that it printed."""

    def run(*words, code=0):
        output = operator.cwd / "output"
        with output.open("w") as stream:
            command = operator.spawn(*words, "--timeout", "10", stdout=stream, stderr=stream)
            while command.poll() is None:
                fleet.boot_new_servers()
                time.sleep(2)
        assert command.returncode == code, output.read_text()
        return output.read_text()

    return run


def configured(fleet):
    """How often each node's configure program has run, by the end of its hostname."""
    runs = {name: node.read(CONFIGURED).splitlines() for name, node in fleet.nodes.items()}
    assert all(line.endswith(f" {name}") for name, lines in runs.items() for line in lines)
    return {name.partition("-")[2]: len(lines) for name, lines in runs.items()}


def test_deploy(run, fleet, operator):
    # BlockStorage has a wait condition, which configure.sh signals.
    run("deploy", "--count", "Compute=0", "--count", "BlockStorage=1")
    assert configured(fleet) == {"controller-0": 1, "blockstorage-0": 1}
    assert {installed_version(node) for node in fleet.nodes.values()} == {"1"}
    for node in fleet.nodes.values():
        for row in operator.nodes():
            assert f"{row['ip_address']} {row['hostname']}." in node.read("/etc/hosts")


def test_scale_out(run, fleet, operator):
    run("scale", "Compute=1")
    assert configured(fleet) == {"controller-0": 1, "blockstorage-0": 1, "compute-0": 1}
    controller = fleet.nodes[f"{operator.stack}-controller-0"]
    until(lambda: f"{operator.stack}-compute-0" in controller.read("/etc/hosts"))


def test_package_update(run, fleet):
    run("update")
    assert [installed_version(node) for node in fleet.nodes.values()] == ["2", "2", "2"]
    assert configured(fleet) == {"controller-0": 2, "blockstorage-0": 2, "compute-0": 2}


def test_a_failing_step_is_reported_and_can_be_retried(run, fleet, operator):
    node = fleet.nodes[f"{operator.stack}-blockstorage-0"]
    before = configured(fleet)["blockstorage-0"]
    node.write(FAIL)
    assert f"told to fail on {node.hostname}" in run("deploy", code=1)
    node.remove(FAIL)
    run("deploy")
    assert configured(fleet)["blockstorage-0"] == before + 1
