"""Swift's devices, from each kind of template set."""

import pytest

from overcloudctl.harvest import swift
from tests.unit.harvest.consumers import ring_devices
from tests.unit.harvest.samples import facts, node

A, B = "r1z1-192.0.2.10:%PORT%/d1", "r1z1-[2001:db8::1]:%PORT%/d1"
STORES = node(0, swift_device=A), node(1, swift_device=B), node(2)
PUPPET = "tripleo::profile::base::swift::ringbuilder::"


def recipe(*disks):
    return {f"{PUPPET}raw_disk_prefix": "r1z1-", f"{PUPPET}raw_disks": list(disks)}


@pytest.mark.parametrize(
    "root",
    [
        {},
        {"SwiftDevices": [A, None, B, A]},
        {"SwiftDevices": f"{A}, {B},"},
        {"SwiftDevices": [A], "current": False},
    ],
)
def test_devices_come_from_the_root_or_the_members(root):
    found = swift.collect(facts(*STORES, **root), swift.DEVICES)
    assert (found.value, found.gaps) == ([A, B], [])


def test_a_null_means_no_device_where_the_root_lists_them():
    found = swift.collect(facts(node(swift_device=None), SwiftDevices=[]), swift.DEVICES)
    assert (found.value, found.gaps) == ([], [])


@pytest.mark.parametrize(
    ("device", "root", "gap"),
    [
        (None, {}, "swift_device of oc-compute-3 is broken"),
        ("r1z1-:%PORT%/d1", {}, "is not a Swift device"),
        (f"{A}\n{B}", {}, "is not a Swift device"),
        (A, {"SwiftDevices": Exception("no")}, "SwiftDevices is broken: no"),
        (A, {"SwiftDevices": [A]}, f"differ about {B}"),
    ],
)
def test_a_device_in_doubt_is_a_gap(device, root, gap):
    found = swift.collect(facts(*STORES, node(3, swift_device=device), **root), swift.DEVICES)
    assert found.value == [A, B]
    assert gap in "".join(found.gaps)


def test_only_roles_with_nodes_count_for_a_service():
    enabled = {"Controller": ["swift_storage"], "Compute": ["ntp", "swift_storage"]}
    assert swift.roles_with(facts(node(), EnabledServices=enabled), "swift_storage") == ["Compute"]
    assert swift.roles_with(facts(node()), "swift_storage") == []


@pytest.mark.parametrize(
    ("settings", "parameters", "gap"),
    [
        ([recipe(":%PORT%/d1"), recipe(":%PORT%/sdb")], {}, "do not agree"),
        ([{}], {}, "do not agree"),
        ([recipe()], {"ExtraConfig": {f"{PUPPET}raw_disks": []}}, "ExtraConfig sets Swift's"),
    ],
)
def test_composable_devices_are_not_guessed(settings, parameters, gap):
    found = swift.composed_devices(["192.0.2.10"], settings, parameters)
    assert found.value == []
    assert gap in found.gaps[0]


def test_composable_memcache_servers():
    found = swift.composed_memcache(["192.0.2.10", "2001:db8::1"])
    assert found.value == ["192.0.2.10:11211", "[2001:db8::1]:11211"]


def test_swift_builds_a_ring_from_each_address_with_each_disk(tmp_path):
    settings = [recipe(":%PORT%/d1", ":%PORT%/sdb")] * 2
    found = swift.composed_devices(["192.0.2.10", "2001:db8::1"], settings, {"ExtraConfig": {}})
    assert ring_devices(swift.with_port(found.value, 6000), tmp_path) == [
        ("192.0.2.10", 6000, "d1"),
        ("192.0.2.10", 6000, "sdb"),
        ("2001:db8::1", 6000, "d1"),
        ("2001:db8::1", 6000, "sdb"),
    ]
