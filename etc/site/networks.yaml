# Your own subnets and VLANs. Use it after environments/network-isolation.yaml.
parameter_defaults:
  InternalApiNetCidr: 10.80.20.0/24
  InternalApiAllocationPools: [{start: 10.80.20.10, end: 10.80.20.250}]
  InternalApiNetworkVlanID: 820

  StorageNetCidr: fd00:80:30::/64
  StorageNetworkVlanID: 830

  TenantNetCidr: 10.80.48.0/22
  TenantNetworkVlanID: 848

  # The interface on the control plane, which also carries the VLANs.
  NeutronPublicInterface: nic1

  # Only the services that you name move.
  ServiceNetMap:
    KeystoneAdminApiNetwork: internal_api
