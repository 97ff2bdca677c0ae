"""Choosing alpha: folds, and the 1-SE rule."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake, worked
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def one_se(
    leaves: Sequence, errors: Sequence, standard_errors: Sequence, choose: Callable = min
) -> int:
    limit = min(errors) + standard_errors[errors.index(min(errors))]
    return choose(n for n, error in zip(leaves, errors, strict=True) if error <= limit)


def lowest_error(leaves: Sequence, errors: Sequence, ses: Sequence) -> int:
    return leaves[errors.index(min(errors))]


def own_se(leaves: Sequence, errors: Sequence, ses: Sequence) -> int:
    return min(n for n, e, se in zip(leaves, errors, ses, strict=True) if e <= min(errors) + se)


def draw_scores(random: Random, size: int) -> tuple:
    count = 2 + size // 3
    sizes = random.sample(range(1, 12), count)
    return sizes, random.sample(range(10, 22), count), random.choices(range(1, 6), k=count)


def folds(n_rows: int, k: int) -> list[tuple[list, list]]:
    rows = range(n_rows)
    return [exact.part(rows, [row % k != fold for row in rows]) for fold in range(k)]


def overlapping_folds(n_rows: int, k: int) -> list[tuple[list, list]]:
    pairs = enumerate(folds(n_rows, k))
    return [([row for row in range(n_rows) if row != fold], pair[1]) for fold, pair in pairs]


def grid_search(X: list, y: list, alphas: list) -> Any:
    from sklearn.model_selection import GridSearchCV

    return GridSearchCV(fitted(X, y), {"ccp_alpha": alphas}, cv=3).fit(X, y)


def draw_grid(random: Random, size: int) -> tuple:
    """Each of the three folds needs both classes."""
    X, y = dataset(random, size // 2 + 3)
    return X, random.sample([*"ababab", *y[6:]], len(y)), [0.013, 0.171]


WRONG_RULES: list[Mistake] = [
    (hints.LOWEST_ERROR, lowest_error),
    (hints.LARGEST_TREE, partial(one_se, choose=max)),
    (hints.OWN_SE, own_se),
    (hints.IN_LIST_ORDER, partial(one_se, choose=next)),
    (hints.IN_LIST_ORDER, partial(one_se, choose=lambda within: [*within][-1])),
    (hints.SMALLEST_SE, lambda n, errors, ses: one_se(n, errors, [min(ses)] * len(ses))),
    (hints.ON_THE_LIMIT, Around(one_se, lambda f, n, e, ses: f(n, e, [s - 0.5 for s in ses]))),
]
WRONG_FOLDS: list[Mistake] = [
    (hints.OVERLAP, overlapping_folds),
    (hints.REVERSED, Around(folds, lambda folds, n, k: [pair[::-1] for pair in folds(n, k)])),
]
TABLE = [1, 2, 4, 7, 12], [50, 31, 24, 22, 23], [5, 4, 4, 3, 3]
CHOSEN = {
    "leaves at lowest error": lowest_error(*TABLE),
    "leaves by the 1-SE rule": worked(one_se, WRONG_RULES, *TABLE),
    "alpha": (0.01 * 0.09) ** 0.5,
}
EXERCISES = {
    "one_se_by_hand": ByHand(CHOSEN),
    "one_se": Code(one_se, draw_scores, WRONG_RULES),
    "folds": Code(folds, lambda random, n: (n + 1, random.randint(2, n + 1)), WRONG_FOLDS),
    "sklearn_alpha": in_sklearn(
        lambda X, y, alphas: grid_search(X, y, alphas).best_params_["ccp_alpha"],
        draw_grid,
        (hints.BEST_SCORE, lambda *given: grid_search(*given).best_score_),
    ),
}
