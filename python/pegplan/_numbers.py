"""The numbers of a task: fluents, arithmetic on them, and what actions do to them."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, Union

from _pegplan._native import InputError

if TYPE_CHECKING:
    from ._task import Fact, Task

Number = Union[int, float, Fraction, Decimal]
Amount = Union[Number, "Expression"]
# A fluent is its number from 0, and a number or an operator is text.
Postfix = list[Union[int, str]]


def exact(number: object) -> str:
    """A float counts as the decimal that it prints as, so three steps of 0.1 reach 0.3."""
    try:
        return str(Fraction(str(number)))
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{number!r} is no number") from None


class Expression:
    """Arithmetic on fluents, with `+`, `-`, `*` and `/`. Comparing it gives a `Fact`."""

    __module__ = "pegplan"

    def __init__(self, task: Task, postfix: Postfix, /) -> None:
        self._task, self._postfix = task, postfix

    def _operand(self, other: Amount) -> Postfix:
        if not isinstance(other, Expression):
            return [exact(other)]
        if other._task is not self._task:
            raise InputError("an expression mixes the fluents of two tasks")
        return other._postfix

    def _apply(self, left: Amount, sign: str, right: Amount) -> Expression:
        return Expression(self._task, [*self._operand(left), *self._operand(right), sign])

    def _compare(self, sign: str, other: Amount) -> Fact:
        return self._task._add_fact((self._postfix, sign, self._operand(other)))

    def __add__(self, other: Amount) -> Expression:
        return self._apply(self, "+", other)

    def __sub__(self, other: Amount) -> Expression:
        return self._apply(self, "-", other)

    def __mul__(self, other: Amount) -> Expression:
        return self._apply(self, "*", other)

    def __truediv__(self, other: Amount) -> Expression:
        return self._apply(self, "/", other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Amount) -> Expression:
        return self._apply(other, "-", self)

    def __rtruediv__(self, other: Amount) -> Expression:
        return self._apply(other, "/", self)

    def __neg__(self) -> Expression:
        return 0 - self

    def __lt__(self, other: Amount) -> Fact:
        return self._compare("<", other)

    def __le__(self, other: Amount) -> Fact:
        return self._compare("<=", other)

    def __gt__(self, other: Amount) -> Fact:
        return self._compare(">", other)

    def __ge__(self, other: Amount) -> Fact:
        return self._compare(">=", other)

    def __eq__(self, other: Amount) -> Fact:  # type: ignore[override]
        return self._compare("=", other)

    def __ne__(self, other: Amount) -> Fact:  # type: ignore[override]
        return ~self._compare("=", other)

    __hash__ = object.__hash__


class Update(NamedTuple):
    """What an action does to a fluent, in the states where all of `when` hold."""

    fluent: Fluent
    assigns: bool
    value: Postfix
    when: Iterable[Fact]


class Fluent(Expression):
    """A number that is part of each state, which `Task.fluent` makes."""

    __module__ = "pegplan"

    def assign(self, value: Amount, when: Iterable[Fact] = ()) -> Update:
        """An update that gives it this value, as of the state before the action."""
        return Update(self, True, self._operand(value), when)

    def increase(self, amount: Amount, when: Iterable[Fact] = ()) -> Update:
        """An update that adds to it. Several of these in one action add up."""
        return Update(self, False, self._operand(amount), when)

    def decrease(self, amount: Amount, when: Iterable[Fact] = ()) -> Update:
        """An update that takes away from it."""
        return self.increase(self._apply(0, "-", amount), when)
