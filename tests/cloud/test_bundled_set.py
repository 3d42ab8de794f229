"""The bundled set on isolated networks, in the hands of a user who is no administrator."""

import pytest

from tests.cloud.life_cycle import LifeCycle

pytestmark = pytest.mark.slow


class TestAsAPlainProjectMember(LifeCycle):
    user = "member"
    compute_image = "ComputeImage"
    roles = ("Controller", "Compute", "BlockStorage")  # the last has a wait condition

    def inputs(self):
        return ["-e", "environments/network-isolation.yaml", "--count", "BlockStorage=1"]
