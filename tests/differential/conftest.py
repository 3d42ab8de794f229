import pytest

from tests.differential.sites import Site


@pytest.fixture(scope="module")
def site(new_operator, request):
    """One stack for a module, which its ``prepare`` describes. The edits to it add up."""
    site = Site(new_operator())
    request.module.prepare(site)
    foretold, happened = site.deploy()
    assert foretold == happened
    yield site
    site.operator.heat.stacks.delete(site.operator.stack)
