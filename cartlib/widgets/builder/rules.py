"""From a split as a person names it, "age at 30" or "sky at grey", to a rule."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from cartlib.general.categorical import subset_rule
from cartlib.support.features import as_level, chosen_features
from cartlib.support.rules import Rule, Threshold
from cartlib.support.table import Array, Column, Table


def distinct(rows: Table, feature: int) -> Array:
    """The different values that a feature takes in these rows, in order."""
    values = rows.X[:, feature]
    return np.unique(values[~np.isnan(values)])


def named_rule(rows: Table, name: str | int, at: Any) -> Rule:
    """The rule that splits these rows on a feature, at a threshold or some categories."""
    (feature,) = chosen_features([name], [column.name for column in rows.columns])
    column, values = rows.columns[feature], distinct(rows, feature)
    if column.levels is None:
        if not isinstance(at, Real) or not math.isfinite(at):
            raise ValueError(f"{column.name!r} holds numbers, so split it at one; got {at!r}.")
        margin = np.abs(values - float(at)).min(initial=math.inf)
        return Threshold(feature, float(at), margin=float(margin))

    is_several = isinstance(at, Iterable) and not isinstance(at, str)
    codes = [code_of(column, category) for category in (at if is_several else [at])]
    if column.ordered and not is_several:
        return Threshold(feature, codes[0] + 0.5)
    levels = np.union1d(values, codes).astype(int)
    chosen = np.isin(levels, codes)
    if chosen.all() or not chosen.any():
        raise ValueError(f"Splitting {column.name!r} at {at!r} leaves one side with no rows.")
    if not column.ordered:
        return subset_rule(feature, levels, chosen)
    ends = levels[:-1][chosen[:-1] != chosen[1:]]
    if len(ends) > 1:
        raise ValueError(
            f"{column.name!r} is ordered, so choose its lowest categories or its highest; "
            f"got {at!r}."
        )
    return Threshold(feature, float(ends[0]) + 0.5)


def code_of(column: Column, category: Any) -> int:
    levels = column.levels or ()
    if as_level(category) not in levels:
        some = ", ".join(map(repr, levels[:12])) + (", …" if len(levels) > 12 else "")
        raise ValueError(f"{column.name!r} has no category {category!r}. It has {some}.")
    return levels.index(as_level(category))
