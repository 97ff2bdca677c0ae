"""`general.missing.add_surrogates`, for every node and feature of a level."""

import numpy as np

from cartlib.fast.groups import Groups
from cartlib.fast.level import Runs
from cartlib.fast.questions import Questions
from cartlib.support.table import Array
from cartlib.tree import TIE


def side_weights(nodes: Runs, went: Array, weights: Array) -> Array:
    """The weight that went left in each node, and the weight that went right."""
    return np.array([nodes.total(weights * (went == side)) for side in (0, 1)])


def ranked(agreement: Array) -> Array:
    """Each line's positions, best first. Of those that tie, the first leads."""
    order, lines = (-agreement).argsort(axis=1), np.arange(len(agreement))[:, None]
    in_order, rank = agreement[lines, order], np.zeros(agreement.shape, dtype=int)
    is_worse = in_order[:, :-1] - in_order[:, 1:] > TIE * in_order[:, :1]
    rank[lines, order[:, 1:]] = is_worse.cumsum(axis=1)
    return rank.argsort(axis=1, kind="stable")


class Mimics:
    """In each run of groups, the question that best copies where the node's rows `went`.

    A group's lean is its weight that went left, minus its weight that went right. A question's
    lead is the weight that it sends the same way, minus the weight that it sends the other.
    """

    def __init__(
        self, groups: Groups, nodes: Runs, went: Array, weights: Array, are_copies: bool
    ) -> None:
        self.groups, runs, n_features = groups, groups.runs, groups.n_features
        copies = weights if are_copies else None
        left, right = groups.by_side(went, copies).astype(np.int64, copy=False)
        count = left + right
        n_left = runs.running_total(count)
        n_rows = n_left.take(groups.ends)
        unit, weight, units = weights[:1], n_rows, np.ones(1)
        if are_copies:
            unit, units = np.ones(1), weights
        elif weights.min() < weights.max():  # Counted in tiny whole units, they add up exactly.
            unit = np.ldexp(1.0, np.frexp(nodes.total(weights))[1] - 52)
            units = np.rint(weights / nodes.spread(unit))
            left, right = groups.by_side(went, units).astype(np.int64)
            weight = runs.total(left + right)
        lean, sides = left - right, side_weights(nodes, went, units)
        tolerance = TIE * (sides[0] + sides[1])

        # A category goes where most of its rows went; in a tie, to the heavier side.
        tie = np.where(sides[1] - sides[0] > tolerance, TIE, -TIE).repeat(n_features) * weight
        self.goes_right, self.seen = lean < runs.spread(tie), count > 0
        lead_so_far = np.where(self.goes_right, -lean, lean).cumsum()
        category_lead = np.diff(lead_so_far.take(groups.ends), prepend=0)

        # A threshold needs two rows each way, and may be flipped.
        lean = runs.running_total(lean)
        self.lead = 2 * lean - runs.spread(lean.take(groups.ends))
        score = abs(self.lead) * (np.minimum(n_left, runs.spread(n_rows) - n_left) >= 2)
        best = runs.largest(score)
        self.good = (score >= runs.spread(best - 2 * tolerance.repeat(n_features))).nonzero()[0]

        lead = np.where(groups.is_category, category_lead, best)
        agreement = (weight + lead).reshape(-1, n_features) / 2
        beats_majority = agreement > (np.maximum(*sides) + tolerance)[:, None]
        self.agreement = agreement * beats_majority * unit[:, None]

    def best(self, asked: Array, n_surrogates: int) -> Questions:
        """Each node's surrogates, best first. The feature that it `asked` about is not one."""
        groups = self.groups
        first_run = np.arange(len(asked))[:, None] * groups.n_features
        self.agreement.put(first_run + asked, -1)
        feature = ranked(self.agreement)[:, :n_surrogates]
        runs, has_order = first_run + feature, groups.has_order.take(feature)
        agreement, (low, high, flipped) = self.agreement.take(runs), self.thresholds(runs)
        low, high = np.where(has_order & (agreement > 0), [low, high], np.nan)
        known, keys = groups.categories(runs[~has_order & (agreement > 0)], self.seen)
        sides = self.goes_right.take(known)
        return Questions(feature, low, high, flipped & has_order, agreement, keys, sides)

    def thresholds(self, which: Array) -> tuple[Array, Array, Array]:
        """For these runs: the values on each side of the threshold, and if it is flipped."""
        cut = self.good.take(self.good.searchsorted(self.groups.runs.starts.take(which)))
        seen = self.seen.nonzero()[0]
        after = seen.take(seen.searchsorted(cut, side="right"), mode="clip")
        low, high = self.groups.value.take([cut, after])
        return low, high, self.lead.take(cut) < 0
