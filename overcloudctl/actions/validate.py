"""``validate`` and ``render``: what can be done with the files alone."""

from __future__ import annotations

from pathlib import Path
from secrets import token_hex

from overcloudctl import assembly
from overcloudctl.actions.draft import check, deploy_identifiers, make_draft
from overcloudctl.actions.flags import DeployOptions
from overcloudctl.errors import InputError, Problem, short_path
from overcloudctl.model.bundle import InputOptions
from overcloudctl.model.secrets import Redactor, Secrets
from overcloudctl.state.files import write_atomically


def validate(stack_name: str, options: DeployOptions, redactor: Redactor) -> list[Problem]:
    """Check the inputs as those of a new stack. It raises the errors and returns the warnings."""
    inputs = assembly.choose_inputs(options.files, None)
    draft = make_draft(inputs, options, None, Secrets((token_hex(),)))
    return check(draft, deploy_identifiers(stack_name, draft, options), options, redactor)


def render(options: InputOptions, directory: Path) -> int:
    """Write the rendered set, and return the number of files."""
    inputs = assembly.choose_inputs(options, None)
    source = (inputs.templates or assembly.bundled_set()).resolve()
    if directory.resolve().is_relative_to(source):
        raise InputError(f"{short_path(directory)} is inside the template set. Choose another.")
    files = assembly.render_tree(inputs)
    given = (inputs.roles_file, inputs.networks_file, inputs.plan_environment_file)
    read = {(source / path).resolve() for path in (*given, *inputs.environments) if path}
    for target in ((directory / name).resolve() for name in files):
        if target in read or target.is_relative_to(source):
            raise InputError(
                f"That would overwrite {short_path(target)}, which is an input. "
                "Choose another directory."
            )
    for name, content in files.items():
        original = source / name
        mode = original.stat().st_mode & 0o777 if original.exists() else 0o644
        write_atomically(directory / name, content, mode)
    return len(files)
