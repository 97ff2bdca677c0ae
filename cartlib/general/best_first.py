"""A tree with a set number of leaves: always split the leaf where it helps most."""

from cartlib.support.subtrees import cut_back
from cartlib.support.trees import Tree
from cartlib.topics.importance import decrease
from cartlib.tree import TIE


def best_first(tree: Tree, max_leaf_nodes: int) -> Tree:
    """The part of a binary tree that growing best first would reach. Of ties, the leftmost.

    A node's split does not depend on when it is made, so the tree can be grown beforehand.
    """
    gain = {node: decrease(node) for node in tree.nodes if node.children}
    if len(gain) < max_leaf_nodes:
        return tree
    waiting = [tree.root]  # The leaves so far that could be split, from left to right.
    for _ in range(max_leaf_nodes - 1):
        best = max(waiting, key=gain.__getitem__)
        enough = gain[best] - TIE * best.weight * best.impurity
        place = next(i for i, node in enumerate(waiting) if gain[node] >= enough)
        waiting[place : place + 1] = [c for c in waiting[place].children if c.children]
    return cut_back(tree, set(waiting))
