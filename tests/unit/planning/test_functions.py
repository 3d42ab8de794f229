"""Where we work an expression out at all, we get what Heat's own functions get."""

import pytest
from heat.engine import function, parameters, properties, template
from heat.engine.hot.parameters import HOTParamSchema
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from overcloudctl.model.definition import Definition, Environment
from overcloudctl.planning import functions
from overcloudctl.planning.terms import known
from overcloudctl.planning.tree import Tree

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)

texts = st.text("ab,0 ", max_size=4)
keys = st.text("ab0", min_size=1, max_size=2)
data = st.recursive(
    texts | st.none() | st.booleans() | st.integers(-1, 2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=5,
)


def call(name, *arguments):
    return st.tuples(*arguments).map(lambda each: {name: list(each)})


def optional(values):
    return values | st.none()


conditions = st.recursive(
    st.booleans()
    | call("equals", texts, texts)
    | call("contains", texts, texts | st.lists(texts, max_size=2)),
    lambda inner: (
        call("and", inner, inner) | call("or", inner, inner) | inner.map(lambda c: {"not": c})
    ),
    max_leaves=4,
)
choices = call("if", conditions, data, data) | call("if", conditions, data)
lists = st.lists(optional(texts) | st.lists(data, max_size=1) | choices, max_size=3)
maps = st.dictionaries(keys, data | choices, max_size=3)
EXPRESSIONS = {
    "if": st.lists(choices, max_size=2) | maps,
    "get_param": st.lists(keys | st.integers(-1, 2), max_size=2).map(
        lambda path: {"get_param": ["Data", *path]}
    ),
    "list_concat": call("list_concat", optional(lists), lists),
    "list_join": call("list_join", texts, optional(lists), lists),
    "map_merge": call("map_merge", optional(maps), maps),
    "str_replace": st.fixed_dictionaries({"template": texts, "params": maps}).map(
        lambda arguments: {"str_replace": arguments}
    ),
    "str_split": call("str_split", keys, texts) | call("str_split", keys, texts, st.just("-1")),
    "yaql": st.builds(
        lambda ending, **data: {
            "yaql": {"expression": f"$.data.m.get($.data.k, $.data.d){ending}", "data": data}
        },
        st.sampled_from(["", ".toLower()"]),
        m=st.dictionaries(st.sampled_from("ab"), st.sampled_from(["Aa", "B"])),
        k=st.sampled_from("ab"),
        d=st.just("Fallback"),
    ),
}
DATA = {"a": ["x", {"b": None}], "b": "text", "0": {"a": 0}}


def heats(expression):
    parsed = template.Template({"heat_template_version": "wallaby"})
    stack = type("Stack", (), {"parameters": {"Data": DATA}, "t": parsed})()
    return function.resolve(parsed.parse(stack, expression))


def ours(expression):
    root = {"parameters": {"Data": {"type": "json", "default": DATA}}}
    return Tree(Definition(root, {}, {}, Environment()), "oc", {}).root.trace(expression, set())


@pytest.mark.parametrize("name", EXPRESSIONS)
@seeded
@given(st.data())
def test_functions(name, drawn):
    expression = drawn.draw(EXPRESSIONS[name])
    try:
        expected = heats(expression)
    except (TypeError, ValueError):  # Heat would fail the update
        assume(False)
    assert ours(expression) == expected


def test_every_function_of_heats_is_recognised():
    for name in template.Template({"heat_template_version": "wallaby"}).functions:
        assert ours({name: ["x"]}) != {name: ["x"]}, name


VALUES = {
    "string": texts | st.integers() | st.booleans(),
    "number": st.integers() | st.integers().map(str) | st.sampled_from([1.5, "1.5"]),
    "boolean": st.booleans() | st.sampled_from(["Yes", "on", "off", "0", "1", " true", "F"]),
    "json": st.dictionaries(keys, data, max_size=2) | st.sampled_from(['{"a": 1}', "[]", ""]),
    "comma_delimited_list": texts | st.lists(texts, max_size=3),
}


@pytest.mark.parametrize("type_name", VALUES)
@settings(seeded, max_examples=50)
@given(st.data())
def test_parameters(type_name, drawn):
    def received(value):
        return parameters.Parameter("P", schema, value).value()

    schema = HOTParamSchema.from_dict("P", {"type": type_name})
    value = drawn.draw(VALUES[type_name])
    assert functions.as_declared(value, type_name) == received(value)

    # From a parent it comes through a property, and Heat joins a list with commas on the way.
    value = drawn.draw(optional(st.booleans() if type_name == "boolean" else st.just(value)))
    passed = properties.Property(properties.Schema.from_parameter(schema)).get_value(value)
    passed = ",".join(passed) if type_name == "comma_delimited_list" else passed
    assert known(found := functions.as_passed(value, type_name))
    assert found == received(passed)
