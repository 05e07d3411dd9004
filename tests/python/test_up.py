"""The engines for unified-planning, through the real library."""

import functools
import io
import itertools
import threading
from fractions import Fraction
from pathlib import Path

import pytest
from unified_planning import shortcuts as up
from unified_planning.engines import OptimalityGuarantee
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.exceptions import UPNoSuitableEngineAvailableException
from unified_planning.io import PDDLReader
from unified_planning.plans import SequentialPlan
from unified_planning.test.examples import get_example_problems

import pegplan.up
from pegplan import InputError, _up_run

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
        is_sequential = isinstance(result.plan, SequentialPlan)
        judge = "sequential_plan_validator" if is_sequential else "up_time_triggered_validator"
        with up.PlanValidator(name=judge) as validator:
            assert validator.validate(problem, result.plan)
    return result


def trip(costs, default=0, names=("Home", "and", "St. Ives")):
    """From the first town to the last, by roads that have these costs, or `None` for none."""
    town = up.UserType("Town")
    towns = [up.Object(name, town) for name in names]
    at, road = up.Fluent("at", place=town), up.Fluent("road", a=town, b=town)
    toll = up.Fluent("toll", up.RealType(), a=town, b=town)
    drive = up.InstantaneousAction("Drive", a=town, b=town)
    drive.add_precondition(up.And(at(drive.a), road(drive.a, drive.b)))
    drive.add_effect(at(drive.a), False)
    drive.add_effect(at(drive.b), True)
    problem = up.Problem("trip")
    problem.add_fluent(at, default_initial_value=False)
    problem.add_fluent(road, default_initial_value=False)
    problem.add_fluent(toll, default_initial_value=default)
    problem.add_action(drive)
    problem.add_objects(towns)
    for (a, b), cost in costs.items():
        problem.set_initial_value(road(towns[a], towns[b]), True)
        if cost is not None:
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
    result = solved(problem, "pegplan-opt")
    assert (result.status, len(result.plan.actions)) == (Status.SOLVED_OPTIMALLY, 1)


def log_of(result):
    return " ".join(entry.message for entry in result.log_messages)


def test_fractions_are_exact_however_fine():
    tiny = Fraction(1, 3 * 10**10)
    problem = trip({(0, 1): Fraction(4, 3), (1, 2): Fraction(5, 3) - tiny, (0, 2): 3})
    result = solved(problem, "pegplan-opt")
    assert (result.status, len(result.plan.actions)) == (Status.SOLVED_OPTIMALLY, 2)

    problem = trip({(0, 1): 1, (1, 2): 2 - tiny**2, (0, 2): 3 + tiny**2})
    result = solved(problem, "pegplan-opt")
    assert (result.status, len(result.plan.actions)) == (Status.SOLVED_OPTIMALLY, 2)


# The validator doubts any problem with an undefined value, even one that the plan never reads.
@pytest.mark.filterwarnings("ignore:We cannot establish whether sequential", "ignore:The Grounder")
def test_a_missing_cost_supports_no_verdict():
    def result_of(costs):
        return solved(trip(costs, default=None), "pegplan-opt")

    result = result_of({(0, 1): None, (1, 2): 1, (0, 2): 30})
    assert result.status == Status.SOLVED_SATISFICING
    assert (result.metrics["cost"], result.metrics["lower_bound"]) == ("30", "1")
    assert "Drive(Home, and) has no value" in log_of(result)

    result = result_of({(0, 1): None, (1, 2): 1})
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "Drive(Home, and) has no value" in log_of(result)

    # These hold whatever the missing cost is.
    assert result_of({(0, 1): None, (1, 2): 5, (0, 2): 3}).status == Status.SOLVED_OPTIMALLY
    assert result_of({(0, 1): None}).status == Status.UNSOLVABLE_PROVEN


def test_an_action_with_no_cost_or_a_division_by_zero_is_a_missing_cost():
    problem = trip({(0, 2): 0})
    drive = problem.action("Drive")
    for costs in {}, {drive: 1 / problem.fluent("toll")(drive.a, drive.b)}:
        problem.clear_quality_metrics()
        problem.add_quality_metric(up.MinimizeActionCosts(costs))
        result = solved(problem)
        assert result.status == Status.UNSUPPORTED_PROBLEM
        assert "Drive(Home, St. Ives) has no value" in log_of(result)


def test_a_negative_cost_counts_and_a_second_metric_is_never_called_optimal():
    result = solved(trip({(0, 1): 2, (1, 2): -5, (0, 2): 1}), "pegplan-opt")
    assert (result.status, result.metrics["cost"]) == (Status.SOLVED_OPTIMALLY, "-3")
    # No road has this toll.
    problem = trip({(0, 2): 1}, default=-1)
    assert solved(problem, "pegplan-opt").status == Status.SOLVED_OPTIMALLY

    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    assert pegplan.up.OptimalPlanner().solve(problem).status == Status.SOLVED_SATISFICING


def test_the_factory_chooses_by_kind_and_guarantee():
    problem = trip({(0, 2): 1})
    for guarantee, name in (None, "pegplan"), (OptimalityGuarantee.SOLVED_OPTIMALLY, "pegplan-opt"):
        with up.OneshotPlanner(problem_kind=problem.kind, optimality_guarantee=guarantee) as found:
            assert found.name == name

    problem.clear_quality_metrics()
    problem.add_action(up.InstantaneousAction("wait", hours=up.RealType()))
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


def test_an_assignment_that_is_always_false():
    problem = up.Problem()
    lamp = problem.add_fluent("lamp", default_initial_value=True)
    smash = up.InstantaneousAction("smash")
    smash.add_effect(lamp, up.And(lamp, up.Not(lamp)))
    problem.add_action(smash)
    problem.add_goal(up.Not(lamp))
    assert len(solved(problem).plan.actions) == 1


def test_a_type_named_object_is_a_type_like_any_other():
    problem = up.Problem()
    thing, tool = up.UserType("Object"), up.UserType("Tool")
    problem.add_object("cup", thing)
    problem.add_object("saw", tool)
    held = problem.add_fluent("held", default_initial_value=False, x=thing)
    take = up.InstantaneousAction("take", x=thing)
    take.add_effect(held(take.x), True)
    problem.add_action(take)
    x = up.Variable("x", thing)
    problem.add_goal(up.Forall(held(x), x))
    assert [str(step) for step in solved(problem).plan.actions] == ["take(cup)"]


@pytest.mark.parametrize(
    ("quantifier", "holds", "status"),
    [(up.Forall, False, Status.SOLVED_SATISFICING), (up.Exists, True, Status.UNSOLVABLE_PROVEN)],
)
def test_a_quantifier_over_an_empty_type(quantifier, holds, status):
    problem = up.Problem()
    lamp = problem.add_fluent("lamp", default_initial_value=holds)
    problem.add_goal(quantifier(lamp, up.Variable("ghost", up.UserType("Ghost"))))
    assert solved(problem).status == status


def test_true_wins_over_false_in_a_relation_that_is_true_by_default():
    problem = trip({})
    home, away, _ = problem.all_objects
    clear = problem.add_fluent("clear", default_initial_value=True, a=home.type, b=home.type)
    swap = up.InstantaneousAction("swap", a=home.type)
    swap.add_effect(clear(home, swap.a), False)
    swap.add_effect(clear(swap.a, home), True)
    problem.add_action(swap)
    problem.clear_quality_metrics()
    for town, status in (away, Status.SOLVED_SATISFICING), (home, Status.UNSOLVABLE_PROVEN):
        problem.clear_goals()
        problem.add_goal(up.Not(clear(home, town)))
        assert solved(problem).status == status


def line(length):
    roads = {(town, town + 1): None for town in range(length - 1)}
    return trip(roads, default=2, names=[f"town {number}" for number in range(length)])


def test_defaults_are_neither_listed_nor_stored(monkeypatch):
    problem, sizes = line(400), []
    town, drive = problem.user_type("Town"), problem.action("Drive")
    safe = problem.add_fluent("safe", default_initial_value=True, a=town, b=town)
    drive.add_precondition(safe(drive.a, drive.b))
    drive.add_effect(safe(drive.b, drive.a), False)
    problem.clear_quality_metrics()
    toll = problem.fluent("toll")
    problem.add_quality_metric(up.MinimizeActionCosts({drive: toll(drive.a, drive.b)}))

    def measured(*texts, **options):
        sizes.append(sum(map(len, texts)))
        return pegplan.solve_pddl(*texts, **options)

    monkeypatch.setattr(_up_run, "solve_pddl", measured)
    result = pegplan.up.OptimalPlanner().solve(problem)
    assert (result.status, result.metrics["cost"]) == (Status.SOLVED_OPTIMALLY, "798")
    assert len(problem.explicit_initial_values) == 400
    assert sum(sizes) < 400 * 100


@pytest.mark.parametrize(("params", "timeout"), [({}, 50), ({"timeout": "50"}, None)])
def test_the_timeout_covers_the_handover(monkeypatch, params, timeout):
    problem, clock = line(100), itertools.count()
    for module in pegplan.up, _up_run:
        monkeypatch.setattr(module, "monotonic", lambda: next(clock))
    assert solved(problem, params=params, timeout=timeout).status == Status.TIMEOUT
    assert next(clock) == 51


def test_long_chains_are_solved_and_deep_nests_refused():
    problem = up.Problem()
    lamp = problem.add_fluent("lamp", default_initial_value=True)
    problem.add_goal(functools.reduce(up.And, [lamp] * 2000))
    assert solved(problem).status == Status.SOLVED_SATISFICING
    problem.add_goal(functools.reduce(up.Implies, [lamp] * 2000))
    assert solved(problem).status == Status.UNSUPPORTED_PROBLEM


def test_messages_have_the_users_names():
    assert "(at St. Ives)" in log_of(solved(trip({(0, 1): 1})))
    problem = trip({(0, 2): 1})
    problem.add_goal(problem.fluent("at")(up.Object("Atlantis", problem.user_type("Town"))))
    result = solved(problem)
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert log_of(result) == "the object Atlantis was not added to the problem"


def test_a_fluent_with_no_initial_value_is_not_taken_for_false():
    problem = up.Problem()
    problem.add_goal(problem.add_fluent("lamp"))
    with pytest.warns(UserWarning, match="cannot establish"):
        result = solved(problem)
    assert result.status == Status.UNSUPPORTED_PROBLEM
    assert "default_initial_value" in log_of(result)


@pytest.mark.filterwarnings("ignore:We cannot establish whether", "ignore:The Grounder")
def test_the_librarys_examples_are_solved_if_and_only_if_supported():
    count = 0
    for name, case in get_example_problems().items():
        planner = pegplan.up.Planner()
        if planner.supports(case.problem.kind):
            result = solved(case.problem)
            assert (result.plan is not None) == case.solvable, name
            assert not any(planner.validate(case.problem, it) for it in case.invalid_plans), name
            # The plan that comes with this one misses its goal.
            for plan in case.valid_plans if name != "basic_undef_numeric" else []:
                assert planner.validate(case.problem, plan).status.name != "INVALID", name
            count += 1
        else:
            planner.skip_checks = True
            assert planner.solve(case.problem).status == Status.UNSUPPORTED_PROBLEM, name
    assert count >= 45


def detour(problem, *places):
    drive, towns = problem.action("Drive"), problem.all_objects
    return SequentialPlan([drive(towns[a], towns[b]) for a, b in zip(places, places[1:])])


@pytest.mark.parametrize("name", ["pegplan", "pegplan-opt"])
def test_an_anytime_planner_gives_ever_cheaper_plans_from_a_warm_start(name):
    problem = trip({(0, 1): Fraction(3, 2), (1, 2): 1, (0, 2): 3, (1, 0): 5})
    with up.AnytimePlanner(name=name) as planner:
        *better, last = planner.get_solutions(problem, warm_start_plan=detour(problem, 0, 1, 0, 2))
    costs = [float(result.metrics["cost"]) for result in better]
    assert {result.status for result in better} == {Status.INTERMEDIATE}
    assert (costs[0], costs[-1], costs) == (9.5, 2.5, sorted(set(costs), reverse=True))
    assert (last.status, last.plan) == (Status.SOLVED_OPTIMALLY, detour(problem, 0, 1, 2))


def test_leaving_the_solutions_ends_a_search_that_has_no_timeout():
    problem, before = example("warehouse"), threading.active_count()
    with up.AnytimePlanner(name="pegplan") as planner:
        solutions = planner.get_solutions(problem)
        assert next(solutions).status == Status.INTERMEDIATE
        solutions.close()
    assert threading.active_count() == before


def test_a_warm_start_is_the_answer_unless_it_is_no_plan():
    problem = trip({(0, 1): 1, (1, 2): 1, (0, 2): 3})
    assert solved(problem, warm_start_plan=detour(problem, 0, 2)).metrics["cost"] == "3"
    exact = solved(problem, params={"engine": "exact"}, warm_start_plan=detour(problem, 0, 2))
    assert exact.metrics["cost"] == "2"
    result = solved(problem, "pegplan-opt", warm_start_plan=detour(problem, 1, 2))
    assert result.metrics["cost"] == "2"
    assert "not used. Step 1, (Drive and St. Ives), fails" in result.log_messages[1].message


@pytest.mark.parametrize("places", [(0, 1, 2), (0, 2), (0, 1), (0, 1, 0, 2), (1, 2), (0,)])
def test_the_validator_agrees_with_the_librarys(places):
    problem = trip({(0, 1): Fraction(1, 3), (1, 2): 1, (0, 2): 3})
    plan, verdicts = detour(problem, *places), []
    for name in "pegplan", "sequential_plan_validator":
        with up.PlanValidator(name=name) as validator:
            it = validator.validate(problem, plan)
        verdicts.append((it.status, it.reason, it.inapplicable_action, it.metric_evaluations))
    assert verdicts[0] == verdicts[1]
