"""The simulated nodes and networks, seen through plain heatclient and the ledger."""

import copy
import http.client
import ipaddress
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from heatclient.exc import HTTPBadRequest

from tests.driver import until


def server(name, **more):
    properties = {
        "name": name,
        "image": "one",
        "flavor": "small",
        "user_data_format": "SOFTWARE_CONFIG",
        "software_config_transport": "POLL_SERVER_HEAT",
    }
    return {"type": "OS::Nova::Server", "properties": properties | more}


def deployment(**more):
    properties = {"server": {"get_resource": "node"}, "config": {"get_resource": "config"}}
    return {"type": "OS::Heat::SoftwareDeployment", "properties": properties | more}


def neutron(kind, **properties):
    return {"type": f"OS::Neutron::{kind}", "properties": properties}


CONFIG = {
    "type": "OS::Heat::SoftwareConfig",
    "properties": {
        "config": "true",
        "outputs": [{"name": "answer"}, {"name": "trouble", "error_output": True}],
    },
}


class Stack:
    def __init__(self, operator):
        self.operator, self.heat, self.name = operator, operator.heat, operator.stack
        self.node = f"{self.name}-0"
        self.id = None
        self._seen = 0

    def send(self, resources, **outputs):
        template = {
            "heat_template_version": "wallaby",
            "resources": resources,
            "outputs": {key: {"value": {"get_attr": path}} for key, path in outputs.items()},
        }
        if self.id:
            self.heat.stacks.update(self.id, template=template)
        else:
            self.id = self.heat.stacks.create(stack_name=self.name, template=template)["stack"][
                "id"
            ]

    def apply(self, resources, **outputs):
        self.send(resources, **outputs)
        return self.operator.settle()

    def delete(self):
        self.heat.stacks.delete(self.id)
        return until(lambda: "PROGRESS" not in (s := self.show().stack_status) and s)

    def show(self):
        return self.heat.stacks.get(self.id)

    def outputs(self):
        return {output["output_key"]: output["output_value"] for output in self.show().outputs}

    def news(self, *fields):
        """The ledger's entries since the last call."""
        entries = self.operator.ledger()[self._seen :]
        self._seen += len(entries)
        return [" ".join(str(entry[field]) for field in fields).strip() for entry in entries]

    def fault(self, *options):
        self.operator("sandbox", "fault", self.node, *options)


@pytest.fixture
def stack(operator):
    stack = Stack(operator)
    yield stack
    stack.fault("--clear")
    if stack.id and stack.show().stack_status != "DELETE_COMPLETE":
        assert stack.delete() == "DELETE_COMPLETE"


def test_heats_own_rules_decide_what_happens_to_a_server(stack):
    steps = [
        ({}, ["created"]),
        ({"metadata": {"rack": "4"}}, []),
        ({"flavor": "large"}, ["resized"]),
        ({"image": "two"}, ["rebuilt"]),
        ({"user_data": "a"}, ["created", "deleted"]),
        ({"user_data": "b", "user_data_update_policy": "IGNORE"}, []),
        ({"user_data": "c", "user_data_update_policy": "REBUILD"}, ["rebuilt"]),
        ({"image": "three", "image_update_policy": "REPLACE"}, ["created", "deleted"]),
        ({"flavor": "huge", "flavor_update_policy": "REPLACE"}, ["created", "deleted"]),
        ({"key_name": "other"}, ["created", "deleted"]),
    ]
    properties = {"networks": [{"port": {"get_resource": "port"}}]}
    for change, expected in steps:
        properties |= change
        resources = {
            "port": neutron("Port", network="ctlplane"),
            "node": server(stack.node, **properties),
        }
        status = stack.apply(
            resources,
            port=["port", "fixed_ips", 0, "ip_address"],
            node=["node", "networks", "ctlplane", 0],
        )
        assert (status.partition("_")[2], stack.news("event")) == ("COMPLETE", expected), change
        addresses = stack.outputs()
        assert addresses["node"] == addresses["port"]
        assert ipaddress.ip_address(addresses["node"]).is_loopback


def test_ports_get_addresses_by_neutrons_rules(stack):
    net = {"get_resource": "net"}
    pool = [{"start": "127.9.0.5", "end": "127.9.0.6"}]
    resources = {
        "net": neutron("Net"),
        "v4": neutron("Subnet", network=net, cidr="127.9.0.0/24", allocation_pools=pool),
        "v6": neutron("Subnet", network=net, cidr="fd00:9::/64", ip_version=6),
        "any": neutron("Port", network=net),
        "exact": neutron("Port", network=net, fixed_ips=[{"ip_address": "127.9.0.77"}]),
    }
    outputs = {"any": ["any", "fixed_ips"], "subnets": ["any", "subnets"]}
    assert stack.apply(resources, exact=["exact", "fixed_ips"], **outputs) == "CREATE_COMPLETE"
    found = stack.outputs()
    v4, v6 = (ipaddress.ip_address(ip["ip_address"]) for ip in found["any"])
    assert str(v4) in ("127.9.0.5", "127.9.0.6")
    assert 2 <= int(v6) - int(ipaddress.ip_address("fd00:9::")) < 1002
    assert [ip["ip_address"] for ip in found["exact"]] == ["127.9.0.77"]
    assert [subnet["cidr"] for subnet in found["subnets"]] == ["127.9.0.0/24", "fd00:9::/64"]

    resources["rival"] = copy.deepcopy(resources["exact"])
    assert stack.apply(resources) == "UPDATE_FAILED"
    assert "127.9.0.77 is already allocated" in stack.show().stack_status_reason

    rival = resources.pop("rival")
    del resources["exact"]
    assert stack.apply(resources) == "UPDATE_COMPLETE"
    assert stack.apply(resources | {"rival": rival}) == "UPDATE_COMPLETE"

    more = {name: neutron("Port", network=net) for name in ("second", "third")}
    assert stack.apply(resources | more) == "UPDATE_FAILED"
    assert "No more IP addresses" in stack.show().stack_status_reason

    entries = stack.operator("sandbox", "ledger", "--networks", "-f", "json").json
    events = [entry["event"] for entry in entries if entry["detail"] == "127.9.0.77"]
    assert events[:3] == ["created", "deleted", "created"]


@pytest.mark.parametrize(
    ("polling", "signal"),
    [
        ("POLL_SERVER_HEAT", "HEAT_SIGNAL"),
        ("POLL_SERVER_CFN", "CFN_SIGNAL"),
        ("POLL_TEMP_URL", "TEMP_URL_SIGNAL"),
        ("ZAQAR_MESSAGE", "ZAQAR_SIGNAL"),
    ],
)
def test_nodes_answer_over_any_transport(stack, polling, signal):
    handle = {"type": "OS::Heat::WaitConditionHandle", "properties": {"signal_transport": signal}}
    wait = {"handle": {"get_resource": "handle"}, "timeout": 60}
    resources = {
        "node": server(stack.node, software_config_transport=polling),
        "config": CONFIG,
        "handle": handle,
        "wait": {"type": "OS::Heat::WaitCondition", "properties": wait},
        "step": deployment(
            signal_transport=signal,
            actions=["CREATE", "DELETE"],
            input_values={"report_to": {"get_attr": ["handle", "signal"]}},
        ),
    }
    status = stack.apply(resources, answer=["step", "answer"], code=["step", "deploy_status_code"])
    assert status == "CREATE_COMPLETE"
    assert stack.outputs() == {"answer": "simulated answer", "code": 0}
    served = stack.heat.resources.metadata(stack.id, "node")
    assert [config["config"] for config in served["deployments"]] == ["true"]
    assert len(served["os-collect-config"]["collectors"]) == 3
    if polling == "POLL_TEMP_URL":
        path = urlsplit(served["os-collect-config"]["request"]["metadata_url"]).path
        assert re.fullmatch(r"/v1/AUTH_\w+/[^/]+/[^/]+", path)

    assert stack.delete() == "DELETE_COMPLETE"
    assert stack.news("event", "detail", "action") == [
        "created  None",
        "deployment step CREATE",
        "deployment step DELETE",
        "deleted  None",
    ]


def test_a_named_deployment_fails_until_the_fault_is_cleared(stack):
    group = {"servers": {"0": {"get_resource": "node"}}, "config": {"get_resource": "config"}}
    resources = {
        "node": server(stack.node),
        "config": CONFIG,
        "quiet": deployment(signal_transport="NO_SIGNAL", name="Quiet"),
        "Step": {
            "type": "OS::Heat::SoftwareDeploymentGroup",
            "properties": group,
            "depends_on": "quiet",
        },
    }
    stack.fault("--fail-deployment", "Step", "--stderr", "disk full", "--status-code", "6")
    assert stack.apply(resources) == "CREATE_FAILED"
    assert stack.news("detail", "result", "status_code")[1:] == [
        "Quiet succeeded 0",
        "Step failed 6",
    ]
    server_id = stack.heat.resources.get(stack.id, "node").physical_resource_id
    deployments = stack.heat.software_deployments.list(server_id=server_id)
    (failed,) = (found for found in deployments if found.status == "FAILED")
    assert failed.output_values["deploy_stderr"] == "disk full"
    assert stack.heat.resources.get(stack.id, "quiet").attributes["server_id"] == server_id
    assert stack.heat.resources.get(stack.id, "config").attributes["config"] == "true"

    stack.fault("--clear")
    assert stack.apply(resources) == "UPDATE_COMPLETE"
    assert stack.news("detail", "result") == ["Step succeeded"]


@pytest.mark.parametrize("carrier", ["first boot", "deployment"])
def test_a_node_can_fail_its_wait_condition(stack, carrier):
    curl = {"get_attr": ["handle", "curl_cli"]}
    wait = {"handle": {"get_resource": "handle"}, "timeout": 60}
    resources = {
        "handle": {"type": "OS::Heat::WaitConditionHandle"},
        "wait": {"type": "OS::Heat::WaitCondition", "properties": wait},
    }
    if carrier == "first boot":
        resources["node"] = server(stack.node, user_data=curl)
        stack.fault("--fail-deployment", "handle", "--stderr", "no disk")
    else:
        step = deployment(signal_transport="NO_SIGNAL", input_values={"notify": curl})
        resources |= {"node": server(stack.node), "config": CONFIG, "step": step}
        stack.fault("--fail-deployment", "--stderr", "no disk")
    assert stack.apply(resources) == "CREATE_FAILED"
    assert "WaitConditionFailure: resources.wait: no disk" in stack.show().stack_status_reason


def test_a_server_that_failed_to_boot_is_replaced(stack):
    resources = {"node": server(stack.node)}
    stack.fault("--fail-boot")
    assert stack.apply(resources) == "CREATE_FAILED"
    assert "Went to status ERROR" in stack.show().stack_status_reason
    stack.fault("--clear")
    assert stack.apply(resources) == "UPDATE_COMPLETE"
    first, second, gone = stack.news("event", "server_id")
    assert gone == first.replace("created", "deleted")
    assert second.startswith("created")


def test_a_delay_holds_the_boot_and_each_deployment_until_it_is_cleared(stack):
    resources = {"node": server(stack.node), "config": CONFIG, "first": deployment()}
    stack.fault("--delay", "3600")
    stack.send(resources)
    assert until(lambda: stack.news("event")) == ["created"]
    assert stack.heat.resources.get(stack.id, "node").attributes["status"] == "BUILD"
    stack.fault("--clear")
    assert stack.operator.settle() == "CREATE_COMPLETE"
    assert stack.news("detail") == ["first"]

    stack.fault("--delay", "3600")
    stack.send(resources | {"second": deployment()})
    until(lambda: len(stack.heat.resources.metadata(stack.id, "node")["deployments"]) == 2)
    assert (stack.operator.status(), stack.news("detail")) == ("UPDATE_IN_PROGRESS", [])
    stack.fault("--clear")
    assert stack.operator.settle() == "UPDATE_COMPLETE"
    assert stack.news("detail") == ["second"]


def test_a_cancel_reaches_every_nested_stack(operator):
    node = f"{operator.stack}-compute-0"
    operator("sandbox", "fault", node, "--delay", "3600")
    operator.deploy_tiny("--no-wait")
    until(operator.ledger)
    operator("cancel")
    group = operator.heat.resources.get(operator.stack, "Compute").physical_resource_id
    member = operator.heat.resources.get(group, "0").physical_resource_id
    for nested in (group, member):
        until(lambda id=nested: operator.heat.stacks.get(id).stack_status == "CREATE_FAILED")
    operator("sandbox", "fault", node, "--clear")


def test_a_type_that_is_not_simulated_is_refused_at_validation(stack):
    with pytest.raises(HTTPBadRequest, match="simulates only"):
        stack.send({"router": neutron("Router")})


def test_heat_fetches_no_url(stack):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/stack.yaml"
        with pytest.raises(HTTPBadRequest, match="Could not retrieve template"):
            stack.heat.stacks.create(stack_name=stack.name, template_url=url)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_stock_client_works_with_the_clouds_yaml(stack):
    assert stack.apply({}) == "CREATE_COMPLETE"
    status = stack.operator("sandbox", "status", "-f", "json").json
    listed = subprocess.run(
        [sys.executable, "-m", "openstackclient.shell", "stack", "list", "-f", "json"],
        env=os.environ | {"OS_CLIENT_CONFIG_FILE": status["clouds_yaml"], "OS_CLOUD": "sandbox"},
        capture_output=True,
        check=True,
    )
    assert stack.name in [row["Stack Name"] for row in json.loads(listed.stdout)]
    assert Path(status["clouds_yaml"]).stat().st_mode & 0o777 == 0o600
    assert Path(status["directory"]).stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("headers", [{}, {"X-Auth-Token": "wrong"}, {"X-Auth-Token": "\xe9"}])
def test_a_request_without_the_token_gets_401(operator, headers):
    endpoint = urlsplit(operator.auth["endpoint"])
    connection = http.client.HTTPConnection(endpoint.netloc, timeout=60)
    connection.request("GET", f"{endpoint.path}/stacks", headers=headers)
    assert connection.getresponse().status == 401
    connection.close()
