"""The checks inside the lessons. A learner may edit any cell, so these speak and never raise.

The build fails if an unedited lesson says that anything differs.
"""

import math
from collections.abc import Mapping
from itertools import zip_longest
from numbers import Real
from typing import Any

from cartlib.models.any_model import tree_of
from cartlib.support.language import say
from cartlib.support.trees import Tree
from cartlib.tree import TIE
from cartlib.words.outline import to_text


def is_tree(thing: Any) -> bool:
    return isinstance(thing, Tree) or hasattr(thing, "tree_")


def comparable(thing: Any) -> Any:
    """Trees as lines of text, and arrays, Series and tuples as lists."""
    if is_tree(thing):
        return to_text(thing).splitlines()
    thing = thing.tolist() if hasattr(thing, "tolist") else thing
    return list(thing) if isinstance(thing, tuple) else thing


def first_difference(ours: Any, theirs: Any, within: float) -> tuple[str, Any, Any] | None:
    """Where two results first differ, and what each has there."""
    a, b = comparable(ours), comparable(theirs)
    if isinstance(a, Mapping) and isinstance(b, Mapping) and a.keys() == b.keys():
        parts = [(say(" for {key}", key=key), a[key], b[key]) for key in a]
    elif isinstance(a, list) and isinstance(b, list) and not isinstance(ours, tuple):
        place = " at line {n}" if is_tree(ours) else " at item {n}"
        pairs = zip_longest(a, b, fillvalue=say("nothing"))
        parts = [(say(place, n=n), *pair) for n, pair in enumerate(pairs, 1)]
        if is_tree(ours) and a == b and is_tree(theirs):  # The lines leave impurity out.
            mine, other = ([node.impurity for node in tree_of(t).nodes] for t in (ours, theirs))
            place, within = " in the impurity of node {n}", max(within, TIE * other[0])
            parts = [(say(place, n=n), mine[n], other[n]) for n in range(len(mine))]
    elif isinstance(a, list) and isinstance(b, list):  # A (feature, threshold) is shown whole.
        return ("", tuple(a), tuple(b)) if first_difference(a, b, within) else None
    else:
        are_numbers = isinstance(a, Real) and isinstance(b, Real)
        same = math.isclose(a, b, abs_tol=within) if are_numbers else a == b
        return None if same else ("", a, b)
    for place, *pair in parts:
        if found := first_difference(pair[0], pair[1], within):
            return place + found[0], *found[1:]
    return None


def compare(what: str, yours: Any, library: Any) -> None:
    """Say whether the notebook's result is the library's and, if not, where they differ."""
    if found := first_difference(yours, library, 1e-12):
        place, a, b = found
        print(
            say("{what}: your version and the library's now differ{at}.", what=what, at=place)
        )
        print(say("  yours:         {yours}\n  the library's: {theirs}", yours=a, theirs=b))
    else:
        print(say("{what}: your version agrees with the library's.", what=what))


def expect(what: str, found: Any, written: Any = True, within: float = 1e-12) -> None:
    """Check a claim in a lesson's text. This is silent unless an edit has made it untrue."""
    if difference := first_difference(found, written, within):
        place, a, b = difference
        both = say("you get {found}, and it says {written}", found=a, written=b)
        detail = say("that is no longer so") if written is True else both
        sentence = "{what}: your result and the lesson's text now differ{at}: {detail}."
        print(say(sentence, what=what, at=place, detail=detail))
