import subprocess
import sys

# In a process of its own, since the adjustment changes Heat for good.
MANY_THREADS = """
from oslo_service import backend
backend.init_backend(backend.BackendType.THREADING)
from heat.engine.service import ThreadGroupManager
from overcloudctl.sandbox.daemon.adjustments import forget_finished_threads

forget_finished_threads()
threads, done = ThreadGroupManager(), []
for number in range(1500):
    threads.start("one stack", done.append, number).join()
print(len(done))
"""


def test_a_stack_can_go_on_after_its_thousandth_thread():
    run = subprocess.run([sys.executable, "-c", MANY_THREADS], capture_output=True, text=True)
    assert run.stdout.split() == ["1500"], run.stderr
