"""The `class_weight` hyperparameter: checking it, and turning it into row weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from cartlib.support.checks import check_number
from cartlib.support.table import Array, Table
from cartlib.topics.weights import balanced_weights


def weigh_classes(table: Table, class_weight: dict[Any, float] | str | None) -> Table:
    """The table with each row's weight multiplied by the weight of its class."""
    if class_weight is None or table.classes is None:
        return table
    if class_weight == "balanced":
        return replace(table, weights=balanced_weights(table.y, table.weights))
    factors = class_factors(class_weight, table.classes)
    weighted = replace(table, weights=table.weights * factors[table.y])
    if not weighted.weights.any():
        raise ValueError("class_weight gives every row a weight of zero.")
    return weighted.take(weighted.weights > 0)


def class_factors(class_weight: Any, classes: tuple[Any, ...]) -> Array:
    """A weight for each class, in order. A class that is not listed has weight 1."""
    if not isinstance(class_weight, dict):
        raise ValueError(f"class_weight must be a dict or 'balanced'; got {class_weight!r}.")
    unknown = [label for label in class_weight if label not in classes]
    # A fold may lack a rare class, so a spare label is a mistake only if another is unlisted.
    if unknown and not all(label in class_weight for label in classes):
        raise ValueError(f"class_weight names {unknown}, but the classes are {list(classes)}.")
    for label, factor in class_weight.items():
        check_number(f"class_weight[{label!r}]", factor, 0)
        if np.isinf(factor):
            raise ValueError(f"class_weight[{label!r}] is infinite.")
    return np.array([class_weight.get(label, 1.0) for label in classes], dtype=float)
