"""A set whose root says nothing of its nodes, and a harvest when something is wrong."""

import json

import pytest

from overcloudctl.sandbox import Fault
from tests.driver import contents
from tests.proxy import Proxy, Reply

PASSWORD = "never-in-an-error"
# Heat's error names the key that is missing, which here is the password.
FRAGILE_OUTPUT = """\
  Fragile:
    value:
      yaql:
        expression: "switch($.data.ntp = 'break' => dict(a => 1)[$.data.key], true => 1)"
        data: {ntp: {get_param: NtpServer}, key: {get_param: AdminPassword}}
"""


@pytest.fixture(scope="module")
def stack(new_operator):
    operator = new_operator()
    operator.copy_tiny_set()
    with (operator.cwd / "set/overcloud.j2.yaml").open("a") as root:
        root.write(FRAGILE_OUTPUT)
    operator.deploy_tiny("-P", f"AdminPassword={PASSWORD}")
    yield operator
    operator("delete", "--yes", "--no-wait")


def hosts_of(operator):
    return "".join("{ip_address} {hostname}\n".format(**node) for node in operator.nodes())


def test_the_members_give_what_the_root_does_not(stack):
    stack.write("plain/swift-devices", "r1z1-192.0.2.1:%PORT%/d1\n")
    stack("harvest", "--output-dir", "plain")
    files = contents(stack.cwd / "plain")
    assert sorted(files) == ["hosts", "inventory.yaml", "nodes.json", "outputs.json"]
    assert files["hosts"].decode() == hosts_of(stack) != ""
    assert "has no Swift devices" in stack("swift-devices", code=2).err
    assert "has no credentials" in stack("credentials", code=2).err


def test_another_stacks_harvest_is_not_overwritten(stack):
    stack.write("theirs/nodes.json", '{"format": 1, "stack": "staging", "nodes": []}')
    before = contents(stack.cwd / "theirs")
    for words in (["harvest"], ["scale", "Compute=+1"]):
        assert "of stack staging" in stack(*words, "--output-dir", "theirs", code=2).err
    assert contents(stack.cwd / "theirs") == before


def test_a_directory_that_cannot_be_written_stops_a_change_before_it_begins(stack):
    stack.write("file", "")
    before = stack.operations()
    result = stack("scale", "Compute=+1", "--output-dir", "file/out", code=2)
    assert "file is not a directory" in result.err
    assert stack.operations() == before


def test_a_broken_output_is_an_error_and_the_earlier_files_stay(stack):
    stack("harvest", "--output-dir", "out")
    before = contents(stack.cwd / "out")

    deploy = stack("deploy", "-P", "NtpServer=break", "--output-dir", "out", code=1).err
    assert "The operation itself succeeded" in deploy
    assert "overcloudctl harvest --output-dir out --sandbox" in deploy
    assert contents(stack.cwd / "out") == before

    shown, listed = (
        stack("output", "show", "Fragile", code=1),
        stack("output", "list", "-f", "json"),
    )
    assert shown.out == ""
    assert [each["key"] for each in listed.json if each["error"]] == ["Fragile"]
    for text in (deploy, shown.err, listed.out):
        assert "******" in text
        assert PASSWORD not in text

    assert "Fragile is broken" in stack("harvest", "--output-dir", "out", "--partial").err
    outputs = json.loads((stack.cwd / "out/outputs.json").read_text())["outputs"]
    assert sorted(outputs) == ["Ntp", "PasswordDigest"]
    stack("deploy", "--unset-parameter", "NtpServer", "--skip-deploy-identifier")


def test_losing_the_cloud_after_a_change_does_not_claim_that_nothing_changed(stack):
    stack_id = stack.heat.stacks.get(stack.stack, resolve_outputs=False).id
    with Proxy(stack) as proxy:
        # Only the request for the outputs has nothing after the id.
        proxy.inject(Reply(403), to=lambda request: request.path.endswith(stack_id))
        result = stack("scale", "Controller=0", "--output-dir", "lost", code=4)
    assert "The operation itself succeeded" in result.err
    assert not (stack.cwd / "lost").exists()


def test_a_stack_that_changes_while_it_is_read_is_refused(stack):
    def update(_):
        stack.heat.stacks.update(stack.stack, existing=True, tags="another-client")

    with Proxy(stack) as proxy:
        proxy.inject(update, to=lambda request: request.path.endswith("/environment"))
        result = stack("hosts", code=3)
    stack.settle()
    assert "changed while it was being read" in result.err
    assert result.out == ""


def test_a_busy_stack_is_refused_and_a_failed_one_needs_partial(stack):
    doomed, before = f"{stack.stack}-compute-1", hosts_of(stack)
    stack.sandbox.set_fault(doomed, Fault(fail_boot=True, delay=3600))
    stack("scale", "Compute=2", "--no-wait")
    assert "is busy" in stack("hosts", "--partial", code=3).err
    stack.sandbox.set_fault(doomed, Fault(fail_boot=True))  # which ends the delay
    stack("wait", code=1)

    refused = stack("harvest", "--output-dir", "failed", code=3)
    assert "UPDATE_FAILED" in refused.err
    assert not (stack.cwd / "failed").exists()
    partial = stack("hosts", "--partial")
    assert partial.out == before
    assert "Compute/1 has not come up" in partial.err
    assert "may be out of date" in stack("output", "show", "Ntp").err

    stack.sandbox.clear_faults(doomed)
    stack("scale", "Compute=2", "--output-dir", "mended")
    assert (stack.cwd / "mended/hosts").read_text() == hosts_of(stack)
    assert doomed in hosts_of(stack)


def test_a_machines_own_hosts_file_is_not_overwritten(operator):
    hosts = operator.write("etc/hosts", "127.0.0.1 localhost\n")
    assert "hosts --write" in operator.deploy_tiny("--output-dir", "etc", code=2).err
    assert hosts.read_text() == "127.0.0.1 localhost\n"
