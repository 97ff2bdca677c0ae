"""Splitting a level of numbers with no missing values, after sorting each feature once."""

import numpy as np

from cartlib.fast.gains import Scorer, first_best_splits
from cartlib.fast.level import Level, Runs, Splits, blocks, only_drawn
from cartlib.fast.questions import only_splits
from cartlib.fast.ranks import dense_ranks, sort_by_rank
from cartlib.general.grow import Limits
from cartlib.support.table import Array
from cartlib.tree import TIE


def best_thresholds(
    values: Array, level: Level, gains: Array, order: Array, features: Array
) -> Splits:
    """Each node's best split. At each place, `order` has a row and `features` its feature."""
    line, place = first_best_splits(gains, level.runs, TIE * level.costs)
    feature = np.broadcast_to(features, order.shape)[line, place]
    low, high = values[feature, order[line, [place, place + 1]]]
    goes_left = values[level.runs.spread(feature), level.rows] <= level.runs.spread(low)
    return Splits(gains[line, place] > -np.inf, goes_left, only_splits(feature, low, high))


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
        order, features = self.order, self.features
        scorer, gains = Scorer(level, limits), np.empty(order.shape)
        for block in blocks(*order.shape):
            gains[block] = scorer.gains(order[block])
            if self.has_repeats[block].any():  # No threshold parts two equal values.
                values = self.values.take(order[block] + features[block] * level.n_table_rows)
                repeats = values[:, :-1] == values[:, 1:]
                np.copyto(gains[block, :-1], -np.inf, where=repeats)
                self.has_repeats[block] = repeats.any(axis=1)
        return best_thresholds(self.values, level, gains, order, features)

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


class DrawnColumns:
    """With `max_features`, sorting a few features afresh beats keeping them all in order."""

    def __init__(self, X: Array, ranks: Array | None) -> None:
        self.X, self.ranks = X, np.ascontiguousarray(dense_ranks(X) if ranks is None else ranks)

    def __call__(self, level: Level, limits: Limits) -> Splits:
        assert level.turns is not None
        runs, features = level.runs, level.runs.spread(level.drawn_features().T)
        order, keys, can_split = self.sort(level.rows, runs, features, limits)
        if (is_stuck := ~can_split.any(axis=1)).any():  # These take a later turn's feature.
            places, stuck = runs.spread(is_stuck), Runs(runs.sizes[is_stuck])
            every = np.arange(self.X.shape[1])[:, None]
            lines, their_keys, can_split = self.sort(level.rows[places], stuck, every, limits)
            later = stuck.spread(only_drawn(can_split, level.turns[is_stuck]).argmax(axis=1))
            features[0, places], chosen = later, (later, np.arange(len(later)))
            order[0, places], keys[0, places] = lines[chosen], their_keys[chosen]
        scorer, gains = Scorer(level, limits), np.empty(order.shape)
        for block in blocks(*order.shape):
            gains[block] = scorer.gains(order[block])
        np.copyto(gains[:, :-1], -np.inf, where=keys[:, :-1] == keys[:, 1:])
        return best_thresholds(self.X.T, level, gains, order, features)

    def sort(self, rows: Array, runs: Runs, features: Array, limits: Limits) -> tuple:
        """Each node's rows and keys by these features, and which features can split it."""
        ranks = self.ranks.take(rows * self.X.shape[1] + features)
        places, keys = sort_by_rank(runs.spread(np.arange(len(runs.sizes))), ranks)
        least = np.minimum(limits.min_samples_leaf, runs.sizes)
        low, high = keys[:, runs.starts + least - 1], keys[:, runs.starts + runs.sizes - least]
        return rows.take(places), keys, (low < high).T
