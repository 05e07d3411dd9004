"""Ground tasks, and functions that encode them."""

from __future__ import annotations

import json
from typing import Callable, TypedDict

from _pegplan._native import InputError


class GroundAction(TypedDict):
    name: str
    needs: list[int]
    adds: list[int]
    deletes: list[int]
    when: list[tuple[list[int], int]]
    cost: int


class _Count(TypedDict):
    facts: list[int]
    count: int


class GroundTask(TypedDict):
    """What `plan --task` writes. A fact is its number from 1, with a minus if it is false."""

    kind: str
    format: int
    name: str
    facts: list[str]
    start: list[int]
    goal: list[int]
    goal_one_of: list[list[int]]
    goal_at_most: _Count | None
    derived: list[int]
    rules: list[tuple[list[int], int]]
    constraints: list[list[int]]
    groups: list[list[int]]
    order: list[int]
    actions: list[GroundAction]


Encoder = Callable[[str, GroundTask, int], str]
"""From the recipe's annotated formula, the task and the horizon to DIMACS with `c action` lines."""


def native_encoder(encoder: object) -> tuple[str, Callable[[str, str, int], str]]:
    """The function's name, and the function as the compiled code calls it."""
    if not callable(encoder):
        raise InputError(f"encoder: {encoder!r} is no function; a request cannot name a command")
    name = getattr(encoder, "__name__", type(encoder).__name__)

    def encode(formula: str, task: str, steps: int) -> str:
        printed = encoder(formula, json.loads(task), steps)
        if not isinstance(printed, str):
            raise TypeError(
                f"the encoder {name} returned {type(printed).__name__}, not DIMACS text"
            )
        return printed

    return name, encode
