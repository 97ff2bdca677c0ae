"""C4.5 (Quinlan 1993, and release 8 of 1996), for tables with no missing values."""

from dataclasses import replace
from functools import partial
from math import log2, sqrt
from statistics import NormalDist, fmean

import numpy as np

from cartlib.general import multiway
from cartlib.general.grow import Limits, grow, summarise
from cartlib.general.multiway import ScoredSplit, choose_by_ratio, judge
from cartlib.general.search import first_best_rule, score_thresholds
from cartlib.general.sums import row_sums
from cartlib.pruning import as_leaf
from cartlib.support.rules import Rule
from cartlib.support.subtrees import cheapest_subtree, node_costs
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree, descend
from cartlib.tree import TIE, Node

NEARLY_AVERAGE = 0.001  # A gain this many bits below the average still counts as average.
WORTH_KEEPING = 0.1  # A larger tree must save more estimated errors than this.


def category_split(table: Table, feature: int) -> ScoredSplit | None:
    """A branch for each category. Two must hold two rows or more, which stops an ID column."""
    rule = multiway.one_branch_per_category(table, feature)
    split = judge(table, rule) if rule else None
    return split if split and (split.branch_rows >= 2).sum() >= 2 else None


def threshold_split(table: Table, feature: int) -> ScoredSplit | None:
    """The threshold with the highest gain, less the bits that it takes to name it."""
    n_rows, n_classes = len(table.y), len(table.classes or ())
    smallest_side = min(max(n_rows / n_classes / 10, 2), 25)
    limits = Limits(min_samples_leaf=int(np.ceil(smallest_side)))
    sums = row_sums(table.y, table.weights, "entropy")
    splits = score_thresholds(feature, table.X[:, feature], sums, "entropy", limits)
    rule = first_best_rule([splits], TIE * table.weights.sum())
    if rule is None:
        return None
    split = judge(table, rule)
    gain = split.gain - log2(np.isfinite(splits.gains).sum()) / n_rows
    return split._replace(gain=gain) if gain > TIE else None


def features_to_average(table: Table) -> list[int]:
    """A feature with very many categories would lift the average gain out of reach."""
    usual = []
    for feature, column in enumerate(table.columns):
        if column.has_order or len(np.unique(table.X[:, feature])) < 0.3 * len(table.y):
            usual.append(feature)
    return usual or list(range(len(table.columns)))


def c45_rule(table: Table, averaged: list[int]) -> Rule | None:
    """The highest gain ratio, among the splits of at least average gain."""
    splits = []
    for feature, column in enumerate(table.columns):
        score = threshold_split if column.has_order else category_split
        if split := score(table, feature):
            splits.append(split)
    gains = [split.gain for split in splits if split.rule.feature in averaged]
    if not gains:
        return None
    _, leaders = choose_by_ratio(splits, fmean(gains), NEARLY_AVERAGE)
    return leaders[0].rule if leaders[0].gain > TIE else None


def pessimistic_errors(n_rows: float, n_wrong: float, confidence: float) -> float:
    """A leaf's rows times the error rate at which so few errors have chance `confidence`."""
    if n_wrong == 0:
        return n_rows * (1 - confidence ** (1 / n_rows))
    if n_wrong < 1:  # Only weights give part of an error.
        none, one = [pessimistic_errors(n_rows, n, confidence) for n in (0, 1)]
        return none + n_wrong * (one - none)
    # The upper end of Wilson's interval, with half an error added.
    z, rate = NormalDist().inv_cdf(1 - confidence), (n_wrong + 0.5) / n_rows
    if rate >= 1:
        return n_rows
    spread = z * sqrt(n_rows * rate * (1 - rate) + z**2 / 4)
    return (n_rows * rate + z**2 / 2 + spread) / (1 + z**2 / n_rows)


def estimated_errors(node: Node, table: Table, confidence: float) -> float:
    """The pessimistic errors of this subtree's leaves, if these rows were its training set."""
    errors = 0.0
    for reached, rows in descend(node, table.X):
        if reached.is_leaf:
            counts = np.sort(np.bincount(table.y[rows], table.weights[rows]))
            errors += pessimistic_errors(counts.sum(), counts[:-1].sum(), confidence)
    return errors


def recount(node: Node, table: Table, rows: Array) -> list[tuple[Node, Array]]:
    """Count these rows into the subtree afresh. Gives each node, with its rows."""
    visits = [(below, rows[reaching]) for below, reaching in descend(node, table.X[rows])]
    for below, reaching in visits:
        leaf = summarise(table.take(reaching))
        below.value, below.n_rows = leaf.value, leaf.n_rows
        below.weight, below.impurity = leaf.weight, leaf.impurity
        for child in below.children:
            child.value = leaf.value  # Only a leaf that no row reaches keeps this.
    return visits


def prune_by_error(root: Node, table: Table, confidence: float) -> None:
    """From the bottom up, let a leaf or the largest branch take each subtree's place."""
    in_rows = replace(table, weights=table.weights / table.weights.mean())
    to_prune = list(descend(root, table.X))
    while to_prune:
        node, rows = to_prune.pop()
        if node.is_leaf:
            continue
        largest = max(reversed(node.children), key=lambda child: child.weight)  # Last of ties.
        here = in_rows.take(rows)
        if_leaf = estimated_errors(as_leaf(node), here, confidence)
        if_raised = estimated_errors(largest, here, confidence)
        if_kept = estimated_errors(node, here, confidence)
        if if_leaf <= min(if_raised, if_kept) + WORTH_KEEPING:
            node.rule, node.children = None, ()
        elif if_raised <= if_kept + WORTH_KEEPING:  # Subtree raising.
            node.rule, node.children = largest.rule, largest.children
            to_prune += recount(node, table, rows)


def grow_c45(table: Table, limits: Limits, confidence: float | None) -> Tree:
    """Grow, collapse the subtrees that correct no training row, and prune."""
    multiway.refuse_missing(table)
    if confidence is not None and not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, or be None; got {confidence}.")
    tree = grow(table, partial(c45_rule, averaged=features_to_average(table)), limits)
    tree = multiway.add_empty_leaves(cheapest_subtree(tree, node_costs(tree, "error")), table)
    if confidence is not None:
        prune_by_error(tree.root, table, confidence)
    return tree
