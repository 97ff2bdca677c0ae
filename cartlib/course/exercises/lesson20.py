"""AdaBoost: vote weights, and the weights of the rows."""

from math import exp, log
from operator import mul
from random import Random

from cartlib.course.exercises import hints
from cartlib.course.exercises.engine import ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def multiplied(weights: list, wrong: list, alpha: float) -> list[float]:
    return [w * exp(alpha if bad else -alpha) for w, bad in zip(weights, wrong, strict=True)]


def new_weights(weights: list, wrong: list, alpha: float) -> list[float]:
    raw = multiplied(weights, wrong, alpha)
    return [weight / sum(raw) for weight in raw]


def weighted_vote(alphas: list, answers: list) -> int:
    return 1 if sum(a * answer for a, answer in zip(alphas, answers, strict=True)) > 0 else -1


def draw_votes(random: Random, size: int) -> tuple:
    n = 1 + size // 3
    return [k / 4 for k in random.choices(range(1, 9), k=n)], random.choices([-1, 1], k=n)


def draw_round(random: Random, size: int) -> tuple:
    parts = random.choices(range(1, 4), k=2 + size // 3)
    wrong = random.choices([True, False], k=len(parts))
    return [part / sum(parts) for part in parts], wrong, random.choice([0.25, 0.5, 1])


def sklearn_adaboost(X: list, y: list, rounds: int) -> list:
    return fitted(X, y, "AdaBoostClassifier", n_estimators=rounds).predict(X).tolist()


WRONG_WEIGHTS: list[Mistake] = [
    (hints.NOT_RESCALED, multiplied),
    (hints.BACKWARDS, lambda weights, wrong, alpha: new_weights(weights, wrong, -alpha)),
]
TEN_ROWS = {"alpha": log(0.8 / 0.2) / 2, "weight": 0.2 / 0.8, "next error": 3 * 0.05 / 0.8}
EXERCISES = {
    "adaboost_by_hand": ByHand(TEN_ROWS),
    "weighted_vote": Code(
        weighted_vote,
        draw_votes,
        [
            (hints.EQUAL_VOTES, lambda _, answers: weighted_vote([1] * len(answers), answers)),
            (hints.THE_TOTAL, lambda alphas, answers: sum(map(mul, alphas, answers))),
            (hints.LOUDEST, lambda alphas, answers: answers[alphas.index(max(alphas))]),
        ],
    ),
    "new_weights": Code(new_weights, draw_round, WRONG_WEIGHTS),
    "sklearn_adaboost": in_sklearn(
        sklearn_adaboost,
        lambda random, size: (*dataset(random, size), random.randint(1, 3)),
    ),
}
