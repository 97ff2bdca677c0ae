"""The trees as scikit-learn estimators."""

import math
from dataclasses import replace
from itertools import groupby
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from cartlib.fast.collapse import fast_prune, fast_pruning_path
from cartlib.fast.flat import flatten, leaf_numbers, node_answers
from cartlib.general.best_first import best_first
from cartlib.general.c45 import grow_c45
from cartlib.general.grow import Limits
from cartlib.general.importance import impurity_importances
from cartlib.general.multiway import grow_id3
from cartlib.general.weights import weigh_classes
from cartlib.models.cart import grow_together, make_draws, seed_from, surrogate_limit
from cartlib.models.saved import FORMAT, check_format
from cartlib.support.checks import as_pandas, check_choice, check_number, depth_limit
from cartlib.support.features import as_2d, encode
from cartlib.support.rows import make_table
from cartlib.support.subtrees import PruningPath
from cartlib.support.table import Array, Table
from cartlib.support.targets import CLASS_CRITERIA, label_array
from cartlib.support.trees import Tree


class TreeEstimator(BaseEstimator):
    """What every kind of tree shares. A subclass says how to read a table and grow on it."""

    tree_: Tree
    ccp_alpha: float
    ccp_cost: str
    max_depth: int | None
    categorical_features: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, and prune it if `ccp_alpha` is above 0."""
        check_number("ccp_alpha", self.ccp_alpha, 0)
        tree = self._full_tree(self._table(X, y, sample_weight))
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
        check_is_fitted(self)
        rows = self._rows(X)
        validate_data(self, X, reset=False, skip_check_array=True)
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
        tree = self._full_tree(self._table(X, y, sample_weight))
        return fast_pruning_path(tree, self.ccp_cost)

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store each argument under its own name, unchecked, as scikit-learn expects."""
        self.__dict__.update({name: x for name, x in arguments.items() if name != "self"})

    def _table(self, X: Any, y: Any, sample_weight: Any = None) -> Table:
        check_choice("ccp_cost", self.ccp_cost, ("impurity", "error"))
        if y is not None and np.ndim(np.asarray(y)) == 2:
            y = column_or_1d(y, warn=True)
        X = self._rows(X)
        return make_table(X, y, self._criterion(), sample_weight, self._categorical(X))

    def _weigh(self, table: Table) -> Table:
        return weigh_classes(table, getattr(self, "class_weight", None))

    def _full_tree(self, table: Table) -> Tree:
        return self._full_trees([table])[0]

    def _full_trees(self, tables: list[Table]) -> list[Tree]:
        return self._grow_all([self._weigh(table) for table in tables])

    def _grow_all(self, tables: list[Table]) -> list[Tree]:
        return [self._grow(table) for table in tables]

    def _rows(self, X: Any) -> Any:
        X = as_pandas(X)
        if not isinstance(X, list | tuple) and not hasattr(X, "iloc"):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        return as_2d(X)

    def _categorical(self, X: Any) -> Any:
        return self.categorical_features

    def _criterion(self) -> str:
        raise NotImplementedError

    def _grow(self, table: Table) -> Tree:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if hasattr(self, "tree_"):
            return self.tree_._repr_mimebundle_()
        return super()._repr_mimebundle_(**options)

    @property
    def _repr_html_(self) -> Any:
        # A notebook prefers HTML to a picture, so a fitted model must not offer any.
        if hasattr(self, "tree_"):
            raise AttributeError("A fitted tree is shown as a picture.")
        return super()._repr_html_

    def __getstate__(self) -> dict[str, Any]:
        return {"format": FORMAT, "attributes": dict(vars(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_format(state)
        type(self).__init__(self)  # A parameter newer than the file takes its default.
        self.__dict__.update(state["attributes"])
        if (
            state["format"] == 1
            and hasattr(self, "tree_")
            and getattr(self, "class_weight", None)
        ):
            self.tree_ = replace(self.tree_, weighted=True)


class TreeClassifier(ClassifierMixin, TreeEstimator):
    """What the three classifiers share."""

    @property
    def classes_(self) -> Array:
        """The class labels, in sorted order."""
        check_is_fitted(self)
        return label_array(self.tree_.classes or ())

    def predict_proba(self, X: Any) -> Array:
        """For each row, the share of each of `classes_` in its leaf."""
        leaves = self.apply(X)
        counts = flatten(self.tree_).value.take(leaves, axis=0)
        return counts / counts.sum(axis=1, keepdims=True)


class CART(TreeEstimator):
    """What the two CART estimators share: their limits, and taking missing values."""

    criterion: str
    min_weight_fraction_leaf: float
    min_impurity_decrease: float
    min_impurity_split: float | None
    max_surrogates: int | None
    max_bins: int | None
    max_leaf_nodes: int | None
    max_features: float | str | None
    random_state: Any

    def _grow_all(self, tables: list[Table]) -> list[Tree]:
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

    def _row_count(self, name: str, least: int, n_rows: int) -> int:
        """A size limit in rows. As in scikit-learn, a fraction is a share of the table."""
        value = getattr(self, name)
        if isinstance(value, float) and 0 < value <= 1:
            return max(least, math.ceil(value * n_rows))
        check_number(name, value, least, whole=True)
        return int(value)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class CARTClassifier(TreeClassifier, CART):
    """A classification tree for numbers, words and missing values.

    docs/api.md explains each parameter.

    >>> from cartlib import load_dataset
    >>> X, y = load_dataset("loan")
    >>> model = CARTClassifier().fit(X, y)
    >>> model.get_n_leaves(), model.score(X, y)
    (3, 1.0)
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        min_impurity_split: float | None = None,
        ccp_alpha: float = 0.0,
        ccp_cost: str = "impurity",
        class_weight: dict[Any, float] | str | None = None,
        categorical_features: Any = None,
        max_surrogates: int | None = None,
        max_bins: int | None = None,
        max_leaf_nodes: int | None = None,
        max_features: float | str | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())

    def _criterion(self) -> str:
        check_choice("criterion", self.criterion, CLASS_CRITERIA)
        return self.criterion


class CARTRegressor(RegressorMixin, CART):
    """A regression tree for numbers, words and missing values.

    docs/api.md explains each parameter.

    >>> model = CARTRegressor(max_depth=1).fit([[0], [1], [2], [3]], [0, 2, 10, 12])
    >>> model.predict([[0], [99]]).tolist()
    [1.0, 11.0]
    """

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        min_impurity_split: float | None = None,
        ccp_alpha: float = 0.0,
        ccp_cost: str = "impurity",
        categorical_features: Any = None,
        max_surrogates: int | None = None,
        max_bins: int | None = None,
        max_leaf_nodes: int | None = None,
        max_features: float | str | None = None,
        random_state: Any = 0,
    ) -> None:
        self._keep(locals())

    def _criterion(self) -> str:
        check_choice("criterion", self.criterion, ("squared_error",))
        return self.criterion


class ID3Classifier(TreeClassifier):
    """Quinlan's ID3: one branch per value, chosen by information gain.

    Every column is read as categories, numbers too.

    >>> from cartlib import load_dataset
    >>> ID3Classifier().fit(*load_dataset("weather")).get_n_leaves()
    5
    """

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        ccp_alpha: float = 0.0,
        ccp_cost: str = "impurity",
        class_weight: dict[Any, float] | str | None = None,
    ) -> None:
        self._keep(locals())

    def _categorical(self, X: Any) -> Any:
        return range(X.shape[1])

    def _criterion(self) -> str:
        return "entropy"

    def _grow(self, table: Table) -> Tree:
        return grow_id3(table, Limits(max_depth=depth_limit(self.max_depth)))


class C45Classifier(TreeClassifier):
    """Quinlan's C4.5: gain ratio, thresholds for numbers, and error-based pruning.

    A lower `confidence` prunes harder, and None turns that pruning off.

    >>> from cartlib import load_dataset
    >>> C45Classifier().fit(*load_dataset("weather")).get_n_leaves()
    5
    """

    confidence: float | None

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        confidence: float | None = 0.25,
        ccp_alpha: float = 0.0,
        ccp_cost: str = "impurity",
        class_weight: dict[Any, float] | str | None = None,
        categorical_features: Any = None,
    ) -> None:
        self._keep(locals())

    def _criterion(self) -> str:
        return "entropy"

    def _grow(self, table: Table) -> Tree:
        return grow_c45(table, Limits(max_depth=depth_limit(self.max_depth)), self.confidence)
