"""The daemon's entry point. It runs in the sandbox's directory, with a lock and a socket."""

import gc
import os
import socket
import sys
from pathlib import Path

from overcloudctl.sandbox.daemon import containment
from overcloudctl.sandbox.layout import Layout


def main(lock: int, listener: int) -> None:
    if os.fork():
        os._exit(0)  # The command that launched us is left with no child to reap.
    os.write(lock, str(os.getpid()).encode())
    _keep_to_one_core()
    gc.disable()  # until Heat is loaded: imports make no garbage worth collecting
    layout = Layout(Path.cwd())
    containment.forbid_outbound_connections()
    containment.log_without_values(layout.log)

    # Heat starts threads of the chosen kind as it is imported.
    from oslo_service import backend

    backend.init_backend(backend.BackendType.THREADING)

    from overcloudctl.sandbox.daemon import settings

    # Several of Heat's modules read a setting as they are imported.
    settings.load(layout)

    from overcloudctl.sandbox.daemon import service

    service.serve(layout, socket.socket(fileno=listener))


def _keep_to_one_core() -> None:
    """Python runs one thread at a time. Handing over between cores adds a third to Heat's work."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, {cores[os.getpid() % len(cores)]})


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(1)  # Heat's threads would otherwise keep the process, and its lock, alive.
