# The cloud whose Heat makes the overcloud. Copy this to ~/.config/openstack/clouds.yaml, and select
# it with --os-cloud undercloud. The password can go in secure.yaml beside it, under the same keys.
clouds:
  undercloud:
    auth:
      auth_url: https://undercloud.example.com:13000/v3
      username: admin
      password: CHANGE-ME
      project_name: admin
      user_domain_name: Default
      project_domain_name: Default
    region_name: regionOne
    # cacert: /etc/pki/ca-trust/source/anchors/undercloud.pem
