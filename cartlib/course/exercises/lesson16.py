"""Importance: each feature's share of the impurity decrease."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from cartlib.course.exercises import hints, inputs
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import fitted, in_sklearn


def totals(splits: Sequence, n_columns: int) -> list:
    return [sum(gain for feature, gain in splits if feature == j) for j in range(n_columns)]


def importances(splits: Sequence, n_columns: int) -> list[Fraction]:
    gains = totals(splits, n_columns)
    return [Fraction(gain, sum(gains)) for gain in gains]


def draw_gains(random: Random, size: int) -> tuple:
    n = random.randint(2, 4)
    return [(random.randrange(n), random.randint(1, 9)) for _ in range(1 + size // 2)], n


def sklearn_importances(X: list, y: list, max_depth: int | None) -> list[float]:
    return fitted(X, y, max_depth=max_depth).feature_importances_.tolist()


WRONG_IMPORTANCES: list[Mistake] = [
    (hints.NOT_SHARES, totals),
    (hints.OVERWRITTEN, Around(importances, lambda f, splits, n: f(dict(splits).items(), n))),
    (hints.LARGEST_GAIN, lambda splits, n: importances([*dict(sorted(splits)).items()], n)),
    (hints.SPLITS_COUNTED, lambda splits, n: importances([(j, 1) for j, _ in splits], n)),
]
GAINS = {"gain at root": 8 - 3 - 3, "gain at A": 3 - 0 - 0, "gain at B": 3 - 4 / 3 - 0}
EXERCISES = {
    "importance_by_hand": ByHand(GAINS | {"importance of age": (2 + 5 / 3) / (2 + 3 + 5 / 3)}),
    "importances": Code(importances, draw_gains, WRONG_IMPORTANCES),
    "sklearn_importances": in_sklearn(
        sklearn_importances,
        lambda random, size: (*inputs.table(random, size + 3, 2), 2),
    ),
}
