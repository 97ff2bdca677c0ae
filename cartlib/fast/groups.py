"""The cells of a table, in groups that share a node, a feature and a value."""

import numpy as np

from cartlib.fast.binning import Bins
from cartlib.fast.level import Level, Runs
from cartlib.fast.questions import first_key
from cartlib.fast.ranks import sort_by_rank
from cartlib.support.table import Array, Table


class ShortRuns(Runs):
    """When runs are many and short, looking up each place's run is quicker than repeating."""

    def __init__(self, sizes: Array) -> None:
        super().__init__(sizes)
        self.run = np.arange(len(sizes)).repeat(sizes)

    def spread(self, per_node: Array) -> Array:
        return per_node.take(self.run, axis=-1, mode="clip")


class Groups:
    """Groups are in order of node, then feature, then value, with the missing values last.

    `features` has a line for each node. Each pair of a node and one of its features has a run
    of groups. `cells` holds each cell's group, with a line for each of `rows`.
    """

    def __init__(
        self, table: Table, ranks: Array, bins: dict[int, Bins], rows: Array, nodes: Runs,
        features: Array,
    ) -> None:  # fmt: skip
        self.has_order = np.array([column.has_order for column in table.columns])
        self.n_table_rows, self.n_features, self.rows = len(table.y), features.shape[1], rows
        numbered = np.arange(features.size).reshape(features.shape)
        run = numbered.repeat(nodes.sizes, axis=0).ravel()  # Each cell's run.
        places = features.take(run) + (rows * len(table.columns)).repeat(self.n_features)
        order, keys = sort_by_rank(run, ranks.take(places))
        firsts = np.append(True, keys[1:] != keys[:-1]).nonzero()[0]
        self.count = np.diff(firsts, append=len(keys))
        self.cells = np.empty((len(rows), self.n_features), dtype=np.intp)
        self.cells.ravel()[order] = np.arange(len(firsts)).repeat(self.count)
        first_cells = order.take(firsts)
        self.value = np.fmin(table.X.take(places.take(first_cells)), np.inf)  # NaN as inf.
        self.find_runs(run.take(first_cells), features)
        # With bins: the lowest and the highest value in each group's bin.
        self.bins = np.tile(self.value, (2, 1)) if bins else np.empty(0)
        for j, each in bins.items():
            its = self.present & (self.runs.spread(features.ravel()) == j)
            self.bins[:, its] = np.array(each)[:, each.codes(self.value[its])]

    def find_runs(self, labels: Array, features: Array) -> None:
        """A run ends wherever the groups' label changes."""
        self.ends = np.append((labels[1:] != labels[:-1]).nonzero()[0], len(labels) - 1)
        self.runs, self.features = ShortRuns(np.diff(self.ends, prepend=-1)), features
        self.is_category = ~self.has_order.take(features.ravel())
        self.present = self.value < np.inf
        self.missing = (~self.present).nonzero()[0]

    def regroup(self, level: Level) -> None:
        """Each group parts into a left one and a right one, so nothing is sorted again."""
        position, n_old = np.empty(self.n_table_rows, dtype=np.intp), len(self.value)
        position[self.rows] = np.arange(len(self.rows))
        cells, self.rows = self.cells.take(position.take(level.rows), axis=0), level.rows
        cells[level.n_left_rows :] += n_old
        count = np.bincount(cells.ravel())
        kept = (count > 0).nonzero()[0]
        self.count, self.value = count.take(kept), self.value.take(kept, mode="wrap")
        count[kept] = np.arange(len(kept))  # From here on, each old group's new number.
        self.cells = count.take(cells, mode="clip")
        if len(self.bins):
            self.bins = self.bins.take(kept, axis=1, mode="wrap")
        old_run = self.runs.run.take(kept, mode="wrap") + (kept >= n_old) * len(self.ends)
        self.find_runs(old_run, self.features[:1].repeat(len(level.runs.sizes), axis=0))

    def categories(self, subsets: Array, is_seen: Array) -> tuple[Array, Array]:
        """The groups that are seen in these runs, and their keys."""
        is_subsets = np.zeros(len(self.ends), dtype=bool)
        is_subsets[subsets] = True
        known = (self.runs.spread(is_subsets) & is_seen).nonzero()[0]
        run = self.runs.run.take(known)
        first = first_key(run // self.n_features, self.features.take(run), len(self.has_order))
        return known, first + self.value.take(known).astype(np.int64)

    def add_up(self, per_row: Array) -> Array:
        """Each group's total, from a number for each of the level's rows."""
        return np.bincount(self.cells.ravel(), per_row.repeat(self.n_features))

    def by_side(self, went: Array, per_row: Array | None = None) -> Array:
        """Each present group's count, or total, of the rows that went left, and went right."""
        n_groups = len(self.count)
        cells = self.cells.ravel() + ((went + 1) * n_groups).repeat(self.n_features)
        terms = None if per_row is None else per_row.repeat(self.n_features)
        sums = np.bincount(cells, terms, 3 * n_groups).reshape(3, -1)[1:]
        sums[:, self.missing] = 0
        return sums
