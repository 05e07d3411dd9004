"""The recorded call sequences and the problems with known answers, which Rust's tests use too."""

import doctest
import json
from pathlib import Path

import pytest

import pegplan
import solitaire
from solitaire import Solitaire

ROOT = Path(__file__).parents[2]


def cases(name):
    lines = (ROOT / "tests" / "data" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("case", cases("game-api.jsonl"), ids=lambda case: case["id"])
def test_a_sequence_prints_what_was_recorded(case, capsys):
    game = Solitaire()
    for method, *arguments in case["calls"]:
        result = getattr(game, method)(*arguments)
        if result is not None:
            print(result)
    assert capsys.readouterr().out == case["prints"]


@pytest.mark.parametrize(
    "case",
    [case for case in cases("solitaire.jsonl") if case["tag"] == "classic"],
    ids=lambda case: case["id"],
)
def test_a_classic_problem_gets_its_answer(case, capsys):
    game = Solitaire()
    if "start" in case:
        game.set_configuration(case["start"])
    else:
        game.set_complement_configuration(case["vacant"])
    start = game.get_configuration()
    jumps = game.generated_sequence_of_jumps(case.get("goal"))
    assert game.get_configuration() == start

    game.apply_jumps(jumps)
    assert capsys.readouterr().out == ""
    if case["expect"]["status"] == "impossible":
        assert jumps == []
    elif "goal" in case:
        assert game.configuration_is(case["goal"])
    else:
        assert game.get_configuration_length() == case["expect"]["pegs"]


def test_the_examples_in_the_docs_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = str(ROOT / "docs/reference/python.md")
    loose = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    for result in (
        doctest.testmod(solitaire),
        doctest.testfile(manual, module_relative=False, optionflags=loose, encoding="utf-8"),
    ):
        assert result.attempted > 0
        assert result.failed == 0


def test_the_examples_in_the_docstrings_run():
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    for item in pegplan, *(getattr(pegplan, name) for name in pegplan.__all__):
        runner.run(
            parser.get_doctest(item.__doc__ or "", vars(pegplan).copy(), item.__name__, None, 0)
        )
    result = runner.summarize()
    assert result.attempted >= 20
    assert result.failed == 0
