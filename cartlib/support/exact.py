"""Impurity in exact fractions, as it is worked on paper."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any


def as_written(number: Any) -> Fraction:
    """1.1 as 11/10, not as the nearest binary number."""
    return Fraction(str(number) if isinstance(number, float) else number)


def exact_terms(numbers: Iterable[Any]) -> list[int | Fraction]:
    """Whole numbers stay as they are: they add and multiply far quicker than fractions."""
    return [number if isinstance(number, int) else as_written(number) for number in numbers]


def gini_of_counts(counts: Iterable[Any]) -> Fraction:
    """A group with no rows has no mistakes, so it scores 0."""
    counts = exact_terms(counts)
    pairs, alike = sum(counts) ** 2, sum(count**2 for count in counts)
    return Fraction(pairs - alike, pairs) if pairs else Fraction(0)


def gini(y: Sequence[Any]) -> Fraction:
    return gini_of_counts(Counter(y).values())


def mean(y: Sequence[Any]) -> Fraction:
    return Fraction(sum(exact_terms(y)), len(y))


def mse(y: Sequence[Any]) -> Fraction:
    return mean([value**2 for value in exact_terms(y)]) - mean(y) ** 2


def after(left: Sequence[Any], right: Sequence[Any], impurity: Callable = gini) -> Fraction:
    """The impurity after a split: each side's, weighted by its rows."""
    total = len(left) * impurity(left) + len(right) * impurity(right)
    return total / (len(left) + len(right))


def part(items: Sequence, goes_left: Sequence[bool]) -> tuple[list, list]:
    pairs = list(zip(items, goes_left, strict=True))
    return [item for item, yes in pairs if yes], [item for item, yes in pairs if not yes]
