"""tripleo-heat-templates 2.2.0, unmodified. Its nodes signal through the CloudFormation API."""

import pytest

from tests.cloud.life_cycle import LifeCycle
from tests.upstream.sets import upstream_set

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_threads")]


class TestAsAnAdministrator(LifeCycle):
    user = "admin"
    compute_image = "NovaImage"
    roles = ("Controller", "Compute")

    def inputs(self):
        # The set's own transport needs Swift.
        transport = "SoftwareConfigTransport=POLL_SERVER_CFN"
        return ["--templates", upstream_set("2.2.0"), "-P", transport]
