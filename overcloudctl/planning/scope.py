"""One template's expressions, traced back to the inputs that they depend on."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from overcloudctl.model.definition import MASK, Template, section
from overcloudctl.planning import functions
from overcloudctl.planning.terms import Input, Seen, Unknown

if TYPE_CHECKING:
    from overcloudctl.planning.tree import Traced, Tree

_LOOKUPS = ("get_param", "get_file", "get_attr", "get_resource", "if", "Ref")
_LOGIC = ("and", "or", "not")


@dataclass(frozen=True)
class Deferred:
    """An expression that is traced elsewhere, and only if something asks for its value."""

    trace: Callable[[Seen], Any]


def function_name(expression: Any) -> str | None:
    if not isinstance(expression, dict) or len(expression) != 1:
        return None
    (name,) = expression
    is_function = name in _LOOKUPS or name in functions.FUNCTIONS or name in functions.LEFT_TO_HEAT
    return name if is_function or name.startswith("Fn::") else None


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
            return [self.trace(each, seen) for each in expression]
        if not isinstance(expression, dict):
            return expression
        if name := function_name(expression):
            return self._call(name, expression[name], seen)
        return {key: self.trace(each, seen) for key, each in expression.items()}

    def entries(self, expression: Any) -> Mapping[str, Any] | None:
        """A map's entries, still untraced if possible. None if its very keys are unknown."""
        if not isinstance(expression, Deferred) and not function_name(expression):
            return expression if isinstance(expression, dict) else {}
        whole = self.trace(expression, set())
        if not isinstance(whole, dict):
            return None if whole else {}
        return {
            key: Deferred(lambda seen, key=key: self.trace(expression, seen)[key])  # type: ignore[misc]
            for key in whole
        }

    def condition(self, expression: Any, seen: Seen) -> Any:
        if isinstance(expression, str):
            defined = section(self.template, "conditions").get(expression, Unknown(expression))
            return self._once(("condition", expression), seen, lambda s: self.condition(defined, s))
        name = function_name(expression)
        if name not in _LOGIC:
            return self.trace(expression, seen)
        operands = expression[name]
        if isinstance(operands, list):
            return functions.apply(name, [self.condition(each, seen) for each in operands])
        return functions.apply(name, self.condition(operands, seen))

    def output(self, name: str, seen: Seen) -> Any:
        declared = section(self.template, "outputs").get(name) or {}
        value = declared.get("value", declared.get("Value"))
        seen.add(Input("template", self.key))
        choice = [declared.get("condition", True), value, None]
        return self._once(("output", name), seen, lambda s: self._choose(choice, s))

    def parameter(self, name: str, seen: Seen) -> Any:
        if name in ("OS::stack_name", "AWS::StackName") and self.owner is None:
            return self.tree.stack_name
        declared = section(self.template, "parameters").get(name)
        if declared is None:  # a pseudo parameter
            return Unknown(f"{name} of {self.owner.path if self.owner else ()}")
        return self._once(("parameter", name), seen, lambda s: self._value(name, declared, s))

    def _value(self, name: str, declared: Mapping[str, Any], seen: Seen) -> Any:
        value = self.owner.property(name, seen) if self.owner else None
        if value is None:
            environment = self.tree.definition.environment
            given = environment.parameter_defaults if self.owner else environment.values
            seen.update((Input("parameter", name), Input("template", self.key)))
            value = given.get(name, declared.get("default", declared.get("Default")))
            if value == MASK:
                return Unknown(f"hidden {name}")
        return functions.as_declared(value, str(declared.get("type", declared.get("Type"))))

    def _call(self, name: str, raw: Any, seen: Seen) -> Any:
        if name == "if" and isinstance(raw, list) and len(raw) in (2, 3):
            return self._choose([*raw, None], seen)
        arguments = self.trace(raw, seen)
        if name in functions.FUNCTIONS:
            return functions.apply(name, arguments)
        if name == "resource_facade" and self.owner:
            return Unknown(name, [arguments, self.owner.frame(seen)])
        first, *path = arguments if isinstance(arguments, list) and arguments else [arguments]
        if not isinstance(first, str):
            return self._computed_lookup(name, arguments, seen)
        resource = self.resources.get(first)
        match name:
            case "get_resource" | "Ref" if resource:
                return resource.reference(seen)
            case "get_attr" | "Fn::GetAtt" if resource:
                return resource.attribute(path, seen)
            case "get_param" | "Ref":
                return functions.select(self.parameter(first, seen), path, missing="")
            case "get_file":
                seen.add(Input("file", first))
                return self.tree.definition.files.get(first, Unknown(f"file {first}"))
        return Unknown(name, arguments)

    def _computed_lookup(self, name: str, arguments: Any, seen: Seen) -> Unknown:
        """A ``get_param`` whose very name is unknown could be any of the template's parameters."""
        declared = section(self.template, "parameters") if name == "get_param" else ()
        return Unknown(name, [arguments, {each: self.parameter(each, seen) for each in declared}])

    def _choose(self, choice: list[Any], seen: Seen) -> Any:
        condition = self.condition(choice[0], seen)
        if isinstance(condition, Unknown):
            return Unknown("if", [condition, *self.trace(choice[1:3], seen)])
        return self.trace(choice[1] if condition else choice[2], seen)

    def _once(self, key: Hashable, seen: Seen, trace: Callable[[Seen], Any]) -> Any:
        if key not in self._memo:
            self._memo[key] = (Unknown("a circular reference"), set())
            own: Seen = set()
            self._memo[key] = (trace(own), own)
        value, inputs = self._memo[key]
        seen |= inputs
        return value
