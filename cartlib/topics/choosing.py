"""Choosing alpha: which alphas to try, and which subtree their errors point to."""

from itertools import pairwise
from math import sqrt

from ..tree import TIE


def typical_alphas(breakpoints: list[float], beyond: float) -> list[float]:
    """One alpha for each subtree: the geometric mean of the range in which it is best.

    The root's range has no upper end, so it gets `beyond`, which prunes any tree to its root.

    >>> typical_alphas([0, 1, 4], beyond=8)
    [0.0, 2.0, 8]
    """
    # This is sqrt(low * high), in a form that is safe for huge and tiny alphas.
    return [sqrt(low) * sqrt(high) for low, high in pairwise(breakpoints)] + [beyond]


def mean_and_standard_error(total: float, squares: float, n_rows: int) -> tuple[float, float]:
    """The mean loss and its standard error, from the sums of the losses and their squares."""
    mean = total / n_rows
    variance = max(squares / n_rows - mean**2, 0)  # Rounding can dip below 0.
    return mean, sqrt(variance / n_rows)


def smallest_tree_within(errors: list[float], limit: float) -> int:
    """The position of the last tree, and so the smallest, with an error within the limit."""
    return max(i for i, error in enumerate(errors) if error <= limit * (1 + TIE))


def choose_subtrees(errors: list[float], standard_errors: list[float]) -> tuple[int, int]:
    """The tree with the least error, and the smallest within one standard error of it.

    >>> choose_subtrees([0.3, 0.2, 0.24, 0.5], [0.05, 0.05, 0.05, 0.05])
    (1, 2)
    """
    best = smallest_tree_within(errors, min(errors))
    return best, smallest_tree_within(errors, errors[best] + standard_errors[best])
