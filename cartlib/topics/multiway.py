"""ID3: a branch for each category of the feature with the highest information gain."""

from dataclasses import dataclass
from math import log2
from typing import Any

import numpy as np

from ..by_hand import entropy, make_leaf
from ..tree import Node, prediction


def branch_counts(x: np.ndarray, y: np.ndarray, classes: list) -> np.ndarray:
    """A table with a line for each category of x, and a column for each class."""
    branches = [list(y[x == category]) for category in sorted(set(x))]
    return np.array([[labels.count(label) for label in classes] for labels in branches])


def entropy_of(counts: np.ndarray) -> float:
    """The entropy of a group that has this many of each kind."""
    return sum(-p * log2(p) for p in counts / counts.sum() if p > 0)


def information_gain(counts: np.ndarray) -> float:
    """The entropy of all the branches together, minus the conditional entropy."""
    n_rows = counts.sum()  # Here `counts` is the whole table, with a line for each branch.
    conditional = sum(branch.sum() / n_rows * entropy_of(branch) for branch in counts)
    return entropy_of(counts.sum(axis=0)) - conditional


@dataclass
class MultiwaySplit:
    feature: int
    categories: list  # One for each child, in the same order.


def grow_id3(X: np.ndarray, y: np.ndarray, classes: list) -> Node:
    """Split on the feature with the highest gain, then do the same in each branch."""
    node = make_leaf(list(y), classes, entropy)
    usable = [feature for feature in range(X.shape[1]) if len(set(X[:, feature])) > 1]
    if len(set(y)) == 1 or not usable:
        return node
    gains = [round(information_gain(branch_counts(X[:, f], y, classes)), 10) for f in usable]
    feature = usable[gains.index(max(gains))]  # Rounded, so that in a tie the first wins.
    node.rule = MultiwaySplit(feature, sorted(set(X[:, feature])))
    for category in node.rule.categories:
        chosen = X[:, feature] == category
        node.children += (grow_id3(X[chosen], y[chosen], classes),)
    return node


def predict_id3(node: Node, row: list, classes: list) -> Any:
    """Follow the row down, to a leaf or to a node that has no branch for its category."""
    while not node.is_leaf and row[node.rule.feature] in node.rule.categories:
        branch = node.rule.categories.index(row[node.rule.feature])
        node = node.children[branch]
    return prediction(node, classes)


def gain_ratio(counts: np.ndarray) -> float:
    """C4.5's score: the gain, divided by the entropy of the branch sizes."""
    return information_gain(counts) / entropy_of(counts.sum(axis=1))
