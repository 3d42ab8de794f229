"""Heat's engines die in the middle of an update."""

import pytest

from tests.driver import until

pytestmark = pytest.mark.slow


def test_an_update_whose_engine_was_killed_is_cancelled_and_repeated(deployed, plane, nodes):
    before = deployed.ledger()
    with nodes.silent():
        deployed("deploy", "--no-wait")
        until(nodes.due)
        plane.processes.kill("heat-engine")
        plane.start_engine()

    # No new engine takes the work up, even once the node has answered.
    until(lambda: not nodes.due())
    assert "UPDATE_IN_PROGRESS" in deployed("wait", "--timeout", 0.1, code=4).err
    assert "overcloudctl cancel" in deployed("deploy", code=3).err

    deployed("cancel")
    assert "cancelled" in deployed("wait", code=1).err
    assert deployed.plan()["nodes"] == []
    assert "UPDATE_COMPLETE" in deployed("deploy").out
    assert deployed.ledger() == before
