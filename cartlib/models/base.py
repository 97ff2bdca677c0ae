"""What every estimator shares: reading a table, being shown, and being saved."""

import math
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from cartlib.general.weights import weigh_classes
from cartlib.models.saved import FORMAT, check_format
from cartlib.support.checks import as_pandas, check_number
from cartlib.support.features import as_2d
from cartlib.support.rows import make_table
from cartlib.support.table import Table


class Estimator(BaseEstimator):
    """A subclass names its criterion, and its `fit` keeps a `tree_` or an `ensemble_`."""

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store each argument under its own name, unchecked, as scikit-learn expects."""
        self.__dict__.update({name: x for name, x in arguments.items() if name != "self"})

    def _table(self, X: Any, y: Any, sample_weight: Any = None) -> Table:
        if y is not None and np.ndim(np.asarray(y)) == 2:
            y = column_or_1d(y, warn=True)
        X = self._rows(X)
        return make_table(X, y, self._criterion(), sample_weight, self._categorical(X))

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

    def _criterion(self) -> str:
        raise NotImplementedError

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

    def __getstate__(self) -> dict[str, Any]:
        return {"format": FORMAT, "attributes": dict(vars(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_format(state)
        type(self).__init__(self)  # A parameter newer than the file takes its default.
        self.__dict__.update(state["attributes"])
