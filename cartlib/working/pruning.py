"""The working of pruning: by the weakest link, or on a validation set."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import pandas as pd

from cartlib.fast.collapse import fast_pruning_path
from cartlib.models.any_model import tree_of
from cartlib.models.checked_pruning import held_out_errors
from cartlib.pruning import fewest_errors
from cartlib.support.checks import as_pair, check_choice
from cartlib.support.features import encode
from cartlib.support.language import SPOKEN, listed, say, speaking
from cartlib.support.subtrees import cost_for, cut_back, link_strengths, node_costs
from cartlib.support.table import Array
from cartlib.support.trees import Tree, descend, walk
from cartlib.support.wording import counted, printed_alpha
from cartlib.tree import TIE, Node, leaves
from cartlib.words.nodes import impurity_name, leaf_count, prediction_words
from cartlib.words.questions import question
from cartlib.working import words
from cartlib.working.candidates import Number
from cartlib.working.page import Block, Document, Figure, Formula, Grid, Section
from cartlib.working.tables import Frame

MOST_SPLITS, MOST_ROWS_NAMED, MOST_ROWS_FOR_FRACTIONS = 30, 12, 100
LINK_COLUMNS = "round", "node", "split", "R(t)", "R(T_t)", "leaves", "g(t)", "verdict"
CHECK_COLUMNS = "node", "split", "rows", "errors as leaf", "errors as subtree", "verdict"
# An alpha is often small, so it needs four digits rather than three places.
short, result = (partial(form, write=words.amount) for form in (words.short, words.result))


@dataclass(frozen=True, eq=False, repr=False)
class Pruning(Document):
    """What `show_pruning` gives: its `table`, its `trees`, and the working to read."""

    table: pd.DataFrame
    trees: list[Tree]  # The whole tree, then what each step leaves of it.
    rules: str
    steps: list[tuple[str, Grid, str]]  # Each has a title, a table and an outcome.

    def blocks(self, in_notebook: bool = False) -> list[Block]:
        # On a validation set there is one step, and it ends with the last tree.
        left = self.trees[len(self.trees) - len(self.steps) :]
        steps = zip(self.steps, map(Figure, left), strict=True)
        sections = [Section(title, [grid, end, tree]) for (title, grid, end), tree in steps]
        return [self.rules, Figure(self.trees[0], {"node_ids": True}), *sections]


def show_pruning(
    model: Any, cost: str = "impurity", *, held_out: Any = None, ties: str = "prune",
    language: str | None = None,
) -> Pruning:  # fmt: skip
    """Work out weakest-link pruning or, with `held_out=(X, y)`, reduced-error pruning.

    `cost` is that of `prune`, and `ties` that of `prune_reduced_error`.

    >>> from cartlib import grow_tree
    >>> tree = grow_tree([[0], [1], [2], [3]], [0, 2, 10, 12], criterion="squared_error")
    >>> pruning = show_pruning(tree)
    >>> pruning.table["g(t)"].tolist(), [each.get_n_leaves() for each in pruning.trees]
    ([8.666666666666666, 0.5, 0.5, 25.0], [4, 2, 1])
    """
    check_choice("ties", ties, ("prune", "keep"))
    tree = tree_of(model)
    cost = cost_for(tree, cost)
    if (n_splits := len(tree.nodes) - tree.get_n_leaves()) > MOST_SPLITS:
        raise ValueError(
            f"The tree has {n_splits:,} splits; the working takes up to {MOST_SPLITS}. Grow a "
            "smaller tree, such as with max_depth=3, or see pruning_path for the result alone."
        )
    if held_out is None and ties == "keep":
        raise ValueError('ties="keep" is for reduced-error pruning: give held_out=(X, y) too.')
    with speaking(language):
        if held_out is None:
            return by_weakest_link(tree, cost)
        X, y = as_pair("held_out", held_out)
        return by_validation_set(tree, X, y, ties)


def on_paper(tree: Tree, x: float) -> Number:
    """In a small classification tree, the short fraction that a float stands for, if any."""
    fraction = Fraction(x).limit_denominator(words.LARGEST_DENOMINATOR)
    is_small = tree.classes and tree.root.n_rows <= MOST_ROWS_FOR_FRACTIONS
    return fraction if is_small and abs(fraction - x) <= 1e-12 * x else x


def link_cells(tree: Tree, node: Node, cost: str, link: dict[str, Any]) -> list[str]:
    """One line of a round, with the numbers put in."""
    total, R = tree.root.weight, link["R(t)"]
    if cost == "error" and not tree.weighted:  # Counts of rows, over one denominator.
        own, below = (f"{round(x * total)}/{tree.root.n_rows}" for x in (R, link["R(T_t)"]))
        as_leaf = own
    else:
        own, below = short(R), short(link["R(T_t)"])
        rate = short(on_paper(tree, R * total / node.weight))
        as_leaf = f"{words.share(node.weight, total)} × {rate} = {own}"
    g = f"({own} − {below}) ÷ ({link['leaves']} − 1) = {result(link['g(t)'])}"
    formulas = map(Formula, (as_leaf, below, link["leaves"], g))
    return [str(link["node"]), link["split"], *formulas]


def one_round(tree: Tree, cost: str, numbers: list[int]) -> dict[Node, dict[str, Any]]:
    """A line of the table for each internal node."""
    R, g = node_costs(tree, cost), link_strengths(tree, cost)
    return {
        node: {
            "node": number,
            "split": question(tree, node),
            "R(t)": on_paper(tree, R[node]),
            "R(T_t)": on_paper(tree, sum(R[leaf] for leaf in leaves(node))),
            "leaves": len(leaves(node)),
            "g(t)": on_paper(tree, g[node]),
            "verdict": "prune" if g[node] <= min(g.values()) * (1 + TIE) else "keep",
        }
        for node, number in zip(tree.nodes, numbers, strict=True)
        if node.children
    }


def alpha_words(g: Number, breakpoints: Array) -> str:
    """A round's alpha. Its decimal, typed into `prune`, must give that round's tree."""
    safe = printed_alpha(float(g), breakpoints, digits=4)
    text = words.result(g, lambda _: safe)
    return text if safe == words.amount(g) else say("{alpha} (rounded up)", alpha=text)


def by_weakest_link(whole: Tree, cost: str) -> Pruning:
    trees, steps, lines = [whole], [], []
    numbers = list(range(len(whole.nodes)))  # Each node keeps its number in the whole tree.
    breakpoints = fast_pruning_path(whole, cost).ccp_alphas
    headings = say("node"), say("split"), "R(t)", "R(Tₜ)", say("leaves"), "g(t)"
    while not (tree := trees[-1]).root.is_leaf:
        n, links = len(trees), one_round(tree, cost, numbers)
        lines += [{"round": n} | link for link in links.values()]
        weakest = [node for node in links if links[node]["verdict"] == "prune"]
        gone = {below for node in weakest for below, depth in walk(node) if depth}
        numbers = [k for k, node in zip(numbers, tree.nodes, strict=True) if node not in gone]
        trees.append(cut_back(tree, weakest))
        outcome = say(
            "Node {t} is the weakest link. Pruning it at alpha = {alpha} gives {leaves}."
            if len(weakest) == 1
            else "Nodes {t} tie as weakest. Pruning them at alpha = {alpha} gives {leaves}.",
            t=listed(links[node]["node"] for node in weakest),
            alpha=alpha_words(links[weakest[0]]["g(t)"], breakpoints),
            leaves=leaf_count(trees[-1]),
        )
        rows = [link_cells(tree, node, cost, link) for node, link in links.items()]
        grid = Grid(headings, rows, [k for k, node in enumerate(links) if node in weakest])
        steps.append((say("Round {n}", n=n), grid, outcome))
    impurity = say("impurity ({name})", name=impurity_name(whole))
    rules = say(
        "R(t) is node t's share of the rows times its {cost}. R(Tₜ) adds up R over the leaves "
        "of its subtree Tₜ. Then g(t) = (R(t) − R(Tₜ)) ÷ (leaves − 1), and each round prunes "
        "the node with the least g(t).",
        cost=say("misclassification rate") if cost == "error" else impurity,
    )
    return Pruning(SPOKEN.get(), Frame(lines, columns=LINK_COLUMNS), trees, rules, steps)


def by_validation_set(tree: Tree, X: Any, y: Any, ties: str) -> Pruning:
    errors = held_out_errors(tree, X, y)
    rows_of = dict(descend(tree.root, encode(X, tree.columns)))
    trees, cuts, lines, cells = [tree], [], [], []
    for number, node in reversed(list(enumerate(tree.nodes))):  # Children before parents.
        if node.is_leaf:
            continue
        below = sum(fewest_errors(child, errors) for child in node.children)
        is_tie = abs(errors[node] - below) <= TIE * errors[node]
        verdict = ties if is_tie else "prune" if errors[node] < below else "keep"
        if verdict == "prune":
            cuts.append(node)
            trees.append(cut_back(tree, cuts))
        rows, split = rows_of.get(node, range(0)), question(tree, node)
        lines.append((number, split, len(rows), errors[node], below, verdict))
        is_few = 0 < len(rows) <= MOST_ROWS_NAMED
        named = words.row_numbers(rows) if is_few else counted(len(rows), "row")
        facts = str(number), split, named, prediction_words(tree, node)
        decision = say("{verdict} (a tie)", verdict=say(verdict)) if is_tie else say(verdict)
        cells.append([*facts, words.amount(errors[node]), words.amount(below), decision])
    loss = say("misclassified rows") if tree.classes else say("sum of squared errors")
    rules = say(
        "From the bottom up, compare each internal node as a leaf with its subtree as pruned "
        "so far, by {loss} in the validation set. A leaf's prediction comes from the training "
        "set. In a tie, {verdict} the subtree. Rows are numbered from 1.",
        loss=loss, verdict=say(ties),
    )  # fmt: skip
    headings = [say("node"), say("split"), say("validation rows"), say("as a leaf, predicts")]
    headings += [say("errors as leaf"), say("errors as subtree"), say("verdict")]
    grid = Grid(headings, cells, [k for k, line in enumerate(lines) if line[-1] == "prune"])
    outcome = say(
        "Errors on the {n} validation rows: {before} before pruning, and {after} after. The "
        "pruned tree has {leaves}.",
        n=len(rows_of[tree.root]),
        before=words.amount(sum(errors[leaf] for leaf in leaves(tree.root))),
        after=words.amount(fewest_errors(tree.root, errors)),
        leaves=leaf_count(trees[-1]),
    )
    step = say("Node by node"), grid, outcome
    return Pruning(SPOKEN.get(), Frame(lines, columns=CHECK_COLUMNS), trees, rules, [step])
