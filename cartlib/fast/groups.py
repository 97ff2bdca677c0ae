"""The cells of a table, in groups that share a node, a feature and a value."""

import numpy as np

from cartlib.fast.binning import Bins
from cartlib.fast.level import Level, Runs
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

    Each pair of a node and a feature has a run of them. `cells` holds each cell's group.
    """

    def __init__(self, table: Table, roots: Runs, bins: dict[int, Bins]) -> None:
        self.n_features = len(table.columns)
        self.has_order = np.array([column.has_order for column in table.columns])
        self.cells, self.rows = np.empty(table.X.shape, dtype=np.intp), np.arange(len(table.y))
        found, n_groups, features = [], 0, np.arange(self.n_features)[:, None]
        for run in roots.slices():
            values = np.fmin(table.X[run].T, np.inf, order="C")  # NaN as inf.
            order = values.argsort(axis=1)
            values, is_new = values[features, order], np.ones(order.shape, dtype=bool)
            is_new[:, 1:] = values[:, 1:] != values[:, :-1]
            numbers = is_new.cumsum().reshape(order.shape) + n_groups - 1
            self.cells[run][order, features] = numbers
            found.append(values[is_new])
            n_groups += len(found[-1])
        self.value = np.concatenate(found)
        # With bins: the lowest and the highest value in each group's bin.
        self.bins = np.tile(self.value, (2, 1)) if bins else np.empty(0)
        for j, each in bins.items():
            present = ~np.isnan(table.X[:, j])
            ends = np.array(each)[:, each.codes(table.X[present, j])]
            self.bins[:, self.cells[present, j]] = ends

    def regroup(self, level: Level) -> None:
        """Each group parts into a left one and a right one, so nothing is sorted again."""
        position, n_old = np.empty(level.n_table_rows, dtype=np.intp), len(self.value)
        position[self.rows] = np.arange(len(self.rows))
        cells, self.rows = self.cells.take(position.take(level.rows), axis=0), level.rows
        cells[level.n_left_rows :] += n_old
        count = np.bincount(cells.ravel())
        kept = (count > 0).nonzero()[0]
        self.count, self.value = count.take(kept), self.value.take(kept, mode="wrap")
        count[kept] = np.arange(len(kept))  # From here on, each old group's new number.
        self.cells, self.present = count.take(cells, mode="clip"), self.value < np.inf
        if len(self.bins):
            self.bins = self.bins.take(kept, axis=1, mode="wrap")
        # A run ends when it has counted all its node's rows.
        run_rows = level.runs.sizes.repeat(self.n_features)
        self.ends = self.count.cumsum().searchsorted(run_rows.cumsum())
        sizes = self.ends + 1
        sizes[1:] -= self.ends[:-1] + 1
        self.runs, self.missing = ShortRuns(sizes), (~self.present).nonzero()[0]
        self.is_category = (~self.has_order)[None].repeat(len(level.runs.sizes), axis=0).ravel()

    def add_up(self, per_row: list[Array], nodes: Runs, wanted: Array) -> Array:
        """Each group's totals, from numbers for the level's rows. Only wanted runs need them."""
        if wanted.all():
            cells, terms = self.cells.ravel(), (x.repeat(self.n_features) for x in per_row)
        else:
            places = wanted.repeat(nodes.sizes, axis=0).ravel().nonzero()[0]
            rows = places // self.n_features
            cells, terms = self.cells.take(places), (x.take(rows) for x in per_row)
        return np.array([np.bincount(cells, term, len(self.count)) for term in terms])

    def by_side(self, went: Array, per_row: Array | None = None) -> Array:
        """Each present group's count, or total, of the rows that went left, and went right."""
        n_groups = len(self.count)
        cells = self.cells.ravel() + ((went + 1) * n_groups).repeat(self.n_features)
        terms = None if per_row is None else per_row.repeat(self.n_features)
        sums = np.bincount(cells, terms, 3 * n_groups).reshape(3, -1)[1:]
        sums[:, self.missing] = 0
        return sums
