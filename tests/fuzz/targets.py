"""What is fuzzed. Each target writes sound files, and names a function that reads them."""

import shutil
from contextlib import suppress
from pathlib import Path

from overcloudctl.assembly import assemble, bundled_set, generate_secrets, read_secrets
from overcloudctl.errors import OvercloudError
from overcloudctl.model.bundle import Inputs
from overcloudctl.model.record import Record
from overcloudctl.model.revisions import Revisions
from overcloudctl.operation.configure.notes import ConfigurationNotes
from overcloudctl.operation.package_update.notes import UpdateNotes
from overcloudctl.state.encrypted_secrets import read_encrypted
from overcloudctl.state.history import History
from overcloudctl.state.saved_plan import SAVED_PLAN
from overcloudctl.state.secrets import SecretStore
from overcloudctl.storage.encoding import Damaged, NewerFormat
from tests.hosts.steering import DOWNLOAD_SET
from tests.starter.snapshot import ETC
from tests.unit.planning.bench import SILENT_HEAT, with_node_settings

SAMPLES = Path(__file__).parents[1] / "unit/formats"
HOSTS = """\
parameter_defaults:
  ControllerHosts:
    - {hostname: one, address: 127.20.0.1}
  ComputeHosts:
    - {hostname: two, address: 127.20.0.2, port: 2222, addresses: {storage: 127.21.0.2}}
  HostnameMap: {two: deux}
  NodeDataLookup: {two: {rack: 7}}
  ExtraConfig:
    site::url: mysql://nova:hunter-2@db/nova
"""
HAZARDS = "- kind: storage\n  why: Volumes.\n  parameters: [Name]\n  settings: ['*::host']\n"


def _refuses(operator, *words):
    """The operator's call fails if the command says that it has a bug."""
    code = operator(*words, "--debug", code=None).code
    assert code in (0, 1, 2), code
    return code != 0


def _validating_and_planning(operator, *environments):
    inputs = Inputs(operator.cwd / "set", environments=tuple(map(Path, environments)))
    listed = "".join(f"  - {name}\n" for name in environments)
    operator.write("answers.yaml", f"version: 2\ntemplates: set\nenvironments:\n{listed}")
    old = assemble(inputs).definition
    secrets = generate_secrets(old, creating=True)

    def read():
        if _refuses(operator, "validate", "--answers-file", "answers.yaml"):
            return "refused"
        with suppress(OvercloudError):
            new = assemble(inputs).definition
            with_node_settings(old.with_values(secrets), new.with_values(secrets), SILENT_HEAT)
        return "read"

    return read


def _rendering(operator, *inputs):
    def read():
        shutil.rmtree(operator.cwd / "project", ignore_errors=True)
        words = ("config", "render", "--templates", "set", *inputs, "--output-dir", "project")
        return "refused" if _refuses(operator, *words) else "read"

    return read


def tiny_set(operator):
    operator.copy_tiny_set()
    operator.write("set/hazards.yaml", HAZARDS)
    operator.write_defaults("set/site.yaml", ComputeCount=2, KeyName="mine", NtpServer="a.example")
    return _validating_and_planning(operator, "site.yaml"), ["answers.yaml", "set/*.yaml"]


def bundled(operator):
    shutil.copytree(bundled_set(), operator.cwd / "set")
    shutil.copytree(ETC / "site", operator.cwd / "set/site")
    site = ("site/networks.yaml", "site/three-controllers.yaml")
    read = _validating_and_planning(operator, "environments/network-isolation.yaml", *site)
    files = ["site/[nt]*", "*_data.yaml", "overcloud*", "roles/*", "network/*.j2*", "all-nodes/*"]
    return read, [f"set/{each}" for each in files]


def existing_hosts(operator):
    shutil.copytree(bundled_set(), operator.cwd / "set")
    operator.write("hosts.yaml", HOSTS)
    read = _rendering(operator, "-e", "set/environments/existing-hosts.yaml", "-e", "hosts.yaml")
    return read, ["hosts.yaml", "set/existing-hosts/*.*"]


def download_set(operator):
    shutil.copytree(DOWNLOAD_SET, operator.cwd / "set")
    addresses = {"controller-0": "127.20.0.1", "compute-0": "127.20.0.2"}
    operator.write_defaults("hosts.yaml", NodeAddresses=addresses)
    read = _rendering(operator, "-e", "set/environments/hook.yaml", "-e", "hosts.yaml")
    return read, ["hosts.yaml", "set/*.yaml", "set/overcloud.j2.yaml", "set/hooks/*"]


def stored_data(operator):
    here = shutil.copytree(SAMPLES / "4", operator.cwd, dirs_exist_ok=True)
    shutil.copy(SAMPLES / "1/history.json", here)
    operator.write("passwords", "OVERCLOUD_ADMIN_PASSWORD=one\nOVERCLOUD_SWIFT_HASH=two\n")
    in_heat = {
        "record.json": Record,
        "revisions.json": Revisions,
        "configuration-notes.json": ConfigurationNotes,
        "update-notes.json": UpdateNotes,
    }

    def read():
        try:
            for name, kind in in_heat.items():
                if stored := kind.loads((here / name).read_text(errors="replace")):
                    stored.dumps()
            SAVED_PLAN.load(here / "plan.json")
            SecretStore(here).load()
            History(here).load()
            read_encrypted(here / "secrets.age", here / "sample-identity.txt")
            read_secrets(here / "passwords")
        except (OvercloudError, Damaged, NewerFormat):
            return "refused"
        return "read"

    return read, ["*.json", "*.json", "*"]


TARGETS = {
    each.__name__: each for each in (tiny_set, bundled, existing_hosts, download_set, stored_data)
}
