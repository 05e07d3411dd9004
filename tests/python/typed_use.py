"""What mypy accepts and refuses in a user's code. It fails on an ignore that is not needed."""

from pathlib import Path

import pegplan


def accepted() -> None:
    request: pegplan.Request = {"board": "english", "vacant": [44], "timeout": 2.5}
    pegplan.solve(**request)
    pegplan.solve(start={35, 45}, goal=55, memory="1G", engine=None)
    pegplan.solve(domain="hanoi", from_="AB", to="CC")
    pegplan.solve_pddl(None, Path("problem.pddl"), minimize="cost")
    for problem in pegplan.generate(pegs=6, count=2, unique=True):
        pegplan.solve(**problem)
    clauses: list[list[int]] = pegplan.formula(domain="queens", n=8).clauses
    pegplan.Task().formula(steps=1).decode(clauses[0], timeout=1)
    needs: list[int] = pegplan.ground(goal=[23])["actions"][0]["needs"]
    pegplan.solve(goal=needs, encoder=lambda dimacs, task, steps: dimacs + task["name"] * steps)
    pegplan.compare([{"goal": [23]}], encoders=[None, "cat"], timeout=1)


def refused() -> None:
    pegplan.solve(gaol=[23])  # type: ignore[call-arg]
    pegplan.solve(encoder="cat")  # type: ignore[arg-type]
    pegplan.solve(threads=1.5)  # type: ignore[arg-type]
    pegplan.hints(minimize="moves")  # type: ignore[call-arg]
    pegplan.Task().action("open", needs=["key"])  # type: ignore[list-item]
    assert pegplan.solve().status == "unsolvable"  # type: ignore[comparison-overlap]
