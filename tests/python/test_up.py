"""The engines for unified-planning, through the real library."""

import io
from fractions import Fraction
from pathlib import Path

import pytest
from unified_planning import shortcuts as up
from unified_planning.engines import OptimalityGuarantee
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.exceptions import UPNoSuitableEngineAvailableException
from unified_planning.io import PDDLReader

import pegplan.up
from pegplan import InputError

EXAMPLES = Path(__file__).parents[2] / "examples" / "pddl"

# The library's PDDL reader uses names that its parser has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(autouse=True)
def _registered():
    pegplan.up.register()


def example(folder, name="problem"):
    paths = (str(EXAMPLES / folder / f"{stem}.pddl") for stem in ("domain", name))
    return PDDLReader().parse_problem(*paths)


def solved(problem, name="pegplan", params=None, **options):
    """The result, whose plan has passed the library's own validator."""
    with up.OneshotPlanner(name=name, params=params or {}) as planner:
        result = planner.solve(problem, **options)
    if result.plan is not None:
        with up.PlanValidator(name="sequential_plan_validator") as validator:
            assert validator.validate(problem, result.plan)
    return result


def trip(costs):
    """From the first town to the last, by roads that have these costs."""
    town = up.UserType("Town")
    towns = [up.Object(name, town) for name in ("Home", "and", "St. Ives")]
    at, road = up.Fluent("at", place=town), up.Fluent("road", a=town, b=town)
    toll = up.Fluent("toll", up.RealType(), a=town, b=town)
    drive = up.InstantaneousAction("Drive", a=town, b=town)
    drive.add_precondition(up.And(at(drive.a), road(drive.a, drive.b)))
    drive.add_effect(at(drive.a), False)
    drive.add_effect(at(drive.b), True)
    problem = up.Problem("trip")
    problem.add_fluent(at, default_initial_value=False)
    problem.add_fluent(road, default_initial_value=False)
    problem.add_fluent(toll, default_initial_value=0)
    problem.add_action(drive)
    problem.add_objects(towns)
    for (a, b), cost in costs.items():
        problem.set_initial_value(road(towns[a], towns[b]), True)
        problem.set_initial_value(toll(towns[a], towns[b]), cost)
    problem.set_initial_value(at(towns[0]), True)
    problem.add_goal(at(towns[-1]))
    problem.add_quality_metric(up.MinimizeActionCosts({drive: toll(drive.a, drive.b)}))
    return problem


@pytest.mark.parametrize("folder", ["lights-out", "hanoi"])
def test_conditional_effects_and_quantifiers_are_planned_for(folder):
    log = io.StringIO()
    result = solved(example(folder), output_stream=log)
    assert (result.status, result.engine_name) == (Status.SOLVED_SATISFICING, "pegplan")
    assert log.getvalue() == f"Found a plan of cost {len(result.plan.actions)}.\n"


def test_the_cheapest_plan_is_not_the_shortest():
    problem = trip({(0, 1): Fraction(3, 2), (1, 2): 1, (0, 2): 3})
    result = solved(problem, "pegplan-opt")
    assert (result.status, result.metrics["cost"]) == (Status.SOLVED_OPTIMALLY, "2.5")
    assert [str(step) for step in result.plan.actions] == [
        "Drive(Home, and)",
        "Drive(and, St. Ives)",
    ]

    problem.clear_quality_metrics()
    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    with up.OneshotPlanner(name="pegplan-opt") as planner:
        # With no cost to use them, the tolls are numeric fluents to the library.
        planner.skip_checks = True
        result = planner.solve(problem)
    assert (result.status, len(result.plan.actions)) == (Status.SOLVED_OPTIMALLY, 1)


@pytest.mark.filterwarnings("ignore:The PDDL printer")
def test_rounded_costs_are_not_called_optimal():
    problem = trip({(0, 1): Fraction(4, 3), (1, 2): Fraction(5, 3), (0, 2): 4})
    assert solved(problem, "pegplan-opt").status == Status.SOLVED_SATISFICING


def test_the_factory_chooses_by_kind_and_guarantee():
    problem = trip({(0, 2): 1})
    for guarantee, name in (None, "pegplan"), (OptimalityGuarantee.SOLVED_OPTIMALLY, "pegplan-opt"):
        with up.OneshotPlanner(problem_kind=problem.kind, optimality_guarantee=guarantee) as found:
            assert found.name == name

    problem.clear_quality_metrics()
    fuel = problem.add_fluent("fuel", up.IntType(), default_initial_value=1)
    problem.action("Drive").add_decrease_effect(fuel, 1)
    with pytest.raises(UPNoSuitableEngineAvailableException):
        up.OneshotPlanner(problem_kind=problem.kind)
    with pytest.warns(UserWarning, match="cannot establish"):
        assert solved(problem).status == Status.UNSUPPORTED_PROBLEM


def test_only_a_proof_is_unsolvable():
    assert solved(trip({(0, 1): 1})).status == Status.UNSOLVABLE_PROVEN
    problem = example("hanoi")
    assert solved(problem, timeout=0).status == Status.TIMEOUT
    assert solved(problem, params={"memory": "1K"}).status == Status.MEMOUT
    assert solved(problem, params={"steps": 1}).status == Status.UNSOLVABLE_INCOMPLETELY
    with pytest.raises(InputError, match="psychic"):
        solved(problem, params={"engine": "psychic"})


def test_assignments_and_goals_that_are_constant():
    problem = up.Problem()
    lamp = problem.add_fluent("lamp", default_initial_value=False)
    toggle = up.InstantaneousAction("toggle")
    toggle.add_effect(lamp, up.Not(lamp))
    problem.add_action(toggle)
    assert solved(problem).plan.actions == []
    problem.add_goal(up.Or(lamp, up.Not(lamp)))
    assert solved(problem).plan.actions == []
    assert len(problem.goals) == 1
    problem.add_goal(lamp)
    assert len(solved(problem).plan.actions) == 1
    problem.add_goal(up.And(lamp, up.Not(lamp)))
    assert solved(problem).status == Status.UNSOLVABLE_PROVEN


def test_an_assignment_that_would_be_written_wrongly_is_refused():
    problem = up.Problem()
    lamp = problem.add_fluent("lamp", default_initial_value=True)
    smash = up.InstantaneousAction("smash")
    smash.add_effect(lamp, up.And(lamp, up.Not(lamp)))
    problem.add_action(smash)
    problem.add_goal(up.Not(lamp))
    assert solved(problem).status == Status.UNSUPPORTED_PROBLEM
