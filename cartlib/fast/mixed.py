"""Splitting a level of any table: categories, missing values and surrogates too."""

import numpy as np

from cartlib.fast.flat import votes
from cartlib.fast.groups import Groups
from cartlib.fast.level import Level, Runs, Splits
from cartlib.fast.questions import CATEGORIES, Questions, ask_surrogates
from cartlib.fast.search import GroupSearch
from cartlib.fast.surrogates import Mimics, ranked, side_weights
from cartlib.general.grow import Limits
from cartlib.support.rules import UNKNOWN
from cartlib.support.table import Array, Table


class GroupedCells:
    """Splits level after level, as `grow_general` would split each node."""

    def __init__(self, table: Table, roots: Runs, max_surrogates: int, bins: dict) -> None:
        self.table, self.groups = table, Groups(table, roots, bins)
        self.n_surrogates = min(max_surrogates, len(table.columns) - 1)

    def __call__(self, level: Level, limits: Limits) -> Splits:
        groups, nodes, rows = self.groups, level.runs, level.rows
        groups.regroup(level)
        made, feature, goes_right = GroupSearch(groups, level, limits).best_splits(self.table.y)
        first_cell = np.arange(len(rows)) * groups.n_features
        cells = groups.cells.take(first_cell + nodes.spread(feature))
        went = np.where(groups.present.take(cells), goes_right.take(cells), UNKNOWN)
        weights, mimics = self.table.weights.take(rows), None
        if self.n_surrogates and made.any():
            mimics = Mimics(groups, nodes, went, weights)
        answered = nodes.total(weights * (went != UNKNOWN))
        questions = self.questions(feature, goes_right, answered, mimics)
        if len(stuck := (went == UNKNOWN).nonzero()[0]):
            node = nodes.starts.searchsorted(stuck, side="right") - 1
            if mimics:
                went[stuck] = ask_surrogates(questions, self.table.X, rows[stuck], node)
            if (is_stuck := went[stuck] == UNKNOWN).any():
                heavier = votes(side_weights(nodes, went, weights).T)
                went[stuck[is_stuck]] = heavier[node[is_stuck]]
        return Splits(made, went == 0, questions)

    def questions(
        self, feature: Array, goes_right: Array, answered: Array, mimics: Mimics | None
    ) -> Questions:
        """Each node's split, which agrees with all the weight that answered, and its mimics."""
        groups, runs = self.groups, self.groups.runs
        first_run = np.arange(0, len(runs.sizes), groups.n_features)
        split, features = first_run + feature, feature[:, None]
        if mimics:
            mimics.agreement.put(split, 2 * answered)  # So that it comes first.
            features = ranked(mimics.agreement)[:, : 1 + self.n_surrogates].copy()
        asked, has_order = first_run[:, None] + features, groups.has_order.take(features)
        agreement, low, high = np.empty((3, *asked.shape))
        flipped = np.empty_like(has_order)
        if mimics:
            agreement = mimics.agreement.take(asked)
            low, high, flipped = mimics.thresholds(asked)
        last = groups.ends.take(split)
        cut = last - runs.running_total(goes_right).take(last)  # The last group to go left.
        lowest, highest = groups.bins if len(groups.bins) else (groups.value, groups.value)
        low[:, 0], high[:, 0] = highest.take(cut), lowest.take(cut + 1, mode="clip")
        agreement[:, 0], flipped[:, 0] = answered, False
        no_threshold = ~has_order | (agreement == 0)
        low[no_threshold] = high[no_threshold] = np.nan

        # A question on categories lists those that the answering rows hold, with their sides.
        is_subsets, is_split = np.zeros((2, len(runs.sizes)), dtype=bool)
        is_subsets[asked[~has_order & (agreement > 0)]] = is_split[split] = True
        seen = mimics.seen if mimics else groups.present.nonzero()[0]
        known = seen.compress(runs.spread(is_subsets).take(seen))
        run, sides = groups.run.take(known), goes_right.take(known)
        if mimics:
            sides = np.where(is_split.take(run), sides, mimics.goes_right.take(known))
        keys = run.astype(np.int64) * CATEGORIES + groups.value.take(known).astype(np.int64)
        return Questions(features, low, high, flipped & has_order, agreement, keys, sides)
