"""The CPU time of tracing a harmless deploy: ``python -m tests.benchmarks.planning``."""

import sys
import time
from dataclasses import replace

from overcloudctl.planning.census import protected_branches
from tests.unit.planning.bench import STACK, built, proposed
from tests.upstream.test_tracing import AGAIN, live


def seconds(version, computes):
    definition = live(version).definition.with_values({"ComputeCount": computes})
    stack = built(definition)
    start = time.process_time()
    members = {role: stack.indexes(role) for role in stack.roles}
    depths = protected_branches(definition, STACK, members)
    listed = {p: row for p, row in stack.resources.items() if len(p) <= depths.get(p[0], -1) + 2}
    assert not proposed(replace(stack, resources=listed), definition, AGAIN).plan.changes
    return time.process_time() - start


if __name__ == "__main__":
    for version in ("5.3.13", "8.4.1", "11.6.0"):
        figures = (f"{n} nodes {seconds(version, n):.1f} s" for n in (10, 100, 1000))
        sys.stdout.write(f"{version}: {', '.join(figures)}\n")
