from pathlib import Path

import pytest

from overcloudctl.assembly import render_tree
from overcloudctl.errors import InputError
from overcloudctl.model.bundle import Inputs

ROLES = """\
    - {name: Controller, disable_constraints: true, tags: }
    - {name: CephStorage, deprecated_nic_config_name: ceph-storage.yaml}
    """
NETWORKS = """\
    - {name: Off_, enabled: false}
    - {name: InternalApi, name_lower: internal_api}
    - {name: Storage}
    """


@pytest.fixture
def render(site):
    def render(files, live=frozenset()):
        data = {"roles_data.yaml": ROLES, "network_data.yaml": NETWORKS}
        site.write({f"jinja/{name}": text for name, text in (data | files).items()})
        tree = render_tree(Inputs(Path.cwd() / "jinja"), live)
        return {str(k): v.decode() for k, v in tree.items() if str(k) not in data | files}

    return render


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.j2.yaml": "{{roles|length}} {{networks|length}}{{nothing}}"}, {"a.yaml": "2 3"}),
        ({"a.j2.yaml": "{{roles[0].tags|default('none')}}"}, {"a.yaml": "none"}),
        (
            {"x.role.j2.yaml": "{{role}} {{disable_constraints}}"},
            {"controller-x.yaml": "Controller True", "cephstorage-x.yaml": "CephStorage "},
        ),
        (
            {"x.role.j2.yaml": "{{ role.name }}", "j2_excludes.yaml": "name: [controller-x.yaml]"},
            {"cephstorage-x.yaml": "CephStorage"},
        ),
        (
            {"network/config/bond/role.role.j2.yaml": ""},
            {
                "network/config/bond/controller.yaml": "",
                "network/config/bond/ceph-storage.yaml": "",
            },
        ),
        (
            {"ports/port_v6.network.j2.yaml": "{{network.idx}}"},
            {"ports/internal_api_v6.yaml": "1", "ports/storage_v6.yaml": "2"},
        ),
        (
            {"d/a.j2.yaml": "{% include 'b.j2' %}{% include 'c.j2' %}"}
            | {"d/b.j2": "near", "b.j2": "far", "c.j2": "root"},
            {"d/a.yaml": "nearroot"},
        ),
        (
            {"a.j2.yaml": "{{roles.pop().name}}", "b.j2.yaml": "{{roles|length}}"},
            {"a.yaml": "CephStorage", "b.yaml": "2"},
        ),
        ({"a.j2.yaml": "{{networks}}", "network_data.yaml": "# none"}, {"a.yaml": "[]"}),
        ({"a.j2.yaml": "é\r\nb".encode("utf-16")}, {"a.yaml": "é\nb"}),
    ],
)
def test_rules(render, files, expected):
    assert render(files) == expected


def test_a_live_stack_keeps_its_old_name_for_the_internal_network(render):
    files = {"a.j2.yaml": "{{networks[1].compat_name}}"}
    assert render(files) == {"a.yaml": ""}
    assert render(files, frozenset({"Networks/InternalNetwork"})) == {"a.yaml": "Internal"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.j2.yaml": "\n{% if %}"}, "jinja/a.j2.yaml:2: Cannot render this: Expected an expr"),
        (
            {"a.j2.yaml": "{% include 'b.j2' %}", "b.j2": "\n\n{{x.y}}"},
            "jinja/b.j2:3: .*'x' is undef",
        ),
        ({"a.j2.yaml": "{% include '../1.yaml' %}"}, "a.j2.yaml:1: .* neither beside this file"),
        ({"a.j2.yaml": "{{roles.__class__.__mro__}}"}, "a.j2.yaml:1: .* is unsafe"),
        ({"a.j2.yaml": "{% include 'a.j2.yaml' %}"}, "itself without end"),
        ({"roles_data.yaml": "name: A"}, "roles_data.yaml: A roles file is a list"),
        ({"roles_data.yaml": ""}, "lists no role"),
        (
            {"roles_data.yaml": "- name: A\n- name: a"},
            "roles_data.yaml:2: The role a is listed twice",
        ),
        ({"roles_data.yaml": "- name: ../A"}, "may hold only letters"),
        ({"roles_data.yaml": "- name: A\n  countdefault: 1"}, ":2: .* must be spelt CountDefault"),
        ({"network_data.yaml": "- name: A\n  enabled: 'false'"}, ":2: .* true or false, without"),
    ],
)
def test_mistakes(render, files, message):
    with pytest.raises(InputError, match=message):
        render({"a.j2.yaml": ""} | files)


def test_only_what_is_reached_is_rendered_and_nothing_is_written(site):
    site.write(
        {
            "set/roles_data.yaml": ROLES,
            "set/broken.j2.yaml": "{% if %}",
            "set/boot.role.j2.yaml": "heat_template_version: rocky\ndescription: {{role}}",
            "set/controller-boot.yaml": "a stale copy",
        }
    )
    before = sorted(Path("set").rglob("*"))
    bundle = site.bundle("resource_registry: {OS::TripleO::NodeUserData: set/controller-boot.yaml}")
    assert bundle.definition.templates["controller-boot.yaml"]["description"] == "Controller"
    assert sorted(Path("set").rglob("*")) == before


def test_a_position_in_rendered_text_is_the_line_of_its_source(site):
    source = """\
        {# Two lines that
           render to none. -#}
        heat_template_version: rocky
        parameters:
        {%- for role in roles %}
          {{role.name}}Rack:
            type: string
        {%- endfor %}
        {% include 'more.j2' %}
        """
    more = b"# Included.\n  Row: {type: string}"
    site.write({"set/roles_data.yaml": ROLES, "set/boot.j2.yaml": source, "set/more.j2": more})
    assert site.problems("resource_registry: {OS::TripleO::NodeUserData: set/boot.yaml}") == [
        "set/boot.j2.yaml:6: ControllerRack is required, and nothing sets it.",
        "set/boot.j2.yaml:6: CephStorageRack is required, and nothing sets it.",
        "set/more.j2:2: Row is required, and nothing sets it.",
    ]
