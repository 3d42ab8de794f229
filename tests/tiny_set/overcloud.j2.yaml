heat_template_version: wallaby
description: The least that is still an overcloud, so that a scenario takes seconds on real Heat.

parameters:
  DeployIdentifier: {type: string, default: ''}
  UpdateIdentifier: {type: string, default: ''}
  StackAction: {type: string, default: ''}
  AdminPassword: {type: string, hidden: true}
  NtpServer: {type: string, default: ntp.example}
{%- for role in roles %}
  {{ role.name }}Count: {type: number, default: {{ role.count }}}
  {{ role.name }}RemovalPolicies: {type: json, default: []}
  {{ role.name }}RemovalPoliciesMode: {type: string, default: append}
{%- endfor %}

resources:
  # Whatever a test maps this to is made, or fails, before any role is reached.
  Prelude: {type: OS::Tiny::Prelude}
{%- for role in roles %}
  {{ role.name }}:
    type: OS::Heat::ResourceGroup
    depends_on: Prelude
    properties:
      count: {get_param: {{ role.name }}Count}
      removal_policies: {get_param: {{ role.name }}RemovalPolicies}
      removal_policies_mode: {get_param: {{ role.name }}RemovalPoliciesMode}
      resource_def:
        type: OS::Tiny::Node
        properties:
          Hostname:
            list_join: ['-', [{get_param: OS::stack_name}, {{ role.name | lower }}, '%index%']]
{%- endfor %}

outputs:
  # Lets a test see a value that Heat masks everywhere else.
  PasswordDigest: {value: {digest: [sha256, {get_param: AdminPassword}]}}
  Ntp: {value: {get_param: NtpServer}}
