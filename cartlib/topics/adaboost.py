"""AdaBoost: small trees in turn, with more weight on the rows that the last one got wrong."""

from collections.abc import Callable
from math import inf, log

import numpy as np

from ..tree import TIE


def vote_weight(error: float) -> float:
    """Alpha: 0 for a tree that is no better than a coin, and infinite for a perfect one.

    >>> round(vote_weight(3 / 10), 4)
    0.4236
    """
    if error == 0:
        return inf
    return log((1 - error) / error) / 2 if error < 0.5 - TIE else 0.0


def reweigh(weights: np.ndarray, wrong: np.ndarray, alpha: float) -> np.ndarray:
    """More weight for the rows that were wrong, less for the others, and 1 in all."""
    weights = weights * np.exp(np.where(wrong, alpha, -alpha))
    return weights / weights.sum()


def adaboost(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, rounds: int, grow: Callable
) -> tuple[list, list]:
    """Each round's tree and its weighted error. `grow(X, y, weights)` gives a tree."""
    weights = weights / weights.sum()
    trees, errors = [], []
    for _ in range(rounds):
        tree = grow(X, y, weights)
        wrong = tree.predict(X) != y
        error = float(weights[wrong].sum())
        trees.append(tree)
        errors.append(error)
        alpha = vote_weight(error)
        if alpha in (0, inf):  # Nothing more can be learned, or nothing is left to learn.
            break
        weights = reweigh(weights, wrong, alpha)
    return trees, errors


def total_votes(trees: list, errors: list, X: np.ndarray, classes: list) -> np.ndarray:
    """Each tree votes -alpha for the first class, or +alpha for the second. The sign wins."""
    total = np.zeros(len(X))
    for tree, error in zip(trees, errors, strict=True):
        total += vote_weight(error) * np.where(tree.predict(X) == classes[1], 1, -1)
    return np.where(abs(total) > TIE, total, 0.0)  # Votes that cancel give exactly 0.
