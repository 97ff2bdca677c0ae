"""CART for any table: numbers, categories, missing values and weights."""

from collections.abc import Callable

import numpy as np

from cartlib.general.categorical import score_subsets
from cartlib.general.grow import Limits, grow
from cartlib.general.missing import add_surrogates
from cartlib.general.search import first_best_rule, score_thresholds
from cartlib.general.sums import Sums, row_sums, total_impurity
from cartlib.support.rules import Rule
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree
from cartlib.tree import TIE


def score_feature(table: Table, feature: int, sums: Sums, limits: Limits, bins: dict) -> list:
    """A feature's splits, scored on the rows where it has a value."""
    present = ~np.isnan(table.X[:, feature])
    x, sums = table.X[present, feature], sums.take(present)
    targets = sums.totals / sums.weight[:, None]
    if np.allclose(targets, targets[:1], rtol=TIE, atol=0):  # They all have the same target.
        return []
    if not table.columns[feature].has_order:
        return score_subsets(feature, x, sums, table.criterion, limits)
    if feature not in bins:
        return [score_thresholds(feature, x, sums, table.criterion, limits)]
    lowest, highest = bins[feature]  # The ends of each bin: see lesson 17.
    splits = score_thresholds(feature, highest.searchsorted(x), sums, table.criterion, limits)
    return [splits._replace(low=highest[splits.low], high=lowest[splits.high])]


def cart_rule(table: Table, features: Array, limits: Limits, bins: dict) -> Rule | None:
    """The best split on any of these features."""
    sums = row_sums(table.y, table.weights, table.criterion)
    scored = []
    for feature in features.tolist():
        scored += score_feature(table, feature, sums, limits, bins)
    return first_best_rule(scored, TIE * float(total_impurity(sums.add_up(), table.criterion)))


def grow_general(
    table: Table, limits: Limits, max_surrogates: int = 0,
    bins: dict | None = None, draw_turns: Callable | None = None,
) -> Tree:  # fmt: skip
    """Grow one node at a time.

    In a forest, `draw_turns()` gives each feature a turn, and a node takes its split from
    the first turn that offers one. Otherwise every feature has turn 0.
    """

    def find_rule(rows: Table) -> Rule | None:
        turns = draw_turns() if draw_turns else np.zeros(len(rows.columns))
        for turn in np.unique(turns):
            rule = cart_rule(rows, np.flatnonzero(turns == turn), limits, bins or {})
            if rule:
                return add_surrogates(rows, rule, max_surrogates) if max_surrogates else rule
        return None

    return grow(table, find_rule, limits)
