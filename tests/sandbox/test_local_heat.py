"""``--local-heat``: the embedded Heat with nothing simulated."""

import json
import re
import stat
import urllib.error
import urllib.request

import pytest
from heatclient.exc import HTTPBadRequest

from overcloudctl.sandbox.local_types import LOCAL_TYPES
from tests.driver import contents
from tests.sandbox.existing_hosts import with_existing_hosts


@pytest.fixture
def operator(local_operator):
    return with_existing_hosts(local_operator)


def with_prelude(operator, **resources):
    """The options for a deploy that has these resources too."""
    operator.write("prelude.yaml", {"heat_template_version": "wallaby", "resources": resources})
    return "-e", operator.write(
        "e.yaml", {"resource_registry": {"OS::Tiny::Prelude": "prelude.yaml"}}
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "transport", ["POLL_SERVER_CFN", "POLL_SERVER_HEAT", "POLL_TEMP_URL", "ZAQAR_MESSAGE"]
)
def test_existing_hosts_are_deployed_updated_and_deleted(operator, transport):
    operator.write_defaults("e.yaml", Transport=transport)
    operator.deploy_tiny("-e", "e.yaml")
    servers = operator.server_ids()
    assert list(servers) == [f"{operator.stack}-compute-0"]
    operator.deploy_tiny("-e", "e.yaml")
    assert operator.server_ids() == servers
    operator("delete", "--yes")
    assert not operator.has_stack()


def test_an_update_that_needs_a_signal_is_refused_and_the_stack_is_kept(operator):
    operator.deploy_tiny()
    refusal = operator.deploy_tiny("-P", "Signal=HEAT_SIGNAL", code=2).err
    assert "Compute/0/Configure is an OS::Heat::SoftwareDeployment, which waits" in refusal
    assert (operator.status(), operator.operations()) == ("CREATE_COMPLETE", 1)

    operator("wait")
    suggestion = operator("node", "delete", "Compute/0", "--no-wait", "--yes")
    assert "wait --local-heat" in suggestion.err


@pytest.mark.parametrize("command", ["plan", "deploy"])
def test_a_nova_server_is_refused_before_anything_is_created(local_operator, command):
    local_operator.copy_tiny_set()
    refusal = local_operator(command, "--templates", "set", "--count", "Compute=3", code=2).err
    assert "Compute/0/Server is an OS::Nova::Server, which needs a cloud" in refusal
    assert re.search(r"set/node\.yaml:\d+: Compute/0/Server", refusal)
    assert "The same goes for 2 more" in refusal
    assert "deployed-server-environment.yaml" in refusal
    assert not local_operator.has_stack()


def test_the_bundled_set_is_told_of_its_own_environment(local_operator):
    assert "add -e environments/existing-hosts.yaml" in local_operator("plan", code=2).err


GROUP = "OS::Heat::SoftwareDeploymentGroup"
ONE_SERVER = {"servers": {"0": "an id"}}


@pytest.mark.parametrize(
    ("resource", "objection"),
    [
        ({"type": "OS::Neutron::Net"}, "needs a cloud"),
        ({"type": "OS::Heat::SwiftSignalHandle"}, "needs a cloud"),
        ({"type": "OS::Mistral::Workflow"}, "needs a cloud"),
        ({"type": "OS::Heat::WaitCondition"}, "waits for a signal"),
        ({"type": GROUP, "properties": ONE_SERVER}, "waits for a signal"),
        ({"type": GROUP, "properties": {**ONE_SERVER, "signal_transport": "NO_SIGNAL"}}, None),
        ({"type": GROUP, "properties": {**ONE_SERVER, "actions": []}}, None),
        ({"type": GROUP, "properties": {"servers": {}}}, None),
        ({"type": "OS::Neutron::Net", "condition": False}, None),
    ],
)
def test_what_a_plan_refuses(operator, resource, objection):
    options = with_prelude(operator, Extra=resource)
    result = operator("plan", "--templates", "set", *options, code=None)
    assert (result.code == 2) == bool(objection), result.err
    assert not objection or f"Extra is an {resource['type']}, which {objection}" in result.err


def test_heat_itself_offers_no_other_type(operator):
    offered = {each.resource_type for each in operator.heat.resource_types.list()}
    hidden = {"OS::Heat::SoftwareDeployments", "OS::Heat::StructuredDeployments"}
    assert offered == LOCAL_TYPES - hidden
    template = {
        "heat_template_version": "wallaby",
        "resources": {"N": {"type": "OS::Neutron::Net"}},
    }
    with pytest.raises(HTTPBadRequest, match="the local Heat has no cloud"):
        operator.heat.stacks.create(stack_name=operator.stack, template=template)


def test_a_deployment_of_another_client_fails_and_is_not_answered(operator):
    deployment = {"type": "OS::Heat::SoftwareDeployment", "properties": {"server": "an id"}}
    template = {"heat_template_version": "wallaby", "resources": {"Step": deployment}}
    operator.heat.stacks.create(stack_name=operator.stack, template=template)
    assert operator.settle() == "CREATE_FAILED"
    assert "No node can signal" in operator.heat.stacks.get(operator.stack).stack_status_reason


def constrained(constraint):
    parameter = {"type": "string", "default": "any"}
    parameter["constraints"] = [{"custom_constraint": constraint}]
    return {"heat_template_version": "wallaby", "parameters": {"Name": parameter}}


@pytest.mark.parametrize("constraint", ["nova.flavor", "glance.image", "neutron.network"])
def test_a_name_that_only_a_cloud_could_look_up_is_accepted(operator, constraint):
    operator.heat.stacks.create(stack_name=operator.stack, template=constrained(constraint))
    assert operator.settle() == "CREATE_COMPLETE"


def test_a_constraint_that_needs_no_cloud_is_checked(operator):
    with pytest.raises(HTTPBadRequest, match="Invalid IP address"):
        operator.heat.stacks.create(stack_name=operator.stack, template=constrained("ip_addr"))


def test_it_is_private(operator):
    with pytest.raises(urllib.error.HTTPError, match="401"):
        urllib.request.urlopen(f"{operator.auth['endpoint']}/stacks")
    directory = operator.sandbox.status().directory
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in (directory, *directory.rglob("*"))}
    assert {path: oct(mode) for path, mode in modes.items() if mode & 0o077} == {}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["status", "--sandbox"], "--sandbox and --local-heat name two clouds"),
        (["status", "--os-cloud", "other"], "--local-heat and --os-cloud name two clouds"),
        (["sandbox", "reset"], "not for --local-heat"),
    ],
)
def test_it_is_not_mixed_up_with_another_cloud(operator, words, message):
    assert message in operator(*words, code=2).err


@pytest.mark.parametrize(
    ("access", "message"),
    [(None, "is missing"), ("{", "damaged"), (json.dumps({"format": 99}), "newer overcloudctl")],
)
def test_data_without_a_usable_key_is_left_untouched(new_local_operator, access, message):
    operator = new_local_operator(own=True)
    data = operator.state / "local-heat/data"
    data.mkdir()
    (data / "heat.db").write_text("stacks")
    if access:
        (data.parent / "access.json").write_text(access)
    error = operator("status", code=2).err
    assert message in error
    assert "backup" in error
    assert contents(data) == {"heat.db": b"stacks"}
