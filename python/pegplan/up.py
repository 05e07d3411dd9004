"""One-shot planners for unified-planning, which `pip install '.[up]'` brings.

After `register()`, they are `OneshotPlanner(name="pegplan")` and `name="pegplan-opt"`.
"""

from __future__ import annotations

import copy
import time
import warnings
from fractions import Fraction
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
from unified_planning.exceptions import UPException
from unified_planning.io import PDDLWriter
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

from . import InputError, Reply, SolverError, Task, solve_pddl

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
        began = time.monotonic()
        if heuristic is not None:
            warnings.warn(f"{self.name} does not use a custom heuristic", stacklevel=3)
        if any(goal.simplify().is_false() for goal in problem.goals):
            return self._without_plan(Status.UNSOLVABLE_PROVEN, "The goal can never hold.")
        try:
            writer = _writer(problem)
            texts = writer.get_domain(), writer.get_problem()
            options: dict[str, Any] = {"timeout": 0, **self._params}
            if timeout is not None:
                options["timeout"] = max(timeout - (time.monotonic() - began), _NO_TIME_LEFT)
            reply = solve_pddl(*texts, **options)
        except (InputError, UPException) as error:
            return self._without_plan(Status.UNSUPPORTED_PROBLEM, str(error))
        except SolverError as error:
            return self._without_plan(Status.INTERNAL_ERROR, str(error))
        message = reply.get("message") or f"Found a plan of cost {reply.cost}."
        if output_stream is not None:
            print(message, file=output_stream)
        figures = {key: reply.get(key) for key in ("cost", "lower_bound", "facts", "actions")}
        figures["engine_internal_time"] = reply.seconds
        return PlanGenerationResult(
            _status(reply, problem),
            None if reply.plan is None else _plan(reply.plan, problem, writer),
            self.name,
            metrics={key: str(value) for key, value in figures.items() if value is not None},
            log_messages=[LogMessage(LogLevel.INFO, message)],
        )

    def _without_plan(self, status: Any, why: str) -> Any:
        level = LogLevel.INFO if status == Status.UNSOLVABLE_PROVEN else LogLevel.ERROR
        logs = [LogMessage(level, why)]
        return PlanGenerationResult(status, None, self.name, log_messages=logs)


class OptimalPlanner(Planner):
    """Finds the cheapest plan, and proves it so. At a limit, it gives the best so far."""

    _NAME = "pegplan-opt"

    def __init__(self, **params: Any) -> None:
        super().__init__(**{**params, "minimize": "cost"})

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True


def _writer(problem: Any) -> Any:
    """The library's PDDL writer, kept from two things that it gets wrong."""
    for action in problem.instantaneous_actions:
        for effect in action.effects:
            # It would be written as making the fluent true.
            if not effect.value.is_false() and effect.value.simplify().is_false():
                raise InputError(f"{action.name} assigns {effect.value}; assign False instead")
    # It cannot write a goal that is constant, and add_goal() drops one that is true.
    writable = copy.copy(problem)
    writable.clear_goals()
    for goal in problem.goals:
        writable.add_goal(goal.simplify())
    return PDDLWriter(writable, rewrite_bool_assignments=True)


def _status(reply: Reply, problem: Any) -> Any:
    if reply.status == "impossible":
        return Status.UNSOLVABLE_PROVEN
    if reply.status == "unknown":
        otherwise = Status.SOLVED_SATISFICING if reply.plan else Status.UNSOLVABLE_INCOMPLETELY
        return _STOPS.get(reply.stopped["kind"], otherwise)
    is_optimal = reply.optimal and problem.quality_metrics and _costs_are_exact(problem)
    return Status.SOLVED_OPTIMALLY if is_optimal else Status.SOLVED_SATISFICING


def _costs_are_exact(problem: Any) -> bool:
    """PDDL is written with ten digits, and the cheapest by rounded costs may not be cheapest."""
    [metric] = problem.quality_metrics
    if not metric.is_minimize_action_costs():
        return True
    terms = [metric.get_action_cost(action).simplify() for action in problem.actions]
    terms += [*problem.explicit_initial_values.values(), *problem.fluents_defaults.values()]
    while terms:
        term = terms.pop()
        terms += term.args
        if term.is_real_constant():
            value = term.constant_value()
            if Fraction(f"{float(value):.10g}") != value:
                return False
    return True


def _plan(steps: list[str], problem: Any, writer: Any) -> Any:
    actions = []
    for step in steps:
        action, *objects = map(writer.get_item_named, step.strip("()").split())
        actions.append(ActionInstance(action, objects))
    return SequentialPlan(actions, problem.environment)
