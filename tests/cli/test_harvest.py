"""The harvest of the bundled set, read by the programs that it is for."""

import json

import pytest

from tests.proxy import Proxy
from tests.unit.harvest.consumers import ansible_inventory, ring_devices, sdk_cloud, sourced

PASSWORD = 'it\'s "$(not)" a `command` {0} \\ é'
PUBLIC = ["hosts", "inventory.yaml", "nodes.json", "swift-devices"]


@pytest.fixture(scope="module")
def site(new_operator):
    """A controller and a compute node, deployed with ``--output-dir out``."""
    operator = new_operator()
    operator.write("site.yaml", {"parameter_defaults": {"AdminPassword": PASSWORD}})
    operator("deploy", "-e", "site.yaml", "--output-dir", "out")
    yield operator
    operator("delete", "--yes", "--no-wait")


@pytest.fixture(scope="module")
def nodes(site):
    return {node["role"]: node for node in site.nodes()}


def snapshot(directory):
    return {p.name: (p.stat().st_ino, p.stat().st_mtime_ns) for p in directory.iterdir()}


def test_deploy_leaves_the_files_with_secrets_private(site):
    modes = {path.name: path.stat().st_mode & 0o777 for path in (site.cwd / "out").iterdir()}
    private = ["outputs.json", "clouds.yaml", f"{site.stack}rc"]
    assert modes == dict.fromkeys(PUBLIC, 0o644) | dict.fromkeys(private, 0o600)


def test_a_second_harvest_takes_six_requests_and_touches_nothing(site):
    before = snapshot(site.cwd / "out")
    with Proxy(site) as proxy:
        result = site("harvest", "--output-dir", "out", "--debug")
    assert snapshot(site.cwd / "out") == before
    assert "a `command`" not in result.out + result.err
    assert len(proxy.requests) == 6


def test_nodes_json_agrees_with_node_list(site, nodes):
    listed = json.loads((site.cwd / "out/nodes.json").read_text())["nodes"]
    assert [{key: each[key] for key in nodes["Compute"]} for each in listed] == [
        node | {"status": "COMPLETE"} for node in nodes.values()
    ]


def test_hosts_are_printed_or_kept_in_a_block(site, nodes):
    lines = "".join(
        "{ip_address} {hostname}.localdomain {hostname}\n".format(**each) for each in nodes.values()
    )
    assert site("hosts").out == (site.cwd / "out/hosts").read_text() == lines

    file = site.write("hosts", "::1 localhost\n")
    assert site("hosts", "--write", "hosts").out == ""
    begin, end = (f"# {word} overcloudctl {site.stack}\n" for word in ("BEGIN", "END"))
    assert file.read_text() == f"::1 localhost\n{begin}{lines}{end}"

    file.write_text(f"::1 localhost\n{begin}")
    assert "hosts:2: The block" in site("hosts", "--write", "hosts", code=2).err
    assert file.read_text() == f"::1 localhost\n{begin}"


def test_swift_builds_a_ring(site, nodes, tmp_path):
    address = nodes["Controller"]["ip_address"]
    devices = site("swift-devices", "--port", "6000").out.split()
    assert ring_devices(devices, tmp_path) == [(address, 6000, "d1")]
    assert (site.cwd / "out/swift-devices").read_text() == f"r1z1-{address}:%PORT%/d1\n"
    assert site("swift-devices", "--memcache").out == f"{address}:11211\n"


@pytest.mark.parametrize("words", ["--port 0", "--port 65536", "--port 1 --memcache"])
def test_a_bad_port_is_a_usage_error(operator, words):
    assert "argument --port" in operator("swift-devices", *words.split(), code=2).err


def test_ansible_shows_the_roles(site, nodes):
    path = site.cwd / "out/inventory.yaml"
    assert site("inventory").out == path.read_text()
    listed = ansible_inventory(path)
    assert {"Controller", "Compute", "CephStorage"} < set(listed["all"]["children"])
    for role, node in nodes.items():
        assert listed[role]["hosts"] == [node["hostname"]]
        assert listed["_meta"]["hostvars"][node["hostname"]]["ansible_host"] == node["ip_address"]


def test_a_password_from_a_file_is_the_one_in_the_credentials(site):
    url = site("output", "show", "KeystoneURL", "-f", "value", "-c", "value").out.strip() + "/v3"
    environ = sourced(site.cwd / f"out/{site.stack}rc")
    assert (environ["OS_AUTH_URL"], environ["OS_PASSWORD"]) == (url, PASSWORD)
    auth = sdk_cloud(site.cwd / "out/clouds.yaml", site.stack).auth
    assert (auth["auth_url"], auth["password"]) == (url, PASSWORD)


def test_the_password_is_written_but_not_printed_under_debug(site):
    result = site("credentials", "--directory", "debugged", "--debug")
    assert sourced(site.cwd / f"debugged/{site.stack}rc")["OS_PASSWORD"] == PASSWORD
    assert "a `command`" not in result.out + result.err


def test_another_machine_needs_the_secrets_for_the_credentials_alone(site, new_operator):
    other, rc = new_operator(site.stack), f"{site.stack}rc"
    assert "secrets import" in other("credentials", code=2).err
    assert list(other.cwd.iterdir()) == []
    kept = other.write(f"out/{rc}", "the only copy")
    assert "secrets import" in other("harvest", "--output-dir", "out").err
    assert sorted(snapshot(other.cwd / "out")) == sorted([*PUBLIC, "outputs.json", rc])
    assert kept.read_text() == "the only copy"

    site("secrets", "export", other.cwd / "secrets.json")
    other("secrets", "import", "secrets.json")
    other("credentials", "--directory", "out")
    assert kept.read_bytes() == (site.cwd / "out" / rc).read_bytes()
    assert kept.stat().st_mode & 0o777 == 0o600


def test_somebody_elses_clouds_yaml_is_not_overwritten(site):
    theirs = site.write("mine/clouds.yaml", "clouds: {undercloud: {}}\n")
    assert "did not write this file" in site("credentials", "--directory", "mine", code=2).err
    assert theirs.read_text() == "clouds: {undercloud: {}}\n"


def test_an_output_is_json_in_any_format(site):
    value = site("output", "show", "EndpointMap", "-f", "json").json["value"]
    assert "KeystonePublic" in value
    assert site("output", "show", "EndpointMap", "-f", "value", "-c", "value").json == value
    assert "Did you mean HostsEntry?" in site("output", "show", "hostentry", code=2).err
