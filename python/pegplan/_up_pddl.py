"""A unified-planning problem as PDDL.

The library's own writer is not used, nor its `simplify`: both can change what a problem means.
"""

from __future__ import annotations

import itertools
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from unified_planning.model import OperatorKind

from _pegplan._native import InputError

from ._up_costs import Costs, evaluator
from ._up_symbols import Row, Scope, Symbols, operands, parameters

_COMPARISONS = {
    OperatorKind.EQUALS: operator.eq,
    OperatorKind.LE: operator.le,
    OperatorKind.LT: operator.lt,
}


class _Change(NamedTuple):
    """For all `variables` that meet the `conditions`, a fluent of `terms` is given a value."""

    variables: str
    conditions: list[str]
    terms: Row


def pddl(problem: Any, symbols: Symbols, costs: Costs, *, missing_is_free: bool) -> tuple[str, str]:
    """The domain and the problem. An action with a missing cost is either free or forbidden."""
    return _Writer(symbols, costs, missing_is_free).texts(problem)


def _list(head: str, *items: str) -> str:
    return f"({' '.join((head, *items))})"


def _not(condition: str) -> str:
    return f"(not {condition})"


def _quantified(quantifier: str, variables: str, body: str) -> str:
    return f"({quantifier} ({variables}) {body})" if variables else body


class _Writer:
    def __init__(self, symbols: Symbols, costs: Costs, missing_is_free: bool) -> None:
        self._symbols, self._costs, self._missing_is_free = symbols, costs, missing_is_free
        self._variables = (f"?v{number}" for number in itertools.count())
        self._predicates: list[str] = []
        self._functions: list[str] = []
        self._start: list[str] = []
        # A relation that is true by default is written as its complement, which is short. Smaller
        # fluents are listed, so that the planner still finds invariants over such as `clear(x)`.
        self._negated = {key for key, true in symbols.defaults.items() if true and key.arity > 1}

    def texts(self, problem: Any) -> tuple[str, str]:
        symbols = self._symbols
        for fluent in symbols.fluents:
            if fluent.type.is_bool_type():
                self._declare(fluent)
        actions = [self._action(name, action) for name, action in symbols.actions.items()]
        goal = _list("and", *self._conditions(problem.goals, OperatorKind.AND, {}))
        constants = symbols.typed(symbols.objects.values(), symbols.objects)
        types = [
            f"{name} - {symbols.types.get(key.father, 'object')}"
            for key, name in symbols.types.items()
        ]
        domain = [
            "(domain up)",
            "(:requirements :adl :action-costs)",
            _list(":types", *types),
            _list(":constants", constants),
            _list(":predicates", *self._predicates),
        ]
        metric = []
        if self._costs.tables:
            domain.append(_list(":functions", "(total-cost)", *self._functions))
            self._start.append("(= (total-cost) 0)")
            metric.append("(:metric minimize (total-cost))")
        task = ["(problem up)", "(:domain up)", _list(":init", *self._start), _list(":goal", goal)]
        return _list("define\n", *domain, *actions), _list("define\n", *task, *metric)

    def _predicate(self, fluent: Any) -> str:
        return ("not-" if fluent in self._negated else "") + self._symbols.fluent(fluent)

    def _declare(self, fluent: Any) -> None:
        symbols, name = self._symbols, self._predicate(fluent)
        self._predicates.append(
            _list(name, symbols.typed(self._fresh(fluent.arity), fluent.signature))
        )
        is_negated = fluent in self._negated
        stated, default = symbols.stated[fluent], symbols.defaults.get(fluent)
        rows: Iterable[Row] = stated
        if default and not is_negated:
            rows = itertools.product(*(symbols.members[key.type] for key in fluent.signature))
        for row in rows:
            symbols.tick()
            if stated.get(row, default) != is_negated:
                self._start.append(_list(name, *row))

    def _fresh(self, count: int) -> list[str]:
        return list(itertools.islice(self._variables, count))

    def _bind(self, variables: Iterable[Any], scope: Scope) -> tuple[str, Scope]:
        """The typed list of these variables, and the scope that has them."""
        items = list(variables)
        names = self._fresh(len(items))
        return self._symbols.typed(names, items), {**scope, **dict(zip(items, names))}

    def _conditions(self, nodes: Iterable[Any], joined_by: Any, scope: Scope) -> list[str]:
        return [self._condition(node, scope) for node in operands(nodes, joined_by)]

    def _condition(self, node: Any, scope: Scope) -> str:
        self._symbols.tick()
        if node.is_fluent_exp():
            atom = _list(self._predicate(node.fluent()), *self._symbols.terms(node, scope))
            return _not(atom) if node.fluent() in self._negated else atom
        if node.is_bool_constant():
            return "(and)" if node.is_true() else "(or)"
        if node.is_and() or node.is_or():
            parts = self._conditions(node.args, node.node_type, scope)
            return _list("and" if node.is_and() else "or", *parts)
        if node.is_not():
            return _not(self._condition(node.arg(0), scope))
        if node.is_implies():
            return self._implication(node.args, scope)
        if node.is_iff():
            ways = node.args, node.args[::-1]
            return _list("and", *(self._implication(way, scope) for way in ways))
        if node.is_exists() or node.is_forall():
            variables, inner = self._bind(node.variables(), scope)
            body = self._condition(node.arg(0), inner)
            return _quantified("exists" if node.is_exists() else "forall", variables, body)
        if node.is_equals() and node.arg(0).type.is_user_type():
            return _list("=", *self._symbols.terms(node, scope))
        if node.node_type in _COMPARISONS:
            # Only constants get here: a numeric fluent in a condition is of an unsupported kind.
            sides = [evaluator(side, scope, self._symbols)({}) for side in node.args]
            return "(and)" if _COMPARISONS[node.node_type](*sides) else "(or)"
        raise InputError(f"{node} is not supported as a condition")

    def _implication(self, sides: Iterable[Any], scope: Scope) -> str:
        return _list("imply", *(self._condition(side, scope) for side in sides))

    def _action(self, name: str, action: Any) -> str:
        scope = parameters(action)
        needs = self._conditions(action.preconditions, OperatorKind.AND, scope)
        effects = list(self._effects(action.effects, scope))
        for number, table in enumerate(self._costs.tables.get(name, [])):
            names = table.parameters.values()
            typed = self._symbols.typed(names, table.parameters)
            cost, missing = f"cost-{name}-{number}", f"missing-{name}-{number}"
            self._functions.append(_list(cost, typed))
            effects.append(f"(increase (total-cost) {_list(cost, *names)})")
            for row, value in (table.values | dict.fromkeys(table.missing, 0)).items():
                self._symbols.tick()
                self._start.append(f"(= {_list(cost, *row)} {self._costs.whole(value)})")
            if table.missing and not self._missing_is_free:
                self._predicates.append(_list(missing, typed))
                needs.append(_not(_list(missing, *names)))
                self._start += (_list(missing, *row) for row in table.missing)
        return (
            f"\n(:action {name} :parameters ({self._symbols.typed(scope.values(), scope)})"
            f" :precondition {_list('and', *needs)} :effect {_list('and', *effects)})"
        )

    def _effects(self, effects: Iterable[Any], scope: Scope) -> Iterator[str]:
        changes: dict[tuple[Any, bool], list[_Change]] = defaultdict(list)
        for effect in effects:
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
                atom = _list(self._predicate(fluent), *terms)
                text = _not(atom) if value == is_negated else atom
                if conditions:
                    text = _list("when", _list("and", *conditions), text)
                yield _quantified("forall", variables, text)

    def _change(self, effect: Any, value: bool, scope: Scope) -> _Change:
        """The part of an effect that assigns this value."""
        self._symbols.tick()
        variables, scope = self._bind(effect.forall, scope)
        conditions = [self._condition(effect.condition, scope)] if effect.is_conditional() else []
        if not effect.value.is_bool_constant():
            assigned = self._condition(effect.value, scope)
            conditions.append(assigned if value else _not(assigned))
        return _Change(variables, conditions, self._symbols.terms(effect.fluent, scope))

    def _none_of(self, changes: list[_Change], terms: Row) -> Iterator[str]:
        """Conditions for none of these changes to reach the fact of `terms`."""
        for change in changes:
            self._symbols.tick()
            pairs = [pair for pair in zip(terms, change.terms) if pair[0] != pair[1]]
            if all(a.startswith("?") or b.startswith("?") for a, b in pairs):
                same = _list("and", *(_list("=", *pair) for pair in pairs), *change.conditions)
                yield _not(_quantified("exists", change.variables, same))
