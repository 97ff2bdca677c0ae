"""Cutting back a Tree of any depth, with no recursion. The core is its test oracle."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from cartlib.pruning import R, as_leaf
from cartlib.support.checks import check_choice
from cartlib.support.table import Array
from cartlib.support.trees import Tree, walk
from cartlib.support.wording import printed_alpha
from cartlib.tree import TIE, Node, vote


class PruningPath(NamedTuple):
    """For each pruned subtree: the alpha from which it is best, its cost and its leaves."""

    ccp_alphas: Array
    impurities: Array
    n_leaves: Array

    def __repr__(self) -> str:
        """NumPy would round some alphas down, and each of those would give another subtree."""
        alphas = ", ".join(printed_alpha(alpha, self.ccp_alphas) for alpha in self.ccp_alphas)
        others = f"impurities={self.impurities!r}, n_leaves={self.n_leaves!r}"
        return f"PruningPath(ccp_alphas=[{alphas}], {others})"


def cut_back(tree: Tree, cuts: Collection[Node]) -> Tree:
    """A new tree in which each node in `cuts` has become a leaf."""
    rebuilt: dict[Node, Node] = {}
    for node in reversed(tree.nodes):  # Children before their parents.
        children = tuple(rebuilt.get(child, child) for child in node.children)
        if node in cuts:
            rebuilt[node] = as_leaf(node)
        elif children != node.children:
            rebuilt[node] = replace(node, children=children)
    return replace(tree, root=rebuilt.get(tree.root, tree.root))


def truncate(tree: Tree, max_depth: int) -> Tree:
    """The tree that growing with this `max_depth` would have given."""
    return cut_back(tree, {node for node, depth in walk(tree.root) if depth == max_depth})


def cheapest_subtree(tree: Tree, if_leaf: dict[Node, float], keep_ties: bool = False) -> Tree:
    """From the bottom up, keep a split only if its subtree costs less than a leaf would."""
    least, cuts = dict(if_leaf), set()
    for node in reversed([node for node in tree.nodes if node.children]):
        as_subtree = sum(least[child] for child in node.children)
        saving, tie = if_leaf[node] - as_subtree, TIE * if_leaf[node]
        if saving > tie or (keep_ties and saving >= -tie):
            least[node] = as_subtree
        else:
            cuts.add(node)
    return cut_back(tree, cuts)


def losses(tree: Tree, node: Node, y: Array) -> Array:
    """For each target, the loss if this node answered: 0 or 1, or the squared error."""
    if tree.classes is None:
        return (y - node.value[0]) ** 2
    return (y != vote(node.value)).astype(float)


def cost_for(tree: Tree, cost: str) -> str:
    """The cost, checked. A regression tree's error is its impurity."""
    check_choice("cost", cost, ("impurity", "error"))
    return "impurity" if tree.classes is None else cost


def node_costs(tree: Tree, cost: str) -> dict[Node, float]:
    """R(t) for every node."""
    cost = cost_for(tree, cost)
    return {node: R(node, tree.root.weight, cost) for node in tree.nodes}


def link_strengths(tree: Tree, cost: str, alpha: float = -math.inf) -> dict[Node, float]:
    """g(t) for every internal node, once the links below it up to `alpha` are pruned."""
    costs = node_costs(tree, cost)
    subtree_costs, leaves, g = dict(costs), dict.fromkeys(costs, 1), {}
    for node in reversed([node for node in tree.nodes if node.children]):
        below = sum(subtree_costs[child] for child in node.children)
        n_leaves = sum(leaves[child] for child in node.children)
        saving = costs[node] - below
        g[node] = saving / (n_leaves - 1) if saving > TIE * costs[node] else 0.0
        if g[node] > alpha * (1 + TIE):
            subtree_costs[node], leaves[node] = below, n_leaves
    return g
