"""A root node with names, and ways to visit its nodes that work at any depth."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from cartlib.support.features import encode
from cartlib.support.rules import UNKNOWN
from cartlib.support.table import Array, Column
from cartlib.support.targets import label_array
from cartlib.tree import Node, vote


def walk(root: Node) -> Iterator[tuple[Node, int]]:
    """Every node with its depth: a parent first, then its children from left to right."""
    to_visit = [(root, 0)]
    while to_visit:
        node, depth = to_visit.pop()
        yield node, depth
        to_visit.extend((child, depth + 1) for child in reversed(node.children))


def descend(root: Node, X: Array) -> Iterator[tuple[Node, Array]]:
    """Pour the rows of X in at the root. Gives each node they reach, with its rows."""
    to_visit = [(root, np.arange(len(X)))]
    while to_visit:
        node, rows = to_visit.pop()
        yield node, rows
        if node.is_leaf:
            continue
        answers = node.rule.route(X, rows)
        # A row that cannot answer takes the heaviest branch.
        answers[answers == UNKNOWN] = vote([child.weight for child in node.children])
        for answer in np.unique(answers):
            to_visit.append((node.children[answer], rows[answers == answer]))


def find_leaves(root: Node, X: Array) -> list[Node]:
    """The leaf in which each row of X ends up."""
    leaves = np.empty(len(X), dtype=object)
    for node, rows in descend(root, X):
        if node.is_leaf:
            leaves[rows] = node
    return leaves.tolist()


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A root node, with the names that turn its numbers back into words.

    >>> from cartlib import grow_tree
    >>> tree = grow_tree([[1], [2], [3]], ["cat", "cat", "dog"])
    >>> tree.predict([[0], [9]]).tolist(), tree.get_depth(), tree.get_n_leaves()
    (['cat', 'dog'], 1, 2)
    """

    root: Node
    columns: tuple[Column, ...]
    classes: tuple[Any, ...] | None = None  # None when the tree predicts a number.
    criterion: str = "gini"
    target: str | None = None
    weighted: bool = False  # Whether the nodes' values are weights, and not counts of rows.
    # In a boosted tree, what a node's value is: "residual", "median residual" or "log-odds".
    meaning: str | None = None

    def predict(self, X: Any) -> Array:
        """For each row, its leaf's most common class, or its leaf's mean."""
        leaves = find_leaves(self.root, encode(X, self.columns))
        if self.classes is None:
            return np.array([leaf.value[0] for leaf in leaves])
        winners = {leaf: vote(leaf.value) for leaf in set(leaves)}
        return label_array(self.classes)[[winners[leaf] for leaf in leaves]]

    def predict_proba(self, X: Any) -> Array:
        """For each row, the share of each class in its leaf."""
        if self.classes is None:
            raise ValueError("This tree predicts a number, so it has no class shares.")
        leaves = find_leaves(self.root, encode(X, self.columns))
        counts = np.array([leaf.value for leaf in leaves]).reshape(-1, len(self.classes))
        return counts / counts.sum(axis=1, keepdims=True)

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Every node, parents first. A node's position here is its number."""
        nodes, children = vars(self).get("_last_walk", ((), None))
        if [node.children for node in nodes] != children:  # A node may have been cut by hand.
            nodes = tuple(node for node, _ in walk(self.root))
            vars(self)["_last_walk"] = nodes, [node.children for node in nodes]
        return nodes

    @property
    def task(self) -> str:
        return "regression" if self.classes is None else "classification"

    def get_depth(self) -> int:
        """The most splits on any path from the root to a leaf."""
        return max(depth for _, depth in walk(self.root))

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return sum(node.is_leaf for node in self.nodes)

    if not TYPE_CHECKING:  # A type checker would let every misspelt name pass.

        def __getattr__(self, name: str) -> Any:
            is_a_nodes = name in ("is_leaf", "weight", "children", "value", "rule")
            hint = " A lesson's function takes a Node: pass tree.root." if is_a_nodes else ""
            raise AttributeError(f"A Tree has no attribute {name!r}.{hint}")

    def __repr__(self) -> str:
        return f"<Tree: depth {self.get_depth()}, leaves {self.get_n_leaves()}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from cartlib.pictures.export import notebook_picture

        return notebook_picture(self)
