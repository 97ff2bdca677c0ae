"""Splitting a level of numbers with no missing values, after sorting each feature once."""

from functools import cached_property

import numpy as np

from cartlib.fast.draws import only_drawn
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

    @cached_property
    def rank(self) -> Array:
        """Each row's place in `order`, as it was at the start."""
        rank = np.empty_like(self.order)
        np.put_along_axis(rank, self.order, np.arange(rank.shape[1]), axis=1)
        return rank

    def __call__(self, level: Level, limits: Limits) -> Splits:
        runs = level.runs
        if level.turns is None:
            if not self.is_fresh or len(level.rows) < self.order.shape[1]:
                self.regroup(level)
            order, features, self.is_fresh = self.order, self.features, False
        else:
            order, features = self.drawn(level, level.turns, limits)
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

    def drawn(self, level: Level, turns: Array, limits: Limits) -> tuple[Array, Array]:
        """A sorted line of rows for each drawn feature, and the feature at each place.

        Sorting a few features afresh is quicker than keeping them all in order.
        """
        runs, n_drawn = level.runs, np.count_nonzero(turns[0] == 0)
        features = runs.spread((turns == 0).nonzero()[1].reshape(-1, n_drawn).T)
        order, can_split = self.sort(level.rows, runs, features, limits)
        if (is_stuck := ~can_split.any(axis=1)).any():  # These nodes draw again.
            places, stuck = runs.spread(is_stuck), Runs(runs.sizes[is_stuck])
            every = self.features.repeat(stuck.sizes.sum(), axis=1)
            lines, can_split = self.sort(level.rows[places], stuck, every, limits)
            later = stuck.spread(only_drawn(can_split, turns[is_stuck]).argmax(axis=1))
            features[0, places], order[0, places] = later, lines[later, np.arange(len(later))]
        return order, features

    def sort(self, rows: Array, runs: Runs, features: Array, limits: Limits) -> tuple:
        """Each node's rows by these features, and if a threshold can leave enough each side."""
        n_rows = self.order.shape[1]
        line = features * n_rows
        node = runs.spread(np.arange(len(runs.sizes), dtype=np.int64) * n_rows)
        keys = np.sort(node + self.rank.take(line + rows))
        order = self.order.take((keys - node).astype(np.intp, copy=False) + line)
        least = np.minimum(limits.min_samples_leaf, runs.sizes)
        ends = runs.starts + least - 1, runs.starts + runs.sizes - least
        low, high = (self.values.take(line[:, end] + order[:, end]) for end in ends)
        return order, (low < high).T
