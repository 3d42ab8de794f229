"""``secrets export`` and ``secrets import``."""

from __future__ import annotations

import argparse

from overcloudctl.cli import arguments
from overcloudctl.cli.base import Command


class Export(Command):
    """Write this machine's secrets for the stack to a file that only you can read."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=arguments.path, help="Where to.")

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.secrets import export_secrets

        count = export_secrets(self.context(), parsed_args.file)
        self.terminal.tell(f"Wrote {count} secrets to {parsed_args.file}.")


class Import(Command):
    """Add secrets from `secrets export`, or from one of TripleO's password files."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=arguments.path, help="Where from.")

    def take_action(self, parsed_args: argparse.Namespace) -> None:
        from overcloudctl.actions.secrets import import_secrets

        count = import_secrets(self.context(), parsed_args.file)
        self.terminal.tell(f"Imported {count} secrets.")
