"""What every estimator shares: reading a table, being shown, and being saved."""

import math
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from cartlib.general.weights import weigh_classes
from cartlib.models.saved import SavedAttributes
from cartlib.support.checks import as_pandas, check_choice, check_number
from cartlib.support.features import as_2d
from cartlib.support.rows import make_table
from cartlib.support.table import Array, Table
from cartlib.support.targets import CLASS_CRITERIA, label_array


class Estimator(SavedAttributes, BaseEstimator):
    """A subclass lists its hyperparameters, and its `fit` keeps a `tree_` or an `ensemble_`."""

    _criteria: tuple[str, ...] = ("squared_error",)  # Without a `criterion`, it uses the first.
    _takes_missing = True

    def _table(self, X: Any, y: Any, sample_weight: Any = None) -> Table:
        criterion = getattr(self, "criterion", self._criteria[0])
        check_choice("criterion", criterion, self._criteria)
        if y is not None and np.ndim(np.asarray(y)) == 2:
            y = column_or_1d(y, warn=True)
        X = self._rows(X)
        return make_table(X, y, criterion, sample_weight, self._categorical(X))

    def _weigh(self, table: Table) -> Table:
        return weigh_classes(table, getattr(self, "class_weight", None))

    def _rows(self, X: Any) -> Any:
        X = as_pandas(X)
        if not isinstance(X, list | tuple) and not hasattr(X, "iloc"):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        return as_2d(X)

    def _new_rows(self, X: Any) -> Any:
        """Rows to predict, checked against those that were fitted."""
        check_is_fitted(self)
        rows = self._rows(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return rows

    def _categorical(self, X: Any) -> Any:
        return getattr(self, "categorical_features", None)

    def _row_count(self, name: str, least: int, n_rows: int) -> int:
        """A size limit in rows. As in scikit-learn, a fraction is a share of the table."""
        value = getattr(self, name)
        if isinstance(value, float) and 0 < value <= 1:
            return max(least, math.ceil(value * n_rows))
        check_number(name, value, least, whole=True)
        return int(value)

    def _grown(self) -> Any:
        return vars(self).get("tree_") or vars(self).get("ensemble_")

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if grown := self._grown():
            return grown._repr_mimebundle_()
        return super()._repr_mimebundle_(**options)

    @property
    def _repr_html_(self) -> Any:
        # A notebook prefers HTML to a picture, so a fitted model must not offer any.
        if self._grown():
            raise AttributeError("A fitted model is shown as a picture.")
        return super()._repr_html_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_missing
        return tags


class Classifier(ClassifierMixin, Estimator):
    _criteria = CLASS_CRITERIA

    @property
    def classes_(self) -> Array:
        """The class labels, in sorted order."""
        check_is_fitted(self)
        return label_array(self._grown().classes)
