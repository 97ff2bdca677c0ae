"""Going fast: bins, and a whole depth of the tree at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

import numpy as np

from cartlib.course.exercises import hints, inputs
from cartlib.course.exercises.engine import ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def bin_numbers(values: Sequence, edges: Sequence, find: Callable = bisect_left) -> list[int]:
    return [find(edges, value) for value in values]


def draw_edges(random: Random, size: int) -> tuple:
    return inputs.numbers(random, size), sorted(random.sample(range(9), 1 + size // 4))


def counts(nodes: Any, bins: Any, n_nodes: int, n_bins: int, collect: Callable = list) -> list:
    pairs = list(collect(zip(nodes, bins, strict=True)))
    return [[pairs.count((node, b)) for b in range(n_bins)] for node in range(n_nodes)]


def draw_bins(random: Random, size: int) -> tuple:
    shape = random.randint(1, 3), random.randint(2, 4)
    return (*(np.array(random.choices(range(n), k=size)) for n in shape), *shape)


def sklearn_binned(X: list, y: list, edges: list) -> float:
    binned = [bin_numbers(row, edges) for row in X]
    return fitted(binned, y).score(binned, y)


WRONG_BINS: list[Mistake] = [
    (hints.ON_THE_EDGE, partial(bin_numbers, find=bisect_right)),
    (hints.EDGES_ABOVE, partial(bin_numbers, find=lambda es, v: sum(e >= v for e in es))),
    (hints.EDGES_ABOVE, partial(bin_numbers, find=lambda es, v: sum(e > v for e in es))),
]
ONE_RUN = {
    "S": [-4, -7, -3, -2],
    "gain of the second cut": 7**2 * (1 / 2 + 1 / 3),
    "regrouped": [4, 1, 2, 0, 3],
}
BINS = {"equal-width edges": [40, 70], "rows per bin": [7, 1, 1], "quantile edges": [12, 19]}
EXERCISES = {
    "level_by_hand": ByHand(ONE_RUN),
    "bins_by_hand": ByHand(BINS),
    "level_counts": Code(counts, draw_bins, [(hints.ONLY_ONCE, partial(counts, collect=set))]),
    "bin_numbers": Code(bin_numbers, draw_edges, WRONG_BINS),
    "sklearn_binned": in_sklearn(
        sklearn_binned,
        lambda random, size: (*dataset(random, size), [4.5, 9.5, 14.5]),
        (hints.UNBINNED, lambda X, y, edges: fitted(X, y).score(X, y)),
    ),
}
