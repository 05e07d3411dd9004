"""Ground tasks, maps of variables, functions as encoders, and comparisons."""

import runpy
import subprocess
import threading
from pathlib import Path

import pytest
from pysat.solvers import Solver

from pegplan import (
    GroundTask,
    InputError,
    SolverError,
    Task,
    compare,
    formula,
    ground,
    solve,
    solve_pddl,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
RIVER = EXAMPLES / "pddl" / "river" / "problem.pddl"
encode = runpy.run_path(str(EXAMPLES / "encoders" / "from_task.py"))["encode"]


def same(dimacs, task, steps):
    return dimacs


def never(dimacs, task, steps):
    return "p cnf 1 2\n1 0\n-1 0\n"


def door():
    task = Task("door")
    key, is_open, ready = task.fact("key"), task.fact("open"), task.derived_fact("ready")
    task.rule(ready, [key, ~is_open])
    task.action("take cnf 1", adds=[key])
    task.action("unlock", when=[([ready], [is_open])], cost=2)
    task.goal([is_open])
    return task


def test_every_problem_has_a_ground_task():
    assert len(ground(goal=[23])["facts"]) == 37
    assert ground(pegs=2)["goal_at_most"]["count"] == 2
    assert len(ground(domain="queens", n=4)["goal_one_of"]) == 8
    assert ground(domain="pddl", problem_file=RIVER)["actions"]
    task = door().ground()
    assert task.keys() == GroundTask.__annotations__.keys()
    assert (task["derived"], task["rules"]) == ([3], [[[1, -2], 3]])
    unlock = {"name": "unlock", "needs": [], "adds": [], "deletes": [], "when": [[[3], 2]]}
    assert task["actions"][1] == unlock | {"cost": 2}
    with pytest.raises(InputError, match="takes no key"):
        ground(goal=[23], steps=2)


def test_a_formula_maps_its_variables():
    cnf = door().formula(steps=2, encoding="sequential", seed=4)
    with Solver(bootstrap_with=cnf.clauses) as solver:
        assert solver.solve()
        model = set(solver.get_model())
    taken = [timed for variable, timed in cnf.actions.items() if variable in model]
    assert taken == [(1, "take cnf 1"), (2, "unlock")]
    assert [cnf.facts[step, "open"] in model for step in range(3)] == [False, False, True]
    assert formula(goal=[23]).facts[0, "peg-35"] is True


@pytest.mark.parametrize("encoder", [same, encode])
def test_a_function_encodes_every_domain(encoder):
    assert solve(goal=[23], encoder=encoder).final == [23]
    assert solve(puzzle="cross", goal=[14], encoder=encoder).status == "impossible"
    assert solve(domain="queens", n=4, place=[(1, 2)], encoder=encoder).columns == [2, 4, 1, 3]
    assert solve(domain="hanoi", disks=2, encoder=encoder).length == "3"
    assert solve_pddl(None, RIVER, encoding="sequential", encoder=encoder).length == 7
    assert door().solve(encoder=encoder, minimize="cost").plan == ["take cnf 1", "unlock"]


def test_it_is_called_for_each_horizon_on_the_callers_thread():
    calls = []

    def spy(dimacs, task, steps):
        calls.append((steps, task["name"], threading.current_thread()))
        return dimacs

    assert solve(domain="hanoi", disks=1, encoder=spy).horizon == 1
    assert calls == [(steps, "hanoi", threading.current_thread()) for steps in (0, 1)]


def test_a_wrong_function_gives_no_verdict():
    with pytest.raises(SolverError, match="the encoder `never` is wrong"):
        solve(goal=[23], encoder=never, trust_solver=True)
    with pytest.raises(SolverError, match="bad formula"):
        door().solve(encoder=lambda *_: "hello")
    with pytest.raises(TypeError, match="returned NoneType"):
        solve(goal=[23], encoder=lambda *_: None)
    with pytest.raises(ZeroDivisionError):
        solve(goal=[23], encoder=lambda *_: 1 / 0)


def test_ctrl_c_ends_a_function_that_never_returns(ctrl_c_soon):
    def endless(*_):
        ctrl_c_soon()
        while True:
            pass

    with pytest.raises(KeyboardInterrupt):
        solve(goal=[23], encoder=endless)
    with pytest.raises(KeyboardInterrupt):
        compare(encoders=[endless])


def test_an_encoder_is_never_a_command_nor_ignored():
    for keys, words in [
        ({"encoder": "cat"}, "cannot name a command"),
        ({"encoder": same, "engine": "greedy"}, "needs the sat engine"),
        ({"encoder": same, "ask": "jumps"}, "takes no key"),
        ({"encoder": same, "domain": "queens", "n": 4, "ask": "count"}, "cannot list or count"),
    ]:
        with pytest.raises(InputError, match=words):
            solve(**keys)


def test_a_comparison_takes_functions_and_commands():
    problems = [{"id": "cross", "puzzle": "cross"}, {"domain": "hanoi", "disks": 2}]
    found = compare(
        problems,
        encodings="sequential",
        encoders=[None, encode, "cat"],
        solvers="batsat",
        repeats=2,
        max_conflicts=10_000,
    )
    lines = [(line["label"], line["solved"]) for line in found.summary]
    assert lines == [("sequential", 4), ("encode", 4), ("cat", 4)]
    assert found.summary[0]["clauses"] != found.summary[1]["clauses"]
    assert (found.measure, found.table.split()[0]) == ("conflicts", "line")
    assert compare(RIVER, engines=["greedy"], timeout=20).runs[0]["timeout"] == 20


def test_a_comparison_warns_of_a_wrong_encoder_and_refuses_bad_input():
    with pytest.warns(UserWarning, match="the encoder `never` is wrong"):
        found = compare({"goal": [23]}, encodings="chained", encoders=never)
    assert [run["status"] for run in found.runs] == ["error"]
    for suite, keys, words in [
        ("nothing", {}, "no suite"),
        (["quick", {"goal": [23]}], {}, "or else problems"),
        ("quick", {"encoders": [same, same]}, "two are named same"),
        ("quick", {"repeats": 0}, "repeats"),
        ("quick", {"jobs": 2}, "takes no key"),
    ]:
        with pytest.raises(InputError, match=words):
            compare(suite, **keys)


def test_a_comparison_leaves_the_callers_children_alone():
    with subprocess.Popen(["sh", "-c", "exit 7"]) as child:
        compare({"puzzle": "cross"}, encoders=["cat"])
        assert child.wait() == 7
