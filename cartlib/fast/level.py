"""All the nodes of one depth, side by side in flat arrays, so NumPy can treat them at once."""

from typing import NamedTuple

import numpy as np

from cartlib.fast.questions import Questions
from cartlib.general.sums import Sums, total_impurity
from cartlib.support.table import Array, Table

BLOCK = 2**15  # Working on this many numbers at a time keeps them in the processor's cache.


def blocks(n_lines: int, length: int) -> list[slice]:
    """Lines of this length, in groups of about BLOCK numbers."""
    step = max(1, BLOCK // length)
    return [slice(start, start + step) for start in range(0, n_lines, step)]


class Runs:
    """An array divided into runs, one per node: sizes 3 and 2 mean places 0-2 and 3-4."""

    def __init__(self, sizes: np.ndarray) -> None:
        self.sizes = sizes
        self.starts = sizes.cumsum() - sizes

    def slices(self) -> list[slice]:
        return list(map(slice, self.starts, self.starts + self.sizes))

    def spread(self, per_node: np.ndarray) -> np.ndarray:
        """Each node's number, repeated for every place in its run."""
        return per_node.repeat(self.sizes, axis=-1)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts, axis=-1)

    def largest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def running_total(self, values: np.ndarray) -> np.ndarray:
        """A cumulative sum that starts afresh in each run."""
        sums = values.cumsum(axis=-1)
        before = sums.take(self.starts, axis=-1) - values.take(self.starts, axis=-1)
        sums -= self.spread(before)
        return sums


class Summaries(NamedTuple):
    """The fields of a Node, each as an array, and whether each node's targets differ."""

    value: Array
    n_rows: Array
    weight: Array
    impurity: Array
    mixed: Array


def summarise_runs(table: Table, rows: Array, runs: Runs) -> Summaries:
    """What `grow.summarise` gives for one node, for every run of these rows."""
    y, weights = table.y.take(rows), table.weights.take(rows)
    weight = runs.total(weights)
    lowest = np.minimum.reduceat(y, runs.starts)
    mixed = lowest < runs.largest(y)
    if table.classes is None:
        offset = y - runs.spread(lowest)
        mean = runs.total(weights * offset) / weight
        costs = runs.total(weights * (offset - runs.spread(mean)) ** 2)
        value: Array = (lowest + mean)[:, None]
    else:
        n_classes = len(table.classes)
        cells = runs.spread(np.arange(len(weight)) * n_classes) + y
        value = np.bincount(cells, weights, len(weight) * n_classes).reshape(-1, n_classes)
        costs = total_impurity(Sums(runs.sizes, weight, value, np.zeros(1)), table.criterion)
    n_rows = runs.sizes if table.ranks is None else weight.astype(np.intp)
    return Summaries(value, n_rows, weight, np.where(mixed, costs / weight, 0.0), mixed)


def unit_targets(table: Table, rows: Array, runs: Runs) -> Array:
    """The targets as numbers from 0 to 1: one line per class, or one line for a number."""
    y = table.y.take(rows)
    if table.classes is None:
        offset = y - runs.spread(np.minimum.reduceat(y, runs.starts))
        return (offset / runs.spread(runs.largest(offset)))[None, :]
    if len(table.classes) == 2 and table.criterion == "gini":
        return y[None, :]  # The other class would only say the same again.
    return y == np.arange(len(table.classes))[:, None]


class Draws(NamedTuple):
    """`max_features`. Each tree has its own generator, so the trees beside it do not matter."""

    n_drawn: int
    generators: list[np.random.Generator]

    def turns(self, tree: Array, n_features: int) -> Array:
        """For nodes of these trees, each feature's turn: 0 if it is drawn, then 1, 2, ..."""
        n_nodes = np.bincount(tree, minlength=len(self.generators)).tolist()
        drawn = [self.generators[i].random((n, n_features)) for i, n in enumerate(n_nodes) if n]
        lots = np.empty((len(tree), n_features))
        lots[tree.argsort(kind="stable")] = np.concatenate(drawn)
        return np.maximum(lots.argsort(axis=1) + 1 - self.n_drawn, 0)


def only_drawn(can_split: Array, turns: Array) -> Array:
    """For each node, whether each feature is in the first turn that offers a split."""
    return turns == np.where(can_split, turns, turns.max()).min(axis=1, keepdims=True)


class Level:
    """The nodes that are about to be split. `rows` lists their rows, node after node.

    One running total passes through every node, so what a large node leaves in it by
    rounding could swamp a small one. To prevent that, weights are scaled to average 1 in each
    node, and whatever is added up is centred to total 0 in each node.
    """

    def __init__(self, table: Table, rows: Array, runs: Runs, is_open: Array) -> None:
        rows, sizes = rows.compress(runs.spread(is_open)), runs.sizes[is_open]
        self.rows, self.runs = rows, Runs(sizes)
        # The first half of the nodes are left children.
        self.n_left_rows = int((runs.sizes * is_open)[: len(is_open) // 2].sum())
        self.turns: Array | None = None  # With `max_features`: see `Draws.turns`.
        self.criterion, self.n_table_rows = table.criterion, len(table.y)
        weights = table.weights.take(rows)
        self.mean_weight = self.runs.total(weights) / sizes
        is_weighted = weights.min() < weights.max()
        scaled = weights / self.runs.spread(self.mean_weight) if is_weighted else 1.0
        self.extra_weight = self.by_row(scaled - 1) if is_weighted else None

        targets = unit_targets(table, rows, self.runs)
        self.means = self.runs.total(scaled * targets) / sizes
        centred = targets - self.runs.spread(self.means)
        terms = scaled * centred
        self.terms = [self.by_row(line) for line in terms]
        if self.criterion == "entropy":
            self.costs = entropy_cost(self.means * sizes, sizes).sum(axis=0)
        elif self.criterion == "error":
            self.costs = (1 - self.means.max(axis=0)) * sizes
        else:
            self.costs = self.runs.total(terms * centred).sum(axis=0)

    def drawn_features(self) -> Array:
        """For each node, the features of its first turn."""
        assert self.turns is not None
        return (self.turns == 0).nonzero()[1].reshape(len(self.turns), -1)

    def by_row(self, values: Array | float) -> Array:
        """Values in the order of `rows`, rearranged to be looked up by row number."""
        rearranged = np.empty(self.n_table_rows)
        rearranged[self.rows] = values
        return rearranged


class Splits(NamedTuple):
    """What becomes of a level."""

    made: Array  # Whether each node has a split.
    goes_left: Array  # For each of the level's rows.
    questions: Questions


def entropy_cost(count: Array, weight: Array) -> Array:
    """One class's part of weight × entropy. Rounding may leave an absent class just off 0."""
    return -count * np.log2(np.maximum(count / weight, 1e-20))
