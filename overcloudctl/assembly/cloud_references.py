"""The flavors, images and key pairs that a definition needs the cloud to have."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from overcloudctl.assembly.expressions import Argument
from overcloudctl.assembly.parameters import Parameter
from overcloudctl.assembly.stacks import Life, Stack, StackTree
from overcloudctl.model.definition import MASK, Definition

_CONSTRAINTS = {"nova.flavor": "flavor", "glance.image": "image", "nova.keypair": "keypair"}
_PROPERTIES = {"flavor": "flavor", "image": "image", "key_name": "keypair"}


class CloudReference(NamedTuple):
    kind: str
    """``flavor``, ``image`` or ``keypair``."""
    name: str
    parameter: str
    """The parameter to set, in order to name another, or else the server's property."""


def cloud_references(definition: Definition) -> list[CloudReference]:
    """What roles with members need. A role with none may name a flavor that does not exist."""
    tree = StackTree.of(definition)
    root, *nested = tree.stacks
    built = [stack for stack in nested if stack.life is Life.BUILT]
    idle = _sources([stack for stack in nested if stack.life > Life.BUILT]) - _sources(built)
    found = [reference for reference in _constrained(root) if reference.parameter not in idle]
    found += [reference for stack in built for reference in _constrained(stack)]
    # Not every set constrains its parameters, but a server needs these all the same.
    known = {(reference.kind, reference.name) for reference in found}
    found += [each for each in _of_servers(tree) if (each.kind, each.name) not in known]
    return list(dict.fromkeys(found))


def _sources(stacks: list[Stack]) -> set[str | None]:
    return {stack.scope.argument(name).source for stack in stacks for name in stack.scope.declared}


def _constrained(stack: Stack) -> Iterator[CloudReference]:
    for name, declaration in stack.scope.declared.items():
        for constraint in Parameter.of(declaration).custom_constraints:
            if constraint in _CONSTRAINTS:
                yield from _reference(_CONSTRAINTS[constraint], stack.scope.argument(name), name)


def _of_servers(tree: StackTree) -> Iterator[CloudReference]:
    for scope, properties in tree.servers:
        for name, kind in _PROPERTIES.items():
            yield from _reference(kind, scope.pass_on(properties.get(name)), name)


def _reference(kind: str, argument: Argument, name: str) -> Iterator[CloudReference]:
    value = argument.value
    if type(value) in (str, int) and value not in ("", MASK) and "%index%" not in str(value):
        yield CloudReference(kind, str(value), argument.source or name)
