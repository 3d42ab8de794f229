"""Why an operation failed: the leaves, not the chain of parents that failed with them."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from overcloudctl.actions.context import Context
from overcloudctl.actions.observe import observe
from overcloudctl.errors import OvercloudError
from overcloudctl.model.progress import Failure
from overcloudctl.model.stack import GUARDED, Resource, Stack
from overcloudctl.planning.census import Census

STDERR_LINES = 10
MOST_EXPLAINED = 5

# Nova, too, says "aborted" of a build that failed, and Heat says it of a resource that timed out.
_CANCELLED = re.compile(
    r"(Stack [A-Z]+ cancelled|\b[A-Z]+ aborted( \(user triggered cancel\))?)\s*$"
)


def find_failures(context: Context, stack: Stack) -> list[Failure]:
    """The root causes, earliest first."""
    if stack.settled:
        return []
    census = Census(observe(context.heat, stack))
    failures = [_failure(context, census, each) for each in _causes(census)]
    if not failures and not stack.status.running:
        return [Failure(stack.name, context.redactor(stack.reason))]
    return failures


def explain_failure(context: Context, stack: Stack) -> str:
    headline = f"Stack {stack.name} ended as {stack.status}."
    try:
        failures = find_failures(context, stack)
    except OvercloudError:  # it has failed, whether or not we can still ask why
        failures = [Failure(stack.name, stack.reason)]
    parts = [headline, *map(describe, failures[:MOST_EXPLAINED])]
    if more := len(failures[MOST_EXPLAINED:]):
        parts.append(f"For {more} more: {context.command('failures')}")
    if guarded := [each for each in failures if GUARDED in each.reason]:
        parts.append(_way_past_guards(guarded))
    return "\n\n".join(parts)


def _way_past_guards(guarded: list[Failure]) -> str:
    names = dict.fromkeys(each.node or "PATH-OF-THE-SERVER" for each in guarded)
    return (
        "A guard stopped a change that the plan had not foreseen, and the server is intact.\n"
        "Undo the change. Or, unless the restriction is in your own files, let Heat replace or "
        f"rebuild it with: {' '.join(f'--allow-destroy {name}' for name in names)}"
    )


def describe(failure: Failure) -> str:
    lines = [failure.reason]
    if failure.status_code is not None:
        lines.append(f"status code {failure.status_code}")
    if failure.stderr:
        lines += ["stderr ends:", textwrap.indent(failure.stderr, "  ")]
    title = f"{failure.node}: {failure.resource}" if failure.node else failure.resource
    return f"{title}\n" + textwrap.indent("\n".join(lines), "  ")


def _causes(census: Census) -> Iterator[Resource]:
    """A guarded resource keeps its COMPLETE status, so the failed leaf may be its parent."""
    failed = [
        each
        for each in census.live.resources.values()
        if each.status.failed and not _CANCELLED.search(each.reason)
    ]
    explained = {each.path[:depth] for each in failed for depth in range(1, len(each.path))}
    leaves = (each for each in failed if each.path not in explained)
    yield from sorted(leaves, key=lambda each: (each.updated or "", each.path))


def _failure(context: Context, census: Census, resource: Resource) -> Failure:
    deployment = None
    if resource.physical_id and not resource.nested and "Deploy" in resource.type + resource.reason:
        deployment = context.heat.deployment(resource.physical_id)
    node = next(
        (
            node.name
            for member, node in census.nodes.items()
            if member.path == resource.path[:2]
            or (deployment and deployment.server_id == node.server_id)
        ),
        None,
    )
    # Redact before cutting, or the cut could leave the tail of a secret.
    stderr = context.redactor(deployment.stderr) if deployment else ""
    return Failure(
        resource="/".join(resource.path),
        reason=context.redactor(resource.reason.strip()),
        node=node,
        status_code=deployment.status_code if deployment else None,
        stderr="\n".join(stderr.strip().splitlines()[-STDERR_LINES:]),
    )
