"""The columns of a tree from scikit-learn, which reads a table as the model itself does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cartlib.support.table import Array, Column

FLOAT64 = -1  # Stands for an encoder's output, among the numbers of the columns.


@dataclass(frozen=True)
class ImportedColumn(Column):
    """A scaler rounds differently if the columns that it is given together are float32."""

    is_complete: bool = False  # Whether it is known to have had no missing values.
    # For each split after scalers: its limit, then each scaler's columns and float32 limit.
    limits: tuple[tuple[float, tuple[tuple[frozenset[int], float], ...]], ...] = ()


def found_by_name(X: Any, columns: tuple[Column, ...]) -> Any:
    """A pipeline takes its columns in any order, among others, and without those it drops."""
    if not isinstance(columns[0], ImportedColumn) or not hasattr(X, "columns"):
        return X
    given = X.set_axis(list(map(str, X.columns)), axis=1)
    if any(column.name not in given and column.levels != () for column in columns):
        return X
    names = [column.name for column in columns]
    return given.loc[:, ~given.columns.duplicated()].reindex(columns=names)


def is_float32(dtypes: list[Any]) -> bool:
    is_plain = all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes)
    return is_plain and np.result_type(*dtypes) == np.float32


def as_scalers_round(X: Array, dtypes: Sequence[Any], columns: tuple[Column, ...]) -> Array:
    """Encoded rows, with any value that float32 takes across a limit put just across it."""
    if not isinstance(columns[0], ImportedColumn) or np.dtype(np.float32) not in dtypes:
        return X
    moved, dtypes = X.copy(), [*dtypes, np.dtype(float)]
    for given, values, column in zip(X.T, moved.T, columns, strict=True):
        for limit, others in getattr(column, "limits", ()):
            own = [x for together, x in others if is_float32([dtypes[i] for i in together])]
            if own:
                values[(given <= own[-1]) & (values > limit)] = limit
                values[(given > own[-1]) & (values <= limit)] = np.nextafter(limit, np.inf)
    return moved
