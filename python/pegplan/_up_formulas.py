"""The conditions, numbers and effects of a unified-planning problem, as PDDL.

The library's own writer is not used, nor its `simplify`: both can change what a problem means.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from unified_planning.model import OperatorKind

from _pegplan._native import InputError

from ._up_symbols import Row, Scope, Symbols, listed, operands, written

_SIGNS = {
    OperatorKind.EQUALS: "=",
    OperatorKind.LE: "<=",
    OperatorKind.LT: "<",
    OperatorKind.PLUS: "+",
    OperatorKind.MINUS: "-",
    OperatorKind.TIMES: "*",
    OperatorKind.DIV: "/",
}
_MODALITIES = {
    OperatorKind.ALWAYS: "always",
    OperatorKind.SOMETIME: "sometime",
    OperatorKind.AT_MOST_ONCE: "at-most-once",
    OperatorKind.SOMETIME_BEFORE: "sometime-before",
    OperatorKind.SOMETIME_AFTER: "sometime-after",
}


class _Change(NamedTuple):
    """For all `variables` that meet the `conditions`, a fluent of `terms` is given a value."""

    variables: str
    conditions: list[str]
    terms: Row


def negated(condition: str) -> str:
    return f"(not {condition})"


def _quantified(quantifier: str, variables: str, body: str) -> str:
    return f"({quantifier} ({variables}) {body})" if variables else body


class Formulas:
    """It also gathers what they need: `predicates`, `functions`, `constraints` and the `start`."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._variables = (f"?v{number}" for number in itertools.count())
        self.predicates: list[str] = []
        self.functions: list[str] = []
        self.constraints: list[str] = []
        self.start: list[str] = []
        self._numeric: set[Any] = set()
        # A relation that is true by default is written as its complement, which is short. Smaller
        # fluents are listed, so that the planner still finds invariants over such as `clear(x)`.
        defaults = symbols.defaults.items()
        self._negated = {key for key, value in defaults if value is True and key.arity > 1}
        for fluent in symbols.fluents:
            if fluent.type.is_bool_type():
                self._declare(fluent)
            elif fluent.type.is_user_type():
                self._declare_object(fluent)

    def _predicate(self, fluent: Any) -> str:
        return ("not-" if fluent in self._negated else "") + self._symbols.fluent(fluent)

    def _declare(self, fluent: Any) -> None:
        symbols, name = self._symbols, self._predicate(fluent)
        self.predicates.append(
            listed(name, symbols.typed(self._fresh(fluent.arity), fluent.signature))
        )
        is_negated = fluent in self._negated
        stated, default = symbols.stated[fluent], symbols.defaults.get(fluent)
        rows: Iterable[Row] = stated
        if default and not is_negated:
            rows = self._rows(fluent)
        for row in rows:
            symbols.tick()
            if stated.get(row, default) != is_negated:
                self.start.append(listed(name, *row))

    def _rows(self, fluent: Any) -> Iterable[Row]:
        return itertools.product(*(self._symbols.members[key.type] for key in fluent.signature))

    def _declare_object(self, fluent: Any) -> None:
        symbols, name = self._symbols, self._symbols.fluent(fluent)
        typed = symbols.typed(self._fresh(fluent.arity), fluent.signature)
        self.functions.append(f"{listed(name, typed)} - {symbols.type(fluent.type)}")
        for row in self._rows(fluent):
            symbols.tick()
            value = symbols.stated[fluent].get(row, symbols.defaults.get(fluent))
            if value not in symbols.objects:
                raise InputError(f"the object {value} was not added to the problem")
            self.start.append(f"(= {listed(name, *row)} {symbols.objects[value]})")

    def _declare_number(self, fluent: Any) -> None:
        symbols, name = self._symbols, self._symbols.fluent(fluent)
        variables = self._fresh(fluent.arity)
        typed, each = symbols.typed(variables, fluent.signature), listed(name, *variables)
        self.functions.append(f"{listed(name, typed)} - number")
        values, default = dict(symbols.stated[fluent]), symbols.defaults.get(fluent)
        if default is not None:
            values.setdefault(tuple(variables), default)
        for row, value in values.items():
            symbols.tick()
            self.start.append(f"(= {listed(name, *row)} {written(value)})")
        if fluent not in symbols.changed:
            return
        limits = (">=", fluent.type.lower_bound), ("<=", fluent.type.upper_bound)
        bounds = [listed(sign, each, written(it)) for sign, it in limits if it is not None]
        if default is None and any(row not in values for row in self._rows(fluent)):
            if bounds:
                raise InputError(f"{fluent.name} has bounds, so it needs a default_initial_value")
            # A function that nothing reads would start from 0.
            reading = _quantified("exists", typed, f"(= {each} 0)")
            self.constraints.append(f"(at end (or (and) {reading}))")
        elif bounds:
            self.constraints.append(
                _quantified("forall", typed, f"(always {listed('and', *bounds)})")
            )

    def number(self, node: Any, scope: Scope) -> str:
        self._symbols.tick()
        if node.is_int_constant() or node.is_real_constant():
            return written(node.constant_value())
        if node.node_type in _SIGNS:
            return listed(_SIGNS[node.node_type], *(self.number(it, scope) for it in node.args))
        if not node.is_fluent_exp():
            raise InputError(f"{node} is not supported as a number")
        if node.fluent() not in self._numeric:
            self._numeric.add(node.fluent())
            self._declare_number(node.fluent())
        return listed(self._symbols.fluent(node.fluent()), *self._symbols.terms(node, scope))

    def _fresh(self, count: int) -> list[str]:
        return list(itertools.islice(self._variables, count))

    def _bind(self, variables: Iterable[Any], scope: Scope) -> tuple[str, Scope]:
        """The typed list of these variables, and the scope that has them."""
        items = list(variables)
        names = self._fresh(len(items))
        return self._symbols.typed(names, items), {**scope, **dict(zip(items, names))}

    def conditions(self, nodes: Iterable[Any], joined_by: Any, scope: Scope) -> list[str]:
        return [self.condition(node, scope) for node in operands(nodes, joined_by)]

    def condition(self, node: Any, scope: Scope) -> str:
        self._symbols.tick()
        if node.is_fluent_exp():
            atom = listed(self._predicate(node.fluent()), *self._symbols.terms(node, scope))
            return negated(atom) if node.fluent() in self._negated else atom
        if node.is_bool_constant():
            return "(and)" if node.is_true() else "(or)"
        if node.is_and() or node.is_or():
            parts = self.conditions(node.args, node.node_type, scope)
            return listed("and" if node.is_and() else "or", *parts)
        if node.is_not():
            return negated(self.condition(node.arg(0), scope))
        if node.is_implies():
            return self._implication(node.args, scope)
        if node.is_iff():
            ways = node.args, node.args[::-1]
            return listed("and", *(self._implication(way, scope) for way in ways))
        if node.is_exists() or node.is_forall():
            variables, inner = self._bind(node.variables(), scope)
            body = self.condition(node.arg(0), inner)
            return _quantified("exists" if node.is_exists() else "forall", variables, body)
        if node.is_equals() and node.arg(0).type.is_user_type():
            return listed("=", *self._symbols.terms(node, scope))
        if node.node_type in _SIGNS:
            return self.number(node, scope)
        if node.node_type in _MODALITIES:
            parts = [self.condition(part, scope) for part in node.args]
            return listed(_MODALITIES[node.node_type], *parts)
        raise InputError(f"{node} is not supported as a condition")

    def _implication(self, sides: Iterable[Any], scope: Scope) -> str:
        return listed("imply", *(self.condition(side, scope) for side in sides))

    def effects(self, effects: Iterable[Any], scope: Scope) -> Iterator[str]:
        changes: dict[tuple[Any, bool], list[_Change]] = defaultdict(list)
        for effect in effects:
            if not effect.fluent.type.is_bool_type():
                yield self._update(effect, scope)
                continue
            for value in True, False:
                if not effect.value.is_bool_constant() or effect.value.is_true() == value:
                    changes[effect.fluent.fluent(), value].append(
                        self._change(effect, value, scope)
                    )
        for (fluent, value), group in changes.items():
            is_negated = fluent in self._negated
            # Of two values for one fact true wins, but in a complement PDDL would let false win.
            rivals = changes.get((fluent, True), []) if is_negated and not value else []
            for variables, conditions, terms in group:
                conditions = [*conditions, *self._none_of(rivals, terms)]
                atom = listed(self._predicate(fluent), *terms)
                text = negated(atom) if value == is_negated else atom
                if conditions:
                    text = listed("when", listed("and", *conditions), text)
                yield _quantified("forall", variables, text)

    def _update(self, effect: Any, scope: Scope) -> str:
        variables, scope = self._bind(effect.forall, scope)
        side = self._symbols.term if effect.fluent.type.is_user_type() else self.number
        verb = (
            "increase" if effect.is_increase() else "decrease" if effect.is_decrease() else "assign"
        )
        text = listed(verb, side(effect.fluent, scope), side(effect.value, scope))
        if effect.is_conditional():
            text = listed("when", self.condition(effect.condition, scope), text)
        return _quantified("forall", variables, text)

    def _change(self, effect: Any, value: bool, scope: Scope) -> _Change:
        """The part of an effect that assigns this value."""
        self._symbols.tick()
        variables, scope = self._bind(effect.forall, scope)
        conditions = [self.condition(effect.condition, scope)] if effect.is_conditional() else []
        if not effect.value.is_bool_constant():
            assigned = self.condition(effect.value, scope)
            conditions.append(assigned if value else negated(assigned))
        return _Change(variables, conditions, self._symbols.terms(effect.fluent, scope))

    def _none_of(self, changes: list[_Change], terms: Row) -> Iterator[str]:
        """Conditions for none of these changes to reach the fact of `terms`."""
        for change in changes:
            self._symbols.tick()
            pairs = [pair for pair in zip(terms, change.terms) if pair[0] != pair[1]]
            if all(a[0] in "?(" or b[0] in "?(" for a, b in pairs):
                same = listed("and", *(listed("=", *pair) for pair in pairs), *change.conditions)
                yield negated(_quantified("exists", change.variables, same))
