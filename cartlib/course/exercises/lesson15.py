"""Imbalanced classes: class weights, and balanced accuracy."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from operator import eq
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake, worked
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def shares(y: Sequence, class_weight: dict, by_rows: bool = False) -> list[Fraction]:
    """Each class's, in alphabetical order."""
    total = len(y) if by_rows else sum(class_weight[label] for label in y)
    return [Fraction(class_weight[label] * y.count(label), total) for label in sorted(set(y))]


def gini_weighted(y: Sequence, class_weight: dict, by_rows: bool = False) -> Any:
    return 1 - sum(share**2 for share in shares(y, class_weight, by_rows))


def balanced_accuracy(y: Sequence, predicted: Sequence) -> Fraction:
    by_class = exact.groups(y, predicted).items()
    return exact.mean([Fraction(got.count(label), len(got)) for label, got in by_class])


def draw_weights(random: Random, size: int) -> tuple:
    return inputs.labels(random, size), {label: random.randint(1, 5) for label in "abc"}


def sklearn_balanced(X: list, y: list, X_new: list) -> list:
    return fitted(X, y, max_depth=1, class_weight="balanced").predict_proba(X_new).tolist()


WRONG_RECALLS: list[Mistake] = [
    (hints.PLAIN_ACCURACY, lambda y, got: exact.mean([*map(eq, y, got)])),
    (hints.BY_PREDICTION, lambda y, predicted: balanced_accuracy(predicted, y)),
    (hints.RECALLS_ADDED, lambda y, got: balanced_accuracy(y, got) * len(set(y))),
]
WRONG_GINIS: list[Mistake] = [
    (hints.UNNORMALISED, partial(gini_weighted, by_rows=True)),
    (hints.UNNORMALISED, lambda y, weights: sum(p * (1 - p) for p in shares(y, weights, True))),
    (hints.WEIGHTS_IGNORED, lambda y, class_weight: exact.gini(y)),
    (hints.MISSING_SQUARE, lambda y, class_weight: 0),
    (hints.PURITY, Around(gini_weighted, lambda gini, y, weights: 1 - gini(y, weights))),
]
CLINIC = {
    "share of ill": 3 * 9 / (3 * 9 + 12),
    "gini": worked(gini_weighted, WRONG_GINIS, "w" * 12 + "i" * 3, {"w": 1, "i": 9}),
    "mean recall": (90 / 90 + 0 / 10) / 2,
}
EXERCISES = {
    "clinic_by_hand": ByHand(CLINIC),
    "balanced_accuracy": Code(
        balanced_accuracy,
        lambda random, size: (inputs.labels(random, size), inputs.labels(random, size)),
        WRONG_RECALLS,
    ),
    "weighted_gini": Code(gini_weighted, draw_weights, WRONG_GINIS),
    "sklearn_balanced": in_sklearn(
        sklearn_balanced,
        lambda random, size: (*dataset(random, size), [[3], [16]]),
    ),
}
