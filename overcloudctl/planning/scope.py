"""One template's expressions, traced back to the inputs that they depend on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from overcloudctl.model.definition import MASK, Template, entry, section
from overcloudctl.planning import functions
from overcloudctl.planning.terms import ABSENT, Drift, Input, Seen, Unknown

if TYPE_CHECKING:
    from overcloudctl.planning.tree import Traced, Tree

_LOOKUPS = ("get_param", "get_file", "get_attr", "get_resource", "if", "resource_facade", "Ref")
_IN_HOT = {
    "Fn::And": "and",
    "Fn::Equals": "equals",
    "Fn::GetAtt": "get_attr",
    "Fn::If": "if",
    "Fn::Join": "list_join",
    "Fn::Not": "not",
    "Fn::Or": "or",
    "Fn::ResourceFacade": "resource_facade",
}


@dataclass(frozen=True)
class Deferred:
    """An expression that is traced elsewhere, and only if something asks for its value."""

    trace: Callable[[Seen], Any]


def _as_call(expression: Any) -> tuple[str, Any]:
    """The only key of a map, in HOT's spelling, and its value. Whether it is a call or not."""
    if not isinstance(expression, dict) or len(expression) != 1:
        return "", None
    ((name, arguments),) = expression.items()
    return _IN_HOT.get(name, str(name)), arguments


def _is_function(name: str) -> bool:
    known = (_LOOKUPS, functions.FUNCTIONS, functions.LEFT_TO_HEAT)
    return name.startswith("Fn::") or any(name in each for each in known)


class Scope:
    """A template at one place in the tree. Each method adds what it depended on to ``seen``."""

    def __init__(self, tree: Tree, key: str, template: Template, owner: Traced | None) -> None:
        self.tree, self.key, self.template, self.owner = tree, key, template, owner
        self._memo: dict[Hashable, tuple[Any, Seen]] = {}

    @cached_property
    def resources(self) -> Mapping[str, Traced]:
        return self.tree.resources_of(self)

    def trace(self, expression: Any, seen: Seen) -> Any:
        if isinstance(expression, Deferred):
            return expression.trace(seen)
        if isinstance(expression, list):
            return [item for each in expression if (item := self.trace(each, seen)) is not ABSENT]
        if not isinstance(expression, dict):
            return expression
        name, arguments = _as_call(expression)
        if _is_function(name):
            return self._call(name, arguments, seen)
        traced = ((key, self.trace(each, seen)) for key, each in expression.items())
        return {key: item for key, item in traced if item is not ABSENT}

    def entries(self, expression: Any) -> Mapping[str, Any] | None:
        """A map's entries, still untraced if possible. None if its very keys are unknown."""
        if not isinstance(expression, Deferred) and not _is_function(_as_call(expression)[0]):
            return expression if isinstance(expression, dict) else {}
        inputs: Seen = set()
        whole = self.trace(expression, inputs)
        if not isinstance(whole, dict):
            return None if isinstance(whole, Unknown) else {}

        def traced(value: Any, seen: Seen) -> Any:
            seen |= inputs
            return value

        return {key: Deferred(partial(traced, value)) for key, value in whole.items()}

    def condition(self, expression: Any, seen: Seen) -> Any:
        """True, False or an Unknown."""
        if isinstance(expression, str):
            defined = section(self.template, "conditions").get(expression, Unknown(expression))
            return self.once(("condition", expression), seen, partial(self.condition, defined))
        name, operands = _as_call(expression)
        if name == "equals":
            return functions.apply(name, self.trace(operands, seen))
        if name in functions.LOGIC:
            listed = operands if isinstance(operands, list) else [operands]
            truths = [self.condition(each, seen) for each in listed]
            return functions.apply(name, truths[0] if name == "not" and truths else truths)
        value = self.trace(expression, seen)
        return self.condition(value, seen) if isinstance(value, str) else value

    def output(self, name: str, seen: Seen) -> Any:
        declared = section(self.template, "outputs").get(name) or {}
        seen.add(Input("template", self.key))
        choice = (entry(declared, "condition", True), entry(declared, "value"), None)
        value = self.once(("output", name), seen, partial(self._choose, *choice))
        return None if value is ABSENT else value

    def parameter(self, name: str, seen: Seen) -> Any:
        if (declared := section(self.template, "parameters").get(name)) is not None:
            return self.once(("parameter", name), seen, partial(self._value, name, declared))
        if self.owner is None:
            is_name = name in ("OS::stack_name", "AWS::StackName")
            return self.tree.stack_name if is_name else Unknown(name)
        renewed = min(self.tree.fate.renewed(self.owner, seen), Drift.POSSIBLE)
        return Unknown(f"{name} of {self.owner.path}", drift=renewed)

    def once(self, key: Hashable, seen: Seen, trace: Callable[[Seen], Any]) -> Any:
        """Trace something that many expressions may refer to."""
        if key not in self._memo:
            self._memo[key] = (Unknown("a circular reference"), set())
            own: Seen = set()
            self._memo[key] = (trace(own), own)
        value, inputs = self._memo[key]
        seen |= inputs
        return value

    def _value(self, name: str, declared: Mapping[str, Any], seen: Seen) -> Any:
        passed = self.owner.given(name, seen) if self.owner else ABSENT
        if passed is ABSENT:
            return self._unpassed(name, declared, seen)
        if self.owner and self.owner.may_drop(passed):
            return Unknown("either", [passed, self._unpassed(name, declared, seen)])
        return functions.as_passed(passed, str(entry(declared, "type")))

    def _unpassed(self, name: str, declared: Mapping[str, Any], seen: Seen) -> Any:
        environment = self.tree.definition.environment
        values = environment.parameter_defaults if self.owner else environment.values
        seen.update((Input("parameter", name), Input("template", self.key)))
        value = values.get(name, entry(declared, "default"))
        if value == MASK:
            return Unknown(f"hidden {name}")
        return functions.as_declared(value, str(entry(declared, "type")))

    def _call(self, name: str, raw: Any, seen: Seen) -> Any:
        if name == "if" and isinstance(raw, list) and len(raw) in (2, 3):
            return self._choose(raw[0], raw[1], raw[2] if raw[2:] else ABSENT, seen)
        arguments = self.trace(raw, seen)
        if name == "resource_facade" and self.owner:
            return Unknown(name, [arguments, self.owner.frame(seen)])
        if name == "Fn::FindInMap":
            seen.add(Input("template", self.key))
            path = arguments if isinstance(arguments, list) else [arguments]
            return functions.select(section(self.template, "mappings"), path, missing=None)
        if name in _LOOKUPS:
            return self._look_up(name, arguments, seen)
        return functions.apply(name, arguments)

    def _look_up(self, function: str, arguments: Any, seen: Seen) -> Any:
        name, *path = arguments if isinstance(arguments, list) and arguments else [arguments]
        if not isinstance(name, str):
            return Unknown(function, [arguments, self._candidates(function, seen)])
        resource = self.resources.get(name)
        match function:
            case "get_resource" | "Ref" if resource:
                return resource.reference(seen)
            case "get_attr" if resource:
                return resource.attribute(path, seen)
            case "get_param" | "Ref":
                return functions.select(self.parameter(name, seen), path, missing="")
            case "get_file":
                seen.add(Input("file", name))
                return self.tree.definition.files.get(name, Unknown(f"file {name}"))
        return Unknown(function, arguments)

    def _candidates(self, function: str, seen: Seen) -> Any:
        """All that a look-up could find, when the very name that it is given is unknown."""
        if function == "get_param":
            declared = section(self.template, "parameters")
            return {each: self.parameter(each, seen) for each in declared}
        return Unknown("anything", drift=self.tree.fate.anything_changes(seen))

    def _choose(self, condition: Any, if_true: Any, if_false: Any, seen: Seen) -> Any:
        truth = self.condition(condition, seen)
        if isinstance(truth, Unknown):
            return Unknown("if", [truth, self.trace(if_true, seen), self.trace(if_false, seen)])
        return self.trace(if_true if truth else if_false, seen)
