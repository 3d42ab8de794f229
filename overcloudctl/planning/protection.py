"""The resources that we protect, and which of their properties cost what when they change."""

from __future__ import annotations

from collections.abc import Mapping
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
    NOVA_SERVER: {
        "personality": {},
        "security_groups": [],
        "user_data": "",
        "user_data_format": "HEAT_CFNTOOLS",
    },
    PORT: {"fixed_ips": []},
    GROUP_TYPE: {"index_var": "%index%"},
    "OS::Neutron::Subnet": {"ip_version": 4},
    "OS::Heat::RandomString": {
        "length": 32,
        "character_classes": [{"class": "lettersdigits", "min": 1}],
    },
    "OS::Cinder::Volume": {"multiattach": False},
    "OS::Heat::MultipartMime": {"parts": [], "group": "Heat::Ungrouped"},
    "OS::Heat::SoftwareConfig": {"group": "Heat::Ungrouped"},
    "OS::Heat::StructuredConfig": {"group": "Heat::Ungrouped"},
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

ALWAYS_REPLACED = ("OS::Heat::UpdateWaitConditionHandle",)

ATTRIBUTE_SOURCES: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    NOVA_SERVER: {
        "name": ("name",),
        **dict.fromkeys(("addresses", "first_address", "networks"), ("networks",)),
    },
    PORT: dict.fromkeys(("fixed_ips", "mac_address", "subnets"), ("fixed_ips", "value_specs")),
    "OS::Neutron::Net": {"name": ("name",)},
    "OS::Neutron::Subnet": {"name": ("name",), "cidr": (), "gateway_ip": ("gateway_ip",)},
}
"""The only properties that change an attribute in place. Any other attribute may reflect any."""

PLAIN_NAMES = ("image", "flavor", "key_name", "availability_zone")
"""Properties whose values are safe to keep in the stack's record."""

SERVER_POLICIES = {"user_data": "REPLACE", "image": "REBUILD", "flavor": "RESIZE"}
"""The properties whose cost a ``<name>_update_policy`` decides, with its default."""

_POLICY_CHANGES = {
    "IGNORE": None,
    "RESIZE": Change.RESIZE,
    "REBUILD": Change.REBUILD,
    "REBUILD_PRESERVE_EPHEMERAL": Change.REBUILD,
}


def cost(type_name: str, name: str, policy: Any = None) -> Change | None:
    """What a change to one property does. For a type that we do not know, assume the worst."""
    if type_name == NOVA_SERVER and name in SERVER_POLICIES:
        return _POLICY_CHANGES.get(str(policy or SERVER_POLICIES[name]), Change.REPLACE)
    if type_name == PORT and name == "fixed_ips":
        return Change.REPLACE  # Neutron keeps the port, but the address was the point of it
    if type_name in REPLACED_BY:
        return Change.REPLACE if name in REPLACED_BY[type_name] else None
    return None if type_name in KEEP_THEIR_ID else Change.REPLACE
