"""The collaborators of an action on one stack."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from overcloudctl.errors import InputError, Refused
from overcloudctl.model.plan import Plan
from overcloudctl.model.progress import Progress
from overcloudctl.model.secrets import Redactor, Secrets
from overcloudctl.model.stack import Stack
from overcloudctl.state.history import History
from overcloudctl.state.secrets import SecretStore

if TYPE_CHECKING:
    from overcloudctl.cloud.catalog import Catalog, ListedCatalog
    from overcloudctl.cloud.heat import Heat


class Operator(Protocol):
    """The person, or script, that runs the command."""

    @property
    def present(self) -> bool:
        """Whether there is a terminal to ask at."""

    def tell(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...

    def show_plan(self, plan: Plan) -> None: ...

    def show_progress(self, progress: Progress) -> None: ...

    def ask(self, question: str) -> str: ...

    def if_interrupted(self, message: str) -> None:
        """From now on, this is what Ctrl-C leaves behind."""


@dataclass(frozen=True)
class Context:
    stack_name: str
    stack: Stack | None
    """The stack as it was when the command began, if there is one."""
    heat: Heat
    catalog: Catalog | ListedCatalog
    secrets: SecretStore
    history: History
    operator: Operator
    redactor: Redactor
    invocation: str
    """How to name this cloud and stack in a command that we suggest."""

    def existing(self) -> Stack:
        if self.stack is None:
            raise InputError(f"There is no stack {self.stack_name}. Name another with --stack.")
        return self.stack

    def idle(self) -> Stack:
        """The stack, if nothing is running on it. Heat itself would supersede the other write."""
        stack = self.existing()
        if stack.status.running:
            raise self.busy(f" Nothing was sent.\n{self.way_to_stop(stack)}")
        return stack

    def at_rest(self) -> Stack:
        """The same, for a command that only reads."""
        if (stack := self.existing()).status.running:
            raise self.busy()
        return stack

    def busy(self, more: str = "") -> Refused:
        stack = self.existing()
        return Refused(
            f"Refused: stack {stack.name} is busy ({stack.status}).{more}\n"
            f"To follow it: {self.command('wait')}"
        )

    def way_to_stop(self, stack: Stack) -> str:
        """No new engine takes up the work of one that has died, and a delete has no cancel."""
        if stack.status.action == "DELETE":
            return f"If it has stalled, begin it again: {self.command('delete')}"
        return f"To stop it: {self.command('cancel')}"

    def known_secrets(self) -> Secrets:
        secrets = self.secrets.load()
        self.redactor.learn(secrets.everything())
        return secrets

    def command(self, words: str) -> str:
        return f"overcloudctl {words} {self.invocation}".rstrip()

    def ways_on(self) -> str:
        """What to do about a rolling update that has stopped half way."""
        return f"\nTo go on: {self.command('update')}\nTo give up: {self.command('cancel')}"

    def confirm(self, action: str, names: Sequence[str], yes: bool) -> None:
        """Have the operator confirm what the command line already names."""
        question = f"{action} {', '.join(names)}"
        if yes:
            return
        if not self.operator.present:
            raise Refused(f"Refused: there is no terminal to ask at. To {question}, add --yes.")
        if self.operator.ask(f"Really {question}? [y/N]").lower() not in ("y", "yes"):
            raise Refused("Nothing was sent.")
