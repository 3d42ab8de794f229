"""From the inputs to a checked definition: the first half of deploy, and all of validate."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from overcloudctl import assembly
from overcloudctl.actions.flags import CommandLine, DeployOptions
from overcloudctl.errors import InputError, Problem
from overcloudctl.model.bundle import Bundle, Inputs
from overcloudctl.model.definition import MASK, Environment
from overcloudctl.model.observation import Observation
from overcloudctl.model.record import Record, Source
from overcloudctl.model.secrets import Redactor, Secrets
from overcloudctl.planning.census import Census
from overcloudctl.planning.intents import Flags, settle_values
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.proposal import identified, new_identifier
from overcloudctl.planning.renaming import with_keys_of, with_line_ends_of
from overcloudctl.planning.values import Values, revealed


@dataclass(frozen=True)
class Draft:
    """Every value settled, with the live stack brought into terms that it can be compared in."""

    values: Values
    memberships: Mapping[str, Membership]
    flags: CommandLine
    generated: Mapping[str, Any]
    census: Census | None

    @property
    def secret_values(self) -> dict[str, Any]:
        definition = self.values.definition
        return {
            name: value
            for name, value in definition.environment.values.items()
            if definition.is_secret(name) and value != MASK
        }


def make_draft(
    inputs: Inputs,
    options: DeployOptions,
    live: Observation | None,
    secrets: Secrets,
    random_string: Callable[[str], Any] = lambda resource: None,
) -> Draft:
    """``random_string`` reads a secret that a root resource of the live stack generated."""
    paths = frozenset("/".join(path) for path in live.resources) if live else frozenset()
    on_stack = live.definition.environment.values if live else {}

    def draft(extra: Mapping[str, Any]) -> Draft:
        bundle = assembly.assemble(
            inputs,
            values=extra,
            set_later={*options.parameter_names, *on_stack},
            live_resources=paths,
            allow_remote=options.files.allow_remote,
        )
        return _settled(bundle, options, live, secrets)

    first = draft({})
    in_files = first.values.bundle.definition.environment.values
    # A value from elsewhere can name types, such as services, whose files must then be sent too.
    types = {
        name: value
        for name, value in first.values.definition.environment.values.items()
        if value != in_files.get(name) and "::" in str(value)
    }
    final = draft(types) if types else first
    return replace(final, generated=_fill_secrets(final.values, options, live, random_string))


def deploy_identifiers(stack_name: str, draft: Draft, options: DeployOptions) -> dict[str, str]:
    stored = draft.values.live.values.get("DeployIdentifier", "")
    identifiers = {
        "DeployIdentifier": stored if options.skip_deploy_identifier else new_identifier(),
        "UpdateIdentifier": "",
        "StackAction": "UPDATE" if draft.census else "CREATE",
        "RootStackName": stack_name,
    }
    return {name: draft.flags.values.get(name, value) for name, value in identifiers.items()}


def check(
    draft: Draft, identifiers: Mapping[str, str], options: DeployOptions, redactor: Redactor
) -> list[Problem]:
    """Raise every error at once, or return the warnings."""
    redactor.learn(draft.secret_values.values())
    values, flags, bundle = draft.values, draft.flags, draft.values.bundle
    unreadable = dict.fromkeys(flags.named - flags.values.keys(), MASK)
    definition = identified(values.definition, identifiers).with_values(unreadable)
    # An adopted stack can have dozens, and nobody has just misspelt them.
    leftovers = values.leftovers()
    environment = definition.environment.edited(
        lambda section: {name: section[name] for name in section if name not in leftovers}
    )
    definition = replace(definition, environment=environment)
    found = [*bundle.warnings, *assembly.validate(bundle, definition)]
    if options.warnings_fatal:
        found = assembly.as_errors(found, bundle.inputs)
    problems = [*flags.problems, *values.errors, *found]
    if any(not problem.warning for problem in problems):
        raise InputError.listing(sorted(problems, key=lambda problem: problem.warning))
    idle = [
        Problem(f"No template declares {name}. Give --unset-parameter {name}.", warning=True)
        for name, source in leftovers.items()
        if source is Source.FLAG
    ]
    return [*problems, *values.warnings, *idle]


def _settled(
    bundle: Bundle, options: DeployOptions, live: Observation | None, secrets: Secrets
) -> Draft:
    on_stack = live.definition.environment.values if live else None
    flags = CommandLine(options, bundle.definition, on_stack)
    census, environment, record = None, Environment(), Record()
    if live:
        offered = {**bundle.definition.environment.values, **flags.values}
        old = revealed(live.definition, live.record, secrets, offered)
        census = Census(replace(live, definition=with_keys_of(bundle.definition, old)))
        environment, record = old.environment, live.record
        bundle = replace(
            bundle, definition=with_line_ends_of(census.live.definition, bundle.definition)
        )
    values = Values(bundle, environment, record, secrets)
    memberships = settle_values(values, Flags(flags.values, options.unset), census)
    return Draft(values, memberships, flags, {}, census)


def _fill_secrets(
    values: Values,
    options: DeployOptions,
    live: Observation | None,
    random_string: Callable[[str], Any],
) -> dict[str, Any]:
    """Give each missing secret the value that it has had, or else a new one. Return the new."""
    generated = {}
    had = {**values.secrets.generated, **values.secrets.imported}
    for name, fresh in assembly.generate_secrets(values.definition, creating=not live).items():
        resource = assembly.RANDOM_STRING_SECRETS.get(name)
        if name in values.live.values:
            values.keep(name, Source.STACK)
        elif resource and (value := random_string(resource)):
            values.set(name, value, Source.STACK, f"the stack's resource {resource}")
        elif name in had:
            values.set(name, had[name], Source.GENERATED, "this machine's secrets")
        elif options.generate_secrets:
            values.set(name, fresh, Source.GENERATED, "generated")
            generated[name] = fresh
    return generated
