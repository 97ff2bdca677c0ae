"""The loan table: scoring a split on a category, and choosing the best."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints, inputs, lesson02
from cartlib.course.exercises.engine import ByHand, Code, Mistake, passed_to
from cartlib.course.exercises.values import one_of

INCOME = ["low"] * 3 + ["middle"] * 3 + ["high"] * 2
APPROVED = ["no", "no", "yes", "yes", "yes", "yes", "yes", "no"]


def score_level(
    column: Sequence, y: Sequence, level: str, score: Callable = exact.after
) -> Any:
    return score(*exact.part(y, [value == level for value in column]))


def best_level(
    column: Sequence, y: Sequence, score: Callable = exact.after, keep: Callable = exact.lowest
) -> Any:
    return one_of(keep({a: score_level(column, y, a, score) for a in sorted(set(column))}))


def draw_split(random: Random, size: int) -> tuple:
    column, y = inputs.categories_and_labels(random, size)
    return column, y, random.choice(column)


APPLICANTS = {
    f"income = {level}": score_level(INCOME, APPROVED, level, lesson02.weighted_gini_part)
    for level in dict.fromkeys(INCOME)
}
APPLICANTS["best level"] = one_of(["middle", "income = middle"])
BITS = {
    "entropy": lesson02.entropy_part(APPROVED),
    "income = low": lesson02.gain_part([a == "low" for a in INCOME], APPROVED),
    "income = middle": lesson02.gain_part([a == "middle" for a in INCOME], APPROVED),
}
WRONG_SCORES: list[Mistake] = [
    *passed_to(score_level, "score", lesson02.WRONG_AFTERS),
    (hints.OF_THE_FEATURE, lambda column, y, level: score_level(column, column, level)),
]
WRONG_CHOICES: list[Mistake] = [
    (hints.HIGHEST, partial(best_level, keep=exact.highest)),
    (hints.LAST_TRIED, partial(best_level, keep=exact.last)),
    (hints.UNWEIGHTED, partial(best_level, score=exact.unweighted)),
]
EXERCISES = {
    "applicants_by_hand": ByHand(APPLICANTS),
    "bits_of_income": ByHand(BITS),
    "score_level": Code(score_level, draw_split, WRONG_SCORES, is_reused=True),
    "best_level": Code(best_level, inputs.categories_and_labels, WRONG_CHOICES),
}
