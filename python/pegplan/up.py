"""One-shot planners for unified-planning, which `pip install '.[up]'` brings.

After `register()`, they are `OneshotPlanner(name="pegplan")` and `name="pegplan-opt"`.
"""

from __future__ import annotations

import math
import warnings
from time import monotonic
from typing import IO, Any

from unified_planning.engines import (
    Engine,
    LogLevel,
    LogMessage,
    OptimalityGuarantee,
    PlanGenerationResult,
)
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.environment import get_environment
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

from . import InputError, Reply, SolverError, Task, solve_pddl
from ._up_costs import Costs
from ._up_pddl import pddl
from ._up_symbols import Number, Symbols

__all__ = ["OptimalPlanner", "Planner", "register"]

_KIND_VERSION = 3
_FEATURES = (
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


def register(environment: Any = None) -> None:
    """Adds "pegplan" and "pegplan-opt" to an environment's factory, by default the global one."""
    factory = get_environment(environment).factory
    for planner in Planner, OptimalPlanner:
        if planner._NAME not in factory.engines:
            factory.add_engine(planner._NAME, __name__, planner.__name__)


class Planner(Engine, OneshotPlannerMixin):
    """Finds a plan as soon as it can, or proves that there is none.

    Its `params` are the options of `solve_pddl`, such as `engine`, `memory` and `threads`.
    """

    _NAME = "pegplan"

    def __init__(self, **params: Any) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        # A bad option is refused now, so that it is never taken for an unsupported problem.
        Task().solve(**params)
        self._params = params

    @property
    def name(self) -> str:
        return self._NAME

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(_FEATURES, version=_KIND_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= Planner.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    def _solve(
        self,
        problem: Any,
        heuristic: object = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
    ) -> Any:
        if heuristic is not None:
            warnings.warn(f"{self.name} does not use a custom heuristic", stacklevel=3)
        if timeout is None:
            timeout = float(self._params.get("timeout") or 0) or math.inf
        run = _Run(self.name, problem, self._params, monotonic() + timeout)
        try:
            result = run.solve()
        except TimeoutError:
            result = run.failure(
                Status.TIMEOUT, "Gave up while reading: the time limit was reached."
            )
        except RecursionError:
            result = run.failure(Status.UNSUPPORTED_PROBLEM, "an expression is nested too deeply")
        except (InputError, ZeroDivisionError) as error:
            result = run.failure(Status.UNSUPPORTED_PROBLEM, str(error))
        except SolverError as error:
            result = run.failure(Status.INTERNAL_ERROR, str(error))
        if output_stream is not None:
            for entry in result.log_messages:
                print(entry.message, file=output_stream)
        return result


class OptimalPlanner(Planner):
    """Finds the cheapest plan, and proves it so. At a limit, it gives the best so far."""

    _NAME = "pegplan-opt"

    def __init__(self, **params: Any) -> None:
        super().__init__(**{**params, "minimize": "cost"})

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True


class _Run:
    """One problem's way to the planner and back."""

    _symbols: Symbols
    _costs: Costs

    def __init__(self, engine: str, problem: Any, options: dict[str, Any], deadline: float) -> None:
        self._engine, self._problem = engine, problem
        self._options, self._deadline = options, deadline
        self._doubts: list[str] = []

    def failure(self, status: Any, why: str) -> Any:
        logs = [LogMessage(LogLevel.INFO if status == Status.TIMEOUT else LogLevel.ERROR, why)]
        return PlanGenerationResult(status, None, self._engine, log_messages=logs)

    def solve(self) -> Any:
        _check_kind(self._problem.kind)
        self._symbols = Symbols(self._problem, self._tick)
        self._costs = Costs(self._problem, self._symbols)
        reply = self._ask(missing_is_free=False)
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
        unpriced = [step for step in _steps(proof) if self._costs.of(step) is None]
        if reply.plan is None and not unpriced:
            return self._result(proof, proof)
        if unpriced and (reply.plan is None or proof.cost < reply.cost):
            doubt = f"The cost of {self._instance(unpriced[0])} has no value"
            if reply.plan is None:
                raise InputError(f"{doubt}, and every plan has such a step.")
            self._doubts.append(f"{doubt}, and a plan with it may cost less.")
        return self._result(reply, proof)

    def _tick(self) -> None:
        if monotonic() >= self._deadline:
            raise TimeoutError

    def _ask(self, *, missing_is_free: bool) -> Reply:
        texts = pddl(self._problem, self._symbols, self._costs, missing_is_free=missing_is_free)
        left = max(self._deadline - monotonic(), _NO_TIME_LEFT)
        options: dict[str, Any] = {**self._options, "timeout": left}
        return solve_pddl(*texts, **options)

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
            steps = _steps(reply)
            plan = SequentialPlan(list(map(self._instance, steps)), self._problem.environment)
            cost = sum(self._costs.of(step) or 0 for step in steps)
        bound = self._lower_bound(proof)
        figures = {
            "cost": _plain(cost),
            "lower_bound": _plain(bound),
            "facts": reply.get("facts"),
            "actions": reply.get("actions"),
            "engine_internal_time": reply.seconds,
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
    if lacking := kind.features - set(_FEATURES):
        advice = ""
        if "UNDEFINED_INITIAL_SYMBOLIC" in lacking:
            advice = "; give every Boolean fluent a default_initial_value"
        raise InputError(f"pegplan does not support {', '.join(sorted(lacking))}{advice}")


def _steps(reply: Reply) -> list[list[str]]:
    return [step.strip("()").split() for step in reply.plan or []]


def _plain(number: Number | None) -> float | None:
    if number is None:
        return None
    return int(number) if number.denominator == 1 else float(number)


def _status(reply: Reply, *, is_optimal: bool) -> Any:
    if reply.status == "impossible" and not reply.get("unconfirmed"):
        return Status.UNSOLVABLE_PROVEN
    if reply.status == "unknown" and reply.stopped["kind"] in _STOPS:
        return _STOPS[reply.stopped["kind"]]
    if reply.plan is None:
        return Status.UNSOLVABLE_INCOMPLETELY
    return Status.SOLVED_OPTIMALLY if is_optimal else Status.SOLVED_SATISFICING
