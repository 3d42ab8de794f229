heat_template_version: wallaby

parameters:
  Hostname: {type: string}
  Image: {type: string, default: image-1}
  Flavor: {type: string, default: flavor-1}
  KeyName: {type: string, default: key-1}
  SchedulerHints: {type: json, default: {}}
  ServerMetadata: {type: json, default: {}}
  DeployIdentifier: {type: string, default: ''}
  UpdateIdentifier: {type: string, default: ''}

resources:
  Server:
    type: OS::Nova::Server
    properties:
      name: {get_param: Hostname}
      image: {get_param: Image}
      flavor: {get_param: Flavor}
      key_name: {get_param: KeyName}
      scheduler_hints: {get_param: SchedulerHints}
      metadata: {get_param: ServerMetadata}
      networks: [{network: ctlplane}]
      user_data_format: SOFTWARE_CONFIG
      software_config_transport: POLL_SERVER_HEAT
      user_data: {get_file: firstboot/users.sh}
  Script:
    type: OS::Heat::SoftwareConfig
    properties: {group: script, config: 'true', inputs: [{name: identifier}]}
  UpdateDeployment:
    type: OS::Heat::SoftwareDeployment
    properties:
      name: UpdateDeployment
      server: {get_resource: Server}
      config: {get_resource: Script}
      signal_transport: HEAT_SIGNAL
      input_values: {identifier: {get_param: UpdateIdentifier}}
  Configure:
    type: OS::Heat::SoftwareDeployment
    depends_on: UpdateDeployment
    properties:
      name: Configure
      server: {get_resource: Server}
      config: {get_resource: Script}
      signal_transport: HEAT_SIGNAL
      input_values: {identifier: {get_param: DeployIdentifier}}

outputs:
  hostname: {value: {get_attr: [Server, name]}}
  ip_address: {value: {get_attr: [Server, networks, ctlplane, 0]}}
  hosts_entry:
    value:
      list_join: [' ', [{get_attr: [Server, networks, ctlplane, 0]}, {get_param: Hostname}]]
