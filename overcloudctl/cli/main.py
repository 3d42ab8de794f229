"""The application: global options, one catch, and the exit codes."""

from __future__ import annotations

import argparse
import difflib
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib.metadata import distribution
from typing import Any

from cliff.app import App
from cliff.commandmanager import CommandManager
from cliff.help import HelpExit

from overcloudctl import errors
from overcloudctl.cli import usage
from overcloudctl.cli.global_options import add_global_options, add_os_options
from overcloudctl.cli.terminal import Terminal

EXIT_CODES = {
    errors.OperationFailed: 1,
    errors.InputError: 2,
    errors.Refused: 3,
    errors.OutcomeUnknown: 4,
    errors.CloudUnavailable: 5,
}
NOTHING_WAS_CHANGED = (errors.InputError, errors.Refused, errors.CloudUnavailable)
"""What their exit codes promise. After a write they no longer can, whoever raises them."""


class Terminated(KeyboardInterrupt):
    """SIGTERM, which ends the command in the same orderly way as Ctrl-C."""


class Overcloudctl(App):
    NAME = "overcloudctl"

    def __init__(self) -> None:
        # Given a namespace, cliff would search every installed package, and import each command.
        package, commands = distribution("overcloudctl"), CommandManager()
        for entry_point in package.entry_points.select(group="overcloudctl.commands"):
            commands.commands[entry_point.name.replace("_", " ")] = entry_point
        super().__init__(
            description="Deploy and operate an overcloud: a Heat stack of nodes in roles.",
            version=package.version,
            command_manager=commands,
            deferred_help=True,
        )
        self.terminal = Terminal(self.stdin, self.stderr)

    def build_option_parser(
        self, description: str | None, version: str | None, argparse_kwargs: Any = None
    ) -> argparse.ArgumentParser:
        # With abbreviations, a command's own option could be taken for the start of one of these.
        parser = super().build_option_parser(description, version, {"allow_abbrev": False})
        add_global_options(parser)
        return parser

    def run(self, argv: list[str]) -> int:
        add_os_options(self.parser, argv)
        self.options, words = self.parser.parse_known_args(argv)
        try:
            with self.terminal.attached(self.options):
                return self._dispatch(words)
        except HelpExit:
            return 0
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 128 + signal.SIGPIPE

    def _dispatch(self, words: list[str]) -> int:
        """Run one command. cliff's own loop would exit 1 for everything, or open a shell."""
        try:
            if self.options.log_file:
                self.terminal.log_to(self.options.log_file)
            return self._run_command(["help", *words] if self._wants_help(words) else words)
        except KeyboardInterrupt as interrupt:
            self.terminal.error(f"Interrupted. {self.terminal.left_behind or 'Nothing was sent.'}")
            return 128 + (signal.SIGTERM if isinstance(interrupt, Terminated) else signal.SIGINT)
        except errors.OvercloudError as error:
            return self._fail(error, traceback.format_exc() if self.options.debug else str(error))
        except (HelpExit, BrokenPipeError):
            raise
        except Exception as error:
            detail = traceback.format_exc() if self.options.debug else f"{error!r} (see --debug)"
            return self._fail(errors.InputError(""), f"overcloudctl has a bug: {detail}")

    def _fail(self, error: errors.OvercloudError, message: str) -> int:
        left_behind = self.terminal.left_behind
        if left_behind and isinstance(error, NOTHING_WAS_CHANGED):
            error, message = errors.OutcomeUnknown(), f"{message.rstrip()}\n{left_behind}"
        self.terminal.error(message)
        return next(code for kind, code in EXIT_CODES.items() if isinstance(error, kind))

    def _wants_help(self, words: list[str]) -> bool:
        return self.options.deferred_help or not words

    def _run_command(self, words: list[str]) -> int:
        named = words[1:] if words[0] == "help" else words
        commands = sorted(name for name, _ in self.command_manager)
        # cliff would also run a unique prefix, and a script that says "del" should not delete.
        known = next((c.split() for c in commands if named[: len(c.split())] == c.split()), None)
        if known and named is not words:  # cliff's help command searches every package too
            words = [*known, "--help"]
        elif named and not known:
            family = [c for c in commands if c.split()[0] == named[0]]
            if named is words or not family:
                close = family or difflib.get_close_matches(" ".join(named[:2]), commands)
                advice = f"Did you mean: {', '.join(close)}?" if close else "See --help."
                typed = named[:2] if family else named[:1]  # what follows may be a password
                message = f"There is no command {' '.join(typed)}. {advice}"
                raise errors.InputError(usage.without_values(message, words))
        factory, name, arguments = self.command_manager.find_command(words)
        command = factory(self, self.options)
        return command.run(usage.parse(command.get_parser(f"{self.NAME} {name}"), arguments))


def _terminate(*_: object) -> None:
    raise Terminated


def main(argv: Sequence[str] | None = None) -> int:
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        return Overcloudctl().run(list(sys.argv[1:] if argv is None else argv))
    finally:
        signal.signal(signal.SIGTERM, previous)
