"""Weights: a row of weight 3 counts as three rows, in the votes and in the splits."""

from itertools import pairwise

import numpy as np

from ..by_hand import midpoint
from ..tree import TIE, Node, Split


def weighted_leaf(y: np.ndarray, weights: np.ndarray, classes: list) -> Node:
    """A leaf that holds the weight of each class, in place of its count."""
    totals = [float(weights[y == label].sum()) for label in classes]
    shares = [total / sum(totals) for total in totals]
    impurity = 1 - sum(p**2 for p in shares)
    return Node(tuple(totals), n_rows=len(y), weight=sum(totals), impurity=impurity)


def balanced_weights(y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """New row weights that give every class an equal share of the same total."""
    class_totals = np.bincount(y, weights)
    n_classes = np.count_nonzero(class_totals)  # The classes that have any weight.
    equal_share = weights.sum() / n_classes
    return weights * equal_share / class_totals[y]


def weighted_stump(X: np.ndarray, y: np.ndarray, weights: np.ndarray, classes: list) -> Node:
    """A tree with one split: the one that leaves the least total impurity."""
    node = weighted_leaf(y, weights, classes)
    best_score, tie = np.inf, TIE * node.weight * node.impurity
    for feature in range(X.shape[1]):
        x = X[:, feature]
        for low, high in pairwise(sorted(set(x))):
            left = weighted_leaf(y[x <= low], weights[x <= low], classes)
            right = weighted_leaf(y[x > low], weights[x > low], classes)
            score = left.weight * left.impurity + right.weight * right.impurity
            if score < best_score - tie:  # In a tie, the first split stays.
                best_score = score
                node.rule, node.children = Split(feature, midpoint(low, high)), (left, right)
    return node
