"""Measure overcloudctl beside the stock tools, and exit 1 if it misses a target."""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

from overcloudctl.sandbox import Sandbox
from tests.benchmarks.comparisons import COMPARISONS
from tests.benchmarks.rig import Rig
from tests.driver import NOT_INHERITED


def rows(directory, stock, names):
    sandbox = directory / "sandbox"
    sandbox.mkdir()
    try:
        for name in names:
            (directory / name).mkdir()
            yield from COMPARISONS[name](Rig(directory / name, sandbox, stock))
    finally:
        Sandbox(sandbox).stop()


def main():
    parser = argparse.ArgumentParser("tox -e bench --", description=__doc__)
    parser.add_argument("stock", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(COMPARISONS)}")
    options = parser.parse_args()
    if unknown := set(options.names) - COMPARISONS.keys():
        parser.error(f"there is no comparison {min(unknown)}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the sandbox is stopped
    for name in [name for name in os.environ if name.startswith(NOT_INHERITED)]:
        del os.environ[name]

    missed = 0
    sys.stdout.write("| Work | Stock tools | overcloudctl | Target |\n|---|---|---|---|\n")
    with tempfile.TemporaryDirectory(prefix="overcloudctl-bench-") as directory:
        os.environ["HOME"] = directory
        for row in rows(
            Path(directory), options.stock, dict.fromkeys(options.names or COMPARISONS)
        ):
            missed += not row.met
            target = row.target if row.met else f"**missed:** {row.target}"
            sys.stdout.write(f"| {row.work} | {row.stock} | {row.ours} | {target} |\n")
            sys.stdout.flush()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
