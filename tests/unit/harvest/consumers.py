"""The real programs that read a harvest. None of them contacts a node."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from openstack.config import OpenStackConfig

SCRIPTS = Path(sysconfig.get_path("scripts"))


def run(*command, **environ):
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"LC_ALL": "C.UTF-8"} | environ,
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


def sourced(rc_file, shell="bash", **environ):
    """The environment of a shell that has sourced the file."""
    dump = run(shell, "-euc", '. "$0"; env -0', rc_file, **environ)
    return dict(each.split("=", 1) for each in dump.split("\0") if each)


def sdk_cloud(clouds_yaml, name):
    config = OpenStackConfig(config_files=[str(clouds_yaml)], secure_files=[], load_envvars=False)
    return config.get_one(name)


def ansible_inventory(path):
    command = SCRIPTS / "ansible-inventory", "-i", path, "--list"
    return json.loads(run(*command, ANSIBLE_INVENTORY_UNPARSED_FAILED="true"))


def ring_devices(devices, directory):
    """Build and rebalance a ring, and return the address, port and name of each device in it."""
    builder = SCRIPTS / "swift-ring-builder", directory / "object.builder"
    run(*builder, "create", "6", str(len(devices)), "1")
    run(*builder, "add", *(word for device in devices for word in (device, "100")))
    run(*builder, "rebalance")
    read = (
        "import json, sys; from swift.common.ring import RingData;"
        "print(json.dumps(RingData.load(sys.argv[1]).devs))"
    )
    ring = json.loads(run(sys.executable, "-c", read, directory / "object.ring.gz"))
    return [(each["ip"], each["port"], each["device"]) for each in ring]
