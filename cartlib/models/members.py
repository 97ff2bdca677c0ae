"""Growing the trees of an ensemble: side by side on samples, or in turn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from cartlib.fast.flat import (
    Flat,
    ask_questions,
    flatten,
    is_only_arrays,
    leaf_numbers,
    node_answers,
)
from cartlib.fast.grown import grown_tree
from cartlib.fast.ranks import dense_ranks
from cartlib.general.grow import Limits
from cartlib.models.cart import (
    CELLS_PER_PASS,
    SCORED,
    cells_searched,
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
    find_leaves: Callable = leaf_numbers

    def predict(self, X: Array) -> Array:
        return node_answers(self.tree).take(self.find_leaves(self.tree, X))


def sample_table(table: Table, ranks: Array, sample: Array, limits: Limits) -> Table:
    """A sample's rows. If it can, it holds each once, with its copies as a weight."""
    copies = np.ones(len(sample))
    if limits.min_samples_leaf == 1 and table.criterion in SCORED:  # Nothing counts its rows.
        copies = np.bincount(sample.astype(np.intp)).astype(float)  # Pyodide is 32-bit.
        sample, copies = copies.nonzero()[0], copies[copies > 0]
    return replace(table.take(sample), weights=copies, ranks=ranks[sample])


def grow_batch(
    table: Table, ranks: Array, limits: Limits, max_features: Any, samples: list[Array],
    generators: list,
) -> list[Flat | Tree]:  # fmt: skip
    """One job's trees. Arrays come back from another process far more quickly than Nodes."""
    draws = make_draws(max_features, len(table.columns), generators)
    tables = [sample_table(table, ranks, sample, limits) for sample in samples]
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
    ranks, draws = dense_ranks(table.X), make_draws(max_features, len(table.columns), [])
    size = max(1, CELLS_PER_PASS // cells_searched(table, draws))
    batches = [slice(start, start + size) for start in range(0, len(samples), size)]
    job = delayed(partial(grow_batch, table, ranks, limits, max_features))
    jobs = (job(samples[batch], generators[batch]) for batch in batches)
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
        return Member(tree, ask_questions)  # For one use, a table of steps would not pay.

    return grow
