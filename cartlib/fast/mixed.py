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
            mimics = Mimics(groups, nodes, went, weights, self.table.has_copies)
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
        groups = self.groups
        first_run = np.arange(0, len(groups.runs.sizes), groups.n_features)[:, None]
        split = first_run + feature[:, None]  # As runs: one feature of one node.
        never = np.zeros(split.shape, dtype=bool)
        parts = split, *self.either_side(split, goes_right), never, answered[:, None]
        if mimics:
            mimics.agreement.put(split, -1)  # A split cannot stand in for itself.
            best = first_run + ranked(mimics.agreement)[:, : self.n_surrogates]
            backups = best, *mimics.thresholds(best), mimics.agreement.take(best)
            parts = tuple(map(np.hstack, zip(parts, backups, strict=True)))
        asked, low, high, flipped, agreement = parts
        features, is_used = asked - first_run, agreement > 0
        has_order = groups.has_order.take(features)
        low, high = np.where(has_order & is_used, [low, high], np.nan)
        keys, sides = self.categories(asked[~has_order & is_used], split, goes_right, mimics)
        return Questions(features, low, high, flipped & has_order, agreement, keys, sides)

    def either_side(self, split: Array, goes_right: Array) -> tuple[Array, Array]:
        """For splits by threshold, the last value that goes left and the first that does not."""
        groups = self.groups
        first_right = np.append(goes_right.nonzero()[0], len(goes_right) - 1)
        first_right = first_right.take(first_right.searchsorted(groups.runs.starts.take(split)))
        lowest, highest = groups.bins if len(groups.bins) else (groups.value, groups.value)
        return highest.take(first_right - 1), lowest.take(first_right)

    def categories(
        self, subsets: Array, split: Array, goes_right: Array, mimics: Mimics | None
    ) -> tuple[Array, Array]:
        """The keys and sides of the categories that the answering rows hold, in these runs."""
        groups, runs = self.groups, self.groups.runs
        is_subsets, is_split = np.zeros((2, len(runs.sizes)), dtype=bool)
        is_subsets[subsets] = is_split[split] = True
        known = (
            runs.spread(is_subsets) & (mimics.seen if mimics else groups.present)
        ).nonzero()[0]
        run, sides = runs.run.take(known), goes_right.take(known)
        if mimics:
            sides = np.where(is_split.take(run), sides, mimics.goes_right.take(known))
        keys = run.astype(np.int64) * CATEGORIES + groups.value.take(known).astype(np.int64)
        return keys, sides
