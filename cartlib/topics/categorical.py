"""Splitting a categorical feature: which categories go left?"""

from collections.abc import Callable

import numpy as np

from ..by_hand import weighted_impurity


def all_subsets(categories: list) -> list[list]:
    """The left side of every split. The first category always goes left."""
    subsets = [[categories[0]]]
    for category in categories[1:]:
        subsets += [subset + [category] for subset in subsets]
    return subsets[:-1]  # The last holds every category, and so is no split.


def subset_score(x: np.ndarray, y: np.ndarray, subset: list, impurity: Callable) -> float:
    """The weighted impurity of a split between these categories and the others."""
    chosen = np.isin(x, subset)
    return weighted_impurity(list(y[chosen]), list(y[~chosen]), impurity)


def subsets_in_order(categories: np.ndarray, means: np.ndarray) -> list:
    """The category with the lowest mean, then the lowest two, and so on."""
    ranked = categories[np.argsort(means, kind="stable")]
    return [ranked[:n] for n in range(1, len(ranked))]


def best_subset(x: np.ndarray, y: np.ndarray, classes: list | None, impurity: Callable) -> list:
    """The categories that go left in the best split. For a number, `classes` is None."""
    categories = sorted(set(x))
    if classes and len(classes) > 2:
        subsets = all_subsets(categories)
    else:
        numbers = (y == classes[0]) if classes else y  # True counts as 1: a mean is a share.
        means = [numbers[x == category].mean() for category in categories]
        subsets = subsets_in_order(np.array(categories), np.array(means))
    scores = [subset_score(x, y, subset, impurity) for subset in subsets]
    best = subsets[scores.index(min(scores))]
    chosen = [category for category in categories if category in best]
    others = [category for category in categories if category not in best]
    return chosen if categories[0] in chosen else others  # The first category goes left.
