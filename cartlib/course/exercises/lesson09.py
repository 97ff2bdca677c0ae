"""Pre-pruning, and post-pruning on a validation set."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import ge, gt
from typing import Any

from cartlib.course.exercises import dict_trees, exact, hints, inputs
from cartlib.course.exercises.dict_trees import SIDES, Node, as_leaf, divide
from cartlib.course.exercises.engine import Around, ByHand, Code
from cartlib.course.exercises.lesson04 import WRONG_MIDPOINTS
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn
from cartlib.course.exercises.values import one_of


def errors(tree: Node, X: Sequence, y: Sequence) -> int:
    return sum(dict_trees.predict(tree, row) != label for row, label in zip(X, y, strict=True))


def reduce_error(
    tree: Node, X: Sequence, y: Sequence,
    divide: Callable = divide, keeps: Callable = gt, top_down: bool = False,
) -> Node:  # fmt: skip
    if "left" not in tree:
        return tree
    branch, sides = dict(tree), divide(X, y, tree["feature"], tree["threshold"])
    for side, (rows, labels) in zip(SIDES, sides, strict=True):
        branch[side] = reduce_error(tree[side], rows, labels, divide, keeps, top_down)
    saving = errors(as_leaf(tree), X, y) - errors(tree if top_down else branch, X, y)
    return branch if keeps(saving, 0) else as_leaf(tree)


def pruned(tree: Node, X: Sequence, y: Sequence, **faults: Any) -> Any:
    return dict_trees.just_this(reduce_error(tree, X, y, **faults))


def allowed(
    x: Sequence, min_samples_leaf: int, side: Callable = min, among: Callable = exact.midpoints
) -> list[float]:
    return [t for t in among(x) if side(map(len, exact.cut(x, x, t))) >= min_samples_leaf]


def with_unbracketed_midpoints(x: Sequence, least: int) -> list[float]:
    """The rows are counted rightly, and only the threshold is wrong."""
    wrong = dict(zip(exact.midpoints(x), exact.unbracketed_midpoints(x), strict=True))
    return [wrong[threshold] for threshold in allowed(x, least)]


def sklearn_leaf_size(
    X: list, y: list, X_val: list, y_val: list, sizes: list, choose: Callable = max
) -> Any:
    scores = {n: fitted(X, y, min_samples_leaf=n).score(X_val, y_val) for n in sizes}
    return choose(exact.highest(scores))


VALIDATION = {
    "mistakes of A as a branch": 2,
    "mistakes of A as a leaf": 1,
    "leaves after pruning": 3,
    "mistakes after pruning": 1,
}
EXERCISES = {
    "validation_by_hand": ByHand(VALIDATION),
    "allowed_thresholds": Code(
        allowed,
        lambda random, size: (inputs.numbers(random, size + 1), random.randint(1, 3)),
        [
            (hints.ONE_TOO_MANY, Around(allowed, lambda f, x, least: f(x, least + 1))),
            (hints.EITHER_SIDE, partial(allowed, side=max)),
            (hints.ONE_SIDE_SIZE, partial(allowed, side=next)),
            (hints.DISTINCT_VALUES, Around(allowed, lambda f, x, n: f(sorted(set(x)), n))),
            (hints.REPEATS, partial(allowed, among=dict(WRONG_MIDPOINTS)[hints.REPEATS])),
            (hints.BRACKETS, partial(allowed, among=exact.unbracketed_midpoints)),
            (hints.BRACKETS, with_unbracketed_midpoints),
        ],
    ),
    "prune_on_validation": Code(
        pruned,
        lambda random, n: (inputs.tree(random, 2 + n // 3), *inputs.table(random, n, 2)),
        [
            (hints.UNREACHED, partial(pruned, divide=lambda X, y, *_: [(X, y)] * 2)),
            (hints.KEPT_ON_TIE, partial(pruned, keeps=ge)),
            (hints.TOP_DOWN, partial(pruned, top_down=True)),
        ],
    ),
    "sklearn_leaf_size": in_sklearn(
        sklearn_leaf_size,
        lambda random, size: (*dataset(random, size), *dataset(random, 4), [1, 2, 4]),
        (hints.ON_TRAINING_SET, lambda X, y, *rest: sklearn_leaf_size(X, y, X, y, rest[-1])),
        (hints.TIE_UNSETTLED, partial(sklearn_leaf_size, choose=one_of)),
    ),
}
