"""Reading a tree: a row's path, and a leaf as a probability."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from operator import ge, lt
from typing import Any

from cartlib.course.exercises import hints, inputs
from cartlib.course.exercises.dict_trees import SIDES, Node, as_leaf, predict
from cartlib.course.exercises.engine import ByHand, Code


def chance(y: Sequence, label: Any) -> Fraction:
    return Fraction(y.count(label), len(y))


def one_step(tree: Node, row: Sequence) -> str:
    return predict(tree | {side: as_leaf(tree[side]) for side in SIDES if side in tree}, row)


PICNIC = {"Saturday": 7 / 8, "Sunday": 3 / 5, "accuracy": (7 + 3 + 3) / 16}
EXERCISES = {
    "picnic_by_hand": ByHand(PICNIC),
    "chance": Code(
        chance,
        lambda random, size: (inputs.labels(random, size), random.choice("ab")),
        [
            (hints.ODDS, lambda y, label: chance(y, label) / (1 - chance(y, label))),
            (hints.NOT_DIVIDED, lambda y, label: y.count(label)),
        ],
    ),
    "predict": Code(
        predict,
        lambda random, size: (inputs.tree(random, (size + 1) // 2), inputs.numbers(random, 2)),
        [
            (hints.STRICT, partial(predict, test=lt)),
            (hints.SWAPPED, partial(predict, yes="right")),
            (hints.SWAPPED, partial(predict, test=ge)),
            (hints.AT_THE_ROOT, lambda tree, row: tree["label"]),
            (hints.ONE_STEP, one_step),
        ],
        special=[(inputs.MEASURED_TREE, [0, 0, 0, x]) for x in (-2.5, 39.1234, 39.1235)],
        is_reused=True,
    ),
}
