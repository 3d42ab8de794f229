"""``python -m tests.benchmarks.offline_plan NODES``: a plan of Wallaby, with no Heat.

The live stack is made up from the templates. The measured time includes making it up.
"""

import sys

from overcloudctl.assembly import assemble, generate_secrets
from overcloudctl.model.bundle import Inputs
from tests.unit.planning.bench import SILENT_HEAT, with_node_settings
from tests.upstream.sets import upstream_set

EDIT = {"NovaReservedHostMemory": 8192, "Debug": True}


def main(nodes):
    definition = assemble(Inputs(upstream_set("14.3.0"))).definition
    values = generate_secrets(definition, creating=True) | {"ComputeCount": nodes - 1}
    old = definition.with_values(values)
    plan = with_node_settings(old, old.with_values(EDIT), SILENT_HEAT)
    if sum(bool(node.settings) for node in plan.existing_nodes) != nodes:
        raise RuntimeError("The plan has missed a node's settings.")


if __name__ == "__main__":
    main(int(sys.argv[1]))
