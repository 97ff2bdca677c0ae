"""How a wrong value resembles the right one, whatever the exercise."""

from collections.abc import Callable
from contextlib import suppress
from math import e, log
from typing import Any

from cartlib.course.exercises import hints
from cartlib.course.exercises.values import EXACT, AnySuch, inside, same

OF_A_SHARE: list[tuple[str, Callable]] = [
    (hints.COMPLEMENT, lambda v: 1 - v),
    (hints.OPPOSITE_SIGN, lambda v: -v),
    (hints.PERCENTAGE, lambda v: 100 * v),
    (hints.TWICE, lambda v: 2 * v),
    (hints.HALF, lambda v: v / 2),
    (hints.UPSIDE_DOWN, lambda v: 1 / v),
    *((hints.LOG_BASE, lambda v, base=base: v * log(2, base)) for base in (10, e)),
]
OF_A_NUMBER = [
    *OF_A_SHARE,
    (hints.ONE_MORE, lambda v: v + 1),
    (hints.ONE_LESS, lambda v: v - 1),
]
OF_THE_WHOLE: list[tuple[str, Callable]] = [
    (hints.WRONG_ORDER, lambda v: v[::-1]),
    (hints.WRONG_ORDER, lambda v: [item[::-1] for item in v]),
    (hints.EXTRA_LIST, lambda v: [v]),
    (hints.EXTRA_LIST, lambda v: [[item] for item in v]),
    (hints.FLATTENED, inside),
    (hints.TRANSPOSED, lambda v: list(zip(*v, strict=True))),
    (hints.LOST_AN_END, lambda v: v[1:]),
    (hints.LOST_AN_END, lambda v: v[:-1]),
    *((hints.ONLY_FIRST, change) for change in (lambda v: v[0], lambda v: v[:1])),
    *((hints.ONLY_LAST, change) for change in (lambda v: v[-1], lambda v: v[-1:])),
    (hints.MORE_THAN_ASKED, lambda v: AnySuch(v, lambda got, _: any(same(v, x) for x in got))),
]


def each(change: Callable) -> Callable:
    """The change, made to every number in a value."""
    return lambda v: [*map(each(change), v)] if isinstance(v, list | tuple) else change(v)


OF_EACH_NUMBER = [(hint, each(change)) for hint, change in OF_A_NUMBER]
OF_AN_ANSWER = OF_EACH_NUMBER + OF_THE_WHOLE


def resemblance(pairs: list[tuple[Any, Any]], changes: list, tolerance: float = EXACT) -> str:
    """The first change that turns the right value of every pair into the one that was given."""
    for hint, change in changes:
        with suppress(ArithmeticError, LookupError, TypeError, ValueError):
            if all(same(change(right), given, tolerance) for right, given in pairs):
                return hint
    return ""
