"""``output list`` and ``output show``: the root template's outputs."""

from __future__ import annotations

from dataclasses import replace

from overcloudctl.actions.context import Context
from overcloudctl.assembly.suggestions import did_you_mean
from overcloudctl.errors import InputError, OperationFailed
from overcloudctl.harvest.facts import broken
from overcloudctl.model.stack import Output


def list_outputs(context: Context) -> list[Output]:
    """Heat's error for a broken output can quote secrets, so they are blanked in it."""
    return [
        replace(output, error=output.error and context.redactor(output.error))
        for output in context.heat.outputs(context.existing().address).values()
    ]


def show_output(context: Context, key: str) -> Output:
    stack = context.at_rest()
    outputs = {output.key: output for output in list_outputs(context)}
    if key not in outputs:
        advice = did_you_mean(key, outputs) or f" To list them: {context.command('output list')}"
        raise InputError(f"Stack {stack.name} has no output {key}.{advice}")
    if outputs[key].error:
        raise OperationFailed(broken(outputs[key]))
    if not stack.settled:
        context.operator.warn(f"Stack {stack.name} is {stack.status}, so {key} may be out of date.")
    return outputs[key]
