"""Roles and networks files that are unlike the bundled ones."""

from tests.starter.snapshot import Snapshot

ROLES = """
- name: Bare
- name: Db
  CountDefault: 1
  networks: [InternalApi, Storage, Backup, External]
  ServicesDefault: [OS::TripleO::Services::CinderVolume, OS::TripleO::Services::MySQL]
"""
NETWORKS = """
- name: InternalApi
  name_lower: internal_api
  ip_subnet: 127.66.0.0/24
  ipv6: true
  ipv6_subnet: fd00:2::/64
  ipv6_allocation_pools: [{start: 'fd00:2::a', end: 'fd00:2::b'}]
  vip: true
- name: Storage
  enabled: false
- name: Backup
  ip_subnet: 127.67.0.0/24
  allocation_pools: [{start: 127.67.0.50, end: 127.67.0.50}]
"""


def test_no_controller_a_network_added_one_disabled_and_the_database_on_ipv6(operator):
    values = {
        "CinderPassword": "secret",
        "CinderNfsShares": ["nas.example.com:/a", "nas.example.com:/b"],
        "ServiceNetMap": {"CinderVolumeNetwork": "backup"},
    }
    operator(
        "deploy",
        *("--roles-file", operator.write("roles.yaml", ROLES)),
        *("--networks-file", operator.write("networks.yaml", NETWORKS)),
        *("-e", "environments/network-isolation.yaml"),
        *("-e", "environments/cinder-nfs.yaml"),
        *("-e", operator.write("site.yaml", {"parameter_defaults": values})),
    )
    cloud = Snapshot(operator)
    operator.heat.stacks.delete(operator.stack)
    node = cloud["Db/0"]
    vip = cloud.outputs["EndpointMap"]["MysqlInternal"]["host_nobrackets"]
    own = node.addresses["internal_api"]

    assert {vip, own} == {"fd00:2::a", "fd00:2::b"}
    assert node.addresses == {
        "ctlplane": node.address,
        "internal_api": own,
        "backup": "127.67.0.50",
    }
    assert node.data["cinder"]["db"] == f"mysql://cinder:secret@[{vip}]/cinder"
    assert node.data["cinder"]["target_ip"] == "127.67.0.50"
    assert node.data["cinder"]["nfs_shares"] == values["CinderNfsShares"]
    assert node.all_nodes["galera_node_names"] == node.hostname
    assert node.all_nodes["controller_node_names"] == ""
    assert cloud.outputs["EnabledServices"] == {"Bare": [], "Db": ["cinder_volume", "mysql"]}


def test_an_empty_networks_file_validates(operator):
    operator("validate", "--remote", "--networks-file", operator.write("networks.yaml", ""))
