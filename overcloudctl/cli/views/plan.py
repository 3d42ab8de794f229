"""A plan, for people and for scripts."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from overcloudctl.model.definition import MASK
from overcloudctl.model.plan import NodeChange, Plan, ResourceChange, SettingChange, change_table

JSON_FORMAT = 1
_WIDEST_VALUE = 60


def plan_text(plan: Plan) -> str:
    if plan.action == "none":
        return f"Stack {plan.stack}: the inputs are unchanged, and no node is touched."
    return "\n\n".join(_paragraphs(plan))


def plan_json(plan: Plan) -> str:
    def harm(change: NodeChange | ResourceChange) -> dict[str, Any]:
        return {"change": change.change, "certain": change.certain, "because": change.because}

    def setting(change: SettingChange) -> dict[str, Any]:
        fields = ("name", "before", "after", "source")
        return {name: getattr(change, name) for name in fields}

    document = {
        "format": JSON_FORMAT,
        "stack": plan.stack,
        "action": plan.action,
        "nodes": [
            {"role": each.member.role, "index": each.member.index, "hostname": each.hostname}
            | harm(each)
            for each in plan.nodes
        ],
        "resources": [{"path": r.name, "type": r.type} | harm(r) for r in plan.resources],
        "parameters": [setting(each) for each in plan.parameters if each.certain],
        "uncompared": [each.name for each in plan.parameters if not each.certain],
        "registry": [setting(each) for each in plan.registry],
        "files": [{"name": each.name, "change": each.change} for each in plan.files],
    }
    if plan.batches:
        document["batches"] = plan.batches
    return json.dumps(document, indent=2, ensure_ascii=False)


def _paragraphs(plan: Plan) -> Iterator[str]:
    toll = Counter(each.change for each in plan.nodes)
    summary = ", ".join(f"{change} {n} node{'s' * (n != 1)}" for change, n in toll.items())
    if n := sum(map(len, plan.batches)):
        summary = ", ".join(filter(None, [summary, f"new packages on {n} node{'s' * (n != 1)}"]))
    yield f"Plan to {plan.action} stack {plan.stack}: {summary or 'no node is touched'}."
    if plan.nodes:
        yield f"Nodes\n{change_table(plan.nodes)}"
    if plan.batches:
        batches = (f"{n:>3}  {', '.join(names)}" for n, names in enumerate(plan.batches, 1))
        yield "\n".join(["Batches", *batches])
    if plan.resources:
        yield f"Protected resources\n{change_table(plan.resources)}"
    # A new stack's generated secrets and empty roles would bury what the user set.
    parameters = [
        each
        for each in plan.parameters
        if each.certain and not (plan.creates and each.source == "generated")
    ]
    if parameters:
        yield f"Parameters\n{_settings(parameters)}"
    if uncompared := [each.name for each in plan.parameters if not each.certain]:
        yield f"Hidden by Heat, so sent without comparing\n  {', '.join(uncompared)}"
    if plan.registry:
        yield f"Mappings\n{_settings(plan.registry)}"
    if plan.files:
        yield "Files\n" + "\n".join(f"  {each.change:<6}  {each.name}" for each in plan.files)
    if plan.unfinished:
        yield "The last operation did not complete. Heat will take up what it left."


def _settings(changes: Sequence[SettingChange]) -> str:
    width = max(len(each.name) for each in changes)
    return "\n".join(
        f"  {each.name:<{width}}  {line}" + (f"   ({each.source})" if each.source else "")
        for each in changes
        for line in [", ".join(_differences(each.before, each.after, ""))]
    )


def _differences(before: Any, after: Any, trail: str) -> Iterator[str]:
    """Of two maps, only the entries that differ. Masked ones differ invisibly."""
    if before == after:
        yield "a secret changes"
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            if before.get(key) != after.get(key):
                yield from _differences(before.get(key), after.get(key), f"{trail}{key}: ")
    elif isinstance(before, list) and isinstance(after, list) and len(str(after)) > _WIDEST_VALUE:
        gained = [f"+{_value(each)}" for each in after if each not in before]
        lost = [f"-{_value(each)}" for each in before if each not in after]
        yield trail + (" ".join(gained + lost) or "reordered")
    elif _value(before) == _value(after) and _value(after).endswith("..."):
        yield f"{trail}{_value(after)} changes further on"
    else:
        yield f"{trail}{_value(before)} -> {_value(after)}"


def _value(value: Any) -> str:
    if value is None:
        return "(not set)"
    plain = value == MASK or (isinstance(value, str) and value.strip() and value.isprintable())
    text = value if plain else json.dumps(value, ensure_ascii=False)
    return str(text if len(text) <= _WIDEST_VALUE else f"{text[: _WIDEST_VALUE - 3]}...")
