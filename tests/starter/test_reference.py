"""The templates explain themselves, and the reference page says what they say."""

from pathlib import Path

import pytest
import yaml

from overcloudctl.assembly import render_tree
from overcloudctl.model.bundle import Inputs
from tests.starter import reference

SECRET_ENDINGS = ("Password", "Secret", "Token", "Cookie", "HashSuffix")


@pytest.fixture(scope="module")
def templates():
    files = render_tree(Inputs())
    parsed = {Path(n): yaml.safe_load(text) for n, text in files.items() if n.suffix == ".yaml"}
    return {name: each for name, each in parsed.items() if "heat_template_version" in each}


def entries(templates, section):
    return [(f, *item) for f, each in templates.items() for item in each.get(section, {}).items()]


def test_the_reference_page_is_up_to_date():
    assert reference.PAGE.read_text() == reference.page(), "Run python -m tests.starter.reference"


@pytest.mark.parametrize("section", ["parameters", "outputs"])
def test_everything_has_a_description(templates, section):
    found = entries(templates, section)
    assert len(found) > 50
    assert [(file, name) for file, name, entry in found if not entry.get("description")] == []


def test_secrets_are_hidden_and_have_no_default(templates):
    secrets = [e for e in entries(templates, "parameters") if e[1].endswith(SECRET_ENDINGS)]
    assert "AdminPassword" in {name for _, name, _ in secrets}
    assert [(f, name) for f, name, p in secrets if not p.get("hidden") or "default" in p] == []


def test_what_would_replace_a_server_is_as_it_was_released(templates):
    """A stack that an older version made is updated with these. They can never change."""
    node = templates[Path("roles/compute-node.yaml")]
    assert node["resources"]["NodeUserData"] == {"type": "OS::TripleO::NodeUserData"}
    assert node["resources"]["Server"] == {
        "type": "OS::Nova::Server",
        "properties": {
            "name": {"get_param": "Hostname"},
            "image": {"get_param": "ComputeImage"},
            "image_update_policy": {"get_param": "ImageUpdatePolicy"},
            "flavor": {"get_param": "OvercloudComputeFlavor"},
            "key_name": {"get_param": "KeyName"},
            "scheduler_hints": {"get_param": "SchedulerHints"},
            "metadata": {"get_param": "ServerMetadata"},
            "networks": [{"network": "ctlplane"}],
            "user_data_format": "SOFTWARE_CONFIG",
            "user_data": {"get_resource": "NodeUserData"},
            "software_config_transport": "POLL_SERVER_HEAT",
        },
    }
    names = ("ComputeImage", "OvercloudComputeFlavor", "KeyName")
    defaults = [node["parameters"][name]["default"] for name in names]
    assert defaults == ["overcloud-full", "baremetal", "default"]
    registry = reference.definition().environment.mappings
    assert registry["OS::TripleO::NodeUserData"] == "OS::Heat::MultipartMime"
