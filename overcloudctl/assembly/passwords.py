"""Which secrets a definition lacks, and new values for them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from overcloudctl.assembly.parameters import Parameter
from overcloudctl.assembly.password_formats import FORMATS, candidates
from overcloudctl.assembly.stacks import Life, Stack, StackTree
from overcloudctl.model.definition import Definition, is_hidden

RANDOM_STRING_SECRETS: Mapping[str, str] = {
    name: name
    for name in (
        "HeatAuthEncryptionKey",
        "HorizonSecret",
        "MysqlRootPassword",
        "PcsdPassword",
        "RabbitCookie",
    )
}
"""Parameter to root resource. Older sets made these secrets with ``OS::Heat::RandomString``, so a
stack that has the resource must go on with its ``value``, or the running cloud is locked out."""

_PLACEHOLDERS = ("''", "unset", "guest", "changeme", "password", "secret")
_ISSUED_ELSEWHERE = re.compile(
    r"cert|ssl|tls|ssh|(private|public|signing|api|access|activation)_?key|keytab|licen[sc]e", re.I
)
_ACCOUNT = ("user", "username", "user_name", "login")
_LONGEST = 65_536


def generate_secrets(definition: Definition, *, creating: bool) -> dict[str, Any]:
    """Values for the missing secrets. One whose constraints we cannot meet is left to the user."""
    generated = {}
    for name, declared in missing_secrets(definition, creating=creating).items():
        for value in candidates(name, _lengths(declared)):
            if not any(parameter.fault(value) for parameter in declared):
                generated[name] = value
                break
    return generated


def missing_secrets(definition: Definition, *, creating: bool) -> dict[str, list[Parameter]]:
    """Each secret to generate, with every declaration that its value will reach."""
    reached: dict[str, list[Parameter]] = {}
    wanted = set()
    # A role with no members counts, since scaling it up sends no new secrets.
    for stack in (s for s in StackTree.of(definition).stacks if s.life < Life.GUESSED):
        for name, declaration in stack.scope.declared.items():
            source = stack.scope.argument(name).source
            if source is None or source in definition.environment.values:
                continue
            reached.setdefault(source, []).append(Parameter.of(declaration))
            if name not in stack.scope.passed and _is_wanted(stack, name, creating):
                wanted.add(name)
    return {name: reached[name] for name in sorted(wanted)}


def _is_wanted(stack: Stack, name: str, creating: bool) -> bool:
    declaration = stack.scope.declared[name]
    default = stack.scope.argument(name).value
    if name in FORMATS:
        # A running cloud already uses the placeholder, and a new value would lock it out.
        return default is None or (creating and (not default or default in _PLACEHOLDERS))
    if (
        default is not None
        or not is_hidden(declaration)
        or Parameter.of(declaration).type != "string"
    ):
        return False
    return not _ISSUED_ELSEWHERE.search(name) and not _is_foreign_account(stack, name)


def _is_foreign_account(stack: Stack, name: str) -> bool:
    """A password whose user name the operator must give belongs to something that exists."""
    prefix = re.sub(r"pass(word|wd)?$", "", name.lower())
    return any(
        other.lower() in (prefix + word for word in _ACCOUNT)
        and Parameter.of(declaration).default in (None, "")
        for other, declaration in stack.scope.declared.items()
    )


def _lengths(declared: list[Parameter]) -> list[int]:
    """The bounds that the constraints mention, longest first."""
    bounds = [
        str(bound)
        for parameter in declared
        for constraint in parameter.constraints
        for bound in (
            *(constraint["length"].values() if isinstance(constraint.get("length"), dict) else ()),
            *re.findall(r"(?<=[{,])\d+(?=[,}])", str(constraint.get("allowed_pattern"))),
        )
    ]
    lengths = {int(bound) for bound in bounds if bound.isdecimal()}
    return sorted((length for length in lengths if 0 < length <= _LONGEST), reverse=True)
