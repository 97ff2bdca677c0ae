"""The best threshold, and the search for it over every feature."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.engine import (
    Around,
    ByHand,
    Code,
    Mistake,
    passed_to,
    worked,
)
from cartlib.course.exercises.exact import best_splits, cut, midpoints
from cartlib.course.exercises.lesson02 import weighted_gini_part
from cartlib.course.exercises.values import AnySuch, one_of


def observed(x: Sequence) -> list:
    return sorted(set(x))


def strictly(x: Sequence, y: Sequence, threshold: float) -> tuple[list, list]:
    return exact.part(y, [value < threshold for value in x])


def in_first_feature(search: Callable, X: Sequence, y: Sequence) -> list[tuple]:
    """The first, that is, which has a split."""
    varies = [len(set(x)) > 1 for x in zip(*X, strict=True)]
    return search([row[: varies.index(True) + 1] if any(varies) else [] for row in X], y)


def of_last_feature(scores: dict) -> list[tuple]:
    return exact.lowest({s: score for s, score in scores.items() if s[0] == max(scores)[0]})


def score_for_threshold(scores: dict) -> list[tuple]:
    never_beaten = AnySuch(None, lambda *_: True)  # Whatever the best score started as.
    return [(best[0], scores[best]) for best in exact.lowest(scores)] or [(None, never_beaten)]


def last_to_help(X: Sequence, y: Sequence) -> list[tuple]:
    """The best score starts at the node's impurity and stays there. Floats may admit a tie."""

    def keep(scores: dict) -> list:
        helps = [None, *(split for split in scores if scores[split] < exact.gini(y))][-1]
        return list(scores)[list(scores).index(helps) :] if helps else [(None, None), *scores]

    return best_splits(X, y, keep=keep)


def needing_a_gain(X: Sequence, y: Sequence) -> list[tuple]:
    """In floats a decrease of 0 can come out just above 0, so the split may still be made."""
    return best_splits(X, y) + ([(None, None)] if exact.gains_nothing(X, y) else [])


WRONG_MIDPOINTS: list[Mistake] = [
    (hints.OBSERVED, lambda x: observed(x)[:-1]),
    (hints.EMPTY_SIDE, observed),
    (hints.EMPTY_SIDE, lambda x: [*midpoints(x), max(x)]),
    (hints.REPEATS, lambda x: [(low + high) / 2 for low, high in pairwise(sorted(x))]),
    (hints.UNSORTED_X, lambda x: [(low + high) / 2 for low, high in pairwise(x)]),
    (hints.BRACKETS, exact.unbracketed_midpoints),
]
# Each lists every split that a search with that mistake could return.
WRONG_SEARCHES: list[Mistake] = [
    (hints.NEVER_BEST, lambda X, y: [(None, None)]),
    (hints.UNWEIGHTED, partial(best_splits, score=exact.unweighted)),
    (hints.BRACKETS, partial(best_splits, score=exact.unbracketed)),
    (hints.HIGHEST, partial(best_splits, keep=exact.highest)),
    (hints.FIRST_TRIED, partial(best_splits, keep=lambda scores: list(scores)[:1])),
    (hints.LAST_TRIED, partial(best_splits, keep=exact.last)),
    (hints.THE_SCORE, partial(best_splits, keep=score_for_threshold)),
    (hints.SORTED_ALONE, partial(best_splits, sides=lambda x, y, t: cut(sorted(x), y, t))),
    (hints.OF_THE_FEATURE, partial(best_splits, sides=lambda x, y, t: cut(x, x, t))),
    *passed_to(best_splits, "thresholds", WRONG_MIDPOINTS),
    (hints.STRICT, partial(best_splits, thresholds=observed, sides=strictly)),
    (hints.STRICT, partial(best_splits, thresholds=lambda x: observed(x)[1:], sides=strictly)),
    (hints.ZERO_GAIN, needing_a_gain),
    (hints.LAST_TRIED, last_to_help),
    (hints.ROUNDED_SCORES, partial(best_splits, keep=partial(exact.lowest, slack=0.01))),
]
WRONG_OVER_FEATURES: list[Mistake] = [
    (hints.EARLY_RETURN, Around(best_splits, lambda run, X, y: run([r[:1] for r in X], y))),
    (hints.EARLY_RETURN, Around(best_splits, in_first_feature)),
    (hints.RESTARTED, partial(best_splits, keep=of_last_feature)),
    (hints.FLOAT_FEATURE, lambda X, y: [(float(j), t) for j, t in best_splits(X, y)]),
]


def any_split(X: Sequence, y: Sequence, search: Callable = best_splits) -> Any:
    return one_of(search(X, y))


def any_threshold(x: Sequence, y: Sequence, search: Callable = best_splits) -> Any:
    return one_of([threshold for _, threshold in search([[value] for value in x], y)])


def draw_mixed_table(random: Random, size: int) -> tuple:
    """Never pure, because a grower does not ask for a split of rows that already agree."""
    return inputs.table(random, size + 1)[0], inputs.varied(random, size, "abc"[: 2 + size % 2])


def draw_column(random: Random, size: int) -> tuple:
    X, y = draw_mixed_table(random, size)
    return [row[0] for row in X], y


COLUMN, LABELS = [4, 1, 8, 2, 7, 2], "baabba"
SIX_ROWS = {
    "thresholds": worked(midpoints, WRONG_MIDPOINTS, COLUMN),
    "gini after x <= 7.5": weighted_gini_part(*cut(COLUMN, LABELS, 7.5)),
    "best threshold": best_splits([[x] for x in COLUMN], LABELS)[0][1],
}
SEARCH = Code(
    any_split,
    draw_mixed_table,
    passed_to(any_split, "search", WRONG_OVER_FEATURES + WRONG_SEARCHES),
    inputs.AWKWARD_TABLES,
    is_reused=True,
    ready_made="best_split|fit",
)
EXERCISES = {
    "thresholds_by_hand": ByHand(SIX_ROWS),
    "best_threshold": Code(
        any_threshold,
        draw_column,
        passed_to(any_threshold, "search", WRONG_SEARCHES),
        special=[([5, 5], ["a", "b"]), ([1, 1, 2, 2], list("abab"))],
        ready_made=SEARCH.ready_made,
    ),
    "best_split": SEARCH,
}
