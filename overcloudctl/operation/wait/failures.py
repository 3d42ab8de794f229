"""Why an operation failed, and on which nodes."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from overcloudctl.errors import OvercloudError
from overcloudctl.model.progress import Failure
from overcloudctl.model.reasons import is_yaql_parse_error, missing_stack
from overcloudctl.model.stack import GUARDED, Resource, Stack
from overcloudctl.operation.context import Context
from overcloudctl.operation.observe.deployments import deployment_of, node_of
from overcloudctl.operation.observe.stack import observe
from overcloudctl.planning.live_stack import LiveStack
from overcloudctl.planning.root_causes import has_lost_its_stack, root_causes

STDERR_LINES = 10
MOST_EXPLAINED = 5


def find_failures(context: Context, stack: Stack) -> list[Failure]:
    """The root causes, earliest first."""
    if stack.settled:
        return []
    live = observe(context.heat, stack)
    causes = root_causes(stack, live.resources)
    failures = [_failure(context, live, each) for each in causes]
    if not failures and not stack.status.running:
        return [Failure(stack.name, context.redactor(stack.reason))]
    return failures


def known_failures(context: Context, stack: Stack) -> list[Failure]:
    """The stack has failed, whether or not we can still ask why."""
    try:
        return find_failures(context, stack)
    except OvercloudError:
        return [Failure(stack.name, context.redactor(stack.reason))]


def explain_failure(context: Context, stack: Stack, failures: Sequence[Failure]) -> str:
    headline = f"Stack {stack.name} ended as {stack.status}."
    parts = [headline, *map(describe, failures[:MOST_EXPLAINED])]
    if more := len(failures[MOST_EXPLAINED:]):
        parts.append(f"For {more} more: {context.command('failures')}")
    if guarded := [each for each in failures if GUARDED in each.reason]:
        parts.append(_way_past_guards(guarded))
    if any(missing_stack(each.reason) for each in failures):
        with suppress(OvercloudError):  # The stack has failed, with or without this advice.
            rows = context.heat.every_resource(stack.address)
            parts += [_way_to_build_again(each) for each in rows if has_lost_its_stack(each)]
    if any(is_yaql_parse_error(each.reason) for each in failures):
        parts.append(
            "If `validate` accepts the files, that is a fault of Heat 27, whose threads share one "
            "yaql parser. Run the command again."
        )
    return "\n\n".join(parts)


def _way_past_guards(guarded: list[Failure]) -> str:
    names = dict.fromkeys(each.node or "PATH-OF-THE-SERVER" for each in guarded)
    return (
        "A guard stopped a change that the plan had not foreseen, and the server is intact.\n"
        "Undo the change. Or, unless the restriction is in your own files, let Heat replace or "
        f"rebuild it with: {' '.join(f'--allow-destroy {name}' for name in names)}"
    )


def _way_to_build_again(resource: Resource) -> str:
    where = shlex.join([resource.owner.rpartition("/")[2], resource.path[-1]])
    return (
        f"The nested stack of {'/'.join(resource.path)} has been deleted, and every update will "
        "fail on it. To let Heat make a new one, run this and then repeat the command:\n"
        f"  openstack stack resource mark unhealthy {where}"
    )


def describe(failure: Failure) -> str:
    lines = [failure.reason]
    if failure.status_code is not None:
        lines.append(f"status code {failure.status_code}")
    if failure.stderr:
        lines += ["stderr ends:", textwrap.indent(failure.stderr, "  ")]
    title = f"{failure.node}: {failure.resource}" if failure.node else failure.resource
    return f"{title}\n" + textwrap.indent("\n".join(lines), "  ")


def _failure(context: Context, live: LiveStack, resource: Resource) -> Failure:
    deployment = deployment_of(context.heat, live, resource)
    node = node_of(live, resource, deployment)
    # Redact before cutting, or the cut could leave the tail of a secret.
    stderr = context.redactor(deployment.stderr) if deployment else ""
    return Failure(
        resource="/".join(resource.path),
        reason=context.redactor(resource.reason.strip()),
        node=node.name if node else None,
        status_code=deployment.status_code if deployment else None,
        stderr="\n".join(stderr.strip().splitlines()[-STDERR_LINES:]),
    )
