"""``assemble.py ROOT ENVIRONMENT...``: what heatclient does to a rendered set before sending."""

import sys

from heatclient.common import template_utils

root, *environments = sys.argv[1:]
files, _ = template_utils.process_multiple_environments_and_files(environments)
template_utils.get_template_contents(root, files=files)
