"""The keys of a request, for type checkers and editors. The compiled code checks their values.

In all of them, None stands for a key that was left out.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, SupportsFloat, SupportsIndex, TypedDict, Union

File = Union[str, "os.PathLike[str]"]
Holes = Union[SupportsIndex, Iterable[Any]]
"""One hole, a collection of holes, or text such as "35 45" or "c1,d4"."""


class LimitKeys(TypedDict, total=False):
    timeout: SupportsFloat | str | None
    """Seconds; 0 is no limit."""
    memory: SupportsIndex | str | None
    """Bytes, or a size such as "512M"."""
    threads: SupportsIndex | None
    seed: SupportsIndex | None
    id: object


class EncodingKeys(LimitKeys, total=False):
    encoding: File | None
    steps: SupportsIndex | None


class MethodKeys(EncodingKeys, total=False):
    engine: str | None
    solver: str | None
    trust_solver: bool | None
    minimize: str | None


class QualityKeys(MethodKeys, total=False):
    heuristic: str | None
    improve: bool | None
    max_cost: SupportsFloat | str | None
    plans: SupportsIndex | None


class TaskOptions(QualityKeys, total=False):
    from_: Iterable[str] | None


class InsightKeys(QualityKeys, total=False):
    epsilon: SupportsFloat | None
    format: str | None
    lint: bool | None
    why: bool | None
    after: File | Iterable[str] | None
    show: bool | None
    certificate: bool | None
    svg: bool | None
    html: bool | None


class PddlOptions(InsightKeys, total=False):
    from_: File | Iterable[str] | None
    check: File | Iterable[str] | None


class FormulaOptions(EncodingKeys, total=False):
    annotate: bool | None


class BoardKeys(LimitKeys, total=False):
    board: File | None
    shape: Iterable[str] | None
    lattice: str | None
    notation: str | None
    glyphs: str | None
    goal: Holes | None
    goal_file: File | None


class PositionKeys(BoardKeys, total=False):
    start: Holes | None
    vacant: Holes | None
    puzzle: str | None
    start_file: File | None


class RuleKeys(PositionKeys, total=False):
    finalist: SupportsIndex | str | None
    sweep: SupportsIndex | None
    fixed: Holes | None
    free: Holes | None
    pegs: SupportsIndex | None


class ProblemKeys(RuleKeys, total=False):
    """Solitaire's, and then those of queens, Hanoi and PDDL."""

    domain: str | None

    n: SupportsIndex | None
    place: Iterable[Any] | None
    block: Iterable[Any] | None
    file: File | None
    diagonals: SupportsIndex | Iterable[Any] | None

    disks: SupportsIndex | None
    from_: File | Iterable[str] | None
    to: str | None
    rods: SupportsIndex | None

    domain_file: File | None
    domain_text: str | None
    problem_file: File | None
    problem_text: str | None


class FormulaKeys(ProblemKeys, FormulaOptions, total=False):
    pass


class CountKeys(ProblemKeys, MethodKeys, total=False):
    solutions: bool | None
    distinct: bool | None
    chance: bool | None


class GenerateKeys(BoardKeys, total=False):
    unique: bool | None
    grade: str | None
    symmetric: bool | None
    no_rating: bool | None


class Request(CountKeys, GenerateKeys, InsightKeys, total=False):
    """The keywords of `solve`, as the type of a dictionary that holds some of them."""

    ask: str | None
    maximize: str | None
    all: bool | None
    limit: SupportsIndex | None
    count: SupportsIndex | None
    winning: bool | None
    jumps: Iterable[Any] | None
    reverse: bool | None
    review: bool | None
    check: File | Iterable[Any] | None
    distance: bool | None
    moves: bool | None
    graph: bool | None
    weights: bool | None
    expect: object
    tag: object
    rating: object
