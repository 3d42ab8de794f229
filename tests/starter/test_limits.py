"""Large stacks, each on a Heat of its own whose limits are not the sandbox's generous ones."""

import configparser

import pytest

from overcloudctl.sandbox import Sandbox
from tests.driver import Operator
from tests.starter.snapshot import ETC, outputs_of

pytestmark = pytest.mark.slow

STOCK = """
[DEFAULT]
max_json_body_size = 1048576
max_template_size = 524288
max_nested_stack_depth = 5
max_resources_per_stack = 1000
max_stacks_per_tenant = 512
max_software_configs_per_tenant = 4096
max_software_deployments_per_tenant = 4096
executor_thread_pool_size = 64
[yaql]
limit_iterators = 200
memory_quota = 10000
"""


@pytest.fixture
def operator_with_limits(tmp_path):
    directory = tmp_path / "sandbox"
    directory.mkdir(mode=0o700)

    def make(*overrides):
        settings = configparser.ConfigParser()
        settings.read_string(STOCK)
        settings.read(overrides)
        with (directory / "heat.conf").open("w") as stream:
            settings.write(stream)
        Sandbox(directory).start()
        return Operator(tmp_path, directory, "large")

    yield make
    Sandbox(directory).stop()


@pytest.mark.parametrize(
    ("computes", "overrides"), [(20, ()), (97, (ETC / "heat.conf",))], ids=["stock", "etc"]
)
def test_three_controllers_and_many_computes(operator_with_limits, pem, computes, overrides):
    operator = operator_with_limits(*overrides)
    values = {"ControllerCount": 3, "ComputeCount": computes, "ExtraConfig": {"a": 1}, **pem}
    operator(
        "deploy",
        *("-e", "environments/network-isolation.yaml"),
        *("-e", "environments/tls.yaml"),
        *("-e", operator.write("site.yaml", {"parameter_defaults": values})),
    )

    outputs = outputs_of(operator.heat, operator.stack)
    assert len(set(outputs["HostsEntry"].splitlines())) == 3 + computes
    assert len(outputs["SwiftDevices"]) == 3
    configured = {e["node"] for e in operator.ledger() if e["detail"] == "ConfigureDeployment"}
    assert len(configured) == 3 + computes
