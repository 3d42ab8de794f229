"""The resources that we protect, and which of their properties cost what when they change."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from overcloudctl.model.plan import Change
from overcloudctl.model.roles import GROUP_TYPE

NOVA_SERVER = "OS::Nova::Server"
SERVER_TYPES = (NOVA_SERVER, "OS::Heat::DeployedServer")
PORT = "OS::Neutron::Port"

REPLACED_BY: Mapping[str, frozenset[str]] = {
    type_name: frozenset(names.split())
    for type_name, names in {
        NOVA_SERVER: "admin_user availability_zone block_device_mapping block_device_mapping_v2 "
        "config_drive diskConfig key_name personality reservation_id scheduler_hints "
        "security_groups user_data_format",
        "OS::Heat::DeployedServer": "",
        PORT: "mac_address network network_id",
        "OS::Neutron::Net": "availability_zone_hints tenant_id",
        "OS::Neutron::ProviderNet": "tenant_id",
        "OS::Neutron::Subnet": "cidr ip_version ipv6_address_mode ipv6_ra_mode network network_id "
        "prefixlen subnetpool tenant_id",
        "OS::Heat::RandomString": "character_classes character_sequences length salt sequence",
        "OS::Cinder::Volume": "availability_zone image imageRef multiattach scheduler_hints "
        "snapshot_id source_volid",
    }.items()
}
"""Each protected type, with the properties that Heat cannot update in place."""

DEFAULTS: Mapping[str, Mapping[str, Any]] = {
    NOVA_SERVER: {"security_groups": [], "user_data_format": "HEAT_CFNTOOLS", "personality": {}},
    "OS::Neutron::Subnet": {"ip_version": 4},
    "OS::Heat::RandomString": {
        "length": 32,
        "character_classes": [{"class": "lettersdigits", "min": 1}],
    },
    "OS::Cinder::Volume": {"multiattach": False},
}
"""So that writing a default out is no change."""

CONFIG_TYPES = (
    "OS::Heat::CloudConfig",
    "OS::Heat::MultipartMime",
    "OS::Heat::SoftwareConfig",
    "OS::Heat::StructuredConfig",
)
"""Any change gives these a new id, and a server's ``user_data`` is usually such an id."""

KEEP_THEIR_ID = ("OS::Heat::None", "OS::Heat::Value", "OS::Neutron::SecurityGroup")

PLAIN_NAMES = ("image", "flavor", "key_name", "availability_zone")
"""Properties whose values are safe to keep in the stack's record."""

_SERVER_POLICIES = {"user_data": "REPLACE", "image": "REBUILD", "flavor": "RESIZE"}
_POLICY_CHANGES = {
    "IGNORE": None,
    "RESIZE": Change.RESIZE,
    "REBUILD": Change.REBUILD,
    "REBUILD_PRESERVE_EPHEMERAL": Change.REBUILD,
}


def cost(type_name: str, name: str, new_property: Callable[[str], Any]) -> Change | None:
    """What a change to one property does. For a type that we do not know, assume the worst."""
    if type_name == NOVA_SERVER and name in _SERVER_POLICIES:
        policy = new_property(f"{name}_update_policy") or _SERVER_POLICIES[name]
        return _POLICY_CHANGES.get(str(policy), Change.REPLACE)
    if type_name == PORT and name == "fixed_ips":
        return Change.REPLACE  # Neutron keeps the port, but the address was the point of it
    if type_name in REPLACED_BY:
        return Change.REPLACE if name in REPLACED_BY[type_name] else None
    if type_name == GROUP_TYPE:
        return Change.REPLACE if name == "index_var" else None
    return None if type_name in KEEP_THEIR_ID else Change.REPLACE
