"""One unified-planning problem's way to the planner and back."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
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
from unified_planning.model import DurativeAction
from unified_planning.plans import ActionInstance, SequentialPlan, TimeTriggeredPlan

from . import InputError, Reply, SolverError, solve_pddl
from ._up_costs import Costs, evaluator
from ._up_pddl import decimal, pddl
from ._up_symbols import Number, Symbols, listed, parameters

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
    "SIMPLE_NUMERIC_PLANNING",
    "GENERAL_NUMERIC_PLANNING",
    "INT_FLUENTS",
    "REAL_FLUENTS",
    "OBJECT_FLUENTS",
    "INCREASE_EFFECTS",
    "DECREASE_EFFECTS",
    "STATIC_FLUENTS_IN_NUMERIC_ASSIGNMENTS",
    "STATIC_FLUENTS_IN_OBJECT_ASSIGNMENTS",
    "FLUENTS_IN_NUMERIC_ASSIGNMENTS",
    "FLUENTS_IN_OBJECT_ASSIGNMENTS",
    "FLUENTS_IN_ACTIONS_COST",
    "FINAL_VALUE",
    "STATE_INVARIANTS",
    "TRAJECTORY_CONSTRAINTS",
)
# With these, a plan is seldom proved best.
TEMPORAL_FEATURES = (
    "CONTINUOUS_TIME",
    "TIMED_EFFECTS",
    "TIMED_GOALS",
    "DURATION_INEQUALITIES",
    "SELF_OVERLAPPING",
    "STATIC_FLUENTS_IN_DURATIONS",
    "FLUENTS_IN_DURATIONS",
    "INT_TYPE_DURATIONS",
    "REAL_TYPE_DURATIONS",
    "MAKESPAN",
)
_STOPS = {"time": Status.TIMEOUT, "memory": Status.MEMOUT}

# To pegplan, a timeout of 0 is none.
_NO_TIME_LEFT = 1e-9


class Run:
    """Solves a problem or validates a plan for it, once. Setting `cancel` ends it."""

    _symbols: Symbols
    _costs: Costs
    _names: dict[str, str]

    def __init__(self, engine: str, problem: Any, options: dict[str, Any], deadline: float) -> None:
        self._engine, self._problem = engine, problem
        self._options, self._deadline = options, deadline
        self._doubts: list[str] = []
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
            # The library allows some events at the same time that PDDL does not.
            if " conflicts with " in reply.message:
                raise InputError(self._symbols.restore(reply.message))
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
                inapplicable_action=_timed(plan)[reply.step - 1][1] if reply.step else None,
            )
        steps = [self._step(it) for _, it, _ in _timed(plan)]
        cost, metrics = self._cost(steps, reply.cost), self._problem.quality_metrics[:1]
        values = dict.fromkeys(metrics, cost) if metrics and cost is not None else None
        return ValidationResult(ValidationResultStatus.VALID, self._engine, [], values)

    def _failure(self, status: Any, why: str) -> Any:
        logs = [LogMessage(LogLevel.INFO if status == Status.TIMEOUT else LogLevel.ERROR, why)]
        return PlanGenerationResult(status, None, self._engine, log_messages=logs)

    def _read(self) -> None:
        _check_kind(self._problem.kind)
        self._symbols = Symbols(self._problem, self._tick)
        self._costs = Costs(self._problem, self._symbols)
        self._names = {action.name: name for name, action in self._symbols.actions.items()}

    def _solve(self, warm_start: Any, on_result: Callable[[Any], None] | None) -> Any:
        self._read()
        options: dict[str, Any] = {}
        if warm_start is not None and (checked := self._usable(warm_start)) is not None:
            if not self._options.get("improve") and not minimizes(self._options):
                return self._result(Reply({**checked, "status": "solved"}), proof=None)
            options["from_"] = self._lines(warm_start)
        if on_result is not None:
            options["on_plan"] = lambda found: on_result(
                self._result(Reply({**found, "status": "better"}), proof=None)
            )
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
        if self._problem.epsilon is not None:
            options.setdefault("epsilon", self._problem.epsilon)
        reply = solve_pddl(*texts, cancel=self.cancel, **options)
        if "check" in options and "valid" not in reply:
            raise TimeoutError
        return reply

    def _lines(self, plan: Any) -> list[str]:
        """A plan of the user's, under the names that the PDDL has."""
        return [
            ("" if time is None else f"{decimal(time)}: ")
            + self._step(step)
            + ("" if length is None else f" [{decimal(length)}]")
            for time, step, length in _timed(plan)
        ]

    def _step(self, step: Any) -> str:
        if step.action.name not in self._names:
            raise InputError(f"the action {step.action.name} was not added to the problem")
        objects = (self._symbols.term(it, {}) for it in step.actual_parameters)
        return listed(self._names[step.action.name], *objects)

    def _plan(self, reply: Reply) -> Any:
        steps, environment = _steps(reply.plan), self._problem.environment
        if "times" not in reply:
            return SequentialPlan(list(map(self._instance, steps)), environment)
        lengths = map(self._duration, steps, reply.durations)
        timed = zip(map(_exact, reply.times), map(self._instance, steps), lengths)
        return TimeTriggeredPlan(list(timed), environment)

    def _duration(self, step: list[str], printed: float) -> Fraction | None:
        """The planner rounds a duration, and the library wants it exact."""
        action = self._symbols.actions[step[0]]
        if not isinstance(action, DurativeAction):
            return None
        scope, length = parameters(action), _exact(printed)
        for bound, within in (action.duration.lower, max), (action.duration.upper, min):
            if self._symbols.is_static(bound):
                value = evaluator(bound, scope, self._symbols)(dict(zip(scope.values(), step[1:])))
                length = within(length, Fraction(value))
        return length

    def _usable(self, warm_start: Any) -> dict[str, Any] | None:
        """The keys of a reply with this plan. One that is not valid is only a poor hint."""
        try:
            checked = self._check(warm_start, missing_is_free=False)
            if checked.valid:
                steps = _timed(warm_start)
                keys = {"plan": [self._step(it) for _, it, _ in steps], "cost": checked.cost}
                if isinstance(warm_start, TimeTriggeredPlan):
                    keys |= {"times": [it[0] for it in steps], "durations": [it[2] for it in steps]}
                return keys
            why = self._symbols.restore(checked.message)
        except InputError as error:
            why = f"{error}."
        self._doubts.append(f"The warm start plan was not used. {why}")
        return None

    def _cost(self, lines: list[str], stated: float, missing: int | None = None) -> Number | None:
        if not self._costs.tables:
            return _exact(stated)
        costs = [self._costs.of(step, missing) for step in _steps(lines)]
        return None if None in costs else sum(filter(None, costs))

    def _instance(self, step: list[str]) -> Any:
        action, *objects = (self._symbols.items[name] for name in step)
        return ActionInstance(action, objects)

    def _lower_bound(self, proof: Reply | None) -> Number | None:
        if proof is None or proof.status == "impossible":
            return None
        if len(self._problem.quality_metrics) > 1:
            self._doubts.append("Only the first metric is used, so no plan is proved best.")
            return None
        if proof.optimal:
            return self._cost(proof.plan, proof.cost, missing=0)
        return None if proof.get("lower_bound") is None else _exact(proof.lower_bound)

    def _result(self, reply: Reply, proof: Reply | None) -> Any:
        """The plan or verdict of `reply`, with the lower bound of `proof`."""
        plan = cost = None
        if reply.plan is not None:
            plan, cost = self._plan(reply), self._cost(reply.plan, reply.cost)
        bound = self._lower_bound(proof)
        figures = {
            "cost": _plain(cost),
            "lower_bound": _plain(bound),
            "makespan": reply.get("makespan"),
            "facts": reply.get("facts"),
            "actions": reply.get("actions"),
            "engine_internal_time": reply.get("seconds"),
        }
        message = self._symbols.restore(reply.get("message", ""))
        message = message or f"Found a plan of cost {_plain(cost)}."
        logs = [LogMessage(LogLevel.WARNING, doubt) for doubt in self._doubts]
        is_proved = bool(self._problem.quality_metrics and proof and proof.optimal)
        return PlanGenerationResult(
            _status(reply, is_optimal=is_proved and cost == bound),
            plan,
            self._engine,
            metrics={key: str(value) for key, value in figures.items() if value is not None},
            log_messages=[LogMessage(LogLevel.INFO, message), *logs],
        )


def _check_kind(kind: Any) -> None:
    """The library only warns of a kind that a named engine lacks, and calls it all the same."""
    if lacking := kind.features - {*FEATURES, *TEMPORAL_FEATURES}:
        advice = ""
        if "UNDEFINED_INITIAL_SYMBOLIC" in lacking:
            advice = "; give every Boolean fluent a default_initial_value"
        raise InputError(f"pegplan does not support {', '.join(sorted(lacking))}{advice}")


def minimizes(options: dict[str, Any]) -> bool:
    return bool(
        options.get("minimize") or options.get("heuristic") or options.get("engine") == "exact"
    )


def _timed(plan: Any) -> list[tuple[Any, Any, Any]]:
    """Each step in order, between its time and its duration if it has those."""
    if isinstance(plan, SequentialPlan):
        return [(None, step, None) for step in plan.actions]
    if isinstance(plan, TimeTriggeredPlan):
        return sorted(plan.timed_actions, key=lambda step: step[0])
    raise InputError(f"a {type(plan).__name__} is not supported")


def _exact(number: object) -> Fraction:
    """JSON has rounded any fraction, such as a third, that has no decimal."""
    decimal = Fraction(str(number))
    return min(
        decimal.limit_denominator(10**6), decimal, key=lambda it: float(it) != float(decimal)
    )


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
