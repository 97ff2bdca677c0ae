"""The rule that splits on subsets of categories, and the search for it from weighted sums."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cartlib.general.grow import Limits
from cartlib.general.search import split_gains
from cartlib.general.sums import Sums, left_and_right, sums_by_value
from cartlib.support.rules import UNKNOWN, Rule
from cartlib.support.table import Array
from cartlib.topics.categorical import all_subsets, subsets_in_order

# Twelve categories have 2,047 subsets. Each further category doubles that.
MOST_LEVELS_TO_ENUMERATE = 12


@dataclass(frozen=True)
class Subsets(Rule):
    """A split with one child for each subset of a feature's categories."""

    sides: tuple[frozenset[int], ...] = ()

    def ask(self, X: Array, rows: Array) -> Array:
        child_of = {code: child for child, side in enumerate(self.sides) for code in side}
        codes = X[rows, self.feature].tolist()
        return np.array([child_of.get(code, UNKNOWN) for code in codes], dtype=int)


def subset_rule(feature: int, categories: Array, chosen: Array) -> Subsets:
    """The chosen categories against the rest. The side with the first category goes left."""
    left = chosen == chosen[0]
    sides = frozenset(categories[left].tolist()), frozenset(categories[~left].tolist())
    return Subsets(feature, sides)


class SubsetSplits(NamedTuple):
    """Ways to divide one feature's categories: the gain of each, and one of its sides."""

    feature: int
    gains: Array
    categories: Array
    subsets: list

    def rule(self, i: int) -> Subsets:
        chosen = np.isin(self.categories, self.subsets[i])
        return subset_rule(self.feature, self.categories, chosen)


def sum_all_subsets(categories: Array, sums: Sums) -> tuple[list, Sums, Sums]:
    """All 2^(m-1) - 1 subsets of m categories, with the sums inside and outside each."""
    codes = categories.tolist()
    subsets = all_subsets(codes)
    goes_left = np.array([[code in subset for code in codes] for subset in subsets])
    left = Sums(*[goes_left @ field for field in sums])
    right = Sums(*[~goes_left @ field for field in sums])
    return subsets, left, right


def sum_sorted_subsets(categories: Array, sums: Sums, means: Array) -> tuple[list, Sums, Sums]:
    """The same for only the m - 1 subsets that keep the order of these means."""
    means = means.round(10)  # Equal means stay in name order, whatever the rows' order.
    subsets = subsets_in_order(categories, means)
    left, right = left_and_right(sums.take(np.argsort(means, kind="stable")))
    if len(categories) <= MOST_LEVELS_TO_ENUMERATE:
        return subsets, left, right
    # The most even splits go first, or tied categories would be split off one at a time.
    order = np.argsort([abs(len(s) - len(categories) / 2) for s in subsets], kind="stable")
    return [subsets[i] for i in order], left.take(order), right.take(order)


def score_subsets(feature: int, x: Array, rows: Sums, criterion: str, limits: Limits) -> list:
    """The splits of one feature's categories that could be the best."""
    categories, sums = sums_by_value(x.astype(int), rows)
    means = sums.totals.T / sums.weight  # A line of shares for each class, or one of means.
    if len(means) <= 2:  # Two classes, or a number: sorting finds the best subset.
        # Scaled to at most 1, so that rounding treats grams and tonnes alike.
        scale = np.abs(rows.totals[:, 0] / rows.weight).max() or 1.0
        searches = [sum_sorted_subsets(categories, sums, means[0] / scale)]
    elif 2 <= len(categories) <= MOST_LEVELS_TO_ENUMERATE:
        searches = [sum_all_subsets(categories, sums)]
    else:  # Too many to try. A good guess: sort the categories by each class in turn.
        searches = [sum_sorted_subsets(categories, sums, shares) for shares in means]
    return [
        SubsetSplits(feature, split_gains(left, right, criterion, limits), categories, subsets)
        for subsets, left, right in searches
    ]
