"""The sandbox as a process, and its commands. These tests have a sandbox of their own."""

import logging
import os
import subprocess
import sys

import pytest
from heatclient.exc import HTTPBadRequest

from overcloudctl.errors import InputError
from overcloudctl.sandbox import Fault
from overcloudctl.sandbox.daemon.containment import ValuelessFormatter
from tests.driver import Operator, until

CATALOG = "[simulation]\nflavors = e, f\nimages = i\nkey_pairs = k\n"


@pytest.fixture
def owner(tmp_path):
    (tmp_path / "sandbox").mkdir()
    owner = Operator(tmp_path, tmp_path / "sandbox", "life")
    yield owner
    owner.sandbox.stop()


def template(*hostnames):
    def server(name):
        return {
            "type": "OS::Nova::Server",
            "properties": {"name": name, "image": "i", "flavor": "f", "key_name": "k"},
        }

    return {"heat_template_version": "wallaby", "resources": {n: server(n) for n in hostnames}}


def test_a_life_from_a_racing_start_through_a_restart_to_a_reset(owner):
    racers = [owner.spawn("sandbox", "start", "-f", "value", "-c", "pid") for _ in range(2)]
    pids = {racer.communicate()[0].strip() for racer in racers}
    first = owner("sandbox", "status", "-f", "json").json
    assert (first["running"], pids) == (True, {str(first["pid"])})

    owner("sandbox", "fault", "slow", "--delay", "3600")
    owner.heat.stacks.create(stack_name="life", template=template("quick"))
    assert owner.settle() == "CREATE_COMPLETE"
    owner.heat.stacks.update("life", template=template("quick", "slow"))
    until(lambda: owner.heat.resources.list("life", filters={"status": "IN_PROGRESS"}))
    until(lambda: owner.heat.resources.get("life", "slow").physical_resource_id)
    owner("sandbox", "stop")
    stopped = owner("sandbox", "status", "-f", "json").json
    assert [stopped[key] for key in ("running", "endpoint", "clouds_yaml")] == [False, None, None]

    owner("sandbox", "fault", "slow", "--clear")
    settings = owner.state / "sandbox" / "heat.conf"
    settings.write_text("[DEFAULT]\nmax_resources_per_stack = 2\n" + CATALOG)
    assert owner("sandbox", "start", "-f", "json").json["endpoint"] == first["endpoint"]
    assert owner.status() == "UPDATE_IN_PROGRESS"  # as when a real engine has died
    assert "UPDATE_FAILED" in owner("cancel").out
    owner.heat.stacks.update("life", template=template("quick", "slow"))
    assert owner.settle() == "UPDATE_COMPLETE"
    assert [(e["node"], e["event"]) for e in owner.ledger()] == [
        ("quick", "created"),
        ("slow", "created"),
    ]
    assert owner("sandbox", "ledger", "--stack", "another", "-f", "json").json == []
    with pytest.raises(HTTPBadRequest, match="Maximum resources per stack exceeded"):
        owner.heat.stacks.create(stack_name="large", template=template("a", "b", "c"))
    for name in ("flavor", "image", "key_name"):
        wrong = template("a")
        wrong["resources"]["a"]["properties"][name] = "unlisted"
        with pytest.raises(HTTPBadRequest, match="unlisted"):
            owner.heat.stacks.create(stack_name="wrong", template=wrong)
    owner.write("site.yaml", "parameter_defaults:\n  Flavor: big\n  Image: i\n  KeyName: k\n")
    refusal = owner.deploy_tiny("--stack", "wrong", "-e", "site.yaml", code=2).err
    assert refusal == "site.yaml:2: Flavor: the cloud has no flavor big. It has: e, f.\n"

    owner("sandbox", "reset")
    assert not owner.sandbox.status().running
    assert owner.ledger() == []
    assert not list(settings.parent.rglob("*.db"))
    assert settings.exists()


@pytest.mark.slow
def test_an_update_and_a_delete_that_outlived_their_engine_are_finished(owner):
    def stall(*words):
        owner(*words, "--no-wait")
        until(lambda: any(row.status == "IN_PROGRESS" for row in deployments()))
        owner("sandbox", "stop")
        owner("sandbox", "fault", "life-compute-0", "--clear")
        assert "IN_PROGRESS" in owner("wait", "--timeout", 0.02, code=4).err

    def deployments():
        return owner.heat.software_deployments.list()

    node = owner.copy_tiny_set() / "node.yaml"
    actions = "name: Configure\n      actions: [CREATE, UPDATE, DELETE]"
    node.write_text(node.read_text().replace("name: Configure", actions))
    owner.deploy_tiny()
    servers = owner.server_ids()

    owner("sandbox", "fault", "life-compute-0", "--delay", 3600)
    stall("deploy")
    assert "overcloudctl cancel" in owner("deploy", code=3).err
    owner("cancel")
    owner("deploy")
    assert owner.server_ids() == servers

    owner("sandbox", "fault", "life-compute-0", "--delay", 3600)
    stall("delete", "--yes")
    assert "begin it again: overcloudctl delete" in owner("cancel", code=3).err
    assert "DELETE_COMPLETE" in owner("delete", "--yes").out
    assert owner.ledger()[-1]["event"] == "deleted"


def test_a_start_that_fails_names_the_log(owner):
    (owner.state / "sandbox" / "heat.conf").write_text("no section\n")
    log = owner.state / "sandbox" / "heat.log"
    assert str(log) in owner("sandbox", "start", code=5).err
    assert "heat.conf" in log.read_text()
    assert not owner.sandbox.status().running


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[DEFAULT]\nmax_template_size = 1\n", {}),
        ("[DEFAULT]\na = 1\n[simulation]\nimages = a, b c,\n", {"image": ["a", "b c"]}),
        ("\ufeff[Simulation]\r\nKey_Pairs =\r\n", {"keypair": []}),
    ],
)
def test_the_catalog_is_read_as_it_is_typed(owner, text, expected):
    (owner.state / "sandbox" / "heat.conf").write_text(text)
    assert owner.sandbox.catalog() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [("[simulation]\nflavor = a\n", "no option flavor"), ("flavors = a\n", "heat.conf:1: ")],
)
def test_a_mistake_in_the_catalog_is_named(owner, text, message):
    (owner.state / "sandbox" / "heat.conf").write_text(text)
    with pytest.raises(InputError, match=message):
        owner.sandbox.catalog()


def test_stop_does_not_believe_a_pid_that_a_crash_left(owner):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (owner.state / "sandbox" / "daemon.lock").write_text(str(bystander.pid))
        owner("sandbox", "stop")
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_a_directory_from_a_newer_version_is_left_alone(owner):
    access = owner.state / "sandbox" / "access.json"
    access.write_text('{"format": 2}')
    assert "newer overcloudctl" in owner("sandbox", "start", code=2).err
    assert access.read_text() == '{"format": 2}'


def test_without_the_extra_it_says_what_to_install(owner):
    hide_heat = "import sys; sys.modules['heat'] = None"
    start = "from overcloudctl.cli.main import main; sys.exit(main(['sandbox', 'start']))"
    result = subprocess.run(
        [sys.executable, "-c", f"{hide_heat}; {start}"],
        env=os.environ | owner.environ,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "pip install '.[sandbox]'" in result.stderr


def test_a_nodes_faults_add_up(owner):
    owner("sandbox", "fault", "n0", "--fail-deployment", "Step")
    owner("sandbox", "fault", "n0", "--delay", "2.5")
    owner("sandbox", "fault", "n1", "--fail-boot")
    owner("sandbox", "fault", "n1", "--clear")
    expected = Fault(fail_deployment=True, deployment="Step", delay=2.5)
    assert owner.sandbox.faults() == {"n0": expected}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Give either"),
        (["--clear", "--fail-boot"], "Give either"),
        (["--stderr", "oops"], "add --fail-deployment"),
        (["--fail-deployment", "--status-code", "0"], "1 to 255"),
        (["--delay", "-1"], "0 or more"),
        (["--delay", "nan"], "0 or more"),
    ],
)
def test_a_fault_that_makes_no_sense_is_refused(owner, options, message):
    assert message in owner("sandbox", "fault", "n0", *options, code=2).err
    assert owner.sandbox.faults() == {}


@pytest.mark.parametrize(
    ("message", "arguments"), [("bad value %s", ("hunter2",)), ("hunter2", ())]
)
def test_the_log_says_where_but_never_with_what(message, arguments):
    secret = "hunter2"
    with pytest.raises(KeyError) as caught:
        {}[secret]
    failure = (caught.type, caught.value, caught.tb)
    record = logging.LogRecord("heat.engine", logging.ERROR, "", 7, message, arguments, failure)
    text = ValuelessFormatter().format(record)
    assert secret not in text
    assert "heat.engine:7" in text
    assert text.endswith("KeyError")
