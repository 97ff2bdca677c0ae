"""Many nodes' rules as arrays, so that each row can be asked its own at the same time."""

from dataclasses import replace
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from cartlib.general.categorical import Subsets
from cartlib.general.missing import Surrogate
from cartlib.general.search import threshold_between
from cartlib.support.rules import UNKNOWN, Rule, quick_midpoint
from cartlib.support.table import Array

CATEGORIES = 2**32  # The room that a key leaves for the categories of one feature.
NO_KEYS = np.empty(0, dtype=np.int64)


class Questions(NamedTuple):
    """The first five have a line for each node: its split, then its surrogates, best first."""

    feature: Array
    low: Array  # The threshold is midway between this...
    high: Array  # ...and this. Both are NaN for categories.
    flipped: Array
    agreement: Array  # 0 where the node has run out of surrogates.
    keys: Array = NO_KEYS  # The categories that the nodes know, in order: see `first_key`.
    sides: Array = NO_KEYS  # The child that each of those leads to.


def only_splits(feature: Array, low: Array, high: Array) -> Questions:
    """Questions with no surrogates."""
    never = np.zeros((len(feature), 1), dtype=bool)
    return Questions(feature[:, None], low[:, None], high[:, None], never, never)


def first_key(line: Array | int, feature: Array | int, n_features: int) -> Array:
    """Add a category's number to this, and one number names the node, feature and category."""
    return np.multiply(line * n_features + feature, CATEGORIES, dtype=np.int64)


def stack_questions(parts: list[Questions], n_features: int) -> Questions:
    """The lines of all these, one part after another."""
    parts = parts or [only_splits(NO_KEYS, NO_KEYS, NO_KEYS)]
    whole = Questions(*map(np.concatenate, zip(*parts, strict=True)))
    if not len(whole.keys):
        return whole
    n_lines, n_keys = np.array([(len(part.feature), len(part.keys)) for part in parts]).T
    lines_before = (n_lines.cumsum() - n_lines).repeat(n_keys)
    return whole._replace(keys=whole.keys + first_key(lines_before, 0, n_features))


def filled_in(
    questions: Questions, lines: Array, part: Questions, start: int, n_features: int
) -> Questions:
    """Write a part's lines into these lines, from the column `start` on."""
    for whole, some in zip(questions[:5], part[:5], strict=True):
        whole[lines, start : start + some.shape[1]] = some
    line, rest = np.divmod(part.keys, first_key(1, 0, n_features))
    keys = np.append(questions.keys, first_key(lines[line], 0, n_features) + rest)
    order = keys.argsort(kind="stable")
    sides = np.append(questions.sides, part.sides)
    return questions._replace(keys=keys[order], sides=sides[order])


def is_above(values: Array, low: Array, high: Array) -> Array:
    """`value > midpoint(low, high)`. That is slow, so it is worked only for a close call."""
    above = values > low
    between = (above & (values < high)).nonzero()[0]
    if len(between):
        values, low, high = values[between], low[between], high[between]
        past = values / 2 - low / 4 - high / 4  # Halved, so that nothing overflows.
        above[between] = past > 0
        close = abs(past) <= 4 * np.spacing(np.maximum(-low, high))
        exact = map(quick_midpoint, low[close].tolist(), high[close].tolist())
        above[between[close]] = values[close] > list(exact)
    return above


def ask(questions: Questions, X: Array, rows: Array, places: Array) -> Array:
    """Each row's answer to the question at its own place in the arrays."""
    feature, low = questions.feature.take(places), questions.low.take(places)
    values = X[rows, feature]
    above = is_above(values, low, questions.high.take(places))
    is_known, is_category = values == values, low != low  # Only NaN differs from itself.
    answers = np.where(is_known & ~is_category, above ^ questions.flipped.take(places), UNKNOWN)
    if len(questions.keys):
        asked = (is_known & is_category).nonzero()[0]
        lines = places[asked] // questions.feature.shape[1]
        keys = first_key(lines, feature[asked], X.shape[1]) + values[asked].astype(np.int64)
        found = questions.keys[:-1].searchsorted(keys)
        is_seen = questions.keys[found] == keys
        answers[asked] = np.where(is_seen, questions.sides[found], UNKNOWN)
    return answers


def ask_surrogates(questions: Questions, X: Array, rows: Array, lines: Array) -> Array:
    """Each row's answer to the first of its node's surrogates that it can answer."""
    width = questions.feature.shape[1]
    places = lines[:, None] * width + np.arange(1, width)
    answers = ask(questions, X, rows.repeat(width - 1), places.ravel()).reshape(places.shape)
    return answers[np.arange(len(rows)), (answers != UNKNOWN).argmax(axis=1)]


def make_rules(questions: Questions, lines: Array, n_features: int) -> list[Rule]:
    """These lines as the rules that the general grower makes."""
    feature, low, high, flipped, agreement = (part[lines] for part in questions[:5])
    first = first_key(lines[:, None], feature, n_features)
    starts, stops = questions.keys.searchsorted([first, first + CATEGORIES])
    categories, goes_right = (questions.keys % CATEGORIES).tolist(), questions.sides.tolist()

    def rule(feature: int, low: float, high: float, start: int, stop: int) -> Rule:
        if start == stop:
            return threshold_between(feature, low, high)
        right = frozenset(compress(categories[start:stop], goes_right[start:stop]))
        return Subsets(feature, (frozenset(categories[start:stop]) - right, right))

    parts = feature, low, high, starts, stops
    rules = list(map(rule, *(part[:, 0].tolist() for part in parts)))
    for i in np.flatnonzero(agreement[:, 1:2]).tolist():
        out_of, *agreements = filter(None, agreement[i].tolist())
        backups = map(rule, *(part[i, 1 : len(agreements) + 1].tolist() for part in parts))
        found = map(Surrogate, backups, flipped[i, 1:].tolist(), agreements, repeat(out_of))
        rules[i] = replace(rules[i], surrogates=tuple(found))
    return rules
