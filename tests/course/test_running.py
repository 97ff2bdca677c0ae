"""Calling a learner's function."""

import builtins
import gc
import sys
import time
import weakref
from contextlib import suppress

import pytest

from cartlib.course.exercises import hints
from cartlib.course.exercises.running import run


def test_input_is_never_asked_for_even_inside_a_try(monkeypatch):
    def asks():
        try:
            return int(input("How deep?"))
        except Exception:
            return 0

    prompts = []
    monkeypatch.setattr(builtins, "input", prompts.append)
    assert run(asks, ()).endless == hints.ASKS_FOR_INPUT
    assert prompts == [] and builtins.input == prompts.append


def test_a_call_may_have_a_shorter_limit():
    def dawdles():
        time.sleep(0.05)
        return 1

    assert run(dawdles, ()).value == 1
    assert run(dawdles, (), seconds=0.01).endless == hints.ENDLESS_LOOP


def test_old_garbage_is_not_collected_in_the_learners_time():
    class Litter:
        pass

    def allocates():
        return len([[] for _ in range(10_000)]), finalizer.alive

    gc.collect()
    litter = Litter()
    litter.itself = litter  # Only the garbage collector can free it now.
    finalizer = weakref.finalize(litter, int)
    del litter
    assert list(run(allocates, ()).value) == [10_000, True]
    assert gc.isenabled()


LIBRARY = """
def dawdle():
    time.sleep(0.3)
    (lambda: 0)()

class DawdlesWhenDropped:
    def __del__(self):
        dawdle()
"""


def in_a_catch_all(library):
    with suppress(BaseException):
        library["dawdle"]()
    return "carried on"


def in_a_finalizer(library):
    library["DawdlesWhenDropped"]()
    return "carried on"


@pytest.mark.parametrize("swallows", [in_a_catch_all, in_a_finalizer])
def test_a_stop_that_is_lost_inside_a_library_is_made_again(swallows, monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.__unraisablehook__)
    library = {"time": time}
    exec(LIBRARY, library)
    assert run(lambda: swallows(library), (), seconds=0.05).endless == hints.ENDLESS_LOOP
