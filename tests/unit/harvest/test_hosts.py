"""Hosts entries: cleaned, and checked against the members."""

from dataclasses import replace

import pytest

from overcloudctl.harvest.hosts import host_entries
from tests.unit.harvest.samples import facts, node

ZERO, ONE = "192.0.2.10 oc-compute-0", "192.0.2.11 oc-compute-1"
VIP = "2001:db8::1 oc.localdomain"


def harvested(*nodes, **root):
    found = host_entries(facts(*(nodes or (node(0), node(1))), **root))
    return [str(each) for each in found.value], "\n".join(found.gaps)


@pytest.mark.parametrize(
    "text",
    [
        f"{ZERO}\n{ONE}\n{VIP}",
        f"\n\n{ZERO}\n\n  \n{ONE}\r\n{VIP}\n",
        rf"{ZERO}\n{ONE}\n\n{VIP}",
        f"{ZERO}\n{ONE}\n{ZERO.replace(' ', '   ')} oc-compute-0\n{VIP}\n{VIP}",
        f"# END overcloudctl oc\n{ZERO} # first\n{ONE}\n{VIP}",
        [ZERO, None, f"{ONE}\n{VIP}"],
    ],
)
def test_the_roots_entries_are_cleaned(text):
    assert harvested(HostsEntry=text) == ([ZERO, ONE, VIP], "")


def test_without_a_root_output_the_members_are_asked():
    assert harvested() == ([ZERO, ONE], "")


def test_a_member_with_no_such_output_goes_by_its_address_and_name():
    assert harvested(replace(node(0), outputs={})) == ([ZERO], "")


def test_after_a_failure_only_the_members_are_believed():
    assert harvested(node(0), HostsEntry=f"{ZERO}\n{ONE}", current=False) == ([ZERO], "")


@pytest.mark.parametrize(
    ("root", "gap"),
    [
        (Exception("no such key"), "HostsEntry is broken: no such key"),
        (ZERO, "HostsEntry lacks oc-compute-1"),
        (f"{ZERO}\n192.0.2.99 oc-compute-1", "another address for oc-compute-1"),
        (f"{ZERO}\n{ONE}\n192.0.2.12 oc-compute-12.lan", "lists oc-compute-12, which is not"),
        (f"{ZERO}\n{ONE}\n oc.storage oc", "'oc.storage oc' is not an address with hostnames"),
        (f"{ZERO}\n{ONE}\n192.0.2.1", "'192.0.2.1' is not an address with hostnames"),
        (f"{ZERO}\n{ONE}\n192.0.2.1 a\x1b[2J", r"'192.0.2.1 a\x1b[2J' is not"),
    ],
)
def test_a_root_output_that_cannot_be_right_is_a_gap(root, gap):
    entries, gaps = harvested(HostsEntry=root)
    assert entries == [ZERO, ONE]
    assert gap in gaps


def test_a_members_broken_entry_is_a_gap():
    entries, gaps = harvested(node(0), node(1, hosts_entry=None))
    assert (entries, gaps) == ([ZERO], "oc-compute-1 has no hosts entry.")


def test_no_nodes_are_an_answer_but_no_roles_are_not():
    assert host_entries(facts()).gaps == []
    assert "has no roles" in host_entries(facts(roles=())).gaps[0]
