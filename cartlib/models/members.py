"""Growing the trees of an ensemble: side by side on samples, or in turn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from cartlib.fast.flat import Flat, flatten, is_only_arrays, leaf_numbers, node_answers
from cartlib.fast.grown import grown_tree
from cartlib.general.grow import Limits
from cartlib.models.cart import (
    CELLS_PER_PASS,
    SCORED,
    grow_cart,
    grow_together,
    make_draws,
    surrogate_limit,
)
from cartlib.support.progress import Progress
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree


@dataclass
class Member:
    """A tree that takes encoded rows, and gives the position of a class, or a number."""

    tree: Tree

    def predict(self, X: Array) -> Array:
        return node_answers(self.tree).take(leaf_numbers(self.tree, X))


def merged(table: Table, sample: Array) -> Table:
    """A sample with each row once, weighted by its copies. That is a third fewer rows."""
    copies = np.bincount(sample, minlength=len(table.y)).astype(float)
    return replace(table, weights=copies, has_copies=True).take(copies > 0)


def grow_batch(
    table: Table, samples: list[Array], generators: list, limits: Limits, max_features: Any
) -> list[Flat | Tree]:
    """One job's trees. Arrays come back from another process far more quickly than Nodes."""
    draws = make_draws(max_features, len(table.columns), generators)
    # Size limits count the rows that a grower is given, so they need every copy.
    can_merge = limits.min_samples_leaf == 1 and table.criterion in SCORED
    tables = [merged(table, sample) if can_merge else table.take(sample) for sample in samples]
    trees = grow_together(tables, limits, surrogate_limit(table, None), draws=draws)
    return [flatten(tree) if is_only_arrays(tree) else tree for tree in trees]


def grow_on_samples(
    table: Table, samples: list[Array], generators: list, limits: Limits, max_features: Any,
    n_jobs: int | None,
) -> list[Tree]:  # fmt: skip
    """A tree for each sample. The batches do not depend on `n_jobs`, so nor do the trees."""
    from joblib import Parallel, delayed

    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be 1 or more, or -1 for every core; got {n_jobs!r}.")
    size = max(1, 3 * CELLS_PER_PASS // (2 * table.X.size))
    batches = [slice(start, start + size) for start in range(0, len(samples), size)]
    jobs = (
        delayed(grow_batch)(table, samples[batch], generators[batch], limits, max_features)
        for batch in batches
    )
    grown: list[Flat | Tree] = []
    with Progress(len(samples)) as progress:
        for some in Parallel(n_jobs, return_as="generator")(jobs):
            grown += some
            progress.advance(len(some))
    return [grown_tree(x, *table.tree_fields) if isinstance(x, Flat) else x for x in grown]


def round_grower(table: Table, limits: Limits, progress: Progress) -> Callable:
    """The `grow` that boosting calls in each round."""
    surrogates = surrogate_limit(table, None)

    def grow(X: Array, y: Array, weights: Array = table.weights) -> Member:
        rows = replace(table, X=X, y=y, weights=weights)
        tree = grow_cart(rows if weights.all() else rows.take(weights > 0), limits, surrogates)
        progress.advance(1)
        return Member(tree)

    return grow
