"""A unified-planning problem's action costs, worked out exactly into tables.

A table tells which steps have no cost, so that no verdict rests on leaving those out.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from unified_planning.model import OperatorKind

from _pegplan._native import InputError

from ._up_symbols import Number, Row, Scope, Symbols, operands, parameters

_ARITHMETIC: dict[Any, Callable[[list[Number]], Number]] = {
    OperatorKind.PLUS: sum,
    OperatorKind.TIMES: math.prod,
    OperatorKind.MINUS: lambda pair: pair[0] - pair[1],
    OperatorKind.DIV: lambda pair: Fraction(*pair),
}


def evaluator(node: Any, scope: Scope, symbols: Symbols) -> Callable[[Mapping[str, str]], Number]:
    """A number at the start, as a function of the parameters' objects.

    The function raises `KeyError` or `ZeroDivisionError` where there is no value.
    """
    if node.is_int_constant() or node.is_real_constant():
        constant: Number = node.constant_value()
        return lambda _: constant
    if node.node_type in _ARITHMETIC:
        combine = _ARITHMETIC[node.node_type]
        parts = [evaluator(part, scope, symbols) for part in node.args]
        return lambda binding: combine([part(binding) for part in parts])
    if not node.is_fluent_exp():
        raise InputError(f"{node} is not supported as a number")
    terms = symbols.terms(node, scope)
    stated, default = symbols.stated[node.fluent()], symbols.defaults.get(node.fluent())

    def look_up(binding: Mapping[str, str]) -> Number:
        row = tuple(map(binding.get, terms, terms))
        value: Number = stated[row] if default is None else stated.get(row, default)
        return value

    return look_up


@dataclass
class Table:
    """One term of an action's cost, by the objects of the parameters that it depends on."""

    parameters: dict[Any, str]
    values: dict[Row, Number]
    missing: list[Row]


class Costs:
    """The `tables` of each action, whose sum is its cost. There are none without a cost metric,
    or if some cost depends on the state. Then `varying` has each action's cost.
    """

    def __init__(self, problem: Any, symbols: Symbols) -> None:
        self._symbols = symbols
        self._made_true = {it.fluent.fluent() for it in symbols.effects if not it.value.is_false()}
        self.tables: dict[str, list[Table]] = {}
        self.varying: dict[str, Any] = {}
        metrics = problem.quality_metrics
        if metrics and metrics[0].is_minimize_action_costs():
            costs = {name: metrics[0].get_action_cost(it) for name, it in symbols.actions.items()}
            if all(cost is None or symbols.is_static(cost) for cost in costs.values()):
                self.tables = {it: self._tables(symbols.actions[it], costs[it]) for it in costs}
            else:
                self.varying = costs
        self.has_missing = any(it.missing for tables in self.tables.values() for it in tables)

    def of(self, step: Sequence[str], missing: Number | None = None) -> Number | None:
        """The exact cost of an action with its objects. A term with no value is `missing`."""
        name, *objects = step
        binding = dict(zip(self._symbols.actions[name].parameters, objects))
        total: Number = 0
        for table in self.tables[name]:
            value = table.values.get(tuple(binding[key] for key in table.parameters), missing)
            if value is None:
                return None
            total += value
        return total

    def _tables(self, action: Any, cost: Any) -> list[Table]:
        if cost is None:
            return [Table({}, {}, missing=[()])]
        # A table for each term of a sum is far smaller than one for all their parameters.
        return [self._table(action, term) for term in operands([cost], OperatorKind.PLUS)]

    def _table(self, action: Any, term: Any) -> Table:
        scope = parameters(action)
        value = evaluator(term, scope, self._symbols)
        atoms = term.environment.free_vars_extractor.get(term)
        used = {name for atom in atoms for name in self._symbols.terms(atom, scope)}
        table = Table({key: name for key, name in scope.items() if name in used}, {}, [])
        bindings: Iterable[dict[str, str]] = [{}]
        for columns, rows in self._constraints(action, table.parameters):
            bindings = self._join(bindings, columns, rows)
        for binding in bindings:
            row = tuple(binding[name] for name in table.parameters.values())
            try:
                table.values[row] = value(binding)
            except (KeyError, ZeroDivisionError):
                table.missing.append(row)
        return table

    def _constraints(self, action: Any, wanted: Scope) -> list[tuple[Row, Iterable[Row]]]:
        """Relations that the wanted parameters satisfy whenever the action is taken.

        They are the types, and the preconditions that can hold only if they are stated at the
        start. So a toll is worked out for each road, and not for each pair of towns.
        """
        symbols = self._symbols
        relations: list[tuple[Row, Iterable[Row]]] = []
        for atom in (
            operands(getattr(action, "preconditions", []), OperatorKind.AND) if wanted else []
        ):
            symbols.tick()
            if not atom.is_fluent_exp():
                continue
            fluent, terms = atom.fluent(), symbols.terms(atom, parameters(action))
            columns = tuple(name for name in wanted.values() if name in terms)
            if columns and fluent not in self._made_true and not symbols.defaults.get(fluent):
                places = [terms.index(name) for name in columns]
                stated = symbols.stated[fluent].items()
                rows = [tuple(row[place] for place in places) for row, holds in stated if holds]
                relations.append((columns, dict.fromkeys(rows)))
        relations.sort(key=lambda relation: -len(relation[0]))
        for key, name in wanted.items():
            relations.append(((name,), zip(symbols.members[key.type])))
        return relations

    def _join(
        self, bindings: Iterable[dict[str, str]], columns: Row, rows: Iterable[Row]
    ) -> Iterator[dict[str, str]]:
        index: dict[Row, list[dict[str, str]]] | None = None
        for binding in bindings:
            if index is None:
                # All bindings have the same keys.
                shared, index = [name for name in columns if name in binding], defaultdict(list)
                for row in rows:
                    self._symbols.tick()
                    more = dict(zip(columns, row))
                    index[tuple(more[name] for name in shared)].append(more)
            for more in index.get(tuple(binding[name] for name in shared), []):
                self._symbols.tick()
                yield {**binding, **more}
