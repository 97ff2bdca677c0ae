"""Regression: the mean squared error, and a tree with one split."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from random import Random

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake, worked
from cartlib.course.exercises.exact import cut, mean, mse
from cartlib.course.exercises.lesson02 import WRONG_AVERAGES
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def spread(y: Sequence, size: Callable = lambda r: r**2, fewer: int = 0) -> Fraction:
    """The MSE, or a mistake in it."""
    return Fraction(sum(size(value - mean(y)) for value in y), len(y) - fewer)


def stump(x: Sequence, y: Sequence, threshold: float, new_x: float) -> Fraction:
    return mean(cut(x, y, threshold)[new_x > threshold])


def draw_stump(random: Random, size: int) -> tuple:
    x = inputs.varied(random, size, range(6))
    threshold = random.randrange(min(x), max(x))
    return x, inputs.numbers(random, size + 1), threshold, random.randrange(7)


def sklearn_rules(X: list, y: list, names: list | None, max_depth: int | None) -> str:
    from sklearn.tree import export_text

    return export_text(fitted(X, y, max_depth=max_depth), feature_names=names)


WRONG_MSES: list[Mistake] = [
    (hints.NOT_DIVIDED, Around(mse, lambda mse, y: mse(y) * len(y))),
    (hints.BY_N_MINUS_ONE, partial(spread, fewer=1)),
    (hints.ROOT_OF_MSE, Around(mse, lambda mse, y: mse(y) ** 0.5)),
    (hints.ABSOLUTE_RESIDUALS, partial(spread, size=abs)),
    (hints.RESIDUALS_CANCEL, lambda y: 0),
    (hints.MEAN_NOT_SQUARED, lambda y: mse(y) + mean(y) ** 2 - mean(y)),
    (hints.UNCENTRED_SQUARES, lambda y: mse(y) + mean(y) ** 2),
    (hints.SQUARED_TOTAL, lambda y: mse(y) + mean(y) ** 2 - sum(y) * mean(y)),
    (hints.TWO_TOTALS, lambda y: sum(value**2 for value in y) - sum(y) ** 2),
]
WRONG_STUMPS: list[Mistake] = [
    (hints.MEAN_OF_ALL, lambda x, y, t, new: mean(y)),
    (hints.SWAPPED, lambda x, y, t, new: mean(cut(x, y, t)[new <= t])),
    (hints.LAST_ROW, lambda x, y, t, new: y[-1]),
    (hints.STRICT, lambda x, y, t, new: mean(cut(x, y, t)[new >= t])),
    (hints.STRICT, Around(stump, lambda stump, x, y, t, new: stump(x, y, t - 0.5, new))),
    (hints.MEAN_OF_X, Around(stump, lambda stump, x, y, t, new: stump(x, x, t, new))),
]
WEEKS, HEIGHTS = [1, 2, 3, 4, 5], [2, 4, 11, 13, 15]
SEEDLING = {
    "mse before": worked(mse, WRONG_MSES[:-2], HEIGHTS),
    "mse after": worked(exact.after, WRONG_AVERAGES, *cut(WEEKS, HEIGHTS, 2.5), mse),
    "height at week 50": worked(stump, WRONG_STUMPS[:3], WEEKS, HEIGHTS, 2.5, 50),
}
EXERCISES = {
    "seedlings_by_hand": ByHand(SEEDLING),
    "mse": Code(
        mse, lambda random, n: (inputs.numbers(random, n),), WRONG_MSES, ready_made="mse"
    ),
    "stump": Code(stump, draw_stump, WRONG_STUMPS),
    "sklearn_rules": in_sklearn(
        sklearn_rules,
        lambda random, size: (*dataset(random, size, range(9)), ["week"], 1 + size % 2),
        (hints.UNNAMED, lambda X, y, names, depth: sklearn_rules(X, y, None, depth)),
    ),
}
