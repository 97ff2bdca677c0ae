"""Forests and boosting for any table. Each checks its input, then calls the lesson's code."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from cartlib.fast.flat import leaf_numbers, node_answers
from cartlib.general.grow import Limits
from cartlib.models.cart import (
    CELLS_PER_PASS,
    grow_cart,
    grow_together,
    make_draws,
    seed_from,
    surrogate_limit,
)
from cartlib.models.printed import PrintedTable
from cartlib.models.saved import FORMAT, check_format
from cartlib.support.checks import as_pandas, check_number, depth_limit
from cartlib.support.features import encode
from cartlib.support.progress import Progress
from cartlib.support.rows import make_table
from cartlib.support.table import Array, Table
from cartlib.support.targets import as_targets, guess_criterion, label_array
from cartlib.support.trees import Tree
from cartlib.topics import boosting, forest


class Member(NamedTuple):
    """A tree that takes encoded rows, and gives the position of a class, or a number."""

    tree: Tree

    def predict(self, X: Array) -> Array:
        return node_answers(self.tree).take(leaf_numbers(self.tree, X))


def positions(classes: tuple | None) -> list[int]:
    return list(range(len(classes or ())))


def first_split(tree: Tree) -> tuple[str | None, Any]:
    """The root's feature, with its threshold or the categories that go left."""
    if (rule := tree.root.rule) is None:
        return None, None
    column, left = tree.columns[rule.feature], rule.sides[0]
    if column.levels is None:
        return column.name, left[1]
    codes = range(int(left[1]) + 1) if column.ordered else sorted(left)
    return column.name, tuple(column.levels[code] for code in codes)


@dataclass(eq=False, repr=False)
class Ensemble:
    """Trees that predict together: from `grow_forest`, `adaboost` or `gradient_boost`.

    >>> grow_forest([[1], [2], [8], [9]], [0, 0, 1, 1], n_trees=5).first(2)
    <Ensemble: forest, trees 2>
    """

    method: str
    trees: tuple[Tree, ...]
    errors: tuple[float, ...]  # For each tree: the out-of-bag error, the error or the loss.
    start: float = 0.0
    learning_rate: float = 1.0

    def predict(self, X: Any) -> Array:
        """The class, or the number, that the trees together give each row."""
        classes, members = self.trees[0].classes, [*map(Member, self.trees)]
        rows, codes = encode(as_pandas(X), self.trees[0].columns), positions(classes)
        if self.method == "forest":
            answers = forest.predict_forest(members, rows, codes)
        elif self.method == "adaboost":
            answers = boosting.predict_adaboost(members, [*self.errors], rows, codes)
        else:
            answers = boosting.predict_boosted(members, rows, self.start, self.learning_rate)
        return answers if classes is None else label_array(classes).take(answers)

    def first(self, n: int) -> "Ensemble":
        """The ensemble as it stood after n trees. Nothing is grown again."""
        check_number("n", n, 1, whole=True)
        return replace(self, trees=self.trees[:n], errors=self.errors[:n])

    @property
    def oob_error(self) -> float:
        """A forest's misclassification rate, or MSE, on rows that the voters never saw."""
        if self.method != "forest":
            raise AttributeError("Only a forest has an oob_error. Use a validation set.")
        return self.errors[-1]

    @property
    def table(self) -> PrintedTable:
        """The working: each tree's first split, and how things stood once it was added."""
        name = {"forest": "oob_error", "adaboost": "error"}.get(self.method, "loss")
        features, splits = zip(*map(first_split, self.trees), strict=True)
        columns = {"feature": features, "split": splits, name: self.errors}
        if self.method == "adaboost":
            columns["alpha"] = tuple(map(boosting.vote_weight, self.errors))
        return PrintedTable(columns, index=range(1, len(self.trees) + 1))

    def __repr__(self) -> str:
        return f"<Ensemble: {self.method}, trees {len(self.trees)}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": FORMAT, "attributes": vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_format(state)
        vars(self).update(state["attributes"])


def grow_forest(
    X: Any, y: Any, n_trees: int = 100, *, max_features: Any = "sqrt",
    max_depth: int | None = None, criterion: str | None = None, random_state: Any = 0,
) -> Ensemble:  # fmt: skip
    """A random forest, for classes or numbers. With `max_features=None` it is bagging.

    >>> grow_forest([[1], [2], [8], [9]], ["cat", "cat", "dog", "dog"]).predict([[0]]).tolist()
    ['cat']
    """
    check_number("n_trees", n_trees, 1, whole=True)
    table = make_table(as_pandas(X), y, criterion or guess_criterion(y))
    limits, surrogates = Limits(depth_limit(max_depth)), surrogate_limit(table, None)
    rng = np.random.default_rng(seed_from(random_state))

    def grow_all(datasets: Iterable[tuple[Array, Array]]) -> list[Member]:
        tables = (replace(table, X=rows, y=targets) for rows, targets in datasets)
        members: list[Member] = []
        while batch := list(islice(tables, max(1, CELLS_PER_PASS // table.X.size))):
            draws = make_draws(max_features, len(table.columns), rng.spawn(len(batch)))
            members += map(Member, grow_together(batch, limits, surrogates, draws=draws))
            progress.advance(len(batch))
        return members

    with Progress(n_trees) as progress:
        members, samples = forest.grow_forest(table.X, table.y, n_trees, grow_all, rng)
        errors = forest.oob_errors(members, samples, table.X, table.y, positions(table.classes))
    return Ensemble("forest", tuple(member.tree for member in members), tuple(errors))


def booster(table: Table, max_depth: int | None, progress: Progress) -> Any:
    """The `grow` that boosting calls in each round."""
    limits, surrogates = Limits(depth_limit(max_depth)), surrogate_limit(table, None)

    def grow(X: Array, y: Array, weights: Array = table.weights) -> Member:
        rows = replace(table, X=X, y=y, weights=weights)
        tree = grow_cart(rows if weights.all() else rows.take(weights > 0), limits, surrogates)
        progress.advance(1)
        return Member(tree)

    return grow


def adaboost(X: Any, y: Any, rounds: int = 50, *, max_depth: int | None = 1) -> Ensemble:
    """AdaBoost for two classes. It stops early, after a perfect tree or a useless one.

    >>> adaboost([[1], [2], [3], [4]], [0, 0, 1, 1])
    <Ensemble: adaboost, trees 1>
    """
    check_number("rounds", rounds, 1, whole=True)
    table = make_table(as_pandas(X), y, guess_criterion(y))
    if table.classes is None and len(np.unique(table.y)) > 2:
        raise ValueError("adaboost needs two classes. For a number, use gradient_boost.")
    table = table if table.classes else make_table(as_pandas(X), y, "gini")
    if (n_classes := len(table.classes or ())) != 2:
        raise ValueError(f"adaboost needs two classes, but y has {n_classes}. Use grow_forest.")
    with Progress(rounds) as progress:
        grow = booster(table, max_depth, progress)
        members, errors = boosting.adaboost(table.X, table.y, rounds, grow)
    return Ensemble("adaboost", tuple(member.tree for member in members), tuple(errors))


def gradient_boost(
    X: Any, y: Any, rounds: int = 100, *, learning_rate: float = 0.1, max_depth: int | None = 3
) -> Ensemble:
    """Gradient boosting for a number, by squared error.

    >>> gradient_boost([[1], [2]], [10, 20], 2, learning_rate=0.5).predict([[1]]).tolist()
    [11.25]
    """
    check_number("rounds", rounds, 1, whole=True)
    if not isinstance(learning_rate, Real) or not 0 < float(learning_rate) <= 1:
        raise ValueError(f"learning_rate must be above 0 and at most 1; got {learning_rate!r}.")
    if any(isinstance(label, str | bool) for label in as_targets(y).tolist()):
        raise ValueError(
            "gradient_boost predicts a number, but y holds classes. Use adaboost for two "
            "classes, or grow_forest for more."
        )
    table, rate = make_table(as_pandas(X), y, "squared_error"), float(learning_rate)
    with Progress(rounds) as progress:
        grow = booster(table, max_depth, progress)
        members, losses = boosting.gradient_boost(table.X, table.y, rounds, rate, grow)
    trees = tuple(member.tree for member in members)
    return Ensemble("gradient_boost", trees, tuple(losses), float(table.y.mean()), rate)
