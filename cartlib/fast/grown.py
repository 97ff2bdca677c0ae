"""From the levels of the fast grower to trees, whose Nodes are made when first asked for."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from cartlib.fast.flat import FLATTENED, Flat
from cartlib.fast.level import Runs, Summaries
from cartlib.fast.questions import Questions, make_rules
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree
from cartlib.tree import Node

# For one level: the nodes that were split, and the line of each in the questions.
Parents = tuple[Array, Array]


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


@collector_paused()
def make_nodes(flat: Flat, n_features: int, asks: Array) -> Node:
    """The root of the part of a binary tree in which these nodes keep their splits."""
    assert flat.questions is not None
    kept = np.append(True, asks[flat.parent[1:]])
    rules = make_rules(flat.questions, flat.line[asks], n_features)
    parts = flat.n_rows, flat.weight, flat.impurity, asks
    lists = [part[kept][::-1].tolist() for part in parts]
    values = zip(*flat.value[kept][::-1].T.tolist(), strict=True)
    built: list[Node] = []  # Read backwards, a node's children are the last ones built.
    for value, n_rows, weight, impurity, is_split in zip(values, *lists, strict=True):
        split = (rules.pop(), (built.pop(), built.pop())) if is_split else (None, ())
        built.append(Node(value, n_rows, weight, impurity, *split))
    return built[0]


class GrownTree(Tree):
    """A Tree that starts as arrays. Predicting and cross-validating need nothing more."""

    @cached_property
    def root(self) -> Node:
        flat = FLATTENED[self]
        return make_nodes(flat, len(self.columns), flat.line >= 0)


def grown_tree(flat: Flat, table: Table) -> Tree:
    """A tree with every field but `root`. Calling the class would insist on that one too."""
    tree = object.__new__(GrownTree)
    names = [field.name for field in fields(Tree) if field.name != "root"]
    vars(tree).update(zip(names, table.tree_fields, strict=True))
    FLATTENED[tree] = flat
    return tree


def top_of(tree: Tree, wanted: Array) -> Tree:
    """A tree with at least the wanted splits. If it has no Nodes yet, no others are made."""
    if "root" in vars(tree):  # Where `cached_property` keeps a root once it is made.
        return tree
    flat = FLATTENED[tree]
    return replace(tree, root=make_nodes(flat, len(tree.columns), wanted & (flat.line >= 0)))
