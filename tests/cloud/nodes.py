"""What the nodes' agents would do: answer each deployment, with the credentials that it carries.

No script is run. Nova's fake driver has no guests to poll Heat, so the deployments that are due are
read from Heat's database. The answers go through Keystone and Heat's APIs, as a node's would.
"""

import json
import logging
import threading
import time
from contextlib import contextmanager
from typing import NamedTuple

import requests
from heatclient.v1.client import Client
from keystoneauth1.identity.generic import Password
from keystoneauth1.session import Session

LOG = logging.getLogger(__name__)
_DUE = """
    SELECT deployment.server_id, config.id, config.config
    FROM heat.software_deployment deployment
    JOIN heat.software_config config ON config.id = deployment.config_id
    WHERE deployment.status = 'IN_PROGRESS'
"""
_SUCCESS = {"deploy_stdout": "", "deploy_stderr": "", "deploy_status_code": 0}
_AGAIN_AFTER = 20
"""Seconds. Heat acknowledges a signal before it has acted on it."""


class Run(NamedTuple):
    server_id: str
    resource: str
    time: float


class Nodes(threading.Thread):
    def __init__(self, plane):
        super().__init__(daemon=True)
        self.runs = []
        self._plane, self._answered = plane, {}
        self._busy, self._stopping = threading.Lock(), threading.Event()

    def due(self):
        return self._plane.query(_DUE)

    @contextmanager
    def silent(self):
        """No node answers until the block ends."""
        with self._busy:
            yield

    def stop(self):
        self._stopping.set()
        self.join()

    def run(self):
        while not self._stopping.wait(0.3):
            with self._busy:
                for server_id, config_id, config in self.due():
                    try:
                        self._receive(server_id, config_id, json.loads(config))
                    except Exception:  # an agent outlives a failed signal, and tries again
                        LOG.exception("Server %s could not signal", server_id)

    def _receive(self, server_id, config_id, config):
        inputs, now = {each["name"]: each.get("value") for each in config["inputs"]}, time.time()
        if config_id not in self._answered:
            self.runs.append(Run(server_id, inputs["deploy_resource_name"], now))
        elif now < self._answered[config_id] + _AGAIN_AFTER:
            return
        self._answered[config_id] = now

        stack = inputs["deploy_stack_id"]
        if handle := inputs.get("completion_signal"):  # as the bundled set's configure.sh does
            credentials = json.loads(handle) if isinstance(handle, str) else handle
            self._signal(
                credentials, stack, "CompletionHandle", {"status": "SUCCESS", "id": "ended"}
            )
        answer = {each["name"]: "" for each in config["outputs"] if not each.get("error_output")}
        answer |= _SUCCESS
        if url := inputs.get("deploy_signal_id"):
            requests.post(
                url, json=answer, verify=self._plane.cacert, timeout=60
            ).raise_for_status()
        else:
            credentials = {name.removeprefix("deploy_"): value for name, value in inputs.items()}
            self._signal(credentials, stack, inputs["deploy_resource_name"], answer)

    def _signal(self, credentials, stack, resource, data):
        names = ("auth_url", "user_id", "password", "project_id")
        auth = Password(**{name: credentials[name] for name in names})
        session = Session(auth=auth, verify=self._plane.cacert, timeout=60)
        Client(session=session, service_type="orchestration").resources.signal(
            stack, resource, data
        )
