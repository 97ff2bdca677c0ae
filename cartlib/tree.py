"""What a tree is, and how a row finds its way down it."""

from dataclasses import dataclass, field
from typing import Any

TIE = 1e-10  # Numbers that differ by this tiny share are equal, apart from rounding.


@dataclass
class Split:
    """Is this feature at most the threshold? Yes goes left, and no goes right."""

    feature: int
    threshold: float


@dataclass(eq=False)  # Two nodes that look alike are still two nodes.
class Node:
    """One box of a tree: what it saw in training and, unless it is a leaf, its split."""

    value: tuple  # How many rows of each class it saw; for a number, their mean.
    n_rows: int
    weight: float  # How much those rows count for: usually 1 each.
    impurity: float  # How mixed they are: 0 when they all agree.
    rule: Any = None  # Its Split.
    children: tuple = field(default=(), repr=False)  # The left node and the right node.

    @property
    def is_leaf(self) -> bool:
        return not self.children


def find_leaf(node: Node, row: list) -> Node:
    """Follow the splits down from this node, until the row reaches a leaf."""
    while not node.is_leaf:
        left, right = node.children
        node = left if row[node.rule.feature] <= node.rule.threshold else right
    return node


def vote(counts: tuple | list) -> int:
    """The position of the largest count. In a tie, the first one wins.

    >>> vote([2, 5, 5])
    1
    """
    enough = max(counts) - TIE * sum(counts)
    return [count >= enough for count in counts].index(True)


def prediction(node: Node, classes: list | None) -> Any:
    """The node's most common class or, in a tree with no classes, its mean."""
    return classes[vote(node.value)] if classes else node.value[0]


def predict(root: Node, row: list, classes: list | None) -> Any:
    """What the tree says for one row.

    >>> cats, dogs = Node((2, 0), 2, 2, 0), Node((0, 2), 2, 2, 0)
    >>> root = Node((2, 2), 4, 4, 0.5, Split(0, 7.5), (cats, dogs))
    >>> predict(root, [9], ["cat", "dog"])
    'dog'
    """
    return prediction(find_leaf(root, row), classes)


def leaves(node: Node) -> list[Node]:
    """The leaves of the subtree that starts at this node, from left to right."""
    if node.is_leaf:
        return [node]
    found = []
    for child in node.children:
        found += leaves(child)
    return found
