"""Reading a tree: a row's path, and a leaf as a probability."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from operator import lt
from typing import Any

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.diagnosis import Around
from cartlib.course.exercises.dict_trees import SIDES, Node, as_leaf, fork, predict
from cartlib.course.exercises.engine import ByHand, Code, Exercises, Part


def chance(y: Sequence, label: Any) -> Fraction:
    return Fraction(y.count(label), len(y))


def picnic() -> dict[str, Part]:
    dry, calm, windy = "n" + "y" * 7, "nn" + "yyy", "nnn"
    tree = fork(0, 70, dry, fork(1, 20, calm, windy))

    def day(*row: int) -> Part:
        share, strict = chance(predict(tree, row), "y"), chance(predict(tree, row, lt), "y")
        return Part(
            share,
            {hints.STRICT: strict, hints.OTHER_CLASS: 1 - share, hints.VOTE: round(share)},
        )

    hits = dry.count("y") + calm.count("y") + windy.count("n")
    average = exact.mean([chance(dry, "y"), chance(calm, "y"), chance(windy, "n")])
    slips = {hints.UNWEIGHTED: average, hints.NOT_DIVIDED: hits}
    accuracy = Part(Fraction(hits, len(dry + calm + windy)), slips)
    return {"Saturday": day(70, 30), "Sunday": day(85, 20), "accuracy": accuracy}


def one_step(tree: Node, row: Sequence) -> str:
    return predict(tree | {side: as_leaf(tree[side]) for side in SIDES if side in tree}, row)


EXERCISES: Exercises = {
    "picnic_by_hand": ByHand(picnic()),
    "chance": Code(
        chance,
        lambda random, size: (inputs.labels(random, size), random.choice("ab")),
        [
            (hints.ODDS, lambda y, label: chance(y, label) / (1 - chance(y, label))),
            (hints.OTHER_CLASS, Around(chance, lambda chance, y, label: 1 - chance(y, label))),
            (hints.NOT_DIVIDED, lambda y, label: y.count(label)),
        ],
    ),
    "predict": Code(
        predict,
        lambda random, size: (inputs.tree(random, (size + 1) // 2), inputs.numbers(random, 2)),
        [
            (hints.STRICT, partial(predict, test=lt)),
            (hints.SWAPPED, partial(predict, yes="right")),
            (hints.AT_THE_ROOT, lambda tree, row: tree["label"]),
            ("you go down only one step. Keep going until you reach a leaf.", one_step),
        ],
        special=[(inputs.MEASURED_TREE, [0, 0, 0, x]) for x in (-2.5, 39.1234, 39.1235)],
        is_reused=True,
    ),
}
