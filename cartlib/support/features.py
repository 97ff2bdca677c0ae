"""The columns of X: their names, which of them hold categories, and their cells as numbers."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np

from cartlib.support import checks
from cartlib.support.imported_columns import as_scalers_round, found_by_name
from cartlib.support.table import Array, Column, by_name

DATES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
NUMBERS = (Real, Decimal, np.bool_)


def as_2d(X: Any) -> Any:
    """A DataFrame as it is; anything else as a two-dimensional array."""
    X = checks.as_pandas(X)
    if not hasattr(X, "columns") or not hasattr(X, "iloc"):
        # Left to itself, NumPy would turn the numbers in ["old", 3] into text.
        X = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    if X.ndim != 2 or X.shape[1] == 0:
        raise ValueError(
            "X must be rows of the same length, with at least one column. "
            "Reshape your data: for a single column, write [[1], [2], [3]]."
        )
    return X


def column_names(X: Any) -> list[str]:
    if hasattr(X, "columns"):
        return [str(name) for name in X.columns]
    return default_names(X.shape[1])


def default_names(n_columns: int) -> list[str]:
    return [f"x{feature}" for feature in range(n_columns)]


def each_column(X: Any) -> Iterable[Any]:
    return (values for _, values in X.items()) if hasattr(X, "iloc") else X.T


def number_columns(X: Any) -> tuple[Column, ...]:
    return tuple(Column(name) for name in column_names(as_2d(X)))


def describe_columns(X: Any, categorical: Any = None) -> tuple[Column, ...]:
    """Decide which columns are categories: text, bool, `category`, and any that are named."""
    names = column_names(X)
    forced = chosen_features(categorical, names)
    return tuple(
        describe_column(names[feature], values, feature in forced)
        for feature, values in enumerate(each_column(X))
    )


def chosen_features(chosen: Any, names: list[str]) -> set[int]:
    """Column numbers from a list of names, a list of numbers or a mask."""
    chosen = [] if chosen is None else [chosen] if np.isscalar(chosen) else list(chosen)
    if len(chosen) == len(names) and np.asarray(chosen).dtype == bool:
        return set(np.flatnonzero(chosen).tolist())
    for item in chosen:
        if item not in names and item not in range(len(names)):
            raise ValueError(f"There is no column {item!r}. The columns are {names}.")
    return {names.index(item) if item in names else int(item) for item in chosen}


def describe_column(name: str, values: Any, is_category: bool) -> Column:
    if values.dtype.kind in "iuf" and not is_category:
        return Column(name)
    if values.dtype.name == "category" and values.cat.ordered:
        return Column(name, tuple(map(as_level, values.cat.categories.tolist())), ordered=True)
    present = present_values(name, values)
    if values.dtype.name == "category":  # In the order that it lists them.
        used = values.cat.remove_unused_categories().cat.categories
        return Column(name, tuple(map(as_level, used.tolist())))
    if is_category or (present and all(isinstance(x, str | bool | np.bool_) for x in present)):
        return Column(name, by_name(map(as_level, set(present))))
    return Column(name)


def as_level(value: Any) -> Any:
    """Intervals and other rich values are kept by name, so that a saved tree stays plain."""
    return value if isinstance(value, str | Real | np.bool_) else str(value)


def present_values(name: str, values: Any) -> list[Any]:
    """The values that are not missing. Plain ones may be listed only once."""
    cells = values.tolist()
    with suppress(TypeError):  # A cell that holds a list has no place in a set.
        distinct = set(cells)
        if all(isinstance(x, str) or checks.is_missing(x) for x in distinct):
            cells = list(distinct)
    present = [value for value in cells if not checks.is_missing(value)]
    if values.dtype.kind in "Mm" or any(isinstance(value, DATES) for value in present):
        raise ValueError(
            f"Column {name!r} holds dates or times. Drop it, or turn it into numbers "
            "such as the month or the days since a start."
        )
    return present


def encode(X: Any, columns: tuple[Column, ...]) -> Array:
    """X as float64. Missing values, and levels that `columns` does not know, become NaN."""
    X = found_by_name(as_2d(X), columns)
    check_same_columns(X, [column.name for column in columns])
    has_levels = any(column.levels is not None for column in columns)
    if isinstance(X, np.ndarray) and X.dtype.kind in "iuf" and not has_levels:
        encoded = X.astype(float, copy=False)
    else:
        encoded = np.empty(X.shape)
        for feature, (column, values) in enumerate(zip(columns, each_column(X), strict=True)):
            convert = encode_numbers if column.levels is None else encode_levels
            encoded[:, feature] = convert(column, values)
    if np.isinf(encoded).any():
        feature = np.isinf(encoded).any(axis=0).argmax()
        raise ValueError(f"Column {columns[feature].name!r} contains infinity.")
    dtypes = list(X.dtypes) if hasattr(X, "iloc") else [X.dtype] * X.shape[1]
    return as_scalers_round(encoded, dtypes, columns)


def check_same_columns(X: Any, names: list[str]) -> None:
    if X.shape[1] != len(names):
        raise ValueError(f"X has {X.shape[1]} columns, but the tree was grown on {names}.")
    both_named = hasattr(X, "columns") and names != default_names(len(names))
    if both_named and column_names(X) != names:
        raise ValueError(
            f"X has the columns {column_names(X)}, but the tree needs {names}, in that order."
        )


def encode_numbers(column: Column, values: Any) -> Array:
    if values.dtype.kind in "iufb" and isinstance(values.dtype, np.dtype):
        return np.asarray(values, dtype=float)
    for value in present_values(column.name, values):
        if isinstance(value, str):
            raise ValueError(
                f"Column {column.name!r} holds numbers, but also the text {value!r}. "
                "Correct that cell or, if the column is categories, make every cell text."
            )
        if not isinstance(value, NUMBERS):
            raise TypeError(
                f"Column {column.name!r} holds {value!r}: each value in the X argument "
                "must be a string or a real number."
            )
    return np.array([np.nan if checks.is_missing(x) else float(x) for x in values.tolist()])


def encode_levels(column: Column, values: Any) -> Array:
    codes = {level: code for code, level in enumerate(column.levels or ())}
    if column.verbatim:  # A pipeline may treat a new category and a missing value differently.
        cells = values.tolist()
        otherwise = [np.nan if checks.is_missing(x) else len(codes) for x in cells]
        return np.array(list(map(codes.get, cells, otherwise)), dtype=float)
    present = set(present_values(column.name, values))
    ours, theirs = ({isinstance(as_level(x), str) for x in xs} for xs in (codes, present))
    if ours and theirs and not ours & theirs:
        raise ValueError(
            f"Column {column.name!r} held levels such as {next(iter(codes))!r} in training, "
            f"but now holds {by_name(present)[0]!r}. Text and numbers never match."
        )
    found = {value: codes.get(as_level(value), np.nan) for value in present}
    if unknown := [value for value in present if as_level(value) not in codes]:
        found |= codes_by_spelling(unknown, codes)
    return np.fromiter(map(found.get, values.tolist(), repeat(np.nan)), float, len(values))


def codes_by_spelling(values: list[Any], codes: dict[Any, int]) -> dict[Any, int]:
    """`Sunny` gets the code of `sunny`. Where training had both, only padding is forgiven."""
    found = {}
    for spelling in (lambda text: text.strip().casefold(), str.strip):  # The closer one wins.
        alike = defaultdict(list)
        for level, code in codes.items():
            alike[spelling(str(level))].append(code)
        for value in values:
            if len(matches := alike[spelling(str(value))]) == 1:
                found[value] = matches[0]
    return found
