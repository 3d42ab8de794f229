"""From files on disk to a request for Heat, and every check that needs no cloud."""

from overcloudctl.assembly.bundling import assemble
from overcloudctl.assembly.cloud_references import CloudReference, cloud_references
from overcloudctl.assembly.flags import parse_parameter
from overcloudctl.assembly.inputs import choose_inputs, dropped_environments
from overcloudctl.assembly.password_files import read_secrets
from overcloudctl.assembly.passwords import RANDOM_STRING_SECRETS, generate_secrets
from overcloudctl.assembly.template_set import bundled_set, render_tree
from overcloudctl.assembly.validation import as_errors, validate

__all__ = [
    "RANDOM_STRING_SECRETS",
    "CloudReference",
    "as_errors",
    "assemble",
    "bundled_set",
    "choose_inputs",
    "cloud_references",
    "dropped_environments",
    "generate_secrets",
    "parse_parameter",
    "read_secrets",
    "render_tree",
    "validate",
]
