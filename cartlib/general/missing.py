"""A rule's surrogate splits, as rpart finds them: from running sums of weighted rows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cartlib.general.categorical import Subsets
from cartlib.general.search import ThresholdSplits, first_best_rule
from cartlib.general.sums import Sums, left_and_right, row_sums, sums_by_value
from cartlib.support.rules import UNKNOWN, Rule
from cartlib.support.table import Array, Table
from cartlib.tree import TIE, vote


class Surrogate(NamedTuple):
    """A split on another feature that sends most rows the same way as the primary split."""

    rule: Rule
    flipped: bool  # Whether its left is the primary split's right.
    agreement: float  # The weight that it sends the same way...
    out_of: float  # ...of the rows that the primary split could send.

    def route(self, X: Array, rows: Array) -> Array:
        answers = self.rule.route(X, rows)
        return np.where(self.flipped & (answers != UNKNOWN), 1 - answers, answers)


def mimic_threshold(feature: int, values: Array, sums: Sums, tie: float) -> Rule | None:
    """The threshold that best copies the primary split, with two rows or more each way."""
    left, right = left_and_right(sums)
    allowed = np.minimum(left.n_rows, right.n_rows) >= 2
    as_it_is = left.totals[:, 0] + right.totals[:, 1]  # Columns: went left, went right.
    flipped = left.totals[:, 1] + right.totals[:, 0]
    scores = np.where(allowed, np.maximum(as_it_is, flipped), -np.inf)
    return first_best_rule([ThresholdSplits(feature, scores, values[:-1], values[1:])], tie)


def mimic_subsets(feature: int, categories: Array, sums: Sums, heavier: int) -> Rule:
    """Send each category where most of its rows went; in a tie, to the heavier side."""
    lighter = 1 - heavier
    lead = sums.totals[:, lighter] - sums.totals[:, heavier]
    goes = np.where(lead > TIE * sums.weight.sum(), lighter, heavier)
    left, right = categories[goes == 0].tolist(), categories[goes == 1].tolist()
    return Subsets(feature, (frozenset(left), frozenset(right)))


def mimic(table: Table, went: Array, feature: int) -> Surrogate | None:
    """The best surrogate on one feature, if it beats sending every row to the heavier side."""
    weights, total = table.weights, float(table.weights.sum())
    each_row = row_sums(went, weights, "gini")  # The two sides take the place of the classes.
    side_weights = each_row.add_up().totals.tolist()
    rows = np.flatnonzero(~np.isnan(table.X[:, feature]))
    values, sums = sums_by_value(table.X[rows, feature], each_row.take(rows))
    if table.columns[feature].has_order:
        rule = mimic_threshold(feature, values, sums, TIE * total)
    else:
        rule = mimic_subsets(feature, values.astype(int), sums, heavier=vote(side_weights))
    if rule is None:
        return None
    same = rule.route(table.X, rows) == went[rows]
    agree, disagree = float(weights[rows] @ same), float(weights[rows] @ ~same)
    if max(agree, disagree) <= max(side_weights) + TIE * total:
        return None
    return Surrogate(rule, disagree > agree, max(agree, disagree), total)


def add_surrogates(table: Table, rule: Rule, max_surrogates: int) -> Rule:
    """The rule with its best surrogates. Of two that tie, the first feature comes first."""
    went = rule.route(table.X, np.arange(len(table.y)))
    answered, went = table.take(went != UNKNOWN), went[went != UNKNOWN]
    others = [feature for feature in range(len(table.columns)) if feature != rule.feature]
    tried = [mimic(answered, went, feature) for feature in others]
    found = [surrogate for surrogate in tried if surrogate]
    ranked: list[Surrogate] = []
    while found and len(ranked) < max_surrogates:
        best = vote([surrogate.agreement for surrogate in found])
        ranked.append(found.pop(best))
    return replace(rule, surrogates=tuple(ranked))


def stand_in(rule: Rule, row: Array) -> Surrogate | None:
    """The surrogate that answers for this encoded row, if one has to and one can."""
    X, only = row[None, :], np.array([0])
    if rule.ask(X, only)[0] != UNKNOWN:
        return None
    return next((s for s in rule.surrogates if s.route(X, only)[0] != UNKNOWN), None)
