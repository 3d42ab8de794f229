"""Plans without Heat: a definition is written in YAML, and its live stack is made up from it."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import yaml

from overcloudctl.hot.tree import Tree
from overcloudctl.model.definition import Definition, Environment
from overcloudctl.model.record import Record
from overcloudctl.model.roles import discover_roles
from overcloudctl.model.secrets import Redactor
from overcloudctl.model.stack import Resource, Stack, Status
from overcloudctl.operation.settings.plan import with_settings
from overcloudctl.planning.intent import Intent
from overcloudctl.planning.live_stack import LiveStack
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.proposal import propose

STACK = "oc"
SILENT_HEAT = SimpleNamespace(resources=lambda *_, **__: [], attribute=lambda *_: None)


def definition_of(texts):
    """``root.yaml`` is the root, ``env`` the environment, and any other ``.yaml`` a template."""
    parsed = {
        name: json.loads(json.dumps(yaml.safe_load(text) or {}))
        for name, text in texts.items()
        if name.endswith(".yaml") or name == "env"
    }
    environment, root = Environment(**parsed.pop("env")), parsed.pop("root.yaml")
    files = {name: text for name, text in texts.items() if name not in ("env", "root.yaml")}
    return Definition(root, files, parsed, environment)


def memberships_of(definition):
    values = definition.environment.values
    return {
        name: Membership(int(values.get(count, definition.default(count))))
        for name, role in discover_roles(definition.template).items()
        for count in [role.count_parameter]
    }


def built(definition):
    """The stack that Heat would make of a definition, if all went well."""
    members = {role: each.indexes for role, each in memberships_of(definition).items()}
    rows = {
        each.path: Resource(
            each.path,
            each.type_chain[0],
            Status("CREATE_COMPLETE"),
            physical_id=f"id-{'-'.join(each.path)}",
            nested="a/stack" if each.is_container else None,
        )
        for each in Tree(definition, STACK, members).walk()
    }
    stack = Stack(STACK, "id", Status("CREATE_COMPLETE"), "", (), datetime(2020, 1, 1, tzinfo=UTC))
    return LiveStack(stack, definition, Record(files=tuple(definition.files)), rows)


def with_statuses(live, statuses):
    rows = dict(live.resources)
    for name, status in statuses.items():
        row = rows[path := tuple(name.split("/"))]
        made = None if status == "INIT_COMPLETE" else row.physical_id
        rows[path] = replace(row, status=Status(status), physical_id=made)
    return replace(live, resources=rows)


def failed_before_any_change(live, proposal):
    """Heat stores a definition, and the record with it, before it touches any resource."""
    stack = replace(live.stack, status=Status("UPDATE_FAILED"))
    record = Record.loads(proposal.record.dumps())
    return replace(live, stack=stack, definition=proposal.definition, record=record)


def proposed(live, new, identifiers=None, **found):
    record = Record(files=tuple(new.files), own_rules=new.environment.resources)
    sources = dict.fromkeys(new.environment.values, "env")
    intent = Intent(
        new, memberships_of(new), identifiers or {}, record, sources=sources, root="root.yaml"
    )
    return propose(STACK, intent, live, **found)


def verdicts(proposal):
    """Such as ``{"node-0": "may replace"}``."""
    return {
        each.name: each.change if each.certain else f"may {each.change}"
        for each in proposal.plan.changes
    }


def with_node_settings(old, new, heat=None):
    """The plan of an edit, with each node's runs and settings. By default, Heat cannot be asked."""
    live = built(old)
    context = SimpleNamespace(stack_name=STACK, heat=heat, redactor=Redactor())
    sources = {name: f"line of {name}" for name in new.environment.values}
    return with_settings(context, proposed(live, new), live, sources, None).plan
