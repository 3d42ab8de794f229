"""`render`."""

import pytest
import yaml

from tests.driver import TINY_SET, contents


@pytest.fixture
def operator(operator):
    operator.cloud = []
    operator.copy_tiny_set()
    operator.write("roles_data.yaml", [{"name": "Storage", "count": 2}])
    return operator


def test_it_writes_the_whole_tree_and_leaves_the_set_alone(operator):
    (operator.cwd / "set/firstboot/users.sh").chmod(0o755)
    operator("render", "--templates", "set", "-r", "roles_data.yaml", "--output-dir", "out")
    source, out = contents(TINY_SET), contents(operator.cwd / "out")
    assert contents(operator.cwd / "set") == source
    assert out.keys() == source.keys() - {"overcloud.j2.yaml"} | {"overcloud.yaml"}
    assert out["node.yaml"] == source["node.yaml"]
    assert list(yaml.safe_load(out["overcloud.yaml"])["resources"]) == ["Prelude", "Storage"]
    assert (operator.cwd / "out/firstboot/users.sh").stat().st_mode & 0o777 == 0o755


def test_the_rendered_bundled_set_is_a_valid_set(operator):
    operator("render", "--output-dir", "out")
    assert operator("validate", "--templates", "out").err == ""


@pytest.mark.parametrize(
    ("directory", "message"),
    [
        ("set/out", "set/out is inside the template set."),
        (".", "That would overwrite roles_data.yaml, which is an input."),
        ("roles_data.yaml", "Cannot write roles_data.yaml/"),
    ],
)
def test_no_input_is_overwritten(operator, directory, message):
    before = contents(operator.cwd)
    words = ["--templates", "set", "-r", "roles_data.yaml", "--output-dir", directory]
    assert operator("render", *words, code=2).err.startswith(message)
    assert contents(operator.cwd) == before


def test_a_broken_jinja_template_is_named_and_nothing_is_written(operator):
    operator.write("set/extra.j2.yaml", "a: 1\nb: {{ roles | }}\n")
    result = operator("render", "--templates", "set", "--output-dir", "out", code=2)
    assert result.err.startswith("set/extra.j2.yaml:2: ")
    assert not (operator.cwd / "out").exists()
