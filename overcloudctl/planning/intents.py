"""What each changing command wants: a deploy from files, or a narrow change without them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from overcloudctl.errors import InputError, Problem
from overcloudctl.model.definition import IDENTIFIERS
from overcloudctl.model.record import Record, Setting, Source
from overcloudctl.model.roles import discover_roles
from overcloudctl.planning.census import Census
from overcloudctl.planning.counts import settle_membership
from overcloudctl.planning.membership import Membership
from overcloudctl.planning.proposal import Intent
from overcloudctl.planning.values import Values


@dataclass(frozen=True)
class Flags:
    """What the command line says about parameters."""

    values: Mapping[str, Any] = field(default_factory=dict)
    unset: frozenset[str] = frozenset()


def settle_values(values: Values, flags: Flags, census: Census | None) -> dict[str, Membership]:
    """Settle every parameter of a deploy but the secrets to generate, and return the roles."""
    roles = discover_roles(values.bundle.definition.template)
    every_role = (*roles.values(), *(census.live.roles.values() if census else ()))
    steering = {name for r in every_role for name in (r.count_parameter, r.policies_parameter)}
    values.settle(flags.values, flags.unset, {*IDENTIFIERS, *filter(None, steering)})
    memberships = {}
    for name, role in roles.items():
        try:
            memberships[name] = settle_membership(role, values, flags.values, census)
        except InputError as error:
            values.errors.append(Problem(str(error)))
    return memberships


def deploy_intent(
    values: Values, memberships: Mapping[str, Membership], identifiers: Mapping[str, str]
) -> Intent:
    bundle, definition = values.bundle, values.definition
    counts = {
        n: str(role.count_parameter) for n, role in discover_roles(definition.template).items()
    }
    origins = bundle.mapping_origins
    return Intent(
        definition,
        memberships,
        identifiers,
        Record(
            inputs=bundle.inputs,
            settings=values.settings(),
            mappings={n: str(o.environment) if o.environment else None for n, o in origins.items()},
            files=tuple(definition.files),
            own_rules=definition.environment.resources,
            follows=values.record.follows,
            doubted=values.still_doubted(),
        ),
        why={
            role: f"{name} is {memberships[role].size} ({values.sources[name]})"
            for role, name in counts.items()
        },
        sources={**{name: str(each.position) for name, each in origins.items()}, **values.sources},
        root=bundle.root_key,
    )


def narrow_intent(
    census: Census, changes: Mapping[str, Membership], identifiers: Mapping[str, str]
) -> Intent:
    """The stack as it is, but for the roles in ``changes`` and the identifiers."""
    live, record = census.live, census.live.record
    settings = dict(record.settings)
    for name, membership in changes.items():
        role = live.roles[name]
        if role.count_parameter is None:
            raise InputError(f"The stack's templates no longer have {name}. Deploy to remove it.")
        if role.policies_parameter is None and membership.skipped:
            raise InputError(
                f"The templates give {name} no removal_policies, so Heat can only remove its "
                f"highest nodes. Use `scale {name}=-1`."
            )
        earlier = settings.get(role.count_parameter, Setting(Source.FLAG))
        settings[role.count_parameter] = replace(earlier, source=Source.FLAG)
    # Without a record, all the rules on the stack are the user's.
    own_rules = record.own_rules if record.token else live.definition.environment.resources
    return Intent(
        live.definition,
        {**census.memberships, **census.intended, **changes},
        identifiers,
        replace(record, settings=settings, own_rules=own_rules),
        sources={str(live.roles[name].count_parameter): "the command line" for name in changes},
    )
