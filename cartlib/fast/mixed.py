"""Splitting a level of any table: categories, missing values and surrogates too."""

from functools import partial

import numpy as np

from cartlib.fast.flat import votes
from cartlib.fast.groups import Groups
from cartlib.fast.level import Level, Runs, Splits
from cartlib.fast.questions import Questions, ask_surrogates, filled_in
from cartlib.fast.ranks import dense_ranks
from cartlib.fast.search import GroupSearch
from cartlib.fast.surrogates import Mimics, side_weights
from cartlib.general.grow import Limits
from cartlib.support.rules import UNKNOWN
from cartlib.support.table import Array, Table


class GroupedCells:
    """Splits level after level, as `grow_general` would split each node."""

    def __init__(self, table: Table, max_surrogates: int, bins: dict) -> None:
        self.table, self.n_features = table, len(table.columns)
        self.n_surrogates = min(max_surrogates, self.n_features - 1)
        self.is_sample = table.ranks is not None
        ranks = dense_ranks(table.X) if table.ranks is None else table.ranks
        self.make_groups = partial(Groups, table, ranks, bins)
        self.groups: Groups | None = None  # The last level's, if it searched every feature.

    def __call__(self, level: Level, limits: Limits) -> Splits:
        nodes, rows = level.runs, level.rows
        made, went, questions = self.search_level(level, limits)
        stuck = (went == UNKNOWN).nonzero()[0]
        node = nodes.starts.searchsorted(stuck, side="right") - 1
        # A forest has other trees to fall back on, so it backs up only a split that needs it.
        backed = np.unique(node) if self.is_sample else np.arange(len(made))
        if self.n_surrogates and made[backed].any():
            backups = self.surrogates(level, backed, went, questions.feature[backed, :1])
            questions = filled_in(questions, backed, backups, 1, self.n_features)
            if len(stuck):
                went[stuck] = ask_surrogates(questions, self.table.X, rows[stuck], node)
        if (is_stuck := went[stuck] == UNKNOWN).any():
            heavier = votes(side_weights(nodes, went, self.table.weights.take(rows)).T)
            went[stuck[is_stuck]] = heavier[node[is_stuck]]
        return Splits(made, went == 0, questions)

    def every_feature(self, rows: Array, nodes: Runs) -> Groups:
        features = np.tile(np.arange(self.n_features), (len(nodes.sizes), 1))
        return self.make_groups(rows, nodes, features)

    def search_level(self, level: Level, limits: Limits) -> tuple[Array, Array, Questions]:
        """`search`, on every feature or on those that each node drew."""
        if level.turns is None:
            if self.groups:
                self.groups.regroup(level)
            self.groups = self.groups or self.every_feature(level.rows, level.runs)
            return self.search(self.groups, level, limits)
        drawn = self.make_groups(level.rows, level.runs, level.drawn_features())
        made, went, questions = self.search(drawn, level, limits)
        if (is_stuck := ~made).any():  # These nodes go on to their later turns.
            rest = Level(self.table, level.rows, level.runs, is_stuck)
            rest.turns, places = level.turns[is_stuck], level.runs.spread(is_stuck)
            groups = self.every_feature(rest.rows, rest.runs)
            made[is_stuck], went[places], later = self.search(groups, rest, limits)
            questions = filled_in(questions, is_stuck.nonzero()[0], later, 0, self.n_features)
        return made, went, questions

    def search(
        self, groups: Groups, level: Level, limits: Limits
    ) -> tuple[Array, Array, Questions]:
        """Whether each node has a split, where each row went if it could, and the splits."""
        made, column, goes_right = GroupSearch(groups, level, limits).best_splits(self.table.y)
        first_cell = np.arange(len(level.rows)) * groups.n_features
        cells = groups.cells.take(first_cell + level.runs.spread(column))
        went = np.where(groups.present.take(cells), goes_right.take(cells), UNKNOWN)

        split = np.arange(len(made)) * groups.n_features + column  # Each node's winning run.
        is_subsets, shape = groups.is_category.take(split), (len(made), 1 + self.n_surrogates)
        feature, flipped = np.zeros(shape, dtype=np.intp), np.zeros(shape, dtype=bool)
        (low, high), agreement = np.full((2, *shape), np.nan), np.zeros(shape)
        feature[:, 0] = groups.features.take(split)
        neighbours = either_side(groups, split, goes_right)
        low[:, 0], high[:, 0] = np.where(is_subsets, np.nan, neighbours)
        answered = self.table.weights.take(level.rows) * (went != UNKNOWN)
        agreement[:, 0] = level.runs.total(answered)  # A split agrees with every such row.
        known, keys = groups.categories(split[is_subsets & made], groups.present)
        questions = Questions(feature, low, high, flipped, agreement, keys, goes_right[known])
        return made, went, questions

    def surrogates(self, level: Level, backed: Array, went: Array, asked: Array) -> Questions:
        """The best mimics of these nodes' splits, which ask about these features."""
        groups, rows, nodes = self.groups, level.rows, level.runs
        if not groups or len(backed) < len(nodes.sizes):
            places = nodes.spread(np.bincount(backed, minlength=len(nodes.sizes)) > 0)
            rows, went, nodes = rows[places], went[places], Runs(nodes.sizes[backed])
            groups = self.every_feature(rows, nodes)
        mimics = Mimics(groups, nodes, went, self.table.weights.take(rows), self.is_sample)
        return mimics.best(asked, self.n_surrogates)


def either_side(groups: Groups, split: Array, goes_right: Array) -> tuple[Array, Array]:
    """For these runs, the last value that goes left, and the first that goes right."""
    right = np.append(goes_right.nonzero()[0], len(goes_right) - 1)
    first_right = right.take(right.searchsorted(groups.runs.starts.take(split)))
    lowest, highest = groups.bins if len(groups.bins) else (groups.value, groups.value)
    return highest.take(first_right - 1), lowest.take(first_right)
