import pytest

from overcloudctl.cloud import replies


@pytest.mark.parametrize(
    ("said", "deleted", "status"),
    [
        ("DELETE_COMPLETE", None, "DELETE_IN_PROGRESS"),
        ("DELETE_COMPLETE", "2026-01-01T00:01:00Z", "DELETE_COMPLETE"),
        ("DELETE_FAILED", None, "DELETE_FAILED"),
        ("UPDATE_COMPLETE", None, "UPDATE_COMPLETE"),
    ],
)
def test_a_delete_is_not_complete_until_the_stack_is_gone(said, deleted, status):
    reply = {"stack_name": "s", "id": "1", "creation_time": "2026-01-01T00:00:00Z"}
    assert replies.stack(reply | {"stack_status": said, "deletion_time": deleted}).status == status
