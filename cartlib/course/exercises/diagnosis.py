"""Naming the mistake behind a wrong function, from what it did on every input."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

from cartlib.course.exercises import hints
from cartlib.course.exercises.resemblance import OF_EACH_NUMBER
from cartlib.course.exercises.running import Outcome
from cartlib.course.exercises.values import EXACT, inside, is_number, same

Mistake = tuple[str, Callable]  # What we say, and a function that makes this mistake.


class Trial(NamedTuple):
    arguments: tuple
    expected: Any
    outcome: Outcome

    def gave(self, value: Any, tolerance: float = EXACT) -> bool:
        return not self.outcome.trouble and same(value, self.outcome.value, tolerance)

    def lacks_a_value(self) -> bool:
        """Whether None stands for the answer, or for part of a tree."""
        value = self.outcome.value
        is_lacking = value is None or isinstance(value, dict) and None in inside(value)
        return is_lacking and not self.gave(self.expected)


@dataclass
class Around:
    """A mistake made before or after the main work, which `change` is given to call."""

    work: Callable
    change: Callable

    def __call__(self, *arguments: Any) -> Any:
        return self.change(self.work, *arguments)


def with_pairs(mistakes: Sequence[Mistake]) -> Iterator[Mistake]:
    """Each mistake alone, and then every two that one function can make at once."""
    yield from mistakes
    for (first, a), (second, b) in combinations(mistakes, 2):
        both = first if first == second else f"{first}\n{second}"
        if isinstance(a, Around):
            yield both, Around(b, a.change)
        if isinstance(b, Around):
            yield both, Around(a, b.change)
        if isinstance(a, partial) and isinstance(b, partial) and [*a.keywords] != [*b.keywords]:
            yield both, partial(a, **b.keywords)


def passed_to(function: Callable, keyword: str, mistakes: Sequence[Mistake]) -> list[Mistake]:
    """The mistakes that a function makes when its helper, `keyword`, makes these."""
    pairs = with_pairs(mistakes)
    return [(hint, partial(function, **{keyword: wrong})) for hint, wrong in pairs]


def imitates(wrong: Callable, trials: list[Trial], tolerance: float) -> bool:
    """Whether it behaves as the learner's function did. The first trial is one that failed."""
    for trial in trials:
        try:
            if not trial.gave(wrong(*trial.arguments), tolerance):
                return False
        except (ArithmeticError, LookupError, TypeError, ValueError):
            if trial is trials[0]:  # On the others, having no answer tells us nothing.
                return False
    return True


def known_mistake(mistakes: Sequence[Mistake], trials: list[Trial]) -> str:
    """The first mistake or pair that explains every trial, perhaps with rounding as well."""
    trials = sorted(trials, key=lambda trial: trial.gave(trial.expected))
    if not trials or trials[0].gave(trials[0].expected):
        return ""
    # Rounding to one place moves an answer by 0.05, but that is no small slip in tiny answers.
    numbers = filter(is_number, inside([trial.expected for trial in trials]))
    near = min(0.051, max(numbers, default=0) / 10)
    for mistake, wrong in with_pairs(mistakes):
        if imitates(wrong, trials, EXACT):
            return mistake
    if all(trial.gave(trial.expected, near) for trial in trials):
        return hints.ROUNDED
    rounding = (text for text, wrong in with_pairs(mistakes) if imitates(wrong, trials, near))
    return next((f"{text}\n{hints.ROUNDED}" for text in rounding), "")


def mistake_and_change(mistakes: Sequence[Mistake], trials: list[Trial]) -> str:
    """A known mistake with another on top, such as a `- 1` that was meant to repair it."""
    for (first, wrong), (second, change) in product(mistakes, OF_EACH_NUMBER):
        if imitates(Around(wrong, lambda f, *given, c=change: c(f(*given))), trials, EXACT):
            return f"{first}\n{second}"
    return ""


def is_constant(trials: list[Trial]) -> bool:
    first = trials[0].outcome.value
    return first is not None and all(trial.outcome.value == first for trial in trials)
