"""The public functions for growing. Each checks its input, then calls the lesson's own code."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, signature
from math import isclose
from numbers import Integral, Real
from typing import Any

import numpy as np

from cartlib import by_hand, splits
from cartlib.support.checks import check_choice, depth_limit
from cartlib.support.features import number_columns
from cartlib.support.rows import as_lists, number_table
from cartlib.support.rules import Threshold
from cartlib.support.table import Array, by_name
from cartlib.support.targets import (
    CLASS_CRITERIA,
    CRITERIA,
    as_targets,
    guess_criterion,
    target_name,
)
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
NAMES: dict[Any, str] = {f: name for forms in (IMPURITY, RUNNING) for name, f in forms.items()}
NAMES |= {by_hand.gini: "gini", by_hand.entropy: "entropy", by_hand.mse: "squared_error"}


def impurity_of(criterion: str | Callable) -> Callable:
    """A criterion as a function of a list of labels. A learner's own is checked as it runs."""
    if not callable(criterion) or criterion in NAMES:
        return IMPURITY[name_of(criterion, [])]

    def own(labels: list) -> float:
        try:
            return float(criterion(labels))
        except TypeError as error:
            raise TypeError(
                "criterion must be a name such as 'gini', or a function that takes a list of "
                f"labels and returns one number. This one failed: {error}"
            ) from error

    return own


def name_of(criterion: str | Callable, y: Any) -> str:
    """A learner's function is named by the criterion that it agrees with, if there is one."""
    if not callable(criterion):
        check_choice("criterion", criterion, CRITERIA)
        return criterion
    if criterion in NAMES:
        return NAMES[criterion]
    y, own = as_targets(y).tolist(), impurity_of(criterion)
    groups = [y[: n * len(y) // 8 + 1] for n in range(1, 9) if y]
    names = CRITERIA if all(isinstance(label, Real) for label in y) else CLASS_CRITERIA
    if any(isinstance(label, float) and label % 1 for label in y):
        names = ("squared_error",)
    for name in names:
        if all(isclose(own(group), IMPURITY[name](group), abs_tol=1e-15) for group in groups):
            return name
    return "impurity"


def task_of(criterion: str | Callable, y: Any) -> str:
    """The criterion by which y is checked and read: as numbers, or as classes."""
    name = name_of(criterion, y)
    return name if name in CRITERIA else guess_criterion(y)


def best_split2(X: Any, y: Any, criterion: str | Callable = "gini") -> tuple:
    """Try every threshold of every feature; return the best (feature, threshold).

    >>> best_split2([[1], [2], [3], [4]], ["no", "no", "no", "yes"], gini)
    (0, 3.5)
    """
    return by_hand.best_split2(*as_lists(X, y, task_of(criterion, y)), impurity_of(criterion))


def best_split(X: Any, y: Any, criterion: str | Callable = "gini") -> tuple:
    """The same (feature, threshold) as `best_split2`, in NumPy.

    >>> best_split([[1], [2], [3], [4]], ["no", "no", "no", "yes"])
    (0, 3.5)
    """
    if callable(criterion) and criterion not in NAMES:  # It has no running form.
        return best_split2(X, y, criterion)
    table = number_table(X, y, name_of(criterion, y))
    running = RUNNING[table.criterion]
    feature, threshold = splits.best_split(table.X, table.y - table.y.min(), running)
    return (None, None) if feature is None else (feature, float(threshold))


def with_rules(node: Node, X: list, y: list, classes: Any) -> Node:
    """A copy of a plain tree whose splits are rules, which can be printed and drawn.

    Its nodes keep their own counts, so that a learner's mistake shows as it is.
    """
    # Adding up equal numbers would blur their mean.
    is_constant = classes is None and len(set(y)) == 1 and isclose(y[0], node.value[0])
    value = (float(y[0]),) if is_constant else node.value
    copy = Node(value, node.n_rows, node.weight, node.impurity)
    if node.children:
        feature, threshold = node.rule.feature, node.rule.threshold
        margin = min((abs(row[feature] - threshold) for row in X), default=0.0)
        copy.rule = Threshold(feature, threshold, margin=margin)
        sides = by_hand.divide(X, y, node.rule)
        for child, (rows, labels) in zip(node.children, sides, strict=True):
            copy.children += (with_rules(child, rows, labels, classes),)
    return copy


def with_names(root: Node, X: Any, y: Any, criterion: str | Callable = "gini") -> Tree:
    """A Tree to draw or print, from a root that `by_hand.grow_tree` grew with sorted classes.

    >>> X, y = [[1], [2], [3]], ["cat", "cat", "dog"]
    >>> with_names(by_hand.grow_tree(X, y, ["cat", "dog"]), X, y)
    <Tree: depth 1, leaves 2>
    """
    if isinstance(root, Tree):
        raise TypeError("This Tree has its names already. For other names, pass tree.root.")
    name, task = name_of(criterion, y), task_of(criterion, y)
    if name not in CRITERIA and len(set(y)) > 1:  # The root knows better than a guess.
        task = "squared_error" if len(root.value) == 1 else "gini"
    rows, labels = as_lists(X, y, task)
    classes = None if task == "squared_error" else by_name(labels)
    if len(root.value) != len(classes or [None]):
        raise ValueError(
            "This root was grown for other targets. Pass the y and the criterion that grew it: "
            "for a number, criterion='squared_error'."
        )
    root = with_rules(root, rows, labels, classes)
    return Tree(root, number_columns(X), classes, name, target_name(y))


def grow_tree(
    X: Any, y: Any, max_depth: int | None = None, *,
    criterion: str | Callable = "gini", split: Callable = best_split2,
) -> Tree:  # fmt: skip
    """Grow a tree by recursion, asking `split` where to split each node.

    >>> grow_tree([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    <Tree: depth 2, leaves 4>
    """
    task = task_of(criterion, y)
    rows, labels = as_lists(X, y, task)
    classes = None if task == "squared_error" else list(by_name(labels))
    if split is best_split2:  # The rows need no second check at every node.
        split = by_hand.best_split2
    depth, split = depth_limit(max_depth), checked(with_criterion(split, criterion))
    try:
        root = by_hand.grow_tree(rows, labels, classes, depth, impurity_of(criterion), split)
        return with_names(root, X, y, criterion)
    except RecursionError:
        raise ValueError("Too deep to recurse: set max_depth, or use CARTClassifier.") from None


def with_criterion(split: Callable, criterion: str | Callable) -> Callable:
    """The split as a function of (X, y), given the criterion in the form that it asks for."""
    chosen = split.keywords if isinstance(split, partial) else {}
    named = [p for p in signature(split).parameters.values() if not str(p).startswith("*")]
    asked = {p.name: p.default for p in named if p.name not in chosen}
    impurity = impurity_of(criterion)
    if "criterion" in asked:
        return partial(split, criterion=criterion)
    if callable(inner := chosen.get("split", asked.get("split"))):  # As lesson 19's has.
        split = partial(split, split=with_criterion(inner, criterion))
    if "running" in asked:  # Lesson 07's, which works on arrays.
        running = RUNNING[NAMES[impurity]] if impurity in NAMES else running_form(impurity)
        return lambda X, y: split(np.array(X), np.array(y), running=running)
    for name, default in list(asked.items())[2:]:  # A first draft has only X and y.
        if name == "impurity" or any(default is each for each in (Parameter.empty, *NAMES)):
            return partial(split, **{name: impurity})
    return split


def running_form(impurity: Callable) -> Callable:
    return lambda y: np.array([impurity(y[: n + 1].tolist()) for n in range(len(y))])


def checked(split: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a split function, ours or a learner's, so that a bad answer is explained."""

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
