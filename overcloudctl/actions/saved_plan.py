"""Saved plans: the names of the inputs, and digests that show whether they have moved on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from overcloudctl.actions.context import Context
from overcloudctl.actions.deploy import PlannedDeploy, observe_idle, plan_inputs
from overcloudctl.actions.flags import DeployOptions
from overcloudctl.errors import InputError, Refused, short_path
from overcloudctl.model.bundle import InputOptions
from overcloudctl.model.definition import IDENTIFIERS
from overcloudctl.model.record import inputs_from_json
from overcloudctl.model.secrets import digest
from overcloudctl.planning.differences import masked
from overcloudctl.state.documents import load_document, save_document

PLAN_KIND = "overcloudctl plan"
PLAN_FORMAT = 1


@dataclass(frozen=True)
class SavedPlan:
    stack: str
    cloud: str
    operation: str | None
    """The stack's latest operation at the time."""
    inputs: Mapping[str, Any]
    options: Mapping[str, Any]
    secret_flags: Mapping[str, str]
    """Keyed digests of the ``-P`` values that hold a secret. The values are in the secret store."""
    definition: str
    secrets: str | None
    """A keyed digest of the secrets that the files give."""
    changes: list[str]


def save_plan(context: Context, deploy: PlannedDeploy, path: Path) -> None:
    options, in_files = deploy.options, _secrets_in_files(deploy)
    hidden = _holding_secrets(deploy, deploy.draft.flags.values)
    typed = {name: text for name, text in options.parameters.items() if name in hidden}
    secrets = context.known_secrets()
    if typed or in_files:
        secrets = context.secrets.change(lambda stored: stored.remembering(typed))
    saved = SavedPlan(
        stack=context.stack_name,
        cloud=context.heat.identity,
        operation=context.stack.operation if context.stack else None,
        inputs=asdict(deploy.draft.values.bundle.inputs),
        options={
            "parameters": {k: v for k, v in options.parameters.items() if k not in typed},
            "counts": options.counts,
            "unset": sorted(options.unset),
            "generate_secrets": options.generate_secrets,
            "skip_deploy_identifier": options.skip_deploy_identifier,
            "allow_remote": options.files.allow_remote,
        },
        secret_flags={name: secrets.digest(name, text) for name, text in typed.items()},
        definition=_definition_digest(deploy),
        secrets=secrets.digest("files", in_files) if in_files else None,
        changes=_changes(deploy),
    )
    save_document(path, PLAN_KIND, PLAN_FORMAT, asdict(saved))


def read_plan(path: Path) -> SavedPlan:
    return load_document(path, PLAN_KIND, PLAN_FORMAT, SavedPlan)


def plan_from_file(context: Context, path: Path) -> PlannedDeploy:
    """Plan again from the saved inputs, and refuse unless that gives what was reviewed."""
    saved = read_plan(path)

    def stale(why: str) -> Refused:
        return Refused(
            f"Refused: {short_path(path)} is stale: {why}. Nothing was sent. Plan again."
        )

    if (saved.stack, saved.cloud) != (context.stack_name, context.heat.identity):
        raise InputError(
            f"{short_path(path)} is a plan for stack {saved.stack} on {saved.cloud}. "
            f"Give that cloud's credentials, and --stack {saved.stack}."
        )
    if saved.operation != (context.stack.operation if context.stack else None):
        raise stale("the stack has changed since")
    options, live = _options(context, saved), observe_idle(context)
    try:
        deploy = plan_inputs(context, inputs_from_json(saved.inputs), options, live)
    except InputError as error:
        raise stale(f"its inputs no longer hold.\n{str(error).rstrip('.')}") from None
    in_files = _secrets_in_files(deploy)
    same = context.known_secrets().matches("files", in_files, [saved.secrets or ""])
    if saved.secrets and same is None:
        raise _made_elsewhere()
    if _definition_digest(deploy) != saved.definition or (saved.secrets and not same):
        raise stale("the files have changed since")
    if _changes(deploy) != saved.changes:
        raise stale("the stack's resources have changed since")
    return deploy


def _options(context: Context, saved: SavedPlan) -> DeployOptions:
    secrets, fields = context.known_secrets(), dict(saved.options)
    files = InputOptions(allow_remote=fields.pop("allow_remote"))
    options = DeployOptions(files, unset=frozenset(fields.pop("unset")), **fields)
    typed = {
        name: text
        for name, keyed in saved.secret_flags.items()
        for text in secrets.candidates(name)
        if secrets.matches(name, text, [keyed])
    }
    if typed.keys() != saved.secret_flags.keys():
        raise _made_elsewhere()
    return replace(options, parameters={**options.parameters, **typed})


def _made_elsewhere() -> Refused:
    return Refused(
        "Refused: this plan involves secrets, and was made on another machine. Nothing was sent.\n"
        "Run `secrets export` there, and `secrets import` here."
    )


def _holding_secrets(deploy: PlannedDeploy, values: Mapping[str, Any]) -> dict[str, Any]:
    shown = masked(values, deploy.planned.proposal.definition)
    return {name: value for name, value in values.items() if shown[name] != value}


def _secrets_in_files(deploy: PlannedDeploy) -> dict[str, Any]:
    return _holding_secrets(deploy, deploy.draft.values.bundle.definition.environment.values)


def _definition_digest(deploy: PlannedDeploy) -> str:
    definition = deploy.planned.proposal.definition
    environment = definition.environment.edited(
        lambda values: masked({k: v for k, v in values.items() if k not in IDENTIFIERS}, definition)
    )
    return digest([definition.template, dict(definition.files), asdict(environment)])


def _changes(deploy: PlannedDeploy) -> list[str]:
    return [f"{each.change} {each.name}" for each in deploy.planned.plan.changes]
