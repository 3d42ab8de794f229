"""Nova refuses to delete a server."""

import pytest

pytestmark = pytest.mark.slow


def test_the_next_update_finishes_the_delete_and_updates_only_the_other_node(operator, plane):
    operator.deploy_tiny("--count", "Compute=2")
    going, staying = (server for _, server in sorted(operator.servers().items()))
    plane.admin.compute.lock_server(going.id)
    assert "locked" in operator("node", "delete", going.name, "--yes", code=1).err
    plane.admin.compute.unlock_server(going.id)

    result = operator("update", "--timeout", 3)
    assert "delete 1 node, new packages on 1 node, run deployments on 1 node." in result.err
    assert operator.ledger() == {staying.id: ["create"]}
