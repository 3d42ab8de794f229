"""The bundled set as it comes: one controller, one compute node, and no environment file."""

import json

import pytest
import yaml

from tests.starter.snapshot import SECRET_ENDINGS, Snapshot


@pytest.fixture(scope="module")
def owner(new_operator):
    operator = new_operator()
    operator("deploy")
    yield operator
    operator.heat.stacks.delete(operator.stack)


@pytest.fixture(scope="module")
def cloud(owner):
    return Snapshot(owner)


@pytest.fixture(scope="module")
def virtual_ips(owner):
    ports = {entry.name: entry.detail for entry in owner.sandbox.network_ledger()}
    return {kind: ports[f"{owner.stack}-{kind}-vip"] for kind in ("control", "public")}


def test_nodes_describes_every_node_and_every_role(cloud):
    created = {e["node"]: e["server_id"] for e in cloud.ledger if e["event"] == "created"}
    name, address = f"{cloud.stack}-compute-0", cloud["Compute/0"].address
    nodes = cloud.outputs["Nodes"]

    assert set(created) == {name, f"{cloud.stack}-controller-0"}
    assert address.startswith("127.")
    assert nodes["Compute"] == {
        "0": {
            "hostname": name,
            "fqdn": f"{name}.localdomain",
            "ip_address": address,
            "server_id": created[name],
            "hosts_entry": f"{address} {name}.localdomain {name}",
            "addresses": dict.fromkeys(["ctlplane", "internal_api", "storage", "tenant"], address),
        }
    }
    assert nodes["BlockStorage"] == nodes["ObjectStorage"] == nodes["CephStorage"] == {}


def test_a_controller_has_the_outputs_that_tools_for_tripleo_read(cloud):
    node = cloud["Controller/0"]
    name, address = f"{cloud.stack}-controller-0", node.address
    expected = {
        "hostname": name,
        "hosts_entry": f"{address} {name}.localdomain {name}",
        "nova_server_resource": cloud.outputs["Nodes"]["Controller"]["0"]["server_id"],
        "internal_api_ip_address": address,
        "storage_ip_address": address,
        "tenant_ip_address": address,
        "corosync_node": {"ip": address, "name": name},
        "swift_device": f"r1z1-{address}:%PORT%/d1",
        "swift_proxy_memcache": f"{address}:11211",
    }
    assert {key: node.outputs[key] for key in expected} == expected


def test_a_port_hands_back_the_control_plane_address(owner, cloud):
    node = cloud["Compute/0"]
    port = owner.heat.resources.get(node.stack, "StoragePort").attributes
    assert port == {"ip_address": node.address, "ip_subnet": f"{node.address}/24"}
    (bridge,) = node.data["os_net_config"]["network_config"]
    assert bridge["name"] == "br-ex"
    assert bridge["members"] == [{"type": "interface", "name": "nic1", "primary": True}]


def test_empty_roles_add_no_blank_line_to_the_hosts(owner, cloud):
    lines = "\n".join(cloud[name].outputs["hosts_entry"] for name in ("Controller/0", "Compute/0"))
    assert cloud.outputs["HostsEntry"] == lines
    assert sorted(owner("hosts").out.splitlines()) == sorted(lines.splitlines())
    assert [node.apply("{{hosts}}") for node in cloud.nodes.values()] == [lines, lines]


def test_endpoints_are_plain_http_on_the_virtual_ips(cloud, virtual_ips):
    control, public = virtual_ips["control"], virtual_ips["public"]
    endpoints = cloud.outputs["EndpointMap"]

    assert cloud.outputs["KeystoneURL"] == f"http://{public}:5000"
    assert endpoints["KeystoneAdmin"] == {
        "uri": f"http://{control}:35357",
        "host": control,
        "host_nobrackets": control,
        "port": "35357",
        "protocol": "http",
    }
    assert endpoints["CinderInternal"]["uri"] == f"http://{control}:8776/v3/%(tenant_id)s"
    assert "stunnel" not in cloud["Controller/0"].data


def test_the_controller_holds_the_virtual_ips(cloud, virtual_ips):
    assert cloud["Controller/0"].data["virtual_ips"] == {
        "control": {"ip": virtual_ips["control"], "interface": "br-ex"},
        "public": {"ip": virtual_ips["public"], "interface": "br-ex"},
        "networks": {},
    }
    assert "virtual_ips" not in cloud["Compute/0"].data


@pytest.mark.parametrize("service", ["cinder", "glance", "heat", "neutron", "nova"])
def test_database_urls_carry_generated_passwords(cloud, virtual_ips, service):
    settings = cloud["Controller/0"].data[service]
    password = settings["service-password"]
    assert len(password) >= 20
    assert settings["db"] == f"mysql://{service}:{password}@{virtual_ips['control']}/{service}"


def test_a_node_gets_the_global_settings_of_other_roles_and_no_more(cloud, virtual_ips):
    controller, compute = cloud["Controller/0"].data, cloud["Compute/0"].data

    assert compute["rabbit"] == {
        "host": virtual_ips["control"],
        "username": "overcloud",
        "password": controller["rabbit"]["password"],
        "rabbit_client_use_ssl": False,
        "rabbit_port": 5672,
    }
    assert len(controller["rabbit"]["cookie"]) >= 20
    assert compute["nova"] == {
        "service-password": controller["nova"]["service-password"],
        "libvirt_type": "kvm",
        "vnc_bind_host": cloud["Compute/0"].address,
    }
    assert "libvirt_type" not in controller["nova"]
    assert not {"mysql", "swift"} & set(compute)


def test_a_node_knows_its_role_and_services(cloud):
    data = cloud["Compute/0"].data
    assert (data["node"]["role"], data["node"]["index"]) == ("Compute", "0")
    assert data["service_names"] == ["nova_compute", "ntp"]
    assert data["monitoring_subscriptions"] == ["overcloud-nova-compute", "overcloud-ntp"]
    assert cloud.outputs["EnabledServices"]["CephStorage"] == ["ceph_osd", "ntp"]


def test_a_node_polls_heat_and_nothing_else(cloud):
    for node in cloud.nodes.values():
        assert node.data["os-collect-config"]["collectors"] == ["heat"]


def test_every_node_gets_the_identifiers_and_the_system_defaults(owner, cloud):
    identifier = owner.environment()["parameter_defaults"]["DeployIdentifier"]
    assert identifier
    for node in cloud.nodes.values():
        assert node.all_nodes["deploy_identifier"] == identifier
        assert node.all_nodes["update_identifier"] == ""
        defaults = node.data["hiera"]["datafiles"]["os_defaults"]["raw_data"]
        assert yaml.safe_load(defaults)["timezone"] == "UTC"


def test_no_secret_is_in_the_root_outputs_or_readable_from_the_environment(owner, cloud):
    environment = owner.environment()["parameter_defaults"]
    shown = {value for name, value in environment.items() if name.endswith(SECRET_ENDINGS)}
    assert shown == {"******"}

    data = cloud["Controller/0"].data
    secrets = [
        value
        for service in ("keystone", "mysql", "rabbit", "swift", "nova", "horizon", "ceilometer")
        for key, value in data[service].items()
        if any(word in key for word in ("password", "secret", "cookie", "hash"))
    ]
    assert len(secrets) == 11
    assert [secret for secret in secrets if secret in json.dumps(cloud.outputs)] == []
