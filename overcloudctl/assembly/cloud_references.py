"""The flavors, images and key pairs that a definition needs the cloud to have."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from overcloudctl.assembly.parameters import Parameter
from overcloudctl.assembly.stacks import Life, Stack, StackTree
from overcloudctl.model.definition import MASK, Definition

_KINDS = {"nova.flavor": "flavor", "glance.image": "image", "nova.keypair": "keypair"}


class CloudReference(NamedTuple):
    kind: str
    """``flavor``, ``image`` or ``keypair``."""
    name: str
    parameter: str
    """The parameter to set, in order to name another."""


def cloud_references(definition: Definition) -> list[CloudReference]:
    """What roles with members need. A role with none may name a flavor that does not exist."""
    root, *nested = StackTree.of(definition).stacks
    built = [stack for stack in nested if stack.life is Life.BUILT]
    idle = _sources([stack for stack in nested if stack.life > Life.BUILT]) - _sources(built)
    found = [reference for reference in _references(root) if reference.parameter not in idle]
    found += [reference for stack in built for reference in _references(stack)]
    return list(dict.fromkeys(found))


def _sources(stacks: list[Stack]) -> set[str | None]:
    return {stack.scope.argument(name).source for stack in stacks for name in stack.scope.declared}


def _references(stack: Stack) -> Iterator[CloudReference]:
    for name, declaration in stack.scope.declared.items():
        for constraint in Parameter.of(declaration).custom_constraints:
            argument = stack.scope.argument(name)
            is_known = type(argument.value) in (str, int) and argument.value not in ("", MASK)
            if constraint in _KINDS and is_known and "%index%" not in str(argument.value):
                yield CloudReference(
                    _KINDS[constraint], str(argument.value), argument.source or name
                )
