"""The user's own command, which says whether the nodes that were just updated are well."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Sequence
from typing import Any

from overcloudctl.actions.context import Context
from overcloudctl.actions.failures import STDERR_LINES
from overcloudctl.errors import OperationFailed
from overcloudctl.model.roles import Node

LEAST_TIME = 60.0
"""Seconds that a check gets even if the operation has used up its own."""


def check_health(
    context: Context, command: str, nodes: Sequence[Node], seconds: float, advice: str = ""
) -> None:
    """Run ``command`` in a shell. Names come from templates, so they travel only as variables."""
    variables = {
        "OVERCLOUD_STACK_NAME": context.stack_name,
        "OVERCLOUD_NODES": " ".join(node.name for node in nodes),
        "OVERCLOUD_NODE_ADDRESSES": " ".join(node.ip_address or "-" for node in nodes),
        "OVERCLOUD_NODE_IDS": " ".join(node.server_id or "-" for node in nodes),
        "OVERCLOUD_NODE_ROLES": " ".join(node.member.role for node in nodes),
    }
    verdict, output = _run(command, variables, max(seconds, LEAST_TIME))
    if verdict:
        ending = context.redactor(output).strip().splitlines()[-STDERR_LINES:]
        headline = f"The health check {verdict} after {', '.join(node.name for node in nodes)}."
        raise OperationFailed("\n  ".join([headline, *ending]) + advice)


def _run(command: str, variables: dict[str, str], seconds: float) -> tuple[str, str]:
    """What went wrong, if anything, and the output."""
    # A pipe would stay open for as long as anything that the check leaves behind, such as ssh's
    # connection sharing.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        try:
            code = subprocess.call(
                command, shell=True, env=os.environ | variables, timeout=seconds, **streams
            )
            verdict = f"exited with {code}" if code else ""
        except subprocess.TimeoutExpired:
            verdict = "ran out of time"
        output.seek(0)
        return verdict, output.read()
