"""`best_split` taken apart, so that each feature can be searched in its own way."""

from typing import NamedTuple

import numpy as np

from cartlib.general.grow import Limits
from cartlib.general.sums import Sums, left_and_right, sums_by_value, total_impurity
from cartlib.support.rules import Rule, Threshold, quick_midpoint
from cartlib.support.table import Array
from cartlib.tree import TIE


def split_gains(left: Sums, right: Sums, criterion: str, limits: Limits) -> Array:
    """The total impurity that each split removes; minus infinity if a side is too small."""
    before = total_impurity(left.plus(right), criterion)
    gains = before - total_impurity(left, criterion) - total_impurity(right, criterion)
    enough_rows = np.minimum(left.n_rows, right.n_rows) >= limits.min_samples_leaf
    enough_weight = np.minimum(left.weight, right.weight) >= limits.min_weight_leaf * (1 - TIE)
    return np.where(enough_rows & enough_weight, gains, -np.inf)


def threshold_between(feature: int, low: float, high: float) -> Threshold:
    """The rule that separates two neighbouring values of a feature."""
    threshold = quick_midpoint(low, high)
    return Threshold(feature, threshold, margin=min(threshold - low, high - threshold))


class ThresholdSplits(NamedTuple):
    """One feature's thresholds: the gain of each, and the two values that it lies between."""

    feature: int
    gains: Array
    low: Array
    high: Array

    def rule(self, i: int) -> Threshold:
        return threshold_between(self.feature, float(self.low[i]), float(self.high[i]))


def score_thresholds(
    feature: int, x: Array, sums: Sums, criterion: str, limits: Limits
) -> ThresholdSplits:
    """Every threshold of one feature, from the lowest to the highest."""
    values, sums = sums_by_value(x, sums)
    left, right = left_and_right(sums)
    gains = split_gains(left, right, criterion, limits)
    return ThresholdSplits(feature, gains, values[:-1], values[1:])


def first_best_rule(scored: list, tie: float) -> Rule | None:
    """The split with the highest gain. In a tie, the first split of the first feature."""
    best = max([splits.gains.max(initial=-np.inf) for splits in scored], default=-np.inf)
    for splits in scored:
        tied = np.flatnonzero(splits.gains >= best - tie)
        if best > -np.inf and len(tied):
            return splits.rule(tied[0])
    return None
