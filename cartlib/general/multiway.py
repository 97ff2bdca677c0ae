"""ID3 on a weighted `Table`, and the scoring of multiway splits that C4.5 shares with it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cartlib.general.categorical import Subsets
from cartlib.general.grow import Limits, grow, summarise
from cartlib.general.sums import row_sums, sums_by_value
from cartlib.support.rules import Rule
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree
from cartlib.topics.multiway import entropy_of, information_gain
from cartlib.tree import TIE, Node


class ScoredSplit(NamedTuple):
    """A feature's split, with the numbers that ID3 and C4.5 judge it by."""

    rule: Rule
    gain: float  # The information gain, in bits.
    split_entropy: float  # The entropy of the branch sizes, in bits.
    branch_rows: Array

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_entropy


def judge(table: Table, rule: Rule) -> ScoredSplit:
    """Work out a split's information gain and the entropy of its branch sizes."""
    answers = rule.route(table.X, np.arange(len(table.y)))
    _, branches = sums_by_value(answers, row_sums(table.y, table.weights, "entropy"))
    gain, split_entropy = information_gain(branches.totals), entropy_of(branches.weight)
    return ScoredSplit(rule, float(gain), float(split_entropy), branches.n_rows)


def one_branch_per_category(table: Table, feature: int) -> Rule | None:
    """Each child then holds one category, so the feature is not split again below it."""
    categories = np.unique(table.X[:, feature]).astype(int).tolist()
    if len(categories) < 2:
        return None
    return Subsets(feature, tuple(frozenset([category]) for category in categories))


def id3_rule(table: Table) -> Rule | None:
    """ID3 splits on the feature with the highest information gain. In a tie, the first."""
    rules = [one_branch_per_category(table, feature) for feature in range(len(table.columns))]
    splits = [judge(table, rule) for rule in rules if rule]
    if not splits:
        return None
    enough = max(split.gain for split in splits) - TIE * summarise(table).impurity
    return next(split.rule for split in splits if split.gain >= enough)


def choose_by_ratio(splits: list, average: float, slack: float) -> tuple[list, list]:
    """C4.5's choice: the splits of at least average gain, and those with their best ratio."""
    finalists = [split for split in splits if split.gain >= average - slack]
    best = max([split.gain_ratio for split in finalists], default=0)
    return finalists, [split for split in finalists if split.gain_ratio >= best - TIE]


def refuse_missing(table: Table) -> None:
    for column, values in zip(table.columns, table.X.T, strict=True):
        if np.isnan(values).any():
            raise ValueError(
                f"Column {column.name!r} has missing values (NaN), which ID3 and C4.5 do not "
                "take here. CARTClassifier does."
            )


def add_empty_leaves(tree: Tree, table: Table) -> Tree:
    """Give each category of the table a branch, as the books do, even where it has no rows.

    Such a leaf borrows its parent's `value`, so that it predicts the parent's class.
    """
    categories = [np.unique(values[~np.isnan(values)]).tolist() for values in table.X.T]
    for node in tree.nodes:
        if node.rule and not tree.columns[feature := node.rule.feature].has_order:
            child_of = dict(zip(node.rule.sides, node.children, strict=True))
            sides = tuple(frozenset([int(code)]) for code in categories[feature])
            children = [child_of.get(side) or Node(node.value, 0, 0.0, 0.0) for side in sides]
            node.rule, node.children = Subsets(feature, sides), tuple(children)
    return tree


def grow_id3(table: Table, limits: Limits) -> Tree:
    refuse_missing(table)
    columns = tuple(replace(column, ordered=False) for column in table.columns)
    return add_empty_leaves(grow(replace(table, columns=columns), id3_rule, limits), table)
