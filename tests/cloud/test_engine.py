"""Heat's engines die in the middle of an operation."""

import pytest

from tests.driver import until

pytestmark = pytest.mark.slow


def test_an_update_whose_engine_was_killed_is_cancelled_and_repeated(deployed, plane, nodes):
    before = deployed.ledger()
    with nodes.silent():
        deployed("deploy", "--no-wait")
        until(nodes.due)
        plane.restart_engine()

    # No new engine takes the work up, even once the node has answered.
    until(lambda: not nodes.due())
    assert "UPDATE_IN_PROGRESS" in deployed("wait", "--timeout", 0.1, code=4).err
    assert "overcloudctl cancel" in deployed("deploy", code=3).err

    deployed("cancel")
    assert "cancelled" in deployed("wait", code=1).err
    assert deployed.plan()["nodes"] == []
    assert "UPDATE_COMPLETE" in deployed("deploy").out
    assert deployed.ledger() == before


def test_a_delete_whose_engine_was_killed_is_begun_again(operator, plane):
    rules = {"resources": {"Compute": {"hooks": "pre-delete"}}}
    operator.deploy_tiny("-e", operator.write("hook.yaml", {"resource_registry": rules}))
    operator("delete", "--yes", "--no-wait")
    until(lambda: operator.pauses("Compute"))
    plane.restart_engine()
    operator.release("pre-delete", "Compute")
    assert "DELETE_IN_PROGRESS" in operator("wait", "--timeout", 0.1, code=4).err
    assert "begin it again: overcloudctl delete" in operator("cancel", code=3).err

    with operator.spawn("delete", "--yes") as again:
        until(lambda: operator.pauses("Compute") == 2)
        operator.release("pre-delete", "Compute")
        _, err = again.communicate()
    assert again.returncode == 0, err
    assert (operator.has_stack(), operator.servers()) == (False, {})
