"""Better plans, and more of them."""

import threading
from pathlib import Path

import pytest

import pegplan

WAREHOUSE = Path(__file__).parents[2] / "examples" / "pddl" / "warehouse" / "problem.pddl"


def door():
    task = pegplan.Task()
    is_open = task.fact("open")
    for name, cost in ("unlock", 1), ("pick", 4), ("break", 9):
        task.action(name, needs=[~is_open], adds=[is_open], cost=cost)
    task.goal([is_open])
    return task


def test_each_better_plan_is_told_on_the_callers_thread():
    told = []
    reply = door().solve(
        improve=True,
        from_=["break"],
        on_plan=lambda found: told.append((found.plan, found.cost, threading.get_ident())),
    )
    me = threading.get_ident()
    assert (told[0], told[-1]) == ((["break"], 9, me), (["unlock"], 1, me))
    assert (reply.cost, reply.optimal, reply.lower_bound) == (1, True, 1)


def test_a_task_lists_its_plans_within_a_cost():
    listed = door().solve(plans=5, max_cost=8.5, minimize="cost").plans
    assert listed == [{"plan": ["unlock"], "cost": 1}, {"plan": ["pick"], "cost": 4}]
    assert door().solve(max_cost=0).reason == {"kind": "max-cost"}
    with pytest.raises(pegplan.InputError, match="no action 'kick'"):
        door().solve(improve=True, from_=["kick"])


def test_an_event_ends_the_search_and_keeps_the_best_plan():
    enough = threading.Event()
    reply = pegplan.solve_pddl(
        None, WAREHOUSE, improve=True, timeout=0, cancel=enough, on_plan=lambda _: enough.set()
    )
    assert (reply.status, reply.stopped) == ("unknown", {"kind": "cancelled"})
    assert pegplan.solve_pddl(None, WAREHOUSE, check=reply.plan).cost == reply.cost


def test_what_the_callback_raises_ends_the_search():
    with pytest.raises(ZeroDivisionError):
        pegplan.solve_pddl(None, WAREHOUSE, improve=True, timeout=0, on_plan=lambda _: 1 / 0)
