"""Checks on what callers pass in, kept apart so that the algorithms stay easy to read."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")


def check_number(name: str, value: Any, least: float, whole: bool = False) -> None:
    kind = "a whole number" if whole else "a number"
    if not isinstance(value, Integral if whole else Real) or not float(value) >= least:
        raise ValueError(f"{name} must be {kind}, at least {least}; got {value!r}.")


def as_pair(name: str, given: Any) -> tuple[Any, Any]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ValueError(f"{name} must be the pair (X, y).")
    return given[0], given[1]


def depth_limit(max_depth: int | None) -> float:
    if max_depth is None:
        return math.inf
    check_number("max_depth", max_depth, 0, whole=True)
    return max_depth


def check_lengths(n_rows: int, n_targets: int) -> None:
    if n_rows != n_targets:
        raise ValueError(f"X has {n_rows} rows but y has {n_targets}.")
    if n_rows == 0:
        raise ValueError("X has no rows.")


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def as_pandas(X: Any) -> Any:
    """Another library's frame (polars, pyarrow) as pandas', so that its names are kept."""
    names = getattr(X, "column_names", getattr(X, "columns", None))
    if hasattr(X, "iloc") or not isinstance(names, list):
        return X
    import pandas as pd

    return pd.DataFrame({name: np.asarray(X[name]) for name in names})
