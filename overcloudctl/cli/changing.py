"""The shape of every command that changes a stack: plan; then stop, or carry out and harvest."""

from __future__ import annotations

import argparse
from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from overcloudctl.cli import arguments
from overcloudctl.cli.base import Command
from overcloudctl.errors import InputError

if TYPE_CHECKING:
    from overcloudctl.actions.change import ChangeOptions
    from overcloudctl.actions.context import Context
    from overcloudctl.model.plan import Plan
    from overcloudctl.model.progress import Outcome

Prepared: TypeAlias = "tuple[Plan, Callable[[ChangeOptions], Outcome]]"


class PlanningCommand(Command):
    names_its_casualties = False

    def print_plan(self, plan: Plan, args: argparse.Namespace) -> None:
        from overcloudctl.actions.change import missing_approvals
        from overcloudctl.cli.views.plan import plan_json, plan_text

        self.print(plan_json(plan) if args.format == "json" else plan_text(plan))
        options = missing_approvals(plan, args.allow_destroy)
        if options and not self.names_its_casualties:
            self.terminal.tell(f"\nTo carry this out, you will have to add: {options}")


class ChangingCommand(PlanningCommand):
    @abstractmethod
    def prepare(self, context: Context, args: argparse.Namespace) -> Prepared:
        """The plan, and the means to carry it out."""

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.harvest_directory import check_directory
        from overcloudctl.cli.views.plan import plan_json
        from overcloudctl.cli.views.progress import outcome_text

        directory = getattr(parsed_args, "output_dir", None)
        if directory and parsed_args.no_wait:
            raise InputError("--output-dir needs the finished stack, so it rules out --no-wait.")
        context = self.context()
        if directory:
            check_directory(directory, context.stack_name)
        plan, carry_out = self.prepare(context, parsed_args)
        if parsed_args.dry_run:
            self.print_plan(plan, parsed_args)
            return
        outcome = carry_out(arguments.change_options(parsed_args))
        self.terminal.end_progress()
        self.print(plan_json(plan) if parsed_args.format == "json" else outcome_text(outcome))
        if outcome.status.endswith("_IN_PROGRESS"):
            self.terminal.tell(f"To follow it: {context.command('wait')}")
        if directory:
            from overcloudctl.actions.harvest import harvest_after_change

            harvest_after_change(context, directory)
