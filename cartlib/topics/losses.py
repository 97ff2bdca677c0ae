"""Boosting with any loss: the gradient picks the splits, and the loss picks the leaves."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..tree import find_leaf, leaves


def probability(log_odds: np.ndarray) -> np.ndarray:
    """The chance of the second class. Log-odds of 0 give 1/2."""
    return 1 / (1 + np.exp(-np.maximum(log_odds, -700)))  # exp(710) is too large for a float.


class LogLoss:
    """For two classes, 0 and 1. A row's score is the log-odds of class 1."""

    def start(self, y: np.ndarray) -> float:
        return np.log(y.mean() / (1 - y.mean()))

    def of_rows(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return -np.log(probability(np.where(y == 1, scores, -scores)))  # Of the true class.

    def downhill(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return y - probability(scores)

    def step(self, y: np.ndarray, scores: np.ndarray) -> float:
        p = probability(scores)
        curvature = (p * (1 - p)).sum()  # Almost 0 if every p is 0 or 1: then stay still.
        return (y - p).sum() / curvature if curvature > 1e-150 else 0.0


class AbsoluteError:
    """For a number. One wild target cannot pull a sign or a median far."""

    def start(self, y: np.ndarray) -> float:
        return float(np.median(y))

    def of_rows(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return abs(y - scores)

    def downhill(self, y: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return np.where(y >= scores, 1.0, -1.0)

    def step(self, y: np.ndarray, scores: np.ndarray) -> float:
        return np.sort(y - scores)[(len(y) - 1) // 2]  # The median; of two, the lower.


def refit(tree: Any, X: np.ndarray, y: np.ndarray, scores: np.ndarray, loss: Any) -> None:
    """Give each leaf the step that the loss picks for its rows."""
    reached = np.array([find_leaf(tree.root, row) for row in X])
    for leaf in leaves(tree.root):
        rows = reached == leaf
        leaf.value = (loss.step(y[rows], scores[rows]),)


def boost(
    X: np.ndarray, y: np.ndarray, rounds: int, learning_rate: float, grow: Callable, loss: Any,
    refit: Callable = refit,
) -> tuple[list, list]:  # fmt: skip
    """Each round's tree, and the mean loss after it. `grow(X, y)` gives a regression tree."""
    scores = np.full(len(y), loss.start(y))
    trees, losses = [], []
    for _ in range(rounds):
        tree = grow(X, loss.downhill(y, scores))
        refit(tree, X, y, scores, loss)
        scores = scores + learning_rate * tree.predict(X)
        trees.append(tree)
        losses.append(float(loss.of_rows(y, scores).mean()))
    return trees, losses
