"""A split in words: what it asks, and the answer that leads to each child."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from cartlib.models.imported_rules import Imported
from cartlib.support.language import listed, say
from cartlib.support.rules import UNKNOWN, Rule, yes_first
from cartlib.support.table import Column
from cartlib.support.trees import Tree
from cartlib.support.wording import counted, format_threshold
from cartlib.tree import Node

MOST_LEVELS_NAMED = 6


class Bound(NamedTuple):
    """One end of a range. Bounds sort in the order in which they cut the number line."""

    threshold: float
    goes_left: bool  # Whether the threshold itself does.
    margin: float


def rule_of(node: Node) -> Rule:
    if node.is_leaf:
        raise ValueError("A leaf has no split.")
    return node.rule


def level_numbers(column: Column, side: Any) -> list[int]:
    """The categories on one side of a rule, be it a range or a set."""
    if column.has_order:
        return [n for n in range(len(column.levels or ())) if side[0] < n <= side[1]]
    return sorted(side)


def any_of(column: Column, numbers: Sequence[int], *more: str) -> str:
    """Categories as words: "a, b or c", or for many, "a, b, c or 97 others"."""
    levels = column.levels or ()
    named = numbers if len(numbers) <= MOST_LEVELS_NAMED else numbers[:3]
    names = [str(levels[n]) for n in named]
    if len(names) < len(numbers):
        names.append(counted(len(numbers) - len(names), "other"))
    names += more
    if len(names) < 2:
        return names[0] if names else say("(none)")
    return say("{these} or {that}", these=listed(names[:-1]), that=names[-1])


def is_yes_or_no(column: Column, rule: Rule) -> bool:
    """Whether a rule reads as "at most this?". The others name categories in their answers."""
    return column.has_order and len(rule.sides) == 2 and len(column.levels or ()) != 2


def question_parts(column: Column, rule: Rule) -> tuple[str, ...]:
    """The column's name and, for a threshold, "≤ 2.45"."""
    if not is_yes_or_no(column, rule):
        return (column.name,)
    if rule.sides[0][1] == math.inf:  # How scikit-learn sets missing values apart.
        return column.name, say("has a value")
    return column.name, at_most(column, rule.sides[0], rule.margin, rule.is_strict)


def at_most(column: Column, side: Any, margin: float, is_strict: bool = False) -> str:
    if column.levels is None:
        return f"{'<' if is_strict else '≤'} {format_threshold(side[1], margin)}"
    return f"≤ {any_of(column, level_numbers(column, side)[-1:])}"


def statement(column: Column, left: Any, margin: float = 0.0) -> str:
    """A split's left side as tables name it: "age ≤ 14", "sky = grey", "sky in {a, b}"."""
    if column.has_order:
        return f"{column.name} {at_most(column, left, margin)}"
    names = [str((column.levels or ())[code]) for code in sorted(left)]
    if len(names) > 2 * MOST_LEVELS_NAMED:
        names = [*names[:3], say("… {n} more", n=len(names) - 3)]
    return f"{column.name} = {names[0]}" if len(names) == 1 else in_set(column.name, names)


def in_set(name: str, categories: Sequence[str]) -> str:
    return say("{feature} in {set}", feature=name, set="{" + listed(categories) + "}")


def with_question_mark(words: str) -> str:
    return words if words.endswith(("?", "？")) else say("{question}?", question=words)


def question(tree: Tree, node: Node) -> str:
    """What a node asks: "petal length ≤ 2.45?", or for categories, "outlook?"."""
    rule = rule_of(node)
    return with_question_mark(" ".join(question_parts(tree.columns[rule.feature], rule)))


def answers(tree: Tree, node: Node) -> list[str]:
    """The answer that leads to each child."""
    rule = rule_of(node)
    column = tree.columns[rule.feature]
    if is_yes_or_no(column, rule):
        words = [say("yes"), say("no")]
        if rule.sides[0][1] == math.inf:
            return words
    else:
        words = side_names(column, rule)
    goes = missing_goes(tree, rule)
    if goes is not None and column.has_order:
        words[goes] = say("{answer} or missing", answer=words[goes])
    elif goes is not None:
        words[goes] = any_of(column, sorted(rule.sides[goes]), say("missing"))
    return words


def side_names(column: Column, rule: Rule) -> list[str]:
    """The values that lead to each child: "≤ 2.45", or "grey or blue"."""
    if column.levels is None:
        bound = partial(Bound, goes_left=not rule.is_strict, margin=rule.margin)
        return [in_range("", bound(low), bound(high)).strip() for low, high in rule.sides]
    return [any_of(column, level_numbers(column, side)) for side in rule.sides]


def branches(tree: Tree, node: Node) -> list[tuple[Node, str]]:
    """Each child with its answer, from left to right as drawn: "yes" always comes first."""
    rule, pairs = rule_of(node), list(zip(node.children, answers(tree, node), strict=True))
    column = tree.columns[rule.feature]
    if is_yes_or_no(column, rule):
        return pairs
    return [pairs[n] for n in yes_first(column, [level_numbers(column, s) for s in rule.sides])]


def missing_goes(tree: Tree, rule: Rule) -> int | None:
    """The child that scikit-learn chose for a missing value, if that is worth saying."""
    if not isinstance(rule, Imported) or rule.missing_goes == UNKNOWN:
        return None
    is_a_category = rule.filled in ("missing", "missing_value")  # And so already named.
    is_complete = getattr(tree.columns[rule.feature], "is_complete", False)
    return None if is_a_category or is_complete else rule.missing_goes


def in_range(name: str, low: Bound, high: Bound) -> str:
    start, end = (format_threshold(bound.threshold, bound.margin) for bound in (low, high))
    upper = f"{'≤' if high.goes_left else '<'} {end}"
    if low.threshold == -math.inf:
        return f"{name} {upper}"
    if high.threshold == math.inf:
        return f"{name} {'>' if low.goes_left else '≥'} {start}"
    return f"{start} {'<' if low.goes_left else '≤'} {name or 'x'} {upper}"
