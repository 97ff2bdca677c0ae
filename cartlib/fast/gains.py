"""Scoring every threshold of every node of a level, and picking each node's best."""

import numpy as np

from cartlib.fast.level import Level, Runs, entropy_cost
from cartlib.general.grow import Limits
from cartlib.support.table import Array
from cartlib.tree import TIE


class Scorer:
    """Scores a threshold after each place in the level's runs."""

    def __init__(self, level: Level, limits: Limits) -> None:
        self.level, self.limits, runs = level, limits, level.runs
        n_left = np.arange(1.0, len(level.rows) + 1) - runs.spread(runs.starts)
        n_right = runs.spread(runs.sizes) - n_left
        self.too_few = np.minimum(n_left, n_right) < limits.min_samples_leaf
        # An empty side is ruled out anyway, so it may as well not divide by 0.
        self.left, self.right = n_left, np.maximum(n_right, 1.0)
        self.scale = 1 / self.left + 1 / self.right

    def gains(self, order: Array) -> Array:
        """For rows in this order, each split's gain, or -inf if it leaves a side too small."""
        level, runs, too_small = self.level, self.level.runs, self.too_few
        left, right, scale = self.left, self.right, self.scale
        if level.extra_weight is not None:
            extra = np.where(too_small, 0, runs.running_total(level.extra_weight.take(order)))
            left, right = left + extra, right - extra
            scale = 1 / left + 1 / right
        if self.limits.min_weight_leaf > 0:
            lighter = np.minimum(left, right) * runs.spread(level.mean_weight)
            too_small = too_small | (lighter < self.limits.min_weight_leaf * (1 - TIE))
        left_sums = (runs.running_total(term.take(order)) for term in level.terms)
        if level.criterion == "entropy":
            gains = runs.spread(level.costs)
            for surplus, share in zip(left_sums, map(runs.spread, level.means), strict=True):
                gains = gains - entropy_cost(left * share + surplus, left)
                gains -= entropy_cost(right * share - surplus, right)
        elif level.criterion in ("gini", "squared_error"):  # Lesson 17 derives this formula.
            gains = next(left_sums) ** 2
            for surplus in left_sums:
                gains += surplus**2
            gains *= scale
        else:
            raise ValueError(f"This grower has no formula for {level.criterion!r}.")
        np.copyto(gains, -np.inf, where=too_small)
        return gains


def first_best_splits(gains: np.ndarray, runs: Runs, tie: np.ndarray | float) -> tuple:
    """For each node, the line and the place of the first gain that ties with its best."""
    best_in_line = runs.largest(gains)
    good_enough = best_in_line.max(axis=0) - tie
    line = (best_in_line >= good_enough).argmax(axis=0)
    chosen_gains = gains[runs.spread(line), np.arange(gains.shape[1])]
    good_places = (chosen_gains >= runs.spread(good_enough)).nonzero()[0]
    return line, good_places[good_places.searchsorted(runs.starts)]
