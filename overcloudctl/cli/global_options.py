"""The options that every command takes, before or after its name."""

from __future__ import annotations

import argparse
import os
import shlex
from collections.abc import Sequence
from typing import Any

DEFAULT_STACK = "overcloud"


def add_global_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stack",
        metavar="NAME_OR_ID",
        help=f"The stack to work on (default: $OVERCLOUD_STACK_NAME, else {DEFAULT_STACK}).",
    )
    parser.add_argument(
        "--sandbox",
        action="store_true",
        help="Use the embedded Heat with simulated nodes, and start it if need be.",
    )
    parser.add_argument(
        "--os-cloud",
        metavar="NAME",
        help="A cloud from clouds.yaml. The other --os-* options and the OS_* variables work as "
        "in the openstack command.",
    )
    parser.add_argument(
        "--insecure", action="store_true", default=None, help="Do not verify TLS certificates."
    )


def add_os_options(parser: argparse.ArgumentParser, argv: Sequence[str]) -> None:
    """Accept each ``--os-*`` option in use. To list them all takes the SDK a second to load."""
    for option in {word.partition("=")[0] for word in argv if word.startswith("--os-")}:
        if option != "--os-cloud":
            parser.add_argument(option, help=argparse.SUPPRESS)


def stack_name(options: argparse.Namespace) -> str:
    # An empty --stack "$UNSET" is no reason to work on the default stack.
    if options.stack is not None:
        return str(options.stack)
    return os.environ.get("OVERCLOUD_STACK_NAME") or DEFAULT_STACK


def cloud_options(options: argparse.Namespace) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(options).items()
        if value is not None and (name.startswith("os_") or name == "insecure")
    }


def invocation(options: argparse.Namespace, stack: str) -> str:
    """The options that bring a later command to the same stack. They hold no credential."""
    words = ["--sandbox"] if options.sandbox else []
    if options.os_cloud:
        words += ["--os-cloud", options.os_cloud]
    if stack != DEFAULT_STACK or options.stack:
        words += ["--stack", stack]
    return shlex.join(words)
