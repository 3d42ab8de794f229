import os

import pytest


@pytest.fixture
def operator(operator):
    """Upstream's stacks are large, so none is left in a sandbox that outlives the run."""
    yield operator
    if os.environ.get("OVERCLOUDCTL_TEST_SANDBOX"):
        operator("delete", "--yes", "--no-wait", code=None)
