"""The questions about the built-in puzzles and PDDL, each of which is one request."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, SupportsIndex

from _pegplan._native import LimitReached

from ._encoder import Encoder
from ._keys import CountKeys, File, GenerateKeys, PddlOptions, PositionKeys, Request
from ._reply import OnPlan, Reply, reply_to
from ._request import warn

if TYPE_CHECKING:
    from threading import Event

    from typing_extensions import Unpack


def solve(
    *,
    encoder: Encoder | None = None,
    on_plan: OnPlan | None = None,
    cancel: Event | None = None,
    **request: Unpack[Request],
) -> Reply:
    """Answers a request, whose keys are those of a line of `plan batch`.

    `domain` is "solitaire" (the default), "queens", "hanoi" or "pddl". `ask` is "solve" (the
    default), "jumps", "count", "apply", "generate", "table" or "show". The other keys are the names
    of that command's flags, such as `board`, `start`, `goal`, `minimize`, `engine` and `timeout`.
    An `encoder` is a function that does what the command of `--encoder` does. Setting the
    event `cancel` ends the search as a limit would.

    Bad input raises `InputError`. Reaching a limit, which for a plan is 30 seconds unless `timeout`
    says otherwise, is no error: the reply's `status` is then "unknown".

    >>> solve(domain="queens", n=4, place=[(1, 2)]).columns
    [2, 4, 1, 3]
    >>> solve(domain="hanoi", from_="AB", to="CC").moves
    [[1, 3], [2, 3]]
    """
    return reply_to(request, encoder, on_plan, cancel)


def solve_pddl(
    domain: File | None,
    problem: File,
    *,
    encoder: Encoder | None = None,
    on_plan: OnPlan | None = None,
    cancel: Event | None = None,
    **options: Unpack[PddlOptions],
) -> Reply:
    """Plans for a PDDL problem. Each of the two is a path, or the text itself.

    A string is text if it has a line break, or begins with a bracket or a comment and names no
    file. With `domain=None`, the domain is found beside the problem's file. `minimize="cost"` asks
    for the cheapest plan, and `check=` validates a plan file or a list of steps instead.
    `improve=True` goes on to cheaper plans, and `on_plan` is called with each.
    """
    sources = {**_pddl_source("domain", domain), **_pddl_source("problem", problem)}
    return reply_to(options, encoder, on_plan, cancel, domain="pddl", **sources)


def _pddl_source(part: str, source: object) -> dict[str, object]:
    is_text = isinstance(source, str) and (
        "\n" in source
        or (source.lstrip("\ufeff \t\r").startswith(("(", ";")) and not os.path.exists(source))
    )
    return {f"{part}_text" if is_text else f"{part}_file": source}


def count(**request: Unpack[CountKeys]) -> Reply:
    """Counts a solitaire problem's positions and solutions, or the placements of queens.

    >>> count(board="triangle5", vacant=[1], goal=[1]).solutions
    '6816'
    >>> count(domain="queens", n=8).count
    92
    """
    return reply_to(request, ask="count")


def hints(**request: Unpack[PositionKeys]) -> list[list[Any]]:
    """The jumps from a solitaire problem's start that keep its goal, or the fewest pegs, in reach.

    An empty list is a proof that there are none: a search that gives up raises `LimitReached`.

    >>> hints(start=[35, 45], goal=[55])
    [[35, 55]]
    """
    jumps: list[list[Any]] = _complete(reply_to(request, ask="jumps", winning=True)).jumps
    return jumps


def generate(
    *, pegs: SupportsIndex, count: SupportsIndex = 1, **request: Unpack[GenerateKeys]
) -> list[Reply]:
    """`count` different solvable solitaire problems of so many pegs, each with its `rating`.

    Another `seed` gives others. The list is shorter, with a warning, only if it is proved that
    there are no more: a search that gives up raises `LimitReached`.

    >>> [problem] = generate(pegs=6, board="english")
    >>> solve(**problem).status
    'solved'
    """
    reply = _complete(reply_to(request, ask="generate", pegs=pegs, count=count))
    if reply.get("status") == "impossible":
        warn([reply.message], depth=1)
    return [Reply(problem) for problem in reply.get("problems", [reply])]


def _complete(reply: Reply) -> Reply:
    """For a result that has no status in which to say that it is only part of the truth."""
    if "stopped" not in reply:
        return reply
    error = LimitReached(f"the search gave up at its {reply.stopped['kind']} limit")
    error.limit = reply.stopped["kind"]
    raise error
