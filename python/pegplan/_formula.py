"""Problems as ground tasks and as formulas, and a solver's models as replies."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, SupportsIndex

from _pegplan import _native

from ._encoder import GroundTask
from ._keys import FormulaKeys, LimitKeys, ProblemKeys
from ._reply import Reply
from ._request import request_text, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Formula:
    """A formula in CNF that has a model just if a plan fits in `steps`. `formula` makes one."""

    steps: int
    variables: int
    """They are numbered from 1. A variable of your own can have any number above this."""
    complete: bool
    """Whether `steps` covers every plan, so that unsatisfiable means impossible."""
    dimacs: str = field(repr=False)
    """The text that `plan --dimacs` writes, whose comments name each action's variable."""

    @cached_property
    def clauses(self) -> list[list[int]]:
        """Lists of literals, as PySAT's `bootstrap_with` takes them."""
        lines = (line for line in self.dimacs.split("\n") if line and line[0] not in "cp")
        return [list(map(int, line.split()[:-1])) for line in lines]

    @cached_property
    def actions(self) -> dict[int, tuple[int, str]]:
        """For each action's variable, its step from 1 and its name, in playing order."""
        return {int(variable): timed for variable, timed in self._comments("action")}

    @cached_property
    def facts(self) -> dict[tuple[int, str], int | bool]:
        """For a step and a fact's name, the literal of that fact after the step.

        Step 0 is the start. A fact whose value is known has True or False, and no literal.
        """
        return {timed: json.loads(literal) for literal, timed in self._comments("fact")}

    def _comments(self, kind: str) -> Iterator[tuple[str, tuple[int, str]]]:
        for line in self.dimacs.split("\n"):
            if line.startswith(f"c {kind} "):
                literal, step, name = line.split(" ", 4)[2:]
                yield literal, (int(step), name.replace(r"cn\u0066", "cnf"))

    def decode(
        self,
        model: Iterable[SupportsIndex] | None,
        *,
        trust_solver: bool = False,
        **limits: Unpack[LimitKeys],
    ) -> Reply:
        """The usual reply for a model, or for None if the solver found the formula unsatisfiable.

        Unsatisfiable is "impossible" only if the formula is `complete`, and otherwise "unknown"
        with a `message` that says why. A model that breaks a clause raises `SolverError`, and so
        does a None that the planner's own search, within `limits`, shows to be wrong. A None that
        this search can neither confirm nor refute is "unknown", unless you `trust_solver`.
        """
        output = "s UNSATISFIABLE" if model is None else f"s SATISFIABLE\nv {self._whole(model)} 0"
        request = request_text(limits, trust_solver=trust_solver)
        text, doubts = _native.decode(self.dimacs, output, request)
        return Reply(json.loads(text) | ({"message": " ".join(doubts)} if doubts else {}))

    def _whole(self, model: Iterable[SupportsIndex]) -> str:
        """A solver leaves out the variables that no clause has, and may have been given more."""
        try:
            literals = set(map(operator.index, model))
        except TypeError as error:
            mend = "give the solver's list of literals, or None if there is no model"
            raise _native.InputError(f"model: {error}; {mend}") from error
        variables = range(1, self.variables + 1)
        for variable in variables:
            if variable in literals and -variable in literals:
                raise _native.SolverError(f"the model makes {variable} both true and false")
        return " ".join(str(number if number in literals else -number) for number in variables)


Formula.__module__ = "pegplan"


def formula(**request: Unpack[FormulaKeys]) -> Formula:
    """The formula of a problem, which is stated as for `solve`, in any `domain`.

    `encoding` is a recipe's name or file. Without `steps`, the horizon is one that covers every
    plan, if any is known. For solitaire with no goal, `pegs` is the most that may be left.

    >>> cnf = formula(goal=[23], encoding="sequential", steps=2)
    >>> cnf.complete, cnf.decode(None).status
    (False, 'unknown')
    """
    return formula_of(request)


def formula_of(keys: Mapping[str, object], /, **fixed: object) -> Formula:
    """Builds on behalf of a public function, to whose caller any warnings go."""
    parts, doubts = _native.formula(request_text(keys, **fixed), "task" in fixed)
    warn(doubts, depth=2)
    dimacs, steps, variables, complete = parts
    return Formula(steps, variables, complete, dimacs)


def ground(**request: Unpack[ProblemKeys]) -> GroundTask:
    """The ground task of a problem, which is stated as for `formula`.

    >>> task = ground(domain="hanoi", disks=1)
    >>> [task["facts"][fact - 1] for fact in task["goal"]]
    ['disk1-on-3']
    """
    return ground_of(request)


def ground_of(keys: Mapping[str, object], /, **fixed: object) -> GroundTask:
    """Grounds on behalf of a public function, to whose caller any warnings go."""
    text, doubts = _native.ground(request_text(keys, **fixed), "task" in fixed)
    warn(doubts, depth=2)
    task: GroundTask = json.loads(text)
    return task
