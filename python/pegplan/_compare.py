"""Experiments, as `plan compare` runs them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, SupportsIndex

from _pegplan import _native

from ._encoder import Encoder, native_encoder
from ._keys import File, LimitKeys
from ._reply import Reply
from ._request import request_text, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


def compare(
    suite: File | Iterable[File] | Iterable[Mapping[str, object]] = "quick",
    *,
    encodings: File | Iterable[File] = (),
    encoders: Iterable[Encoder | str | None] = (),
    solvers: str | Iterable[str] = (),
    engines: str | Iterable[str] = (),
    heuristics: str | Iterable[str] = (),
    repeats: SupportsIndex = 1,
    max_conflicts: SupportsIndex | None = None,
    **limits: Unpack[LimitKeys],
) -> Reply:
    """What `plan compare --json` prints, and under `table` its summary as text.

    `suite` is one or more names or files, or a list of problems as dictionaries. An encoder is a
    function, a command, or None for the recipe's own formula. Unlike a request, this runs any
    command that `encoders` or `solvers` name. Failed runs and disagreements are warnings.

    >>> found = compare([{"puzzle": "cross"}], encodings=["chained", "parallel"])
    >>> [(line["label"], line["solved"]) for line in found.summary]
    [('chained', 1), ('parallel', 1)]
    """
    instances = _listed(suite)
    problems = [request_text(item) for item in instances if isinstance(item, Mapping)]
    if not instances or 0 < len(problems) < len(instances):
        raise _native.InputError("suite: give names and files, or else problems")
    design = request_text(
        limits,
        suites=None if problems else instances,
        problems="\n".join(problems) or None,
        encodings=_listed(encodings),
        solvers=_listed(solvers),
        engines=_listed(engines),
        heuristics=_listed(heuristics),
        repeats=repeats,
        max_conflicts=max_conflicts,
    )
    named = [
        "none" if it is None else it if isinstance(it, str) else native_encoder(it)
        for it in _listed(encoders)
    ]
    names = [it if isinstance(it, str) else it[0] for it in named]
    if twice := [name for name in names if names.count(name) > 1]:
        raise _native.InputError(f"encoders: two are named {twice[0]}; give each its own __name__")
    (findings, table), faults = _native.compare(design, named)
    warn(faults, depth=1)
    return Reply(json.loads(findings) | {"table": table})


def _listed(value: object) -> list[object]:
    if value is None:
        return []
    is_one = isinstance(value, (str, os.PathLike, Mapping))
    return list(value) if isinstance(value, Iterable) and not is_one else [value]
