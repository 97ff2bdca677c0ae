"""Forests and boosting for any table. Each checks its input, then calls the lesson's code."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from cartlib.fast.flat import impurity_removed
from cartlib.general.grow import Limits
from cartlib.models.cart import seed_from
from cartlib.models.members import Member, grow_on_samples, round_grower
from cartlib.models.printed import PrintedTable
from cartlib.models.saved import SavedAttributes
from cartlib.models.weighted_loss import MEANINGS, WeightedLoss, refit
from cartlib.support.checks import check_choice, check_number, depth_limit
from cartlib.support.features import encode
from cartlib.support.progress import Progress
from cartlib.support.rows import make_table
from cartlib.support.table import Array, Table
from cartlib.support.targets import guess_criterion, is_quantity, label_array
from cartlib.support.trees import Tree
from cartlib.topics import boosting, forest, losses
from cartlib.topics.adaboost import adaboost as plain_adaboost
from cartlib.topics.adaboost import total_votes, vote_weight
from cartlib.tree import TIE


def positions(classes: tuple | None) -> list[int]:
    return list(range(len(classes or ())))


def first_split(tree: Tree) -> tuple[str | None, Any]:
    """The root's feature, with its threshold or the categories that go left."""
    if tree.root.is_leaf:
        return None, None
    rule = tree.root.rule
    column, left = tree.columns[rule.feature], rule.sides[0]
    if column.levels is None:
        return column.name, left[1]
    codes = range(int(left[1]) + 1) if column.ordered else sorted(left)
    return column.name, tuple(column.levels[code] for code in codes)


@dataclass(eq=False, repr=False)
class Ensemble(SavedAttributes):
    """Trees that predict together: from `grow_forest`, `adaboost` or `gradient_boost`.

    >>> grow_forest([[1], [2], [8], [9]], [0, 0, 1, 1], n_trees=5).first(2)
    <Ensemble: forest, classification, trees 2>
    """

    method: str
    trees: tuple[Tree, ...]
    errors: tuple[float, ...]  # For each tree: the out-of-bag error, the error or the loss.
    start: float = 0.0
    learning_rate: float = 1.0
    classes: tuple[Any, ...] | None = None  # None when it predicts a number.
    loss: str | None = None  # What gradient boosting made small.

    def __post_init__(self) -> None:
        self.classes = self.classes or self.trees[0].classes

    def predict(self, X: Any) -> Array:
        """The class, or the number, that the trees together give each row."""
        if self.classes is None:
            return self._mean_ballots(X)[:, 0] if self.method == "forest" else self.scores(X)
        return label_array(self.classes).take(self.predict_proba(X).argmax(axis=1))

    def predict_proba(self, X: Any) -> Array:
        """For each row, the chance of each of `classes`: in a forest, its share of votes."""
        if self.classes is None:
            raise ValueError("This ensemble predicts a number, so it has no class shares.")
        if self.method == "forest":
            return self._mean_ballots(X)
        # AdaBoost's total vote is half the log-odds.
        log_odds = self.scores(X) * (2 if self.method == "adaboost" else 1)
        return losses.probability(np.column_stack([-log_odds, log_odds]))

    def scores(self, X: Any) -> Array:
        """Boosting's sum for each row: the total vote, the log-odds, or the number itself."""
        members, rows = [*map(Member, self.trees)], encode(X, self.trees[0].columns)
        if self.method == "forest":
            raise ValueError("Only boosting has scores. A forest's trees vote.")
        if self.method == "adaboost":
            return total_votes(members, [*self.errors], rows, [0, 1])
        return boosting.predict_boosted(members, rows, self.start, self.learning_rate)

    def _mean_ballots(self, X: Any) -> Array:
        rows, codes = encode(X, self.trees[0].columns), positions(self.classes)
        totals = sum(forest.ballots(Member(tree), rows, codes) for tree in self.trees)
        return np.divide(totals, len(self.trees))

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
    def importances(self) -> Array:
        """Each feature's share of the impurity removed, weighed as in scikit-learn."""
        removed = np.array([impurity_removed(tree) for tree in self.trees])
        if self.method != "gradient_boost":  # Whose late trees, with little to do, count less.
            totals = removed.sum(axis=1, keepdims=True)
            removed /= np.where(totals > 0, totals, 1)
        if self.method == "adaboost":  # A perfect tree's alpha is infinite.
            removed *= [[min(vote_weight(error), 1 / TIE)] for error in self.errors]
        return removed.sum(axis=0) / (removed.sum() or 1)

    @property
    def table(self) -> PrintedTable:
        """The working: each tree's first split, and how things stood once it was added."""
        name = {"forest": "oob_error", "adaboost": "error"}.get(self.method, "loss")
        features, splits = zip(*map(first_split, self.trees), strict=True)
        columns = {"feature": features, "split": splits, name: self.errors}
        if self.method == "adaboost":
            columns["alpha"] = tuple(map(vote_weight, self.errors))
        return PrintedTable(columns, index=range(1, len(self.trees) + 1))

    def __repr__(self) -> str:
        task = "regression" if self.classes is None else "classification"
        return f"<Ensemble: {self.method}, {task}, trees {len(self.trees)}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from cartlib.pictures.export import notebook_picture

        return notebook_picture(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.__post_init__()
        if self.method == "gradient_boost" and self.loss is None:  # Format 3 had only one loss.
            self.loss = "squared_error"
            self.trees = tuple(replace(tree, meaning="residual") for tree in self.trees)


def grow_forest(
    X: Any, y: Any, n_trees: int = 100, *, max_features: Any = "sqrt",
    max_depth: int | None = None, criterion: str | None = None, random_state: Any = 0,
    n_jobs: int | None = None,
) -> Ensemble:  # fmt: skip
    """A random forest, for classes or numbers. With `max_features=None` it is bagging.

    >>> grow_forest([[1], [2], [8], [9]], ["cat", "cat", "dog", "dog"]).predict([[0]]).tolist()
    ['cat']
    """
    check_number("n_trees", n_trees, 1, whole=True)
    table = make_table(X, y, criterion or guess_criterion(y))
    limits = Limits(depth_limit(max_depth))
    return fit_forest(table, n_trees, limits, max_features, random_state, n_jobs)


def adaboost(X: Any, y: Any, rounds: int = 50, *, max_depth: int | None = 1) -> Ensemble:
    """AdaBoost for two classes. It stops early, after a perfect tree or a useless one.

    >>> adaboost([[1], [2], [3], [4]], [0, 0, 1, 1])
    <Ensemble: adaboost, classification, trees 1>
    """
    check_number("rounds", rounds, 1, whole=True)
    if is_quantity(y) and len(np.unique(y)) > 2:
        raise ValueError("adaboost needs two classes. For a number, use gradient_boost(X, y).")
    table = make_table(X, y, "gini")
    check_two_classes(table, "adaboost", "Use grow_forest(X, y).")
    return fit_adaboost(table, rounds, Limits(depth_limit(max_depth)))


def gradient_boost(
    X: Any, y: Any, rounds: int = 100, *, learning_rate: float = 0.1,
    max_depth: int | None = 3, loss: str | None = None,
) -> Ensemble:  # fmt: skip
    """Gradient boosting: by "log_loss" for two classes, and for a number by "squared_error"
    or "absolute_error". With no `loss`, the target decides between the first two.

    >>> gradient_boost([[1], [2]], [10, 20], 2, learning_rate=0.5).predict([[1]]).tolist()
    [11.25]
    """
    check_number("rounds", rounds, 1, whole=True)
    loss = loss or ("squared_error" if is_quantity(y) else "log_loss")
    check_choice("loss", loss, tuple(MEANINGS))
    table = make_table(X, y, "gini" if loss == "log_loss" else "squared_error")
    if table.classes is not None:
        advice = "Use grow_forest(X, y)."
        if all(isinstance(label, Real) for label in table.classes):
            advice += " If y is a number, use gradient_boost(X, y, loss='squared_error')."
        check_two_classes(table, "gradient_boost", advice)
    return fit_boosting(table, rounds, Limits(depth_limit(max_depth)), learning_rate, loss)


def check_two_classes(table: Table, name: str, advice: str) -> None:
    if len(np.unique(table.y)) == 1:
        raise ValueError(f"{name} needs two classes, but y has only one class.")
    if (n_classes := len(table.classes or ())) > 2:
        raise ValueError(f"{name} needs two classes, but y has {n_classes}. {advice}")


def fit_forest(
    table: Table, n_trees: int, limits: Limits, max_features: Any, random_state: Any,
    n_jobs: int | None,
) -> Ensemble:  # fmt: skip
    rng = np.random.default_rng(seed_from(random_state))
    n_rows, chances = len(table.y), table.weights / table.weights.sum()
    if np.ptp(chances):  # Weights would hardly move a pure leaf, so they load the die instead.
        samples = list(rng.choice(n_rows, (n_trees, n_rows), p=chances))
    else:
        samples = [forest.bootstrap(n_rows, rng) for _ in range(n_trees)]
    table = replace(table, weights=np.ones(n_rows))
    trees = grow_on_samples(table, samples, rng.spawn(n_trees), limits, max_features, n_jobs)
    members, codes = [*map(Member, trees)], positions(table.classes)
    errors = forest.oob_errors(members, samples, table.X, table.y, codes)
    return Ensemble("forest", tuple(trees), tuple(errors))


def fit_adaboost(table: Table, rounds: int, limits: Limits) -> Ensemble:
    with Progress(rounds) as progress:
        grow = round_grower(table, limits, progress)
        members, errors = plain_adaboost(table.X, table.y, table.weights, rounds, grow)
    return Ensemble("adaboost", tuple(member.tree for member in members), tuple(errors))


def fit_boosting(table: Table, rounds: int, limits: Limits, rate: Any, name: str) -> Ensemble:
    if not isinstance(rate, Real) or not 0 < float(rate) <= 1:
        raise ValueError(f"learning_rate must be above 0 and at most 1; got {rate!r}.")
    loss, rate = WeightedLoss(name, table.weights), float(rate)
    gradients = replace(table, classes=None, criterion="squared_error")
    if table.classes:  # The trees have no classes, so the target says whose log-odds they hold.
        gradients = replace(gradients, target=f"{table.target or 'y'} = {table.classes[1]}")
    with Progress(rounds) as progress:
        grow = round_grower(gradients, limits, progress)
        members, errors = losses.boost(table.X, table.y, rounds, rate, grow, loss, refit)
    trees, start = tuple(member.tree for member in members), loss.start(table.y)
    return Ensemble("gradient_boost", trees, tuple(errors), start, rate, table.classes, name)
