"""Everything that is not a result goes through here: to stderr, redacted, and to the log file."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TextIO

from overcloudctl.cli.views.progress import PlainLog
from overcloudctl.errors import InputError
from overcloudctl.model.secrets import Redactor

if TYPE_CHECKING:
    from overcloudctl.cli.views.live import LiveView
    from overcloudctl.model.plan import Plan
    from overcloudctl.model.progress import Progress

# Only our own logger gets a handler. The client libraries log request bodies, unmasked.
LOG = logging.getLogger("overcloudctl")
_LOG_FILE_ONLY = {"log_file_only": True}


class Terminal(logging.Handler):
    def __init__(self, stdin: TextIO, stderr: TextIO) -> None:
        super().__init__()
        self._stdin, self._stderr = stdin, stderr
        self._live: LiveView | None = None
        self._plain = PlainLog()
        self._cleanup = ExitStack()
        self.redactor = Redactor()
        self.left_behind = ""
        """What is going on in Heat because of this command."""

    @contextmanager
    def attached(self, options: argparse.Namespace) -> Iterator[None]:
        verbosity = 2 if options.debug else options.verbose_level
        self.setLevel({0: logging.WARNING, 1: logging.INFO}.get(verbosity, logging.DEBUG))
        LOG.setLevel(logging.DEBUG)
        LOG.propagate = False
        logging.lastResort = logging.NullHandler()
        with self._cleanup:
            self._cleanup.callback(self.end_progress)
            self._attach(self)
            yield

    def log_to(self, path: str) -> None:
        try:
            handler = logging.FileHandler(path, encoding="utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        self._attach(handler)

    def emit(self, record: logging.LogRecord) -> None:
        if hasattr(record, "log_file_only"):
            return
        message = "Warning: " * (record.levelno == logging.WARNING) + record.getMessage()
        if self._live:
            self._live.print_above(message)
        else:
            print(message, file=self._stderr, flush=True)

    @property
    def present(self) -> bool:
        return self._stdin.isatty() and self._stderr.isatty()

    def tell(self, message: str) -> None:
        LOG.info("%s", message)

    def warn(self, message: str) -> None:
        LOG.warning("%s", message)

    def error(self, message: str) -> None:
        self.end_progress()
        LOG.error("%s", message.rstrip())

    def ask(self, question: str) -> str:
        self.end_progress()
        print(question, end=" ", file=self._stderr, flush=True)
        return self._stdin.readline().strip()

    def if_interrupted(self, message: str) -> None:
        self.left_behind = message

    def show_plan(self, plan: Plan) -> None:
        from overcloudctl.cli.views.plan import plan_text

        self.tell(plan_text(plan))

    def show_progress(self, progress: Progress) -> None:
        live = self._stderr.isatty() and self.level <= logging.INFO
        for line in self._plain.lines(progress):
            LOG.info("%s", line, extra=_LOG_FILE_ONLY if live else None)
        if live:
            from overcloudctl.cli.views.live import LiveView

            self._live = self._live or LiveView(self._stderr)
            self._live.show(progress)

    def end_progress(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _redact(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.redactor(record.getMessage()), None
        return True

    def _attach(self, handler: logging.Handler) -> None:
        handler.addFilter(self._redact)
        LOG.addHandler(handler)
        self._cleanup.callback(handler.close)
        self._cleanup.callback(LOG.removeHandler, handler)
