"""Rules: splits that can send many rows at once, missing values included."""

import math
from dataclasses import KW_ONLY, dataclass, field
from decimal import Context, Decimal
from typing import Any, ClassVar

import numpy as np

from cartlib.support.table import Array, Column

UNKNOWN = -1  # What a rule answers for a row that lacks the value it asks about.
YES_AND_NO = {"yes": "no", "y": "n", "true": "false", "t": "f", "是": "否", "有": "无"}
ON_PAPER = Context(prec=40)  # Decimal arithmetic with digits to spare.


@dataclass(frozen=True)
class Rule:
    """What every kind of split has. Each kind supplies its own `sides` and `ask`."""

    feature: int
    _: KW_ONLY
    # To try in turn, for a row that the split itself cannot send.
    surrogates: tuple = field(default=(), repr=False)
    # How far a threshold can be rounded before a training row moves.
    margin: float = field(default=0.0, repr=False)

    is_imported: ClassVar[bool] = False  # See models/imported_rules.py.

    @property
    def is_strict(self) -> bool:
        """Whether the threshold itself goes right, as it can in scikit-learn's float32."""
        return False

    @property
    def sides(self) -> tuple[Any, ...]:
        """The values that lead to each child: a (low, high] range, or a set of categories."""
        raise NotImplementedError

    def ask(self, X: Array, rows: Array) -> Array:
        """For each of these rows of X, the number of the child it goes to, or UNKNOWN."""
        raise NotImplementedError

    def answer(self, X: Array, rows: Array) -> Array:
        """The same, with an imported rule's choices for missing values and new categories."""
        return self.ask(X, rows)

    def route(self, X: Array, rows: Array) -> Array:
        """The same, after the surrogates have answered for the rows that were stuck."""
        answers = self.answer(X, rows)
        for surrogate in self.surrogates:
            stuck = answers == UNKNOWN
            answers[stuck] = surrogate.route(X, rows[stuck])
        return answers


@dataclass(frozen=True)
class Threshold(Rule):
    """Is this feature at most the threshold? Yes goes left, to child 0."""

    threshold: float

    def ask(self, X: Array, rows: Array) -> Array:
        values = X[rows, self.feature]
        return np.where(np.isnan(values), UNKNOWN, values > self.threshold)

    @property
    def sides(self) -> tuple[Any, ...]:
        return (-math.inf, self.threshold), (self.threshold, math.inf)


def yes_first(column: Column, sides: list) -> list[int]:
    """The order in which to show these sets of categories."""
    names = [str(level).strip().lower() for level in column.levels or ()]
    yes = {n for n, name in enumerate(names) if YES_AND_NO.get(name) in names}
    return sorted(range(len(sides)), key=lambda n: yes.isdisjoint(sides[n]))


def quick_midpoint(low: float, high: float) -> float:
    """`by_hand.midpoint` in decimals, which are several times quicker than fractions."""
    total = ON_PAPER.add(Decimal(str(low)), Decimal(str(high)))
    middle = float(ON_PAPER.divide(total, 2))
    return middle if middle < high else low
