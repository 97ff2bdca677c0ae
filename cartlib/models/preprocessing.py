"""What the steps of a scikit-learn pipeline do to each column of the original table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cartlib.support.checks import is_missing
from cartlib.support.imported_columns import FLOAT64

SCALERS = ("StandardScaler", "RobustScaler", "MaxAbsScaler", "MinMaxScaler")


class CannotUndo(ValueError):
    """A step whose output cannot be read in the original columns."""


def in_float32(x: float) -> float:
    return float(np.float32(x))


@dataclass(frozen=True)
class Scaling:
    """Each scaler uses two of the four, in this order, so that even the rounding is theirs."""

    numbers: tuple[float, ...]
    in_float32: tuple[float, ...]  # The same four, as it applies them to float32 rows...
    together: frozenset[int]  # ...which it gets if these columns of the table are float32.

    def __call__(self, x: float, narrow: frozenset[int]) -> float:
        is_narrow = self.together <= narrow
        centre, spread, times, plus = self.in_float32 if is_narrow else self.numbers
        kept: Callable[[float], float] = in_float32 if is_narrow else float
        return kept(kept(kept(kept(x - centre) / spread) * times) + plus)


@dataclass(frozen=True)
class Feature:
    """One input of the tree: the column that it comes from, and what happens on the way."""

    source: int
    together: frozenset[int]  # The columns whose common dtype it has.
    changes: tuple[Callable, ...] = ()
    categories: tuple[Any, ...] | None = None  # Those that its first encoder knows.
    origin: float = 0.0  # A scaled number z stands for origin + unit * z.
    unit: float = 1.0
    filled: Any = None
    filled_in_float32: bool = False
    is_indicator: bool = False  # Whether it only says if the value was missing.

    def then(self, change: Callable, **news: Any) -> "Feature":
        return replace(self, changes=(*self.changes, change), **news)

    def of(self, value: Any, narrow: frozenset[int] = frozenset()) -> Any:
        """What the tree is given for this value, if the `narrow` columns are float32."""
        for change in self.changes:
            value = change(value, narrow) if isinstance(change, Scaling) else change(value)
        return value

    @property
    def is_scaled(self) -> bool:
        return (self.origin, self.unit) != (0, 1)


def is_nan(value: Any) -> bool:
    """To scikit-learn's steps, None is a category like any other."""
    return value is not None and is_missing(value)


def sklearn_version() -> tuple[int, ...]:
    from sklearn import __version__

    return tuple(map(int, __version__.split(".")[:2]))


def in_one_array(features: list[Feature]) -> list[Feature]:
    together = frozenset().union(*(feature.together for feature in features))
    return [replace(feature, together=together) for feature in features]


def fill(filling: Any, value: Any) -> Any:
    return filling if is_nan(value) else value


def code_for(codes: dict[Any, int], missing: float, unseen: float, value: Any) -> float:
    return missing if is_nan(value) else codes.get(value, unseen)


def scaled(step: Any, i: int, feature: Feature) -> Feature:
    centre, spread, times, plus = 0.0, 1.0, 1.0, 0.0
    if type(step).__name__ == "MinMaxScaler":
        times, plus = float(step.scale_[i]), float(step.min_[i])
    elif step.scale_ is not None:
        spread = float(step.scale_[i])
    if getattr(step, "with_mean", False) or getattr(step, "with_centering", False):
        centre = float((step.mean_ if hasattr(step, "mean_") else step.center_)[i])
    origin = feature.origin + feature.unit * (centre - plus / times * spread)
    numbers = centre, spread, times, plus
    casts = type(step).__name__ == "StandardScaler" and sklearn_version() >= (1, 8)
    narrow = tuple(map(in_float32, numbers)) if casts else numbers
    change = Scaling(numbers, narrow, feature.together)
    return feature.then(change, origin=origin, unit=feature.unit * spread / times)


def imputed(step: Any, features: list[Feature]) -> list[Feature]:
    if not is_nan(step.missing_values):
        raise CannotUndo(f"SimpleImputer(missing_values={step.missing_values!r})")
    found, is_narrow = [], step._fit_dtype == np.float32
    for feature, filling in zip(features, step.statistics_.tolist(), strict=True):
        said = feature.origin + feature.unit * filling if feature.is_scaled else filling
        said = next((x for x in feature.categories or () if feature.of(x) == filling), said)
        said = said if is_nan(feature.of(math.nan)) else feature.filled
        if not is_nan(filling):  # It drops a column that had no values at all.
            change = partial(fill, in_float32(filling) if is_narrow else filling)
            found.append(feature.then(change, filled=said, filled_in_float32=is_narrow))
    flagged = step.indicator_.features_ if step.add_indicator else ()
    return found + [features[i].then(is_nan, is_indicator=True) for i in flagged]


def takes_new_for_rare(encoder: Any) -> bool:
    if encoder.handle_unknown == "warn":  # Until 1.8, this acted as "ignore".
        return sklearn_version() >= (1, 8)
    return encoder.handle_unknown == "infrequent_if_exist"


def encoded(step: Any, i: int, feature: Feature) -> list[Feature]:
    """The output of an OrdinalEncoder for one column, or the outputs of a OneHotEncoder."""
    categories = step.categories_[i].tolist()
    together = frozenset() if step.dtype == np.float32 else frozenset({FLOAT64})
    feature = replace(feature, together=together)
    if feature.categories is None and not feature.is_indicator:
        if feature.is_scaled:
            raise CannotUndo(f"{type(step).__name__} after a scaler")
        feature = replace(feature, categories=tuple(categories))
    rare = getattr(step, "infrequent_categories_", {i: None})[i]
    rare = [] if rare is None else rare.tolist()
    is_ordinal = type(step).__name__ == "OrdinalEncoder"
    groups = [[x] for x in categories if not is_nan(x) and x not in rare]
    saw_nan, nan_is_rare = any(map(is_nan, categories)), any(map(is_nan, rare))
    groups += [[math.nan]] if saw_nan and not nan_is_rare and not is_ordinal else []
    groups += [rare] if rare else []
    codes = {x: code for code, group in enumerate(groups) for x in group}
    if is_ordinal:
        unseen = math.nan if step.unknown_value is None else step.unknown_value
        missing = step.encoded_missing_value if saw_nan else unseen
        return [feature.then(partial(code_for, codes, missing, unseen))]
    unseen = len(groups) - 1 if rare and takes_new_for_rare(step) else -1
    missing = next((code for x, code in codes.items() if is_nan(x)), unseen)
    group_of = partial(code_for, codes, missing, unseen)
    drop = None if step.drop_idx_ is None else step.drop_idx_[i]
    kept = [n for n in range(len(groups)) if drop is None or n != group_of(categories[drop])]
    return [feature.then(group_of).then(partial(code_for, {n: 1}, 0, 0)) for n in kept]


def is_passthrough(step: Any) -> bool:
    return step is None or isinstance(step, str) and step == "passthrough"


def through(step: Any, features: list[Feature]) -> list[Feature]:
    """The features that come out of a fitted step, given those that go in."""
    # A subclass, or another library's step of the same name, may do anything at all.
    kind = type(step).__name__ if type(step).__module__.startswith("sklearn.") else None
    if not features or isinstance(step, str) and step == "drop":
        return []
    if is_passthrough(step) or (kind == "FunctionTransformer" and step.func is None):
        return features
    if kind == "Pipeline":
        for _, inner in step.steps:
            features = through(inner, features)
        return features
    if kind == "ColumnTransformer":
        if step.transformer_weights:
            raise CannotUndo("ColumnTransformer with transformer_weights")
        taken = step._transformer_to_input_indices
        parts = [(part, [features[i] for i in taken[n]]) for n, part, _ in step.transformers_]
        return [feature for part in parts for feature in through(*part)]
    if kind in SCALERS:
        return [scaled(step, i, feature) for i, feature in enumerate(in_one_array(features))]
    if kind == "SimpleImputer":
        return imputed(step, in_one_array(features))
    if kind in ("OneHotEncoder", "OrdinalEncoder"):
        return [out for i, feature in enumerate(features) for out in encoded(step, i, feature)]
    if isinstance(step, np.ndarray):  # The features that a bag drew for one of its trees.
        return [features[i] for i in step]
    if hasattr(step, "get_support"):
        return [features[i] for i in step.get_support(indices=True)]
    raise CannotUndo(type(step).__name__)
