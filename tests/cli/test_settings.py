"""No setting and no secret is lost, or changed, unless the user says so."""

import hashlib
import json
import shutil
import stat

from tests.driver import TINY_SET, until

NETWORK = """\
heat_template_version: wallaby
parameters:
  Vlan: {type: number}
outputs:
  vlan: {value: {get_param: Vlan}}
"""


def output(operator, key):
    return operator.heat.stacks.output_show(operator.stack, key)["output"]["output_value"]


def has_password(operator, password):
    return output(operator, "PasswordDigest") == hashlib.sha256(password.encode()).hexdigest()


def defaults(operator, name, **values):
    operator.write(name, {"parameter_defaults": values})


def generated_password(operator):
    operator("secrets", "export", "secrets.json")
    return json.loads((operator.cwd / "secrets.json").read_text())["generated"]["AdminPassword"]


def test_a_forgotten_file_is_refused_until_it_is_dropped(operator):
    operator.write("net/vlan.yaml", NETWORK)
    network = {"resource_registry": {"OS::Tiny::Prelude": "vlan.yaml"}}
    operator.write("net/network.yaml", network | {"parameter_defaults": {"Vlan": 20}})
    defaults(operator, "ntp.yaml", NtpServer="a.example")
    operator.deploy_tiny("-e", "net/network.yaml")

    refusal = operator("deploy", "-e", "ntp.yaml", code=3).err
    assert "net/network.yaml: Vlan, OS::Tiny::Prelude" in refusal
    assert "--drop-environment net/network.yaml" in refusal
    assert operator.operations() == 1

    shutil.move(operator.cwd / "net", operator.cwd / "moved")
    assert operator.plan("-e", "moved/network.yaml")["parameters"] == []

    operator("deploy", "-e", "ntp.yaml", "--drop-environment", "net/network.yaml")
    environment = operator.environment()
    assert "Vlan" not in environment["parameter_defaults"]
    assert environment["resource_registry"]["OS::Tiny::Prelude"] == "OS::Heat::None"


def test_a_removed_setting_returns_to_its_default_and_a_role_keeps_its_size(operator):
    defaults(operator, "site.yaml", NtpServer="a.example", ComputeCount=2)
    operator.deploy_tiny("-e", "site.yaml")
    defaults(operator, "site.yaml")

    plan = operator("plan", "-f", "json", "--detailed-exitcode", code=10).json
    assert plan["nodes"] == []
    assert plan["parameters"] == [
        {
            "name": "NtpServer",
            "before": "a.example",
            "after": "ntp.example",
            "source": "its default",
        }
    ]
    operator("deploy")
    assert output(operator, "Ntp") == "ntp.example"
    assert len(operator.nodes()) == 2


def test_the_latest_explicit_word_wins(operator):
    defaults(operator, "site.yaml", NtpServer="file.example", ComputeCount=0)
    first = operator.deploy_tiny("-e", "site.yaml", "-P", "NtpServer=flag.example")
    assert "site.yaml:3: NtpServer: the command line overrules this" in first.err

    assert "site.yaml:3: NtpServer: this is stale" in operator("deploy").err
    assert output(operator, "Ntp") == "flag.example"
    assert (
        operator.plan("--unset-parameter", "NtpServer")["parameters"][0]["after"] == "file.example"
    )

    defaults(operator, "site.yaml", NtpServer="edited.example", ComputeCount=0)
    operator("deploy")
    assert output(operator, "Ntp") == "edited.example"


def test_a_misspelt_flag_says_how_to_be_rid_of_it(operator):
    first = operator.deploy_tiny("--count", "Compute=0", "-P", "NtpSrever=a.example")
    assert "Did you mean NtpServer?" in first.err
    assert "Give --unset-parameter NtpSrever" in operator("plan").err
    assert "Warning" not in operator("plan", "--unset-parameter", "NtpSrever").err


def test_a_remote_validation_reads_the_stacks_own_files(operator):
    defaults(operator, "site.yaml", ComputeCount=0)
    operator.deploy_tiny("-e", "site.yaml")
    assert operator("validate", "--remote").err == ""
    defaults(operator, "site.yaml", ComputeCount="three")
    assert "site.yaml:2: ComputeCount" in operator("validate", "--remote", code=2).err
    assert operator("validate").out.startswith("The bundled set is valid.")


def test_new_addresses_for_live_nodes_are_announced(operator):
    operator.deploy_tiny()
    node = operator.cwd / "set/node.yaml"
    port = "resources:\n  Port: {type: OS::Neutron::Port, properties: {network: ctlplane}}\n"
    node.write_text(node.read_text().replace("resources:\n", port))
    result = operator("plan", "-f", "json", "--count", "Compute=2")
    assert f"Live nodes get new ports and addresses: {operator.stack}-compute-0." in result.err


def test_a_password_from_a_file_is_used_and_its_change_is_seen_but_not_shown(operator):
    defaults(operator, "site.yaml", AdminPassword="first-secret", ComputeCount=0)
    operator.deploy_tiny("-e", "site.yaml")
    assert operator.plan()["action"] == "none"
    operator("deploy")
    assert has_password(operator, "first-secret")

    defaults(operator, "site.yaml", AdminPassword="second-secret", ComputeCount=0)
    assert operator.plan()["parameters"] == [
        {"name": "AdminPassword", "before": "******", "after": "******", "source": "site.yaml:2"}
    ]
    operator("deploy")
    assert has_password(operator, "second-secret")

    # It is required, so taking it out of the file must not get the cloud a new one.
    defaults(operator, "site.yaml", ComputeCount=0)
    operator("deploy")
    assert has_password(operator, "second-secret")
    assert "-secret" not in json.dumps(operator.heat.stacks.files(operator.stack))


def test_secrets_hold_from_another_directory_and_another_machine(operator, new_operator):
    defaults(operator, "site.yaml", NtpServer="a.example", ComputeCount=0)
    operator.deploy_tiny("-e", "site.yaml")
    password, export = generated_password(operator), operator.cwd / "secrets.json"
    for private in (export, *operator.state.glob("stacks/*/*/secrets.json")):
        assert stat.S_IMODE(private.stat().st_mode) == 0o600

    site, operator.cwd = operator.cwd / "site.yaml", operator.cwd / "set"
    operator("deploy")
    assert has_password(operator, password)

    # This machine cannot send the password, and must still get a removed setting off the stack.
    elsewhere = new_operator(operator.stack)
    defaults(operator, site, ComputeCount=0)
    assert "Generated" not in elsewhere("deploy").err
    assert has_password(operator, password)
    assert output(operator, "Ntp") == "ntp.example"
    assert elsewhere.plan()["action"] == operator.plan()["action"] == "none"

    elsewhere("secrets", "import", export)
    elsewhere("deploy")
    assert has_password(operator, password)
    assert "NtpServer" not in operator.environment()["parameter_defaults"]


def test_a_stale_machine_does_not_bring_back_an_old_password(operator, new_operator):
    operator.deploy_tiny("--count", "Compute=0")
    new_operator(operator.stack)("deploy", "-P", "AdminPassword=rotated-elsewhere")

    operator("deploy")

    assert has_password(operator, "rotated-elsewhere")
    assert "overwrite" in operator("deploy", "-P", "AdminPassword=******", code=2).err


def test_a_password_that_another_client_changed_is_not_changed_back(operator):
    operator.deploy_tiny("--count", "Compute=0")
    theirs = {"parameter_defaults": {"AdminPassword": "set-by-hand"}}
    operator.heat.stacks.update(operator.stack, existing=True, environment=theirs)
    operator.settle()

    operator("scale", "Compute=0", "--reconfigure")
    operator("deploy")
    assert has_password(operator, "set-by-hand")

    operator.write("theirs.yaml", theirs)
    operator("secrets", "import", "theirs.yaml")
    for _ in range(2):
        operator("deploy")
        assert has_password(operator, "set-by-hand")


def test_a_kill_before_heats_reply_loses_no_secret(operator):
    process = operator.spawn("deploy", "--templates", TINY_SET, "--count", "Compute=0")
    until(lambda: list(operator.heat.stacks.list(filters={"name": operator.stack})))
    process.kill()
    process.communicate()
    operator.settle()

    password = generated_password(operator)
    assert has_password(operator, password)
    assert "Generated" not in operator("deploy").err
    assert has_password(operator, password)
