"""Going fast: bins, and a whole depth of the tree at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.diagnosis import Mistake
from cartlib.course.exercises.engine import ByHand, Code, Exercises, Part
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def bin_numbers(values: Sequence, edges: Sequence, find: Callable = bisect_left) -> list[int]:
    return [find(edges, value) for value in values]


def draw_edges(random: Random, size: int) -> tuple:
    return inputs.numbers(random, size), sorted(random.sample(range(9), 1 + size // 4))


def three_bins() -> dict[str, Part]:
    values, n_bins = [10, 11, 12, 14, 15, 19, 30, 45, 100], 3
    steps = [Fraction(max(values) - min(values), n_bins) * i for i in range(1, n_bins)]
    edges, per_bin = [min(values) + step for step in steps], len(values) // n_bins
    lasts, firsts = values[per_bin - 1 : -1 : per_bin], values[per_bin::per_bin]
    halfway = [exact.mean(pair) for pair in zip(lasts, firsts, strict=True)]
    return {
        "equal-width edges": Part(edges, {hints.FROM_ZERO: steps}),
        "rows per bin": Part([bin_numbers(values, edges).count(b) for b in range(n_bins)]),
        "quantile edges": Part(lasts, {hints.NEXT_BIN: firsts, hints.HALFWAY: halfway}),
    }


def one_run() -> dict[str, Part]:
    order, y, went_left = [4, 0, 3, 1, 2], [1, 2, 9, 6, 7], {1, 2, 4}
    centred = [target - exact.mean(y) for target in y[:-1]]
    slips = {hints.UNCENTRED: list(accumulate(y[:-1])), hints.NOT_ADDED: centred}
    drop = exact.mse(y) - exact.after(y[:2], y[2:], exact.mse)
    left, right = exact.part(order, [row in went_left for row in order])
    return {
        "S": Part(list(accumulate(centred)), slips),
        "gain of the second cut": Part(drop * len(y), {hints.PER_ROW: drop}),
        "regrouped": Part(left + right, {hints.BY_NUMBER: sorted(left) + sorted(right)}),
    }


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
EXERCISES: Exercises = {
    "level_by_hand": ByHand(one_run()),
    "bins_by_hand": ByHand(three_bins()),
    "level_counts": Code(counts, draw_bins, [(hints.ONLY_ONCE, partial(counts, collect=set))]),
    "bin_numbers": Code(bin_numbers, draw_edges, WRONG_BINS),
    "sklearn_binned": in_sklearn(
        sklearn_binned,
        lambda random, size: (*dataset(random, size), [4.5, 9.5, 14.5]),
        (hints.UNBINNED, lambda X, y, edges: fitted(X, y).score(X, y)),
    ),
}
