"""A tree that a person grows one split at a time, and CART's tree to measure it against."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from cartlib.general.best_first import best_first
from cartlib.general.grow import Limits, branch_tables, summarise
from cartlib.general.missing import add_surrogates
from cartlib.models.cart import USUAL_SURROGATES, grow_cart
from cartlib.support.checks import as_pair, check_number
from cartlib.support.rows import encode_held_out, make_table
from cartlib.support.rules import Rule
from cartlib.support.subtrees import losses
from cartlib.support.table import Array, Table
from cartlib.support.targets import guess_criterion
from cartlib.support.trees import Tree, descend
from cartlib.tree import Node
from cartlib.widgets.builder.rules import named_rule


class Move(NamedTuple):
    """One split of one leaf."""

    leaf: Node
    rule: Rule
    children: list[Node]


def link(root: Node, moves: list[Move]) -> Node:
    """Join the nodes up, last split first: a Node cannot change once it is made."""
    finished: dict[Node, Node] = {}
    for leaf, rule, children in reversed(moves):
        branches = tuple(finished.get(child, child) for child in children)
        finished[leaf] = replace(leaf, rule=rule, children=branches)
    return finished.get(root, root)


class HandTree:
    """The moves made so far. `tree` is the ordinary Tree that they add up to."""

    def __init__(self, X: Any, y: Any, criterion: str | None, held_out: Any) -> None:
        self.table = table = make_table(X, y, criterion or guess_criterion(y))
        self.scored = [(table.X, table.y)]  # The training rows, then any held-out ones.
        if held_out is not None:
            X_held, y_held = as_pair("held_out", held_out)
            self.scored.append(encode_held_out(X_held, y_held, table.columns, table.classes))
        self.root = summarise(table)
        self.rivals = [self.tree_after([])]  # CART's tree of one leaf, two leaves and so on.
        self.set_moves([])

    def ask(self, node: int, column: str | int, at: Any) -> Self:
        """Split the leaf `tree.nodes[node]` at a threshold, a category or some categories."""
        leaf = self.leaf(node)
        rows = self.rows_in(leaf)
        self.set_moves([*self.moves, self.move(leaf, rows, named_rule(rows, column, at))])
        return self

    def undo(self) -> Self:
        """Take back the last split."""
        if not self.moves:
            raise ValueError("There is no split to undo.")
        self.set_moves(self.moves[:-1])
        return self

    def set_moves(self, moves: list[Move]) -> None:
        self.moves, self.tree = moves, self.tree_after(moves)

    def tree_after(self, moves: list[Move]) -> Tree:
        return Tree(link(self.root, moves), *self.table.tree_fields)

    def leaf(self, number: int) -> Node:
        check_number("node", number, 0, whole=True)
        leaves = {n: node for n, node in enumerate(self.tree.nodes) if node.is_leaf}
        if number not in leaves:
            cause = "is not a leaf" if number < len(self.tree.nodes) else "does not exist"
            raise ValueError(f"Node {number} {cause}. The leaves are nodes {list(leaves)}.")
        return leaves[number]

    def rows_in(self, leaf: Node) -> Table:
        return self.table.take(dict(descend(self.tree.root, self.table.X))[leaf])

    def move(self, leaf: Node, rows: Table, rule: Rule) -> Move:
        """What a rule would make of a leaf's rows. The tree stays as it is."""
        if not {0, 1} <= set(rule.route(rows.X, np.arange(len(rows.y))).tolist()):
            name = rows.columns[rule.feature].name
            raise ValueError(f"That split of {name!r} leaves one side with no rows.")
        if np.isnan(self.table.X).any():  # As CART does, so that the contest is fair.
            rule = add_surrogates(rows, rule, USUAL_SURROGATES)
        return Move(leaf, rule, [summarise(part) for part in branch_tables(rows, rule)])

    def cart_tree(self, n_leaves: int) -> Tree:
        """The tree that CART grows with `max_leaf_nodes=n_leaves`."""
        while len(self.rivals) < n_leaves:
            # One more leaf is at most one split deeper, so a big table is never grown in full.
            limits = Limits(max_depth=self.rivals[-1].get_depth() + 1)
            self.rivals.append(best_first(grow_cart(self.table, limits), len(self.rivals) + 1))
        return self.rivals[n_leaves - 1]


def total_loss(tree: Tree, X: Array, y: Array) -> float:
    """The number of encoded rows misclassified or, for a number, the sum of squared errors."""
    reached = descend(tree.root, X)
    return sum(losses(tree, node, y[rows]).sum() for node, rows in reached if node.is_leaf)
