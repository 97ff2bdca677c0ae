"""Random forests: many trees, each on its own sample of the rows, and then a vote."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from ..by_hand import best_split2


def bootstrap(n_rows: int, rng: Generator) -> np.ndarray:
    """As many row numbers as there are rows, drawn with replacement."""
    return rng.integers(n_rows, size=n_rows)


def out_of_bag(sample: np.ndarray) -> np.ndarray:
    """For each row, whether this bootstrap sample left it out.

    >>> out_of_bag(np.array([2, 0, 2])).tolist()
    [False, True, False]
    """
    return ~np.isin(np.arange(len(sample)), sample)


def random_split(
    X: list, y: list, max_features: int, rng: Generator, split: Callable = best_split2
) -> tuple:
    """The best split on a few features drawn at random. If they offer none, draw another."""
    shuffled = rng.permutation(len(X[0])).tolist()
    for n_drawn in range(max_features, len(shuffled) + 1):
        drawn = sorted(shuffled[:n_drawn])
        narrow = [[row[feature] for feature in drawn] for row in X]
        position, threshold = split(narrow, y)
        if position is not None:
            return drawn[position], threshold
    return None, None


def grow_forest(
    X: np.ndarray, y: np.ndarray, n_trees: int, grow: Callable, rng: Generator
) -> tuple[list, list]:
    """The trees and their samples. `grow(X, y)` gives a tree."""
    samples = [bootstrap(len(y), rng) for _ in range(n_trees)]
    trees = [grow(X[sample], y[sample]) for sample in samples]
    return trees, samples


def ballots(tree: Any, X: np.ndarray, classes: list | None) -> np.ndarray:
    """For each row, a 1 under the class that the tree predicts. With no classes, its number."""
    answers = tree.predict(X)[:, None]
    return answers == np.array(classes) if classes else answers


def verdict(means: np.ndarray, classes: list | None) -> np.ndarray:
    """From each row's mean ballot, the class with most votes, or the mean number."""
    return np.array(classes)[means.argmax(axis=1)] if classes else means[:, 0]


def predict_forest(trees: list, X: np.ndarray, classes: list | None) -> np.ndarray:
    """Every tree votes on every row."""
    totals = sum(ballots(tree, X, classes) for tree in trees)
    return verdict(np.divide(totals, len(trees)), classes)


def oob_errors(
    trees: list, samples: list, X: np.ndarray, y: np.ndarray, classes: list | None
) -> list[float]:
    """The error after each tree, when a tree votes only on the rows that it never saw."""
    totals = np.zeros((len(y), len(classes) if classes else 1))
    n_votes = np.zeros(len(y))
    errors = []
    for tree, sample in zip(trees, samples, strict=True):
        unseen = out_of_bag(sample)
        if unseen.any():
            totals[unseen] += ballots(tree, X[unseen], classes)
            n_votes[unseen] += 1
        voted = n_votes > 0
        answers = verdict(totals[voted] / n_votes[voted, None], classes)
        losses = answers != y[voted] if classes else (answers - y[voted]) ** 2
        errors.append(float(losses.mean()) if voted.any() else np.nan)
    return errors


def forest_importances(trees: list, importances: Callable) -> np.ndarray:
    """Each feature's mean share. `importances(tree)` gives the shares in one tree."""
    total = np.sum([importances(tree) for tree in trees], axis=0)
    return total / total.sum() if total.any() else total  # A lone leaf uses no feature.
