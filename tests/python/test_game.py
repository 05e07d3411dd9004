"""The class as Python programs use it: with any values, redirected, copied and subclassed."""

import contextlib
import copy
import io
import itertools
import pickle
import weakref
from decimal import Decimal
from fractions import Fraction

import pytest

from solitaire import Solitaire

SQUARE = [35, 45, 34, 44]
JUMPS = [[35, 33], [45, 43], [43, 23]]
JUMP_METHODS = ["apply_jumps", "apply_reverse_jumps", "display_jumps", "display_reverse_jumps"]
HOLE_METHODS = ["set_configuration", "set_complement_configuration", "configuration_is"]
NOT_HOLES = [
    *(0, 11, -44, 144, 44 + 2**8, 44 + 2**32, 44 + 2**64, 10**400, True, False),
    *(44.5, float("nan"), float("inf"), 44 + Fraction(1, 10**30), Decimal("sNaN"), 44j),
    *("44", "d4", b"44", "\ud800", None, [44], (4, 4), {44}, Ellipsis),
]


class Named(Solitaire):
    def __init__(self, name, *, pegs):
        super().__init__(unicode=True)
        self.names = [name]
        self.set_configuration(pegs)


@pytest.fixture
def game():
    game = Solitaire()
    game.set_configuration(SQUARE)
    return game


def test_a_star_import_brings_the_class_and_its_exception():
    names = {}
    exec("from solitaire import *", names)
    assert names.keys() == {"__builtins__", "LimitReached", "Solitaire"}


@pytest.mark.parametrize("collect", [list, tuple, set, frozenset, iter, dict.fromkeys])
def test_holes_come_in_any_iterable(collect):
    game = Solitaire()
    game.set_configuration(collect(SQUARE * 2))
    assert game.get_configuration() == SQUARE
    assert game.configuration_is(collect(SQUARE)) is True
    assert game.generated_sequence_of_jumps(collect([23])) == game.generated_sequence_of_jumps([23])
    game.set_complement_configuration(collect(SQUARE))
    assert game.get_configuration_length() == 33


@pytest.mark.parametrize("number", [44.0, Fraction(44), Decimal(44)])
def test_a_number_equal_to_a_hole_is_that_hole(game, number):
    game.set_configuration([number])
    assert repr(game.get_configuration()) == "[44]"


@pytest.mark.parametrize("entry", NOT_HOLES, ids=lambda entry: ascii(entry)[:20])
def test_an_entry_that_is_no_hole(game, entry, capsys):
    game.set_configuration([23, entry])
    game.apply_jumps([[35, 33], [entry, 46]])
    assert capsys.readouterr().out == "Invalid configuration.\nInvalid sequence of jumps.\n"
    assert game.get_configuration() == SQUARE
    assert game.configuration_is([*SQUARE, entry]) is False
    with pytest.warns(UserWarning, match="not a hole"):
        assert game.generated_sequence_of_jumps([23, entry]) == []
    game.set_complement_configuration([23, entry])
    assert (game.get_configuration_length(), capsys.readouterr().out) == (36, "")


@pytest.mark.parametrize("collect", [list, tuple, iter])
def test_jumps_come_in_any_ordered_iterable(game, collect):
    game.apply_jumps(collect([collect(jump) for jump in JUMPS]))
    assert game.get_configuration() == [23]
    game.apply_reverse_jumps(collect([collect(jump) for jump in JUMPS]))
    assert game.get_configuration() == SQUARE


@pytest.mark.parametrize("method", JUMP_METHODS)
@pytest.mark.parametrize(
    "entry", [[], [45], [45, 43, 23], 45, None, "45", {45, 43}, {45: 0, 43: 0}, range(10**18)]
)
def test_an_entry_that_is_no_pair_spoils_the_whole_list(game, method, entry, capsys):
    if "reverse" in method:
        game.apply_jumps(JUMPS[:2])
    before = game.get_configuration()
    getattr(game, method)([JUMPS[0], entry])
    assert capsys.readouterr().out == "Invalid sequence of jumps.\n"
    assert game.get_configuration() == before


@pytest.mark.parametrize("method", JUMP_METHODS)
def test_no_jumps_and_endless_jumps(game, method, capsys):
    getattr(game, method)([])
    assert capsys.readouterr().out == ""
    getattr(game, method)(itertools.cycle(JUMPS))
    assert capsys.readouterr().out == "Invalid sequence of jumps.\n"
    assert game.get_configuration() == SQUARE


@pytest.mark.parametrize("method", HOLE_METHODS + JUMP_METHODS)
def test_an_argument_that_cannot_be_iterated_raises(game, method):
    with pytest.raises(TypeError, match="not iterable"):
        getattr(game, method)(44)
    with pytest.raises(TypeError, match="not iterable"):
        getattr(game, method)(None)
    with pytest.raises(ZeroDivisionError):
        getattr(game, method)(44 // divisor for divisor in (1, 0))
    assert game.get_configuration() == SQUARE


def test_an_argument_may_call_the_game(game):
    game.set_configuration(hole for hole in range(40, 50) if hole in game.get_configuration())
    assert game.get_configuration() == [45, 44]


def test_an_empty_goal_is_not_the_lack_of_one(game):
    assert game.generated_sequence_of_jumps([]) == []
    assert game.generated_sequence_of_jumps(SQUARE) == []
    assert len(game.generated_sequence_of_jumps(None)) == 3
    assert Solitaire().generated_sequence_of_jumps() == []


def drawn(game):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        game.display_configuration()
    return out.getvalue()


def test_circles_replace_the_letters(game):
    circles = drawn(game).replace("X", "\u26ab").replace("O", "\u26aa")
    for other in Solitaire(unicode=True), Solitaire(1), Named("square", pegs=[]):
        other.set_configuration(SQUARE)
        assert drawn(other) == circles
    with pytest.raises(TypeError, match="circles"):
        Solitaire(circles=True)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_a_game_of_its_own(duplicate):
    game = Named("square", pegs=SQUARE)
    twin = duplicate(game)
    assert (type(twin), twin.names, drawn(twin)) == (Named, ["square"], drawn(game))
    assert (twin.names is game.names) == (duplicate is copy.copy)
    twin.apply_jumps(JUMPS)
    assert (twin.get_configuration(), game.get_configuration()) == ([23], SQUARE)
    assert duplicate(Solitaire()).get_configuration() == []


def test_it_is_an_ordinary_object(game):
    game.note = "mine"
    assert vars(game) == {"note": "mine"}
    assert weakref.ref(game)() is game
    assert repr(game) == "<Solitaire with pegs on [35, 45, 34, 44]>"
