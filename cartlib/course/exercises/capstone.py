"""The capstone: a whole tree of the learner's own, and a way to draw it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import ge, gt
from random import Random
from typing import Any

import pandas as pd

from cartlib.by_hand import gini, make_leaf
from cartlib.course.exercises import dict_trees, exact, hints, inputs, source
from cartlib.course.exercises.dict_trees import SIDES, Node, as_leaf, divide, leaves
from cartlib.course.exercises.engine import Code, Mistake, Status, Verdict
from cartlib.course.exercises.hints import Guide, first_sign
from cartlib.course.exercises.lesson02 import WRONG_GINIS
from cartlib.course.exercises.lesson04 import SEARCH, any_split
from cartlib.course.exercises.lesson05 import Grower, grow_exercise
from cartlib.course.exercises.values import one_of, rounded
from cartlib.models.checked_growing import with_names
from cartlib.support.language import say
from cartlib.support.rows import as_lists
from cartlib.support.table import by_name
from cartlib.support.trees import Tree
from cartlib.tree import Split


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


def classify(max_depth: int, alpha: float, X: list, y: list, X_new: list) -> dict:
    tree = rounded(prune(Grower(counts=True).grow(X, y, max_depth), alpha))
    labels = [dict_trees.predict(tree, row) for row in X_new]
    return {"predict(X_new)": labels, "classes_": sorted(set(y)), "is_classifier": True}


def draw_settings(random: Random, size: int) -> tuple:
    settings = random.choice([1, 2, 20]), random.choice([0.013, 0.093, 0.173])
    return *settings, *inputs.table(random, size + 1, 2), inputs.table(random, 4, 2)[0]


class Classifier(Code):
    """A class, used as a search uses it: copied, given new settings, and fitted again."""

    def judge(self, kind: Any, guide: Guide) -> Verdict:
        from sklearn.base import clone, is_classifier

        def use(max_depth: int, alpha: float, X: list, y: list, X_new: list) -> dict:
            (model := kind()).fit([[0, 0]], ["z"]).predict([[0, 0]])
            model.set_params(**clone(kind(max_depth=max_depth, alpha=alpha)).get_params())
            table = pd.DataFrame(X, index=range(len(y), 0, -1), columns=["u", "v"])
            model.fit(table, pd.Series(y, index=table.index))
            labels = model.predict(pd.DataFrame(X_new, columns=table.columns))
            facts = {"classes_": model.classes_, "is_classifier": is_classifier(model)}
            return {"predict(X_new)": labels, **facts}

        if not isinstance(kind, type):
            status = Status.NOT_ATTEMPTED if kind is ... else Status.FAILED
            return Verdict(status, say("Write a class, and give `check` its name alone."))
        theirs = partial(use)  # The time limit and error lines follow these globals.
        vars(theirs)["__globals__"] = getattr(vars(kind).get("fit"), "__globals__", {})
        verdict = super().judge(theirs, guide | {"signs": []})
        code = "\n".join(source.text(m).partition("\ndef ")[0] for m in vars(kind).values())
        sign = verdict.status is Status.FAILED and first_sign(
            guide["signs"], verdict.detail, code
        )
        return verdict._replace(mistake=sign or verdict.mistake)


WRONG_CLASSIFIERS: list[Mistake] = [
    (hints.NOT_PRUNED, lambda max_depth, alpha, *rows: classify(max_depth, 0, *rows)),
    (hints.OWN_DEPTH, lambda max_depth, alpha, *rows: classify(20, alpha, *rows)),
    (hints.PREDICTS_TRAINING, lambda depth, alpha, X, y, _: classify(depth, alpha, X, y, X)),
]
WRONG_PRUNES: list[Mistake] = [
    (hints.PER_LEAF, partial(prune, kept=0)),
    (hints.R_NOT_PER_ROW, partial(prune, n_rows=lambda whole, link: 1)),
    (hints.R_OF_OWN_ROWS, partial(prune, n_rows=lambda whole, link: link["rows"])),
    (hints.TOP_DOWN, partial(prune, top_down=True)),
    (hints.KEPT_ON_TIE, partial(prune, keeps=ge)),
    (hints.ROUNDED_G, lambda tree, a: one_of([prune(tree, a + by) for by in (0.005, -0.005)])),
]
EXERCISES = {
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
        mistakes=[(hints.SPLIT_TIE, any_split), *SEARCH.mistakes],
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
    "sklearn_classifier": Classifier(
        classify, draw_settings, WRONG_CLASSIFIERS, ready_made="fit|grow", draws_per_size=3
    ),
}
