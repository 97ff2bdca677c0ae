"""ID3 and C4.5: information gain with many branches, and the gain ratio."""

from cartlib.by_hand import entropy
from cartlib.course.exercises import hints, inputs, lesson02
from cartlib.course.exercises.engine import ByHand, Code, Mistake, worked
from cartlib.course.exercises.lesson02 import WRONG_GAINS, information_gain
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def gain_ratio(column: list, y: list) -> float:
    return information_gain(column, y) / entropy(column)


def sklearn_entropies(X: list, y: list) -> list[float]:
    return fitted(X, y, criterion="entropy", max_depth=1).tree_.impurity.tolist()


WRONG_RATIOS: list[Mistake] = [
    (hints.LABEL_ENTROPY, lambda column, y: information_gain(column, y) / entropy(y)),
    (hints.ONLY_GAIN, information_gain),
    (hints.BY_BRANCHES, lambda column, y: information_gain(column, y) / len(set(column))),
    (hints.EQUAL_BRANCHES, lambda x, y: information_gain(x, y) / entropy([*set(x)])),
    (hints.SPLIT_ENTROPY, lambda column, y: entropy(column)),
]
COLOUR, EDIBLE = list("wwwwbbrr"), list("yyyyynyn")
MUSHROOMS = {
    "entropy": lesson02.entropy_part(EDIBLE),
    "gain of colour": lesson02.gain_part(COLOUR, EDIBLE),
    "ratio of colour": worked(gain_ratio, WRONG_RATIOS, COLOUR, EDIBLE),
    "ratio of ID": worked(gain_ratio, WRONG_RATIOS, range(len(EDIBLE)), EDIBLE),
}
EXERCISES = {
    "mushrooms_by_hand": ByHand(MUSHROOMS),
    "information_gain": Code(
        information_gain,
        inputs.categories_and_labels,
        [*WRONG_GAINS, (hints.NOTHING_SUBTRACTED, lambda column, y: entropy(y))],
        is_reused=True,
        ready_made="gain",
    ),
    "gain_ratio": Code(
        gain_ratio, inputs.categories_and_labels, WRONG_RATIOS, ready_made="ratio"
    ),
    "sklearn_entropies": in_sklearn(sklearn_entropies, dataset),
}
