"""``update``."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from overcloudctl.cli import arguments
from overcloudctl.cli.changing import ChangingCommand, Prepared
from overcloudctl.errors import InputError

if TYPE_CHECKING:
    from overcloudctl.actions.context import Context


class Update(ChangingCommand):
    """Update the nodes' packages, a batch at a time. Run it again to resume."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        pace = parser.add_mutually_exclusive_group()
        pace.add_argument(
            "--batch-size",
            metavar="N",
            type=arguments.whole_number,
            default=1,
            help="How many nodes of a role update at a time (default: 1).",
        )
        pace.add_argument("--all-at-once", action="store_true", help="Hold no node back.")
        parser.add_argument(
            "--role-order",
            metavar="A,B",
            default="",
            help="The roles to update first. The rest follow in the template's order.",
        )
        parser.add_argument(
            "--health-check",
            metavar="CMD",
            help="A shell command to run after each batch, which finds its hostnames in "
            "$OVERCLOUD_NODES. The update stops if it fails.",
        )
        parser.add_argument(
            "-i", "--interactive", action="store_true", help="Ask before each batch."
        )
        arguments.add_change_options(parser)

    def prepare(self, context: Context, args: argparse.Namespace) -> Prepared:
        from overcloudctl.actions.update import UpdateOptions, plan_update, update

        if args.no_wait and (not args.all_at_once or args.health_check):
            raise InputError(
                "This command must stay to release and check the batches, so --no-wait needs "
                "--all-at-once, and no --health-check."
            )
        if args.interactive and args.all_at_once:
            raise InputError(
                "With --all-at-once there are no batches for --interactive to ask about."
            )
        if args.health_check is not None and not args.health_check.strip():
            raise InputError("--health-check is empty, and so would pass whatever happens.")
        options = UpdateOptions(
            batch_size=args.batch_size,
            all_at_once=args.all_at_once,
            role_order=tuple(filter(None, map(str.strip, args.role_order.split(",")))),
            health_check=args.health_check,
            interactive=args.interactive,
        )
        work = plan_update(context, options)
        return work.plan, lambda how: update(context, work, options, how)
