"""The trees behind the depth and alpha sliders. Each is grown once, then only cut back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cartlib.general.grow import Limits
from cartlib.general.importance import impurity_importances
from cartlib.models.cart import grow_cart, grow_together, surrogate_limit
from cartlib.models.checked_growing import grow_tree
from cartlib.models.folds import make_folds
from cartlib.support.checks import as_pair, depth_limit
from cartlib.support.features import as_2d, check_same_columns, chosen_features, column_names
from cartlib.support.language import say
from cartlib.support.rows import encode_held_out, make_table, number_table
from cartlib.support.subtrees import losses
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree, descend, walk

FOLDS = 5


def feature_numbers(X: Any, columns: Any) -> list[int]:
    """Column numbers from names or numbers, in the order given."""
    names = column_names(as_2d(X))
    wanted = [columns] if np.isscalar(columns) else list(columns)
    if not wanted:
        raise ValueError("columns is empty: name at least one column.")
    # In a DataFrame, a label that is a number is still a label.
    labels = list(getattr(X, "columns", []))
    features = [
        labels.index(item) if item in labels else chosen_features([item], names).pop()
        for item in wanted
    ]
    if len(set(features)) < len(features):
        raise ValueError(f"columns names the same column twice: {wanted}.")
    return features


def best_two(X: Any, y: Any, criterion: str, max_depth: int | None) -> list[int]:
    """The two columns that do the most work in a tree grown on all of them."""
    tree = grow_cart(make_table(X, y, criterion), Limits(max_depth=depth_limit(max_depth)))
    return np.argsort(-impurity_importances(tree), kind="stable")[:2].tolist()


def only(X: Any, features: list[int]) -> Any:
    X = as_2d(X)
    return X.iloc[:, features] if hasattr(X, "iloc") else X[:, features]


@dataclass(frozen=True)
class Experiment:
    """A tree grown on every row, and trees paired with rows that they have not seen."""

    table: Table
    tree: Tree
    trials: list[tuple[Tree, Table]]
    held_out_name: str

    def errors(self, total_loss: Callable[[Tree, Table], Array]) -> dict[str, Array]:
        """The mean loss per training row and, if any could be held out, per held-out row."""
        curves = {say("training"): [(self.tree, self.table)], self.held_out_name: self.trials}
        return {
            name: np.sum([total_loss(*pair) for pair in pairs], axis=0)
            / sum(len(rows.y) for _, rows in pairs)
            for name, pairs in curves.items()
            if pairs
        }


def run_experiment(
    X: Any, y: Any, features: list[int], criterion: str,
    split: Callable | None, held_out: Any, max_depth: int | None,
) -> Experiment:  # fmt: skip
    """Grow on these columns. With no held-out rows given, cross-validate."""
    names = column_names(as_2d(X))
    table = (make_table if split is None else number_table)(only(X, features), y, criterion)
    unnamed = table.columns  # An array's column 2 would be called x0 once it stood alone.
    named = [replace(old, name=names[f]) for old, f in zip(unnamed, features, strict=True)]
    table = replace(table, columns=tuple(named))

    def grow(tables: list[Table]) -> list[Tree]:
        if split is not None:
            return [grow_with(split, rows, max_depth) for rows in tables]
        limits = Limits(max_depth=depth_limit(max_depth))
        return grow_together(tables, limits, surrogate_limit(table, None))

    if held_out is not None:
        held_out = as_pair("held_out", held_out)
        check_same_columns(as_2d(held_out[0]), names)
        new_X, new_y = encode_held_out(
            only(held_out[0], features), held_out[1], unnamed, table.classes
        )
        rows = replace(table, X=new_X, y=new_y, weights=np.ones(len(new_y)))
        (tree,) = grow([table])
        return Experiment(table, tree, [(tree, rows)], say("validation"))
    most = len(table.y) if table.classes is None else np.bincount(table.y).max()
    folds = make_folds(table, FOLDS, random_state=0) if most > 1 else []
    tree, *others = grow([table, *(table.take(training) for training, _ in folds)])
    trials = [(other, table.take(rest)) for other, (_, rest) in zip(others, folds, strict=True)]
    return Experiment(table, tree, trials, say("{k}-fold CV", k=len(folds)))


def grow_with(split: Callable, table: Table, max_depth: int | None) -> Tree:
    """The textbook grower with a learner's split function, which sees the original labels."""
    labels = table.y.tolist()
    if table.classes is not None:
        labels = [table.classes[code] for code in labels]
    tree = grow_tree(table.X, labels, max_depth, criterion=table.criterion, split=split)
    return replace(tree, columns=table.columns, target=table.target)


def loss_by_depth(tree: Tree, rows: Table, deepest: int) -> Array:
    """The total loss on these rows when the tree is cut at depth 0, 1, ... `deepest`."""
    y = rows.y
    if tree.classes is not None and rows.classes is not None:
        # A fold may lack a class, and then its tree numbers the others differently.
        codes = [tree.classes.index(c) if c in tree.classes else -1 for c in rows.classes]
        y = np.array([*codes, -1])[y]
    depths, total = dict(walk(tree.root)), np.zeros(deepest + 1)
    for node, reached in descend(tree.root, rows.X):
        depth, loss = depths[node], losses(tree, node, y[reached]).sum()
        total[depth : None if node.is_leaf else depth + 1] += loss
    return total
