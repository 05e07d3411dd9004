"""The object that every question returns."""

from __future__ import annotations

import copy
import json
import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Callable, Literal

from _pegplan import _native

from ._encoder import native_encoder
from ._request import request_text, warn

if TYPE_CHECKING:
    from threading import Event

# The sheets are drawn for paper, and are too large for a notebook at that size.
_NOTEBOOK_SCALE = 0.55

_SHORT = reprlib.Repr()
_SHORT.maxlist, _SHORT.maxstring = 8, 80


class Reply(Mapping[str, Any]):
    """What the `plan` command prints with `--json`: a mapping whose keys are also attributes.

    Which keys it has depends on the question. Where it has a `status`, look at that first: "solved"
    and "impossible" are proved, and "unknown" means that the limit in `stopped` was reached.
    Replies are equal if all but their timings are. In a notebook, a solitaire reply draws itself,
    and so does one with an `svg`.
    """

    __module__ = "pegplan"
    __slots__ = ("_keys",)

    _keys: dict[str, Any]
    status: Literal["solved", "impossible", "unknown", "applied", "missed", "illegal"]
    optimal: bool
    reason: dict[str, Any] | None
    stopped: dict[str, Any]
    engine: str
    seconds: float

    def __init__(self, keys: Mapping[str, Any], /) -> None:
        self._keys = dict(keys)

    def to_dict(self) -> dict[str, Any]:
        """A copy in plain dictionaries and lists, as `json.loads` would give."""
        return copy.deepcopy(self._keys)

    def __getitem__(self, key: str) -> Any:
        return self._keys[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self._keys["from" if name == "from_" else name]
        except KeyError:
            raise AttributeError(f"this reply has no {name!r}, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *("from_" if key == "from" else key for key in self)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return bool(_untimed(self) == _untimed(other))

    def __reduce__(self) -> tuple[type[Reply], tuple[dict[str, Any]]]:
        return type(self), (self._keys,)

    def __repr__(self) -> str:
        shown = sorted(self, key=lambda key: key != "status")
        return f"Reply({', '.join(f'{key}={_SHORT.repr(self[key])}' for key in shown)})"

    def _repr_svg_(self) -> str | None:
        is_solitaire = "board" in self and "start" in self
        svg = _native.draw(json.dumps(self._keys)) if is_solitaire else self.get("svg")
        if svg is None:
            return None
        return re.sub(r'viewBox="0 0 (\d+) (\d+)"', _sized, svg, count=1)


def _sized(view_box: re.Match[str]) -> str:
    width, height = (round(int(side) * _NOTEBOOK_SCALE) for side in view_box.groups())
    return f'{view_box[0]} width="{width}" height="{height}"'


def _untimed(value: object) -> object:
    if isinstance(value, list):
        return [_untimed(item) for item in value]
    if isinstance(value, Mapping):
        timings = ("seconds", "ground_seconds")
        return {key: _untimed(item) for key, item in value.items() if key not in timings}
    return value


OnPlan = Callable[[Reply], object]
"""Is called with the `plan` and `cost` of the first plan, and of each cheaper one."""


def reply_to(
    keys: Mapping[str, object],
    encoder: object = None,
    on_plan: OnPlan | None = None,
    cancel: Event | None = None,
    /,
    **fixed: object,
) -> Reply:
    """Asks on behalf of a public function, to whose caller any warnings go."""
    if not (on_plan is None or callable(on_plan)):
        raise _native.InputError(f"on_plan: {on_plan!r} is no function")
    if not (cancel is None or hasattr(cancel, "is_set")):
        raise _native.InputError(f"cancel: {cancel!r} is no threading.Event")
    tell = None if on_plan is None else lambda text: on_plan(Reply(json.loads(text)))
    function = None if encoder is None else native_encoder(encoder)
    if function:
        # Naming the engine makes a question that SAT does not answer refuse the encoder.
        if keys.get("engine") not in (None, "auto", "sat"):
            raise _native.InputError(f"an encoder needs the sat engine, not {keys['engine']}")
        keys = {**keys, "engine": "sat"}
    request = request_text(keys, **fixed)
    text, doubts = _native.reply(request, "task" in fixed, function, tell, cancel)
    warn(doubts, depth=2)
    return Reply(json.loads(text))
