"""A unified-planning problem as a PDDL domain and problem."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from unified_planning.model import DurativeAction, OperatorKind

from _pegplan._native import InputError

from ._up_costs import Costs
from ._up_formulas import Formulas, negated
from ._up_symbols import Scope, Symbols, listed, parameters, written

# A timed goal is held this much longer at each end, so that no event comes at the same time.
_MARGIN = Fraction(1, 1000)


def pddl(problem: Any, symbols: Symbols, costs: Costs, *, missing_is_free: bool) -> tuple[str, str]:
    """The domain and the problem. An action with a missing cost is either free or forbidden."""
    return _Writer(problem, symbols, costs, missing_is_free).texts()


def decimal(time: Fraction) -> str:
    return f"{float(time):.9f}"


def _moment(timing: Any) -> str:
    return "at start" if timing.is_from_start() else "at end"


def _time(timing: Any) -> Fraction:
    if not timing.is_from_start():
        raise InputError(f"the time {timing} is not supported, only one from the start")
    return Fraction(timing.delay)


class _Writer:
    def __init__(self, problem: Any, symbols: Symbols, costs: Costs, missing_is_free: bool) -> None:
        self._problem, self._symbols, self._costs = problem, symbols, costs
        self._missing_is_free = missing_is_free
        self._formulas = Formulas(symbols)

    def texts(self) -> tuple[str, str]:
        problem, symbols, formulas = self._problem, self._symbols, self._formulas
        actions = [self._action(name, action) for name, action in symbols.actions.items()]
        goal, metric = self._all(problem.goals, {}), self._metric()
        rules = [formulas.condition(rule, {}) for rule in problem.trajectory_constraints]
        for timing, effects in problem.timed_effects.items():
            texts = list(formulas.effects(effects, {}))
            formulas.start.append(listed("at", decimal(_time(timing)), listed("and", *texts)))
        for span, goals in problem.timed_goals.items():
            times = max(_time(span.lower) - _MARGIN, Fraction()), _time(span.upper) + _MARGIN
            rules.append(listed("hold-during", *map(decimal, times), self._all(goals, {})))
        constants = symbols.typed(symbols.objects.values(), symbols.objects)
        types = [
            f"{name} - {symbols.types.get(key.father, 'object')}"
            for key, name in symbols.types.items()
        ]
        domain = [
            "(domain up)",
            listed(":types", *types),
            listed(":constants", constants),
            listed(":predicates", *formulas.predicates),
            listed(":functions", *formulas.functions),
        ]
        task = [
            "(problem up)",
            "(:domain up)",
            listed(":init", *formulas.start),
            listed(":goal", goal),
            listed(":constraints", listed("and", *rules, *formulas.constraints)),
        ]
        return listed("define\n", *domain, *actions), listed("define\n", *task, *metric)

    def _all(self, nodes: Any, scope: Scope) -> str:
        return listed("and", *self._formulas.conditions(nodes, OperatorKind.AND, scope))

    def _metric(self) -> list[str]:
        metric = next(iter(self._problem.quality_metrics), None)
        if self._costs.tables or self._costs.varying:
            return ["(:metric minimize (total-cost))"]
        if metric is not None and metric.is_minimize_makespan():
            return ["(:metric minimize (total-time))"]
        if not hasattr(metric, "expression") or metric is None:
            return []
        way = "minimize" if metric.is_minimize_expression_on_final_state() else "maximize"
        return [listed(":metric", way, self._formulas.number(metric.expression, {}))]

    def _action(self, name: str, action: Any) -> str:
        scope = parameters(action)
        typed = self._symbols.typed(scope.values(), scope)
        needs, effects = self._price(name, scope)
        if isinstance(action, DurativeAction):
            return self._durative(name, action, needs, effects)
        needs.append(self._all(action.preconditions, scope))
        effects += self._formulas.effects(action.effects, scope)
        return (
            f"\n(:action {name} :parameters ({typed})"
            f" :precondition {listed('and', *needs)} :effect {listed('and', *effects)})"
        )

    def _durative(self, name: str, action: Any, needs: list[str], effects: list[str]) -> str:
        formulas, scope, length = self._formulas, parameters(action), action.duration
        typed = self._symbols.typed(scope.values(), scope)
        needs, effects = ([listed("at start", it) for it in group] for group in (needs, effects))
        if not self._problem.self_overlapping:
            formulas.predicates.append(listed(f"runs-{name}", typed))
            runs = listed(f"runs-{name}", *scope.values())
            needs.append(listed("at start", negated(runs)))
            effects += listed("at start", runs), listed("at end", negated(runs))
        for span, conditions in action.conditions.items():
            ends = (span.lower, span.is_left_open()), (span.upper, span.is_right_open())
            moments = dict.fromkeys(_moment(timing) for timing, is_open in ends if not is_open)
            for moment in [*moments, *["over all"] * (span.lower != span.upper)]:
                needs.append(listed(moment, self._all(conditions, scope)))
        for timing, own in action.effects.items():
            effects += (listed(_moment(timing), it) for it in formulas.effects(own, scope))
        signs = ">" if length.is_left_open() else ">=", "<" if length.is_right_open() else "<="
        bounds = (
            [("=", length.lower)]
            if length.lower == length.upper
            else [*zip(signs, (length.lower, length.upper))]
        )
        duration = (listed(sign, "?duration", formulas.number(it, scope)) for sign, it in bounds)
        return (
            f"\n(:durative-action {name} :parameters ({typed}) :duration {listed('and', *duration)}"
            f" :condition {listed('and', *needs)} :effect {listed('and', *effects)})"
        )

    def _price(self, name: str, scope: Scope) -> tuple[list[str], list[str]]:
        """The conditions and the effects that an action's cost adds."""
        formulas, needs, amounts = self._formulas, [], []
        if name in self._costs.varying:
            if self._costs.varying[name] is None:
                raise InputError(f"the cost of {self._symbols.actions[name].name} has no value")
            amounts.append(formulas.number(self._costs.varying[name], scope))
        for number, table in enumerate(self._costs.tables.get(name, [])):
            names = table.parameters.values()
            typed = self._symbols.typed(names, table.parameters)
            cost, missing = f"cost-{name}-{number}", f"missing-{name}-{number}"
            formulas.functions.append(f"{listed(cost, typed)} - number")
            amounts.append(listed(cost, *names))
            for row, value in (table.values | dict.fromkeys(table.missing, 0)).items():
                self._symbols.tick()
                formulas.start.append(f"(= {listed(cost, *row)} {written(value)})")
            if table.missing and not self._missing_is_free:
                formulas.predicates.append(listed(missing, typed))
                needs.append(negated(listed(missing, *names)))
                formulas.start += (listed(missing, *row) for row in table.missing)
        return needs, [f"(increase (total-cost) {amount})" for amount in amounts]
