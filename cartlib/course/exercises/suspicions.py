"""Everything that we look for in a wrong function, and in what order."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from cartlib.course.exercises import diagnosis, hints, source
from cartlib.course.exercises.diagnosis import Mistake, Trial, is_constant, known_mistake
from cartlib.course.exercises.hints import COMMON, Guide, first_sign
from cartlib.course.exercises.repair import repair
from cartlib.course.exercises.resemblance import OF_AN_ANSWER, resemblance
from cartlib.course.exercises.running import run
from cartlib.course.exercises.values import AnySuch, Index, inside, kind, show
from cartlib.support.language import say

OTHER_KIND = "your function returns {yours}, not {right}."
OTHER_KIND_INSIDE = "each item in your answer is {yours}, and should be {right}."
ITEM_OF = "you return one of the items of `{name}`, which is not what the exercise asks for."
LEFT_AT_DEFAULT = "you left `{name}` at its default. Pass `{setting}` when you make the model."
SECONDS_PER_EDIT = 10  # Shared among the inputs, so that an edit that loops is soon stopped.


def settings_missed(code: str, needs: Sequence[str]) -> Iterator[str]:
    """Which of scikit-learn's classes, and of their settings, the code does not have."""
    if not re.search(r"(Classifier|Regressor)\(", code):
        return  # The model is made elsewhere, where we cannot see its settings.
    for need in needs:
        name, is_setting, value = need.partition("=")
        given = re.findall(rf"\b{name}=(-?[\d.]+|'\w*'|None)", code)
        if name not in code and is_setting:
            yield say(LEFT_AT_DEFAULT, name=name, setting=need if value else f"{need}...")
        elif name not in code:
            yield say("you do not use `{name}`, which the exercise asks for.", name=name)
        elif value and given and value not in given:
            wrong = f"{name}={given[0]}"
            yield say("`{old}` should be `{new}`.", old=wrong, new=need)


def missing_imports(gave: str) -> Iterator[str]:
    for name in re.findall(r"NameError: name '(\w+)'", gave)[:1]:
        for line in (line for line in COMMON["imports"] if line.endswith(f" {name}")):
            yield say("`{name}` is not imported. Add `{line}`.", name=name, line=line)


def holds(argument: Any, value: Any) -> bool:
    return isinstance(argument, list) and value in argument


def is_position(trial: Trial) -> bool:
    """Whether the answer is the index of the right one, in one of the arguments."""
    lists = [argument for argument in trial.arguments if holds(argument, trial.expected)]
    return any(trial.gave(Index(items.index(trial.expected))) for items in lists)


def wrong_kind(trials: list[Trial]) -> str:
    """Of the answer itself, or else of what is in it."""
    for parts, phrase in [(lambda value: [value], OTHER_KIND), (inside, OTHER_KIND_INSIDE)]:
        wanted = {kind(part) for t in trials for part in parts(t.expected)} - {kind(None)}
        given = {kind(part) for t in trials for part in parts(t.outcome.value)} - {kind(None)}
        if len(given) == 1 and wanted and not given & wanted:
            return say(phrase, yours=min(given), right=min(wanted))
    return ""


def general_mistake(function: Callable, trials: list[Trial]) -> str:
    """What can be said of a function's answers, whatever the exercise."""
    if any(map(source.leaves_a_loop_at_once, source.with_helpers(function))):
        return hints.RETURN_IN_LOOP
    whole = all(t.gave(t.expected, 1) and type(t.outcome.value) is int for t in trials)
    if whole and any(type(t.expected) is Fraction for t in trials):
        return hints.WHOLE_NUMBERS
    if len(trials) < 4:  # Too few to show a pattern.
        return ""
    if sum(map(is_position, trials)) > 0.8 * len(trials):  # Ties may go wrong as well.
        return hints.POSITION
    columns = zip(*(trial.arguments for trial in trials), strict=True)
    for name, lists in zip(source.arguments(function), columns, strict=False):
        are_given = all(map(holds, lists, (trial.outcome.value for trial in trials)))
        if are_given and not all(map(holds, lists, (trial.expected for trial in trials))):
            return say(ITEM_OF, name=name)
    pairs = [
        (t.expected, t.outcome.value) for t in trials if not isinstance(t.expected, AnySuch)
    ]
    return wrong_kind(trials) or (resemblance(pairs, OF_AN_ANSWER) if len(pairs) > 3 else "")


def in_the_answers(
    function: Callable, trials: list[Trial], known: Sequence[Mistake]
) -> list[str]:
    """One mistake may stop the function on some inputs, and another spoil the other answers."""
    finished = [trial for trial in trials if not trial.outcome.trouble]
    answered = [trial for trial in finished if not trial.lacks_a_value()]
    found = [hints.SOMETIMES_NONE] if 0 < len(answered) < len(finished) else []
    if not all(trial.gave(trial.expected) for trial in answered):
        is_enough = len(trials) / 4 < len(answered) < len(trials)
        rest = is_enough and known_mistake(known, answered)
        found.append(rest or general_mistake(function, answered))
    return found


def suspicions(
    function: Callable, trials: list[Trial], known: Sequence[Mistake], guide: Guide
) -> Iterator[list[str]]:
    """Groups of hints, the surest first. The first to say anything is the diagnosis."""
    trials = sorted(trials, key=lambda trial: trial.gave(trial.expected))
    troubles = [trial.outcome.trouble for trial in trials if trial.outcome.trouble]
    code, gave = source.text(function), [*troubles, show(trials[0].outcome.value)][0]
    own, common = guide.get("signs", []), COMMON["signs"]

    def is_right(edited: Callable) -> bool:
        limit = SECONDS_PER_EDIT / len(trials)
        again = (t._replace(outcome=run(edited, t.arguments, limit)) for t in trials)
        return all(trial.gave(trial.expected) for trial in again)

    gives_none = not troubles and all(trial.outcome.value is None for trial in trials)
    if gives_none and ("print(" in code or "return " not in code):
        yield [hints.NO_RETURN]
    if any(map(source.has_no_base_case, source.with_helpers(function))):
        yield [hints.NO_BASE_CASE]
    yield [*missing_imports(gave)]
    yield [first_sign(own, gave, code)]
    yield [known_mistake(known, trials)]
    sure = [first_sign(common, gave, code), *settings_missed(code, guide.get("needs", []))]
    given = source.arguments(function)[: len(trials[0].arguments)]
    if unused := [name for name in given if name not in source.names_in(function)]:
        sure.append(say("your function never uses `{name}`.", name="`, `".join(unused)))
        sure.append(wrong_kind(trials))
    yield sure
    yield [*in_the_answers(function, trials, known), repair(function, is_right)]
    yield [] if is_constant(trials) else [diagnosis.mistake_and_change(known, trials)]
    yield [first_sign(own + common, gave, code, vague=True)]
    yield [hints.CONSTANT] if is_constant(trials) else []


def mistakes_behind(*evidence: Any) -> str:
    """A line for each mistake that we can name, given what `suspicions` takes."""
    found = next(filter(any, suspicions(*evidence)), [])
    return "\n".join(dict.fromkeys(filter(None, found)))
