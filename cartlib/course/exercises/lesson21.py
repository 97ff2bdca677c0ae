"""Gradient boosting: residuals, the learning rate and stopping early."""

from functools import partial
from random import Random

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def boosted(start: float, rate: float, answers: list) -> float:
    return start + rate * sum(answers)


def draw_answers(random: Random, size: int) -> tuple:
    return random.randint(1, 9), random.choice([0.25, 0.5]), inputs.numbers(random, size)


def best_round(errors: list, patience: int, resets: bool = True) -> int:
    best = waited = 0
    for n in range(1, len(errors)):
        if waited < patience and errors[n] < errors[best]:
            best, waited = n, 0 if resets else waited
        else:
            waited += 1
    return best + 1


def sklearn_boosting(X: list, y: list, rate: float) -> list:
    settings: dict = {"n_estimators": 3, "learning_rate": rate, "max_depth": 1}
    return fitted(X, y, "GradientBoostingRegressor", **settings).predict(X).tolist()


WRONG_SUMS: list[Mistake] = [
    (hints.NO_RATE, lambda start, rate, answers: boosted(start, 1, answers)),
    (hints.NO_START, lambda start, rate, answers: boosted(0, rate, answers)),
    (hints.AVERAGED, lambda start, rate, answers: boosted(start, rate, [exact.mean(answers)])),
    (hints.LAST_TREE, lambda start, rate, answers: boosted(start, rate, answers[-1:])),
    (hints.RATE_ON_START, lambda start, rate, answers: boosted(rate * start, rate, answers)),
]
ONE_ROUND = {"right leaf": 13 - 8, "prediction": 8 + 0.5 * 5, "residual": 16 - 10.5}
EXERCISES = {
    "boosting_by_hand": ByHand(ONE_ROUND),
    "best_round": Code(
        best_round,
        lambda random, size: (random.choices(range(1, 20), k=size), random.randint(1, 3)),
        [
            (hints.ROUND_ZERO, lambda errors, patience: best_round(errors, patience) - 1),
            (hints.NEVER_STOPS, lambda errors, patience: best_round(errors, len(errors))),
            (hints.NEVER_RESET, partial(best_round, resets=False)),
        ],
    ),
    "boosted": Code(boosted, draw_answers, WRONG_SUMS),
    "sklearn_boosting": in_sklearn(
        sklearn_boosting,
        lambda random, size: (*dataset(random, size, range(10)), random.choice([0.5, 1.0])),
    ),
}
