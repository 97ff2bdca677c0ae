"""Gradient boosting: small trees in turn, each grown on what those before it left over."""

from collections.abc import Callable

import numpy as np


def gradient_boost(
    X: np.ndarray, y: np.ndarray, rounds: int, learning_rate: float, grow: Callable
) -> tuple[list, list]:
    """Each round's tree, and the sum of squared errors after it. `grow(X, y)` gives a tree."""
    residuals = y - y.mean()
    trees, losses = [], []
    for _ in range(rounds):
        tree = grow(X, residuals)
        residuals = residuals - learning_rate * tree.predict(X)
        trees.append(tree)
        losses.append(float((residuals**2).sum()))
    return trees, losses


def predict_boosted(
    trees: list, X: np.ndarray, start: float, learning_rate: float
) -> np.ndarray:
    """Begin where the training began, and add a part of each tree's answer."""
    total = np.full(len(X), start)
    for tree in trees:
        total += learning_rate * tree.predict(X)
    return total
