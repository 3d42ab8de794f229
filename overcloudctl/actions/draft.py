"""From the inputs to a checked definition: the first half of deploy, and all of validate."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from overcloudctl import assembly
from overcloudctl.errors import InputError, Problem
from overcloudctl.model.bundle import Bundle, InputOptions, Inputs
from overcloudctl.model.definition import MASK, Definition, Environment
from overcloudctl.model.observation import Observation
from overcloudctl.model.record import Record, Source
from overcloudctl.model.roles import discover_roles, role_named
from overcloudctl.model.secrets import Redactor, Secrets
from overcloudctl.planning.census import Census
from overcloudctl.planning.intents import Flags, settle_values
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.proposal import identified, new_identifier
from overcloudctl.planning.renaming import with_keys_of, with_line_ends_of
from overcloudctl.planning.values import Values, revealed


@dataclass(frozen=True)
class DeployOptions:
    files: InputOptions = field(default_factory=InputOptions)
    parameters: Mapping[str, str] = field(default_factory=dict)
    """As they were typed."""
    counts: Mapping[str, int] = field(default_factory=dict)
    unset: frozenset[str] = frozenset()
    drop_mappings: tuple[str, ...] = ()
    generate_secrets: bool = True
    skip_deploy_identifier: bool = False


@dataclass(frozen=True)
class Draft:
    """Every value settled, with the live stack brought into terms that it can be compared in."""

    values: Values
    memberships: Mapping[str, Membership]
    flags: Flags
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

    def draft(extra: Mapping[str, Any]) -> Draft:
        bundle = assembly.assemble(
            inputs, values=extra, live_resources=paths, allow_remote=options.files.allow_remote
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


def check(draft: Draft, identifiers: Mapping[str, str], redactor: Redactor) -> list[Problem]:
    """Raise every error at once, or return the warnings."""
    redactor.learn(draft.secret_values.values())
    values = draft.values
    definition = identified(values.definition, identifiers)
    problems = [*values.bundle.warnings, *assembly.validate(values.bundle, definition)]
    if any(not problem.warning for problem in problems):
        raise InputError.listing(sorted(problems, key=lambda problem: problem.warning))
    return [*problems, *values.warnings]


def _settled(
    bundle: Bundle, options: DeployOptions, live: Observation | None, secrets: Secrets
) -> Draft:
    flags = _flags(bundle.definition, options, live)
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
    return Draft(values, settle_values(values, flags, census), flags, {}, census)


def _flags(definition: Definition, options: DeployOptions, live: Observation | None) -> Flags:
    roles = discover_roles(definition.template)
    values = {
        name: assembly.parse_parameter(definition, name, text)
        for name, text in options.parameters.items()
    }
    for role, size in options.counts.items():
        values[str(roles[role_named(role, roles)].count_parameter)] = size
    if both := sorted(options.unset & values.keys()):
        raise InputError(f"{both[0]} is both given a value and unset.")
    on_stack = live.definition.environment.values if live else {}
    if unknown := sorted(options.unset - {*definition.declarations, *on_stack}):
        raise InputError(f"--unset-parameter: there is no parameter {unknown[0]}.")
    if masked := [n for n, v in {**definition.environment.values, **values}.items() if v == MASK]:
        raise InputError(
            f"{', '.join(masked)}: {MASK} is what Heat shows in place of a hidden value, and would "
            "overwrite it. Leave the parameter out, and the stack keeps its value."
        )
    return Flags(values, options.unset)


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
