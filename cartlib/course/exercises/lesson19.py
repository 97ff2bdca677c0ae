"""Bagging and random forests."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from random import Random

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import ByHand, Code, Mistake, worked
from cartlib.course.exercises.sklearn_trees import fitted, in_sklearn
from cartlib.course.exercises.values import one_of


def vote_each(ballots: Sequence[Sequence]) -> list:
    return [one_of(exact.commonest(votes)) for votes in ballots]


def draw_predictions(random: Random, size: int) -> tuple:
    return ([inputs.labels(random, 1 + size // 4) for _ in range(random.randint(1, 5))],)


def oob_prediction(row: int, samples: list, answers: list, saw: bool = False) -> Fraction:
    pairs = zip(samples, answers, strict=True)
    return exact.mean([answer for sample, answer in pairs if (row in sample) == saw])


def draw_samples(random: Random, size: int) -> tuple:
    """At least one tree saw the row, and at least one did not."""
    row, *others = random.sample(range(3), 3)
    samples = [random.choices(range(3), k=3) for _ in range(size // 3)]
    samples += [random.choices(others, k=3), [row, *random.choices(others, k=2)]]
    return row, random.sample(samples, len(samples)), random.sample(range(20), len(samples))


def sklearn_forest(X: list, y: list, n_trees: int) -> list:
    forest = fitted(X, y, "RandomForestRegressor", n_estimators=n_trees, max_features=1)
    return forest.predict(X).tolist()


WRONG_VOTERS: list[Mistake] = [
    (hints.IN_BAG, partial(oob_prediction, saw=True)),
    (hints.EVERY_TREE, lambda row, samples, answers: exact.mean(answers)),
]
FOUR_SAMPLES = [[0, 0, 1, 3], [1, 2, 2, 3], [0, 1, 1, 1], [0, 2, 3, 3]]
FOUR_ROWS = {
    "left out": (3 / 4) ** 4,
    "prediction": worked(oob_prediction, WRONG_VOTERS, 2, FOUR_SAMPLES, [10, 15, 12, 17]),
}
EXERCISES = {
    "bagging_by_hand": ByHand(FOUR_ROWS),
    "bagged_vote": Code(
        lambda predictions: vote_each(list(zip(*predictions, strict=True))),
        draw_predictions,
        [
            (hints.VOTE_WITHIN_TREE, vote_each),
            (hints.FIRST_TREE, lambda predictions: predictions[0]),
            (hints.BY_ALPHABET, lambda trees: [max(row) for row in zip(*trees, strict=True)]),
            (hints.ONE_VOTE, lambda trees: vote_each([sum(trees, [])])[0]),
        ],
    ),
    "oob_prediction": Code(oob_prediction, draw_samples, WRONG_VOTERS),
    "sklearn_forest": in_sklearn(
        sklearn_forest,
        lambda random, n: (inputs.table(random, n + 3, 2)[0], inputs.numbers(random, n + 3), 3),
    ),
}
