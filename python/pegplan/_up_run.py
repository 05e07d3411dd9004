"""One unified-planning problem's way to the planner and back."""

from __future__ import annotations

from collections.abc import Callable
from threading import Event
from time import monotonic
from typing import Any

from unified_planning.engines import (
    FailedValidationReason,
    LogLevel,
    LogMessage,
    PlanGenerationResult,
    ValidationResult,
    ValidationResultStatus,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.plans import ActionInstance, SequentialPlan

from . import InputError, Reply, SolverError, solve_pddl
from ._up_costs import Costs
from ._up_pddl import pddl
from ._up_symbols import Number, Symbols

FEATURES = (
    "ACTION_BASED",
    "FLAT_TYPING",
    "HIERARCHICAL_TYPING",
    "NEGATIVE_CONDITIONS",
    "DISJUNCTIVE_CONDITIONS",
    "EQUALITIES",
    "EXISTENTIAL_CONDITIONS",
    "UNIVERSAL_CONDITIONS",
    "CONDITIONAL_EFFECTS",
    "FORALL_EFFECTS",
    "STATIC_FLUENTS_IN_BOOLEAN_ASSIGNMENTS",
    "FLUENTS_IN_BOOLEAN_ASSIGNMENTS",
    "PLAN_LENGTH",
    "ACTIONS_COST",
    "STATIC_FLUENTS_IN_ACTIONS_COST",
    "INT_NUMBERS_IN_ACTIONS_COST",
    "REAL_NUMBERS_IN_ACTIONS_COST",
    "BOUNDED_TYPES",
    "UNDEFINED_INITIAL_NUMERIC",
)
_STOPS = {"time": Status.TIMEOUT, "memory": Status.MEMOUT}

# To pegplan, a timeout of 0 is none.
_NO_TIME_LEFT = 1e-9


class Run:
    """Solves a problem or validates a plan for it, once. Setting `cancel` ends it."""

    _symbols: Symbols
    _costs: Costs

    def __init__(self, engine: str, problem: Any, options: dict[str, Any], deadline: float) -> None:
        self._engine, self._problem = engine, problem
        self._options, self._deadline = options, deadline
        self._doubts: list[str] = []
        self._least_told: Number | None = None
        self.cancel = Event()

    def solve(self, warm_start: Any = None, on_result: Callable[[Any], None] | None = None) -> Any:
        """The last result. `on_result` gets one for each better plan before it."""
        try:
            return self._solve(warm_start, on_result)
        except TimeoutError:
            why = "Gave up while reading: the time limit was reached."
            return self._failure(Status.TIMEOUT, why)
        except RecursionError:
            return self._failure(Status.UNSUPPORTED_PROBLEM, "an expression is nested too deeply")
        except (InputError, ZeroDivisionError) as error:
            return self._failure(Status.UNSUPPORTED_PROBLEM, str(error))
        except SolverError as error:
            return self._failure(Status.INTERNAL_ERROR, str(error))

    def validate(self, plan: Any) -> Any:
        try:
            self._read()
            reply = self._check(plan, missing_is_free=True)
        except (InputError, ZeroDivisionError, RecursionError) as error:
            logs = [LogMessage(LogLevel.ERROR, str(error))]
            return ValidationResult(ValidationResultStatus.UNKNOWN, self._engine, logs)
        if not reply.valid:
            why = FailedValidationReason
            return ValidationResult(
                ValidationResultStatus.INVALID,
                self._engine,
                [LogMessage(LogLevel.INFO, self._symbols.restore(reply.message))],
                reason=why.INAPPLICABLE_ACTION if reply.step else why.UNSATISFIED_GOALS,
                inapplicable_action=plan.actions[reply.step - 1] if reply.step else None,
            )
        cost, metrics = self._cost(self._lines(plan)), self._problem.quality_metrics[:1]
        values = dict.fromkeys(metrics, cost) if metrics and cost is not None else None
        return ValidationResult(ValidationResultStatus.VALID, self._engine, [], values)

    def _failure(self, status: Any, why: str) -> Any:
        logs = [LogMessage(LogLevel.INFO if status == Status.TIMEOUT else LogLevel.ERROR, why)]
        return PlanGenerationResult(status, None, self._engine, log_messages=logs)

    def _read(self) -> None:
        _check_kind(self._problem.kind)
        self._symbols = Symbols(self._problem, self._tick)
        self._costs = Costs(self._problem, self._symbols)

    def _solve(self, warm_start: Any, on_result: Callable[[Any], None] | None) -> Any:
        self._read()
        options: dict[str, Any] = {}
        if warm_start is not None and (checked := self._usable(warm_start)) is not None:
            if not any(map(self._options.get, ("improve", "minimize"))):
                return self._result(Reply({**checked, "status": "solved"}), proof=None)
            options["from_"] = checked["plan"]
        if on_result is not None:
            options["on_plan"] = lambda found: self._tell(found, on_result)
        reply = self._ask(missing_is_free=False, **options)
        if not self._costs.has_missing:
            return self._result(reply, proof=reply)
        if reply.status != "impossible" and not reply.optimal:
            return self._result(reply, proof=None)
        # The actions without a cost were left out. A proof must hold whatever they cost.
        try:
            proof = self._ask(missing_is_free=True)
        except TimeoutError:
            if reply.plan is None:
                raise
            return self._result(reply, proof=None)
        unpriced = [step for step in _steps(proof.plan) if self._costs.of(step) is None]
        if reply.plan is None and not unpriced:
            return self._result(proof, proof)
        if unpriced and (reply.plan is None or proof.cost < reply.cost):
            doubt = f"The cost of {self._instance(unpriced[0])} has no value"
            if reply.plan is None:
                raise InputError(f"{doubt}, and every plan has such a step.")
            self._doubts.append(f"{doubt}, and a plan with it may cost less.")
        return self._result(reply, proof)

    def _tick(self) -> None:
        if monotonic() >= self._deadline or self.cancel.is_set():
            raise TimeoutError

    def _ask(self, *, missing_is_free: bool, **options: Any) -> Reply:
        return self._call(missing_is_free, {**self._options, **options})

    def _check(self, plan: Any, *, missing_is_free: bool) -> Reply:
        return self._call(missing_is_free, {"check": self._lines(plan)})

    def _call(self, missing_is_free: bool, options: dict[str, Any]) -> Reply:
        texts = pddl(self._problem, self._symbols, self._costs, missing_is_free=missing_is_free)
        options["timeout"] = max(self._deadline - monotonic(), _NO_TIME_LEFT)
        reply = solve_pddl(*texts, cancel=self.cancel, **options)
        if "check" in options and "valid" not in reply:
            raise TimeoutError
        return reply

    def _lines(self, plan: Any) -> list[str]:
        """A plan of the user's, under the names that the PDDL has."""
        if not isinstance(plan, SequentialPlan):
            raise InputError(f"a {type(plan).__name__} is not supported, only a SequentialPlan")
        names = {action.name: name for name, action in self._symbols.actions.items()}
        lines = []
        for step in plan.actions:
            if step.action.name not in names:
                raise InputError(f"the action {step.action.name} was not added to the problem")
            objects = (self._symbols.term(it, {}) for it in step.actual_parameters)
            lines.append(f"({' '.join((names[step.action.name], *objects))})")
        return lines

    def _usable(self, warm_start: Any) -> dict[str, Any] | None:
        """The keys of a reply with this plan. One that is not valid is only a poor hint."""
        try:
            checked = self._check(warm_start, missing_is_free=False)
            if checked.valid:
                return {"plan": self._lines(warm_start)}
            why = self._symbols.restore(checked.message)
        except InputError as error:
            why = f"{error}."
        self._doubts.append(f"The warm start plan was not used. {why}")
        return None

    def _cost(self, lines: list[str]) -> Number | None:
        costs = [self._costs.of(step) for step in _steps(lines)]
        return None if None in costs else sum(filter(None, costs))

    def _tell(self, found: Reply, on_result: Callable[[Any], None]) -> None:
        # The planner's costs may be rounded, so its better plan need not be one.
        cost = self._cost(found.plan) or 0
        if self._least_told is None or cost < self._least_told:
            self._least_told = cost
            on_result(self._result(Reply({**found, "status": "better"}), proof=None))

    def _instance(self, step: list[str]) -> Any:
        action, *objects = (self._symbols.items[name] for name in step)
        return ActionInstance(action, objects)

    def _lower_bound(self, proof: Reply | None) -> Number | None:
        if proof is None or proof.status == "impossible":
            return None
        if self._costs.has_negative:
            self._doubts.append("A cost is negative, so no plan is proved cheapest.")
        elif len(self._problem.quality_metrics) > 1:
            self._doubts.append("Only the first metric is used, so no plan is proved best.")
        else:
            bound: int | None = proof.cost if proof.optimal else proof.get("lower_bound")
            return None if bound is None else bound / self._costs.scale
        return None

    def _result(self, reply: Reply, proof: Reply | None) -> Any:
        """The plan or verdict of `reply`, with the lower bound of `proof`."""
        plan = cost = None
        if reply.plan is not None:
            steps = list(map(self._instance, _steps(reply.plan)))
            plan, cost = SequentialPlan(steps, self._problem.environment), self._cost(reply.plan)
        bound = self._lower_bound(proof)
        figures = {
            "cost": _plain(cost),
            "lower_bound": _plain(bound),
            "facts": reply.get("facts"),
            "actions": reply.get("actions"),
            "engine_internal_time": reply.get("seconds"),
        }
        # The planner's own words for the bound are in its scaled costs.
        message = reply.get("message", "").partition(" No plan costs less")[0]
        message = self._symbols.restore(message) or f"Found a plan of cost {_plain(cost)}."
        logs = [LogMessage(LogLevel.WARNING, doubt) for doubt in self._doubts]
        return PlanGenerationResult(
            _status(reply, is_optimal=bool(self._problem.quality_metrics) and cost == bound),
            plan,
            self._engine,
            metrics={key: str(value) for key, value in figures.items() if value is not None},
            log_messages=[LogMessage(LogLevel.INFO, message), *logs],
        )


def _check_kind(kind: Any) -> None:
    """The library only warns of a kind that a named engine lacks, and calls it all the same."""
    if lacking := kind.features - set(FEATURES):
        advice = ""
        if "UNDEFINED_INITIAL_SYMBOLIC" in lacking:
            advice = "; give every Boolean fluent a default_initial_value"
        raise InputError(f"pegplan does not support {', '.join(sorted(lacking))}{advice}")


def _steps(lines: list[str] | None) -> list[list[str]]:
    return [step.strip("()").split() for step in lines or []]


def _plain(number: Number | None) -> float | None:
    if number is None:
        return None
    return int(number) if number.denominator == 1 else float(number)


def _status(reply: Reply, *, is_optimal: bool) -> Any:
    if reply["status"] == "better":
        return Status.INTERMEDIATE
    if reply.status == "impossible" and not reply.get("unconfirmed"):
        return Status.UNSOLVABLE_PROVEN
    if reply.status == "unknown" and reply.stopped["kind"] in _STOPS:
        return _STOPS[reply.stopped["kind"]]
    if reply.plan is None:
        return Status.UNSOLVABLE_INCOMPLETELY
    return Status.SOLVED_OPTIMALLY if is_optimal else Status.SOLVED_SATISFICING
