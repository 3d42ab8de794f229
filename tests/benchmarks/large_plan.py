"""Train and Wallaby with many nodes."""

import sys
import time
from pathlib import Path

from tests.benchmarks.rig import Row, medians
from tests.proxy import Proxy
from tests.upstream.sets import upstream_set

EDIT = ("-P", "NovaReservedHostMemory=8192", "-P", "Debug=true")


def large_plan(rig):
    rig("deploy", "--templates", upstream_set("11.6.0"), "--count", "Compute=99", "--stack-only")
    with Proxy(rig) as proxy:
        plan = rig.plan(*EDIT)
    if sum(bool(node["settings"]) for node in plan["configuration"]) != 100:
        raise RuntimeError("The plan has missed a node's settings.")
    rig.connect()
    command = rig.overcloudctl("plan", *EDIT)
    (cpu,), memory = medians(3, lambda: rig.cpu_seconds(command)), rig.mebibytes(command)
    yield Row(
        "Plan for 11.6.0 with 100 nodes, with their settings",
        "",
        f"{cpu:.1f} s of CPU, {memory:.0f} MiB, {len(proxy.requests)} requests",
        "under 15 s and 1 GiB",
        cpu < 15 and memory < 1024,
    )


def large_render(rig):
    rig.cloud = []
    inputs = ("--templates", upstream_set("14.3.0"), "--output-dir", "project")

    def measure(nodes):
        count = ("--count", f"Compute={nodes - 1}")
        cost = _cost(rig, rig.overcloudctl("config", "render", *inputs, *count))
        if len(list((rig.cwd / "project/host_vars").iterdir())) != nodes:
            raise RuntimeError("The project has missed a node.")
        return cost

    yield _growth("`config render` of 14.3.0", measure)


def offline_plan(rig):
    upstream_set("14.3.0")  # so that no download is timed
    command = [sys.executable, "-m", "tests.benchmarks.offline_plan"]
    rig.environ["PYTHONPATH"] = str(Path(__file__).parents[2])
    yield _growth("Plan for 14.3.0, with no Heat", lambda nodes: _cost(rig, [*command, nodes]))


def _cost(rig, command):
    rig.empty_cache()
    began = time.perf_counter()
    memory = rig.mebibytes(command)
    return time.perf_counter() - began, memory


def _growth(work, measure):
    (few, _), (many, memory) = measure(100), measure(1000)
    return Row(
        f"{work}, at 100 nodes; at 1,000",
        "",
        f"{few:.1f} s; {many:.1f} s and {memory:.0f} MiB, {many / few:.1f} times as long",
        "at most 5 times as long; under 2 GiB",
        many / few <= 5 and memory < 2048,
    )
