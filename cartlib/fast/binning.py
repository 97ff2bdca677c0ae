"""Bins: group each column's values, and only ever split between one group and the next."""

from typing import NamedTuple

import numpy as np

from cartlib.fast.level import Level, Runs, Splits
from cartlib.fast.presorted import DrawnColumns, SortedColumns
from cartlib.general.grow import Limits
from cartlib.support.table import Array, Table


def quantile_edges(ordered: np.ndarray, n_bins: int) -> np.ndarray:
    """The top edge of every bin but the last, for bins with about equally many rows."""
    last_of_its_value = np.flatnonzero(ordered[:-1] < ordered[1:])
    if len(last_of_its_value) < n_bins:  # Each value can have a bin of its own.
        return ordered[last_of_its_value]
    # Equal values must share a bin, so each edge moves to the nearest change of value.
    wanted = np.arange(1, n_bins) * len(ordered) / n_bins - 1
    halfway = (last_of_its_value[:-1] + last_of_its_value[1:]) / 2
    return ordered[last_of_its_value[halfway.searchsorted(wanted)]]


class Bins(NamedTuple):
    """The smallest and the largest training value in each bin of one column."""

    lowest: Array
    highest: Array

    def codes(self, values: Array) -> Array:
        """The number of each training value's bin."""
        return self.highest.searchsorted(values)


def make_bins(values: Array, n_bins: int) -> Bins:
    """At most `n_bins` bins for these values. Empty ones are dropped."""
    ordered = np.sort(values)
    ends = ordered.searchsorted(quantile_edges(ordered, n_bins), side="right")
    bounds = np.unique(np.concatenate([[0], ends, [len(ordered)]]))
    return Bins(ordered[bounds[:-1]], ordered[bounds[1:] - 1])


def column_bins(table: Table, n_bins: int) -> dict[int, Bins]:
    """The bins of each ordered feature that has any values."""
    ordered = [j for j, column in enumerate(table.columns) if column.has_order]
    present = {j: table.X[~np.isnan(table.X[:, j]), j] for j in ordered}
    return {j: make_bins(x, n_bins) for j, x in present.items() if len(x)}


class BinnedColumns:
    """`SortedColumns` on bin numbers. Its thresholds are then turned back into values."""

    def __init__(self, X: Array, roots: Runs, bins: dict[int, Bins], draws: bool) -> None:
        n_bins = np.array([len(each.lowest) for each in bins.values()])
        small = np.min_scalar_type(n_bins.max() - 1)
        codes = np.array([each.codes(X[:, j]).astype(small) for j, each in bins.items()])
        self.split_codes = (
            DrawnColumns(codes.T, codes.T) if draws else SortedColumns(codes.T, roots)
        )
        self.first_bin = Runs(n_bins).starts
        self.lowest, self.highest = map(np.concatenate, zip(*bins.values(), strict=True))

    def __call__(self, level: Level, limits: Limits) -> Splits:
        made, goes_left, asked = self.split_codes(level, limits)
        first = self.first_bin[asked.feature]
        low, high = self.highest[first + asked.low], self.lowest[first + asked.high]
        return Splits(made, goes_left, asked._replace(low=low, high=high))
