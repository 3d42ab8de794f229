"""Where the plan and Heat differ over an image, because the plan compares what was typed."""

import pytest

from tests.cloud.contents import upload_image

pytestmark = pytest.mark.slow


def test_the_id_of_an_image_uploaded_again_is_planned_as_a_rebuild_and_is_none(operator, plane):
    old = upload_image(plane.admin, operator.stack)
    operator.deploy_tiny("-P", f"Image={operator.stack}")
    plane.admin.image.delete_image(old)
    change = ["-P", f"Image={upload_image(plane.admin, operator.stack)}"]
    assert [node["change"] for node in operator.plan(*change)["nodes"]] == ["rebuild"]

    operator("deploy", *change, "--allow-destroy", "Compute/0")
    (server,) = operator.servers().values()
    assert (server.image.id, operator.ledger()) == (old, {server.id: ["create"]})
