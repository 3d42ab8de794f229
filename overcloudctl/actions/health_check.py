"""The user's own command, which says whether the nodes that were just updated are well."""

from __future__ import annotations

import os
import subprocess
import textwrap
from collections.abc import Sequence

from overcloudctl.actions.context import Context
from overcloudctl.actions.failures import STDERR_LINES
from overcloudctl.errors import OperationFailed
from overcloudctl.model.roles import Node


def check_health(context: Context, command: str, nodes: Sequence[Node], seconds: float) -> None:
    """Run ``command`` in a shell. Names come from templates, so they travel only as variables."""
    variables = {
        "OVERCLOUD_STACK_NAME": context.stack_name,
        "OVERCLOUD_NODES": " ".join(node.name for node in nodes),
        "OVERCLOUD_NODE_ADDRESSES": " ".join(node.ip_address or "-" for node in nodes),
        "OVERCLOUD_NODE_IDS": " ".join(node.server_id or "-" for node in nodes),
        "OVERCLOUD_NODE_ROLES": " ".join(node.member.role for node in nodes),
    }
    try:
        done = subprocess.run(
            command,
            shell=True,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=max(seconds, 60),
        )
        verdict, output = done.returncode and f"exited with {done.returncode}", done.stdout
    except subprocess.TimeoutExpired:
        verdict, output = "ran out of time", ""
    if verdict:
        ending = "\n".join(context.redactor(output).strip().splitlines()[-STDERR_LINES:])
        raise OperationFailed(
            f"The health check {verdict} after {', '.join(node.name for node in nodes)}. "
            f"No further node is released.\n{textwrap.indent(ending, '  ')}{context.ways_on()}"
        )
