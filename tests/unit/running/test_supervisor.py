"""Nothing of Ansible outlives a run that is given up, even a process that is just being forked."""

import os
import sys

import psutil
import pytest

from overcloudctl.ansible.running.process import Ansible

# A process with many memory maps spends most of this loop inside fork().
FORKING = """
import mmap, os, time
maps = [mmap.mmap(-1, 1) for _ in range(30_000)]
if {in_a_worker} and os.fork():
    time.sleep(30)
    os._exit(0)
for number in range(200):
    if not os.fork():
        os.setsid()
        time.sleep(30)
        os._exit(0)
    if number == 2:
        print("forking", flush=True)
"""


def give_up(line):
    raise InterruptedError(line)


@pytest.mark.parametrize("in_a_worker", [False, True], ids=["Ansible forks", "a worker forks"])
def test_no_process_is_left(tmp_path, in_a_worker):
    ansible = Ansible(sys.executable, tmp_path, tmp_path / "lock", os.environ)
    with pytest.raises(InterruptedError, match="forking"):
        ansible.run(["-c", FORKING.format(in_a_worker=in_a_worker)], give_up)

    left = [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(tmp_path)]
    for process in left:
        process.kill()
    assert left == []
