"""The splits of a tree from scikit-learn, which has its own ways to send a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cartlib.general.categorical import Subsets
from cartlib.support.rules import UNKNOWN, Rule, Threshold
from cartlib.support.table import Array


@dataclass(frozen=True, kw_only=True)
class Imported(Rule):
    """What a model decides where our own trees would ask a surrogate."""

    missing_goes: int | None = None  # The child for a missing value, or UNKNOWN.
    unseen_goes: int | None = None  # The child that a pipeline gives a new category.
    filled: Any = None  # What a pipeline puts in place of a missing value.

    is_imported = True

    def answer(self, X: Array, rows: Array) -> Array:
        answers = self.ask(X, rows)
        if self.unseen_goes is not None:
            answers[answers == UNKNOWN] = self.unseen_goes
        if self.missing_goes is not None:
            answers[np.isnan(X[rows, self.feature])] = self.missing_goes
        return answers


@dataclass(frozen=True)
class ImportedSubsets(Imported, Subsets):
    """Sets of categories."""


@dataclass(frozen=True, kw_only=True)
class ImportedThreshold(Imported, Threshold):
    """`threshold` is for reading. Rows are sent by `limit`, or in float32 by `stored`."""

    stored: float | None = None  # The threshold that scikit-learn really compares with.
    limit: float | None = None  # Or else, the last original value that goes left.

    def ask(self, X: Array, rows: Array) -> Array:
        values = X[rows, self.feature]
        if self.limit is not None:
            return np.where(np.isnan(values), UNKNOWN, values > self.limit)
        with np.errstate(over="ignore"):
            values = values.astype(np.float32).astype(float)
        return np.where(np.isnan(values), UNKNOWN, values > self.stored)

    @property
    def is_strict(self) -> bool:
        row = np.full((1, self.feature + 1), self.threshold)
        return bool(self.ask(row, np.array([0]))[0])
