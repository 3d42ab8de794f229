{%- set networks = networks | rejectattr('enabled', 'false') | list -%}
{%- set network_names = ['ctlplane'] + networks | map(attribute='name_lower') | list -%}
{%- set controllers = [] -%}
{%- for role in roles if 'controller' in role.tags | default([]) -%}
  {%- set _ = controllers.append(role) -%}
{%- endfor -%}

{#- One list of a node output, over all members of some roles, in the order of their indexes. -#}
{%- macro gather(path, among=roles) -%}
{list_concat: [{% for role in among %}{get_attr: [{{ role.name }}, {{ path }}]}, {% endfor %}[]]}
{%- endmacro -%}

heat_template_version: wallaby

description: >
  An overcloud: networks and virtual IPs, a group of nodes for each role, and the data that the
  nodes configure themselves from.

parameters:
  DeployIdentifier:
    type: string
    default: ''
    description: A new value runs every node's configuration step again. overcloudctl sets it.
  UpdateIdentifier:
    type: string
    default: ''
    description: A new, non-empty value runs every node's package update. overcloudctl sets it.
  StackAction:
    type: string
    default: CREATE
    description: Whether this operation creates or updates the stack. overcloudctl sets it.
    constraints:
      - allowed_values: [CREATE, UPDATE]
  ExtraConfig:
    type: json
    default: {}
    description: Settings for every node. They override those of the services.
  ServiceNetMap:
    type: json
    default: {}
    description: The network of each service, where it differs from the default.
{% include 'network/virtual-ip-parameters.j2' %}
{% include 'tls/parameters.j2' %}
{%- for role in roles %}
{% include 'roles/parameters.j2' %}
{%- endfor %}

conditions:
  has_extra_config: {not: {equals: [{get_param: ExtraConfig}, {}]}}
  mentions_tls:
    or:
      - {get_param: EnableTLS}
      - not: {equals: [{get_param: SSLCertificate}, '']}
      - not: {equals: [{get_param: SSLKey}, '']}
{%- for role in roles %}
  has_{{ role.name }}: {not: {equals: [{get_param: {{ role.name }}Count}, 0]}}
  has_{{ role.name }}_extra_config:
    and:
      - has_{{ role.name }}
      - not: {equals: [{get_param: {{ role.name }}ExtraConfig}, {}]}
{%- endfor %}

resources:
  # First: networks, addresses, and the settings that follow from them.

  Networks:
    type: OS::TripleO::Network
    properties:
      StackName: {get_param: OS::stack_name}
{% include 'network/virtual-ips.j2' %}

  ServiceNetworks:
    type: network/service-net-map.yaml
    properties:
      Overrides: {get_param: ServiceNetMap}
      NetworksNamed: {yaql: {expression: $.data.values(), data: {get_param: ServiceNetMap}}}

  Endpoints:
    type: network/endpoint-map.yaml
    properties:
      ServiceNetMap: {get_attr: [ServiceNetworks, service_net_map]}
      EnableTLS: {get_param: EnableTLS}
      PublicVirtualIP: {get_attr: [PublicVirtualIP, fixed_ips, 0, ip_address]}
      VirtualIPs:
        map_merge:
{%- for name in network_names %}
          - {{ name }}: {get_attr: [ControlVirtualIP, fixed_ips, 0, ip_address]}
{%- endfor %}
          - {get_attr: [Networks, virtual_ips]}

  Services:
    type: services/chain.yaml
    properties:
      ServiceNetMap: {get_attr: [ServiceNetworks, service_net_map]}
      EndpointMap: {get_attr: [Endpoints, endpoint_map]}

  TLS:
    type: OS::TripleO::TLS
    condition: mentions_tls
    properties:
      TLSWanted: true
      ServiceNetMap: {get_attr: [ServiceNetworks, service_net_map]}

  ConfigureScript:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      config: {get_file: scripts/configure.sh}

  UpdateScript:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      config: {get_file: scripts/update-packages.sh}

  # Second: the nodes.
{%- for role in roles %}
{% include 'roles/group.j2' %}
{%- endfor %}

  # Third: what can only be known when all nodes exist.
{% include 'all-nodes/resources.j2' %}

  # Last: the configuration step, on the controllers and then on the rest.
{%- for role in roles %}
{% include 'roles/configure.j2' %}
{%- endfor %}

# Anyone who can read the stack can read its outputs, so they hold no secret.
outputs:
  Nodes:
    description: Every node's names, addresses and server id, by role and then by index.
    value:
{%- for role in roles %}
      {{ role.name }}: {map_merge: [{get_attr: [{{ role.name }}, attributes, node]}]}
{%- endfor %}
  HostsEntry:
    description: The lines for /etc/hosts, one for each node.
    value: {list_join: ["\n", {filter: [[null], {{ gather('node, hosts_entry') }}]}]}
  KeystoneURL:
    description: The public URL of the identity service.
    value: {get_attr: [Endpoints, endpoint_map, KeystonePublic, uri]}
  EndpointMap:
    description: The public, internal and admin endpoint of each API.
    value: {get_attr: [Endpoints, endpoint_map]}
  SwiftDevices:
    description: The devices of the Swift rings, with `%PORT%` in place of each ring's port.
    value: {filter: [[null], {{ gather('node, swift_device') }}]}
  SwiftProxyMemcache:
    description: The memcached servers of the Swift proxies.
    value: {filter: [[null], {{ gather('node, swift_proxy_memcache') }}]}
  EnabledServices:
    description: The names of each role's services, without those that are switched off.
    value:
{%- for role in roles %}
      {{ role.name }}: {get_attr: [Services, role_data, {{ role.name }}, service_names]}
{%- endfor %}
