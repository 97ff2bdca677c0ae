"""From a table to features and a target, with a note on each choice made along the way."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
from pandas.api.types import is_numeric_dtype

from cartlib.spreadsheet.cells import FEW
from cartlib.spreadsheet.doubts import refusal
from cartlib.spreadsheet.identifiers import counts_up, row_namers
from cartlib.support.language import listed, say, sentences
from cartlib.support.targets import is_quantity
from cartlib.support.wording import counted, exactly, format_number


@dataclass(frozen=True)
class Problem:
    """The rows and columns that a tree may use, and what it is to predict."""

    X: pd.DataFrame
    y: pd.Series
    is_regression: bool
    notes: list[str]

    @property
    def can_be_folded(self) -> bool:
        """Folds share out each class, so some class needs a second row."""
        return self.is_regression or bool(self.y.duplicated().any())


def pose_problem(
    table: pd.DataFrame, target: str, task: str | None = None,
    ignore: Collection[str] = (), keep: Collection[str] = (),
) -> Problem:  # fmt: skip
    """Set aside rows with no target and columns that only name rows, and pick the task."""
    if target in ignore:
        raise refusal("{name!r} is the target, so it cannot be ignored.", name=target)
    if both := [name for name in ignore if name in keep]:
        raise refusal("{name!r} cannot be both ignored and kept.", name=both[0])
    notes = []
    rows = table[table[target].notna()]
    if len(rows) < len(table):
        lost = counted(len(table) - len(rows), "row")
        notes.append(say("Left out {rows} with no {target!r}.", rows=lost, target=target))
    X = rows.drop(columns=[target, *ignore])
    reasons = row_namers(table.drop(columns=list(ignore)), target)
    for name in X.columns.difference(list(keep), sort=False):
        if reason := reasons.get(name):
            notes.append(say("Left out {name!r}: {reason}.", name=name, reason=reason))
            X = X.drop(columns=name)
        elif counts_up(table[name]) and table.shape[1] > 2:
            notes.append(say("Kept {name!r}. If it only numbers rows, ignore it.", name=name))
    if X.shape[1] == 0:
        problem = say("No column is left to predict {name!r} from.", name=target)
        raise ValueError(sentences(problem, *notes))
    y = rows[target]
    is_regression = is_quantity(y) if task is None else task == "regression"
    if is_regression and not is_numeric_dtype(y):
        raise refusal("Regression needs numbers, but {a!r} holds {b!r}.", a=target, b=y.iloc[0])
    if not is_regression:
        y = as_classes(y, check=task is None)
    if y.nunique() == 1:
        notes.append(say("Every row has the same {name!r}, so no split helps.", name=target))
    return Problem(X, y, is_regression, notes)


def as_classes(y: pd.Series, check: bool) -> pd.Series:
    if check and y.nunique() > max(FEW, len(y) / 2):
        raise refusal(
            "{name!r} has {k:,} different values in {n:,} rows, so it names rows rather than "
            "classes. Choose another target.",
            name=y.name, k=y.nunique(), n=len(y),
        )  # fmt: skip
    if not is_numeric_dtype(y):
        return y
    # A missing value made these floats; a class should read "2", not "2.0".
    return y.map(int) if (y % 1 == 0).all() else y.map(exactly)


def describe(column: pd.Series, as_categories: bool = False) -> str:
    """What a column was taken to be: "numbers from 32.1 to 59.6; 2 missing"."""
    values = column.dropna()
    if values.empty:
        return say("no values")
    if is_numeric_dtype(values) and not as_categories:
        low, high = (format_number(float(x), 10) for x in (values.min(), values.max()))
        words = say("numbers from {low} to {high}", low=low, high=high)
    else:
        kinds = sorted(set(values))
        named = [str(kind)[:30] for kind in kinds[:6]] + ["…"] * (len(kinds) > 6)
        words = counted(len(kinds), "category", "categories") + say(": ") + listed(named)
    n_missing = len(column) - len(values)
    return say("{values}; {n:,} missing", values=words, n=n_missing) if n_missing else words
