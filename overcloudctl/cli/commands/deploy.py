"""The commands that take the input files: ``deploy``, ``plan``, ``validate`` and ``render``."""

from __future__ import annotations

import argparse
import shlex
from functools import partial
from typing import TYPE_CHECKING

from overcloudctl.cli import arguments, global_options, old_flags
from overcloudctl.cli.base import Command
from overcloudctl.cli.changing import ChangingCommand, PlanningCommand, Prepared
from overcloudctl.errors import InputError, short_path
from overcloudctl.model.bundle import InputOptions

if TYPE_CHECKING:
    from overcloudctl.actions.context import Context

THERE_ARE_CHANGES = 10


class InputCommand(Command):
    """A command that takes the inputs of a deploy, and so TripleO's options too."""

    def get_epilog(self) -> str:
        return f"{old_flags.HELP} {super().get_epilog()}"

    def run(self, parsed_args: argparse.Namespace) -> int:
        old_flags.refuse_unsupported(parsed_args)
        for note in old_flags.notes(parsed_args):
            self.terminal.tell(note)
        return super().run(parsed_args)


class Deploy(InputCommand, ChangingCommand):
    """Create or update the stack from templates and environment files."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        arguments.add_input_options(parser)
        arguments.add_change_options(parser)
        arguments.add_output_directory(parser)
        parser.add_argument(
            "--plan", metavar="FILE", type=arguments.path, help="Apply a plan from `plan --out`."
        )

    def prepare(self, context: Context, args: argparse.Namespace) -> Prepared:
        from overcloudctl.actions.deploy import deploy, plan_deploy
        from overcloudctl.actions.flags import DeployOptions
        from overcloudctl.actions.saved_plan import plan_from_file

        options = arguments.deploy_options(args)
        if args.plan and options != DeployOptions():
            raise InputError("A saved plan has its inputs, so --plan takes no others.")
        planned = plan_from_file(context, args.plan) if args.plan else plan_deploy(context, options)
        return planned.planned.plan, partial(deploy, context, planned)


class Plan(InputCommand, PlanningCommand):
    """Show what deploy would do to each node, and why."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        arguments.add_input_options(parser)
        arguments.add_plan_format(parser)
        arguments.accept_deploy_options(parser)
        parser.add_argument(
            "--out", metavar="FILE", type=arguments.path, help="Save it for `deploy --plan`."
        )
        parser.add_argument(
            "--detailed-exitcode",
            action="store_true",
            help=f"Exit with {THERE_ARE_CHANGES} if there are changes.",
        )

    def take_action(self, parsed_args: argparse.Namespace) -> int:
        from overcloudctl.actions.deploy import plan_deploy
        from overcloudctl.actions.saved_plan import save_plan

        context = self.context()
        deploy = plan_deploy(context, arguments.deploy_options(parsed_args))
        plan = deploy.planned.plan
        if parsed_args.out:
            save_plan(context, deploy, parsed_args.out)
        self.print_plan(plan, parsed_args)
        if parsed_args.out:
            apply = context.command(f"deploy --plan {shlex.quote(str(parsed_args.out))}")
            self.terminal.tell(f"Saved. To apply it: {apply}")
        return THERE_ARE_CHANGES if parsed_args.detailed_exitcode and plan.action != "none" else 0


class Validate(InputCommand):
    """Check the templates and environment files, and report every problem at once."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        arguments.add_input_options(parser)
        arguments.accept_deploy_options(parser)
        parser.add_argument(
            "--remote",
            action="store_true",
            help="Also ask Heat, and check flavors, images and key pairs against the cloud.",
        )

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        options = arguments.deploy_options(parsed_args)
        if parsed_args.remote:
            from overcloudctl.actions.deploy import validate_remotely

            validate_remotely(self.context(), options)
        else:
            from overcloudctl.actions.validate import validate

            name = global_options.stack_name(self.app.options)
            for warning in validate(name, options, self.terminal.redactor):
                self.terminal.warn(str(warning))
        if parsed_args.remote or options.files != InputOptions():
            self.print("The inputs are valid.")
        else:
            self.print("The bundled set is valid. For a stack's files, name them or add --remote.")


class Render(Command):
    """Write the template set with its Jinja templates rendered. Needs no cloud."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        arguments.add_file_options(parser)
        parser.add_argument(
            "--output-dir", metavar="DIR", type=arguments.path, required=True, help="Where to."
        )

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.validate import render

        count = render(arguments.file_options(parsed_args), parsed_args.output_dir)
        self.terminal.tell(f"Wrote {count} files to {short_path(parsed_args.output_dir)}.")
