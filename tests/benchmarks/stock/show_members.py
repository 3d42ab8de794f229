"""``show_members.py CLOUD STACK``: every node's outputs, by one show for each member."""

import sys

import openstack.config
from heatclient.v1.client import Client

cloud, stack = sys.argv[1:]
heat = Client(session=openstack.config.get_cloud_region(cloud=cloud).get_session())
for group in heat.resources.list(stack):
    if group.resource_type == "OS::Heat::ResourceGroup":
        nested = next(link["href"] for link in group.links if link["rel"] == "nested")
        address = "/".join(nested.split("/")[-2:])
        for member in heat.resources.list(address):
            if not heat.resources.get(address, member.resource_name).attributes["hostname"]:
                sys.exit(f"{group.resource_name}/{member.resource_name} has no hostname")
