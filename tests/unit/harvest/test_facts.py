"""Which nodes a harvest can use, and the two JSON files."""

import json
from dataclasses import replace

import pytest

from overcloudctl.harvest.facts import nodes_in, nodes_json, outputs_json, usable
from overcloudctl.model.roles import Member
from tests.unit.harvest.samples import facts, node, outputs

ENTRY = {"hostname": "a", "ip_address": "192.0.2.1", "server_id": "id"}


def test_the_nodes_output_is_read_in_the_order_of_indexes():
    found = nodes_in(outputs(Nodes={"Compute": {"10": ENTRY, "2": ENTRY}, "Ceph": {}}))
    assert {role: [str(n.member) for n in nodes] for role, nodes in found.items()} == {
        "Compute": ["Compute/2", "Compute/10"],
        "Ceph": [],
    }


@pytest.mark.parametrize(
    "value",
    [
        None,
        {},
        ["a"],
        {"Compute": ["a"]},
        {"Compute": {"a": ENTRY}},
        {"Compute": {"0": None}},
        {"Compute": {"0": ENTRY | {"server_id": None}}},
        Exception("broken"),
    ],
)
def test_another_sets_output_of_the_same_name_is_not_taken_for_ours(value):
    assert nodes_in(outputs(Nodes=value)) is None


@pytest.mark.parametrize(
    ("other", "gap"),
    [
        (replace(node(1), server_id=None), "Compute/1 has not come up"),
        (node(9, status="CREATE_FAILED"), "Compute/9 has not come up"),
        (node(1, status="DELETE_FAILED"), "Compute/1 is half deleted"),
        (node(1, hostname="OC-compute-0"), "same name as Compute/0"),
        (node(1, hostname="a\n192.0.2.66 bank"), r"'a\n192.0.2.66 bank', which is not a hostname"),
        (node(1, hostname="a\n"), "not a hostname"),
        (node(1, hostname="{{ 6 * 7 }}"), "not a hostname"),
        (node(1, hostname="a[1:3]"), "not a hostname"),
        (node(1, hostname="a:22"), "not a hostname"),
    ],
)
def test_a_node_that_no_file_can_name_is_a_gap(other, gap):
    found = usable([node(0), other], unbooted=[Member("Compute", 9)])
    assert [each.name for each in found.value] == ["oc-compute-0"]
    assert len(found.gaps) == 1
    assert gap in found.gaps[0]


def test_a_node_that_booted_and_then_failed_is_kept():
    found = usable([node(status="CREATE_FAILED")])
    assert ([each.status for each in found.value], found.gaps) == (["FAILED"], [])


def test_nodes_json_is_the_same_after_a_deploy_that_changed_nothing():
    created, updated = (
        nodes_json(facts(*usable([node(status=status, storage_ip_address="192.0.2.99")]).value))
        for status in ("CREATE_COMPLETE", "UPDATE_COMPLETE")
    )
    assert created == updated
    assert json.loads(created) == {
        "format": 1,
        "stack": "oc",
        "nodes": [
            {
                "hostname": "oc-compute-0",
                "role": "Compute",
                "index": 0,
                "status": "COMPLETE",
                "ip_address": "192.0.2.10",
                "server_id": "id-0",
                "addresses": {"ctlplane": "192.0.2.10", "storage": "192.0.2.99"},
            }
        ],
    }


def test_a_broken_output_is_a_gap_and_never_a_null():
    found = outputs_json(facts(Good=None, Bad=Exception("no such key")))
    assert json.loads(found.value)["outputs"] == {"Good": None}
    assert found.gaps == ["The output Bad is broken: no such key"]
