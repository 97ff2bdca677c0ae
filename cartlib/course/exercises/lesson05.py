"""Growing: recursion, the stopping rules, and what a leaf predicts."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.dict_trees import SIDES, SPLIT_KEYS, Node, as_leaf, divide, leaves
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn
from cartlib.course.exercises.values import AnySuch, one_of, same


def depth(tree: Node, combine: Callable = max) -> int:
    return 1 + combine(depth(tree[side], combine) for side in SIDES) if "left" in tree else 0


@dataclass(frozen=True)
class Grower:
    """One way to grow a tree, right or wrong. It accepts any of the splits that tie."""

    counts: bool = False  # Whether nodes also record their rows and their Gini.
    labels: Callable = exact.commonest
    may_give_up: Callable = lambda X, y: False
    extra_depth: int = 0

    def __call__(self, X: Sequence, y: Sequence, max_depth: int) -> AnySuch:
        room = max_depth + self.extra_depth
        return AnySuch(self.grow(X, y, room), partial(self.could_grow, X, y, room))

    def splits(self, X: Sequence, y: Sequence, room: int) -> list[tuple]:
        if room <= 0 or len(set(y)) == 1:
            return []
        return [split for split in exact.best_splits(X, y) if split != (None, None)]

    def leaf(self, y: Sequence, label: Any) -> Node:
        counts = {"rows": len(y), "gini": exact.gini(y)} if self.counts else {}
        return {"label": label, **counts}

    def grow(self, X: Sequence, y: Sequence, room: int) -> Node:
        node = self.leaf(y, self.labels(y)[0])
        if splits := self.splits(X, y, room):
            grown = [self.grow(rows, ys, room - 1) for rows, ys in divide(X, y, *splits[0])]
            node |= zip(SPLIT_KEYS, [*splits[0], *grown], strict=True)
        return node

    def could_grow(self, X: Sequence, y: Sequence, room: int, node: Any, near: float) -> bool:
        if not same(self.leaf(y, one_of(self.labels(y))), node, near):
            return False
        splits = self.splits(X, y, room)
        if "left" not in node:
            return node == as_leaf(node) and (not splits or self.may_give_up(X, y))
        split = node["feature"], node["threshold"]
        return any(same(best, split, near) for best in splits) and all(
            self.could_grow(rows, labels, room - 1, node[side], near)
            for side, (rows, labels) in zip(SIDES, divide(X, y, *split), strict=True)
        )


def grow_exercise(right: Grower) -> Code:
    def grown(X: Sequence, y: Sequence, max_depth: int, **faults: Any) -> AnySuch:
        return Grower(right.counts, **faults)(X, y, max_depth)

    return Code(
        right,
        lambda random, size: (*inputs.table(random, size), random.choice([0, 1, 2, 3, 20, 20])),
        [
            (hints.LABEL_TIE, grown),
            (hints.ZERO_GAIN, partial(grown, may_give_up=exact.gains_nothing)),
            (hints.FIRST_LABEL, partial(grown, labels=lambda y: y[:1])),
            (hints.ONE_DEEPER, partial(grown, extra_depth=1)),
            (hints.ONE_SHALLOWER, partial(grown, extra_depth=-1)),
            (hints.NO_LIMIT, partial(grown, extra_depth=99)),
            (hints.NO_LIMIT, lambda X, y, max_depth: grown(X, y, len(y) if max_depth else 0)),
            (
                hints.COLUMN_ZERO,
                partial(grown, may_give_up=lambda *t: exact.best_splits(*t)[0][0] == 0),
            ),
        ],
        special=[(*table, 2) for table in inputs.AWKWARD_TABLES],
        is_reused=True,
        ready_made="grow_tree|fit",
    )


def sklearn_predict(X: list, y: list, X_new: list, max_depth: int | None) -> list:
    return fitted(X, y, max_depth=max_depth).predict(X_new).tolist()


WRONG_DEPTHS: list[Mistake] = [
    (hints.LEAF_COUNTED, Around(depth, lambda depth, tree: depth(tree) + 1)),
    (hints.DEPTHS_ADDED, partial(depth, combine=sum)),
    (hints.SHALLOWER_SIDE, partial(depth, combine=min)),
    (hints.ONE_BRANCH, partial(depth, combine=next)),
    (hints.ONE_BRANCH, partial(depth, combine=lambda sides: [*sides][-1])),
    (hints.COUNTED_LEAVES, lambda tree: len(leaves(tree))),
    (hints.NO_OWN_SPLIT, lambda tree: 0),
]
SEVEN_ROWS = {"first threshold": 3.5, "second threshold": 5.5, "leaves": 4, "depth": 3}
EXERCISES = {
    "grow_by_hand": ByHand(SEVEN_ROWS),
    "depth": Code(depth, lambda random, size: (inputs.tree(random, size),), WRONG_DEPTHS),
    "majority": Code(
        lambda y: exact.commonest(y)[0],
        lambda random, size: (inputs.labels(random, size),),
        [
            (hints.FIRST_LABEL, lambda y: y[0]),
            (hints.LABEL_TIE, lambda y: one_of(exact.commonest(y))),
            (hints.LEAST_COMMON, lambda y: one_of(exact.lowest(Counter(y)))),
            (hints.FIRST_SORTED, min),
            (hints.LAST_SORTED, max),
        ],
        special=[(inputs.WORDS,)],
        is_reused=True,
    ),
    "grow": grow_exercise(Grower()),
    "sklearn_predict": in_sklearn(
        sklearn_predict,
        lambda random, size: (*dataset(random, size), dataset(random, 1)[0], 1 + size % 2),
    ),
}
