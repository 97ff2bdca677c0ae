"""A tree as a few arrays, so that many rows can step down it together."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from weakref import WeakKeyDictionary

import numpy as np

from cartlib.fast.questions import Questions, ask, ask_surrogates, first_key, only_splits
from cartlib.support.rules import UNKNOWN, quick_midpoint
from cartlib.support.table import Array
from cartlib.support.trees import Tree, descend
from cartlib.tree import TIE

CHUNK = 2**14  # This many rows stay in the processor's cache all the way down.
STEPS_PER_CHECK = 4  # How often to set aside the rows that have reached a leaf.


@dataclass(frozen=True, eq=False)
class Flat:
    """Entry i describes `tree.nodes[i]`."""

    value: Array
    n_rows: Array
    weight: Array
    impurity: Array
    parent: Array  # -1 for the root.
    line: Array  # Its line in `questions`; -1 for a leaf.
    questions: Questions | None  # None if only the rules themselves know where rows go.
    is_complete: bool  # Whether `questions` holds all the surrogates that there are.

    @cached_property
    def winner(self) -> Array:
        return votes(self.value)

    @cached_property
    def children(self) -> tuple[Array, Array]:
        """Every node's children, node after node, and where each node's begin."""
        children = self.parent.argsort(kind="stable")[1:]
        return children, self.parent[children].searchsorted(np.arange(len(self.parent)))

    @cached_property
    def steps(self) -> tuple[Array, Array, Array] | None:
        """For a tree of thresholds: each node's feature, its threshold, and where it leads.

        Node i has two entries in each: 2i for the answer "left", and 2i + 1 for "right".
        """
        if self.questions is None:
            return None
        asks = np.flatnonzero(self.line >= 0)
        features, low, high = (part[self.line[asks], 0] for part in self.questions[:3])
        if np.isnan(low).any():
            return None
        feature, threshold = np.zeros_like(self.line), np.zeros(len(self.line))
        feature[asks], threshold[asks] = features, low
        apart = low < high
        midpoints = map(quick_midpoint, low[apart].tolist(), high[apart].tolist())
        threshold[asks[apart]] = list(midpoints)
        leads_to = 2 * np.arange(len(feature)).repeat(2)  # A leaf leads back to itself.
        leads_to.reshape(-1, 2)[asks] = 2 * self.children[0].reshape(-1, 2)
        return feature.repeat(2), threshold.repeat(2), leads_to


# For each tree: its arrays, and what its Nodes held when the two last agreed.
FLATTENED: WeakKeyDictionary[Tree, tuple[Flat, list]] = WeakKeyDictionary()
CONTENTS = attrgetter("value", "n_rows", "weight", "impurity", "rule", "children")


def parents(tree: Tree) -> list[int]:
    """The number of each node's parent; -1 for the root."""
    found, waiting = [], [-1]
    for number, node in enumerate(tree.nodes):
        found.append(waiting.pop())
        waiting += [number] * len(node.children)
    return found


def votes(counts: Array) -> Array:
    """`vote`, for each row of counts."""
    enough = counts.max(axis=1) - TIE * counts.sum(axis=1)
    return (counts >= enough[:, None]).argmax(axis=1)


def read_rules(tree: Tree) -> Questions | None:
    """The splits of a tree, from their `sides`."""
    rules = [node.rule for node in tree.nodes if node.children]
    if any(rule.is_imported for rule in rules):  # These have their own ways to send a row.
        return None
    thresholds, known = np.full(len(rules), np.nan), []
    for line, rule in enumerate(rules):
        if tree.columns[rule.feature].has_order:
            thresholds[line] = rule.sides[0][1]
        else:
            first = int(first_key(line, rule.feature, len(tree.columns)))
            known += [(first + c, child) for child, side in enumerate(rule.sides) for c in side]
    keys, sides = np.array(sorted(known), dtype=np.int64).reshape(-1, 2).T.copy()
    feature = np.array([rule.feature for rule in rules], dtype=int)
    return only_splits(feature, thresholds, thresholds)._replace(keys=keys, sides=sides)


def is_only_arrays(tree: Tree) -> bool:
    """Whether this is a `GrownTree` whose Nodes have not yet been asked for."""
    return "root" not in vars(tree)


def flatten(tree: Tree) -> Flat:
    """The tree as arrays. They are made again only if a node has been changed by hand."""
    contents = [] if is_only_arrays(tree) else list(map(CONTENTS, tree.nodes))
    if tree not in FLATTENED or FLATTENED[tree][1] != contents:
        value, n_rows, weight, impurity, _, children = zip(*contents, strict=True)
        sizes = np.array(n_rows), np.array(weight)
        summaries = np.array(value, dtype=float), *sizes, np.array(impurity)
        asks = np.array(list(map(bool, children)))
        line, parent = np.where(asks, asks.cumsum() - 1, -1), np.array(parents(tree))
        FLATTENED[tree] = Flat(*summaries, parent, line, read_rules(tree), False), contents
    return FLATTENED[tree][0]


def impurity_removed(tree: Tree) -> Array:
    """For each feature of one of our trees, the weighted impurity that its splits remove."""
    flat = flatten(tree)
    assert flat.questions is not None
    costs = flat.weight * flat.impurity
    saved = costs - np.bincount(flat.parent[1:], costs[1:], minlength=len(costs))
    helps = (flat.line >= 0) & (saved > TIE * costs)
    features = flat.questions.feature[flat.line[helps], 0]
    return np.bincount(features, saved[helps], len(tree.columns)).astype(float)


def node_answers(tree: Tree) -> Array:
    """For each node, the position of its winning class, or its mean."""
    return flatten(tree).value[:, 0] if tree.classes is None else flatten(tree).winner


def step_down(X: Array, feature: Array, threshold: Array, leads_to: Array) -> Array:
    """The leaf of each row. Every row answers its next question at the same time."""
    values, leaves = X.ravel(), np.empty(len(X), dtype=np.intp)
    rows, at = np.arange(len(X)), np.zeros(len(X), dtype=np.intp)
    while len(rows):
        row_starts = rows * X.shape[1]
        for _ in range(STEPS_PER_CHECK):
            # No position here is out of range, and "clip" is quicker than checking.
            asked = values.take(row_starts + feature.take(at, mode="clip"), mode="clip")
            at += asked > threshold.take(at, mode="clip")
            at = leads_to.take(at, mode="clip")
        leaves[rows] = at
        moving = (leads_to.take(at) != at).nonzero()[0]
        rows, at = rows.take(moving), at.take(moving)
    return leaves // 2


def ask_rules(tree: Tree, X: Array) -> Array:
    """The leaf of each row, node by node. This handles any rule."""
    number = {node: i for i, node in enumerate(tree.nodes)}
    leaves = np.empty(len(X), dtype=np.intp)
    for node, rows in descend(tree.root, X):
        if node.is_leaf:
            leaves[rows] = number[node]
    return leaves


def ask_questions(tree: Tree, X: Array) -> Array:
    """The same as `step_down`, more slowly, for categories and missing values too."""
    flat = flatten(tree)
    if (questions := flat.questions) is None:
        return ask_rules(tree, X)
    (children, first_child), width = flat.children, questions.feature.shape[1]
    leaves, is_lost = np.zeros(len(X), dtype=np.intp), np.zeros(len(X), dtype=bool)
    rows, at = np.arange(len(X)), leaves
    while len(moving := (flat.line.take(at) >= 0).nonzero()[0]):
        rows, at = rows.take(moving), at.take(moving)
        lines, first = flat.line.take(at), first_child.take(at)
        answers = ask(questions, X, rows, lines * width)
        if width > 1 and len(stuck := (answers == UNKNOWN).nonzero()[0]):
            answers[stuck] = ask_surrogates(questions, X, rows[stuck], lines[stuck])
        if len(stuck := (answers == UNKNOWN).nonzero()[0]):
            answers[stuck] = votes(flat.weight[children[first[stuck, None] + [0, 1]]])
            is_lost[rows[stuck]] = not flat.is_complete
        leaves[rows] = at = children.take(first + answers)
    if is_lost.any():
        leaves[is_lost] = ask_rules(tree, X[is_lost])
    return leaves


def leaf_numbers(tree: Tree, X: Array) -> Array:
    """For each encoded row, the position in `tree.nodes` of the leaf that it ends in."""
    steps = flatten(tree).steps
    if steps is None:
        return ask_questions(tree, X)
    leaves, has_gap = np.empty(len(X), dtype=np.intp), np.zeros(len(X), dtype=bool)
    for start in range(0, len(X), CHUNK):
        rows = slice(start, start + CHUNK)
        if np.isnan(X[rows].max()):  # One quick pass, which also brings them into the cache.
            has_gap[rows] = np.isnan(X[rows]).any(axis=1)
        leaves[rows] = step_down(X[rows], *steps)
    if has_gap.any():
        leaves[has_gap] = ask_questions(tree, X[has_gap])
    return leaves
