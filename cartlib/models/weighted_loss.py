"""`topics/losses.py` for any table: weights, words and missing values."""

from typing import NamedTuple

import numpy as np

from cartlib.fast.flat import flatten
from cartlib.fast.grown import with_values
from cartlib.models.members import Member
from cartlib.support.table import Array
from cartlib.topics.losses import AbsoluteError, LogLoss, probability
from cartlib.tree import TIE

# Each loss, and what the numbers in its trees are.
MEANINGS = {
    "squared_error": "residual",
    "absolute_error": "median residual",
    "log_loss": "log-odds",
}
PLAIN: dict[str, AbsoluteError | LogLoss] = {
    "absolute_error": AbsoluteError(),
    "log_loss": LogLoss(),
}


def middle_two(values: Array, weights: Array) -> Array:
    """The lowest and the highest weighted median. They are often the same value."""
    order = values.argsort()
    share_so_far = weights[order].cumsum() / weights.sum()
    return values[order[share_so_far.searchsorted([0.5 - TIE, 0.5 + TIE])]]


class WeightedLoss(NamedTuple):
    """A loss in which each row counts for its weight."""

    name: str
    weights: Array

    def start(self, y: Array) -> float:
        if self.name == "absolute_error":
            return float(middle_two(y, self.weights).mean())
        mean = np.average(y, weights=self.weights, keepdims=True)
        return float(LogLoss().start(mean) if self.name == "log_loss" else mean[0])

    def of_rows(self, y: Array, scores: Array) -> Array:
        if self.name == "squared_error":  # So that their mean is the books' sum of squares.
            return (y - scores) ** 2 * self.weights * len(y)
        return PLAIN[self.name].of_rows(y, scores) * self.weights / self.weights.mean()

    def downhill(self, y: Array, scores: Array) -> Array:
        return PLAIN[self.name].downhill(y, scores) if self.name in PLAIN else y - scores

    def step(self, y: Array, scores: Array, weights: Array) -> float:
        if self.name == "absolute_error":
            return middle_two(y - scores, weights)[0]
        p = probability(scores)
        curvature = weights @ (p * (1 - p))
        return weights @ (y - p) / curvature if curvature > 1e-150 * weights.sum() else 0.0


def refit(member: Member, X: Array, y: Array, scores: Array, loss: WeightedLoss) -> None:
    """Give every node the step for its rows, so that a parent reads like its leaves."""
    flat = flatten(member.tree)
    steps = flat.value[:, 0].copy()
    if loss.name != "squared_error":  # Whose step is the mean residual, which is there.
        leaves = member.find_leaves(member.tree, X)
        in_order = leaves.argsort(kind="stable")
        # A subtree's nodes are numbered one after another, so its rows are now side by side.
        starts = leaves[in_order].searchsorted(np.arange(len(steps)))
        for node, (start, n_rows) in enumerate(zip(starts, flat.n_rows, strict=True)):
            rows = in_order[start : start + n_rows]
            steps[node] = loss.step(y[rows], scores[rows], loss.weights[rows])
    member.tree = with_values(member.tree, steps, MEANINGS[loss.name])
