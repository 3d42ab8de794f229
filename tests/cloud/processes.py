"""The services' processes. Each has a group of its own, whose id is kept in a file."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PATIENCE = 600
"""Seconds for a service to come up. The limit only ends a hung start."""


class Processes:
    def __init__(self, directory, environ):
        self.logs, self._ids = directory / "logs", directory / "pids"
        self.logs.mkdir(exist_ok=True)
        self._ids.mkdir(exist_ok=True)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self._options = {
            "cwd": directory,
            "env": {"PATH": path, "HOME": str(directory), "LANG": "C.UTF-8", **environ},
            "stdin": subprocess.DEVNULL,
            "stderr": subprocess.STDOUT,
            "start_new_session": True,
        }
        self._children = {}

    def run(self, name, *command):
        """Run a command to its end. ``name`` is that of its log."""
        self.start(name, *command)
        code = self._children.pop(name).wait()
        (self._ids / name).unlink()
        if code:
            raise self._failure(name, f"exited with {code}")

    def start(self, name, *command):
        with (self.logs / f"{name}.log").open("ab") as log:
            child = subprocess.Popen(list(map(str, command)), stdout=log, **self._options)
        self._children[name] = child
        (self._ids / name).write_text(str(child.pid))

    def wait_until(self, name, ready):
        deadline = time.monotonic() + PATIENCE
        while not ready():
            if self._children[name].poll() is not None or time.monotonic() > deadline:
                raise self._failure(name, "did not come up")
            time.sleep(0.5)

    def kill(self, name):
        """Without warning: some services ignore SIGTERM, and none has data worth saving."""
        with suppress(ProcessLookupError):
            os.killpg(int((self._ids / name).read_text()), signal.SIGKILL)
        (self._ids / name).unlink()
        if child := self._children.pop(name, None):
            child.wait()

    def kill_all(self):
        for path in list(self._ids.iterdir()):
            self.kill(path.name)

    def _failure(self, name, what):
        end = (self.logs / f"{name}.log").read_text(errors="replace").splitlines()[-30:]
        return RuntimeError("\n".join([f"{name} {what}. Its log ends:", *end]))
