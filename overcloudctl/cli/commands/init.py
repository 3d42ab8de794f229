"""``init``."""

from __future__ import annotations

import argparse
import shlex

from overcloudctl.cli import arguments
from overcloudctl.cli.base import Command
from overcloudctl.errors import short_path


class Init(Command):
    """Copy the bundled template set and an answers file, for you to keep and edit."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("directory", metavar="DIR", type=arguments.path, help="New, or empty.")

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.init import init

        answers = short_path(init(parsed_args.directory))
        self.terminal.tell(
            f"Copied the bundled set to {parsed_args.directory}. Your settings go in its site.yaml."
            f"\nTo deploy it: overcloudctl deploy --answers-file {shlex.quote(answers)}"
        )
