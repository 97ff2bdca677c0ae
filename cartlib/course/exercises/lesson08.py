"""Two moons: decision regions, and the score on a test set."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn
from cartlib.models.checked_growing import grow_tree


def leaf_box(path: Sequence, upper_on: str = "yes") -> list[list[int]]:
    box = [[0, 10], [0, 10]]
    for feature, threshold, answer in path:
        box[feature][answer == upper_on] = threshold
    return box


def draw_path(random: Random, size: int) -> tuple:
    """As in a grown tree, each threshold lies inside the box left by those before it."""
    path: list[tuple] = []
    for feature in random.choices([0, 1], k=size // 2):
        low, high = leaf_box(path)[feature]
        if high - low > 1:
            threshold = random.randrange(low + 1, high)
            path.append((feature, threshold, random.choice(["yes", "no"])))
    return (path,)


def accuracy(X: Any, y: Any, X_new: Any, y_new: Any, max_depth: int) -> Fraction:
    return exact.mean((grow_tree(X, y, max_depth).predict(X_new) == y_new).tolist())


def draw_two_sets(random: Random, size: int) -> tuple:
    training, test = inputs.table(random, size, 2), inputs.table(random, (size + 1) // 2, 2)
    return *training, *test, random.randint(1, 3)


def sklearn_scores(X: list, y: list, X_test: list, y_test: list, depths: list) -> list[float]:
    return [fitted(X, y, max_depth=depth).score(X_test, y_test) for depth in depths]


WRONG_BOXES: list[Mistake] = [
    (hints.SWAPPED, partial(leaf_box, upper_on="no")),
    (hints.LAST_SPLIT_ONLY, lambda path: leaf_box(path[-1:])),
]
WRONG_ACCURACIES: list[Mistake] = [
    (hints.ON_TRAINING_SET, lambda X, y, X_new, y_new, depth: accuracy(X, y, X, y, depth)),
    (hints.LEAK, lambda X, y, *test: accuracy(X + test[0], y + test[1], *test)),
]
REGIONS = {"area of a": 1 * 4 + 2 * 1, "most rectangles": 2**5, "new root threshold": 10 + 5}
EXERCISES = {
    "regions_by_hand": ByHand(REGIONS),
    "leaf_box": Code(leaf_box, draw_path, WRONG_BOXES),
    "held_out_accuracy": Code(accuracy, draw_two_sets, WRONG_ACCURACIES),
    "sklearn_scores": in_sklearn(
        sklearn_scores,
        lambda random, size: (*dataset(random, size), *dataset(random, 2), [1, 2 + size % 3]),
        (hints.ON_TRAINING_SET, lambda X, y, _, __, depths: sklearn_scores(X, y, X, y, depths)),
    ),
}
