"""What a unified-planning problem declares, under names that are safe in PDDL."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, Union

from _pegplan._native import InputError

Row = tuple[str, ...]
Number = Union[int, Fraction]
# The PDDL names of the parameters and variables that an expression may use.
Scope = Mapping[Any, str]


class Symbols:
    """A problem's types, objects, fluents and actions, and the values at its start.

    Each is named by a letter and a number, so no name of the user's can clash or be misread.
    `tick` raises once the time is up, and every loop that can be long calls it.
    """

    def __init__(self, problem: Any, tick: Callable[[], None]) -> None:
        self.tick = tick
        self.items: dict[str, Any] = {}
        self.types: dict[Any, str] = {}
        self.objects = {item: self._add("o", item) for item in problem.all_objects}
        self.fluents = {item: self._add("f", item) for item in problem.fluents}
        self.actions = {self._add("a", item): item for item in problem.actions}
        self.members: dict[Any, list[str]] = defaultdict(list)
        for item, name in self.objects.items():
            for ancestor in item.type.ancestors:
                self.members[ancestor].append(name)

        effects = [effect for action in problem.actions for effect in effects_of(action)]
        self.effects = effects + [it for group in problem.timed_effects.values() for it in group]
        self.changed = {effect.fluent.fluent() for effect in self.effects}

        # `problem.initial_values` would list every ground fluent, and store them in the problem.
        self.defaults = {key: _constant(value) for key, value in problem.fluents_defaults.items()}
        self.stated: dict[Any, dict[Row, Any]] = defaultdict(dict)
        for atom, value in problem.explicit_initial_values.items():
            tick()
            self.stated[atom.fluent()][self.terms(atom, {})] = _constant(value)

    def _add(self, letter: str, item: Any) -> str:
        self.tick()
        name = f"{letter}{len(self.items)}"
        self.items[name] = item
        return name

    def type(self, item: Any) -> str:
        """Types are named as they are met: the problem omits those that only a variable has."""
        if not item.is_user_type():
            raise InputError(f"a parameter or variable of type {item} is not supported")
        if item not in self.types:
            if item.father is not None:
                self.type(item.father)
            self.types[item] = self._add("t", item)
        return self.types[item]

    def fluent(self, item: Any) -> str:
        if item not in self.fluents:
            raise InputError(f"the fluent {item.name} was not added to the problem")
        return self.fluents[item]

    def terms(self, node: Any, scope: Scope) -> Row:
        """The arguments of a fluent or an equality."""
        return tuple(self.term(argument, scope) for argument in node.args)

    def term(self, node: Any, scope: Scope) -> str:
        if node.is_object_exp():
            if name := self.objects.get(node.object()):
                return name
            raise InputError(f"the object {node} was not added to the problem")
        if node.is_parameter_exp() or node.is_variable_exp():
            if name := scope.get(node.parameter() if node.is_parameter_exp() else node.variable()):
                return name
            raise InputError(f"{node} is used outside its action or quantifier")
        if node.is_fluent_exp() and node.type.is_user_type():
            return listed(self.fluent(node.fluent()), *self.terms(node, scope))
        raise InputError(f"{node} is not supported as an argument")

    def is_static(self, node: Any) -> bool:
        """Whether a number depends on nothing but the parameters and the start."""
        atoms = node.environment.free_vars_extractor.get(node)
        return not any(it.fluent() in self.changed or it.type.is_user_type() for it in atoms)

    def typed(self, names: Iterable[str], items: Iterable[Any]) -> str:
        """A PDDL list of these names, each with the type of its item."""
        return " ".join(f"{name} - {self.type(item.type)}" for name, item in zip(names, items))

    def restore(self, message: str) -> str:
        """A message of the planner's, with the user's own names."""
        return re.sub(r"\b[oaft]\d+\b", self._own_name, message)

    def _own_name(self, word: re.Match[str]) -> str:
        return self.items[word[0]].name if word[0] in self.items else word[0]


def listed(head: str, *items: str) -> str:
    return f"({' '.join((head, *items))})"


def written(number: Number) -> str:
    return str(number) if number.denominator == 1 else listed("/", *str(number).split("/"))


def effects_of(action: Any) -> list[Any]:
    """Those of any moment."""
    groups = action.effects.values() if isinstance(action.effects, dict) else [action.effects]
    return [effect for group in groups for effect in group]


def parameters(action: Any) -> dict[Any, str]:
    return {parameter: f"?p{place}" for place, parameter in enumerate(action.parameters)}


def operands(nodes: Iterable[Any], operator: Any) -> list[Any]:
    """Flattens an operator without recursion, since `a & b & ...` nests as deep as it is long."""
    found, left = [], list(nodes)
    while left:
        node = left.pop()
        if node.node_type == operator:
            left += node.args
        else:
            found.append(node)
    return found[::-1]


def _constant(node: Any) -> Any:
    if not node.is_constant():
        raise InputError(f"the initial value {node} is not a constant")
    return node.constant_value()
