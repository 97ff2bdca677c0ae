"""A tree as a table of steps, which takes few NumPy calls to follow.

A step is a split, a surrogate or a leaf. It has a slot for each answer, which names the next
step: left, right and missing for a threshold; each category, and then missing, for a subset.
"""

from typing import NamedTuple

import numpy as np

from cartlib.fast.level import Runs
from cartlib.fast.questions import CATEGORIES, Questions, first_key
from cartlib.support.rules import quick_midpoint
from cartlib.support.table import Array, Column

STEPS_PER_CHECK = 4  # How often to set aside the rows that have stopped.
MOST_SLOTS = 64  # A feature with more categories would make the table too large.


class Steps(NamedTuple):
    """An entry for each slot. A step goes by the number of its first slot."""

    node: Array
    feature: Array
    threshold: Array  # NaN for categories.
    leads_to: Array
    stays: Array  # A leaf leads back to itself, as does a step left to a slower method.
    n_categories: Array  # For each feature; 0 if it has an order, or too many.


def short_midpoints(low: Array, high: Array) -> Array:
    """`midpoint`, exactly, where both values have at most six decimals. NaN elsewhere."""
    millionths = np.rint(np.clip([low, high], -1e9, 1e9) * 1e6)
    is_short = (millionths / 1e6 == [low, high]).all(axis=0)
    return np.where(low == high, low, np.where(is_short, millionths.sum(axis=0) / 2e6, np.nan))


def make_steps(
    questions: Questions, lines: Array, children: Array, if_missing: Array,
    columns: tuple[Column, ...],
) -> Steps:  # fmt: skip
    """For each node: its line, its children, and where a row with no answer goes (or -1)."""
    is_asked = (questions.agreement[lines] > 0) & (lines >= 0)[:, None]
    is_asked[:, 0] = True
    node, rank = is_asked.nonzero()  # A node's split has rank 0, and its surrogates follow.
    step, line, first_step = np.arange(len(node)), lines[node], np.flatnonzero(rank == 0)
    feature, low, high, flipped = (part[line, rank] for part in questions[:4])
    to_child = first_step[children[node]]

    threshold = short_midpoints(low, high)
    is_long = np.isnan(threshold) & (low < high) & (line >= 0)
    splits = is_long & (rank == 0)  # Long decimals are slow to halve, so surrogates' are not.
    threshold[splits] = list(map(quick_midpoint, low[splits].tolist(), high[splits].tolist()))

    n_levels = np.array([0 if c.has_order else len(c.levels or ()) for c in columns])
    n_categories = np.where(n_levels < MOST_SLOTS, n_levels, 0)
    stays = (line < 0) | (is_long & ~splits) | (n_levels >= MOST_SLOTS)[feature]
    slots = Runs(np.maximum(n_categories[feature] + 1, 3))
    if_stuck = np.where(if_missing[node] < 0, step, first_step[if_missing[node]])
    if_stuck[:-1][rank[1:] > 0] = step[1:][rank[1:] > 0]  # The next surrogate, if there is one.
    leads_to = slots.spread(np.where(stays, step, if_stuck))

    cuts = np.flatnonzero(~stays & (low <= high))
    leads_to[slots.starts[cuts] + flipped[cuts]] = to_child[cuts, 0]
    leads_to[slots.starts[cuts] + ~flipped[cuts]] = to_child[cuts, 1]

    subsets = np.flatnonzero(~stays & np.isnan(low))
    first = first_key(line[subsets], feature[subsets], len(columns))
    start, stop = questions.keys.searchsorted([first, first + CATEGORIES])
    known = Runs(stop - start)
    key = np.arange(known.sizes.sum()) + known.spread(start - known.starts)
    asker, category = known.spread(subsets), questions.keys[key] % CATEGORIES
    leads_to[slots.starts[asker] + category] = to_child[asker, questions.sides[key].astype(int)]
    node, feature, threshold, stays = map(slots.spread, (node, feature, threshold, stays))
    return Steps(node, feature, threshold, slots.starts[leads_to], stays, n_categories)


def step_down(steps: Steps, X: Array) -> Array:
    """The node at which each row stops. Every row takes its next step at the same time."""
    offsets = None  # What each cell adds to its slot, if any is a category or is missing.
    if steps.n_categories.any() or np.isnan(X.max()):
        is_category = steps.n_categories > 0
        missing = np.where(is_category, steps.n_categories, 2)
        offsets = np.where(np.isnan(X), missing, X * is_category).astype(np.intp).ravel()
    values, stops = X.ravel(), np.empty(len(X), dtype=np.intp)
    rows, at = np.arange(len(X)), np.zeros(len(X), dtype=np.intp)
    while len(rows):
        row_starts = rows * X.shape[1]
        for _ in range(STEPS_PER_CHECK):
            # No position here is out of range, and "clip" is quicker than checking.
            cells = row_starts + steps.feature.take(at, mode="clip")
            is_above = values.take(cells, mode="clip") > steps.threshold.take(at, mode="clip")
            slots = at + is_above
            if offsets is not None:
                slots += offsets.take(cells, mode="clip")
            before, at = at, steps.leads_to.take(slots, mode="clip")
        stops[rows] = at
        moving = ((at != before) & ~steps.stays.take(at)).nonzero()[0]
        rows, at = rows.take(moving), at.take(moving)
    return steps.node.take(stops)
