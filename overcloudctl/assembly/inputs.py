"""From the command line's options, and what the stack was made of last time, to a list of files."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from overcloudctl.assembly.answers import Answers, Mention, read_answers
from overcloudctl.assembly.reading import display
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.assembly.template_set import JINJA, TemplateSet, absolute, bundled_set
from overcloudctl.errors import InputError, Problem
from overcloudctl.model.bundle import InputOptions, Inputs

LOG = logging.getLogger(__name__)

_REGISTRATION = tuple(
    Path("extraconfig/pre_deploy/rhel-registration", name)
    for name in ("rhel-registration-resource-registry.yaml", "environment-rhel-registration.yaml")
)


def choose_inputs(options: InputOptions, previous: Inputs | None) -> Inputs:
    answers = read_answers(_full(options.answers_file)) if options.answers_file else Answers()
    kept = previous or Inputs()
    inputs = Inputs(templates=_choose_set(options, answers, previous))

    finder = _Finder(inputs)
    inputs = replace(
        inputs,
        roles_file=finder.optional(options.roles_file, answers.roles) or kept.roles_file,
        networks_file=finder.optional(options.networks_file, answers.networks)
        or kept.networks_file,
    )
    finder.check()

    # Which files exist depends on the roles and the networks.
    finder = _Finder(inputs)
    if previous and not _gives_a_list(options):
        environments = previous.environments
    else:
        mentions = [*answers.environments, *map(Mention, options.environment_files)]
        environments = (*finder.in_directories(options), *map(finder.find, mentions))
    if options.rhel_registration:
        environments = (*(p for p in finder.registration() if p not in environments), *environments)
    dropped = dropped_environments(options, previous)
    inputs = replace(
        inputs,
        environments=tuple(path for path in environments if path not in dropped),
        template_file=finder.root_template(options.template_file) or kept.template_file,
        plan_environment_file=finder.optional(options.plan_environment_file)
        or kept.plan_environment_file,
    )
    finder.check()
    return inputs


def dropped_environments(options: InputOptions, previous: Inputs | None) -> frozenset[Path]:
    """The entries of the stack's list that ``--drop-environment`` names. They need not exist."""
    entries = previous.environments if previous else ()
    root = (previous and previous.templates) or bundled_set()
    dropped: set[Path] = set()
    for path in options.drop_environments:
        real = os.path.realpath(_full(path))
        named = {entry for entry in entries if os.path.realpath(root / entry) == real}
        named = named or {entry for entry in entries if entry == path}
        if not named:
            listing = "".join(f"\n  {display(entry)}" for entry in entries) or " none."
            raise InputError(f"{path} is not an environment of the stack, which has:{listing}")
        dropped |= named
    return frozenset(dropped)


def _gives_a_list(options: InputOptions) -> bool:
    return bool(
        options.templates
        or options.answers_file
        or options.environment_files
        or options.environment_directories
    )


def _choose_set(options: InputOptions, answers: Answers, previous: Inputs | None) -> Path | None:
    mention = Mention(options.templates) if options.templates else answers.templates
    if mention:
        directory = next(filter(os.path.isdir, _readings(mention)), None)
        if directory is None:
            raise InputError(
                f"The template set {mention.path} is not a directory.", mention.position
            )
        return None if directory.resolve() == bundled_set().resolve() else directory
    if previous:
        return previous.templates
    if options.template_file and os.access(_full(options.template_file), os.F_OK):
        return _full(options.template_file).parent
    return None


def _full(path: Path) -> Path:
    return absolute(Path(os.path.expanduser(path)))  # noqa: PTH111 (Path's raises for ~nobody-here)


def _readings(mention: Mention) -> Iterator[Path]:
    """A relative path starts at the working directory, or failing that at the file it is in."""
    yield _full(mention.path)
    if mention.position:
        yield absolute(Path(mention.position.file).parent / mention.path)


class _Finder:
    """Finds the files that the user names, and remembers each one that it could not."""

    def __init__(self, inputs: Inputs) -> None:
        self._set = TemplateSet(inputs)
        self._problems: list[Problem] = []

    def check(self) -> None:
        if self._problems:
            raise InputError.listing(self._problems)

    def optional(self, flag: Path | None, answer: Mention | None = None) -> Path | None:
        mention = Mention(flag) if flag else answer
        return self.find(mention) if mention else None

    def root_template(self, path: Path | None) -> Path | None:
        return self.optional(path and path.parent / _rendered_name(path.name))

    def find(self, mention: Mention) -> Path:
        candidates = [*_readings(mention), absolute(self._set.root / mention.path)]
        found = next(filter(self._set.exists, candidates), None)
        if fault := self._fault(mention.path, found, candidates):
            self._problems.append(Problem(fault, mention.position))
        return self._entry(found or candidates[0])

    def registration(self) -> tuple[Path, ...]:
        if not all(self._set.exists(self._set.root / path) for path in _REGISTRATION):
            message = f"--rhel-reg needs {_REGISTRATION[0].parent}, which this template set lacks."
            self._problems.append(Problem(message))
        return _REGISTRATION

    def in_directories(self, options: InputOptions) -> Iterator[Path]:
        implicit = _full(Path("~/.tripleo/environments"))
        directories = [implicit] if os.access(implicit, os.F_OK) else []
        directories += options.environment_directories
        if (variable := os.environ.get("TRIPLEO_ENVIRONMENT_DIRECTORY", "")) not in ("", "."):
            directories.append(Path(variable))
        for directory in directories:
            yield from self._in_directory(directory)

    def _in_directory(self, given: Path) -> Iterator[Path]:
        directory = _full(given)
        if given == Path():
            fault = "is one that TripleO ignores. Leave it out, or give its full path to use it"
        elif not os.access(directory, os.R_OK) or not directory.is_dir():
            fault = "is not a directory that can be read"
        else:
            for name in self._set.names_in(directory):
                if name.endswith(".yaml"):
                    yield self._entry(directory / name)
                elif name.lower().endswith((".yml", ".yaml", ".json")):
                    LOG.warning("%s is skipped: only *.yaml is read.", display(directory / name))
            return
        self._problems.append(Problem(f"The environment directory '{given}' {fault}."))

    def _entry(self, path: Path) -> Path:
        return self._set.name_of(path) or path

    def _fault(self, given: Path, found: Path | None, candidates: list[Path]) -> str | None:
        if given.parts[:1] in (("http:",), ("https:",)):
            return "An input file cannot be a URL. Download it first."
        if given.name.endswith(JINJA):
            rendered = given.with_name(_rendered_name(given.name))
            return f"{given} is a Jinja source. Give the name that it renders to, {rendered}."
        if found is None:
            names = [name for path in candidates for name in self._set.names_in(path.parent)]
            return f"{given} does not exist.{did_you_mean(given.name, names)}"
        return f"{given} is a directory, not a file." if found.is_dir() else None


def _rendered_name(name: str) -> str:
    return f"{name.removesuffix(JINJA)}.yaml" if name.endswith(JINJA) else name
