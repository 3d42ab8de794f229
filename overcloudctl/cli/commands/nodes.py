"""``scale``, and ``node list``, ``delete`` and ``replace``."""

from __future__ import annotations

import argparse
import re
from typing import TYPE_CHECKING, Any

from overcloudctl.cli import arguments
from overcloudctl.cli.base import ListCommand
from overcloudctl.cli.changing import ChangingCommand, Prepared

if TYPE_CHECKING:
    from overcloudctl.actions.context import Context


def _target(text: str) -> tuple[str, int, bool]:
    if not (match := re.fullmatch(r"([^=]+)=([+-]?)([0-9]{1,9})", text)):
        raise argparse.ArgumentTypeError(f"expected ROLE=N, ROLE=+N or ROLE=-N, not {text!r}")
    return match[1], int(match[2] + match[3]), bool(match[2])


class Scale(ChangingCommand):
    """Change the number of nodes in roles. Needs no template files."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "targets", metavar="ROLE=N", nargs="+", type=_target, help="Or ROLE=+N, or ROLE=-N."
        )
        parser.add_argument(
            "--reconfigure", action="store_true", help="Run the old nodes' configuration again too."
        )
        arguments.add_change_options(parser)
        arguments.add_output_directory(parser)

    def prepare(self, context: Context, args: argparse.Namespace) -> Prepared:
        from overcloudctl.actions.scale import Target, plan_scale, scale

        targets = [Target(*each) for each in args.targets]
        planned = plan_scale(context, targets, reconfigure=args.reconfigure)
        return planned.plan, lambda options: scale(context, planned, options, args.reconfigure)


class NodeDelete(ChangingCommand):
    """Remove nodes from their roles. Their indexes are never used again."""

    names_its_casualties = True
    substitute = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "nodes", metavar="NODE", nargs="+", help="A hostname, a server id or Role/index."
        )
        arguments.add_change_options(parser)
        arguments.add_output_directory(parser)

    def prepare(self, context: Context, args: argparse.Namespace) -> Prepared:
        from overcloudctl.actions.scale import plan_removal, remove

        removal = plan_removal(context, args.nodes, substitute=self.substitute)
        return removal.planned.plan, lambda options: remove(context, removal, options, args.yes)


class NodeReplace(NodeDelete):
    """Remove nodes, and add a new member of the same role for each."""

    substitute = True


class NodeList(ListCommand):
    """List the nodes."""

    def take_action(self, parsed_args: argparse.Namespace) -> tuple[list[str], list[Any]]:
        from overcloudctl.actions.status import nodes
        from overcloudctl.model.roles import NODE_FIELDS

        rows = [list(node.fields.values()) for node in nodes(self.context())]
        return list(NODE_FIELDS), rows
