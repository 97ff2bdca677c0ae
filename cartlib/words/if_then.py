"""A tree as if-then rules, one for each leaf."""

import math
from collections.abc import Iterator
from typing import Any

from cartlib.models.any_model import tree_of
from cartlib.support.language import say, speaking
from cartlib.support.table import Column
from cartlib.support.trees import Tree
from cartlib.support.wording import printable
from cartlib.tree import Node
from cartlib.words.nodes import outcome, quoted, with_row_counts
from cartlib.words.questions import Bound, in_range, in_set, level_numbers, missing_goes


def narrowed(
    column: Column, side: Any, margin: float, before: Any = None, is_strict: bool = False
) -> Any:
    """What two conditions on a feature leave: categories, or two bounds."""
    if column.levels is not None:
        levels = set(level_numbers(column, side))
        return levels if before is None else levels & before
    low, high = (Bound(end, not is_strict, margin) for end in side)
    return (low, high) if before is None else (max(low, before[0]), min(high, before[1]))


def condition_words(column: Column, allowed: Any, or_missing: bool = False) -> str:
    name = quoted(column.name)
    if column.levels is not None:
        names = [quoted(column.levels[n]) for n in sorted(allowed)]
        if not names:
            return say("{feature} is missing", feature=name)
        only = say("{feature} is {value}", feature=name, value=names[0])
        words = only if len(names) == 1 else in_set(name, names)
    else:
        low, high = allowed
        if low[:2] >= high[:2] or low.threshold == math.inf:
            return say("{feature} is missing", feature=name)
        if (low.threshold, high.threshold) == (-math.inf, math.inf):
            return say("{feature} has a value", feature=name)
        words = in_range(name, low, high)
    return say("({condition} or missing)", condition=words) if or_missing else words


def to_rules(model: Any, *, language: str | None = None) -> str:
    """One if-then rule for each leaf, with one condition for each feature on its path.

    Surrogate splits are left out: `explain` shows those that a row needs.

    >>> from cartlib import grow_tree
    >>> print(to_rules(grow_tree([[1], [2], [3]], ["cat", "dog", "cat"])))
    if x0 ≤ 1.5 then cat  [1 row: 1 cat]
    if 1.5 < x0 ≤ 2.5 then dog  [1 row: 1 dog]
    if x0 > 2.5 then cat  [1 row: 1 cat]
    """
    with speaking(language):
        return printable("\n".join(rules(tree_of(model))))


def rules(tree: Tree) -> Iterator[str]:
    # For each feature on a path: the values left, and whether a missing value gets this far.
    to_visit: list[tuple[Node, dict[int, tuple[Any, bool]]]] = [(tree.root, {})]
    while to_visit:
        node, path = to_visit.pop()
        if node.is_leaf:
            tests = say(" and ").join(condition_words(tree.columns[f], *path[f]) for f in path)
            line = say("if {tests} then {outcome}", tests=tests, outcome=outcome(tree, node))
            always = say("always {outcome}", outcome=outcome(tree, node))
            yield with_row_counts(line if tests else always, tree, node)
            continue
        rule, feature = node.rule, node.rule.feature
        column, (before, or_missing) = tree.columns[feature], path.get(feature, (None, True))
        for n, child in reversed(list(enumerate(node.children))):
            allowed = narrowed(column, rule.sides[n], rule.margin, before, rule.is_strict)
            takes_missing = or_missing and missing_goes(tree, rule) == n
            to_visit.append((child, path | {feature: (allowed, takes_missing)}))
