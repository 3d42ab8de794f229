{%- set networks = networks | rejectattr('enabled', 'false') | list -%}
{%- set attached = networks | selectattr('name', 'in', role.networks | default([])) | list -%}
{%- set control_address = '{get_attr: [Server, networks, ctlplane, 0]}' -%}

{#- A text with the node's address on a service's network in it, bracketed if it is IPv6. -#}
{%- macro with_address(before, network, after) -%}
yaql:
  data:
    addresses: *addresses
    network: {get_param: [ServiceNetMap, {{ network }}]}
  expression: >
    let(ip => str($.data.addresses.get($.data.network))) ->
    '{{ before }}' + switch(':' in $ip => '[' + $ip + ']', true => $ip) + '{{ after }}'
{%- endmacro -%}

heat_template_version: wallaby

description: One {{role.name}} node.

parameters:
{% include 'roles/node-parameters.j2' %}

conditions:
  updating: {not: {equals: [{get_param: UpdateIdentifier}, '']}}
  stores_objects: {contains: [swift_storage, {get_param: ServiceNames}]}
  proxies_objects: {contains: [swift_proxy, {get_param: ServiceNames}]}

resources:
  NodeUserData:
    type: OS::TripleO::NodeUserData

  # Heat replaces a server when its name in this template changes, and on a change to key_name,
  # scheduler_hints, user_data or user_data_format. Run `overcloudctl plan` after an edit.
  Server:
    type: OS::Nova::Server
    properties:
      name: {get_param: Hostname}
      image: {get_param: {{ role.name }}Image}
      image_update_policy: {get_param: ImageUpdatePolicy}
      flavor: {get_param: Overcloud{{ role.name }}Flavor}
      key_name: {get_param: KeyName}
      scheduler_hints: {get_param: SchedulerHints}
      metadata: {get_param: ServerMetadata}
      networks:
        - network: ctlplane
      user_data_format: SOFTWARE_CONFIG
      user_data: {get_resource: NodeUserData}
      software_config_transport: POLL_SERVER_HEAT
{%- for network in attached %}

  {{ network.name }}Port:
    type: OS::TripleO::{{ role.name }}::Ports::{{ network.name }}Port
    properties:
      ControlPlaneIP: {{ control_address }}
      NetworkId: {get_param: {{ network.name }}NetworkId}
      Hostname: {get_param: Hostname}
{%- endfor %}

  # Not in the outputs themselves, so that these are null, not half made, if the node fails to boot.
  Facts:
    type: OS::Heat::Value
    properties:
      value:
        # On a network that the role is not attached to, a node goes by its control-plane address.
        addresses: &addresses
          ctlplane: {{ control_address }}
{%- for network in networks %}
  {%- if network in attached %}
          {{ network.name_lower }}: {get_attr: [{{ network.name }}Port, ip_address]}
  {%- else %}
          {{ network.name_lower }}: {{ control_address }}
  {%- endif %}
{%- endfor %}
        hosts_entry:
          list_join:
            - ' '
            - - {{ control_address }}
              - &fqdn {list_join: ['.', [{get_param: Hostname}, {get_param: CloudDomain}]]}
              - {get_param: Hostname}
        swift_device:
          if:
            - stores_objects
            - {{ with_address('r1z1-', 'SwiftStorageNetwork', ':%PORT%/d1') | indent(14) }}
        swift_proxy_memcache:
          if:
            - proxies_objects
            - {{ with_address('', 'MemcachedNetwork', ':11211') | indent(14) }}

  NetworkConfig:
    type: OS::TripleO::{{ role.name }}::Net::SoftwareConfig
    properties:
      ControlPlaneIP: {{ control_address }}
{%- for network in attached %}
      {{ network.name }}IpSubnet: {get_attr: [{{ network.name }}Port, ip_subnet]}
{%- endfor %}

  # These two only deliver data. The configuration step applies it, and reports the result.
  NetworkDeployment:
    type: OS::Heat::StructuredDeployment
    properties:
      name: NetworkDeployment
      server: {get_resource: Server}
      config: {get_resource: NetworkConfig}
      signal_transport: NO_SIGNAL

  SettingsDeployment:
    type: OS::Heat::StructuredDeployment
    depends_on: NetworkDeployment
    properties:
      name: SettingsDeployment
      server: {get_resource: Server}
      config: {get_param: SettingsId}
      signal_transport: NO_SIGNAL
      input_values:
        map_merge:
          - {get_attr: [Facts, value, addresses]}
          - index: {get_param: NodeIndex}
            hostname: {get_param: Hostname}
            fqdn: *fqdn

  # A new node needs no package update, but Heat retries a failed update by creating its resource
  # anew, so `actions: [UPDATE]` would report success and do nothing. This empty deployment tells
  # the two apart: it has no id, only its name, until an existing node gets a new identifier.
  IdentifierSeen:
    type: OS::Heat::SoftwareDeployment
    properties:
      name: IdentifierSeen
      server: {get_resource: Server}
      signal_transport: NO_SIGNAL
      actions: {if: [updating, [UPDATE], []]}
      input_values:
        update_identifier: {get_param: UpdateIdentifier}

  # `overcloudctl update` pauses at this name, to go node by node.
  UpdateDeployment:
    type: OS::Heat::SoftwareDeployment
    depends_on: SettingsDeployment
    properties:
      name: UpdateDeployment
      server: {get_resource: Server}
      config: {get_param: UpdateScriptId}
      signal_transport: HEAT_SIGNAL
      actions:
        if:
          - updating
          - yaql:
              expression: switch($.data = 'IdentifierSeen' => [], true => ['CREATE', 'UPDATE'])
              data: {get_resource: IdentifierSeen}
          - []
      input_values:
        update_identifier: {get_param: UpdateIdentifier}

outputs:
{% include 'roles/node-outputs.j2' %}
