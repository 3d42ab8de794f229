"""Corners of Heat's semantics that neither real set reaches, held against what Heat then did."""

import pytest

from tests.differential.edits import Edits, check

ROOT = "overcloud.j2.yaml"
BOOT = """\
heat_template_version: wallaby
parameters:
  Text: {type: string, default: hello}
resources:
  Config: {type: OS::Heat::SoftwareConfig, properties: {config: {get_param: Text}}}
outputs:
  OS::stack_id: {value: {get_resource: Config}}
"""
edit = Edits()


def prepare(site):
    def boot_from_a_nested_stack(node):
        resources = node["resources"]
        node["resources"] = {"Server": resources["Server"], "Boot": {"type": "OS::Tiny::Boot"}}
        resources["Server"]["properties"]["user_data"] = {"get_resource": "Boot"}

    site.operator.copy_tiny_set()
    site.amend("node.yaml", boot_from_a_nested_stack)
    site.operator.write("set/boot.yaml", BOOT)
    site.map("OS::Tiny::Boot", "set/boot.yaml")
    site.set(ComputeCount=2)


def define(site, resource, **fields):
    site.amend("node.yaml", lambda node: node["resources"].setdefault(resource, {}).update(fields))


def give_server(site, **properties):
    site.amend("node.yaml", lambda n: n["resources"]["Server"]["properties"].update(properties))


@edit(quick=True)
def a_default_written_out_and_nothing_else(site):
    give_server(site, security_groups=[])


@edit()
def a_condition_that_holds(site):
    define(site, "Server", condition=True)


@edit()
def an_if_that_leaves_a_property_out(site):
    give_server(site, availability_zone={"if": [False, "zone"]})


@edit("replace", quick=True)
def null_for_that_property(site):
    give_server(site, availability_zone={"if": [False, "zone", None]})


@edit()
def empty_text_for_that_null(site):
    give_server(site, availability_zone="")


@edit()
def a_metadata_section_that_reads_another_resource(site):
    define(site, "Name", type="OS::Heat::Value", properties={"value": "x"})
    define(site, "Server", metadata={"name": {"get_attr": ["Name", "value"]}})


@edit()
def nothing_while_it_has_that_section(site):
    site.set(NtpServer="elsewhere.example")


@edit("replace")
def null_passed_in_place_of_a_default(site):
    define(site, "Nil", type="OS::Heat::None")
    define(site, "Boot", properties={"Text": {"get_attr": ["Nil", "anything"]}})


@edit()
def the_default_behind_that_null(site):
    site.set(Text="unheard")


@edit("replace")
def one_members_own_mapping(site):
    site.map("resources", {"Compute": {"1": {"Boot": {"OS::Tiny::Boot": "OS::Heat::None"}}}})


@edit("replace")
def the_index_variable(site):
    site.rewrite(ROOT, "%index%", "%i%")
    site.rewrite(ROOT, "      resource_def:", "      index_var: '%i%'\n      resource_def:")


@edit()
def the_server_behind_an_alias(site):
    define(site, "Server", type="OS::Tiny::Server")
    site.map("OS::Tiny::Server", "OS::Nova::Server")


@edit("delete")
def that_alias_mapped_away(site):
    site.map("OS::Tiny::Server", "OS::Heat::None")


@pytest.mark.parametrize(("edit", "expected"), edit)
def test_the_plan_says_what_heat_does(site, edit, expected):
    check(site, edit, expected)
