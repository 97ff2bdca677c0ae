"""Calling a learner's function."""

import builtins
import time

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
