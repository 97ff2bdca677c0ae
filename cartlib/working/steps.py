"""The working of a whole tree, node by node, in the order that a student would write it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cartlib.general.grow import summarise
from cartlib.general.missing import add_surrogates
from cartlib.general.multiway import add_empty_leaves
from cartlib.models.cart import surrogate_limit
from cartlib.support.checks import depth_limit
from cartlib.support.language import SPOKEN, listed, say, sentences, speaking
from cartlib.support.rules import UNKNOWN, Rule
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree
from cartlib.support.wording import exactly
from cartlib.tree import Node, vote
from cartlib.words.nodes import prediction_words
from cartlib.words.questions import rule_of, statement
from cartlib.working import words
from cartlib.working.candidates import (
    Candidate,
    Group,
    Method,
    by_feature,
    count_candidates,
    exact_terms,
    in_floats,
    pose,
    work_node,
)
from cartlib.working.page import Block, Document, Figure, Formula, Grid, Section
from cartlib.working.tables import as_frame

MOST_NODES, MOST_LINES = 60, 10_000  # Nodes with candidates, and those candidates in all.
MOST_OPEN_NODES = 20  # A longer working shows its root, and folds the other nodes.
MOST_LINES_SHOWN = 20  # A longer table shows each feature's best, and folds the rest.


class Step(NamedTuple):
    """One node, with what its working needs."""

    node: Node
    path: tuple[str, ...]  # The answer to each split above it.
    rows: Array  # Their positions in the whole table...
    table: Table  # ...and the rows themselves, with their exact weights.
    candidates: list[Candidate]


def show_working(
    X: Any, y: Any, criterion: str | None = None, *, multiway: bool = False,
    max_depth: int | None = None, language: str | None = None,
) -> "Working":  # fmt: skip
    """Work out a whole tree: each node's rows, impurity, candidates and winner.

    A notebook shows the result, and `print` gives it as plain text. `criterion` and `multiway`
    are those of `split_table`.

    >>> from cartlib import load_dataset
    >>> working = show_working(*load_dataset("weather"), "entropy", multiway=True)
    >>> working.tree.get_n_leaves(), list(working.tables)
    (5, [0, 2, 5])
    >>> working.tables[5]["gain"].round(3).tolist()  # The sunny days.
    [0.571, 0.971, 0.02]
    """
    table, method = pose(X, y, criterion, multiway)
    limit, n_surrogates = depth_limit(max_depth), surrogate_limit(table, None)
    worked: list[tuple[Array, Table, list[Candidate]]] = []  # Parents first.

    def work(rows: Array, weights: Array, depth: int) -> Node:
        here, rule = replace(table.take(rows), weights=weights), None
        candidates: list[Candidate] = []
        if depth < limit and len(np.unique(here.y)) > 1:
            so_far = [lines for *_, lines in worked if lines]
            check_length(so_far, count_candidates(here, method))
            candidates, rule = work_node(here, method)
        worked.append((rows, here, candidates))
        node = summarise(in_floats(here))
        if rule is None:
            return node
        if n_surrogates and not multiway:
            rule = add_surrogates(in_floats(here), rule, n_surrogates)
        parts = child_weights(here, rule, multiway)
        children = tuple(work(rows[part > 0], part[part > 0], depth + 1) for part in parts)
        return replace(node, rule=rule, children=children)

    with speaking(language):
        root = work(np.arange(len(table.y)), table.weights, 0)
        is_weighted = any((here.weights != 1).any() for _, here, _ in worked)
        tree = replace(Tree(root, *table.tree_fields), weighted=is_weighted)
        tree = add_empty_leaves(tree, table) if multiway else tree
        steps, nobody = [], np.arange(0)
        paths: dict[Node, tuple[str, ...]] = {tree.root: ()}
        for node in tree.nodes:
            facts = worked.pop(0) if node.n_rows else (nobody, table.take(nobody), [])
            steps.append(Step(node, paths[node], *facts))
            for n, child in enumerate(node.children):
                paths[child] = *paths[node], words.condition(table, rule_of(node), n)
        return Working(SPOKEN.get(), tree, table, method, steps, max_depth)


def check_length(so_far: list[list[Candidate]], n_more: int) -> None:
    if len(so_far) == MOST_NODES or sum(map(len, so_far)) + n_more > MOST_LINES:
        raise ValueError(say(
            "The whole working has more than {splits} splits or {lines:,} candidates. Give "
            "max_depth, such as max_depth=2, to work the top of the tree.",
            splits=MOST_NODES, lines=MOST_LINES,
        ))  # fmt: skip


def child_weights(table: Table, rule: Rule, multiway: bool) -> list[Array]:
    """For each child, the weight with which each row goes there."""
    answers = rule.route(table.X, np.arange(len(table.y)))
    parts = [table.weights * (answers == child) for child in range(len(rule.sides))]
    sizes, stuck = np.sum(parts, axis=1).tolist(), table.weights * (answers == UNKNOWN)
    if multiway and stuck.any():
        return [p + stuck * Fraction(n, sum(sizes)) for p, n in zip(parts, sizes, strict=True)]
    parts[vote(sizes)] += stuck
    return parts


def shortlist(candidates: list[Candidate], most: int = MOST_LINES_SHOWN) -> list[Candidate]:
    """All of a few candidates. Of many, as many of each feature's best as fit a page."""
    if len(candidates) <= most:
        return candidates
    features, kept = by_feature(candidates), set()
    for own in features:
        own.sort(key=lambda line: (line.verdict != "best", not line.is_offer, -line.gain))
        kept.update(own[: max(1, most // len(features))])
    return [line for line in candidates if line in kept]


@dataclass(frozen=True, eq=False, repr=False)
class Working(Document):
    """What `show_working` gives: the `tree`, its `tables`, and the working to read."""

    tree: Tree
    table: Table
    method: Method
    steps: list[Step]
    max_depth: int | None

    @cached_property
    def tables(self) -> dict[int, pd.DataFrame]:
        """The `split_table` of each node that has candidates, by the node's number."""
        with speaking(self.language):
            return {
                number: as_frame(step.table, self.method, step.candidates)
                for number, step in enumerate(self.steps)
                if step.candidates
            }

    def conventions(self) -> str:
        """The rules that the working follows, which differ from book to book."""
        rules = [
            say("A split has a branch for each category, or one threshold for a number.")
            if self.method.multiway
            else say("Every split has two branches.")
        ]
        if self.method.by_ratio:
            rules.append(say(
                "As in C4.5, two branches must each hold two rows or more, and each feature "
                "offers its split of highest gain. Of the offers with at least average gain, "
                "the highest gain ratio (gain ÷ split entropy) wins."
            ))  # fmt: skip
        else:
            name = words.criterion_name(self.table)
            rules.append(say("The largest decrease in {impurity} wins.", impurity=name))
        rules.append(say("In a tie the first feature wins, then the lowest threshold."))
        if np.isnan(self.table.X).any():
            rules.append(say(
                "A feature with missing values is scored on the rows that have it, and its "
                "gain counts in proportion to their share."
            ))  # fmt: skip
            rules.append(say(
                "A training row that lacks the value goes down every branch, with its weight "
                "shared in proportion to their sizes. A new row takes the heaviest branch."
            ) if self.method.multiway else say(
                "A row that lacks the value, in training or later, follows a surrogate split "
                "or, if none can answer, the heavier branch."
            ))  # fmt: skip
        return sentences(*rules)

    def title(self, number: int) -> str:
        path = say(" and ").join(self.steps[number].path) or say("the root")
        return say("Node {n}: {path}", n=number, path=path)

    def opening(self, step: Step) -> Iterator[str]:
        """The rows that reach a node and, unless they all agree, their impurity."""
        if not len(step.rows):
            return
        table = step.table
        group = Group(exact_terms(table).sum(axis=0), table.criterion)
        rows, contents = words.row_numbers(step.rows), words.contents(table, group)
        yield say("Rows: {rows} ({contents}).", rows=rows, contents=contents)
        pairs = zip(step.rows + 1, table.weights, strict=True)
        if parts := [f"w({row}) = {words.short(w)}" for row, w in pairs if w != 1]:
            yield Formula(say("Weights other than 1: {weights}.", weights=listed(parts)))
        if group.impurity:
            name = words.criterion_name(table)
            yield Formula(f"{name} = {words.impurity_formula(table, group)}")

    def headings(self) -> list[str]:
        name = words.criterion_name(self.table)
        scores = {
            "entropy": (say("conditional entropy"), say("information gain")),
            "squared_error": (name, say("decrease in error")),
        }
        usual = say("weighted {impurity}", impurity=name), say("impurity decrease")
        ratio = [say("split entropy"), say("gain ratio")] if self.method.by_ratio else []
        return [say("split"), say("branches"), *scores.get(self.table.criterion, usual), *ratio]

    def grid(self, lines: list[Candidate]) -> Grid:
        table, rows = self.table, []
        for line in lines:
            row = [words.split_name(table, line), "\n".join(words.branch_lines(table, line))]
            row += [words.after_formula(table, line), words.gain_formula(table, line)]
            if self.method.by_ratio:
                row += [words.decimal(line.split_entropy), words.decimal(line.gain_ratio)]
            rows.append([*row, say(line.verdict) or line.objection])
        best = [n for n, line in enumerate(lines) if line.verdict == "best"]
        return Grid([*self.headings(), say("verdict")], rows, best)

    def outcome(self, step: Step) -> str:
        """The split that a node takes, or why it is a leaf."""
        if step.node.is_leaf:
            value, counts = prediction_words(self.tree, step.node), sorted(step.node.value)
            outcome = [self.why_it_stops(step), say("Leaf: predict {value}.", value=value)]
            if step.node.n_rows and len(counts) > 1 and vote(counts[-2:]) == 0:
                outcome.append(say("The vote is tied, so the first class in order wins."))
            return sentences(*outcome)
        (best,) = (line for line in step.candidates if line.verdict == "best")
        ties = [words.split_name(self.table, c) for c in step.candidates if c.verdict == "tie"]
        outcome = [say("Split on {split}.", split=words.split_name(self.table, best))]
        if best.neighbours[0] is not None:
            a, b = (x if isinstance(x, str) else exactly(x) for x in best.neighbours)
            outcome.append(say("The threshold lies between {a} and {b}.", a=a, b=b))
        if ties:
            equals = words.abridged(ties, say("; "))
            outcome.append(say("It ties with {splits}.", splits=equals))
        if not best.gain:
            outcome.append(say("It gains nothing, but the splits below it may."))
        if best.n_missing and (surrogates := rule_of(step.node).surrogates):
            rules, columns = [each.rule for each in surrogates], self.table.columns
            splits = (statement(columns[r.feature], r.sides[0], r.margin) for r in rules)
            outcome.append(say("Its surrogates: {splits}.", splits=say("; ").join(splits)))
        return sentences(*outcome)

    def why_it_stops(self, step: Step) -> str:
        if not len(step.rows):
            return say("No row comes here, so it takes its parent's prediction.")
        if len(np.unique(step.table.y)) == 1:
            pure = say("The node is pure.")
            return pure if self.table.classes else say("Every row has the same target.")
        if len(step.path) == self.max_depth:
            return say("The depth limit, {depth}, is reached.", depth=self.max_depth)
        if step.candidates:
            return say("No split has two branches of two rows or more.")
        if np.isnan(step.table.X).any():
            return say("The values that are not missing cannot part these rows.")
        return say("These rows agree in every feature, so no split can part them.")

    def shortlist_note(self, step: Step, n_shown: int) -> Iterator[str]:
        if n_shown < (n := len(step.candidates)):
            yield say("This is a shortlist: each feature's best of the {n} candidates.", n=n)

    def body(self, step: Step) -> list[Block]:
        shown = shortlist(step.candidates)
        opening = *self.opening(step), *self.shortlist_note(step, len(shown))
        return [*opening, *([self.grid(shown)] if shown else []), self.outcome(step)]

    def blocks(self, in_notebook: bool = False) -> list[Block]:
        sections = []
        for number, step in enumerate(self.steps):
            body = self.body(step)
            if in_notebook and len(step.candidates) > MOST_LINES_SHOWN:
                body.append(
                    Section(say("Every candidate"), [self.grid(step.candidates)], False)
                )
            is_open = number == 0 or len(self.steps) <= MOST_OPEN_NODES or not in_notebook
            sections.append(Section(self.title(number), body, is_open))
        rules = sentences(self.conventions(), say("Rows are numbered from 1."))
        return [rules, *sections, Section(say("The tree"), [Figure(self.tree)])]
