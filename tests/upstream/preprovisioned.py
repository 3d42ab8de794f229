"""A site whose two nodes exist already, for Queens or later. Nothing may contact them."""

from tests.upstream.sets import upstream_set

CIDR = "192.0.2.0/24"
ADDRESSES = {"controller-0": "192.0.2.10", "compute-0": "192.0.2.20"}
VIRTUAL_IP = "192.0.2.5"


def preprovisioned_site(operator, version):
    """Write the site's environments, and return the options that name its inputs."""
    templates = upstream_set(version)
    port = str(templates / "deployed-server/deployed-neutron-port.yaml")
    addresses = {f"{host}-ctlplane": address for host, address in ADDRESSES.items()}
    addresses["control_virtual_ip"] = VIRTUAL_IP
    addresses |= {"redis_virtual_ip": "192.0.2.6", "ovn_dbs_virtual_ip": "192.0.2.7"}
    site = {
        "resource_registry": {
            "OS::TripleO::DeployedServer::ControlPlanePort": port,
            "OS::TripleO::Network::Ports::ControlPlaneVipPort": port,
        },
        "parameter_defaults": {
            "ControllerHostnameFormat": "controller-%index%",
            "ComputeHostnameFormat": "compute-%index%",
            "DeployedServerPortMap": {name: _port(each) for name, each in addresses.items()},
            "OVNDBsVirtualFixedIPs": [{"ip_address": "192.0.2.7", "use_neutron": False}],
            "CtlplaneNetworkAttributes": {
                "network": {"name": "ctlplane", "mtu": 1500, "dns_domain": "", "tags": [CIDR]},
                "subnets": {"ctlplane-subnet": _SUBNET},
            },
        },
    }
    inputs = ["--templates", templates, "-e", "environments/deployed-server-environment.yaml"]
    if version == "8.4.1":
        inputs += ["-e", "environments/config-download-environment.yaml"]
        for name in ("ControlPlaneDefaultRoute", "EC2MetadataIp"):
            site["parameter_defaults"][name] = _SUBNET["gateway_ip"]
    if version == "11.6.0":  # It would have Neutron make up a MAC address for each OVN bridge.
        for name in ("OS::TripleO::OVNMacAddressNetwork", "OS::TripleO::OVNMacAddressPort"):
            site["resource_registry"][name] = "OS::Heat::None"
    return [*inputs, "-e", operator.write("site.yaml", site)]


_SUBNET = {
    "name": "ctlplane-subnet",
    "cidr": CIDR,
    "gateway_ip": "192.0.2.1",
    "host_routes": [],
    "dns_nameservers": [],
    "ip_version": 4,
}


def _port(address):
    return {
        "fixed_ips": [{"ip_address": address}],
        "subnets": [_SUBNET],
        "network": {"tags": [CIDR], "mtu": 1500},
    }
