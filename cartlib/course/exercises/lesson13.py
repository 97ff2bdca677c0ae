"""Missing values: a surrogate's agreement, and a row's way past a missing value."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np

from cartlib.course.exercises import hints
from cartlib.course.exercises.dict_trees import SIDES
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def matches(primary: Sequence, surrogate: Sequence) -> int:
    return sum(a == b for a, b in zip(primary, surrogate, strict=True))


def agreement(primary: Sequence, surrogate: Sequence) -> int:
    return max(matches(primary, surrogate), matches([not a for a in primary], surrogate))


def draw_two_splits(random: Random, size: int) -> tuple:
    surrogate = random.choices([True, True, False, False, None], k=size)
    return random.choices([True, False], k=size), surrogate


def route(row: Sequence, questions: Sequence, heavier: str, missing: tuple = (None,)) -> str:
    for feature, threshold, flipped in questions:
        if row[feature] not in missing:
            return "left" if (row[feature] <= threshold) != flipped else "right"
    return heavier


def unflipped(route: Callable, row: Sequence, splits: Sequence, heavier: str) -> str:
    return route(row, [(feature, t, False) for feature, t, _ in splits], heavier)


def draw_route(random: Random, size: int) -> tuple:
    n = 1 + size // 4
    order = random.sample(range(n), n)
    splits = [(j, random.randrange(3), j != order[0] and random.random() < 0.5) for j in order]
    return random.choices([None, None, 0, 1, 2, 3], k=n), splits, random.choice(SIDES)


def sklearn_missing(X: list, y: list, refit: bool = True) -> list[float]:
    filled = np.nan_to_num(X, nan=float(np.nanmean(X)))
    return [fitted(rows if refit else X, y, max_depth=1).score(rows, y) for rows in (X, filled)]


def draw_missing(random: Random, size: int) -> tuple:
    X, y = dataset(random, size)
    return X + [[math.nan], [math.nan]], y + [random.choice("ab")] * 2


WRONG_AGREEMENTS: list[Mistake] = [
    (hints.NO_FLIP, matches),
    (hints.MISSING_COUNTED, lambda a, b: max(matches(a, b), len(a) - matches(a, b))),
    (hints.FALSE_AS_MISSING, lambda a, b: agreement(a, [answer or None for answer in b])),
    (hints.MISSING_AS_NO, lambda a, b: max(matches(a, b), matches(a, [not x for x in b]))),
    (hints.MISSING_AS_NO, lambda a, b: agreement(a, [bool(answer) for answer in b])),
    (hints.ONLY_FLIPPED, lambda a, b: matches([not answer for answer in a], b)),
]
WRONG_ROUTES: list[Mistake] = [
    (hints.ZERO_AS_MISSING, partial(route, missing=(None, 0))),
    (hints.NO_SURROGATES, lambda row, splits, heavier: route(row, splits[:1], heavier)),
    (hints.NOT_FLIPPED, Around(route, unflipped)),
]
PENGUINS = {"following the crowd": 5, "bill": 7, "mass": 6, "new penguin goes": "right"}
EXERCISES = {
    "surrogates_by_hand": ByHand(PENGUINS),
    "agreement": Code(agreement, draw_two_splits, WRONG_AGREEMENTS),
    "route": Code(route, draw_route, WRONG_ROUTES),
    "sklearn_missing": in_sklearn(
        sklearn_missing,
        draw_missing,
        (hints.FILLED_IN, lambda X, y: sklearn_missing(X, y)[1:] * 2),
        (hints.NOT_REFITTED, partial(sklearn_missing, refit=False)),
    ),
}
