"""One problem for each student, such that neither copying nor guessing pays."""

from collections.abc import Callable
from itertools import chain
from random import Random

import numpy as np

from cartlib.commands.worksheet.problems import Answer, Problem
from cartlib.support.language import say

MOST_TRIES = 20


def most_passed(answers: list[Answer]) -> int:
    """The most boxes that one number passes, if it is typed into them all."""
    spans = [(x - each.tolerance, x + each.tolerance) for each in answers for x in each.right]
    lows, highs = np.sort(np.array(spans, float), axis=0).T
    return int(np.max(np.searchsorted(lows, lows, "right") - np.searchsorted(highs, lows)))


def deal(
    draw: Callable[[Random], Problem], chances: list[Random], is_quiz: bool
) -> list[Problem]:
    """Draw again if a problem has another's answers, or would make a quiz easy to guess."""
    dealt: list[Problem] = []
    taken: list[list[Answer]] = []

    def faults(problem: Problem) -> tuple[float, int]:
        boxes = list(chain(*taken, problem.answers))
        excess = most_passed(boxes) - max(1, len(boxes) / 10) if is_quiz else 0
        return max(excess, 0), taken.count(problem.answers)

    for chance in chances:
        tries = [draw(chance)]
        while any(faults(tries[-1])) and len(tries) < MOST_TRIES:
            tries.append(draw(chance))
        dealt.append(min(tries, key=faults))
        taken.append(dealt[-1].answers)
    return dealt


def shortcomings(dealt: list[list[Problem]], is_quiz: bool) -> list[str]:
    """A small table or class may leave too little to choose from."""
    boxes = [answer for problem in chain(*dealt) for answer in problem.answers]
    if not is_quiz or (n := most_passed(boxes)) <= max(1, len(boxes) / 10):
        return []
    note = (
        "One number passes {n} of the {all} boxes. More --students or --rows would vary them."
    )
    return [say(note, n=n, all=len(boxes))]
