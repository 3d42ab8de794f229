"""When the plan is wrong, or there is none, Heat's restricted actions keep every server."""

import pytest

# First-boot data from a nested stack that holds nothing protected, which no plan lists. If its
# config is marked unhealthy, Heat gives it a new id, and the plan really cannot know.
FIRST_BOOT = """\
heat_template_version: wallaby
resources:
  Config: {type: OS::Heat::SoftwareConfig, properties: {config: '# Never run.'}}
outputs:
  OS::stack_id: {value: {get_resource: Config}}
"""
NODE = """\
heat_template_version: wallaby
parameters:
  Hostname: {type: string}
  KeyName: {type: string, default: key-1}
  Policy: {type: string, default: REPLACE}
  ServerMetadata: {type: json, default: {}}
resources:
  FirstBoot: {type: first-boot.yaml}
  Server:
    type: OS::Nova::Server
    properties:
      name: {get_param: Hostname}
      image: image-1
      flavor: flavor-1
      key_name: {get_param: KeyName}
      metadata: {get_param: ServerMetadata}
      user_data_format: RAW
      user_data: {get_resource: FirstBoot}
      user_data_update_policy: {get_param: Policy}
  Note: {type: OS::Heat::Value, properties: {value: {get_param: ServerMetadata}}}
"""


@pytest.fixture
def deploy(operator):
    """Makes one guarded node. Guards come with the first update, since a create needs none."""

    def make(*words, **registry):
        operator.write("first-boot.yaml", FIRST_BOOT)
        operator.write("node.yaml", NODE)
        operator.write(
            "site.yaml", {"resource_registry": {"OS::Tiny::Node": "node.yaml", **registry}}
        )
        operator.deploy_tiny("-e", "site.yaml", *words)
        operator("deploy")
        return f"{operator.stack}-compute-0"

    yield make
    operator.heat.stacks.delete(operator.stack)


def events(operator):
    return [entry["event"] for entry in operator.ledger()]


@pytest.mark.parametrize(
    ("policy", "outcome"), [("REPLACE", ["created", "deleted"]), ("REBUILD", ["rebuilt"])]
)
def test_a_change_that_the_plan_missed_is_stopped_until_the_node_is_named(
    operator, deploy, policy, outcome
):
    node = deploy("-P", f"Policy={policy}")
    first_boot = operator.physical_id("Compute", "0", "FirstBoot")
    operator.heat.resources.mark_unhealthy(first_boot, "Config", True, "To be made anew.")
    assert operator.plan()["nodes"] == []

    message = operator("deploy", "--allow-destroy", "*", code=1).err
    assert "the server is intact" in message
    assert f"--allow-destroy {node}" in message
    assert events(operator) == ["created"]

    operator("deploy", "--allow-destroy", node)
    assert events(operator) == ["created", *outcome]


def test_another_clients_destructive_update_is_stopped_and_can_be_undone(operator, deploy):
    def patch(key_name):
        environment = {"parameter_defaults": {"KeyName": key_name}}
        operator.heat.stacks.update(operator.stack, existing=True, environment=environment)
        return operator.settle()

    node = deploy()
    assert patch("theirs") == "UPDATE_FAILED"
    assert node in operator("failures").out
    # Heat now stores a key that the server never had, so the plan cannot be sure of going back.
    (verdict,) = operator.plan("-P", "KeyName=key-1")["nodes"]
    assert (verdict["change"], verdict["certain"]) == ("replace", False)

    assert patch("key-1") == "UPDATE_COMPLETE"
    operator("deploy")
    assert events(operator) == ["created"]


def test_metadata_passes_our_guards_but_not_the_users_own(operator, deploy):
    own = {"*": {"*": {"Note": {"restricted_actions": "update"}}}}
    deploy()
    operator("deploy", "-P", 'ServerMetadata={"rack": "r1"}')
    assert events(operator) == ["created"]

    operator.write("own.yaml", {"resource_registry": {"resources": own}})
    operator("deploy", "-e", "site.yaml", "-e", "own.yaml")
    operator("scale", "Compute=2")
    message = operator("deploy", "-P", 'ServerMetadata={"rack": "r2"}', code=1).err
    assert "resources.Note: update is restricted" in message

    operator.write("own.yaml", {"resource_registry": {"resources": {}}})
    (rule,) = operator.plan()["registry"]
    assert (rule["name"], rule["after"]) == ("resources/*/*/Note/restricted_actions", None)


def test_the_documented_update_lifts_the_guards_for_another_client(operator, deploy):
    deploy()
    environment = {
        "resource_registry": {"resources": {"Compute": {"0": None}}},
        "parameter_defaults": {"KeyName": "theirs"},
    }
    operator.heat.stacks.update(operator.stack, existing=True, environment=environment)
    assert operator.settle() == "UPDATE_COMPLETE"
    assert events(operator) == ["created", "created", "deleted"]


@pytest.mark.slow
def test_the_old_server_outlives_a_replacement_that_fails_to_boot(operator, deploy):
    node = deploy()
    operator("sandbox", "fault", node, "--fail-boot")
    operator("deploy", "-P", "KeyName=other", "--allow-destroy", node, code=1)
    operator("sandbox", "fault", node, "--clear")
    assert "its replacement never came up" in operator("deploy", "-P", "KeyName=key-1", code=3).err
    assert "deleted" not in events(operator)

    operator("deploy", "--allow-destroy", node)
    assert operator.plan()["action"] == "none"
    assert events(operator).count("created") - events(operator).count("deleted") == 1
