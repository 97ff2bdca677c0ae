"""Feature importance: which features did a tree rely on, and would another tree agree?"""

from collections.abc import Callable

import numpy as np

from ..tree import TIE, Node


def decrease(node: Node) -> float:
    """The total impurity that a node's split removes."""
    after = sum(child.weight * child.impurity for child in node.children)
    return node.weight * node.impurity - after


def impurity_importances(root: Node, n_features: int) -> np.ndarray:
    """Each feature's share of the total impurity that the tree's splits remove."""
    removed, to_visit = np.zeros(n_features), [root]
    while to_visit:
        node = to_visit.pop()
        to_visit += node.children
        if not node.is_leaf and decrease(node) > TIE * node.weight * node.impurity:
            removed[node.rule.feature] += decrease(node)
    total = removed.sum()  # It is 0 if no split removed anything, as in a lone leaf.
    return removed / total if total > 0 else removed


def importance_spread(X: np.ndarray, y: np.ndarray, resamples: list, grow: Callable) -> tuple:
    """Each feature's lowest, median and highest importance. `grow(X, y)` gives a root."""
    roots = [grow(X[rows], y[rows]) for rows in resamples]
    table = np.array([impurity_importances(root, X.shape[1]) for root in roots])
    return table.min(axis=0), np.median(table, axis=0), table.max(axis=0)
