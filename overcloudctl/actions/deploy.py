"""``deploy`` and ``plan``: bring the stack to what the files say."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from overcloudctl import assembly
from overcloudctl.actions import change
from overcloudctl.actions.change import ChangeOptions, Planned
from overcloudctl.actions.context import Context
from overcloudctl.actions.draft import Draft, check, deploy_identifiers, make_draft
from overcloudctl.actions.flags import DeployOptions
from overcloudctl.actions.observe import observe
from overcloudctl.actions.submit import size_advice
from overcloudctl.errors import InputError, Problem, short_path
from overcloudctl.model.bundle import Inputs
from overcloudctl.model.definition import Definition
from overcloudctl.model.observation import Observation
from overcloudctl.model.progress import Outcome
from overcloudctl.model.secrets import Secrets
from overcloudctl.planning import losses
from overcloudctl.planning.intents import deploy_intent

_STACK_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9_.-]{0,254}")


@dataclass(frozen=True)
class PlannedDeploy:
    planned: Planned
    draft: Draft
    options: DeployOptions


def plan_deploy(context: Context, options: DeployOptions) -> PlannedDeploy:
    live = observe_idle(context)
    previous = live.record.inputs if live else None
    if live and previous is None and not (options.files.templates or options.files.answers_file):
        raise InputError(
            f"Another client made stack {live.stack.name}, so its files are not on record. "
            "Give its --templates, and the same environment files."
        )
    inputs = assembly.choose_inputs(options.files, previous)
    dropped = [str(path) for path in assembly.dropped_environments(options.files, previous)]
    deploy = plan_inputs(context, inputs, options, live)
    if census := deploy.draft.census:
        plan, bundle, record = deploy.planned.plan, deploy.draft.values.bundle, census.live.record
        losses.refuse_forgotten_files(plan, bundle, record, census.live.definition, dropped)
        losses.refuse_lost_mappings(plan, bundle, record, options.drop_mappings)
    return deploy


def observe_idle(context: Context) -> Observation | None:
    if context.stack:
        return observe(context.heat, context.idle())
    if not _STACK_NAME.fullmatch(context.stack_name):
        raise InputError(
            f"There is no stack {context.stack_name}, and a new one's name must be a letter "
            "followed by letters, digits, '_', '.' and '-'."
        )
    return None


def plan_inputs(
    context: Context, inputs: Inputs, options: DeployOptions, live: Observation | None
) -> PlannedDeploy:
    def random_string(name: str) -> Any:
        resource = live.resources.get((name,)) if live else None
        return context.heat.attribute(resource, "value") if resource and resource.came_up else None

    draft = make_draft(inputs, options, live, context.known_secrets(), random_string)
    identifiers = deploy_identifiers(context.stack_name, draft, options)
    for warning in check(draft, identifiers, options, context.redactor):
        context.operator.warn(str(warning))
    _check_cloud_references(context, draft)
    intent = deploy_intent(draft.values, draft.memberships, identifiers)
    planned = change.plan_change(context, "deploy", intent, draft.census)
    change.request_for(planned)  # so that a plan is refused if its deploy would be
    spelled_out = replace(options, parameters=draft.flags.typed, shorthands=())
    return PlannedDeploy(planned, draft, spelled_out)


def deploy(context: Context, planned: PlannedDeploy, options: ChangeOptions) -> Outcome:
    change.approve(context, planned.planned, options)
    _save_secrets(context, planned.draft)
    watch = change.begin(context, planned.planned, options)
    if planned.draft.values.secrets.imported:
        with suppress(InputError):  # from here on, the record's digests vouch for those values
            context.secrets.change(lambda s: replace(s.remembering(s.imported), imported={}))
    outcome = change.conclude(watch, options)
    if _leaves_nodes_to_playbooks(planned.planned.proposal.definition):
        state = "is up, but its nodes are" if options.wait else "will be up, but its nodes"
        context.operator.warn(
            f"The stack {state} NOT configured. These templates leave that to config-download's "
            "playbooks, which overcloudctl does not run."
        )
    return outcome


def validate_remotely(context: Context, options: DeployOptions) -> None:
    """Our own checks, those against the cloud's catalog, and Heat's validation."""
    live = observe(context.heat, context.stack) if context.stack else None
    inputs = assembly.choose_inputs(options.files, live.record.inputs if live else None)
    request = change.request_for(plan_inputs(context, inputs, options, live).planned)
    try:
        context.heat.validate(request)
    except InputError as error:
        raise InputError(f"{error}{size_advice(str(error), request)}") from None


def _check_cloud_references(context: Context, draft: Draft) -> None:
    if not context.catalog.available:
        return
    bundle, definition = draft.values.bundle, draft.values.definition
    problems = [
        Problem(f"{each.parameter}: {objection}", bundle.position_of(each.parameter, definition))
        for each in assembly.cloud_references(definition)
        if (objection := context.catalog.objection(each.kind, each.name))
    ]
    if problems:
        raise InputError.listing(problems)


def _save_secrets(context: Context, draft: Draft) -> None:
    """Before anything is sent: a secret that only Heat has can never be read back."""

    def edit(stored: Secrets) -> Secrets:
        ours = replace(draft.values.secrets, generated=draft.generated)
        return stored.joined(ours).remembering(draft.secret_values)

    context.secrets.change(edit)
    if draft.generated:
        context.operator.tell(
            f"Generated {', '.join(draft.generated)}.\nSaved in {short_path(context.secrets.path)}"
        )


def _leaves_nodes_to_playbooks(definition: Definition) -> bool:
    target = definition.environment.mappings.get("OS::Heat::SoftwareDeployment")
    return "config-download" in (target or "")
