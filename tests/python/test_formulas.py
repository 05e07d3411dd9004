"""Formulas, solved by the real PySAT."""

import pickle
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from pegplan import InputError, LimitReached, SolverError, Task, formula

EXAMPLES = Path(__file__).parents[2] / "examples" / "pddl"


def model_of(clauses, name="glucose4"):
    with Solver(name=name, bootstrap_with=clauses) as solver:
        solver.solve()
        return solver.get_model()


def answer(cnf, name="glucose4"):
    return cnf.decode(model_of(cnf.clauses, name))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("sequential", "minisat22"),
        ("classical", "glucose4"),
        ("parallel", "cadical153"),
        ("chained", "cadical195"),
        ("exists", "glucose3"),
    ],
)
def test_a_complete_formula_decides(encoding, name):
    for goal, status in ([23], "solved"), ([51], "impossible"), ([35, 45, 34, 44], "solved"):
        cnf = formula(goal=goal, encoding=encoding)
        reply = answer(cnf, name)
        assert (cnf.complete, reply.status) == (True, status)
        assert reply.final == (goal if status == "solved" else None)


def test_unsatisfiable_below_the_complete_horizon_is_unknown():
    for goal in [23], [51]:
        cnf = formula(goal=goal, encoding="sequential", steps=2)
        reply = answer(cnf)
        assert (cnf.complete, reply.status) == (False, "unknown")
        assert "only horizon 3 covers every plan" in reply.message


def test_every_domain_decodes():
    assert answer(formula(domain="queens", n=4, place=[(1, 2)])).columns == [2, 4, 1, 3]
    assert answer(formula(domain="queens", n=3)).status == "impossible"
    assert answer(formula(domain="hanoi", disks=2, steps=3)).path == ["AA", "AB", "CB", "CC"]
    assert answer(formula(pegs=2)).pegs <= 2
    assert answer(formula(goal=[23], seed=5, annotate=True)).final == [23]
    river = {"domain": "pddl", "problem_file": EXAMPLES / "river" / "problem.pddl"}
    assert answer(formula(**river, encoding="sequential", steps=7)).length == 7
    assert answer(formula(**river, encoding="sequential", steps=6)).status == "unknown"


def test_a_posed_task_decodes_after_it_has_changed():
    task = Task()
    key, is_open = task.fact("has key"), task.fact("is open")
    task.action("take  the key", adds=[key])
    task.action("öffnen", needs=[key], adds=[is_open])
    task.goal([is_open])
    short, enough = (task.formula(steps=steps, encoding="sequential") for steps in (1, 2))
    task.goal([~key])
    assert answer(short).status == "unknown"
    assert answer(pickle.loads(pickle.dumps(enough))).plan == ["take  the key", "öffnen"]


def test_the_clauses_are_those_of_the_text_and_more_can_be_added():
    cnf = formula(goal=[23])
    assert CNF(from_string=cnf.dimacs).clauses == cnf.clauses
    assert max(abs(literal) for clause in cnf.clauses for literal in clause) <= cnf.variables
    assert cnf.decode(model_of([*cnf.clauses, [cnf.variables + 1]])).status == "solved"
    assert repr(cnf) == f"Formula(steps={cnf.steps}, variables={cnf.variables}, complete=True)"


def test_a_wrong_answer_is_refused():
    cnf = formula(goal=[23])
    model = model_of(cnf.clauses)
    for wrong in None, [], [-literal for literal in model], [*model, -model[0]]:
        with pytest.raises(SolverError):
            cnf.decode(wrong)
    for no_model in True, False, ["1"]:
        with pytest.raises(InputError, match="model: "):
            cnf.decode(no_model)


def test_what_cannot_be_built_raises():
    with pytest.raises(InputError, match="give one as steps"):
        formula(domain="pddl", problem_file=EXAMPLES / "tiles" / "problem.pddl")
    with pytest.raises(InputError, match="one or the other"):
        formula(goal=[23], pegs=1)
    with pytest.raises(InputError, match="solver does not go with a formula"):
        formula(goal=[23], solver="batsat")
    with pytest.raises(LimitReached) as raised:
        formula(domain="hanoi", disks=30, memory="1M")
    assert raised.value.limit == "memory"
