"""One stack from its deploy to its delete. Each test is a step, and they run in this order."""

import pytest
import yaml

from tests.cloud.contents import IMAGE, upload_image

FIRST_BOOT = """\
heat_template_version: 2014-10-16
resources:
  Script: {type: OS::Heat::SoftwareConfig, properties: {config: {get_file: first-boot.sh}}}
  UserData:
    type: OS::Heat::MultipartMime
    properties: {parts: [{config: {get_resource: Script}}]}
outputs:
  OS::stack_id: {value: {get_resource: UserData}}
"""
SCRIPT = "#!/bin/sh\ntrue\n"


def refused(operator, *words):
    """The change and the node of each row in a refusal."""
    before = operator.operations()
    message = operator("deploy", *words, code=3).err
    assert operator.operations() == before
    return sorted(tuple(line.split()[:2]) for line in message.splitlines() if line[:2] == "  ")


def computes(operator):
    return [node["hostname"] for node in operator.nodes() if node["role"] == "Compute"]


def assert_nova_agrees(operator):
    assert {
        node["hostname"]: (node["server_id"], node["ip_address"], "ACTIVE")
        for node in operator.nodes()
    } == {
        name: (server.id, server.addresses["ctlplane"][0]["addr"], server.status)
        for name, server in operator.servers().items()
    }


class LifeCycle:
    user: str
    compute_image: str
    """The parameter's name."""
    roles: tuple[str, ...]
    """Those that begin with a node."""

    def inputs(self):
        raise NotImplementedError

    @pytest.fixture(scope="class")
    def operator(self, operator_for):
        return operator_for(self.user)

    def test_deploy(self, operator):
        operator.write("first-boot.sh", SCRIPT)
        operator.write("first-boot.yaml", FIRST_BOOT)
        mapping = {"OS::TripleO::NodeUserData": "first-boot.yaml"}
        operator.write("site.yaml", {"resource_registry": mapping})
        assert "CREATE_COMPLETE" in operator("deploy", *self.inputs(), "-e", "site.yaml").out
        assert sorted(node["role"] for node in operator.nodes()) == sorted(self.roles)
        assert_nova_agrees(operator)
        assert operator.plan()["action"] == "none"

    def test_scale_out(self, operator):
        before = operator.ledger()
        operator("scale", "Compute=2")
        added = operator.servers()[computes(operator)[1]]
        assert operator.ledger() == before | {added.id: ["create"]}
        assert_nova_agrees(operator)

    def test_a_first_boot_edit_is_refused(self, operator):
        operator.write("first-boot.sh", f"{SCRIPT}# Edited.\n")
        try:
            assert refused(operator) == [("replace", name) for name in sorted(operator.servers())]
        finally:
            operator.write("first-boot.sh", SCRIPT)

    def test_an_image_change_is_refused(self, operator, plane):
        upload_image(plane.admin, f"{operator.stack}-next")
        rows = refused(operator, "-P", f"{self.compute_image}={operator.stack}-next")
        assert rows == [("rebuild", name) for name in computes(operator)]

    def test_a_new_name_rebuilds_and_an_image_uploaded_again_does_not(self, operator, plane):
        """Heat stores an image's name, and looks up the old and the new one at the same moment."""
        before, images = operator.ledger(), plane.admin.image
        old, new = (images.find_image(name).id for name in (IMAGE, f"{operator.stack}-next"))
        images.delete_image(old)
        upload_image(plane.admin, IMAGE)
        assert operator.plan()["nodes"] == []

        change, approved = f"{self.compute_image}={operator.stack}-next", computes(operator)
        operator("deploy", "-P", change, "--allow-destroy", "Compute/*")
        after = operator.ledger()
        assert after.keys() == before.keys()
        for name, server in operator.servers().items():
            expected = (new, ["create", "rebuild"]) if name in approved else (old, ["create"])
            assert (server.image.id, after[server.id]) == expected

    def test_node_delete(self, operator):
        before, (first, second) = operator.ledger(), computes(operator)
        del before[operator.servers()[first].id]
        operator("node", "delete", first, "--yes")
        assert computes(operator) == [second]
        assert operator.ledger() == before

    def test_a_rolling_update_goes_node_by_node(self, operator, nodes):
        before, earlier = operator.ledger(), len(nodes.runs)
        operator("update", "--health-check", "date +%s.%N >> checks")
        updates = [run for run in nodes.runs[earlier:] if run.resource == "UpdateDeployment"]
        assert sorted(run.server_id for run in updates) == sorted(before)
        checks = map(float, (operator.cwd / "checks").read_text().split())
        steps = [(run.time, "update") for run in updates] + [(time, "check") for time in checks]
        assert [step for _, step in sorted(steps)] == ["update", "check"] * len(before)
        assert operator.ledger() == before

    def test_harvest(self, operator):
        operator("harvest", "--output-dir", "out")
        out = operator.cwd / "out"
        addresses = {n: s.addresses["ctlplane"][0]["addr"] for n, s in operator.servers().items()}
        assert len(addresses) == len(self.roles)
        hosts = [line.split() for line in (out / "hosts").read_text().splitlines()]
        inventory = (out / "inventory.yaml").read_text()
        for name, address in addresses.items():
            assert any(line[0] == address and name in line for line in hosts)
            assert address in inventory
        assert len((out / "swift-devices").read_text().split()) == 1
        (cloud,) = yaml.safe_load((out / "clouds.yaml").read_text())["clouds"].values()
        assert cloud["auth"]["password"] in (out / f"{operator.stack}rc").read_text()

    def test_delete(self, operator):
        def ports():
            return {port.id for port in operator.account.network.ports()}

        rows = operator.heat.resources.list(operator.stack, nested_depth=5)
        own = ports() & {row.physical_resource_id for row in rows}
        assert own
        assert operator.servers()
        operator("delete", "--yes")
        assert not operator.has_stack()
        assert (operator.servers(), ports() & own) == ({}, set())
