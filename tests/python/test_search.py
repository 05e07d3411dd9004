"""Limits, Ctrl-C, threads and processes."""

import itertools
import math
import multiprocessing
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from solitaire import LimitReached, Solitaire

# No narrow beam settles the fewest pegs from here.
HARD_VACANCIES = [41, 43, 52, 65]


def vacated(holes):
    game = Solitaire()
    game.set_complement_configuration(holes)
    return game


@pytest.mark.parametrize(
    ("limits", "name"), [({"timeout": 0.001}, "time"), ({"memory": 1 << 10}, "memory")]
)
def test_a_limit_raises_and_never_passes_for_impossible(limits, name):
    game = vacated(HARD_VACANCIES)
    with pytest.raises(LimitReached, match=name) as raised:
        game.generated_sequence_of_jumps(**limits)
    assert raised.value.limit == name
    assert game.get_configuration_length() == 33


def test_ample_limits_change_nothing():
    game = vacated([37])
    jumps = game.generated_sequence_of_jumps([57])
    assert len(jumps) == 35
    for limits in {"timeout": math.inf}, {"timeout": 1e18}, {"memory": 10**30}, {"threads": 1}:
        assert game.generated_sequence_of_jumps(goal=[57], **limits) == jumps


@pytest.mark.parametrize("name", ["timeout", "memory", "threads"])
def test_a_bad_limit_is_named(name):
    for value in 0, -1:
        with pytest.raises(ValueError, match=name):
            Solitaire().generated_sequence_of_jumps(**{name: value})
    for value in "8G", math.nan:
        with pytest.raises((TypeError, ValueError)):
            Solitaire().generated_sequence_of_jumps(**{name: value})


def test_ctrl_c_stops_a_search(ctrl_c_soon):
    # Among the slowest French problems, but still brief, so it is asked many times.
    game, results = vacated([75, 53]), []
    goals = [[56, 66, 75, 14, 44, 53, 32, 52]] * 500
    ctrl_c_soon()
    # No bytecode runs inside extend(), so a signal that had to wait would find every result.
    with pytest.raises(KeyboardInterrupt):
        results.extend(map(game.generated_sequence_of_jumps, goals))
    assert len(results) < len(goals)
    game.set_configuration([35, 45, 34, 44])
    assert len(game.generated_sequence_of_jumps()) == 3


def test_ctrl_c_stops_endless_holes(ctrl_c_soon):
    game = Solitaire()
    ctrl_c_soon()
    with pytest.raises(KeyboardInterrupt):
        game.set_complement_configuration(itertools.count())
    assert game.get_configuration() == []


def test_other_threads_run_and_may_use_the_game_during_a_search():
    game, searching = vacated(HARD_VACANCIES), threading.Event()

    def search():
        searching.set()
        try:
            game.generated_sequence_of_jumps(timeout=0.3)
        except LimitReached:
            return
        finally:
            searching.clear()

    # With no switches by the clock, this thread runs again only if the search lets go of the lock.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor() as pool:
            done = pool.submit(search)
            while not searching.is_set() and not done.done():
                time.sleep(0.001)
            assert searching.is_set()
            game.set_configuration([44])
            done.result()
    finally:
        sys.setswitchinterval(interval)
    assert game.get_configuration() == [44]


def limit_met_by(game):
    with pytest.raises(LimitReached) as raised:
        game.generated_sequence_of_jumps(memory=1 << 10)
    return raised.value


def test_a_forked_process_can_search_after_its_parent_did():
    game = vacated(HARD_VACANCIES)
    assert limit_met_by(game).limit == "memory"
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(limit_met_by, [game]).get(timeout=120).limit == "memory"


def test_the_interpreter_exits_cleanly_during_a_search():
    program = f"""
import threading, time
from solitaire import *
game = Solitaire()
game.set_complement_configuration({HARD_VACANCIES})
searches = iter(game.generated_sequence_of_jumps, None)
threading.Thread(target=list, args=[searches], daemon=True).start()
time.sleep(0.05)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, b"")
