"""Forests and boosting as scikit-learn estimators. Each wraps an Ensemble."""

from dataclasses import field
from typing import Any, Self

from sklearn.base import RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from cartlib.general.grow import Limits
from cartlib.models.base import Classifier, Estimator
from cartlib.models.ensembles import (
    Ensemble,
    check_two_classes,
    fit_adaboost,
    fit_boosting,
    fit_forest,
)
from cartlib.models.parameters import with_parameters
from cartlib.support.checks import check_choice, check_number, depth_limit
from cartlib.support.table import Array, Table

# scikit-learn's tools look for the first sentence.
TOO_MANY = "Only binary classification is supported. Use ForestClassifier()."


class EnsembleEstimator(Estimator):
    """What the five share. A subclass says how to grow its Ensemble."""

    ensemble_: Ensemble
    n_estimators: int
    max_depth: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees."""
        check_number("n_estimators", self.n_estimators, 1, whole=True)
        table = self._weigh(self._table(X, y, sample_weight))
        least = self._row_count("min_samples_leaf", 1, len(table.y))
        limits = Limits(depth_limit(self.max_depth), min_samples_leaf=least)
        ensemble = self._grow(table, limits)
        validate_data(self, X, skip_check_array=True)
        self.ensemble_ = ensemble
        return self

    def predict(self, X: Any) -> Array:
        """The class, or the number, that the trees together give each row."""
        rows = self._new_rows(X)
        return self.ensemble_.predict(rows)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the trees remove."""
        check_is_fitted(self)
        return self.ensemble_.importances

    def _grow(self, table: Table, limits: Limits) -> Ensemble:
        raise NotImplementedError


class EnsembleClassifier(Classifier, EnsembleEstimator):
    """What the three classifiers share."""

    def predict_proba(self, X: Any) -> Array:
        """For each row, the chance of each of `classes_`: in a forest, its share of votes."""
        rows = self._new_rows(X)
        return self.ensemble_.predict_proba(rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = isinstance(self, Forest)
        return tags


@with_parameters
class Forest(EnsembleEstimator):
    """What the two forests share."""

    n_estimators: int = field(default=100, kw_only=False)
    max_features: float | str | None = "sqrt"
    max_depth: int | None = None
    min_samples_leaf: float = 1
    n_jobs: int | None = None
    random_state: Any = 0

    @property
    def oob_error_(self) -> float:
        """The misclassification rate, or MSE, on the rows that each tree never saw."""
        check_is_fitted(self)
        return self.ensemble_.oob_error

    def _grow(self, table: Table, limits: Limits) -> Ensemble:
        settings = self.max_features, self.random_state, self.n_jobs
        return fit_forest(table, self.n_estimators, limits, *settings)


@with_parameters
class ForestClassifier(EnsembleClassifier, Forest):
    """A random forest for classes. It takes numbers, words and missing values.

    >>> ForestClassifier().fit([[1], [2], [8], [9]], list("aabb")).predict([[0]]).tolist()
    ['a']
    """

    criterion: str = "gini"
    class_weight: dict[Any, float] | str | None = None


@with_parameters
class ForestRegressor(RegressorMixin, Forest):
    """A random forest for a number. It takes numbers, words and missing values.

    >>> ForestRegressor(5).fit([[1], [2], [8], [9]], [1, 2, 8, 9]).ensemble_
    <Ensemble: forest, regression, trees 5>
    """


@with_parameters
class AdaBoostClassifier(EnsembleClassifier):
    """AdaBoost for two classes. It stops early, after a perfect tree or a useless one.

    >>> AdaBoostClassifier().fit([[1], [2], [3]], list("aba")).score([[2], [3]], list("ba"))
    1.0
    """

    n_estimators: int = field(default=50, kw_only=False)
    max_depth: int | None = 1
    min_samples_leaf: float = 1

    def _grow(self, table: Table, limits: Limits) -> Ensemble:
        check_two_classes(table, type(self).__name__, TOO_MANY)
        return fit_adaboost(table, self.n_estimators, limits)


@with_parameters
class Boosting(EnsembleEstimator):
    """What the two gradient boosters share."""

    n_estimators: int = field(default=100, kw_only=False)
    learning_rate: float = 0.1
    max_depth: int | None = 3
    min_samples_leaf: float = 1


@with_parameters
class BoostingClassifier(EnsembleClassifier, Boosting):
    """Gradient boosting for two classes, by log loss.

    >>> model = BoostingClassifier(1, learning_rate=1).fit([[1], [2]], ["a", "b"])
    >>> model.predict_proba([[2]]).round(2).tolist()
    [[0.12, 0.88]]
    """

    def _grow(self, table: Table, limits: Limits) -> Ensemble:
        check_two_classes(table, type(self).__name__, TOO_MANY)
        return fit_boosting(table, self.n_estimators, limits, self.learning_rate, "log_loss")


@with_parameters
class BoostingRegressor(RegressorMixin, Boosting):
    """Gradient boosting for a number.

    >>> BoostingRegressor(2, learning_rate=0.5).fit([[1], [2]], [10, 20]).predict([[1]])
    array([11.25])
    """

    loss: str = "squared_error"

    def _grow(self, table: Table, limits: Limits) -> Ensemble:
        check_choice("loss", self.loss, ("squared_error", "absolute_error"))
        return fit_boosting(table, self.n_estimators, limits, self.learning_rate, self.loss)
