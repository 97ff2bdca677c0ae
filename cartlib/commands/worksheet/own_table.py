"""`cartlib worksheet --table`: the rows and features that each student gets."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from math import floor, log10
from random import Random
from statistics import median_low
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from cartlib.commands.table_arguments import print_notes, read_problem
from cartlib.commands.worksheet.dealing import deal
from cartlib.commands.worksheet.problems import Problem, split_problem
from cartlib.models.estimators import CARTClassifier, CARTRegressor
from cartlib.spreadsheet.reading import find_names
from cartlib.support.language import listed, say
from cartlib.support.wording import exactly
from cartlib.working.steps import Working, shortlist, show_working

MOST_ROWS, MOST_FEATURES = 30, 8  # A book's table is set whole, and a longer one is sampled.
SAMPLE_ROWS, SAMPLE_FEATURES = {"split": 12, "regression": 8}, 4
TRIAL_DRAWS, MOST_DRAWS = 60, 5000


def own_problems(
    arguments: Namespace, chances: list[Random], is_quiz: bool
) -> dict[str, list[Problem]]:
    """Each student's problem, under the name of the invented one whose place it takes."""
    X, y, kind, criterion = read(arguments)
    n_rows, depth = min(len(X), arguments.rows or len(X)), arguments.max_depth
    if not arguments.rows and (n_rows > MOST_ROWS or is_quiz and len(chances) > 1):
        n_rows = min(SAMPLE_ROWS[kind], max(2, n_rows * 4 // 5))
    X = X[few_features(X, y, kind, n_rows, arguments)]
    if not (is_whole := n_rows == len(X)):
        if n_rows <= len(complete := X.dropna()) < len(X):
            n = len(X) - len(complete)
            print_notes([say("Left out the rows with missing values ({n:,}).", n=n)])
            X, y = complete, y[complete.index]
        note = "Each student gets {n} of the {all:,} rows (see --rows)."
        print_notes([say(note, n=n_rows, all=len(X))])
        if kind == "regression":
            y, depth = rounded(y), depth or 2  # A whole tree would have a leaf for each row.
    options = {"multiway": arguments.multiway, "max_depth": 1 if is_quiz else depth}
    draw = alike(X, y, n_rows, criterion, options)
    problems = deal(draw, chances[:1] if is_whole else chances, is_quiz)
    return {kind: problems * len(chances) if is_whole else problems}


def read(arguments: Namespace) -> tuple[pd.DataFrame, pd.Series, str, str]:
    """The features, the target, the kind of problem that they make, and its criterion."""
    if arguments.criterion == "squared_error":
        arguments.task = "regression"
    table, criterion = read_problem(arguments), arguments.criterion
    kind, usual = ("regression", "squared_error") if table.is_regression else ("split", "gini")
    if table.is_regression and criterion not in (None, usual):
        raise ValueError(say(
            "--criterion {criterion} needs classes, but {target!r} holds numbers. If they are "
            "labels, add --task classification.", criterion=criterion, target=table.y.name,
        ))  # fmt: skip
    if arguments.problems and kind not in arguments.problems:
        message = "This table makes the problem {kind!r}: add it to --problems."
        raise ValueError(say(message, kind=kind))
    return table.X, table.y, kind, criterion or usual


def rounded(y: pd.Series) -> pd.Series:
    """To three figures of its spread, since nobody wants to square 16884.924."""
    places = 2 - floor(log10((y - y.median()).abs().median() or y.std() or 1))
    if ((short := y.round(places)) != y).any():
        step = exactly(10.0**-places)
        print_notes([say("Rounded {name!r} to the nearest {step}.", name=y.name, step=step)])
    unit = 1000 ** -(places // 3)  # Large numbers are given in thousands, or in millions.
    return (short / unit).rename(f"{y.name}/{unit}") if unit > 1 else short


def n_candidates(column: pd.Series, multiway: bool) -> int:
    n = max(column.nunique() - 1, 0)
    return n if is_numeric_dtype(column) else min(n, 1) if multiway else 2**n - 1


def few_features(
    X: pd.DataFrame, y: pd.Series, kind: str, n_rows: int, arguments: Namespace
) -> list[str]:
    """Those to --keep, then the most useful, until a sample has about a candidate a row."""
    samples = [X.sample(n_rows, random_state=n) for n in range(9)]
    work = {x: median_low(n_candidates(s[x], arguments.multiway) for s in samples) for x in X}
    model = (CARTClassifier if kind == "split" else CARTRegressor)(max_depth=4).fit(X, y)
    ranked = pd.Series(-model.feature_importances_, X.columns).sort_values(kind="stable").index
    chosen = [name for name in find_names(arguments.keep, [*X, y.name]) if name in X]
    for name in ranked.difference(chosen, sort=False):
        # Any two features will do, unless one has too many subsets of categories.
        together = [name] if len(chosen) < 2 else [*chosen, name]
        is_light = len(chosen) < SAMPLE_FEATURES and sum(work[x] for x in together) < n_rows + 3
        if len(chosen) < MOST_FEATURES if n_rows == len(X) else is_light:
            chosen.append(name)
    if len(chosen := chosen or [ranked[0]]) < len(ranked):
        note = "Of the {n} features, the problem uses {names}. To choose, see --keep, --ignore."
        print_notes([say(note, n=len(ranked), names=listed(chosen))])
    return [name for name in X if name in chosen]


def alike(
    X: pd.DataFrame, y: pd.Series, n_rows: int, criterion: str, options: dict[str, Any]
) -> Callable[[Random], Problem]:
    """A way to draw problems with the same marks, and within a tenth of the same work."""

    def sample(chance: Random) -> tuple[int, ...]:
        return tuple(sorted(chance.sample(range(len(y)), n_rows)))

    def quick_count(rows: tuple[int, ...]) -> int:
        """It turns most samples down before they are worked."""
        return sum(n_candidates(x, options["multiway"]) for _, x in X.iloc[[*rows]].items())

    @lru_cache
    def work(rows: tuple[int, ...]) -> Working:
        return show_working(X.iloc[[*rows]], y.iloc[[*rows]], criterion, **options)

    def shape(rows: tuple[int, ...]) -> tuple[int, int, int]:
        steps = work(rows).steps
        n_splits = sum(not step.node.is_leaf for step in steps)
        return quick_count(rows), len(shortlist(steps[0].candidates)), n_splits

    def effort(rows: tuple[int, ...]) -> int:
        return sum(len(step.candidates) for step in work(rows).steps)

    trials = list(map(sample, [Random(0)] * TRIAL_DRAWS))
    if not (shapes := Counter(each for each in map(shape, trials) if each[-1])):
        why = work(trials[0]).why_it_stops(work(trials[0]).steps[0])
        raise ValueError(say("There is no split to work out. {why}", why=why))
    # The commonest shape, but a tree of two to four splits makes the best problem.
    usual = max(shapes, key=lambda s: (2 <= s[-1] <= 4 and shapes[s] > 2, shapes[s]))
    middle = median_low(effort(rows) for rows in trials if shape(rows) == usual)

    def draw(chance: Random) -> Problem:
        for rows in map(sample, [chance] * MOST_DRAWS):
            is_alike = quick_count(rows) == usual[0] and shape(rows) == usual
            if is_alike and abs(effort(rows) - middle) <= middle / 10:
                return split_problem(say("Grow a tree"), work(rows))
        raise ValueError(say(
            "This table cannot give every student the same amount of work. Try --max-depth 1, "
            "or fewer --rows."
        ))  # fmt: skip

    return draw
