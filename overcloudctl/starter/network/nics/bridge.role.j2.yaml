{%- set networks = networks | rejectattr('enabled', 'false') | list -%}
{%- set attached = networks | selectattr('name', 'in', role.networks | default([])) | list -%}
{%- set hypervisor = 'hypervisor' in role.tags | default([]) -%}

{%- macro setting(name) -%}
  {%- if hypervisor -%}
    {if: [{equals: [{get_param: Hypervisor{{ name }}}, '']}, {get_param: {{ name }}}, {get_param: Hypervisor{{ name }}}]}
  {%- else -%}
    {get_param: {{ name }}}
  {%- endif -%}
{%- endmacro -%}

heat_template_version: wallaby

description: >
  The interfaces of a {{role.name}} node, for os-net-config: one bridge that takes the
  control-plane address by DHCP, with a VLAN on it for each isolated network.

parameters:
  NeutronPhysicalBridge:
    type: string
    default: br-ex
    description: The Open vSwitch bridge that carries a node's networks.
  NeutronPublicInterface:
    type: string
    default: nic1
    description: The interface in that bridge. It must be the one on the control plane.
{%- if hypervisor %}
  HypervisorNeutronPhysicalBridge:
    type: string
    default: ''
    description: The bridge on hypervisors. If empty, `NeutronPhysicalBridge`.
  HypervisorNeutronPublicInterface:
    type: string
    default: ''
    description: The interface on hypervisors. If empty, `NeutronPublicInterface`.
{%- endif %}
{%- for network in attached %}
  {{ network.name }}NetworkVlanID:
    type: number
    default: {{ network.vlan | default(1) }}
    description: The VLAN of the {{ network.name }} network.
    constraints:
      - range: {min: 1, max: 4094}
{%- endfor %}

  # The node passes the rest.
  ControlPlaneIP:
    type: string
    description: The node's address on the control plane.
{%- for network in attached %}
  {{ network.name }}IpSubnet:
    type: string
    description: The node's address on the {{ network.name }} network, with its prefix length.
{%- endfor %}

resources:
  Config:
    type: OS::Heat::StructuredConfig
    properties:
      group: os-apply-config
      config:
        neutron:
          physical_bridge: &bridge {{ setting('NeutronPhysicalBridge') }}
          public_interface: &interface {{ setting('NeutronPublicInterface') }}
        os_net_config:
          network_config:
            - type: ovs_bridge
              name: *bridge
              use_dhcp: true
              members:
                - {type: interface, name: *interface, primary: true}
{%- for network in attached %}
                - if:
                    - yaql:
                        expression: $.data.subnet.split('/')[0] != $.data.control
                        data:
                          subnet: {get_param: {{ network.name }}IpSubnet}
                          control: {get_param: ControlPlaneIP}
                    - type: vlan
                      vlan_id: {get_param: {{ network.name }}NetworkVlanID}
                      addresses:
                        - ip_netmask: {get_param: {{ network.name }}IpSubnet}
{%- endfor %}

outputs:
  OS::stack_id:
    description: The id of the configuration.
    value: {get_resource: Config}
