"""Recognising Heat's messages about a failed resource or a rejected request."""

from __future__ import annotations

import re

# Nova, too, says "aborted" of a build that failed, and Heat says it of a resource that timed out.
_CANCELLED = re.compile(
    r"(Stack [A-Z]+ cancelled|\b[A-Z]+ aborted( \(user triggered cancel\))?)\s*$"
)
# The legacy engine says "Create timed out". Another service's "connection timed out" is not meant.
_TIMED_OUT = re.compile(r"(\bTimed out\)?|\b(Create|Update|Delete) timed out)\s*$")
_MISSING_STACK = re.compile(r"The Stack \((\S+)\) could not be found")


def was_cancelled(reason: str) -> bool:
    """Heat stopped work on it, for a cancel or for a later operation. Nothing is wrong with it."""
    return _CANCELLED.search(reason) is not None


def timed_out(reason: str) -> bool:
    """The stack's own timeout ran out."""
    return _TIMED_OUT.search(reason) is not None


def missing_stack(reason: str) -> str | None:
    """The name of a stack that Heat looked for and did not find."""
    found = _MISSING_STACK.search(reason)
    return found[1] if found else None


def is_yaql_parse_error(reason: str) -> bool:
    """Heat 27 reports one even for a valid expression, if two threads use the parser at once."""
    return "Bad expression Parse error" in reason


def only_cancels_by_rollback(answer: str) -> bool:
    """Newton's and Ocata's Heat do not know the action that cancels without one."""
    return "Invalid action cancel_without_rollback" in answer
