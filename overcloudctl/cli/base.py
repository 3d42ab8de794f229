"""What our commands have in common: the way from the global options to a stack."""

from __future__ import annotations

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from cliff import command, lister, show

from overcloudctl.cli import global_options
from overcloudctl.errors import InputError

if TYPE_CHECKING:
    from overcloudctl.actions.context import Context
    from overcloudctl.cli.main import Overcloudctl
    from overcloudctl.cli.terminal import Terminal
    from overcloudctl.cloud.connection import Cloud
    from overcloudctl.sandbox import Sandbox


class Command(command.Command):
    """A command whose docstring is its help. ``take_action`` does the work."""

    app: Overcloudctl

    def get_parser(self, prog_name: str) -> argparse.ArgumentParser:
        parser = super().get_parser(prog_name)
        parser.allow_abbrev = False
        self.add_arguments(parser)
        return parser

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        """Declare the command's own options."""

    def get_epilog(self) -> str:
        # cliff's own scans every installed distribution, to credit plug-ins that we do not have.
        return "For --stack, --sandbox and the credentials, see overcloudctl --help."

    @property
    def terminal(self) -> Terminal:
        return self.app.terminal

    def print(self, text: str) -> None:
        """Write a result to stdout."""
        if text:
            self.app.stdout.write(text if text.endswith("\n") else f"{text}\n")

    def sandbox(self) -> Sandbox:
        from overcloudctl.sandbox import Sandbox
        from overcloudctl.state.location import state_directory

        return Sandbox(state_directory() / "sandbox")

    def context(self) -> Context:
        """Connect to the cloud, and look the stack up."""
        from overcloudctl.actions.context import Context
        from overcloudctl.state.history import History
        from overcloudctl.state.location import stack_directory
        from overcloudctl.state.secrets import SecretStore

        name = global_options.stack_name(self.app.options)
        if not name.strip():
            raise InputError("--stack is empty.")
        cloud = self._connect()
        self.terminal.redactor.learn(cloud.credentials)
        stack = cloud.heat.find(name)
        name = stack.name if stack else name
        directory = stack_directory(cloud.heat.identity, name)
        context = Context(
            stack_name=name,
            stack=stack,
            heat=cloud.heat,
            catalog=cloud.catalog,
            secrets=SecretStore(directory),
            history=History(directory),
            operator=self.terminal,
            redactor=self.terminal.redactor,
            invocation=global_options.invocation(self.app.options, name),
        )
        context.known_secrets()
        return context

    def _connect(self) -> Cloud:
        from overcloudctl.cloud.catalog import ListedCatalog
        from overcloudctl.cloud.connection import connect

        options = global_options.cloud_options(self.app.options)
        if not self.app.options.sandbox:
            return connect(options)
        if "os_cloud" in options:
            raise InputError("--sandbox and --os-cloud name two clouds. Give one of them.")
        sandbox = self.sandbox()
        if not sandbox.status().running:
            self.terminal.tell("Starting the sandbox: Heat, embedded, with simulated nodes.")
        cloud = connect({"os_cloud": "sandbox"}, sandbox.start().clouds_yaml)
        return replace(cloud, catalog=ListedCatalog(sandbox.catalog()))


class ListCommand(Command, lister.Lister):
    """Its ``take_action`` returns column names and rows, for ``-f`` and ``-c``."""


class ShowCommand(Command, show.ShowOne):
    """Its ``take_action`` returns field names and values, for ``-f`` and ``-c``."""
