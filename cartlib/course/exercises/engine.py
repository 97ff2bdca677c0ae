"""The two kinds of exercise, and how each reaches its verdict.

To write an exercise, add a `ByHand` or a `Code` to the `EXERCISES` of a module here whose name
starts with `lesson` or `capstone`. Put its words in the file of the same name in `words/`. Both
are found by their names. Every text there has an `en` and a `zh`:

    [hints]                 For the module's list of mistakes, as `hints.NO_RATE`.
    NO_RATE.en = "..."
    [boosted]               The exercise's name.
    first_step.en = "..."   This and the section are shown when no mistake is recognised.
    section = { lesson = "21", en = "Round 1", zh = "..." }
    needs = ["GradientBoostingRegressor", "max_depth=1", "learning_rate="]
    [[boosted.signs]]       Patterns for the error or wrong value (`gave`), and the `code` as
    gave = 'TypeError'      `ast.unparse` writes it. With `vague = true`, a last resort.
    en = "..."
    [[by_hand.slips]]       Wrong values on paper, by part.
    when = { residual = [6, "11/2"] }
    hint = "WRONG_SIGN"     A sign or a slip may name a hint, in place of its own words.

A `ByHand` takes the right value of each part, or `worked(...)` to reuse a function's mistakes.
List only mistakes in the idea. `suspicions.py` finds the rest for every exercise: Python's
errors, an unused argument, a complement or a sign, and any slip that one small edit repairs.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cached_property
from itertools import combinations, permutations
from random import Random
from typing import Any, NamedTuple

from cartlib.course.exercises import diagnosis, hints, source, suspicions
from cartlib.course.exercises.diagnosis import Around, Mistake, Trial, passed_to, with_pairs
from cartlib.course.exercises.hints import Guide, spoken, translated
from cartlib.course.exercises.resemblance import OF_A_SHARE, resemblance
from cartlib.course.exercises.running import Outcome, run
from cartlib.course.exercises.values import (
    TOLERANCE,
    is_number,
    kind,
    one_of,
    plain,
    same,
    show,
)
from cartlib.support.language import say, sentences

__all__ = ["Around", "ByHand", "Code", "Mistake", "passed_to", "worked"]  # For writing one.

LARGEST_SIZE = 12
NOT_WORKED_OUT = "Every answer is the same, so there is no working to give a hint about."
NOT_OWN = "cartlib's `{name}` does the work here. Write that part as the exercise asks."


class Status(Enum):
    PASSED = "Passed."
    NOT_ATTEMPTED = "Not attempted yet."
    FAILED = "Not right yet."


class Verdict(NamedTuple):
    status: Status
    detail: str
    mistake: str = ""  # A line for each. A lesson's hints stay in English until shown.

    def __str__(self) -> str:
        lines = map(translated, self.mistake.splitlines())
        named = [say("Likely mistake: {hint}", hint=line) for line in lines]
        return "\n".join([sentences(say(self.status.value), self.detail), *named])


@dataclass(frozen=True)
class Part:
    """One value worked on paper, and the values that common slips would give instead."""

    right: Any
    slips: dict[str, Any] = field(default_factory=dict)

    def read(self, given: Any) -> Any:
        """A number may be written as text, such as "3/8", "0,375" or "37.5%"."""
        if isinstance(given, list | tuple) and isinstance(self.right, list):
            return [Part(self.right[0]).read(item) for item in given]
        if isinstance(given, str) and is_number(self.right):
            text = given.replace(" ", "").replace(",", ".")
            with suppress(ValueError, ZeroDivisionError):
                number = Fraction(text) if "/" in text else float(text.removesuffix("%"))
                return plain(number / 100 if text.endswith("%") else number)
        return given.strip().lower() if isinstance(given, str) else given

    def slip_behind(self, given: Any, listed: list[tuple[str, Any]]) -> str:
        for slip, value in [*((s, self.read(v)) for s, v in listed), *self.slips.items()]:
            if same(value, given, TOLERANCE):
                return slip
        if kind(given) != kind(self.right):
            kinds = {"yours": kind(given), "right": kind(self.right)}
            return say("you gave {yours}, but this answer is {right}.", **kinds)
        if isinstance(self.right, list):
            return list_slip(self.right, given)
        return number_slip(self.right, given) if is_number(self.right) else ""


def worked(right: Callable, wrong: Sequence[Mistake], *arguments: Any) -> Part:
    """A part whose slips are the mistakes of the matching function."""
    part = Part(right(*arguments))
    for slip, function in with_pairs(wrong):
        with suppress(ZeroDivisionError):
            # Two mistakes can give one value. The likelier comes first, and keeps it.
            value = function(*arguments)
            if not any(same(v, value, TOLERANCE) for v in [part.right, *part.slips.values()]):
                known = [part.slips[slip]] if slip in part.slips else []
                part.slips[slip] = one_of([*known, value])
    return part


def number_slip(right: float, given: float) -> str:
    if 0 < right < 1 and same(right, given / 100, TOLERANCE):
        return hints.PERCENTAGE
    # Small whole numbers are half or twice one another by chance.
    if right % 1 and (hint := resemblance([(right, given)], OF_A_SHARE, TOLERANCE)):
        return hint
    # Two decimal places or, for a large answer, three figures.
    is_near = same(right, given, max(0.0051, abs(right) / 1000))
    return hints.ROUNDED_TOO_FAR if isinstance(given, float) and is_near else ""


def list_slip(right: list, given: Sequence) -> str:
    if any(isinstance(item, list | tuple) for item in given):
        return say("you gave lists inside a list, but this answer is one plain list.")
    if len(given) > len(right):
        return say("your list has too many items.")
    if len(given) < len(right):
        return say("your list has too few items.")
    if any(same(right, order, TOLERANCE) for order in permutations(given)):
        return hints.WRONG_ORDER
    return ""


class ByHand:
    """A dictionary of values. The right ones are the solution, so they are never shown."""

    def __init__(self, key: dict[str, Any]) -> None:
        self.parts = {name: v if isinstance(v, Part) else Part(v) for name, v in key.items()}

    def judge(self, answer: Any, guide: Guide) -> Verdict:
        if answer is ... or answer is None:
            answer = dict.fromkeys(self.parts, ...)
        if not isinstance(answer, dict) or not answer.keys() >= self.parts.keys():
            detail = say("Give a dictionary with the keys {keys}.", keys=list(self.parts))
            return Verdict(Status.FAILED, detail)
        blank = [key for key in self.parts if answer[key] is ...]
        given = {k: p.read(plain(answer[k])) for k, p in self.parts.items() if k not in blank}
        if wrong := [k for k in given if not same(self.parts[k].right, given[k], TOLERANCE)]:
            again = "Look again at {key!r}: it is not {value}."
            lines = [say(again, key=key, value=show(given[key])) for key in wrong]
            if len(given) > 1 and all(value == given[wrong[0]] for value in given.values()):
                return Verdict(Status.FAILED, "\n".join([*lines, say(NOT_WORKED_OUT)]))
            slips = dict.fromkeys(self.slips_behind({key: given[key] for key in wrong}, guide))
            return Verdict(Status.FAILED, "\n".join(lines), "\n".join(filter(None, slips)))
        if not given:
            return Verdict(Status.NOT_ATTEMPTED, say("Replace each ... with your answer."))
        if blank:
            detail = say("Still to do: {keys}. The rest is right.", keys=str(blank)[1:-1])
            return Verdict(Status.NOT_ATTEMPTED, detail)
        return Verdict(Status.PASSED, say("All {n} answers are right.", n=len(given)))

    def slips_behind(self, wrong: dict[str, Any], guide: Guide) -> Iterator[str]:
        for a, b in combinations(wrong, 2):
            if same(
                [self.parts[a].right, self.parts[b].right], [wrong[b], wrong[a]], TOLERANCE
            ):
                yield say("you swapped {a!r} and {b!r}.", a=a, b=b)
                return
        for key, given in wrong.items():
            slips = guide.get("slips", [])
            listed = [(spoken(s), value) for s in slips for value in s["when"].get(key, [])]
            yield self.parts[key].slip_behind(given, listed)


@dataclass(frozen=True)
class Code:
    """A function, compared on generated inputs with a right one and with some wrong ones."""

    right: Callable
    draw: Callable[[Random, int], tuple]  # Makes the arguments for one call, of a given size.
    mistakes: Sequence[Mistake] = ()
    special: Sequence[tuple] = ()  # Arguments that chance might never draw.
    is_reused: bool = False  # Whether a later answer calls this one.
    ready_made: str = ""  # A pattern for cartlib's functions that would be the whole answer.
    draws_per_size: int = 12

    @cached_property
    def cases(self) -> list[tuple[tuple, Any]]:
        """Each call's arguments and expected value, smallest first, the same every time."""
        random, sizes = Random(0), range(1, LARGEST_SIZE + 1)
        drawn = [self.draw(random, size) for size in sizes for _ in range(self.draws_per_size)]
        distinct = {repr(arguments): arguments for arguments in [*drawn, *self.special]}
        in_order = sorted(distinct, key=lambda text: (text.count(","), len(text), text))
        return [(distinct[text], self.right(*distinct[text])) for text in in_order]

    def judge(self, function: Any, guide: Guide) -> Verdict:
        if function is ... or function is None:
            return Verdict(Status.NOT_ATTEMPTED, say("Replace the ... with your function."))
        if not callable(function):
            detail = say("Give the function itself, with no brackets after its name.")
            return Verdict(Status.FAILED, detail)
        trials = []
        for arguments, expected in self.cases:
            trials.append(Trial(arguments, expected, outcome := run(function, arguments)))
            if outcome.value is ... and not source.is_half_done(function):
                detail = say(
                    "Replace the ... with your code, here or in an answer that it uses."
                )
                return Verdict(Status.NOT_ATTEMPTED, detail)
            if outcome.endless or outcome.value is ...:  # Once is enough.
                detail = self.report(*trials[-1])
                return Verdict(Status.FAILED, detail, outcome.endless or hints.STILL_DOTS)
        return self.verdict_on(function, trials, guide)

    def verdict_on(self, function: Callable, trials: list[Trial], guide: Guide) -> Verdict:
        for trial in trials:
            if not trial.gave(trial.expected):
                detail = self.report(*trial)
                if diagnosis.is_constant(trials) and not source.works_something_out(function):
                    return Verdict(Status.FAILED, f"{detail}\n{say(NOT_WORKED_OUT)}")
                named = suspicions.mistakes_behind(function, trials, self.mistakes, guide)
                return Verdict(Status.FAILED, detail, named)
            if self.is_reused and trial.outcome.hazard:
                spoilt = Outcome(trouble=say("the same, but it could spoil a later answer"))
                detail = self.report(trial.arguments, trial.expected, spoilt)
                return Verdict(Status.FAILED, detail, trial.outcome.hazard)
        for name in sorted({name for trial in trials for name in trial.outcome.borrowed}):
            if self.ready_made and re.search(self.ready_made, name):
                return Verdict(Status.FAILED, say(NOT_OWN, name=name))
        return Verdict(Status.PASSED, say("Right on all {n} inputs.", n=len(self.cases)))

    def report(self, arguments: tuple, expected: Any, outcome: Outcome) -> str:
        names = inspect.signature(self.right).parameters
        rows = [(f"{n} = ", show(value)) for n, value in zip(names, arguments, strict=False)]
        rows.append((say("expected: "), show(expected)))
        rows.append((say("yours:    "), outcome.trouble or show(outcome.value)))
        lines = [say("This is the smallest input we tried that goes wrong:")]
        for label, text in rows:
            lines.append(f"    {label}" + text.replace("\n", "\n    " + " " * len(label)))
        return "\n".join(lines)
