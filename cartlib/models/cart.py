"""The parts put together: CART for any table."""

import copyreg
import math
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from cartlib.fast.binning import BinnedColumns, column_bins
from cartlib.fast.grown import GrownTree
from cartlib.fast.level import Draws, Runs
from cartlib.fast.levelwise import SplitLevel, grow_levels
from cartlib.fast.mixed import GroupedCells
from cartlib.fast.presorted import DrawnColumns, SortedColumns
from cartlib.general.cart import grow_general
from cartlib.general.grow import Limits
from cartlib.models.saved import recipe
from cartlib.support.checks import check_number
from cartlib.support.table import Table
from cartlib.support.trees import Tree

USUAL_SURROGATES = 5  # As in rpart.
# The fast grower gets a right side by subtracting the left. With weights further apart than
# this, the rounding in that could break a tie among the light rows.
WIDEST_WEIGHT_RATIO = 1e4
SCORED = ("gini", "entropy", "squared_error", "error")  # Any other takes the general grower.
CELLS_PER_PASS = 2**18  # Small tables share a pass, and so share the price of calling NumPy.

copyreg.pickle(GrownTree, recipe)  # Saved as any Tree is.


def make_draws(max_features: Any, n_features: int, generators: list) -> Draws | None:
    """`max_features` as scikit-learn reads it. None if every feature is always offered."""
    named = {None: n_features, "sqrt": math.sqrt(n_features), "log2": math.log2(n_features)}
    if max_features is None or (isinstance(max_features, str) and max_features in named):
        n_drawn = named[max_features]
    elif isinstance(max_features, Integral) and int(max_features) >= 1:
        n_drawn = int(max_features)
    elif isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        n_drawn = float(max_features) * n_features
    else:
        raise ValueError(
            "max_features must be 'sqrt', 'log2', None, a whole number from 1, or a share "
            f"above 0 and at most 1.0; got {max_features!r}."
        )
    return Draws(max(1, int(n_drawn)), generators) if n_drawn < n_features else None


def seed_from(random_state: Any) -> int:
    """A seed from a whole number, from one of NumPy's generators, or afresh from None."""
    if not isinstance(random_state, np.random.RandomState | np.random.Generator | None):
        check_number("random_state", random_state, 0, whole=True)
        return int(random_state)
    return int(np.random.default_rng(random_state).integers(2**63))


def surrogate_limit(table: Table, max_surrogates: int | None) -> int:
    """Unless asked for, surrogates are found only for a table with missing values."""
    if max_surrogates is not None:
        return max_surrogates
    return USUAL_SURROGATES if np.isnan(table.X).any() else 0


def cells_searched(table: Table, draws: Draws | None) -> int:
    """How large a table is to the grower. Features that are not drawn still take memory."""
    return max(len(table.y) * draws.n_drawn, table.X.size // 8) if draws else table.X.size


def grow_together(
    tables: list[Table], limits: Limits, max_surrogates: int,
    max_bins: int | None = None, draws: Draws | None = None,
) -> list[Tree]:  # fmt: skip
    """A tree for each of these parts of one table, by the fastest grower that suits them."""
    table, roots = tables[0], Runs(np.array([len(each.y) for each in tables]))
    if len(tables) > 1:
        parts = zip(*((each.X, each.y, each.weights) for each in tables), strict=True)
        X, y, weights = map(np.concatenate, parts)
        ranks = None if table.ranks is None else np.concatenate([t.ranks for t in tables])
        table = replace(table, X=X, y=y, weights=weights, ranks=ranks)
    has_wild_weights = table.weights.max() / WIDEST_WEIGHT_RATIO > table.weights.min()
    needs_general = has_wild_weights or table.criterion not in SCORED
    is_large = cells_searched(table, draws) > CELLS_PER_PASS
    if len(tables) > 1 and (needs_general or max_bins or is_large):
        trees = []
        for half in slice(len(tables) // 2), slice(len(tables) // 2, None):
            some = draws and Draws(draws.n_drawn, draws.generators[half])
            trees += grow_together(tables[half], limits, max_surrogates, max_bins, some)
        return trees
    bins = column_bins(table, max_bins) if max_bins else {}
    if needs_general:
        one_node, n_features = np.zeros(1, dtype=int), len(table.columns)
        draw_turns = (lambda: draws.turns(one_node, n_features)[0]) if draws else None
        return [grow_general(table, limits, max_surrogates, bins, draw_turns)]
    is_plain = all(column.has_order for column in table.columns) and not np.isnan(table.X).any()
    split_level: SplitLevel
    if not is_plain or max_surrogates or table.criterion == "error":
        split_level = GroupedCells(table, max_surrogates, bins)
    elif bins:
        split_level = BinnedColumns(table.X, roots, bins, bool(draws))
    elif draws:
        split_level = DrawnColumns(table.X, table.ranks)
    else:
        split_level = SortedColumns(table.X, roots)
    return grow_levels(table, roots, split_level, limits, draws)


def grow_cart(
    table: Table, limits: Limits, max_surrogates: int | None = None, max_bins: int | None = None
) -> Tree:
    """The same tree as `grow_general`, quickly."""
    return grow_together([table], limits, surrogate_limit(table, max_surrogates), max_bins)[0]
