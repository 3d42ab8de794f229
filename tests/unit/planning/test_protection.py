"""Our tables, held against the resource classes of the installed Heat."""

import pytest
from heat.engine import resources
from heat.engine.resources.stack_resource import StackResource

from overcloudctl.model.plan import Change
from overcloudctl.model.roles import GROUP_TYPE
from overcloudctl.planning import protection, tree


def heat_class(type_name):
    return resources.global_env().get_class(type_name)


@pytest.mark.parametrize("type_name", protection.REPLACED_BY)
def test_the_properties_that_heat_cannot_update(type_name):
    schema = heat_class(type_name).properties_schema
    fixed = {name for name, each in schema.items() if not each.update_allowed}
    assert protection.REPLACED_BY[type_name] == fixed


@pytest.mark.parametrize("type_name", protection.CONFIG_TYPES)
def test_any_change_replaces_a_config(type_name):
    schema = heat_class(type_name).properties_schema
    assert schema
    assert [name for name, each in schema.items() if each.update_allowed] == []


@pytest.mark.parametrize(
    "type_name", [*protection.REPLACED_BY, *protection.CONFIG_TYPES, GROUP_TYPE]
)
def test_the_defaults_of_the_properties_that_cost_something(type_name):
    defaults = {
        name: each.default
        for name, each in heat_class(type_name).properties_schema.items()
        if each.default is not None
        and (not each.update_allowed or name in protection.SERVER_POLICIES)
    }
    if type_name == protection.PORT:
        defaults["fixed_ips"] = []  # Heat leaves a port's addresses alone for an empty list
    assert protection.DEFAULTS.get(type_name, {}) == defaults


@pytest.mark.parametrize("name", protection.SERVER_POLICIES)
def test_every_update_policy(name):
    schema = heat_class(protection.NOVA_SERVER).properties_schema[f"{name}_update_policy"]
    assert protection.SERVER_POLICIES[name] == schema.default
    for policy in schema.constraints[0].allowed:
        expected = None if policy == "IGNORE" else Change(policy.partition("_")[0].lower())
        assert protection.cost(protection.NOVA_SERVER, name, policy) == expected


@pytest.mark.parametrize("type_name", protection.ATTRIBUTE_SOURCES)
def test_attributes_and_their_sources_exist(type_name):
    theirs = heat_class(type_name)
    for attribute, sources in protection.ATTRIBUTE_SOURCES[type_name].items():
        assert attribute in theirs.attributes_schema
        assert set(sources) <= theirs.properties_schema.keys()


def test_every_type_that_holds_other_resources_is_known():
    mapping = resources.global_env().registry._registry
    holders = {
        name
        for name, info in mapping.items()
        if isinstance(getattr(info, "value", None), type) and issubclass(info.value, StackResource)
    }
    # These make their own contents, of nothing that we protect.
    holders -= {"AWS::ElasticLoadBalancing::LoadBalancer"}
    holders = {name for name in holders if "Deployment" not in name}
    assert holders == {GROUP_TYPE, tree.CHAIN_TYPE, *tree.SEALED_TYPES} - {tree.COMPUTED}
