"""The fast grower: all the nodes of one depth, a level, are split together."""

from collections.abc import Callable

import numpy as np

from cartlib.fast.grown import Parents, flat_trees, grown_tree
from cartlib.fast.level import Draws, Level, Runs, Splits, Summaries, summarise_runs
from cartlib.fast.questions import Questions, stack_questions
from cartlib.general.grow import Limits
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree
from cartlib.tree import TIE

SplitLevel = Callable[[Level, Limits], Splits]


def may_split(nodes: Summaries, depth: int, limits: Limits) -> Array:
    """`Limits.allow_split`, for a whole level."""
    mixed = nodes.mixed & (nodes.impurity > limits.min_impurity_split * (1 + TIE))
    return mixed & (nodes.n_rows >= limits.min_samples_split) & (depth < limits.max_depth)


def divide_level(level: Level, left: Array, made: Array) -> tuple[Array, Runs]:
    """The rows of the next level: all the left children, then all the right children."""
    rows, runs = level.rows, level.runs
    n_left, moving = runs.total(left), runs.spread(made)
    rows = np.concatenate([rows.compress(moving & left), rows.compress(moving & ~left)])
    return rows, Runs(np.concatenate([n_left[made], (runs.sizes - n_left)[made]]))


def gains_of(table: Table, level: Level, left: Array, made: Array) -> Array:
    """Each split's gain, raised by a hair so that rounding cannot lose a tie."""
    parents = summarise_runs(table, level.rows, level.runs)
    children = summarise_runs(table, *divide_level(level, left, made))
    after = (children.weight * children.impurity).reshape(2, -1).sum(axis=0)
    return (parents.weight * parents.impurity)[made] * (1 + TIE) - after


def grow_levels(
    table: Table,
    roots: Runs,
    split_level: SplitLevel,
    limits: Limits,
    draws: Draws | None = None,
) -> list[Tree]:
    """Split level after level, until no node is left. Each run of rows grows its own tree."""
    rows, runs = np.arange(len(table.y)), roots
    levels, n_lines = [summarise_runs(table, rows, runs)], 0
    splits: list[Parents] = []
    asked: list[Questions] = []
    while (is_open := may_split(levels[-1], len(splits), limits)).any():
        level = Level(table, rows, runs, is_open)
        if draws:
            tree = roots.starts.searchsorted(level.rows[level.runs.starts], side="right") - 1
            level.turns = draws.turns(tree, len(table.columns))
        made, goes_left, questions = split_level(level, limits)
        if limits.min_gain > 0 and made.any():
            made[made.nonzero()] = gains_of(table, level, goes_left, made) >= limits.min_gain
        if not made.any():
            break
        splits.append((is_open.nonzero()[0][made], n_lines + made.nonzero()[0]))
        asked.append(questions)
        n_lines += len(made)
        rows, runs = divide_level(level, goes_left, made)
        levels.append(summarise_runs(table, rows, runs))
    trees = flat_trees(levels, splits, stack_questions(asked, len(table.columns)))
    return [grown_tree(flat, *table.tree_fields) for flat in trees]
