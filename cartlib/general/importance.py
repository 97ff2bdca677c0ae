"""Feature importance: which features did the tree rely on?"""

import numpy as np

from cartlib.support.trees import Tree, decrease
from cartlib.tree import TIE


def impurity_importances(tree: Tree) -> np.ndarray:
    """Each feature's share of the total impurity that the tree's splits remove."""
    removed = np.zeros(len(tree.columns))
    for node in tree.nodes:
        if not node.is_leaf and decrease(node) > TIE * node.weight * node.impurity:
            removed[node.rule.feature] += decrease(node)
    return removed / removed.sum() if removed.any() else removed
