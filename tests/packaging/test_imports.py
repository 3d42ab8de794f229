"""The OpenStack clients take a second to load, so help and offline commands do without them."""

import subprocess
import sys

import pytest

CLIENTS = {"heat", "heatclient", "keystoneauth1", "openstack", "osc_lib", "swiftclient"}


@pytest.mark.parametrize("words", [["--help"], ["deploy", "--help"], ["validate"]], ids=" ".join)
def test_no_openstack_client_is_imported(words):
    command = [sys.executable, "-X", "importtime", "-m", "overcloudctl", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "cliff" in imported
    assert imported & CLIENTS == set()
