"""No setting is lost, or changed, unless the user says so."""

import shutil

from tests.driver import VLAN_TEMPLATE


def test_a_forgotten_file_is_refused_until_it_is_dropped(operator):
    operator.write("net/vlan.yaml", VLAN_TEMPLATE)
    network = {"resource_registry": {"OS::Tiny::Prelude": "vlan.yaml"}}
    operator.write("net/network.yaml", network | {"parameter_defaults": {"Vlan": 20}})
    operator.write_defaults("ntp.yaml", NtpServer="a.example")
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
    operator.write_defaults("site.yaml", NtpServer="a.example", ComputeCount=2)
    operator.deploy_tiny("-e", "site.yaml")
    operator.write_defaults("site.yaml")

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
    assert operator.output("Ntp") == "ntp.example"
    assert len(operator.nodes()) == 2


def test_the_latest_explicit_word_wins(operator):
    operator.write_defaults("site.yaml", NtpServer="file.example", ComputeCount=0)
    first = operator.deploy_tiny("-e", "site.yaml", "-P", "NtpServer=flag.example")
    assert "site.yaml:3: NtpServer: the command line overrules this" in first.err

    assert "site.yaml:3: NtpServer: this is stale" in operator("deploy").err
    assert operator.output("Ntp") == "flag.example"
    assert (
        operator.plan("--unset-parameter", "NtpServer")["parameters"][0]["after"] == "file.example"
    )

    operator.write_defaults("site.yaml", NtpServer="edited.example", ComputeCount=0)
    operator("deploy")
    assert operator.output("Ntp") == "edited.example"


def test_a_misspelt_flag_says_how_to_be_rid_of_it(operator):
    first = operator.deploy_tiny("--count", "Compute=0", "-P", "NtpSrever=a.example")
    assert "Did you mean NtpServer?" in first.err
    assert "Give --unset-parameter NtpSrever" in operator("plan").err
    assert "Warning" not in operator("plan", "--unset-parameter", "NtpSrever").err


def test_a_remote_validation_reads_the_stacks_own_files(operator):
    operator.write_defaults("site.yaml", ComputeCount=0)
    operator.deploy_tiny("-e", "site.yaml")
    assert operator("validate", "--remote").err == ""
    operator.write_defaults("site.yaml", ComputeCount="three")
    assert "site.yaml:2: ComputeCount" in operator("validate", "--remote", code=2).err
    assert operator("validate").out.startswith("The bundled set is valid.")


def test_new_addresses_for_live_nodes_are_announced(operator):
    operator.deploy_tiny()
    node = operator.cwd / "set/node.yaml"
    port = "resources:\n  Port: {type: OS::Neutron::Port, properties: {network: ctlplane}}\n"
    node.write_text(node.read_text().replace("resources:\n", port))
    result = operator("plan", "-f", "json", "--count", "Compute=2")
    assert f"Live nodes get new ports and addresses: {operator.stack}-compute-0." in result.err
