"""Imbalanced classes: class weights, and balanced accuracy."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.diagnosis import Around, Mistake
from cartlib.course.exercises.engine import ByHand, Code, Exercises, Part, worked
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


def clinic() -> dict[str, Part]:
    everyone, leaf = ["well"] * 90 + ["ill"] * 10, ["well"] * 12 + ["ill"] * 3
    weights = {"well": 1, "ill": 9}
    slips = {
        hints.UNNORMALISED: shares(leaf, weights, by_rows=True)[0],
        hints.WEIGHTS_IGNORED: Fraction(leaf.count("ill"), len(leaf)),
    }
    return {
        "share of ill": Part(shares(leaf, weights)[0], slips),
        "gini": worked(gini_weighted, WRONG_GINIS, leaf, weights),
        "mean recall": worked(balanced_accuracy, WRONG_RECALLS[:2], everyone, ["well"] * 100),
    }


def draw_weights(random: Random, size: int) -> tuple:
    return inputs.labels(random, size), {label: random.randint(1, 5) for label in "abc"}


def sklearn_balanced(X: list, y: list, X_new: list) -> list:
    return fitted(X, y, max_depth=1, class_weight="balanced").predict_proba(X_new).tolist()


WRONG_RECALLS: list[Mistake] = [
    (
        hints.PLAIN_ACCURACY,
        lambda y, got: exact.mean([a == b for a, b in zip(y, got, strict=True)]),
    ),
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
EXERCISES: Exercises = {
    "clinic_by_hand": ByHand(clinic()),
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
