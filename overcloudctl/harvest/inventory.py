"""An Ansible inventory, with a group for each role."""

from __future__ import annotations

import re
from typing import Any

import yaml

from overcloudctl.harvest.facts import PLAIN_NAME, Facts, Finding, addresses
from overcloudctl.harvest.hosts import own_entries
from overcloudctl.model.roles import Node

_ANSIBLES_OWN_GROUPS = ("all", "ungrouped")


class _Dumper(yaml.SafeDumper):
    """Tags the text that Ansible would otherwise run as a template."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        if re.search(r"\{[{%#]|^#jinja2:", text):
            return self.represent_scalar("!unsafe", text, style='"')
        return self.represent_str(text)


_Dumper.add_representer(str, _Dumper.represent_text)


def inventory(facts: Facts) -> Finding[str]:
    groups: dict[str, dict[str, Any]] = {
        role: {} for role in facts.roles if PLAIN_NAME.fullmatch(role)
    }
    for name in _ANSIBLES_OWN_GROUPS:
        groups.pop(name, None)
    gaps = [f"No Ansible group can be named {r!r}." for r in facts.roles if r not in groups]
    for node in facts.nodes:
        if not (address := _address(node)):
            gaps.append(f"{node.name} has no address.")
        elif node.member.role in groups:
            groups[node.member.role][node.name] = {
                "ansible_host": address,
                "overcloud_stack": facts.stack,
                "overcloud_role": node.member.role,
                "overcloud_index": node.member.index,
                "overcloud_server_id": node.server_id,
                "overcloud_addresses": addresses(node),
            }
    document = {"all": {"children": {role: {"hosts": hosts} for role, hosts in groups.items()}}}
    return Finding(yaml.dump(document, Dumper=_Dumper, sort_keys=False), gaps)


def _address(node: Node) -> str | None:
    """Before Newton, the storage roles have no ``ip_address`` output."""
    return node.ip_address or next((e.address for e in own_entries(node) if e.valid), None)
