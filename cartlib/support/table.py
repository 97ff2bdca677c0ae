"""Training rows as the plain arrays that the growers work on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Column:
    """A column's name and, for categories, its levels: level `i` is stored as number `i`."""

    name: str
    levels: tuple[Any, ...] | None = None
    ordered: bool = False
    verbatim: bool = False  # As in scikit-learn: any other spelling is a new category.

    @property
    def has_order(self) -> bool:
        return self.levels is None or self.ordered


@dataclass(frozen=True)
class Table:
    """Training rows as numbers, with the names that turn them back into words."""

    X: Array  # A missing value is NaN.
    y: Array  # Positions in `classes`, or the numbers to predict.
    weights: Array
    columns: tuple[Column, ...]
    classes: tuple[Any, ...] | None
    criterion: str
    target: str | None
    # Only a forest's sample has its cells' ranks. There, a row's weight is its copies.
    ranks: Array | None = None

    @property
    def tree_fields(self) -> tuple[Any, ...]:
        """What a Tree grown on these rows holds beside its root."""
        weighted = bool((self.weights != 1).any())
        return self.columns, self.classes, self.criterion, self.target, weighted

    def take(self, rows: Array) -> "Table":
        return replace(self, X=self.X[rows], y=self.y[rows], weights=self.weights[rows])


def by_name(labels: Iterable[Any]) -> tuple[Any, ...]:
    """Distinct labels in sorted order, as plain Python values; numbers come before text."""
    plain = {label.item() if isinstance(label, np.generic) else label for label in labels}
    return tuple(sorted(plain, key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x))))
