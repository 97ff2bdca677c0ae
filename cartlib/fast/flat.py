"""A tree as a few arrays, so that many rows can step down it together."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from weakref import WeakKeyDictionary

import numpy as np

from cartlib.fast.questions import Questions, ask, ask_surrogates, first_key, only_splits
from cartlib.fast.steps import Steps, make_steps, step_down
from cartlib.support.rules import UNKNOWN
from cartlib.support.table import Array
from cartlib.support.trees import Tree, find_leaves
from cartlib.tree import TIE

CHUNK = 2**14  # This many rows stay in the processor's cache all the way down.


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

    def savings(self, costs: Array) -> Array:
        """Each node's cost, less its children's."""
        return costs - np.bincount(self.parent[1:], costs[1:], minlength=len(costs))


# For each tree: its arrays, and what its Nodes held when the two last agreed.
FLATTENED: WeakKeyDictionary[Tree, tuple[Flat, list]] = WeakKeyDictionary()
STEPS: WeakKeyDictionary[Flat, Steps] = WeakKeyDictionary()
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
    saved = flat.savings(costs)
    helps = (flat.line >= 0) & (saved > TIE * costs)
    features = flat.questions.feature[flat.line[helps], 0]
    return np.bincount(features, saved[helps], len(tree.columns)).astype(float)


def node_answers(tree: Tree) -> Array:
    """For each node, the position of its winning class, or its mean."""
    return flatten(tree).value[:, 0] if tree.classes is None else flatten(tree).winner


def ask_rules(tree: Tree, X: Array) -> Array:
    """The leaf of each row, node by node. This handles any rule."""
    number = {node: i for i, node in enumerate(tree.nodes)}
    return np.array([number[leaf] for leaf in find_leaves(tree.root, X)], dtype=np.intp)


def ask_questions(tree: Tree, X: Array) -> Array:
    """The leaf of each row, a depth at a time. It needs no table of steps to be made first."""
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


def steps_of(tree: Tree, flat: Flat) -> Steps:
    if flat not in STEPS:
        assert flat.questions is not None
        children, first = flat.children
        n_children = np.diff(first, append=len(children))
        children = children.take(first[:, None] + np.arange(n_children.max()), mode="clip")
        if_missing = np.full(len(first), -1)
        if flat.is_complete:  # When every surrogate has failed, the heavier child.
            if_missing = children[np.arange(len(first)), votes(flat.weight[children])]
        STEPS[flat] = make_steps(flat.questions, flat.line, children, if_missing, tree.columns)
    return STEPS[flat]


def leaf_numbers(tree: Tree, X: Array) -> Array:
    """For each encoded row, the position in `tree.nodes` of the leaf that it ends in."""
    flat, leaves = flatten(tree), np.zeros(len(X), dtype=np.intp)
    if flat.questions is None or len(flat.line) == 1:
        return ask_questions(tree, X)
    for start in range(0, len(X), CHUNK):
        chunk = slice(start, start + CHUNK)
        leaves[chunk] = step_down(steps_of(tree, flat), X[chunk])
    if (stopped_short := flat.line.take(leaves) >= 0).any():
        leaves[stopped_short] = ask_questions(tree, X[stopped_short])
    return leaves
