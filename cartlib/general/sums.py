"""Impurity from sums over weighted rows, so that running totals can score every split."""

from typing import NamedTuple

import numpy as np

from cartlib.support.table import Array


class Sums(NamedTuple):
    """All that impurity needs to know about some groups of rows, with an entry for each."""

    n_rows: Array
    weight: Array
    totals: Array  # The weight of each class or, for a number, the sum of weight × y.
    squares: Array  # The sum of weight × y², which only a number needs.

    def take(self, groups: Array | slice) -> "Sums":
        return Sums(*[field[groups] for field in self])

    def plus(self, other: "Sums") -> "Sums":
        return Sums(*[ours + theirs for ours, theirs in zip(self, other, strict=True)])

    def add_up(self) -> "Sums":
        return Sums(*[field.sum(axis=0) for field in self])


def row_sums(y: Array, weights: Array, criterion: str) -> Sums:
    """The sums of each row, as a group of one."""
    ones = np.ones(len(y))
    if criterion == "squared_error":
        y = y - y.min()  # Squares of large numbers would drown their differences.
        y = y - np.average(y, weights=weights)
        return Sums(ones, weights, (weights * y)[:, None], weights * y**2)
    is_class = y[:, None] == np.unique(y)  # One column for each class.
    return Sums(ones, weights, weights[:, None] * is_class, np.zeros(len(y)))


def sums_by_value(x: Array, sums: Sums) -> tuple[Array, Sums]:
    """The values that occur in x, in order, and the sums of each one's rows."""
    order = np.argsort(x, kind="stable")
    values, starts = np.unique(x[order], return_index=True)
    return values, Sums(*[np.add.reduceat(field[order], starts) for field in sums])


def left_and_right(sums: Sums) -> tuple[Sums, Sums]:
    """The sums on each side of a split after each group but the last."""
    left = [np.cumsum(field, axis=0)[:-1] for field in sums]
    right = [np.cumsum(field[::-1], axis=0)[::-1][1:] for field in sums]
    return Sums(*left), Sums(*right)


def total_impurity(sums: Sums, criterion: str) -> np.ndarray:
    """Each group's impurity, times its weight."""
    weight = sums.weight[..., None]  # As a column, to stand beside every class.
    shares = sums.totals / weight
    if criterion == "gini":
        return (shares * (weight - sums.totals)).sum(axis=-1)
    if criterion == "entropy":
        return -(sums.totals * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
    if criterion == "error":  # The weight outside the largest class.
        return np.sort(sums.totals)[..., :-1].sum(axis=-1)
    if criterion == "squared_error":
        return sums.squares - (sums.totals * shares).sum(axis=-1)
    raise ValueError(f"There is no formula for the criterion {criterion!r}.")
