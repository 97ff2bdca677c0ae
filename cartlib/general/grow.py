"""The general grower: a stack instead of recursion, and rules for when to stop."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cartlib.general.sums import row_sums, total_impurity
from cartlib.support.rules import UNKNOWN, Rule
from cartlib.support.table import Table
from cartlib.support.trees import Tree
from cartlib.topics.importance import decrease
from cartlib.tree import TIE, Node, vote


@dataclass(frozen=True)
class Limits:
    """The hyperparameters of pre-pruning. The defaults never stop a split."""

    max_depth: float = math.inf
    min_samples_split: int = 2
    min_impurity_split: float = -math.inf
    min_gain: float = 0.0  # The least total impurity that a split must remove.
    min_samples_leaf: int = 1  # These two rule out candidates, so `find_rule` applies them.
    min_weight_leaf: float = 0.0

    def allow_split(self, node: Node, depth: int) -> bool:
        mixed = node.impurity > self.min_impurity_split * (1 + TIE)
        return mixed and depth < self.max_depth and node.n_rows >= self.min_samples_split

    def allow_gain(self, node: Node) -> bool:
        tie = TIE * node.weight * node.impurity
        return self.min_gain <= 0 or decrease(node) + tie >= self.min_gain


def summarise(table: Table) -> Node:
    """A leaf for these rows."""
    y, weights = table.y, table.weights
    sums = row_sums(y, weights, table.criterion).add_up()
    weight, total = float(sums.weight), float(total_impurity(sums, table.criterion))
    if table.classes is None:
        value = [float(y.min() + np.average(y - y.min(), weights=weights))]
    else:
        value = np.bincount(y, weights, minlength=len(table.classes)).tolist()
    impurity = 0.0 if y.min() == y.max() else total / weight
    return Node(tuple(value), len(y), weight, impurity)


def branch_tables(table: Table, rule: Rule) -> list[Table]:
    """The rows that the rule sends to each child."""
    answers = rule.route(table.X, np.arange(len(table.y)))
    known = answers != UNKNOWN
    # As in predicting, a row that cannot answer takes the heaviest branch.
    answers[~known] = vote(np.bincount(answers[known], table.weights[known]).tolist())
    return [table.take(answers == child) for child in range(len(rule.sides))]


def grow(table: Table, find_rule: Callable, limits: Limits) -> Tree:
    """Split node after node with `find_rule`, until the limits say stop."""
    root = summarise(table)
    to_split = [(root, table, 0)]
    while to_split:
        node, rows, depth = to_split.pop()
        if rows.y.min() == rows.y.max() or not limits.allow_split(node, depth):
            continue
        rule = find_rule(rows)
        if rule is None:
            continue
        parts = branch_tables(rows, rule)
        node.rule, node.children = rule, tuple(summarise(part) for part in parts)
        if not limits.allow_gain(node):
            node.rule, node.children = None, ()
            continue
        for child, part in zip(node.children, parts, strict=True):
            to_split.append((child, part, depth + 1))
    return Tree(root, *table.tree_fields)
