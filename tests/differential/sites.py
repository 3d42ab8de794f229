"""A stack that is edited step by step, and what Heat really did at each step."""

from collections import defaultdict

import yaml

# The events in one node's ledger, and the change that they add up to.
CHANGES = {
    frozenset({"created"}): "add",
    frozenset({"deleted"}): "delete",
    frozenset({"created", "deleted"}): "replace",
    frozenset({"rebuilt"}): "rebuild",
    frozenset({"resized"}): "resize",
    frozenset({"rebuilt", "resized"}): "rebuild",
}
NETWORKING = ("OS::Neutron::Port", "OS::Neutron::Net", "OS::Neutron::Subnet")
SECRET = "OS::Heat::RandomString"


class Site:
    """An operator's copy of a template set, under ``set/``, and their one environment file."""

    def __init__(self, operator):
        self.operator = operator
        self.included = []
        self.environment = {"parameter_defaults": {}, "resource_registry": {}}
        self.protected = {}

    def set(self, **values):
        self.environment["parameter_defaults"].update(values)

    def map(self, type_name, target):
        self.environment["resource_registry"][type_name] = target

    def include(self, name):
        if name not in self.included:
            self.included.append(name)

    def rewrite(self, name, old, new):
        path = self.operator.cwd / "set" / name
        text = path.read_text()
        assert old in text, f"{name} no longer has {old!r}"
        path.write_text(text.replace(old, new))

    def amend(self, name, change):
        """Change the data of a YAML file in place."""
        path = self.operator.cwd / "set" / name
        data = yaml.safe_load(path.read_text())
        change(data)
        path.write_text(yaml.safe_dump(data))

    def copy(self, name, to):
        self.operator.write(f"set/{to}", (self.operator.cwd / "set" / name).read_text())

    def deploy(self):
        """Returns what the plan foretold and what happened, each as ``{name: change}``.

        A guard that stops the update fails the test, so none can hide a mistake of the plan's.
        """
        operator, sandbox = self.operator, self.operator.sandbox
        operator.write("site.yaml", {k: v for k, v in self.environment.items() if v})
        files = [word for name in (*self.included, "site.yaml") for word in ("-e", name)]
        flags = ["--skip-deploy-identifier", "--allow-destroy", "*", "-f", "json"]
        nodes_seen, networks_seen = len(sandbox.ledger()), len(sandbox.network_ledger())
        plan = operator("deploy", "--templates", "set", *files, *flags).json

        foretold = {node["hostname"]: node["change"] for node in plan["nodes"]}
        foretold |= {each["path"]: each["change"] for each in plan["resources"]}
        # A plan names a node, and not the ports that are deleted along with it.
        gone = tuple(f"{n['role']}/{n['index']}/" for n in plan["nodes"] if n["change"] == "delete")
        resources = self._resource_changes(sandbox.network_ledger()[networks_seen:])
        happened = self._node_changes(sandbox.ledger()[nodes_seen:])
        happened |= {path: each for path, each in resources.items() if not path.startswith(gone)}
        return foretold, happened

    def _node_changes(self, ledger):
        events = defaultdict(set)
        for entry in ledger:
            if entry.stack == self.operator.stack and entry.event != "deployment":
                events[entry.node].add(entry.event)
        return {node: CHANGES[frozenset(each)] for node, each in events.items()}

    def _resource_changes(self, ledger):
        deleted = {entry.id for entry in ledger if entry.event == "deleted"}
        before, self.protected = self.protected, self._list_protected()
        return {
            path: "replace" if path in self.protected else "delete"
            for path, (kind, id_) in before.items()
            if id_ in deleted or (kind == SECRET and self.protected.get(path) != (kind, id_))
        }

    def _list_protected(self):
        rows = self.operator.heat.resources.list(self.operator.stack, nested_depth=10)
        links = [{link["rel"]: link["href"] for link in row.links} for row in rows]
        holders = {each["nested"]: i for i, each in enumerate(links) if "nested" in each}

        def path(i):
            holder = holders.get(links[i]["stack"])
            return ("" if holder is None else f"{path(holder)}/") + rows[i].resource_name

        return {
            path(i): (row.resource_type, row.physical_resource_id)
            for i, row in enumerate(rows)
            if row.resource_type in (*NETWORKING, SECRET)
        }
