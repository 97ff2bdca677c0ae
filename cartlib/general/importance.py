"""Lesson 16's importances, for a `Tree`, which knows how many features it has."""

from cartlib.support.table import Array
from cartlib.support.trees import Tree
from cartlib.topics import importance


def impurity_importances(tree: Tree) -> Array:
    return importance.impurity_importances(tree.root, len(tree.columns))
