"""Missing values, written as None: score the rows that have a value, and send the rest."""

from dataclasses import dataclass
from itertools import pairwise

from ..by_hand import gini, midpoint
from .categorical import all_subsets


@dataclass
class AnySplit:
    """A split on a number or on a category, which can be flipped."""

    feature: int
    test: float | list  # A threshold, or a subset of the categories.
    yes: str = "left"  # Where each answer goes.
    no: str = "right"


def send(row: list, splits: list[AnySplit], otherwise: str | None = None) -> str | None:
    """The side chosen by the first of these splits for which the row has a value."""
    for split in splits:
        value, test = row[split.feature], split.test
        if value is not None:
            is_yes = (value in test) if isinstance(test, list) else (value <= test)
            return split.yes if is_yes else split.no
    return otherwise


def candidates(X: list, feature: int) -> list[AnySplit]:
    """Every split of one feature: subsets if it holds words, or else thresholds."""
    values = sorted({row[feature] for row in X if row[feature] is not None})
    if values and isinstance(values[0], str):
        return [AnySplit(feature, subset) for subset in all_subsets(values)]
    return [AnySplit(feature, midpoint(low, high)) for low, high in pairwise(values)]


def removed(split: AnySplit, X: list, y: list) -> float:
    """The total impurity that a split removes from the rows that it can send."""
    left = [y[i] for i, row in enumerate(X) if send(row, [split]) == "left"]
    right = [y[i] for i, row in enumerate(X) if send(row, [split]) == "right"]
    present = left + right
    return len(present) * gini(present) - len(left) * gini(left) - len(right) * gini(right)


def primary_split(X: list, y: list) -> AnySplit:
    """The split that removes most."""
    splits = [split for feature in range(len(X[0])) for split in candidates(X, feature)]
    scores = [round(removed(split, X, y), 10) for split in splits]
    return splits[scores.index(max(scores))]  # Rounded, so that in a tie the first wins.


def best_surrogate(X: list, went: list, feature: int) -> tuple:
    """(agreement, split) for the best copy of `went`. If none is kept, the split is None."""
    best_agreement, best = max(went.count("left"), went.count("right")), None  # Majority rule.
    for as_it_is in candidates(X, feature):
        flipped = AnySplit(feature, as_it_is.test, yes="right", no="left")
        for split in [as_it_is, flipped]:
            goes = [send(row, [split]) for row in X]
            agreement = sum(goes[i] == went[i] for i in range(len(X)))  # None never agrees.
            two_each_way = goes.count("left") >= 2 and goes.count("right") >= 2
            allowed = isinstance(split.test, list) or two_each_way  # Any subset is allowed.
            if allowed and agreement > best_agreement:
                best_agreement, best = agreement, split
    return best_agreement, best


def split_with_surrogates(X: list, y: list) -> tuple[list[AnySplit], str]:
    """The primary split and then its surrogates, best first; and the side with more rows."""
    primary = primary_split(X, y)
    present = [row for row in X if row[primary.feature] is not None]
    went = [send(row, [primary]) for row in present]
    others = [feature for feature in range(len(X[0])) if feature != primary.feature]
    found = [best_surrogate(present, went, feature) for feature in others]
    found.sort(key=lambda pair: pair[0], reverse=True)  # The highest agreement first.
    in_order = [primary] + [split for agreement, split in found if split is not None]
    goes = [send(row, in_order) for row in X]
    majority = "left" if goes.count("left") >= goes.count("right") else "right"
    return in_order, majority
