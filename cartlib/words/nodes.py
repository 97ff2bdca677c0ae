"""A node in words: its prediction, its impurity and its rows."""

import json
import math
import re

from cartlib.support.exact import gini_of_counts
from cartlib.support.language import listed, say
from cartlib.support.targets import IMPURITY_NAMES
from cartlib.support.trees import Tree
from cartlib.support.wording import class_count, counted, format_count, format_number
from cartlib.tree import Node, vote

MOST_ROWS_FOR_FRACTIONS = 30
# What a boosted tree's numbers are, for each `Tree.meaning`.
STEP_NAMES = {
    "residual": "mean residual", "median residual": "median residual",
    "log-odds": "log-odds change", "step": "step",
}  # fmt: skip
PART_OF_A_RULE = re.compile(r'[,"{}\[\n\r≤]|(^| )(and|or|then|is|in|[<>=]*)( |$)|^missing$')


def quoted(name: object) -> str:
    """A name as it is or, if it could be taken for part of a rule, in quotation marks."""
    text = str(name)
    return json.dumps(text, ensure_ascii=False) if PART_OF_A_RULE.search(text) else text


def prediction_words(tree: Tree, node: Node) -> str:
    """A node's class, or its mean with enough digits to tell it from the other nodes'."""
    if tree.classes is not None:
        return str(tree.classes[vote(node.value)])
    mean, spread = node.value[0], math.sqrt(max(tree.root.impurity, 0))
    if abs(mean) <= 1e-12 * spread:  # What rounding leaves of a mean of zero.
        return "0"
    shared_digits = math.ceil(math.log10(abs(mean) / spread)) if spread else 0
    sign = "+" if tree.meaning and mean > 0 else ""
    return sign + format_number(mean, min(max(4, shared_digits + 2), 15))


def named_prediction(tree: Tree, node: Node) -> str:
    """The same, but a boosted tree says what its number is: "mean residual +3.5"."""
    prediction = prediction_words(tree, node)
    return average(tree, prediction) if tree.meaning else prediction


def outcome(tree: Tree, node: Node) -> str:
    if tree.meaning:
        return quantity(tree, prediction_words(tree, node))
    prediction = quoted(prediction_words(tree, node))
    return f"{quoted(tree.target)} = {prediction}" if tree.target else prediction


def average(tree: Tree, value: str = "") -> str:
    """What a regression node's value is: "mean 3.5", or with no value, "mean"."""
    name = say("median") if tree.criterion == "absolute_error" else say("mean")
    return f"{say(STEP_NAMES[tree.meaning]) if tree.meaning else name} {value}".strip()


def quantity(tree: Tree, value: str = "") -> str:
    """What a tree's numbers are of: "price", or in boosting, "mean residual for price"."""
    if tree.meaning and tree.target:
        return say("{step} for {target}", step=average(tree, value), target=tree.target)
    return tree.target or average(tree, value)


def impurity_name(tree: Tree) -> str:
    return say(IMPURITY_NAMES.get(tree.criterion, "impurity"))


def impurity_words(tree: Tree, node: Node) -> str:
    """As on a blackboard: "Gini 12/25" in a tree of a few rows, or else "Gini 0.472"."""
    # The root decides, since 19/200 beside 0.294 would be hard to compare.
    is_small = sum(node.value) > 0 and sum(tree.root.value) <= MOST_ROWS_FOR_FRACTIONS
    if tree.criterion == "gini" and is_small and all(n == int(n) for n in node.value):
        return f"{impurity_name(tree)} {gini_of_counts(node.value)}"
    return f"{impurity_name(tree)} {format_number(node.impurity, 3)}"


def rows_words(tree: Tree, node: Node) -> str:
    """What a node saw in training: "15 rows: 6 no, 9 yes"."""
    rows = counted(node.n_rows, "row")
    if not node.n_rows:  # Its value is its parent's.
        return rows
    if tree.weighted:
        rows = say("{rows}, weight {weight}", rows=rows, weight=format_count(node.weight))
    if tree.classes is None:
        mean = average(tree, prediction_words(tree, node))
        return rows if node.is_leaf else say("{rows}, {mean}", rows=rows, mean=mean)
    mix = zip(node.value, map(quoted, tree.classes), strict=True)
    counts = listed(class_count(count, label) for count, label in mix if count)
    return say("{name}: {value}", name=rows, value=counts)


def with_row_counts(line: str, tree: Tree, node: Node) -> str:
    return say("{line}  [{rows}]", line=line, rows=rows_words(tree, node))


def leaf_count(tree: Tree) -> str:
    return counted(tree.get_n_leaves(), "leaf", "leaves")


def n_leaves_below(tree: Tree) -> dict[Node, int]:
    leaves: dict[Node, int] = {}
    for node in reversed(tree.nodes):
        leaves[node] = sum(leaves[child] for child in node.children) or 1
    return leaves


def more_leaves(n: int) -> str:
    return say("{n} more leaves", n=f"{n:,}")
