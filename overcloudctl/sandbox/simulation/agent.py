"""What runs on a simulated node: it answers deployments and wait conditions, and runs nothing."""

from __future__ import annotations

import json
import re
import threading
import time
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from heat.common import exception
from heat.engine import stack
from heat.engine.resources.wait_condition import BaseWaitConditionHandle
from heat.rpc.client import EngineClient

from overcloudctl.sandbox.faults import Fault
from overcloudctl.sandbox.simulation import origin
from overcloudctl.sandbox.simulation.world import Record, World

# A resource's signal URL, in Heat's native form or in its CloudFormation form.
_SIGNAL_URL = re.compile(r"stacks/[\w.-]+/([0-9a-f-]{36})/resources/([\w.-]+)")


@dataclass(frozen=True, slots=True)
class Job:
    """One deployment, as its node received it."""

    context: Any
    server: Record
    deployment: Record
    config: Record
    names: list[str]  # what a fault may call it; the ledger uses the first

    @property
    def inputs(self) -> Record:
        return {item["name"]: item.get("value") for item in self.config["inputs"]}


class Agent:
    def __init__(self, world: World) -> None:
        self._world = world

    def booted(self, context: Any, server: Record) -> None:
        self._answer_handles(context, server, server["user_data"], failed=False)

    def receive(self, context: Any, deployment: Record) -> None:
        server_id = deployment["server_id"]
        server = self._world.get("server", server_id)
        if server is None:
            if deployment["action"] == "DELETE":
                return  # Heat does not wait for a server that is gone.
            # An OS::Heat::DeployedServer, which Nova does not know.
            server = {"id": server_id, "name": server_id, "stack": origin.root_stack_name()}
        config = EngineClient().show_software_config(context, deployment["config_id"])
        job = Job(
            context, server, deployment, config, origin.deployment_names() or [config["name"]]
        )
        if self._world.fault(server["name"]).delay:
            threading.Thread(target=self._run_late, args=(job,), daemon=True).start()
        else:
            self._run(job)

    def _run_late(self, job: Job) -> None:
        started = time.monotonic()
        while time.monotonic() - started < self._world.fault(job.server["name"]).delay:
            time.sleep(0.1)
        engine = EngineClient()
        with engine.ignore_error_by_name("NotFound"):
            current = engine.show_software_deployment(job.context, job.deployment["id"])
            if current["config_id"] == job.config["id"]:  # else a newer job has taken its place
                self._run(replace(job, deployment=current))

    def _run(self, job: Job) -> None:
        fault = self._world.fault(job.server["name"])
        failed = fault.fails(job.names)
        # The ledger comes first: the signal may be the last thing that the stack waits for.
        self._world.note_node(
            job.server,
            "deployment",
            detail=job.names[0],
            action=job.deployment["action"],
            result="failed" if failed else "succeeded",
            status_code=fault.status_code if failed else 0,
        )
        awaited = job.deployment["status"] == "IN_PROGRESS"  # NO_SIGNAL is COMPLETE from the start.
        # A script that fails does not get as far as its handle, unless that is its only way to
        # tell. A handle keeps a FAILURE, so the wait condition would fail again on a retry.
        if not (failed and awaited):
            given = [job.config["config"], {**job.inputs, "deploy_signal_id": None}]
            self._answer_handles(job.context, job.server, json.dumps(given), failed)
        if awaited:
            _signal_deployment(job, _failure(fault) if failed else _success(job))

    def _answer_handles(self, context: Any, server: Record, text: str, failed: bool) -> None:
        """Signal each wait condition handle whose URL occurs in what the node was given."""
        for stack_id, name in set(_SIGNAL_URL.findall(unquote(text))):
            try:
                owner = stack.Stack.load(context, stack_id)
            except exception.NotFound:
                continue
            handle = owner.resource_get(name)
            if not isinstance(handle, BaseWaitConditionHandle) or handle.action == handle.DELETE:
                continue
            fault = self._world.fault(server["name"])
            bad = failed or (fault.fail_deployment and fault.deployment == name)
            details = {
                handle.UNIQUE_ID: server["name"],
                handle.STATUS: handle.STATUS_FAILURE if bad else handle.STATUS_SUCCESS,
                handle.REASON: fault.stderr if bad else "Simulated success",
                handle.DATA: "",
            }
            identity = dict(owner.identifier())
            EngineClient().resource_signal(context, identity, name, details, sync_call=True)


def _signal_deployment(job: Job, details: Record) -> None:
    engine, inputs = EngineClient(), job.inputs
    # A resource is signalled by name. While an old deployment is being deleted, the name is gone
    # or belongs to its replacement; and a deployment made through the API has none.
    if job.deployment["action"] == "DELETE" or "deploy_stack_id" not in inputs:
        engine.signal_software_deployment(job.context, job.deployment["id"], details)
        return
    stack_name, stack_id = inputs["deploy_stack_id"].split("/")
    identity = {"tenant": job.context.project_id, "stack_name": stack_name, "stack_id": stack_id}
    name = inputs["deploy_resource_name"]
    engine.resource_signal(job.context, identity, name, details, sync_call=True)


def _success(job: Job) -> Record:
    # Any value for an error_output would fail the deployment.
    declared = (output for output in job.config["outputs"] if not output.get("error_output"))
    return {
        **{output["name"]: f"simulated {output['name']}" for output in declared},
        "deploy_stdout": "",
        "deploy_stderr": "",
        "deploy_status_code": 0,
    }


def _failure(fault: Fault) -> Record:
    return {
        "deploy_stdout": "",
        "deploy_stderr": fault.stderr,
        "deploy_status_code": fault.status_code,
    }
