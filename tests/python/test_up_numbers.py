"""Numbers and time in unified-planning, beyond the library's own examples."""

from fractions import Fraction

import pytest
from unified_planning import shortcuts as up
from unified_planning.engines import PlanGenerationResultStatus as Status

from pegplan.up import OptimalPlanner, Planner


def counter(kind, start=0):
    problem, step = up.Problem(), up.InstantaneousAction("step")
    level = problem.add_fluent("level", kind, default_initial_value=start)
    step.add_increase_effect(level, 2)
    problem.add_action(step)
    return problem, level


@pytest.mark.parametrize(
    ("most", "status"), [(6, Status.SOLVED_SATISFICING), (5, Status.UNSOLVABLE_PROVEN)]
)
def test_a_fluent_keeps_to_its_bounds(most, status):
    problem, level = counter(up.IntType(0, most))
    problem.add_goal(up.GE(level, 5))
    assert Planner().solve(problem, timeout=30).status == status


def test_a_final_value_is_maximised_and_a_cost_may_depend_on_the_state():
    problem, level = counter(up.IntType(0, 7))
    problem.add_quality_metric(up.MaximizeExpressionOnFinalState(level))
    result = OptimalPlanner().solve(problem, timeout=30)
    assert (result.status, result.metrics["cost"]) == (Status.SOLVED_OPTIMALLY, "6")

    problem.clear_quality_metrics()
    problem.add_goal(up.Equals(level, 6))
    problem.add_quality_metric(up.MinimizeActionCosts({problem.action("step"): level + 1}))
    result = OptimalPlanner().solve(problem, timeout=30)
    assert (result.status, result.metrics["cost"]) == (Status.SOLVED_OPTIMALLY, "9")


def test_a_duration_comes_back_exact():
    problem, bake = up.Problem(), up.DurativeAction("bake")
    done = problem.add_fluent("done", default_initial_value=False)
    bake.set_fixed_duration(Fraction(1, 3))
    bake.add_effect(up.EndTiming(), done, True)
    problem.add_action(bake)
    problem.add_goal(done)
    [(start, _, duration)] = Planner().solve(problem).plan.timed_actions
    assert (start, duration) == (0, Fraction(1, 3))
    assert not OptimalPlanner.supports(problem.kind)
