# Creates the networks of network_data.yaml, and gives each node an address on its role's networks.
resource_registry:
  OS::TripleO::Network: ../network/networks.yaml
{%- for role in roles %}
  {%- for network in networks | rejectattr('enabled', 'false') if network.name in role.networks | default([]) %}
  OS::TripleO::{{ role.name }}::Ports::{{ network.name }}Port: ../network/ports/neutron.yaml
  {%- endfor %}
{%- endfor %}
