"""A process that runs ``ansible-playbook``, and sees that nothing of it outlives overcloudctl.

Its stdin is a pipe from overcloudctl. However that command ends, even by SIGKILL, the pipe closes.
A signal to a process group would not do: ansible-core's workers and ssh's shared connections each
have a session of their own.
"""

from __future__ import annotations

import select
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

SOCKETS = "ssh"
"""The directory of ssh's shared connections, within the run's scratch directory."""
GRACE = 3.0
"""Seconds that a process gets to end by itself."""


def supervise(events: int, lock: Path, scratch: Path, command: list[str]) -> int:
    """``lock`` keeps a new run waiting until an earlier one has been cleaned up."""
    with FileLock(lock):
        try:
            return _run(command, events)
        finally:
            _close_connections(scratch / SOCKETS)
            shutil.rmtree(scratch, ignore_errors=True)


def _run(command: list[str], events: int) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=(events,))
    ansible, descendants = psutil.Process(child.pid), set[psutil.Process]()
    while child.poll() is None:
        abandoned = bool(select.select([sys.stdin], [], [], 0.2)[0])
        # Noted as it goes, because a killed process no longer leads to its children.
        descendants = _descendants(ansible) | set(filter(_is_alive, descendants))
        if abandoned:
            descendants |= _stop_with_descendants({ansible}) - {ansible}
            child.kill()
            child.wait()
    if child.returncode >= 0:
        return child.returncode  # What its tasks started on purpose stays, such as a container.
    _end(_stop_with_descendants(descendants))
    return 128 - child.returncode


def _status(process: psutil.Process) -> str:
    with suppress(psutil.NoSuchProcess):
        if process.is_running():
            return process.status()
    return psutil.STATUS_DEAD


def _is_alive(process: psutil.Process) -> bool:
    return _status(process) not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)


def _is_at_work(process: psutil.Process) -> bool:
    return _is_alive(process) and _status(process) != psutil.STATUS_STOPPED


def _descendants(process: psutil.Process) -> set[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return set(process.children(recursive=True))
    return set()


def _send(number: signal.Signals, processes: set[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)


def _stop_with_descendants(processes: set[psutil.Process]) -> set[psutil.Process]:
    """Children are listed only once their parent has stopped, since it may be starting one."""
    stopped, deadline = set[psutil.Process](), time.monotonic() + GRACE
    while processes:
        _send(signal.SIGSTOP, processes)
        while any(map(_is_at_work, processes)) and time.monotonic() < deadline:
            time.sleep(0.01)
        stopped |= processes
        parents = {each.pid for each in filter(_is_alive, processes)}
        running = psutil.process_iter(["ppid"])
        processes = {each for each in running if each.info["ppid"] in parents} - stopped
    return stopped


def _end(stopped: set[psutil.Process]) -> None:
    for ending in (signal.SIGTERM, signal.SIGKILL):
        _send(ending, stopped)
        _send(signal.SIGCONT, stopped)
        psutil.wait_procs(list(filter(_is_alive, stopped)), timeout=GRACE)


def _close_connections(sockets: Path) -> None:
    for socket in sockets.glob("*"):
        command = ["ssh", "-F", "/dev/null", "-S", str(socket), "-O", "exit", "unused"]
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, capture_output=True, timeout=GRACE, check=False)


if __name__ == "__main__":
    # Only the pipe says when to stop. Unlike SIG_IGN, a handler is not passed on to Ansible.
    signal.signal(signal.SIGTERM, lambda *_: None)
    descriptor, lock_file, directory, *words = sys.argv[1:]
    sys.exit(supervise(int(descriptor), Path(lock_file), Path(directory), words))
