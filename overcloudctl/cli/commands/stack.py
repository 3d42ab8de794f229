"""``status``, ``wait``, ``cancel``, ``failures``, ``history`` and ``delete``."""

from __future__ import annotations

import argparse
from dataclasses import astuple, fields
from typing import TYPE_CHECKING, Any

from overcloudctl.cli import arguments
from overcloudctl.cli.base import Command, ListCommand, ShowCommand
from overcloudctl.cli.changing import ChangingCommand, Prepared
from overcloudctl.cli.views.progress import RoleCounts, outcome_text

if TYPE_CHECKING:
    from overcloudctl.actions.context import Context


class Status(ShowCommand):
    """Show the state of the stack, and of its nodes by role."""

    def take_action(self, parsed_args: argparse.Namespace) -> tuple[list[str], list[Any]]:
        from overcloudctl.actions.status import status

        found = status(self.context())
        record = {
            "stack": found.stack.name,
            "id": found.stack.id,
            "status": str(found.stack.status),
            "reason": found.reason,
            "started": found.stack.started.isoformat(),
            "deploy_identifier": found.deploy_identifier,
            "update_identifier": found.update_identifier,
            "roles": RoleCounts(found.roles),
        }
        return list(record), list(record.values())


class Wait(Command):
    """Re-attach to the stack's latest operation, and exit with its result."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "-t",
            "--timeout",
            metavar="MINUTES",
            type=arguments.minutes,
            default=arguments.DEFAULT_TIMEOUT,
            help=f"Stop waiting after this long (default: {arguments.DEFAULT_TIMEOUT}).",
        )

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.wait import wait

        outcome = wait(self.context(), parsed_args.timeout)
        self.terminal.end_progress()
        self.print(outcome_text(outcome))


class Cancel(Command):
    """Stop the running operation, without a rollback."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--no-wait", action="store_true", help="Do not wait for it to stop.")

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.wait import cancel

        self.print(outcome_text(cancel(self.context(), wait=not parsed_args.no_wait)))


class Failures(ListCommand):
    """Show the root causes of the stack's failure."""

    def take_action(self, parsed_args: argparse.Namespace) -> tuple[list[str], list[Any]]:
        from overcloudctl.actions.failures import find_failures
        from overcloudctl.model.progress import Failure

        context = self.context()
        failures = find_failures(context, context.existing())
        return [each.name for each in fields(Failure)], [astuple(each) for each in failures]

    def produce_output(self, parsed_args: argparse.Namespace, column_names: Any, data: Any) -> int:
        from overcloudctl.actions.failures import describe
        from overcloudctl.model.progress import Failure

        if parsed_args.formatter != "table" or parsed_args.columns:
            return super().produce_output(parsed_args, column_names, data)
        # Reasons and stderr are far too wide for a table.
        self.print("\n\n".join(describe(Failure(*row)) for row in data) or "Nothing has failed.")
        return 0


class History(ListCommand):
    """List the operations that this machine has run on the stack."""

    def take_action(self, parsed_args: argparse.Namespace) -> tuple[list[str], list[Any]]:
        from overcloudctl.actions.wait import history

        rows = [
            (each.started, each.command, str(each.result), each.seconds, each.slowest)
            for each in history(self.context())
        ]
        return ["started", "command", "result", "seconds", "slowest"], rows


class Delete(ChangingCommand):
    """Delete the stack, with all its nodes."""

    names_its_casualties = True

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        arguments.add_change_options(parser)

    def prepare(self, context: Context, args: argparse.Namespace) -> Prepared:
        from overcloudctl.actions.delete import delete, plan_delete

        plan = plan_delete(context)
        return plan, lambda options: delete(context, plan, options, args.yes)
