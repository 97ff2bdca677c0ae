"""The pruning path in about n log n: one pass finds the alpha at which each node collapses."""

from heapq import heappop, heappush
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cartlib.fast.flat import Flat, flatten
from cartlib.fast.grown import collector_paused
from cartlib.support.subtrees import PruningPath, cheapest_subtree, cost_for, node_costs
from cartlib.support.table import Array
from cartlib.support.trees import Tree
from cartlib.tree import TIE

# Links that are cut together: minus their alpha, the cost they save, the leaves they add.
# The sign is there because Python's heaps give their smallest item first.
Links = tuple[float, float, int]


class Collapses(NamedTuple):
    """Entry i describes `tree.nodes[i]`."""

    alpha: Array  # From this alpha on, it is a leaf. 0 for a leaf.
    cost: Array  # What it costs as a leaf.
    saving: Array  # What its own split saves.
    extra_leaves: Array  # One fewer than its children; -1 for a leaf.


FOUND: WeakKeyDictionary[Flat, dict[str, Collapses]] = WeakKeyDictionary()


def merge(heap: list[Links], other: list[Links]) -> list[Links]:
    """Pour the smaller heap into the larger, so that no item is moved very often."""
    if len(heap) < len(other):
        heap, other = other, heap
    for links in other:
        heappush(heap, links)
    return heap


def link_alpha(below: list[Links], cost: float, saving: float, extra_leaves: int) -> float:
    """The alpha at which a node becomes a leaf, unless an ancestor does so first.

    `below` holds the links under it. Any with a higher alpha than the node's cannot be cut
    before it is, so they leave the heap and count as part of its own link.
    """
    weakest_support = np.inf
    while below and (-below[0][0] * extra_leaves >= saving or saving <= TIE * cost):
        minus_alpha, more_saving, more_leaves = heappop(below)
        saving, extra_leaves = saving + more_saving, extra_leaves + more_leaves
        weakest_support = -minus_alpha
    alpha = min(saving / extra_leaves, weakest_support) if saving > TIE * cost else 0.0
    heappush(below, (-alpha, saving, extra_leaves))
    return alpha


def cost_array(tree: Tree, cost: str) -> Array:
    """`node_costs`, as an array."""
    flat = flatten(tree)
    per_row = flat.impurity
    if cost_for(tree, cost) == "error":
        per_row = np.sort(flat.value)[:, :-1].sum(axis=1) / flat.value.sum(axis=1)
    return per_row * flat.weight / flat.weight[0]


def least_on_the_way(flat: Flat, values: Array) -> Array:
    """The least value between the root and each node. Each step looks twice as far up."""
    above = np.maximum(flat.parent, 0)
    while above.any():
        values, above = np.minimum(values, values[above]), above[above]
    return np.minimum(values, values[0])


@collector_paused()
def find_collapses(flat: Flat, R: Array) -> Collapses:
    parent, saving = flat.parent.tolist(), flat.savings(R)
    extra_leaves = np.bincount(flat.parent[1:], minlength=len(R)) - 1
    internal = np.flatnonzero(extra_leaves >= 0).tolist()
    costs, savings, extras = R.tolist(), saving.tolist(), extra_leaves.tolist()  # For speed.
    alpha = [0.0] * len(R)
    heaps: dict[int, list[Links]] = {}
    for i in reversed(internal):  # Children before their parents.
        below = heaps.pop(i, [])
        alpha[i] = link_alpha(below, costs[i], savings[i], extras[i])
        heaps[parent[i]] = merge(below, heaps.get(parent[i], []))
    # A split cannot outlast the one above it.
    return Collapses(least_on_the_way(flat, np.array(alpha)), R, saving, extra_leaves)


def collapses(tree: Tree, cost: str = "impurity") -> Collapses:
    """The alpha at which `prune` takes away each node's split. Worked out only once."""
    found = FOUND.setdefault(flatten(tree), {})
    if cost not in found:
        found[cost] = find_collapses(flatten(tree), cost_array(tree, cost))
    return found[cost]


def fast_pruning_path(tree: Tree, cost: str = "impurity") -> PruningPath:
    """The same path as `pruning_path`, without going over the whole tree for every cut."""
    nodes = collapses(tree, cost)
    is_leaf = nodes.extra_leaves < 0
    internal = np.flatnonzero(~is_leaf)
    internal = internal[nodes.alpha[internal].argsort()]
    in_order, alphas = nodes.alpha[internal], [0.0]
    for alpha in in_order.tolist():
        if alpha > alphas[-1] * (1 + TIE):
            alphas.append(alpha)
    n_cut = in_order.searchsorted(np.array(alphas) * (1 + TIE), side="right")
    costs = np.append(nodes.cost[is_leaf].sum(), nodes.saving[internal]).cumsum()
    n_leaves = np.append(is_leaf.sum(), -nodes.extra_leaves[internal]).cumsum()
    return PruningPath(np.array(alphas), costs[n_cut], n_leaves[n_cut])


def fast_prune(tree: Tree, alpha: float, cost: str) -> Tree:
    """`prune`, in one pass from the leaves up."""
    if_leaf = {node: R + alpha for node, R in node_costs(tree, cost).items()}
    return cheapest_subtree(tree, if_leaf)
