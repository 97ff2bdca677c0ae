"""Reading, comparing and showing answers, whatever types they come in."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Integral, Rational, Real
from pprint import pformat
from typing import Any

import numpy as np

from cartlib.support.language import say

# On paper we ask for three decimal places. This also forgives rounding along the way.
TOLERANCE = 0.001
# Later code compares a function's answers to within 1e-10, so they must be closer than that.
EXACT = 1e-12
MOST_ITEMS = 1000  # No right answer is this long, and a generator may never end.
MOST_CHARACTERS = 1500
KINDS: dict[Any, str] = {
    bool: "True or False",
    Real: "a number",
    str: "a string",
    list | tuple: "a list or tuple",
    set: "a set",
    dict: "a dictionary",
}


class Index(int):
    """An expected position in a list, for which 1.0 will not do."""


class WasDecimal(float):
    """A Decimal's value. The Decimal itself could not be added to a float."""


@dataclass(frozen=True)
class Unreadable:
    """Stands in for an object that is not plain data, so that none of its code runs later."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


@dataclass(frozen=True)
class AnySuch:
    """An expected value with several right forms: one to show, and a test for them all."""

    example: Any
    accepts: Callable[[Any, float], bool]  # Given an answer and a tolerance.
    aside: str = ""


def one_of(options: list[Any]) -> Any:
    if len(options) == 1:
        return options[0]
    aside = ", or any answer that ties with it"
    return AnySuch(options[0], lambda *given: any(same(o, *given) for o in options), aside)


def plain(value: Any) -> Any:
    """A copy made only of numbers, text, None, lists, tuples, sets and dictionaries."""
    try:
        return unpack(value)
    except Exception:  # It contains itself, is too large for a float, or breaks when read.
        return Unreadable(type(value).__name__)


def unpack(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or value is ... or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Decimal):
        return WasDecimal(value)
    if isinstance(value, Real):
        number = float(value)
        return value if isinstance(value, Rational) else number
    if isinstance(value, Mapping):
        return {unpack(key): unpack(item) for key, item in value.items()}
    if not isinstance(value, Iterable) or hasattr(value, "fit"):  # A forest lists its trees.
        return Unreadable(type(value).__name__)
    items = [unpack(item) for item in islice(value, MOST_ITEMS)]
    if isinstance(value, Set):
        return set(items)
    return tuple(items) if isinstance(value, tuple) else items


def inside(value: Any) -> list:
    """Every single value in an answer, however deep."""
    if isinstance(value, AnySuch):
        return inside(value.example)
    items = list(value.values()) if isinstance(value, dict) else value
    if isinstance(items, list | tuple):
        return [single for item in items for single in inside(item)]
    return [value]


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def kind(value: Any) -> str:
    """What sort of answer a plain value is, in words."""
    if isinstance(value, AnySuch):
        return kind(value.example)
    if isinstance(value, Unreadable):
        return say("an object of type {type}", type=value.kind)
    return next((say(name) for sort, name in KINDS.items() if isinstance(value, sort)), "None")


def same(expected: Any, actual: Any, tolerance: float = EXACT) -> bool:
    """Whether a plain answer says what was expected. Dictionaries may hold extra keys."""
    if isinstance(expected, AnySuch):
        try:
            return expected.accepts(actual, tolerance)
        except (TypeError, LookupError, ValueError):  # It is not even the right shape.
            return False
    if isinstance(expected, Index) and not isinstance(actual, Integral):
        return False
    if is_number(expected):
        return is_number(actual) and abs(float(expected) - actual) <= tolerance
    if isinstance(expected, str):
        return actual == expected
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            key in actual and same(item, actual[key], tolerance)
            for key, item in expected.items()
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(actual) == len(expected)
            and all(same(a, b, tolerance) for a, b in zip(expected, actual, strict=True))
        )
    return actual is expected


def rounded(value: Any, places: int = 12) -> Any:
    if isinstance(value, AnySuch):
        return rounded(value.example, places)
    if isinstance(value, float | Fraction):
        return round(float(value), places)
    if isinstance(value, dict):
        return {key: rounded(item, places) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(rounded(item, places) for item in value)
    return value


def show(value: Any) -> str:
    """The value as a learner would type it."""
    if isinstance(value, AnySuch):
        return show(value.example) + say(value.aside)
    if isinstance(value, Fraction):
        return str(value) if value.denominator == 1 else f"{value} ({rounded(value)})"
    if value is ...:
        return "..."
    text = pformat(rounded(value), width=76, depth=12, compact=True, sort_dicts=False)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " ..."
