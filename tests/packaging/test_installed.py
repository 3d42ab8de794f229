"""overcloudctl as users get it: installed into a new environment, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
LOAD_THE_SANDBOX = """
from oslo_service import backend
backend.init_backend(backend.BackendType.THREADING)
import overcloudctl.sandbox.daemon.service
"""


def run(*words, code=0, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == code, f"{done.stdout}\n{done.stderr}"
    return done


def pip(*words):
    run(sys.executable, "-m", "pip", *words)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, since setuptools leaves files behind and reuses stale ones."""
    directory = tmp_path_factory.mktemp("wheel")
    litter = shutil.ignore_patterns(".*", "build", "venv", "*.egg-info", "__pycache__")
    source = shutil.copytree(CHECKOUT, directory / "source", ignore=litter)
    pip("wheel", "--no-deps", "--wheel-dir", directory, source)
    (built,) = directory.glob("*.whl")
    return built


def install(requirement, operator):
    """Returns a function that runs the installed command on the operator's machine."""
    venv = operator.cwd.parent / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip("--python", venv, "install", "--no-compile", requirement)

    def overcloudctl(*words, code=0):
        environ = {**os.environ, **operator.environ, "PYTHONPATH": ""}
        command = [venv / "bin/overcloudctl", *operator.cloud, "--stack", operator.stack, *words]
        return run(*command, code=code, cwd=operator.cwd, env=environ)

    return overcloudctl


def deploy_scale_and_harvest(overcloudctl):
    def servers():
        nodes = json.loads(overcloudctl("node", "list", "-f", "json").stdout)
        return {node["hostname"]: node["server_id"] for node in nodes}

    overcloudctl("deploy")
    before = servers()
    overcloudctl("scale", "Compute=+1")
    after = servers()
    assert (len(before), len(after)) == (2, 3)
    assert before.items() < after.items()
    assert after.keys() <= set(overcloudctl("hosts").stdout.split())
    overcloudctl("delete", "--yes")


def test_the_wheel_holds_the_whole_package_and_no_test(wheel):
    source = wheel.parent / "source"
    files = {
        str(p.relative_to(source)) for p in (source / "overcloudctl").rglob("*") if p.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files


def test_a_wheel_without_the_sandbox_extra_does_everything_else(wheel, operator):
    overcloudctl = install(wheel, operator)
    (operator.state / "sandbox").unlink()
    assert "pip install '.[sandbox]'" in overcloudctl("deploy", code=2).stderr

    operator.environ["OS_CLIENT_CONFIG_FILE"] = str(operator.sandbox.status().clouds_yaml)
    operator.cloud = ["--os-cloud", "sandbox"]
    deploy_scale_and_harvest(overcloudctl)


def test_the_last_commit_installs_from_a_git_url_with_the_sandbox(operator):
    url = CHECKOUT.as_uri().replace("file://", "git+file://localhost")  # older pip wants a host
    overcloudctl = install(f"overcloudctl[sandbox] @ {url}", operator)
    deploy_scale_and_harvest(overcloudctl)
    # The run's sandbox served that, so nothing has yet shown that this copy could run its own.
    run(operator.cwd.parent / "venv/bin/python", "-I", "-c", LOAD_THE_SANDBOX)
