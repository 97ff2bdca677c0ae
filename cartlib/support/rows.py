"""From lists, arrays and DataFrames to checked rows, for training or for scoring."""

from dataclasses import replace
from typing import Any

import numpy as np

from cartlib.support import checks
from cartlib.support.features import as_2d, describe_columns, encode, number_columns
from cartlib.support.table import Array, Column, Table
from cartlib.support.targets import CRITERIA, class_codes, encode_targets, target_name


def make_table(
    X: Any, y: Any, criterion: str, weights: Any = None, categorical: Any = None
) -> Table:
    """Check and encode training data. Rows of weight 0 are left out."""
    checks.check_choice("criterion", criterion, CRITERIA)
    X = as_2d(X)
    columns = describe_columns(X, categorical)
    targets, classes = encode_targets(y, criterion)
    checks.check_lengths(len(X), len(targets))
    weights = check_weights(weights, len(X))
    target = target_name(y)
    table = Table(encode(X, columns), targets, weights, columns, classes, criterion, target)
    return table if weights.all() else table.take(weights > 0)


def encode_held_out(
    X: Any, y: Any, columns: tuple[Column, ...], classes: tuple[Any, ...] | None
) -> tuple[Array, Array]:
    """New rows and their targets, numbered as the training rows were."""
    X = encode(X, columns)
    targets, labels = encode_targets(y, "squared_error" if classes is None else "gini")
    checks.check_lengths(len(X), len(targets))
    if classes is None:
        return X, targets
    codes = class_codes(y, classes)
    if (codes == -1).all():
        raise ValueError(
            f"y holds {labels}, but the tree's classes are {classes}. If you renamed the "
            "classes, rename the labels in y too."
        )
    return X, codes


def check_weights(weights: Any, n_rows: int) -> Array:
    weights = np.asarray(1.0 if weights is None else weights, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight needs one weight for each of the {n_rows} rows.")
    if not np.isfinite(weights).all():
        raise ValueError("sample_weight contains NaN or infinity.")
    if (weights < 0).any():
        row = (weights < 0).argmax()
        raise ValueError(f"sample_weight is negative in row {row}: {weights[row]}.")
    if not weights.any():
        raise ValueError("Every sample weight is zero, so there is nothing to learn from.")
    return weights


def number_table(X: Any, y: Any, criterion: str) -> Table:
    """`make_table`, for the functions that only know thresholds."""
    table = make_table(X, y, criterion)
    for column, values in zip(table.columns, table.X.T, strict=True):
        words = [level for level in column.levels or () if isinstance(level, str)]
        if words or np.isnan(values).any():
            raise ValueError(
                f"Column {column.name!r} holds {words[0] if words else np.nan!r}, but this "
                "function needs finite numbers. CARTClassifier and CARTRegressor also take "
                "words and missing values."
            )
    columns = number_columns(X)
    if columns == table.columns:
        return table
    return replace(table, X=encode(X, columns), columns=columns)  # True and False as 1 and 0.


def as_lists(X: Any, y: Any, criterion: str) -> tuple[list[list[float]], list[Any]]:
    """A table of numbers and its targets as plain Python lists."""
    targets = y.tolist() if hasattr(y, "tolist") else list(y)
    if not targets:
        raise ValueError("y has no rows.")
    return number_table(X, targets, criterion).X.tolist(), targets
