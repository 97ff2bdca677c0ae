"""Checks for the exercises: `check("gini", my_gini)` says whether an answer is right.

Each lesson's checks are the `EXERCISES` of the module named after it. `engine.py` says how to
write one.
"""

from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules
from typing import Any
from weakref import WeakSet

from cartlib.course.exercises.capstone import as_tree
from cartlib.course.exercises.engine import Status, Verdict
from cartlib.course.exercises.hints import GUIDES, way_to_start
from cartlib.course.exercises.source import with_helpers
from cartlib.support.language import say

__all__ = ["as_tree", "check", "passes"]

MODULES = [
    import_module(f"{__name__}.{module.name}")
    for module in iter_modules(__path__)
    if module.name.startswith(("lesson", "capstone"))
]
EXERCISES = {name: e for module in MODULES for name, e in module.EXERCISES.items()}
FAILED: WeakSet[Any] = WeakSet()  # The learner's functions that failed their last check.


def blame_fairly(answer: Any, verdict: Verdict) -> Verdict:
    """A function may be right, and go wrong only because an earlier answer does."""
    functions = with_helpers(answer)
    FAILED.difference_update(functions[:1])
    if verdict.status is not Status.FAILED:
        return verdict
    culprits = [helper.__name__ for helper in functions if helper in FAILED]
    FAILED.update(functions[:1])
    first = "your function calls `{name}`, which failed its own check. Repair that first."
    return verdict._replace(mistake=say(first, name=culprits[0])) if culprits else verdict


def verdict_for(name: str, answer: Any) -> Verdict:
    """The verdict that `check` prints."""
    if not isinstance(name, str):
        return Verdict(Status.FAILED, say('The name comes first, as in check("gini", gini).'))
    if name in EXERCISES:
        verdict = blame_fairly(answer, EXERCISES[name].judge(answer, GUIDES[name]))
        if verdict.status is Status.FAILED and not verdict.mistake:
            return verdict._replace(detail=f"{verdict.detail}\n{way_to_start(GUIDES[name])}")
        return verdict
    detail = say("No exercise is called {name!r}.", name=name)
    for near in get_close_matches(name, EXERCISES, n=1):
        detail += say(" Did you mean {name!r}?", name=near)
    return Verdict(Status.FAILED, detail)


def check(name: str, answer: Any) -> None:
    """Print whether the answer to an exercise passes, is not attempted yet, or fails.

    >>> check("gini", ...)
    Not attempted yet. Replace the ... with your function.
    >>> check("gini", lambda y: 1 - sum(y.count(label) / len(y) for label in set(y)))
    Not right yet. This is the smallest input we tried that goes wrong:
        y = ['a', 'b']
        expected: 1/2 (0.5)
        yours:    0.0
    Likely mistake: you did not square the shares. Without the squares, they always add up to 1.
    """
    print(verdict_for(name, answer))


def passes(name: str, answer: Any) -> bool:
    """The same check in silence, for a cell that needs an earlier answer to be right.

    >>> passes("majority", lambda y: max(sorted(y), key=y.count)), passes("majority", ...)
    (True, False)
    """
    return verdict_for(name, answer).status is Status.PASSED
