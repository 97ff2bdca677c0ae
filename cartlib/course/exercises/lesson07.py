"""The NumPy version: running counts, and every threshold at once."""

from itertools import accumulate, pairwise
from random import Random
from typing import Any

import numpy as np

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake
from cartlib.course.exercises.lesson02 import weighted_gini_part
from cartlib.course.exercises.lesson04 import WRONG_MIDPOINTS
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def running_ones(x: Any, y: Any) -> list[int]:
    """The 1s on the left of each threshold."""
    return list(accumulate(int(label) for _, label in sorted(zip(x, y, strict=True))))[:-1]


def draw_arrays(random: Random, size: int) -> tuple:
    x, y = random.sample(range(20), size + 1), random.choices([0, 1], k=size + 1)
    return np.array(x), np.array(y)


def sklearn_mse(X: list, y: list, X_test: list, y_test: list) -> float:
    return float(np.mean((fitted(X, y, max_depth=2).predict(X_test) - y_test) ** 2))


WRONG_ONES: list[Mistake] = [
    (hints.UNSORTED, lambda x, y: running_ones(range(len(y)), y)),
    (hints.EMPTY_SIDE, Around(running_ones, lambda ones, x, y: [*ones(x, y), y.sum()])),
    (hints.SUMMED_FIRST, lambda x, y: np.cumsum(y)[np.argsort(x)][:-1].tolist()),
    (hints.ZEROS_COUNTED, lambda x, y: running_ones(x, 1 - y)),
    (hints.Y_SORTED, lambda x, y: running_ones(y, y)),
]
SIX_ROWS = {
    "ones on the left": [1, 2, 2, 3, 3],
    "ones on the right": [2, 1, 1, 0, 0],
    "gini after x <= 2.5": weighted_gini_part([1, 1], [0, 1, 0, 0]),
}
EXERCISES = {
    "running_by_hand": ByHand(SIX_ROWS),
    "running_ones": Code(running_ones, draw_arrays, WRONG_ONES),
    "array_thresholds": Code(
        lambda x: exact.midpoints(x.tolist()),
        lambda random, size: (np.array(inputs.numbers(random, size + 1)),),
        [
            *WRONG_MIDPOINTS,
            (hints.REPEATS, lambda x: sorted({(a + b) / 2 for a, b in pairwise(sorted(x))})),
        ],
    ),
    "sklearn_mse": in_sklearn(
        sklearn_mse,
        lambda random, size: dataset(random, size, range(9)) + dataset(random, 1, range(9)),
        (hints.ON_TRAINING_SET, lambda X, y, *test: sklearn_mse(X, y, X, y)),
        (hints.R_SQUARED, lambda X, y, *test: fitted(X, y, max_depth=2).score(*test)),
    ),
}
