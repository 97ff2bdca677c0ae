"""The capstone: a whole tree of the learner's own, and a way to draw it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import ge, gt
from random import Random
from typing import Any

from cartlib.by_hand import gini, make_leaf
from cartlib.course.exercises import dict_trees, exact, hints, inputs
from cartlib.course.exercises.diagnosis import Mistake
from cartlib.course.exercises.dict_trees import SIDES, Node, as_leaf, divide, leaves
from cartlib.course.exercises.engine import Code, Exercises
from cartlib.course.exercises.lesson02 import WRONG_GINIS
from cartlib.course.exercises.lesson04 import SEARCH, any_split
from cartlib.course.exercises.lesson05 import Grower, grow_exercise
from cartlib.course.exercises.values import one_of, rounded
from cartlib.models.checked_growing import with_names
from cartlib.support.rows import as_lists
from cartlib.support.table import by_name
from cartlib.support.trees import Tree
from cartlib.tree import Split

SPLIT_TIE = (
    "your split ties for best, but is not the first that does. Equal scores can differ a "
    "little as floats, so replace the best only if the new score is lower by more than 1e-10."
)
NOT_PER_ROW = "your R(t) is rows x Gini. Divide it by the rows of the whole tree."
OWN_ROWS = "you divided by the rows of the subtree. R(t) divides by those of the whole tree."
ROUNDED_G = "you go wrong only when g(t) is close to alpha. Do not round R(t) or g(t)."


def as_tree(tree: Node, X: Any, y: Any) -> Tree:
    """The same splits, with each node's counts taken from the rows it was grown on.

    >>> sides = {"left": {"label": "a"}, "right": {"label": "b"}}
    >>> as_tree({"feature": 0, "threshold": 1.5, **sides}, [[1], [2]], ["a", "b"])
    <Tree: depth 1, leaves 2>
    """
    all_rows, all_labels = as_lists(X, y, "gini")
    classes = list(by_name(all_labels))

    def rebuild(node: Node, rows: list, labels: list) -> Any:
        if not labels:
            raise ValueError("No row reaches one of the nodes. Pass the tree's training rows.")
        built = make_leaf(labels, classes, gini)
        if "left" in node:
            built.rule = Split(int(node["feature"]), float(node["threshold"]))
            left, right = divide(rows, labels, built.rule.feature, built.rule.threshold)
            built.children = rebuild(node["left"], *left), rebuild(node["right"], *right)
        return built

    return with_names(rebuild(tree, all_rows, all_labels), X, y)


def prune(
    tree: Node, alpha: float, kept: int = 1, keeps: Callable = gt, top_down: bool = False,
    n_rows: Callable = lambda whole, link: whole["rows"],
) -> Any:  # fmt: skip
    def below(link: Node) -> Node:
        if "left" not in link:
            return link
        branch = link | {side: below(link[side]) for side in SIDES}
        ends = leaves(link if top_down else branch)
        R, *rest = (node["rows"] * node["gini"] / n_rows(tree, link) for node in [link, *ends])
        return branch if keeps((R - sum(rest)) / (len(ends) - kept), alpha) else as_leaf(link)

    return dict_trees.just_this(below(tree))


def with_counts(X: Sequence, y: Sequence, max_depth: int) -> Node:
    return rounded(Grower(counts=True).grow(X, y, max_depth), 4)


def draw_tree_and_alpha(random: Random, size: int) -> tuple:
    """Drawn again if alpha lands on a breakpoint, where rounding would decide."""
    while True:
        tree = with_counts(*inputs.table(random, size + 1, 2), size)
        alpha = random.choice([0.013, 0.037, 0.061, 0.093, 0.131, 0.173, 0.317])
        if prune(tree, alpha - 1e-6).example == prune(tree, alpha + 1e-6).example:
            return tree, alpha


def close_calls() -> list[tuple]:
    """Halves are exact as floats, so a g(t) of 0.5 or 0 equals alpha in anyone's code."""
    pair, useless = with_counts([[1], [2]], "ba", 1), with_counts(*inputs.XOR, 1)
    words = with_counts(*inputs.MEASURED, 1)
    g = words["gini"] - sum(end["rows"] * end["gini"] for end in leaves(words)) / words["rows"]
    return [(pair, 0.5), (pair, 0), (useless, 0), (words, g - 1e-8), (words, g + 1e-8)]


WRONG_PRUNES: list[Mistake] = [
    (hints.PER_LEAF, partial(prune, kept=0)),
    (NOT_PER_ROW, partial(prune, n_rows=lambda whole, link: 1)),
    (OWN_ROWS, partial(prune, n_rows=lambda whole, link: link["rows"])),
    (hints.TOP_DOWN, partial(prune, top_down=True)),
    (hints.KEPT_ON_TIE, partial(prune, keeps=ge)),
    (ROUNDED_G, lambda tree, a: one_of([prune(tree, a + by) for by in (0.005, -0.005)])),
]
EXERCISES: Exercises = {
    "gini": Code(
        exact.gini,
        lambda random, size: (inputs.labels(random, size),),
        WRONG_GINIS,
        special=[(y,) for y in [list("abcd"), [0, 1, 1, 7], inputs.WORDS, inputs.NEAR_TIE[1]]],
        is_reused=True,
        ready_made="gini|fit",
    ),
    "first_best_split": replace(
        SEARCH,
        right=lambda X, y: exact.best_splits(X, y)[0],
        mistakes=[(SPLIT_TIE, any_split), *SEARCH.mistakes],
    ),
    # This tree is compared with the library's, so its leaves keep the tie rule.
    "grow_with_counts": grow_exercise(Grower(True, lambda y: exact.commonest(y)[:1])),
    "prune": Code(
        prune,
        draw_tree_and_alpha,
        WRONG_PRUNES,
        close_calls(),
        is_reused=True,
        ready_made="prune",
    ),
}
