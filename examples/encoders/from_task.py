#!/usr/bin/env python3
"""An encoding written from the task alone: one action a step, and a successor-state axiom a fact.

Run it with `plan --encoder`, or pass `encode` to `pegplan.solve` as its `encoder`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pegplan import GroundTask


def encode(_formula: str, task: GroundTask, steps: int) -> str:
    new = count(1).__next__
    true = new()
    clauses, comments = [[true]], []

    def every(literals: Iterable[int]) -> int:
        """A variable that holds just if all of these do."""
        literals, gate = list(literals), new()
        clauses.extend([[-gate, it] for it in literals] + [[gate, *(-it for it in literals)]])
        return gate

    def some(literals: Iterable[int]) -> int:
        return -every(-it for it in literals)

    def at_most(most: int, literals: Iterable[int]) -> None:
        """A sequential counter, in which `above[k]` holds once more than k have held."""
        above = [-true] * (most + 1)
        for literal in literals:
            before, above = above, [new() for _ in above]
            for less, same, now in zip([true, *before], before, above):
                clauses.extend([[-same, now], [-less, -literal, now]])
        clauses.append([-above[most]])

    def holds(conditions: Iterable[int]) -> list[int]:
        return [state[it] if it > 0 else -state[-it] for it in conditions]

    facts = range(1, len(task["facts"]) + 1)
    state = {fact: true if fact in task["start"] else -true for fact in facts}
    for step in range(1, steps + 1):
        taken = [new() for _ in task["actions"]]
        at_most(1, taken)
        causes: dict[int, list[int]] = {sign * fact: [] for fact in facts for sign in (1, -1)}
        for action, variable in zip(task["actions"], taken):
            comments.append(f"c action {variable} {step} {action['name']}")
            clauses.extend([-variable, need] for need in holds(action["needs"]))
            for effect in action["adds"] + [-fact for fact in action["deletes"]]:
                causes[effect].append(variable)
            for conditions, effect in action["when"]:
                causes[effect].append(every([variable, *holds(conditions)]))
        # A fact holds if it was added, or if it held and was not deleted.
        state = {f: some([*causes[f], every([state[f], -some(causes[-f])])]) for f in facts}
        state.update((fact, -true) for fact in task["derived"])
        for conditions, fact in task["rules"]:
            state[fact] = some([state[fact], every(holds(conditions))])

    clauses.extend([literal] for literal in holds(task["goal"]))
    clauses.extend(holds(choices) for choices in task["goal_one_of"])
    if bound := task["goal_at_most"]:
        at_most(bound["count"], holds(bound["facts"]))
    # No action deletes a fact of a constraint, so the last state shows any clash.
    for constraint in task["constraints"]:
        at_most(1, holds(constraint))
    lines = (" ".join(map(str, [*clause, 0])) for clause in clauses)
    return "\n".join([*comments, f"p cnf {new() - 1} {len(clauses)}", *lines])


if __name__ == "__main__":
    with open(os.environ["PEGPLAN_TASK"], encoding="utf-8") as file:
        print(encode("", json.load(file), int(os.environ["PEGPLAN_STEPS"])))
