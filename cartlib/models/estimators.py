"""The trees as scikit-learn estimators."""

import math
from dataclasses import replace
from itertools import groupby
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from cartlib.fast.collapse import fast_prune, fast_pruning_path
from cartlib.fast.flat import flatten, leaf_numbers, node_answers
from cartlib.general.best_first import best_first
from cartlib.general.c45 import grow_c45
from cartlib.general.grow import Limits
from cartlib.general.importance import impurity_importances
from cartlib.general.multiway import grow_id3
from cartlib.models.base import Classifier, Estimator
from cartlib.models.cart import grow_together, make_draws, seed_from, surrogate_limit
from cartlib.models.parameters import with_parameters
from cartlib.support.checks import check_choice, check_number, depth_limit
from cartlib.support.features import encode
from cartlib.support.subtrees import PruningPath
from cartlib.support.table import Array, Table
from cartlib.support.targets import label_array
from cartlib.support.trees import Tree


class TreeEstimator(Estimator):
    """What every kind of tree shares. A subclass says how to grow on some tables."""

    tree_: Tree
    ccp_alpha: float
    ccp_cost: str

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, and prune it if `ccp_alpha` is above 0."""
        check_number("ccp_alpha", self.ccp_alpha, 0)
        [tree] = self._full_trees([self._table(X, y, sample_weight)])
        validate_data(self, X, skip_check_array=True)
        self.tree_ = fast_prune(tree, self.ccp_alpha, self.ccp_cost) if self.ccp_alpha else tree
        return self

    def predict(self, X: Any) -> Array:
        """The class, or the number, that the tree gives each row."""
        leaves = self.apply(X)
        answers, classes = node_answers(self.tree_).take(leaves), self.tree_.classes
        return answers if classes is None else label_array(classes).take(answers)

    def apply(self, X: Any) -> Array:
        """The number of the leaf that each row ends in: its position in `tree_.nodes`."""
        rows = self._new_rows(X)
        return leaf_numbers(self.tree_, encode(rows, self.tree_.columns))

    def get_depth(self) -> int:
        """The most questions that any row is asked."""
        check_is_fitted(self)
        return self.tree_.get_depth()

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        check_is_fitted(self)
        return int((flatten(self.tree_).line < 0).sum())

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the tree removes."""
        check_is_fitted(self)
        return impurity_importances(self.tree_)

    def cost_complexity_pruning_path(
        self, X: Any, y: Any, sample_weight: Any = None
    ) -> PruningPath:
        """Grow an unpruned tree on this data, and give the alphas at which it shrinks."""
        [tree] = self._full_trees([self._table(X, y, sample_weight)])
        return fast_pruning_path(tree, self.ccp_cost)

    def _full_trees(self, tables: list[Table]) -> list[Tree]:
        check_choice("ccp_cost", self.ccp_cost, ("impurity", "error"))
        return self._grow([self._weigh(table) for table in tables])

    def _grow(self, tables: list[Table]) -> list[Tree]:
        raise NotImplementedError


class TreeClassifier(Classifier, TreeEstimator):
    """What the three classifiers share."""

    def predict_proba(self, X: Any) -> Array:
        """For each row, the share of each of `classes_` in its leaf."""
        leaves = self.apply(X)
        counts = flatten(self.tree_).value.take(leaves, axis=0)
        return counts / counts.sum(axis=1, keepdims=True)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if state["format"] == 1 and self._grown() and vars(self).get("class_weight"):
            self.tree_ = replace(self.tree_, weighted=True)


@with_parameters
class CART(TreeEstimator):
    """What the two CART estimators share."""

    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    min_impurity_split: float | None = None
    ccp_alpha: float = 0.0
    ccp_cost: str = "impurity"
    categorical_features: Any = None
    max_surrogates: int | None = None
    max_bins: int | None = None
    max_leaf_nodes: int | None = None
    max_features: float | str | None = None
    random_state: Any = 0

    def _grow(self, tables: list[Table]) -> list[Tree]:
        for name, least in ("max_surrogates", 0), ("max_bins", 2), ("max_leaf_nodes", 1):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), least, whole=True)
        # A limit can be a share of the rows, so it can differ from one table to the next.
        alike = groupby(
            tables, lambda t: (self._limits(t), surrogate_limit(t, self.max_surrogates))
        )
        seed, trees = seed_from(self.random_state), []
        for settings, group in alike:
            some = list(group)
            generators = [np.random.default_rng(seed) for _ in some if self.max_features]
            draws = make_draws(self.max_features, len(some[0].columns), generators)
            trees += grow_together(some, *settings, self.max_bins, draws)
        most = self.max_leaf_nodes
        return [best_first(tree, most) for tree in trees] if most else trees

    def _limits(self, table: Table) -> Limits:
        check_number("min_impurity_decrease", self.min_impurity_decrease, 0)
        check_number("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0)
        total = float(table.weights.sum())
        limits = Limits(
            # A tree of n leaves is at most n - 1 deep.
            max_depth=min(depth_limit(self.max_depth), (self.max_leaf_nodes or math.inf) - 1),
            min_samples_split=self._row_count("min_samples_split", 2, len(table.y)),
            min_samples_leaf=self._row_count("min_samples_leaf", 1, len(table.y)),
            min_weight_leaf=self.min_weight_fraction_leaf * total,
            min_gain=self.min_impurity_decrease * total,
        )
        if self.min_impurity_split is None:
            return limits
        check_number("min_impurity_split", self.min_impurity_split, 0)
        return replace(limits, min_impurity_split=self.min_impurity_split)


@with_parameters
class CARTClassifier(TreeClassifier, CART):
    """A classification tree for numbers, words and missing values.

    >>> from cartlib import load_dataset
    >>> X, y = load_dataset("loan")
    >>> model = CARTClassifier().fit(X, y)
    >>> model.get_n_leaves(), model.score(X, y)
    (3, 1.0)
    """

    class_weight: dict[Any, float] | str | None = None


@with_parameters
class CARTRegressor(RegressorMixin, CART):
    """A regression tree for numbers, words and missing values.

    >>> model = CARTRegressor(max_depth=1).fit([[0], [1], [2], [3]], [0, 2, 10, 12])
    >>> model.predict([[0], [99]]).tolist()
    [1.0, 11.0]
    """

    criterion: str = "squared_error"


@with_parameters
class ID3Classifier(TreeClassifier):
    """Quinlan's ID3: one branch per value, chosen by information gain.

    Every column is read as categories, numbers too.

    >>> from cartlib import load_dataset
    >>> ID3Classifier().fit(*load_dataset("weather")).get_n_leaves()
    5
    """

    max_depth: int | None = None
    ccp_alpha: float = 0.0
    ccp_cost: str = "impurity"
    class_weight: dict[Any, float] | str | None = None

    _criteria = ("entropy",)
    _takes_missing = False

    def _categorical(self, X: Any) -> Any:
        return range(X.shape[1])

    def _grow(self, tables: list[Table]) -> list[Tree]:
        return [grow_id3(table, Limits(depth_limit(self.max_depth))) for table in tables]


@with_parameters
class C45Classifier(TreeClassifier):
    """Quinlan's C4.5: gain ratio, thresholds for numbers, and error-based pruning.

    >>> from cartlib import load_dataset
    >>> C45Classifier().fit(*load_dataset("weather")).get_n_leaves()
    5
    """

    max_depth: int | None = None
    confidence: float | None = 0.25
    ccp_alpha: float = 0.0
    ccp_cost: str = "impurity"
    class_weight: dict[Any, float] | str | None = None
    categorical_features: Any = None

    _criteria = ("entropy",)
    _takes_missing = False

    def _grow(self, tables: list[Table]) -> list[Tree]:
        limits = Limits(depth_limit(self.max_depth))
        return [grow_c45(table, limits, self.confidence) for table in tables]
