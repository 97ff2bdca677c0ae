"""From the levels of the fast grower to trees, whose Nodes are made when first asked for."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from cartlib.fast.flat import CONTENTS, FLATTENED, Flat, flatten, is_only_arrays
from cartlib.fast.level import Runs, Summaries
from cartlib.fast.questions import Questions, make_rules
from cartlib.support.table import Array
from cartlib.support.trees import Tree
from cartlib.tree import Node

# For one level: the nodes that were split, and the line of each in the questions.
Parents = tuple[Array, Array]
NAMES = [field.name for field in fields(Tree) if field.name != "root"]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Python hunts for cycles again and again as objects pile up, and a tree has none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def flat_trees(levels: list[Summaries], splits: list[Parents], asked: Questions) -> list[Flat]:
    """One tree for each node of the first level, with its nodes in the order of `walk`."""
    sizes = [np.ones(len(level.n_rows), dtype=np.intp) for level in levels]  # Of each subtree.
    for depth in reversed(range(len(splits))):
        split, below = splits[depth][0], sizes[depth + 1]
        sizes[depth][split] = 1 + below[: len(split)] + below[len(split) :]
    trees = Runs(sizes[0])
    parent, line = np.full((2, trees.sizes.sum()), -1)
    numbers = [trees.starts]
    for (split, lines), below in zip(splits, sizes[1:], strict=True):
        above = numbers[-1][split]
        # A left child comes straight after its parent, and a right one after that subtree.
        left = above + 1
        right = left + below[: len(split)]
        parent[left], parent[right], line[above] = above, above, lines
        numbers.append(np.concatenate([left, right]))
    parent = np.maximum(parent - trees.spread(trees.starts), -1)
    order = np.concatenate(numbers).argsort()
    parts = zip(*levels, strict=True)
    value, n_rows, weight, impurity, _ = (np.concatenate(part)[order] for part in parts)
    return [
        Flat(value[s], n_rows[s], weight[s], impurity[s], parent[s], line[s], asked, True)
        for s in trees.slices()
    ]


def make_nodes(flat: Flat, n_features: int) -> list[Node]:
    """The nodes of a binary tree, parents first."""
    assert flat.questions is not None
    asks = flat.line >= 0
    rules = make_rules(flat.questions, flat.line[asks], n_features)
    parts = flat.n_rows, flat.weight, flat.impurity, asks
    lists = [part[::-1].tolist() for part in parts]
    values = zip(*flat.value[::-1].T.tolist(), strict=True)
    built: list[Node] = []  # Read backwards, a node's children are the last ones built.
    nodes = []
    for value, n_rows, weight, impurity, is_split in zip(values, *lists, strict=True):
        split = (rules.pop(), (built.pop(), built.pop())) if is_split else (None, ())
        built.append(Node(value, n_rows, weight, impurity, *split))
        nodes.append(built[-1])
    return nodes[::-1]


class GrownTree(Tree):
    """A Tree that starts as arrays. Predicting and cross-validating need nothing more."""

    @cached_property
    def root(self) -> Node:
        with collector_paused():
            flat = flatten(self)
            nodes = make_nodes(flat, len(self.columns))
            FLATTENED[self] = flat, list(map(CONTENTS, nodes))
        return nodes[0]


def grown_tree(flat: Flat, *tree_fields: Any) -> Tree:
    """A tree with every field but `root`. Calling the class would insist on that one too."""
    tree = object.__new__(GrownTree)
    vars(tree).update(zip(NAMES, tree_fields, strict=False))  # Any others have defaults.
    FLATTENED[tree] = flat, []
    return tree


def with_values(tree: Tree, values: Array, meaning: str) -> Tree:
    """A regression tree that has just been grown, with another number in each node."""
    if is_only_arrays(tree):
        kept = [getattr(tree, name) for name in NAMES if name != "meaning"]
        return grown_tree(replace(flatten(tree), value=values[:, None]), *kept, meaning)
    for node, value in zip(tree.nodes, values.tolist(), strict=True):
        node.value = (value,)
    return replace(tree, meaning=meaning)
