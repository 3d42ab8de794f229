"""The groups of options that several commands share, and the records that they turn into."""

from __future__ import annotations

import argparse
import math
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from overcloudctl.cli import old_flags
from overcloudctl.errors import InputError
from overcloudctl.model.bundle import InputOptions

if TYPE_CHECKING:
    from overcloudctl.actions.change import ChangeOptions
    from overcloudctl.actions.flags import DeployOptions

PACKAGED_TEMPLATES = Path("/usr/share/openstack-tripleo-heat-templates")
DEFAULT_TIMEOUT = 240


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("files").add_argument
    add(
        "--templates",
        metavar="DIR",
        type=path,
        nargs="?",
        const=PACKAGED_TEMPLATES,
        help="The template set (default: the stack's own, else the bundled set). "
        f"Without DIR: {PACKAGED_TEMPLATES}.",
    )
    add("--template-file", metavar="FILE", type=path, help="The root, if not found by its name.")
    add(
        "-e",
        "--environment-file",
        metavar="FILE",
        type=path,
        action="append",
        default=[],
        help="An environment file. Repeatable; a later file wins.",
    )
    add(
        "--environment-directory",
        metavar="DIR",
        type=path,
        action="append",
        default=[],
        help="Use each *.yaml in DIR, before the -e files. Repeatable.",
    )
    add("--answers-file", metavar="FILE", type=path, help="Names the set and the environments.")
    add("-r", "--roles-file", metavar="FILE", type=path, help="In place of roles_data.yaml.")
    add("-n", "--networks-file", metavar="FILE", type=path, help="In place of network_data.yaml.")
    add(
        "-p",
        "--plan-environment-file",
        metavar="FILE",
        type=path,
        help="In place of plan-environment.yaml.",
    )
    add("--allow-remote", action="store_true", help="Fetch files that are referred to by URL.")


def add_input_options(parser: argparse.ArgumentParser) -> None:
    add_file_options(parser)
    group = parser.add_argument_group("parameters")
    many = partial(group.add_argument, action="append", default=[])
    many("-P", "--parameter", metavar="KEY=VALUE", type=assignment, help="Set it, from now on.")
    many("--count", metavar="ROLE=N", type=count, help="Set a role's size, from now on.")
    many("--unset-parameter", metavar="KEY", help="Forget a value that no file set.")
    many("--drop-environment", metavar="FILE", type=path, help="Let go of an earlier file.")
    many("--drop-mapping", metavar="TYPE", help="Let go of a mapping that another client made.")
    group.add_argument(
        "--skip-deploy-identifier",
        action="store_true",
        help="Keep DeployIdentifier, so that unchanged configuration does not run again.",
    )
    group.add_argument(
        "--disable-password-generation",
        action="store_true",
        help="Report missing secrets instead of generating them.",
    )
    group.add_argument(
        "--validation-warnings-fatal",
        action="store_true",
        help="Treat a warning about your files, such as a misspelt name, as an error.",
    )
    old_flags.add_old_flags(parser)


def add_change_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("carrying it out").add_argument
    add("--dry-run", action="store_true", help="Show the plan, and stop.")
    add_plan_format(parser)
    add(
        "--allow-destroy",
        metavar="NAME",
        action="append",
        default=[],
        help="Approve harm to a node (hostname or Role/index) or to a protected resource (its "
        "path). Repeatable; shell patterns are allowed.",
    )
    add("-y", "--yes", action="store_true", help="Confirm what the command line already names.")
    add("--no-wait", action="store_true", help="Return as soon as Heat has the request.")
    add(
        "-t",
        "--timeout",
        metavar="MINUTES",
        type=whole_number,
        default=DEFAULT_TIMEOUT,
        help=f"After this long, Heat fails the operation (default: {DEFAULT_TIMEOUT}).",
    )


def add_plan_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-f", "--format", choices=("text", "json"), default="text", help="How to print a plan."
    )


def add_output_directory(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output-dir", metavar="DIR", type=path, help="Afterwards, harvest into this directory."
    )


def accept_deploy_options(parser: argparse.ArgumentParser) -> None:
    """So that ``plan`` or ``validate`` can stand in for ``deploy`` in a script's command line."""
    parser.add_argument("-t", "--timeout", type=whole_number, help=argparse.SUPPRESS)
    parser.add_argument("--allow-destroy", action="append", default=[], help=argparse.SUPPRESS)


def file_options(args: argparse.Namespace) -> InputOptions:
    if args.templates == PACKAGED_TEMPLATES and not PACKAGED_TEMPLATES.is_dir():
        raise InputError(
            f"--templates without DIR means {PACKAGED_TEMPLATES}, which is not installed. "
            "Name your set's directory, or leave the option out to use the bundled set."
        )
    return InputOptions(
        templates=args.templates,
        template_file=args.template_file,
        environment_files=tuple(args.environment_file),
        environment_directories=tuple(args.environment_directory),
        answers_file=args.answers_file,
        roles_file=args.roles_file,
        networks_file=args.networks_file,
        plan_environment_file=args.plan_environment_file,
        drop_environments=tuple(getattr(args, "drop_environment", ())),
        allow_remote=args.allow_remote,
        rhel_registration=getattr(args, "rhel_reg", False),
    )


def deploy_options(args: argparse.Namespace) -> DeployOptions:
    from overcloudctl.actions.flags import DeployOptions

    return DeployOptions(
        files=file_options(args),
        parameters=dict(args.parameter),
        counts=dict(args.count),
        shorthands=old_flags.shorthands(args),
        unset=frozenset(args.unset_parameter),
        drop_mappings=tuple(args.drop_mapping),
        generate_secrets=not args.disable_password_generation,
        skip_deploy_identifier=args.skip_deploy_identifier,
        warnings_fatal=args.validation_warnings_fatal,
    )


def change_options(args: argparse.Namespace) -> ChangeOptions:
    from overcloudctl.actions.change import ChangeOptions

    return ChangeOptions(tuple(args.allow_destroy), args.timeout, wait=not args.no_wait)


def path(text: str) -> Path:
    if not text:  # an unset shell variable, which Path would take for the working directory
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text).expanduser()


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name.strip() or not equals:  # the text is not echoed, since it may be a password
        raise argparse.ArgumentTypeError("expected KEY=VALUE")
    return name.strip(), value


def count(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"([^=]+)=([0-9]{1,9})", text)):
        raise argparse.ArgumentTypeError(f"expected ROLE=N, such as Compute=3, not {text!r}")
    return match[1], int(match[2])


def whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def minutes(text: str) -> float:
    if not 0 < (value := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")
    return value
