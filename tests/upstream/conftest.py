import pytest


@pytest.fixture
def operator(operator):
    """Upstream's stacks are large, so none is left in a sandbox that outlives the run."""
    yield operator
    operator("delete", "--yes", "--no-wait", code=None)
