"""The same work, done by the stock tools and by overcloudctl. Each function yields its rows."""

import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.large_plan import large_plan, large_render, offline_plan
from tests.benchmarks.one_more_host import one_more_host
from tests.benchmarks.rig import Row, faster, medians
from tests.benchmarks.thousand_hosts import thousand_hosts
from tests.benchmarks.wallaby import wallaby
from tests.driver import HOOKED, until
from tests.proxy import Proxy
from tests.upstream.sets import REGISTRY, upstream_set

STOCK = Path(__file__).with_name("stock")
SHORT_OPERATIONS = [1 + 2.9 * step for step in range(7)]
"""Seconds. They fall evenly across the intervals at which the two tools poll."""
LONG_OPERATION = 240


def validate(rig):
    templates = upstream_set("8.4.1")

    def stock():
        tree = rig.cwd / "tree"  # process-templates.py writes into the set
        shutil.rmtree(tree, ignore_errors=True)
        shutil.copytree(templates, tree)
        inputs = ["overcloud.yaml", REGISTRY, "environments/docker.yaml"]
        steps = (["tools/process-templates.py"], [STOCK / "assemble.py", *inputs])
        return sum(rig.seconds([rig.python, *step], cwd=tree) for step in steps)

    def warm():
        return rig.seconds(rig.overcloudctl("validate", "--templates", templates))

    def cold(*options):
        rig.empty_cache()
        return rig.seconds(rig.overcloudctl("validate", "--templates", templates, *options))

    theirs, unevaluated, first, again = medians(
        7, stock, lambda: cold("--skip-evaluation"), cold, warm
    )
    yield faster("Validate 8.4.1, with a warm cache", theirs, again, times=10)
    yield faster("The same, with none", theirs, first, times=3)
    yield faster("The same, with none and `--skip-evaluation`", theirs, unevaluated, times=3)


def usage(rig):
    rig.cloud = []
    stock, ours = rig.openstack("stack", "create", "--help"), rig.overcloudctl("deploy", "--help")
    seconds = medians(7, lambda: rig.seconds(stock), lambda: rig.seconds(ours))
    yield faster("Help for a command", *seconds, times=8)


def plan(rig):
    rig.connect()
    templates = upstream_set("2.2.0")
    rig("deploy", "--templates", templates, "--count", "Controller=3", "--count", "Compute=10")
    seconds = _seconds_to_plan(rig, templates / "overcloud.yaml", templates / REGISTRY)
    yield faster("Plan for 2.2.0 with 13 nodes", *seconds, times=5)


def plan_bundled(rig):
    rig.connect()
    rig("deploy", "--count", "Compute=99")
    rig("render", "--output-dir", rendered := rig.cwd / "rendered")
    registry = rendered / "overcloud-resource-registry.yaml"
    work = "Plan for the bundled set with 100 nodes"
    try:
        yield faster(work, *_seconds_to_plan(rig, rendered / "overcloud.yaml", registry), times=15)
    except RuntimeError:  # Heat 27 fails to list a nested stack that its dry run would replace.
        (ours,) = medians(3, lambda: rig.seconds(rig.overcloudctl("plan", "-e", "edit.yaml")))
        yield Row(work, "fails", f"{ours:.2f} s", "15 times faster", False)


def _seconds_to_plan(rig, root, registry):
    edit = rig.write("edit.yaml", {"parameter_defaults": {"NtpServer": "ntp.example"}})
    files = ["-t", root, "-e", registry, "-e", edit]
    preview = ["stack", "update", "--dry-run", "--show-nested", "--existing"]
    stock, ours = rig.openstack(*preview, *files, rig.stack), rig.overcloudctl("plan", "-e", edit)
    return medians(3, lambda: rig.seconds(stock), lambda: rig.seconds(ours))


def rolling_update(rig):
    rig.deploy_tiny("--count", "Compute=30")
    for node in rig.nodes():
        rig("sandbox", "fault", node["hostname"], "--delay", LONG_OPERATION)
    with Proxy(rig) as proxy:
        seconds = rig.seconds(rig.overcloudctl("update", "--batch-size", "30"))
    rate = len(proxy.requests) / seconds
    work = "Requests a second in a rolling update, with a batch of 30"
    yield Row(work, "", f"{rate:.2f}", "at most 2", rate <= 2)


def wait(rig):
    rig.connect()
    rig.deploy_tiny("--count", "Compute=0")
    hook = rig.write("hook.yaml", HOOKED)

    def commands():
        stock = rig.openstack("stack", "update", "--existing", "-e", hook, "--wait", rig.stack)
        return stock, rig.overcloudctl("deploy", "-e", hook)

    stock, ours = (
        statistics.median(_lag(rig, command, seconds) for seconds in SHORT_OPERATIONS)
        for command in commands()
    )
    work = "From the end of a short operation to the exit"
    yield Row(work, f"{stock:.2f} s", f"{ours:.2f} s", "under 1 s", ours < 1)

    def rate(contender, seconds):
        with Proxy(rig) as proxy:
            _lag(rig, commands()[contender], seconds)
        return len(proxy.requests) / seconds

    stock, ours = rate(0, 60), rate(1, LONG_OPERATION)  # the stock tool's pace is constant
    work = "Requests a second, over a long operation"
    yield Row(work, f"{stock:.2f}", f"{ours:.2f}", "at most 1", ours <= 1)


def _lag(rig, command, seconds):
    """Hold an update at its hook for ``seconds``. How long after its end does the command exit?"""
    pauses = rig.pauses()
    with ThreadPoolExecutor() as pool:
        process = rig.start(command)
        exited = pool.submit(lambda: (rig.finish(process), time.perf_counter()))
        until(lambda: rig.pauses() > pauses or exited.done())
        time.sleep(seconds)
        # The last look that still finds it running, so the error counts against the command.
        running = time.perf_counter()
        rig.release()
        while (now := time.perf_counter()) and "PROGRESS" in rig.status():
            running = now
        return exited.result()[1] - running


def scale(rig):
    rig.connect()
    rig("deploy", "--count", "Compute=20")

    def grow(command):
        old, earlier = set(rig.server_ids()), len(rig.ledger())
        seconds = rig.seconds(command)
        runs = [each for each in rig.ledger()[earlier:] if each["detail"] == "ConfigureDeployment"]
        configured = {each["node"] for each in runs}
        if len(configured - old) != 1:
            raise RuntimeError(f"{command} did not configure one new node.")
        return seconds, len(configured & old)

    ours, ours_again = grow(rig.overcloudctl("scale", "Compute=21"))
    rig("scale", "Compute=20", "--allow-destroy", "Compute/20")
    values = {"ComputeCount": 21, "DeployIdentifier": "another"}
    edit = rig.write("edit.yaml", {"parameter_defaults": values})
    update = rig.openstack("stack", "update", "--existing", "-e", edit, "--wait", rig.stack)
    stock, stock_again = grow(update)
    yield Row(
        "Scale the bundled set from 20 to 21 compute nodes",
        f"{stock:.0f} s, {stock_again} old nodes reconfigured",
        f"{ours:.0f} s, {stock / ours:.1f} times faster, {ours_again} reconfigured",
        "none reconfigured",
        ours_again == 0,
    )


def harvest(rig):
    rig.connect()

    def commands():
        stock = [rig.python, STOCK / "show_members.py", rig.cloud[1], rig.stack]
        return stock, rig.overcloudctl("harvest", "--output-dir", "out")

    def measure(contender):
        with Proxy(rig) as proxy:
            memory = rig.mebibytes(commands()[contender])
        rig.connect()
        (seconds,) = medians(3, lambda: rig.seconds(commands()[contender]))
        requests = len(proxy.requests)
        return requests, memory, f"{requests} requests, {seconds:.1f} s, {memory:.0f} MiB"

    counts = set()
    for nodes, command in ((10, ["deploy", "--count"]), (100, ["scale"])):
        rig(*command, f"Compute={nodes - 1}")
        (*_, stock), (requests, memory, ours) = measure(0), measure(1)
        counts.add(requests)
        met = len(counts) == 1 and requests <= 6 and memory < 150
        target = "at most 6 requests, at any size; under 150 MiB"
        yield Row(f"Harvest the bundled set at {nodes} nodes", stock, ours, target, met)


COMPARISONS = {
    each.__name__: each
    for each in (
        *(validate, usage, plan, plan_bundled, large_plan, wallaby, large_render, offline_plan),
        *(wait, rolling_update, scale, one_more_host, harvest, thousand_hosts),
    )
}
