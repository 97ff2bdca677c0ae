"""Gini impurity, entropy, and the score of one split."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from random import Random

from cartlib.by_hand import entropy
from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.dict_trees import SIDES
from cartlib.course.exercises.engine import (
    Around,
    ByHand,
    Code,
    Mistake,
    passed_to,
    worked,
)
from cartlib.course.exercises.exact import after, gini, groups


def score(
    left: Sequence, right: Sequence, impurity: Callable = gini, combine: Callable = after
) -> Fraction:
    return combine(left, right, impurity)


def weighted_by(weight: Callable) -> Callable:
    """A score that weights each side by a function of its own rows and the other side's."""

    def combine(a: Sequence, b: Sequence, impurity: Callable) -> Fraction:
        return weight(len(a), len(b)) * impurity(a) + weight(len(b), len(a)) * impurity(b)

    return partial(score, combine=combine)


def information_gain(column: Sequence, y: Sequence, weight: Callable = len) -> float:
    children = groups(column, y).values()
    left = sum(weight(child) * entropy(child) for child in children)
    return entropy(list(y)) - left / sum(map(weight, children))


WRONG_GINIS: list[Mistake] = [
    (hints.MISSING_SQUARE, lambda y: 0),
    (hints.PURITY, Around(gini, lambda gini, y: 1 - gini(y))),
    (hints.NO_REPLACEMENT, lambda y: gini(y) * len(y) / (len(y) - 1)),
    (hints.DOUBLED, lambda y: -1),
    (hints.COUNTS_SQUARED, lambda y: 1 - (1 - gini(y)) * len(y) ** 2),
    (hints.ONE_EACH_CLASS, lambda y: len(set(y)) - 1 + gini(y)),
    (hints.EACH_ROW, lambda y: 1 - sum(Fraction(y.count(label), len(y)) ** 2 for label in y)),
]
WRONG_AVERAGES: list[Mistake] = [
    (hints.UNWEIGHTED, partial(score, combine=exact.unweighted)),
    (hints.ONE_SIDE, partial(score, combine=lambda a, b, gini: gini(a))),
    (hints.ONE_SIDE, partial(score, combine=lambda a, b, gini: gini(b))),
    (hints.SIDES_ADDED, weighted_by(lambda own, other: 1)),
    (hints.NOT_DIVIDED, Around(after, lambda f, a, b, *rest: f(a, b, *rest) * len([*a, *b]))),
    (hints.BRACKETS, partial(score, combine=exact.unbracketed)),
    (hints.BRACKETS, partial(score, combine=lambda a, b, gini: gini(a) + gini(b) / 2)),
    (hints.WEIGHTS_SWAPPED, weighted_by(lambda own, other: Fraction(other, own + other))),
    (hints.BY_SIDES, weighted_by(lambda own, other: Fraction(own, 2))),
    (hints.BY_OWN_ROWS, weighted_by(lambda own, other: Fraction(1, own))),
    (hints.NOT_TIMES_ROWS, weighted_by(lambda own, other: Fraction(1, own + other))),
    (hints.ONE_TERM, partial(score, combine=lambda a, b, gini: gini(a) * len(a) / len(a + b))),
    (hints.ONE_TERM, partial(score, combine=lambda a, b, gini: gini(b) * len(b) / len(a + b))),
    (hints.BEFORE_SPLIT, partial(score, combine=lambda a, b, gini: gini(a + b))),
]
WRONG_AFTERS: list[Mistake] = [
    *WRONG_AVERAGES,
    (hints.DECREASE, Around(after, lambda after, a, b: gini([*a, *b]) - after(a, b))),
    *((hint, partial(score, impurity=wrong)) for hint, wrong in WRONG_GINIS[:2]),
]
WRONG_ENTROPIES: list[Mistake] = [
    (hints.NATURAL_LOG, Around(entropy, lambda entropy, y: entropy(y) * math.log(2))),
    (hints.LOST_SIGN, Around(entropy, lambda entropy, y: -entropy(y))),
]
WRONG_GAINS: list[Mistake] = [
    (hints.ENTROPY_LEFT, lambda x, y: entropy(y) - information_gain(x, y)),
    (hints.TIMES_ROWS, Around(information_gain, lambda gain, x, y: gain(x, y) * len(y))),
    (hints.UNWEIGHTED, partial(information_gain, weight=lambda child: 1)),
    (hints.SIDES_ADDED, lambda x, y: entropy(y) - sum(map(entropy, groups(x, y).values()))),
    (hints.NATURAL_LOG, Around(information_gain, lambda gain, x, y: gain(x, y) * math.log(2))),
]
weighted_gini_part = partial(worked, after, WRONG_AFTERS)
entropy_part = partial(worked, entropy, WRONG_ENTROPIES)
gain_part = partial(worked, information_gain, WRONG_GAINS)

LEFT, RIGHT = ["red"] * 3 + ["blue"], ["blue", "green"]
URN = {
    "before": worked(gini, WRONG_GINIS, LEFT + RIGHT),
    "left": worked(gini, WRONG_GINIS, LEFT),
    "after": weighted_gini_part(LEFT, RIGHT),
}
BITS = {
    "entropy before": entropy_part(LEFT + RIGHT),
    "entropy of left": entropy_part(LEFT),
    "information gain": gain_part("l" * len(LEFT) + "r" * len(RIGHT), LEFT + RIGHT),
}


def from_counts(counts: Sequence[int], impurity: Callable = gini) -> Fraction:
    return impurity([label for label, count in enumerate(counts) for _ in range(count)])


def draw_counts(random: Random, size: int) -> tuple:
    counts = [random.randint(1, size), *random.choices(range(size + 1), k=random.randint(0, 3))]
    return (random.sample(counts, len(counts)),)


def draw_sides(random: Random, size: int) -> tuple:
    return tuple(inputs.labels(random, random.randint(1, size)) for _ in SIDES)


WRONG_COUNTS: list[Mistake] = [
    *passed_to(from_counts, "impurity", WRONG_GINIS),
    (hints.COUNTS_AS_LABELS, gini),
    (hints.BY_CLASSES, lambda counts: 1 - sum(Fraction(n, len(counts)) ** 2 for n in counts)),
]
EXERCISES = {
    "urn_by_hand": ByHand(URN),
    "bits_of_urn": ByHand(BITS),
    "gini_from_counts": Code(from_counts, draw_counts, WRONG_COUNTS, ready_made="gini"),
    "gini_after": Code(after, draw_sides, WRONG_AFTERS, ready_made="weighted_impurity|after"),
}
