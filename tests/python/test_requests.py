"""`solve` and the other questions, and the replies that they return."""

import copy
import json
import math
import pickle
import re
import subprocess
import sys
import threading
import xml.etree.ElementTree as ElementTree
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest

import pegplan
from pegplan import InputError, LimitReached, Reply, solve, solve_pddl

ROOT = Path(__file__).parents[2]
RIVER = ROOT / "examples" / "pddl" / "river"
ENDLESS = {"domain": "queens", "n": 26, "count": True, "threads": 1}


def test_solved_impossible_and_unknown_are_told_apart():
    solved, impossible = solve(goal=[23]), solve(vacant=[44], goal=[44])
    assert (solved.status, solved.final, solved.reason) == ("solved", [23], None)
    assert (impossible.status, impossible.reason["kind"]) == ("impossible", "class")
    for limit, value, kind in ("timeout", 1e-6, "time"), ("memory", "1K", "memory"):
        unknown = solve(vacant=[41, 43, 52, 65], **{limit: value})
        assert (unknown.status, unknown.stopped["kind"]) == ("unknown", kind)


def test_every_ask_and_domain_answers():
    assert solve(ask="jumps", start=[35, 45]).jumps == [[35, 55], [45, 25]]
    assert solve(ask="apply", start=[35, 45], jumps=[(35, 55)]).final == [55]
    assert solve(ask="show", puzzle="cross").board == "english"
    assert pegplan.count(start=[35, 45]).reachable == 3
    assert solve(domain="queens", n=6, all=True).count == 4
    route = solve(domain="hanoi", from_="AAA")
    assert (route.from_, route["from"], route.length) == ("AAA", "AAA", "7")


def test_python_values_read_like_their_json():
    usual = solve(start=[35, 45, 34, 44], goal=[23])
    holes = [35, 45, 34, 44]
    for start in set(holes), iter(holes), "35 45 34 44", numpy.array(holes, dtype=float):
        assert solve(start=start, goal=numpy.int8(23), timeout=math.inf, engine=None) == usual
    assert solve(ask="jumps", winning=numpy.True_, start=holes, goal=[23]).jumps


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"gaol": [23]}, "no key 'gaol'"),
        ({"goal": [99]}, "goal: '99' is not a hole"),
        ({"goal": b"#"}, "goal: a request cannot hold a bytes"),
        ({"goal": [object()]}, "goal: "),
        ({"timeout": math.nan}, "timeout: "),
        ({"board": "\udc80"}, "surrogate"),
        ({"solver": "cadical"}, "cannot name a command"),
        ({"domain": "task"}, "no domain"),
        ({"domain": "hanoi", "from_": "A", "from": "B"}, "duplicate"),
    ],
)
def test_bad_input_raises(keys, words):
    with pytest.raises(InputError, match=words) as raised:
        solve(**keys)
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), ValueError)


def test_the_types_and_the_manual_have_every_key():
    def listed(after, **request):
        with pytest.raises(InputError, match=after) as raised:
            solve(**request)
        return str(raised.value).split(after)[1].split(", ")

    keys = {"expect", "tag", "rating"}
    manual = set(re.findall(r"`(\w+)`", (ROOT / "docs/reference/requests.md").read_text()))
    for domain in "solitaire", "queens", "hanoi", "pddl":
        for ask in listed("it has ", domain=domain, ask="?"):
            assert ask in manual
            keys.update(listed("its keys are ", domain=domain, ask=ask, unheard_of=1))
    keys.update(listed("its keys are ", domain="hanoi", graph=True, unheard_of=1))
    assert keys - manual == set()
    assert keys == {key.rstrip("_") for key in pegplan.Request.__annotations__}


def test_a_function_keeps_its_own_ask():
    with pytest.raises(InputError, match="ask: "):
        pegplan.count(ask="show")


def test_a_doubt_is_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="counting from 0") as caught:
        assert solve(domain="queens", check=[1, 3, 0, 2]).legal
    assert caught[0].filename == __file__


def test_hints_are_whole_or_raise():
    assert pegplan.hints(start=[35, 45], goal=[25]) == [[45, 25]]
    assert pegplan.hints(start=[35, 45], goal=[44]) == []
    with pytest.raises(LimitReached) as raised:
        pegplan.hints(vacant=[37], timeout=1e-6)
    assert raised.value.limit == "time"


def test_generated_problems_are_different_and_solvable():
    problems = pegplan.generate(pegs=5, count=3, board="english", seed=1)
    assert len({tuple(problem.start) for problem in problems}) == 3
    assert problems == pegplan.generate(pegs=5, count=3, board="english", seed=1)
    for problem in problems:
        assert (len(problem.start), solve(**problem).pegs) == (5, 1)
        assert problem.rating["chance"] > 0
    with pytest.raises(LimitReached):
        pegplan.generate(pegs=25, count=1000, timeout=1e-6)


def test_pddl_comes_as_paths_or_text():
    domain, problem = RIVER / "domain.pddl", RIVER / "problem.pddl"
    cheapest = solve_pddl(domain, problem, minimize="cost")
    assert (cheapest.status, cheapest.cost, cheapest.optimal) == ("solved", 7, True)
    one_line = " ".join(line.split(";")[0] for line in problem.read_text().splitlines())
    for sources in (
        (None, problem),
        (str(domain), str(problem)),
        (domain.read_text(), problem.read_text()),
        (domain, one_line),
        (domain.read_text(), problem),
    ):
        assert solve_pddl(*sources, minimize="cost").plan == cheapest.plan
    assert solve_pddl(domain, problem, check=cheapest.plan).valid
    assert not solve_pddl(domain, problem, check=cheapest.plan[1:]).valid
    assert solve_pddl(domain, RIVER / "no-seat.pddl").status == "impossible"
    with pytest.raises(InputError, match=r"cannot read missing\.pddl"):
        solve_pddl(domain, "missing.pddl")
    with pytest.raises(InputError, match="problem:1:"):
        solve_pddl(domain, "(define (problem")


def test_a_reply_is_a_value():
    reply = solve(goal=[23], id="mine")
    assert isinstance(reply, Reply)
    assert reply == solve(goal=[23], id="mine") != solve(goal=[51], id="mine")
    assert reply == pickle.loads(pickle.dumps(reply)) == copy.deepcopy(reply)
    assert reply.to_dict() == dict(reply) == json.loads(json.dumps(reply.to_dict()))
    reply.to_dict()["jumps"].clear()
    assert (len(reply.jumps), reply["id"], reply.get("stopped")) == (3, "mine", None)
    assert "jumps" in dir(reply)
    with pytest.raises(AttributeError, match="no 'jump', only id, status"):
        reply.jump  # noqa: B018
    with pytest.raises(AttributeError):
        reply.status = "impossible"
    assert repr(reply).startswith("Reply(status='solved', id='mine', board='french', start=[35,")
    assert len(repr(solve(domain="queens", n=1000))) < 300


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"goal": [23]}, "3 jumps"),
        ({"board": "rect11x3", "start": "a1 b1"}, "1 jump"),
        ({"board": "triangle5", "vacant": [1], "goal": [1]}, "13 jumps"),
        ({"lattice": "diagonal", "start": [33, 44], "goal": [55]}, "1 jump"),
        ({"vacant": [44], "goal": [44]}, "marked holes"),
        ({"start": [35, 45], "goal": [31, 41, 51]}, "Impossible"),
        ({"start": [37, 31, 15], "goal": [44]}, "Impossible"),
        ({"start": [37, 47, 31, 41], "goal": [24], "engine": "sat"}, "Impossible"),
        ({"vacant": [41, 43, 52, 65], "timeout": 1e-6}, "Unknown"),
        ({"ask": "show", "puzzle": "cross"}, "Leave 1 peg"),
    ],
)
def test_a_solitaire_reply_draws_itself(keys, words):
    reply = pickle.loads(pickle.dumps(solve(**keys)))
    drawing = ElementTree.fromstring(reply._repr_svg_())
    assert words in " ".join(drawing.itertext())
    assert int(drawing.get("width")) < 1500


@pytest.mark.parametrize("sample", ["format1", "exits", "lattices"])
def test_a_saved_answer_draws_its_moves_or_its_proof(sample):
    for line in (ROOT / "tests" / "data" / f"answers-{sample}.jsonl").read_text().splitlines():
        reply = Reply(json.loads(line))
        words = " ".join(ElementTree.fromstring(reply._repr_svg_()).itertext())
        assert reply.status.capitalize() in words
        if reply.status == "impossible" and reply.reason["kind"] in ("pagoda", "exits"):
            assert "Start: weight" in words


def test_a_drawing_holds_no_markup_of_the_users(tmp_path):
    picture = tmp_path / "<script>.txt"
    picture.write_text("OOO\nOOO\n")
    svg = solve(board=picture, start="a1 b1", id="<script>")._repr_svg_()
    assert "<script" not in svg
    assert "1 jump" in svg
    assert solve(domain="queens", n=4)._repr_svg_() is None
    with pytest.raises(InputError, match="cannot draw"):
        Reply({"board": "french", "start": [44], "jumps": [[44, 46]]})._repr_svg_()


def test_ctrl_c_stops_a_request(ctrl_c_soon):
    ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        solve(**ENDLESS)
    assert solve(goal=[23]).status == "solved"


def test_other_threads_run_during_a_request():
    asking = threading.Event()

    def ask():
        asking.set()
        reply = solve(**ENDLESS, timeout=0.3)
        asking.clear()
        return reply

    # With no switches by the clock, this thread runs again only if the search lets go of the lock.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor() as pool:
            done = pool.submit(ask)
            assert asking.wait(10)
            assert asking.is_set()
            assert done.result().status == "unknown"
    finally:
        sys.setswitchinterval(interval)


def test_it_imports_beside_a_script_called_solitaire(tmp_path):
    script = tmp_path / "solitaire.py"
    script.write_text("import pegplan; print(pegplan.solve(goal=23).pegs)")
    assert subprocess.check_output([sys.executable, script], text=True) == "1\n"
