"""Importance: each feature's share of the impurity decrease."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.diagnosis import Around, Mistake
from cartlib.course.exercises.engine import ByHand, Code, Exercises, Part
from cartlib.course.exercises.sklearn_trees import fitted, in_sklearn


def totals(splits: Sequence, n_columns: int) -> list:
    return [sum(gain for feature, gain in splits if feature == j) for j in range(n_columns)]


def importances(splits: Sequence, n_columns: int) -> list[Fraction]:
    gains = totals(splits, n_columns)
    return [Fraction(gain, sum(gains)) for gain in gains]


def age_and_income() -> dict[str, Part]:
    age, income = 0, 1
    root, A, B = (age, (6, 2), (2, 6)), (income, (6, 0), (0, 2)), (age, (2, 1), (0, 5))
    parts, gains, drops = {}, [], []
    for name, (feature, *counts) in {"root": root, "A": A, "B": B}.items():
        left, right = ("a" * a + "b" * b for a, b in counts)
        drop = exact.gini(left + right) - exact.after(left, right)
        drops.append((feature, drop))
        gains.append((feature, drop * len(left + right)))
        parts[f"gain at {name}"] = Part(drop * len(left + right), {hints.PER_ROW: drop})
    slips = {hints.PER_ROW: importances(drops, 2)[age], hints.NOT_SHARES: totals(gains, 2)[age]}
    return parts | {"importance of age": Part(importances(gains, 2)[age], slips)}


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
EXERCISES: Exercises = {
    "importance_by_hand": ByHand(age_and_income()),
    "importances": Code(importances, draw_gains, WRONG_IMPORTANCES),
    "sklearn_importances": in_sklearn(
        sklearn_importances,
        lambda random, size: (*inputs.table(random, size + 3, 2), 2),
    ),
}
