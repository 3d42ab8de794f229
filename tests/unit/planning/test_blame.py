"""When several inputs change at once, each setting names its own."""

from pathlib import Path

import pytest

from overcloudctl.assembly import assemble, generate_secrets
from overcloudctl.model.bundle import Inputs
from tests.unit.planning.bench import SILENT_HEAT, with_node_settings


@pytest.fixture(scope="module")
def sources():
    files = assemble(Inputs(environments=(Path("environments/network-isolation.yaml"),))).definition
    old = files.with_values(generate_secrets(files, creating=True))
    edits = {
        "NtpServer": ["b.example"],
        "ExtraConfig": {"db": {"password": "hunter-2", "workers": 2}},
        "InternalApiNetworkVlanID": 2,
        "ComputeServices": ["OS::TripleO::Services::Ntp"],
    }
    plan = with_node_settings(old, old.with_values(edits), SILENT_HEAT)
    (compute,) = (each for each in plan.existing_nodes if each.member.role == "Compute")
    return {each.key: each.source for each in compute.settings}


@pytest.mark.parametrize(
    ("key", "parameter"),
    [
        ("ntp.servers", "NtpServer"),
        ("db.workers", "ExtraConfig"),
        ("db.password", "ExtraConfig"),
        ("neutron.service-password", "ComputeServices"),
        ("nova.libvirt_type", "ComputeServices"),
        ("service_names", "ComputeServices"),
    ],
)
def test_a_setting_names_only_its_cause(sources, key, parameter):
    assert sources[key] == f"line of {parameter}"
