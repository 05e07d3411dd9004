"""Engines for unified-planning, which `pip install '.[up]'` brings.

After `register()`, "pegplan" and "pegplan-opt" are each a `OneshotPlanner`, an `AnytimePlanner` and
a `PlanValidator`.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO, Any

from unified_planning.engines import AnytimeGuarantee, Engine, OptimalityGuarantee
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import (
    AnytimePlannerMixin,
    OneshotPlannerMixin,
    PlanValidatorMixin,
)
from unified_planning.environment import get_environment
from unified_planning.model import ProblemKind
from unified_planning.plans import PlanKind

from . import InputError, Task
from ._up_run import FEATURES, TEMPORAL_FEATURES, Run, minimizes

__all__ = ["OptimalPlanner", "Planner", "register"]

_KIND_VERSION = 3


def register(environment: Any = None) -> None:
    """Adds "pegplan" and "pegplan-opt" to an environment's factory, by default the global one."""
    factory = get_environment(environment).factory
    for planner in Planner, OptimalPlanner:
        if planner._NAME not in factory.engines:
            factory.add_engine(planner._NAME, __name__, planner.__name__)


class Planner(Engine, OneshotPlannerMixin, AnytimePlannerMixin, PlanValidatorMixin):
    """Finds a plan as soon as it can, or proves that there is none.

    As an anytime planner, it then goes on to cheaper plans.

    Its `params` are the options of `solve_pddl`, such as `engine`, `memory` and `threads`.
    """

    _NAME = "pegplan"

    def __init__(self, **params: Any) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        AnytimePlannerMixin.__init__(self)
        # A bad option is refused now, so that it is never taken for an unsupported problem.
        Task().solve(**{key: it for key, it in params.items() if key != "epsilon"})
        # The planner sees other names, and a result holds one plan.
        if unfit := params.keys() & {"from", "from_", "max_cost", "plans", "on_plan", "cancel"}:
            raise InputError(f"{min(unfit)}: this is no option of the engine")
        self._params = params

    @property
    def name(self) -> str:
        return self._NAME

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(FEATURES + TEMPORAL_FEATURES, version=_KIND_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= Planner.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return bool(optimality_guarantee == OptimalityGuarantee.SATISFICING)

    @staticmethod
    def ensures(anytime_guarantee: Any) -> bool:
        return bool(anytime_guarantee == AnytimeGuarantee.INCREASING_QUALITY)

    @staticmethod
    def supports_plan(plan_kind: Any) -> bool:
        return bool(plan_kind in (PlanKind.SEQUENTIAL_PLAN, PlanKind.TIME_TRIGGERED_PLAN))

    def _run(self, problem: Any, timeout: float | None, **options: Any) -> Run:
        if timeout is None:
            timeout = float(self._params.get("timeout") or 0) or math.inf
        return Run(self.name, problem, {**self._params, **options}, monotonic() + timeout)

    def _solve_with_params(
        self,
        problem: Any,
        heuristic: object = None,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        warm_start_plan: Any = None,
        **others: object,
    ) -> Any:
        for name in ["a custom heuristic"] * (heuristic is not None) + list(others):
            warnings.warn(f"{self.name} does not use {name}", stacklevel=3)
        return _logged(self._run(problem, timeout).solve(warm_start_plan), output_stream)

    def _get_solutions_with_params(
        self,
        problem: Any,
        timeout: float | None = None,
        output_stream: IO[str] | None = None,
        warm_start_plan: Any = None,
        **others: object,
    ) -> Iterator[Any]:
        for name in others:
            warnings.warn(f"{self.name} does not use {name}", stacklevel=3)
        run = self._run(problem, timeout, improve=not minimizes(self._params))
        results: SimpleQueue[Any] = SimpleQueue()

        def search() -> None:
            try:
                results.put(run.solve(warm_start_plan, results.put))
            except BaseException as error:
                results.put(error)

        # The search goes on while the caller looks at a plan.
        thread = Thread(target=search, daemon=True)
        thread.start()
        try:
            while not isinstance(result := results.get(), BaseException):
                yield _logged(result, output_stream)
                if result.status != Status.INTERMEDIATE:
                    return
            raise result
        finally:
            run.cancel.set()
            thread.join()

    # The library's older names, which it still demands.
    _solve = _solve_with_params
    _get_solutions = _get_solutions_with_params

    def _validate(self, problem: Any, plan: Any) -> Any:
        return self._run(problem, math.inf).validate(plan)


class OptimalPlanner(Planner):
    """Finds the cheapest plan, and proves it so. At a limit, it gives the best so far."""

    _NAME = "pegplan-opt"

    def __init__(self, **params: Any) -> None:
        super().__init__(**{**params, "minimize": "cost"})

    @staticmethod
    def supported_kind() -> Any:
        return ProblemKind(FEATURES, version=_KIND_VERSION)

    @staticmethod
    def supports(problem_kind: Any) -> bool:
        return bool(problem_kind <= OptimalPlanner.supported_kind())

    @staticmethod
    def satisfies(optimality_guarantee: Any) -> bool:
        return True


def _logged(result: Any, stream: IO[str] | None) -> Any:
    if stream is not None:
        for entry in result.log_messages:
            print(entry.message, file=stream)
    return result
