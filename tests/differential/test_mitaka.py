"""Plans for edits to tripleo-heat-templates 2.2.0, held against what Heat then did."""

import shutil

import pytest

from tests.differential.edits import Edits, check
from tests.upstream.sets import upstream_set

edit = Edits()


def prepare(site):
    shutil.copytree(upstream_set("2.2.0"), site.operator.cwd / "set")
    site.set(ComputeCount=1)


@edit()
def metadata_and_service_settings(site):
    site.set(ServerMetadata={"rack": "r1"}, NtpServer="ntp.example", AdminPassword="changed-1")


@edit("rebuild", "resize")
def one_roles_image_and_anothers_flavor(site):
    site.set(NovaImage="second", OvercloudControlFlavor="large")


@edit("replace")
def one_roles_scheduler_hints(site):
    site.set(NovaComputeSchedulerHints={"capabilities:node": "compute-%index%"})


@edit()
def a_hostname_map_and_a_moved_first_boot_template(site):
    site.set(HostnameMap={f"{site.operator.stack}-novacompute-0": f"{site.operator.stack}-rack1"})
    site.copy("firstboot/userdata_default.yaml", "firstboot/ours.yaml")
    site.map("OS::TripleO::NodeUserData", "set/firstboot/ours.yaml")


@edit("replace")
def a_parameter_three_templates_below_user_data(site):
    site.set(node_admin_username="operator")


@edit("replace")
def the_salt_of_a_secret(site):
    site.set(RabbitCookieSalt="pepper")


@edit()
def a_manifest_and_a_mapping_that_no_server_reads(site):
    site.rewrite("puppet/manifests/overcloud_compute.pp", "\n", "\n\n")
    site.map("OS::TripleO::Compute::Net::SoftwareConfig", "set/net-config-bridge.yaml")


@edit("replace")
def a_first_boot_script_added(site):
    site.map("OS::TripleO::NodeUserData", "set/firstboot/userdata_example.yaml")


@edit("delete")
def a_virtual_ip_mapped_away_and_a_role_emptied(site):
    site.map("OS::TripleO::Network::Ports::RedisVipPort", "set/network/ports/noop.yaml")
    site.set(ComputeCount=0)


@pytest.mark.parametrize(("edit", "expected"), edit)
def test_the_plan_says_what_heat_does(site, edit, expected):
    check(site, edit, expected)
