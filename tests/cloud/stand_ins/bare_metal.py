"""nova-compute, whose fake driver can rebuild as Ironic's does, keeping ephemeral disks."""

from nova.cmd import compute
from nova.compute import task_states
from nova.virt import fake


def rebuild(self, instance, **_):
    instance.task_state = task_states.REBUILD_SPAWNING
    instance.save(expected_task_state=[task_states.REBUILDING])


fake.FakeDriver.rebuild = rebuild
compute.main()
