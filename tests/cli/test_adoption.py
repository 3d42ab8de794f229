"""Taking over a stack that another client made."""

import pytest
from heatclient.common import template_utils

from tests.driver import TINY_SET, VLAN_TEMPLATE

SAME_FILES = ("--templates", "tree", "-e", "site.yaml", "-e", "network.yaml")


@pytest.fixture
def heir(operator):
    """An operator whose stack plain heatclient made, with settings that are in no file."""
    operator("render", "--templates", TINY_SET, "--output-dir", "tree")
    (operator.cwd / "tree/firstboot/users.sh").write_bytes(b"# Saved on Windows.\r\n")
    operator.write_defaults("site.yaml", ComputeCount=1, Vlan=20, Flavor="large")
    operator.write("vlan.yaml", VLAN_TEMPLATE)
    operator.write("network.yaml", {"resource_registry": {"OS::Tiny::Prelude": "vlan.yaml"}})
    names = ("tree/overcloud-resource-registry-puppet.yaml", "site.yaml", "network.yaml")
    paths = [str(operator.cwd / name) for name in names]
    files, template = template_utils.get_template_contents(
        str(operator.cwd / "tree/overcloud.yaml")
    )
    more_files, environment = template_utils.process_multiple_environments_and_files(paths)
    environment["parameter_defaults"] |= {"AdminPassword": "only-in-heat", "KeyName": "theirs"}
    operator.heat.stacks.create(
        stack_name=operator.stack,
        template=template,
        files=files | more_files,
        environment=environment,
        parameters={"ComputeCount": 2, "NtpServer": "theirs.example"},
        tags="production",
    )
    assert operator.settle() == "CREATE_COMPLETE"
    return operator


def test_the_same_files_touch_no_node_and_lose_nothing(heir):
    ids = heir.server_ids()
    assert "--templates" in heir("deploy", code=2).err
    forgot = heir("deploy", *SAME_FILES[:-2], code=3).err
    assert "--drop-mapping OS::Tiny::Prelude" in forgot
    plan = heir.plan(*SAME_FILES)
    assert plan["action"] == "none", plan

    heir("deploy", *SAME_FILES)
    assert heir.server_ids() == ids
    assert heir.has_password("only-in-heat")
    assert heir.output("Ntp") == "theirs.example"
    assert heir.environment()["parameter_defaults"]["KeyName"] == "theirs"
    assert "production" in heir.heat.stacks.get(heir.stack).tags
    assert heir.plan()["action"] == "none"

    # The value in the stack's `parameters` would beat this default, if it were left there.
    heir.write_defaults(
        "site.yaml", ComputeCount=1, Vlan=20, Flavor="large", NtpServer="ours.example"
    )
    heir.write("tripleo-overcloud-passwords", "OVERCLOUD_ADMIN_PASSWORD=only-in-heat\n")
    heir("secrets", "import", "tripleo-overcloud-passwords")
    heir("deploy")
    assert heir.output("Ntp") == "ours.example"
    assert heir.has_password("only-in-heat")
    assert heir.server_ids() == ids
    assert not [key for key in heir.heat.stacks.files(heir.stack) if key.startswith("file:")]


def test_a_scale_comes_first_and_keeps_the_other_clients_removals(heir):
    removal = {"ComputeCount": 1, "ComputeRemovalPolicies": [{"resource_list": ["0"]}]}
    heir.heat.stacks.update(heir.stack, existing=True, parameters=removal)
    assert heir.settle() == "UPDATE_COMPLETE"
    # Now only Heat's skip list knows. In `update` mode, member 0 would come back and push one out.
    forgetful = {"ComputeRemovalPolicies": []}
    heir.heat.stacks.update(heir.stack, existing=True, parameters=forgetful)
    assert heir.settle() == "UPDATE_COMPLETE"

    heir("scale", "Compute=2")
    ids = heir.server_ids()
    assert [node["index"] for node in heir.nodes()] == [1, 2]

    heir("deploy", *SAME_FILES, "-P", "ComputeRemovalPoliciesMode=update")
    assert heir.server_ids() == ids
    assert heir.has_password("only-in-heat")
