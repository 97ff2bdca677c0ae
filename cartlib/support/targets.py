"""The targets: whether they are classes or a quantity, their criteria, and their numbers.

A new criterion goes in `OURS`, and needs its formula in `models/checked_growing.py` and
`general/sums.py`. Both raise an error for a criterion that they lack, and the fast growers
pass it over.
"""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from cartlib.support.checks import is_missing
from cartlib.support.table import Array, by_name

# Each criterion, and what pictures and tables call its impurity.
OURS = {"gini": "Gini", "entropy": "entropy", "squared_error": "MSE", "error": "error rate"}
# Only a tree from scikit-learn can have one of these.
THEIRS = {"absolute_error": "MAE", "poisson": "half Poisson deviance"}
IMPURITY_NAMES = OURS | THEIRS
CRITERIA = tuple(OURS)
CLASS_CRITERIA = tuple(name for name in CRITERIA if name != "squared_error")
MOST_CLASSES = 12  # A target with more different whole numbers than this is a quantity.
LARGEST_TARGET = 1e100  # Leaves room to square the targets and add them up.


def is_categorical(y: Any) -> bool:
    """Whether y is pandas' `category`, which says that even numbers are labels."""
    dtypes = y.dtypes if hasattr(y, "columns") else [getattr(y, "dtype", None)]
    return any(str(dtype) == "category" for dtype in dtypes)


def is_quantity(y: Any) -> bool:
    """Whether a target holds fractions, many different numbers, or numbers that rarely repeat.

    >>> is_quantity([0, 1, 1, 2, 0]), is_quantity([25, 30, 46, 45, 52]), is_quantity([0.5, 1])
    (False, True, True)
    """
    if is_categorical(y):
        return False
    targets = np.asarray(y, dtype=object).ravel().tolist()
    values = set(targets)
    if not all(isinstance(value, Real) for value in values):
        return False
    rarely_repeat = len(values) > 0.75 * len(targets) and not values <= {0, 1}
    return rarely_repeat or len(values) > MOST_CLASSES or any(value % 1 for value in values)


def guess_criterion(y: Any) -> str:
    return "squared_error" if is_quantity(y) else "gini"


def target_name(y: Any) -> str | None:
    name = getattr(y, "name", None)
    return None if name in (None, "") else str(name)


def as_targets(y: Any) -> Array:
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    targets = np.asarray(y)
    if targets.dtype.kind == "U" and not isinstance(y, np.ndarray):
        targets = np.array(y, dtype=object)  # Keeps a NaN among words from becoming "nan".
    if targets.ndim != 1:
        raise ValueError(f"y must be one column of targets; its shape is {targets.shape}.")
    if targets.dtype.kind in "Mmc":
        raise ValueError(f"y holds {targets.dtype} values; a tree predicts labels or numbers.")
    return targets


def check_targets(targets: Iterable[Any], criterion: str) -> None:
    """Regression needs finite numbers; classification needs labels, not measurements."""
    for target in targets:
        if is_missing(target):
            raise ValueError("y has a missing target (NaN). Drop those rows or fill them in.")
        number = float(target) if isinstance(target, Real) else None
        if number is not None and math.isinf(number):
            raise ValueError("y contains infinity.")
        if criterion == "squared_error":
            if number is None:
                raise ValueError(f"Regression needs numbers in y, but it holds {target!r}.")
            if abs(number) > LARGEST_TARGET:
                raise ValueError(f"y holds {target!r}, too large to square. Rescale it.")
        elif number is not None and not number.is_integer():
            raise ValueError(
                f"Unknown label type: y holds continuous values such as {target!r}. Use "
                "CARTRegressor or criterion='squared_error', or turn the labels into text."
            )


def encode_targets(y: Any, criterion: str) -> tuple[Array, tuple[Any, ...] | None]:
    """Numbers for regression; for classes, each label's position among the sorted labels."""
    targets = as_targets(y)
    is_numeric = targets.dtype.kind in "iufb"
    if criterion == "squared_error":
        # The extremes show any NaN, infinity or overflow.
        shortcut = is_numeric and len(targets) > 0
        suspects = np.array([targets.min(), targets.max()]) if shortcut else targets
        check_targets(suspects.tolist(), criterion)
        return targets.astype(float), None
    if is_numeric:
        labels, codes = np.unique(targets, return_inverse=True)
        check_targets(labels.tolist(), criterion)
        return codes, tuple(labels.tolist())
    check_targets(set(targets.tolist()), criterion)
    classes = by_name(set(targets.tolist()))
    return class_codes(targets, classes), classes


def class_codes(y: Any, classes: tuple[Any, ...]) -> Array:
    """Each label's position in `classes`, or -1 for a label that is not there."""
    codes = {label: code for code, label in enumerate(classes)}
    return np.array([codes.get(label, -1) for label in as_targets(y).tolist()], dtype=int)


def label_array(classes: tuple[Any, ...]) -> Array:
    all_numbers = all(isinstance(label, Real) for label in classes)
    return np.array(classes, dtype=None if all_numbers else object)
