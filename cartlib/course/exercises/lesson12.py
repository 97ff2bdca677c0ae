"""Categories: counting the splits, and the sorting shortcut."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations
from random import Random
from typing import Any

import numpy as np

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import ByHand, Code, Mistake, worked
from cartlib.course.exercises.lesson02 import weighted_gini_part
from cartlib.course.exercises.sklearn_trees import fitted, in_sklearn
from cartlib.course.exercises.values import one_of


def count_splits(n_levels: Sequence[int], combine: Callable = sum) -> int:
    return combine(2 ** (m - 1) - 1 for m in n_levels)


def in_order(column: Sequence, y: Sequence, key: Callable = exact.mean) -> Any:
    score = {category: key(targets) for category, targets in exact.groups(column, y).items()}
    rising = sorted(score.values())
    return one_of([list(p) for p in permutations(score) if [score[a] for a in p] == rising])


def draw_targets(random: Random, size: int) -> tuple:
    return inputs.categories_and_labels(random, size)[0], inputs.numbers(random, size + 1)


def draw_colours(random: Random, size: int) -> tuple:
    column, y = draw_targets(random, size + 3)
    return [[category] for category in column], y


def sklearn_one_hot(X: list, y: list, one_hot: bool = True) -> float:
    categories, codes = np.unique([row[0] for row in X], return_inverse=True)
    encoded = np.eye(len(categories))[codes] if one_hot else codes[:, None]
    return fitted(encoded, y, max_depth=1).score(encoded, y)


WRONG_ORDERS: list[Mistake] = [
    (hints.BY_COUNT, partial(in_order, key=sum)),
    (hints.FALLING, partial(in_order, key=lambda targets: -exact.mean(targets))),
    (hints.BY_NAME, lambda column, y: sorted(set(column))),
    (hints.BY_ROWS, partial(in_order, key=len)),
    (hints.ONE_TARGET, partial(in_order, key=lambda targets: targets[-1])),
]
WRONG_COUNTS: list[Mistake] = [
    (hints.MULTIPLIED, partial(count_splits, combine=math.prod)),
    (hints.MIRRORS, lambda n_levels: 2 * count_splits(n_levels)),
    (hints.EMPTY_SIDE, lambda n_levels: count_splits(n_levels) + len(n_levels)),
]
TRAVEL = {
    "questions": worked(count_splits, WRONG_COUNTS, [4, 3]),
    "order": ["walk", "train", "bus", "bike"],
    "best gini after": weighted_gini_part(["late"] + ["no"] * 7, ["late"] * 7 + ["no"] * 5),
}
EXERCISES = {
    "travel_by_hand": ByHand(TRAVEL),
    "order_levels": Code(in_order, draw_targets, WRONG_ORDERS),
    "count_questions": Code(
        count_splits,
        lambda random, n: (random.choices(range(1, 7), k=1 + n // 4),),
        WRONG_COUNTS,
    ),
    "sklearn_one_hot": in_sklearn(
        sklearn_one_hot, draw_colours, (hints.CODES, partial(sklearn_one_hot, one_hot=False))
    ),
}
