"""What the cloud holds before the first test: its catalog, users, flavors, images and network."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.cloud.settings import PASSWORD, REGION, URLS

IMAGE = "overcloud-full"
INTERFACES = ("public", "internal")
_ENDPOINTS = {
    "image": URLS["glance"],
    "placement": URLS["placement"],
    "network": URLS["neutron"],
    "compute": f"{URLS['nova']}/v2.1",
    "orchestration": f"{URLS['heat']}/v1/%(project_id)s",
    "cloudformation": f"{URLS['heat-cfn']}/v1",
}


def register(admin):
    identity = admin.identity
    for kind, url in _ENDPOINTS.items():
        service = identity.create_service(name=kind, type=kind)
        for interface in INTERFACES:
            identity.create_endpoint(
                service_id=service.id, interface=interface, url=url, region_id=REGION
            )
    for name, roles in {"service": ("admin", "service"), "member": ("member",)}.items():
        project = identity.create_project(name=name, domain_id="default")
        user = identity.create_user(name=name, password=PASSWORD, domain_id="default")
        for role in roles:
            identity.assign_project_role_to_user(project, user, identity.find_role(role))
    identity.create_role(name="heat_stack_user")
    domain = identity.create_domain(name="heat")
    user = identity.create_user(name="heat-admin", password=PASSWORD, domain_id=domain.id)
    identity.assign_domain_role_to_user(domain, user, identity.find_role("admin"))


def furnish(admin, member):
    """The names are the template sets' defaults."""
    network = admin.network.create_network(name="ctlplane", is_shared=True)
    # Inside 127.0.0.0/8, so that no harvested address leads to another machine. Neutron takes
    # such a range only without DHCP.
    admin.network.create_subnet(
        network_id=network.id, ip_version=4, cidr="127.20.0.0/16", enable_dhcp=False
    )
    add_flavor(admin, "baremetal", id="1")
    upload_image(admin, IMAGE)
    for user in (admin, member):
        add_key_pair(user, "default")


def add_key_pair(user, name):
    key = Ed25519PrivateKey.generate().public_key()
    text = key.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()
    return user.compute.create_keypair(name=name, public_key=text)


def add_flavor(admin, name, **fields):
    return admin.compute.create_flavor(name=name, ram=512, vcpus=1, disk=1, **fields)


def upload_image(cloud, name, visibility="public", **fields):
    fields |= {"name": name, "visibility": visibility}
    fields |= {"disk_format": "raw", "container_format": "bare"}
    image = cloud.image.post("/images", json=fields, raise_exc=True).json()
    headers = {"Content-Type": "application/octet-stream"}
    cloud.image.put(
        f"/images/{image['id']}/file", data=bytes(4096), headers=headers, raise_exc=True
    )
    return image["id"]
