"""A new puzzle, stated as facts, numbers and actions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn, SupportsIndex

from _pegplan._native import InputError

from ._encoder import Encoder, GroundTask
from ._formula import Formula, formula_of, ground_of
from ._keys import FormulaOptions, TaskOptions
from ._numbers import Fluent, Number, Update, exact
from ._reply import OnPlan, Reply, reply_to

if TYPE_CHECKING:
    from threading import Event

    from typing_extensions import Unpack

_LARGEST_COST = 1 << 40


class Fact:
    """Something that is true or false in each state of a task, which `Task.fact` makes.

    In a condition or an effect, `~fact` says that it is false.
    """

    __module__ = "pegplan"
    __slots__ = ("_literal", "_task")

    def __init__(self, task: Task, literal: int, /) -> None:
        # The literal is the fact's number from 1, with a minus if it is false.
        self._task, self._literal = task, literal

    def __invert__(self) -> Fact:
        return Fact(self._task, -self._literal)

    def __bool__(self) -> NoReturn:
        raise TypeError("a fact has a value only in a state; write ~fact for 'not fact'")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fact):
            return NotImplemented
        return self._task is other._task and self._literal == other._literal

    def __hash__(self) -> int:
        return hash(self._literal)

    def __repr__(self) -> str:
        name, *others = self._task._facts[abs(self._literal) - 1]
        name = name if isinstance(name, str) else f"a comparison by {others[0]}"
        return f"{'~' if self._literal < 0 else ''}Fact({name!r})"


class Task:
    """Collects the facts, actions and goal of a puzzle, and solves it with the PDDL engines.

    >>> task = Task("door")
    >>> key, is_open = task.fact("has-key"), task.fact("is-open")
    >>> task.action("take-key", needs=[~key], adds=[key])
    >>> task.action("unlock", needs=[key], adds=[is_open], cost=2)
    >>> task.goal([is_open])
    >>> reply = task.solve(minimize="cost")
    >>> reply.plan, reply.cost, reply.optimal
    (['take-key', 'unlock'], 3, True)
    """

    __module__ = "pegplan"

    def __init__(self, name: str = "task") -> None:
        self._name = _checked_name(name)
        self._facts: list[tuple[object, ...]] = []
        self._fluents: list[tuple[str, str | None]] = []
        self._actions: dict[str, dict[str, object]] = {}
        self._rules: list[tuple[int, list[int]]] = []
        self._goal: list[int] = []
        self._groups: list[list[int]] = []

    def fact(self, name: str, at_start: bool = False) -> Fact:
        """Makes a fact that actions can change."""
        return self._add_fact((_checked_name(name), bool(at_start)))

    def fluent(self, name: str, at_start: Number | None = 0) -> Fluent:
        """Makes a number that actions can change. With `None`, it has no value at first."""
        self._fluents.append((_checked_name(name), None if at_start is None else exact(at_start)))
        return Fluent(self, [len(self._fluents) - 1])

    def derived_fact(self, name: str) -> Fact:
        """Makes a fact that is true in just those states in which a `rule` says so."""
        return self._add_fact((_checked_name(name), None))

    def rule(self, fact: Fact, conditions: Iterable[Fact]) -> None:
        """Says that a derived fact is true where all of `conditions` hold. Two rules make an or."""
        [head] = self._plain_facts("a rule's fact", [fact])
        self._rules.append((head, self._literals("a rule", conditions)))

    def action(
        self,
        name: str,
        *,
        needs: Iterable[Fact] = (),
        adds: Iterable[Fact] = (),
        deletes: Iterable[Fact] = (),
        when: Iterable[tuple[Iterable[Fact], Iterable[Fact]]] = (),
        updates: Iterable[Update] = (),
        cost: SupportsIndex = 1,
    ) -> None:
        """Makes an action, which plans call by its name.

        Each pair in `when` is conditions, and the effects that it has only where they hold. An
        action reads the state before it. Where it both adds and deletes a fact, the fact ends true.
        """
        if _checked_name(name) in self._actions:
            raise InputError(f"there is already an action named {name!r}")
        place = f"the action {name!r}"
        if not isinstance(cost, SupportsIndex) or not 0 <= int(cost) <= _LARGEST_COST:
            raise InputError(f"{place}: the cost is {cost!r}, not a whole number from 0 to 2**40")
        added = self._plain_facts(f"{place}: adds", adds)
        deleted = self._plain_facts(f"{place}: deletes", deletes)
        self._actions[name] = {
            "name": name,
            "needs": self._literals(f"{place}: needs", needs),
            "effects": added + [-fact for fact in deleted],
            "when": [self._conditional_effects(f"{place}: when", pair) for pair in when],
            "updates": [self._update(f"{place}: updates", update) for update in updates],
            "cost": int(cost),
        }

    def goal(self, conditions: Iterable[Fact]) -> None:
        """Adds to what must hold at the end."""
        self._goal += self._literals("the goal", conditions)

    def at_most_one(self, facts: Iterable[Fact]) -> None:
        """Points out that no two of `facts` are ever true together, which can speed solving up.

        Solving checks the claim, so it cannot change an answer.
        """
        self._groups.append(self._plain_facts("at_most_one", facts))

    def solve(
        self,
        *,
        encoder: Encoder | None = None,
        on_plan: OnPlan | None = None,
        cancel: Event | None = None,
        **options: Unpack[TaskOptions],
    ) -> Reply:
        """Finds a plan, proves that there is none, or says which limit stopped the search.

        The options and the reply are those of `solve_pddl`, and `plan` lists the actions' names.
        """
        return reply_to(options, encoder, on_plan, cancel, task=self._keys())

    def formula(self, **options: Unpack[FormulaOptions]) -> Formula:
        """The formula that has a model just if a plan fits in `steps`, as `pegplan.formula` has."""
        return formula_of(options, task=self._keys())

    def ground(self) -> GroundTask:
        """The task as an encoder is given it."""
        return ground_of({}, task=self._keys())

    def __repr__(self) -> str:
        return f"<Task {self._name!r}: {len(self._facts)} facts, {len(self._actions)} actions>"

    def _keys(self) -> dict[str, object]:
        return {
            "name": self._name,
            "fluents": self._fluents,
            "facts": self._facts,
            "actions": list(self._actions.values()),
            "rules": self._rules,
            "goal": self._goal,
            "groups": self._groups,
        }

    def _add_fact(self, keys: tuple[object, ...]) -> Fact:
        self._facts.append(keys)
        return Fact(self, len(self._facts))

    def _update(self, place: str, update: object) -> dict[str, object]:
        if not isinstance(update, Update) or update.fluent._task is not self:
            raise InputError(f"{place}: {update!r} is no update of a fluent of this task")
        fluent, when = update.fluent._postfix[0], self._literals(place, update.when)
        return {**update._asdict(), "fluent": fluent, "when": when}

    def _literals(self, place: str, facts: Iterable[Fact]) -> list[int]:
        if isinstance(facts, str) or not isinstance(facts, Iterable):
            raise InputError(f"{place}: give a list of facts, not {facts!r}")
        literals = []
        for fact in facts:
            if not isinstance(fact, Fact) or fact._task is not self:
                raise InputError(f"{place}: {fact!r} is not a fact of this task")
            literals.append(fact._literal)
        return literals

    def _plain_facts(self, place: str, facts: Iterable[Fact]) -> list[int]:
        literals = self._literals(place, facts)
        if (least := min(literals, default=0)) < 0:
            raise InputError(f"{place}: {Fact(self, least)!r} cannot be negated here")
        return literals

    def _conditional_effects(self, place: str, pair: object) -> list[list[int]]:
        if not isinstance(pair, (tuple, list)) or len(pair) != 2:
            raise InputError(f"{place}: give pairs of conditions and effects, not {pair!r}")
        return [self._literals(place, facts) for facts in pair]


def _checked_name(name: str) -> str:
    """A name has to survive a formula's comment, which is one line and is read trimmed."""
    if not (isinstance(name, str) and name and name.isprintable() and name == name.strip()):
        raise InputError(f"{name!r} is no name: give printable text with no space at its ends")
    return name
