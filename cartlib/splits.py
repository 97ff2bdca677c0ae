"""The best split in NumPy: sort a feature once, and running sums score every threshold."""

from collections.abc import Callable

import numpy as np

from .by_hand import midpoint
from .tree import TIE


def running_shares(y: np.ndarray) -> np.ndarray:
    """Each class's share of the first label, of the first two, and so on."""
    counts = np.cumsum(y[:, None] == np.unique(y), axis=0)  # One column for each class.
    return counts / counts.sum(axis=1, keepdims=True)


def running_gini(y: np.ndarray) -> np.ndarray:
    """The Gini impurity of the first label, of the first two, and so on.

    >>> running_gini(np.array(["no", "yes"])).tolist()
    [0.0, 0.5]
    """
    return 1 - (running_shares(y) ** 2).sum(axis=1)


def running_mse(y: np.ndarray) -> np.ndarray:
    """The same for the MSE, which is the mean of the squares minus the square of the mean.

    >>> running_mse(np.array([1, 3])).tolist()
    [0.0, 1.0]
    """
    y = y - y.mean()  # Large squares would lose small differences to rounding.
    n = np.arange(1, len(y) + 1)
    return np.cumsum(y**2) / n - (np.cumsum(y) / n) ** 2


def threshold_scores(x: np.ndarray, y: np.ndarray, running: Callable) -> np.ndarray:
    """The weighted impurity of a split after each row but the last. `x` must be sorted."""
    n_left = np.arange(1, len(y))
    left = running(y)[:-1]
    right = np.flip(running(np.flip(y)))[1:]  # The same, counted from the other end.
    scores = (n_left * left + (len(y) - n_left) * right) / len(y)
    return np.where(x[:-1] < x[1:], scores, np.inf)  # Equal values stay together.


def best_split(X: np.ndarray, y: np.ndarray, running: Callable = running_gini) -> tuple:
    """The same (feature, threshold) as `best_split2`: sort, score, pick.

    >>> best_split(np.array([[1], [2], [3], [4]]), np.array(["no", "no", "no", "yes"]))
    (0, 3.5)
    """
    if np.ndim(running(y)) == 0:
        raise TypeError("Pass running_gini or running_mse here, or use cartlib.best_split.")
    best: tuple = None, None
    best_score, tie = np.inf, TIE * running(y)[-1]  # The last value is for all the rows.
    for feature in range(X.shape[1]):
        order = np.argsort(X[:, feature])
        x = X[order, feature]
        scores = threshold_scores(x, y[order], running)
        score = scores.min(initial=np.inf)
        if score < best_score - tie:  # In a tie, the first split stays.
            i = np.flatnonzero(scores <= score + tie)[0]
            best, best_score = (feature, midpoint(x[i], x[i + 1])), score
    return best
