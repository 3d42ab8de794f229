"""Unmodified releases of tripleo-heat-templates, held against upstream's own tools."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from heatclient.common import template_utils

from overcloudctl.assembly import generate_secrets, render_tree, validate
from overcloudctl.model.bundle import Inputs
from tests.upstream.bundles import NETWORKING, bundle_of
from tests.upstream.sets import REGISTRY, VERSIONS, upstream_set

# Older releases call yaml.load without a loader.
RUN_UPSTREAM = """
import runpy, sys, yaml
yaml.safe_load = yaml.load = lambda text, load=yaml.load: load(text, yaml.CSafeLoader)
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@cache
def rendered(version):
    return render_tree(Inputs(upstream_set(version)))


def problems_with(bundle, secrets):
    """Validate, given what a deploy adds and what every site must choose."""
    definition = bundle.definition
    chosen = {
        name: "x"
        for name, declarations in definition.declarations.items()
        if name.endswith(
            ("Image", "Flavor", "RootStackName", "ControlPlaneDefaultRoute", "EC2MetadataIp")
        )
        and any("default" not in each for each in declarations)
    }
    chosen |= {"StackAction": "CREATE"} if "StackAction" in definition.declarations else {}
    values = chosen | definition.environment.parameter_defaults | secrets
    final = replace(
        definition, environment=replace(definition.environment, parameter_defaults=values)
    )
    return [str(problem) for problem in (*bundle.warnings, *validate(bundle, final))]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stock_set_has_no_false_problem(version):
    bundle = bundle_of(version)
    secrets = generate_secrets(bundle.definition, creating=True)
    assert "AdminPassword" in secrets
    assert not {"DefaultPasswords", "SSLKey"} & secrets.keys()
    # Mitaka's controller does declare this parameter twice.
    expected = ["NeutronL3HA is set again"] if version == "2.2.0" else []
    problems = problems_with(bundle, secrets)
    assert [problem.partition(": ")[2].partition(",")[0] for problem in problems] == expected


def test_missing_fernet_keys_are_reported():
    bundle = bundle_of("8.4.1")
    secrets = generate_secrets(bundle.definition, creating=True)
    del secrets["KeystoneFernetKeys"]
    (problem,) = problems_with(bundle, secrets)
    assert problem.endswith("KeystoneFernetKeys is required, and nothing sets it.")


@pytest.mark.parametrize("version", ["8.4.1", "11.6.0"])
def test_render_equals_process_templates(version, tmp_path):
    tree = Path(shutil.copytree(upstream_set(version), tmp_path / "tree"))
    command = [sys.executable, "-c", RUN_UPSTREAM, "tools/process-templates.py"]
    subprocess.run(command, cwd=tree, check=True, capture_output=True)
    theirs = {
        path.relative_to(tree): path.read_bytes()
        for path in tree.rglob("*")
        if path.is_file() and not path.name.endswith(".j2.yaml")
        if not any(part.startswith(".") for part in path.relative_to(tree).parts)
    }
    ours = rendered(version)
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []


@pytest.mark.parametrize("version", VERSIONS)
def test_environment_and_files_equal_heatclients(version, tmp_path):
    for name, content in rendered(version).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    paths = [REGISTRY, *["environments/docker.yaml"] * (version == "8.4.1"), *NETWORKING]
    bundle = bundle_of(version)
    files, environment = template_utils.process_multiple_environments_and_files(
        [str(tmp_path / path) for path in paths]
    )
    _, root = template_utils.get_template_contents(str(tmp_path / bundle.root_key), files=files)

    def with_keys(data):
        text = json.dumps(data, default=bytes.decode)
        return json.loads(text.replace(f"{tmp_path.as_uri()}/", ""))

    definition, environment, files = bundle.definition, with_keys(environment), with_keys(files)
    assert definition.environment.mappings == environment["resource_registry"]
    assert definition.environment.parameters == (environment.get("parameters") or {})
    from_the_client = {"NeutronControlPlaneID": "ctlplane"} if version == "0.8.6" else {}
    assert definition.environment.parameter_defaults == (
        from_the_client | (environment.get("parameter_defaults") or {})
    )
    assert definition.template == with_keys(root)
    for key, text in definition.files.items():
        if key in definition.templates:
            assert json.loads(text) == json.loads(files[key]), key
        else:
            assert text == files[key], key
