"""Boosting for classes: log-odds, and a leaf's Newton step."""

from math import exp, log
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints
from cartlib.course.exercises.engine import ByHand, Code, Mistake
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn


def sigmoid(score: float) -> float:
    return 1 / (1 + exp(-score))


def newton_leaf(y: Any, p: Any) -> float:
    return (sum(y) - sum(p)) / sum(q * (1 - q) for q in p)


def draw_leaf(random: Random, size: int) -> tuple:
    return random.choices([0, 1], k=size), random.choices([0.2, 0.25, 0.5, 0.8], k=size)


def boosted_chance(start: float, rate: float, answers: list) -> float:
    return sigmoid(start + rate * sum(answers))


def draw_answers(random: Random, size: int) -> tuple:
    return random.randint(-1, 1), 0.5, random.choices([-2, -1, 1, 2], k=min(size, 3))


def sklearn_chances(X: list, y: list) -> list:
    settings: dict = {"n_estimators": 2, "learning_rate": 0.5, "max_depth": 1}
    model = fitted(X, y, "GradientBoostingClassifier", **settings)
    return model.predict_proba(X)[:, 1].tolist()


WRONG_LEAVES: list[Mistake] = [
    (hints.MEAN_RESIDUAL, lambda y, p: exact.mean(y) - exact.mean(p)),
    (hints.NO_CURVATURE, lambda y, p: sum(y) - sum(p)),
    (hints.WRONG_SIGN, lambda y, p: -newton_leaf(y, p)),
    (hints.MEAN_OVER_SUM, lambda y, p: newton_leaf(y, p) / len(y)),
    (hints.ROW_BY_ROW, lambda y, p: sum(map(newton_leaf, zip(y), zip(p)))),
    (hints.ROW_BY_ROW, lambda y, p: sum(map(newton_leaf, zip(y), zip(p))) / len(y)),
]
WRONG_CHANCES: list[Mistake] = [
    (hints.SIGMOID_EACH, lambda s, rate, a: sigmoid(s) + rate * sum(map(sigmoid, a))),
    (hints.SIGMOID_EARLY, lambda s, rate, a: sigmoid(s) + rate * sum(a)),
    (hints.STILL_LOG_ODDS, lambda s, rate, a: s + rate * sum(a)),
    (hints.NO_RATE, lambda s, rate, a: boosted_chance(s, 1, a)),
    (hints.NO_START, lambda s, rate, a: boosted_chance(0, rate, a)),
]
START, LEAF = log(2 / 3), newton_leaf([0, 0, 0], [0.4] * 3)
ONE_ROUND = {"start": START, "left leaf": LEAF, "probability": sigmoid(START + LEAF)}
EXERCISES = {
    "log_odds_by_hand": ByHand(ONE_ROUND),
    "newton_leaf": Code(newton_leaf, draw_leaf, WRONG_LEAVES),
    "boosted_chance": Code(boosted_chance, draw_answers, WRONG_CHANCES),
    "sklearn_chances": in_sklearn(sklearn_chances, lambda r, size: dataset(r, size, [0, 1])),
}
