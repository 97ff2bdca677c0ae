"""One row's way down a tree, in words."""

import math
import operator
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from cartlib.general.missing import Surrogate, stand_in
from cartlib.models.any_model import ensemble_of, tree_of
from cartlib.models.ensembles import Ensemble
from cartlib.support.checks import as_pandas, is_missing
from cartlib.support.features import default_names, encode
from cartlib.support.imported_columns import as_scalers_round
from cartlib.support.language import say, sentences, speaking
from cartlib.support.rules import UNKNOWN, Rule
from cartlib.support.table import Array
from cartlib.support.trees import Tree, descend
from cartlib.support.wording import exactly, format_number, format_threshold, printable
from cartlib.tree import Node
from cartlib.words import if_then, nodes, questions
from cartlib.words.votes import tally

ONLY_ROW = np.array([0])
COMPARISONS = (
    ("{fact}, which is at most {threshold}", "{fact}, which is above {threshold}"),
    ("{fact}, which is below {threshold}", "{fact}, which is at least {threshold}"),
)


def one_row(tree: Tree, row: Any, argument: str) -> tuple[list[Any], Array]:
    """A list, a dict, a Series or a table of one row: its values in order, and encoded."""
    names, is_dict = [column.name for column in tree.columns], isinstance(row, Mapping)
    row = row.toarray() if hasattr(row, "toarray") else as_pandas(row)
    if np.ndim(row) == 2 and len(row) == 1:  # Each cell keeps its own dtype.
        row = {name: x.iloc[0] for name, x in row.items()} if hasattr(row, "iloc") else row[0]
    if hasattr(row, "keys"):
        named = {str(name): row[name] for name in row.keys()}  # noqa: SIM118
        absent = [c.name for c in tree.columns if c.name not in named and c.levels != ()]
        if absent and (is_dict or names != default_names(len(names))):
            raise ValueError(f"{argument} has no {absent[0]!r}. Give None if it is missing.")
        row = list(named.values()) if absent else [named.get(name) for name in names]
    if np.ndim(row) != 1 or len(row) != len(names):
        raise ValueError(f"{argument} must be one row, with a value for each of {names}.")
    values, dtypes = list(row), [getattr(x, "dtype", None) for x in row]
    return values, as_scalers_round(encode([values], tree.columns), dtypes, tree.columns)


def visited(tree: Tree, row: Array) -> list[Node]:
    return [node for node, _ in descend(tree.root, row)]


def leaves_reached(ensemble: Ensemble, row: Any, argument: str) -> list[Node]:
    return [visited(tree, one_row(tree, row, argument)[1])[-1] for tree in ensemble.trees]


def surrogate_used(rule: Rule, row: Array) -> Surrogate | None:
    return stand_in(rule, row[0]) if rule.answer(row, ONLY_ROW)[0] == UNKNOWN else None


def detour(tree: Tree, node: Node, row: Array) -> str:
    """For a picture: how a row got past a split that it could not answer."""
    rule = questions.rule_of(node)
    if surrogate := surrogate_used(rule, row):
        asked = surrogate.rule
        column, side = tree.columns[asked.feature], asked.sides[asked.route(row, ONLY_ROW)[0]]
        allowed = if_then.narrowed(column, side, asked.margin, None, asked.is_strict)
        # Of categories, only the row's own: a side may hold hundreds.
        allowed = {int(row[0, asked.feature])} if column.levels else allowed
        answer = if_then.condition_words(column, allowed)
        return say("by surrogate: {answer}", answer=answer)
    if rule.route(row, ONLY_ROW)[0] == UNKNOWN:
        return say("unknown: heavier side")
    is_unsaid = np.isnan(row[0, rule.feature]) and questions.missing_goes(tree, rule) is None
    return say("missing value") if is_unsaid else ""


def short_value(x: float, rule: Rule) -> str:
    """A typed number as it is. A long one is rounded, unless it lies near the threshold."""
    is_long, is_near = float(f"{x:.12g}") != x, math.isclose(x, rule.sides[0][1], rel_tol=0.01)
    return format_number(x, 6) if is_long and not is_near and abs(x) < 1e6 else exactly(x)


def fact(tree: Tree, rule: Rule, values: list[Any], row: Array) -> str:
    """The row's value of a rule's feature, and how that compares with any threshold."""
    column, x = tree.columns[rule.feature], row[0, rule.feature]
    value = values[rule.feature]
    if is_missing(value):
        if (filled := getattr(rule, "filled", None)) is None or not np.isnan(x):
            return say("{feature} is missing", feature=column.name)
        filled = format_number(filled, 6) if column.levels is None else filled
        words = "{feature} is missing, and was filled in with {value}"
        return say(words, feature=column.name, value=nodes.quoted(filled))
    if column.levels is None:
        x = float(str(value)) if isinstance(value, np.float32) else x  # As it was typed.
    value = short_value(x, rule) if column.levels is None else nodes.quoted(value)
    stated = say("{feature} is {value}", feature=column.name, value=value)
    child = rule.ask(row, ONLY_ROW)[0]
    if child == UNKNOWN:
        return say("{fact}, a category that this split never saw", fact=stated)
    if not questions.is_yes_or_no(column, rule) or (threshold := rule.sides[0][1]) == math.inf:
        return stated
    if column.levels is not None:
        limit = str(column.levels[math.floor(threshold)])
    else:
        limit = format_threshold(threshold, rule.margin)
        goes_right = operator.ge if rule.is_strict else operator.gt
        if goes_right(x, float(limit)) != child:  # The rounded threshold would tell a lie.
            limit = exactly(threshold)
        if goes_right(x, float(limit)) != child:
            words = "{fact}, so near {threshold} that rounding sends it to “{answer}”"
            return say(
                words, fact=stated, threshold=limit, answer=say("no" if child else "yes")
            )
    words = COMPARISONS[rule.is_strict][child]
    return say(words, fact=stated, threshold=limit)


def reason(tree: Tree, node: Node, child: Node, values: list[Any], row: Array) -> str:
    rule = questions.rule_of(node)
    words = {
        "question": questions.question(tree, node),
        "fact": fact(tree, rule, values, row),
        "answer": questions.answers(tree, node)[node.children.index(child)],
    }
    if surrogate := surrogate_used(rule, row):
        return say(
            "{fact}, so a surrogate split answers “{question}” with “{answer}”: {other}.",
            other=fact(tree, surrogate.rule, values, row), **words,
        )  # fmt: skip
    if rule.route(row, ONLY_ROW)[0] == UNKNOWN:
        return say("{fact}. At “{question}” it takes the heaviest branch, “{answer}”.", **words)
    if np.isnan(row[0, rule.feature]):
        return say("{fact}. At “{question}” missing values go to “{answer}”.", **words)
    if rule.ask(row, ONLY_ROW)[0] == UNKNOWN:
        return say("{fact}. At “{question}” new categories go to “{answer}”.", **words)
    return say("{fact}.", **words)


def conclusion(tree: Tree, path: list[Node]) -> str:
    leaf = path[-1]
    n, rows = tree.nodes.index(leaf), nodes.rows_words(tree, leaf if leaf.n_rows else path[-2])
    own = say("Its leaf, node {n}, was grown from {rows}.", n=n, rows=rows)
    empty = say("Its leaf, node {n}, is empty and follows its parent's {rows}.", n=n, rows=rows)
    verdict = say("So the tree predicts {outcome}.", outcome=nodes.outcome(tree, leaf))
    return sentences(verdict, own if leaf.n_rows else empty)


def explain(model: Any, row: Any, *, language: str | None = None) -> str:
    """Why the tree predicts what it does for one row: a line for each split, then the leaf.

    The row is a list, a dict, a Series or a table of one row. For one of our ensembles, it
    gives the vote, or the start and the sum.

    >>> from cartlib import grow_tree
    >>> print(explain(grow_tree([[1], [2], [3]], ["cat", "cat", "dog"]), [1.8]))
    x0 is 1.8, which is at most 2.5.
    So the tree predicts cat. Its leaf, node 1, was grown from 2 rows: 2 cat.
    """
    if ensemble := ensemble_of(model):
        with speaking(language):
            return printable("\n".join(tally(ensemble, leaves_reached(ensemble, row, "row"))))
    tree = tree_of(model)
    values, encoded = one_row(tree, row, "row")
    path = visited(tree, encoded)
    with speaking(language):
        lines = [reason(tree, *step, values, encoded) for step in pairwise(path)]
        lines.append(conclusion(tree, path))
    return printable("\n".join(lines))
