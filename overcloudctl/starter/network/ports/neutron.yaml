heat_template_version: wallaby

description: A node's address on an isolated network.

parameters:
  ControlPlaneIP:
    type: string
    description: The node's address on the control plane. Unused here.
  NetworkId:
    type: string
    description: The id of the network.
  Hostname:
    type: string
    description: The node's short name.

resources:
  # The port only reserves an address. The node brings it up, on a VLAN.
  Port:
    type: OS::Neutron::Port
    properties:
      name: {get_param: Hostname}
      network: {get_param: NetworkId}

outputs:
  ip_address:
    description: The address.
    value: {get_attr: [Port, fixed_ips, 0, ip_address]}
  ip_subnet:
    description: The address, with its prefix length.
    value:
      list_join:
        - /
        - - {get_attr: [Port, fixed_ips, 0, ip_address]}
          - {str_split: [/, {get_attr: [Port, subnets, 0, cidr]}, 1]}
