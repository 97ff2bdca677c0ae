"""The public functions for growing. Each checks its input, then calls the lesson's own code."""

import inspect
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from cartlib import by_hand, splits
from cartlib.support.checks import depth_limit
from cartlib.support.features import number_columns
from cartlib.support.rows import as_lists, number_table
from cartlib.support.rules import Threshold
from cartlib.support.table import Array, by_name
from cartlib.support.targets import target_name
from cartlib.support.trees import Tree
from cartlib.tree import Node


def gini(y: Any) -> float:
    """The chance that two labels drawn at random, with replacement, differ.

    >>> gini(["yes", "yes", "yes", "no"])
    0.375
    """
    return by_hand.gini(y) if len(y) else 0.0


def entropy(y: Any) -> float:
    """The average surprise of a label, in bits.

    >>> entropy(["yes", "yes", "no", "no"])
    1.0
    """
    return by_hand.entropy(y) if len(y) else 0.0


def error_rate(y: Any) -> float:
    return 1 - max(by_hand.shares(y), default=1.0)


def mse(y: Any) -> float:
    """The mean squared error of predicting the mean for every row.

    >>> mse([1, 3])
    1.0
    """
    if len(y) == 0:
        return 0.0
    lowest = float(min(y))  # Measured from here, equal values give exactly 0.
    return by_hand.mse([float(value) - lowest for value in y])


def running_entropy(y: Array) -> Array:
    shares = splits.running_shares(y)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)


def running_error(y: Array) -> Array:
    return 1 - splits.running_shares(y).max(axis=1)


IMPURITY = {"gini": gini, "entropy": entropy, "error": error_rate, "squared_error": mse}
RUNNING = {
    "gini": splits.running_gini,
    "entropy": running_entropy,
    "error": running_error,
    "squared_error": splits.running_mse,
}


def best_split2(X: Any, y: Any, criterion: str = "gini") -> tuple:
    """Try every threshold of every feature; return the best (feature, threshold).

    >>> best_split2([[1], [2], [3], [4]], ["no", "no", "no", "yes"])
    (0, 3.5)
    """
    return by_hand.best_split2(*as_lists(X, y, criterion), IMPURITY[criterion])


def best_split(X: Any, y: Any, criterion: str = "gini") -> tuple:
    """The same (feature, threshold) as `best_split2`, in NumPy.

    >>> best_split([[1], [2], [3], [4]], ["no", "no", "no", "yes"])
    (0, 3.5)
    """
    table = number_table(X, y, criterion)
    feature, threshold = splits.best_split(table.X, table.y - table.y.min(), RUNNING[criterion])
    return (None, None) if feature is None else (feature, float(threshold))


def with_rules(node: Node, X: list, y: list, classes: Any) -> Node:
    """A copy of a plain tree whose splits are rules, which can be printed and drawn."""
    is_constant = classes is None and len(set(y)) == 1  # Adding up would blur such a mean.
    copy = Node((float(y[0]),) if is_constant else node.value, len(y), len(y), node.impurity)
    if node.children:
        feature, threshold = node.rule.feature, node.rule.threshold
        margin = min(abs(row[feature] - threshold) for row in X)
        copy.rule = Threshold(feature, threshold, margin=margin)
        sides = by_hand.divide(X, y, node.rule)
        for child, (rows, labels) in zip(node.children, sides, strict=True):
            copy.children += (with_rules(child, rows, labels, classes),)
    return copy


def with_names(root: Node, X: Any, y: Any, criterion: str = "gini") -> Tree:
    """A Tree to draw or print, from a root that `by_hand.grow_tree` grew with sorted classes.

    >>> X, y = [[1], [2], [3]], ["cat", "cat", "dog"]
    >>> with_names(by_hand.grow_tree(X, y, ["cat", "dog"]), X, y)
    <Tree: depth 1, leaves 2>
    """
    rows, labels = as_lists(X, y, criterion)
    classes = None if criterion == "squared_error" else by_name(labels)
    root = with_rules(root, rows, labels, classes)
    return Tree(root, number_columns(X), classes, criterion, target_name(y))


def grow_tree(
    X: Any, y: Any, max_depth: int | None = None, *,
    criterion: str = "gini", split: Callable = best_split2,
) -> Tree:  # fmt: skip
    """Grow a tree by recursion, asking `split` where to split each node.

    >>> grow_tree([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    <Tree: depth 2, leaves 4>
    """
    rows, labels = as_lists(X, y, criterion)
    classes = None if criterion == "squared_error" else list(by_name(labels))
    depth, split = depth_limit(max_depth), checked(split, criterion)
    try:
        root = by_hand.grow_tree(rows, labels, classes, depth, IMPURITY[criterion], split)
        return with_names(root, X, y, criterion)
    except RecursionError:
        raise ValueError("Too deep to recurse: set max_depth, or use CARTClassifier.") from None


def checked(split: Callable[..., Any], criterion: str) -> Callable[..., Any]:
    """Wrap a split function, ours or a learner's, so that a bad answer is explained."""
    # A learner's first draft is often `my_split(X, y)`, with no criterion.
    is_chosen = isinstance(split, partial) and "criterion" in split.keywords
    if "criterion" in inspect.signature(split).parameters and not is_chosen:
        split = partial(split, criterion=criterion)

    def checked_split(rows: list[list[float]], targets: list[Any], _: Any) -> tuple[Any, Any]:
        answer = split(rows, targets)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError(
                "A split function must return (feature, threshold) or (None, None); "
                f"got {answer!r}."
            )
        feature, threshold = answer
        if feature is None:
            return None, None
        if not isinstance(feature, Integral) or int(feature) not in range(len(rows[0])):
            raise ValueError(f"The split function chose {feature!r}, not a column number.")
        if len({row[int(feature)] <= threshold for row in rows}) < 2:
            raise ValueError(
                f"The split function chose column {feature} <= {threshold}, "
                "which leaves one side with no rows."
            )
        return int(feature), float(threshold)

    return checked_split
