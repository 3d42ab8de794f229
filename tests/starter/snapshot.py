"""A stack at one moment: its outputs, and the data that Heat serves to each of its nodes."""

import json
import tempfile
from pathlib import Path

# The library behind the command. As root, the command would also write to /var/log.
from os_apply_config.apply_config import install_config
from os_apply_config.collect_config import collect_config

ETC = Path(__file__).parents[2] / "etc"
SECRET_ENDINGS = ("Password", "Secret", "Token", "Cookie", "HashSuffix")


def outputs_of(heat, stack):
    outputs = heat.stacks.get(stack).outputs
    assert [each for each in outputs if "output_error" in each] == []
    return {each["output_key"]: each["output_value"] for each in outputs}


class Node:
    def __init__(self, heat, stack, scratch):
        self.outputs = outputs_of(heat, stack)
        self.address = self.outputs["ip_address"]
        self.addresses = self.outputs["node"]["addresses"]
        self.hostname = self.outputs["hostname"]
        self.stack = stack
        # The very request that os-collect-config's heat collector makes.
        self.metadata = heat.resources.metadata(stack, "Server")
        self._scratch = Path(tempfile.mkdtemp(dir=scratch))
        self._files = self._collect()
        self.data = collect_config(self._files)
        self.all_nodes = self.data["hiera"]["datafiles"]["all_nodes"]["mapped_data"]

    def apply(self, template):
        """What os-apply-config writes for a mustache template."""
        templates, root = self._scratch / "templates", self._scratch / "root"
        templates.mkdir(exist_ok=True)
        (templates / "file").write_text(template)
        install_config(self._files, str(templates), str(root), validate=False)
        return (root / "file").read_text()

    def _collect(self):
        """One file for the metadata, then one for each of its documents, as on a node."""
        deployments = self.metadata["deployments"]
        documents = [each["config"] for each in deployments if each["group"] == "os-apply-config"]
        files = []
        for number, document in enumerate([self.metadata, *documents]):
            path = self._scratch / f"{number}.json"
            path.write_text(json.dumps(document))
            files.append(str(path))
        return files


class Snapshot:
    def __init__(self, operator):
        heat = operator.heat
        self.stack = operator.stack
        self.outputs = outputs_of(heat, operator.stack)
        self.ledger = operator.ledger()
        self.nodes = {}
        """By ``Role/index``."""
        for role in self.outputs["Nodes"]:
            group = heat.resources.get(operator.stack, role).physical_resource_id
            for member in heat.resources.list(group):
                node = Node(heat, member.physical_resource_id, operator.cwd)
                self.nodes[f"{role}/{member.resource_name}"] = node

    def __getitem__(self, name):
        return self.nodes[name]

    def role(self, role):
        return [self.nodes[name] for name in sorted(self.nodes) if name.startswith(f"{role}/")]

    def deployments_since(self, earlier):
        """The deployments that each node received, by hostname without the stack's name."""
        received = {}
        for entry in self.ledger[len(earlier.ledger) :]:
            if entry["event"] == "deployment":
                name = entry["node"].removeprefix(f"{self.stack}-")
                received.setdefault(name, []).append(entry["detail"])
        return {name: sorted(details) for name, details in received.items()}
