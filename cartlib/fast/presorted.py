"""Splitting a level of numbers with no missing values, after sorting each feature once."""

import numpy as np

from cartlib.fast.draws import drawn_features
from cartlib.fast.gains import Scorer, first_best_splits
from cartlib.fast.level import Level, Runs, Splits, blocks
from cartlib.fast.questions import only_splits
from cartlib.general.grow import Limits
from cartlib.support.table import Array
from cartlib.tree import TIE


class SortedColumns:
    """`order[j]` lists the rows by node, and within each node by `values[j]`."""

    def __init__(self, X: Array, roots: Runs) -> None:
        self.values = np.ascontiguousarray(X.T)
        self.order: Array = np.empty(self.values.shape, dtype=np.intp)
        stable = X.itemsize <= 2  # For bin numbers, NumPy then uses its quick radix sort.
        for run in roots.slices():
            order = self.values[:, run].argsort(stable=stable)
            np.add(order, run.start, out=self.order[:, run])
        self.features = np.arange(X.shape[1])[:, None]
        self.has_repeats = np.ones(X.shape[1], dtype=bool)
        self.is_fresh = True

    def __call__(self, level: Level, limits: Limits) -> Splits:
        if not self.is_fresh or len(level.rows) < self.order.shape[1]:
            self.regroup(level)
        self.is_fresh = False
        runs, order, features = level.runs, self.order, self.features
        if level.turns is not None:
            features = runs.spread(drawn_features(self.can_split(runs, limits), level.turns).T)
            order = np.take_along_axis(order, features, axis=0)
            self.has_repeats = np.ones(len(order), dtype=bool)  # Its lines are new features.
        scorer, gains = Scorer(level, limits), np.empty(order.shape)
        for block in blocks(*order.shape):
            gains[block] = scorer.gains(order[block])
            if self.has_repeats[block].any():  # No threshold parts two equal values.
                values = self.values.take(order[block] + features[block] * level.n_table_rows)
                repeats = values[:, :-1] == values[:, 1:]
                np.copyto(gains[block, :-1], -np.inf, where=repeats)
                self.has_repeats[block] = repeats.any(axis=1)
        line, place = first_best_splits(gains, runs, TIE * level.costs)
        feature = line if level.turns is None else features[line, place]
        low, high = self.values[feature, order[line, [place, place + 1]]]
        goes_left = self.values[runs.spread(feature), level.rows] <= runs.spread(low)
        return Splits(gains[line, place] > -np.inf, goes_left, only_splits(feature, low, high))

    def regroup(self, level: Level) -> None:
        """The left children's rows, then the right children's. Each node's stay sorted."""
        side = np.zeros(level.n_table_rows, dtype=np.int8)  # Rows that reached a leaf stay 0.
        side[level.rows[: level.n_left_rows]] = 1
        side[level.rows[level.n_left_rows :]] = 2
        for block in blocks(*self.order.shape):
            rows = self.order[block].ravel()
            sides, n_lines = side.take(rows), len(self.order[block])
            left, right = (rows.compress(sides == s).reshape(n_lines, -1) for s in (1, 2))
            self.order[block, : level.n_left_rows] = left
            self.order[block, level.n_left_rows : len(level.rows)] = right
        self.order = self.order[:, : len(level.rows)]

    def can_split(self, runs: Runs, limits: Limits) -> Array:
        """For each node and feature, whether some threshold leaves enough rows on each side."""
        least = np.minimum(limits.min_samples_leaf, runs.sizes)
        ends = runs.starts + least - 1, runs.starts + runs.sizes - least
        low, high = (self.values[self.features, self.order[:, end]] for end in ends)
        return (low < high).T
