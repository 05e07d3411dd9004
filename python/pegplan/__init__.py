"""A planner for peg solitaire, N-queens, Hanoi, PDDL and your own puzzles, with proved answers.

>>> import pegplan
>>> reply = pegplan.solve(start=[35, 45, 34, 44], goal=[23])
>>> reply.status, len(reply.jumps), reply.final
('solved', 3, [23])
>>> pegplan.solve(vacant=[44], goal=[44]).status
'impossible'
"""

from _pegplan._native import InputError, LimitReached, SolverError

from ._asks import count, generate, hints, solve, solve_pddl
from ._compare import compare
from ._encoder import Encoder, GroundTask
from ._formula import Formula, formula, ground
from ._keys import Request
from ._numbers import Expression, Fluent
from ._reply import Reply
from ._task import Fact, Task

__all__ = [
    "Encoder",
    "Expression",
    "Fact",
    "Fluent",
    "Formula",
    "GroundTask",
    "InputError",
    "LimitReached",
    "Reply",
    "Request",
    "SolverError",
    "Task",
    "compare",
    "count",
    "formula",
    "generate",
    "ground",
    "hints",
    "solve",
    "solve_pddl",
]
