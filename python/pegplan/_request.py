"""Keyword arguments as the JSON text of a request."""

from __future__ import annotations

import json
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import SupportsFloat, SupportsIndex

from _pegplan._native import InputError


def _plain(value: object) -> object:
    """What stands in JSON for a path, a set, a generator, a NumPy value and their like."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        # Unlike list(), a comprehension lets Ctrl-C end an endless iterator.
        return [item for item in value]
    if isinstance(value, SupportsIndex):
        return int(value)
    if isinstance(value, SupportsFloat):
        return float(value)
    raise TypeError(f"a request cannot hold a {type(value).__name__}")


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False, separators=(",", ":"))


def request_text(keys: Mapping[str, object], /, **fixed: object) -> str:
    """The request with the user's `keys`, which cannot replace the `fixed` ones."""
    if clashes := fixed.keys() & keys.keys():
        raise InputError(f"{min(clashes)}: this call sets that key itself")
    entries = []
    for spelt, value in (*fixed.items(), *keys.items()):
        # `from` is a word of Python's own, and is passed as `from_`.
        key = "from" if spelt == "from_" else spelt
        is_endless = key == "timeout" and isinstance(value, float) and value == math.inf
        try:
            entries.append(f"{_ENCODER.encode(key)}:{_ENCODER.encode(0 if is_endless else value)}")
        except (TypeError, ValueError) as error:
            raise InputError(f"{key}: {error}") from error
    return "{" + ",".join(entries) + "}"


def warn(doubts: list[str], *, depth: int) -> None:
    """Passes on doubts about the input, as warnings for the line `depth` calls above the caller."""
    for doubt in doubts:
        message = doubt.removeprefix("warning: ").removeprefix("note: ")
        warnings.warn(message, stacklevel=depth + 2)
