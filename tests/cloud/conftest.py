"""The control plane that `tox -e cloud` has started, and operators with accounts on it."""

import os
import uuid
from functools import cached_property
from pathlib import Path

import pytest
from heatclient.v1.client import Client

from tests.cloud.control_plane import ControlPlane
from tests.cloud.nodes import Nodes
from tests.cloud.settings import DIRECTORY_VARIABLE
from tests.driver import Operator

pytest.register_assert_rewrite("tests.cloud.life_cycle")

TINY_SITE = {"Image": "overcloud-full", "Flavor": "baremetal", "KeyName": "default"}


class CloudOperator(Operator):
    """An operator whose clouds.yaml names the control plane, and who has no sandbox."""

    def __init__(self, home, plane, user):
        super().__init__(home, home / "no-sandbox", f"t{uuid.uuid4().hex[:6]}")
        self.account = plane.connect(user)
        self.cloud = ["--os-cloud", "undercloud"]
        self.environ["OS_CLIENT_CONFIG_FILE"] = str(self.cwd / "clouds.yaml")
        self.use(plane.credentials(user))

    def use(self, credentials):
        self.write("clouds.yaml", {"clouds": {"undercloud": credentials}})

    def deploy_tiny(self, *words, code=0):
        self.write("tiny.yaml", {"parameter_defaults": TINY_SITE})
        return super().deploy_tiny("-e", "tiny.yaml", *words, code=code)

    @cached_property
    def heat(self):
        return Client(session=self.account.session, service_type="orchestration")

    def servers(self):
        """Nova's word on this stack's servers, by name."""
        return {each.name: each for each in self.account.compute.servers(name=f"^{self.stack}-")}

    def ledger(self):
        """What Nova has done to each server that there is, by its id."""
        actions = self.account.compute.server_actions
        return {s.id: sorted(each.action for each in actions(s)) for s in self.servers().values()}


@pytest.fixture(scope="session")
def plane():
    if DIRECTORY_VARIABLE not in os.environ:
        pytest.skip("needs the control plane that `tox -e cloud` starts")
    return ControlPlane(Path(os.environ[DIRECTORY_VARIABLE]))


@pytest.fixture(scope="module")
def default_threads(plane):
    """For tests that would fill a pool of 512 threads, since even idle ones slow the engine."""
    plane.restart_engine(executor_thread_pool_size=64)
    yield
    plane.restart_engine()


@pytest.fixture(scope="session")
def nodes(plane):
    nodes = Nodes(plane)
    nodes.start()
    yield nodes
    nodes.stop()


@pytest.fixture(scope="session")
def operator_for(plane, nodes, tmp_path_factory):
    """Makes an operator. The user ``member`` has only that role, and ``admin`` has them all."""
    return lambda user: CloudOperator(tmp_path_factory.mktemp("operator"), plane, user)


@pytest.fixture
def operator(operator_for):
    return operator_for("member")


@pytest.fixture(scope="session")
def tiny_stack(operator_for):
    operator = operator_for("member")
    operator.deploy_tiny()
    return operator


@pytest.fixture
def deployed(tiny_stack, plane):
    """A member with one node of the tiny set, which tests share and leave healthy."""
    yield tiny_stack
    tiny_stack.use(plane.credentials("member"))
