"""Puzzles that are posed in Python."""

import pickle

import pytest

from pegplan import InputError, Task


def roads(*costs):
    """A chain of cheap roads from the first town to the last, and one dear road beside it."""
    task = Task("roads")
    towns = [task.fact(f"at {town}", at_start=town == 0) for town in range(len(costs) + 1)]
    for town, cost in enumerate(costs):
        here, there = towns[town : town + 2]
        task.action(f"leave {town}", needs=[here], adds=[there], deletes=[here], cost=cost)
    task.action("fly", needs=towns[:1], adds=towns[-1:], deletes=towns[:1], cost=10)
    task.at_most_one(towns)
    task.goal(towns[-1:])
    return task, towns


@pytest.mark.parametrize("engine", ["auto", "greedy", "sat"])
def test_the_cheapest_plan_is_proved(engine):
    task, _ = roads(2, 0, 3)
    reply = pickle.loads(pickle.dumps(task)).solve(engine=engine, minimize="cost")
    assert reply.plan == ["leave 0", "leave 1", "leave 2"]
    assert (reply.status, reply.length, reply.cost, reply.optimal) == ("solved", 3, 5, True)


def test_impossible_has_a_reason_and_a_limit_has_none():
    task, towns = roads(1, 1)
    unknown = task.solve(engine="sat", steps=0)
    assert (unknown.status, unknown.reason, unknown.plan) == ("unknown", None, None)
    task.goal([towns[1]])
    reply = task.solve()
    assert (reply.status, reply.plan) == ("impossible", None)
    assert reply.reason["kind"]
    assert reply.message.startswith("No plan.")


def test_conditional_effects_and_derived_facts():
    task = Task()
    lamps = [task.fact(f"lamp {number}", at_start=number < 2) for number in range(3)]
    for number in range(2):
        pair = lamps[number : number + 2]
        toggles = [([state], [~state]) for lamp in pair for state in (lamp, ~lamp)]
        task.action(f"press {number}", when=toggles)
    is_lit = task.derived_fact("lit")
    for lamp in lamps:
        task.rule(is_lit, [lamp])
    task.goal([~is_lit])
    assert task.solve(engine="exact").plan == ["press 0"]
    assert repr(~~is_lit) == "Fact('lit')"
    assert len({is_lit, ~~is_lit, ~is_lit}) == 2


def test_a_slip_is_refused_where_it_is_made():
    task, towns = roads(1)
    foreign = Task().fact("elsewhere")
    for slip, words in [
        (lambda: task.action("fly"), "already an action"),
        (lambda: task.action("two\nlines"), "no name"),
        (lambda: task.action("a", needs=[foreign]), "needs: Fact.* is not a fact of this task"),
        (lambda: task.action("a", adds=["at 0"]), "adds: 'at 0' is not a fact"),
        (lambda: task.action("a", deletes=[~towns[0]]), "cannot be negated"),
        (lambda: task.action("a", when=towns), "give pairs"),
        (lambda: task.action("a", cost=1.5), "cost is 1.5"),
        (lambda: task.action("a", cost=-1), "cost is -1"),
        (lambda: task.goal(towns[0]), "give a list"),
        (lambda: task.solve(board="french"), "no key 'board'"),
    ]:
        with pytest.raises(InputError, match=words):
            slip()
    with pytest.raises(TypeError, match="~fact"):
        task.goal([not towns[0]])
    assert task.solve().status == "solved"

    task.action("split", adds=towns)
    with pytest.raises(InputError, match="'split' may make a second fact true"):
        task.solve()


@pytest.mark.parametrize("engine", ["auto", "sat"])
def test_arithmetic_on_fluents_is_exact(engine):
    task = Task()
    level, lit = task.fluent("level", 1), task.fact("lit")
    task.action("drip", needs=[level > 0], updates=[level.decrease(0.1, when=[~lit])])
    task.goal([(1 - level) * 10 / 3 == 1])
    assert task.solve(engine=engine).plan == ["drip"] * 3


def test_a_number_that_falls_short_is_a_proof_and_a_stranger_is_refused():
    task = Task()
    fuel = task.fluent("fuel", 3)
    task.action("top up", needs=[fuel < 5], updates=[fuel.increase(1)])
    task.goal([fuel >= 9])
    assert task.solve().status == "impossible"
    for wrong in Task().fluent("other"), "much", float("nan"):
        with pytest.raises(InputError):
            fuel.assign(wrong)
