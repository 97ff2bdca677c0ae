"""Every candidate split of one node, scored in exact arithmetic, and which of them wins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, groupby, pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from cartlib.general.cart import grow_general
from cartlib.general.categorical import MOST_LEVELS_TO_ENUMERATE, Subsets
from cartlib.general.grow import Limits
from cartlib.general.multiway import choose_by_ratio
from cartlib.general.search import threshold_between
from cartlib.support import exact
from cartlib.support.checks import check_choice
from cartlib.support.language import say
from cartlib.support.rows import make_table
from cartlib.support.rules import Rule
from cartlib.support.table import Array, Table
from cartlib.support.targets import CRITERIA, guess_criterion
from cartlib.topics.multiway import entropy_of
from cartlib.tree import TIE

Number = Fraction | float  # Entropy has logarithms in it, so it cannot be a fraction.
WORKING_CRITERIA = (*CRITERIA, "gain_ratio")
MOST_ROWS = 2000  # Past this nobody reads the working, and exact arithmetic is slow.
MOST_CANDIDATES = 5000


class Method(NamedTuple):
    """A book's conventions, beyond the impurity that it measures."""

    multiway: bool
    by_ratio: bool


def pose(X: Any, y: Any, criterion: str | None, multiway: bool) -> tuple[Table, Method]:
    """Check and encode a table that is to be worked."""
    criterion = guess_criterion(y) if criterion is None else criterion
    check_choice("criterion", criterion, WORKING_CRITERIA)
    by_ratio = criterion == "gain_ratio"
    table = make_table(X, y, "entropy" if by_ratio else criterion)
    if len(table.y) > MOST_ROWS:
        raise ValueError(f"The working takes up to {MOST_ROWS} rows; X has {len(table.y)}.")
    table = replace(table, weights=np.ones(len(table.y), int))  # Whole, so that sums are exact.
    if multiway and not by_ratio:  # ID3 ignores the order of categories, and C4.5 keeps it.
        table = replace(table, columns=tuple(replace(c, ordered=False) for c in table.columns))
    method = Method(multiway, by_ratio)
    if (n_candidates := count_candidates(table, method)) > MOST_CANDIDATES:
        raise ValueError(say(
            "There are {n} candidate splits; the working lists up to {most}. Pass fewer rows "
            "or columns.", n=n_candidates, most=MOST_CANDIDATES,
        ))  # fmt: skip
    return table, method


def count_candidates(table: Table, method: Method) -> int:
    """Count without scoring, so that a table too large for paper is refused at once."""
    total = 0
    for column, values in zip(table.columns, table.X.T, strict=True):
        n_values = len(np.unique(values[~np.isnan(values)])) or 1
        if column.has_order:
            total += n_values - 1
        elif method.multiway:
            total += n_values > 1
        elif n_values <= MOST_LEVELS_TO_ENUMERATE:
            total += 2 ** (n_values - 1) - 1
        else:
            raise ValueError(say(
                "Column {name!r} has {n} categories; the working lists the subsets of up to "
                "{most}. Drop it, or give each its own branch with multiway.",
                name=column.name, n=n_values, most=MOST_LEVELS_TO_ENUMERATE,
            ))  # fmt: skip
    return total


class Group:
    """Some rows, known by their sums: each class's count, or 1, y and y² added up."""

    def __init__(self, sums: Array, criterion: str) -> None:
        self.sums: list[Any] = sums.tolist()
        # A row that went down several branches counts as a fraction of a row.
        self.n_rows: Any = self.sums[0] if criterion == "squared_error" else sum(self.sums)
        self.impurity: Number
        if criterion == "squared_error":
            self.mean: Fraction = self.sums[1] / self.n_rows
            self.impurity = self.sums[2] / self.n_rows - self.mean**2
        elif criterion == "entropy":
            self.impurity = float(entropy_of(sums))
        elif criterion == "error":
            self.impurity = 1 - Fraction(max(self.sums), self.n_rows)
        else:
            self.impurity = exact.gini_of_counts(filter(None, self.sums))
        self.cost = self.n_rows * self.impurity


def exact_terms(table: Table) -> Array:
    """What each row adds to the sums of any group it is in."""
    if table.classes is None:
        terms = np.array([(1, y, y * y) for y in map(exact.as_written, table.y.tolist())])
    else:
        terms = table.y[:, None] == np.arange(len(table.classes))
    return table.weights[:, None] * terms


@dataclass(eq=False)
class Candidate:
    """One line of the working. Its branches are in the order of its rule's sides."""

    rule: Rule
    node: Group
    whole: Group  # The node's rows that have a value for this feature.
    branches: list[Group]
    is_multiway: bool = False
    neighbours: tuple[Any, Any] = (None, None)  # The values on either side of a threshold.
    verdict: str = ""  # "best" for the split that the tree takes, and "tie" for its equals.
    is_offer: bool = False  # C4.5 lets each feature offer one split.
    objection: str = ""  # Why C4.5 passes it over.

    @cached_property
    def after(self) -> Number:
        return sum(branch.cost for branch in self.branches) / self.whole.n_rows

    @cached_property
    def gain(self) -> Number:
        share = Fraction(self.whole.n_rows, self.node.n_rows)
        gain = share * (self.whole.impurity - self.after)
        # Logarithms that cancel on paper leave a trace of rounding here.
        return 0.0 if isinstance(gain, float) and gain < 1e-14 else gain

    @property
    def n_missing(self) -> Fraction:
        return self.node.n_rows - self.whole.n_rows

    @property
    def split_entropy(self) -> float:
        """As in C4.5, the rows that lack the value count as one more branch."""
        return float(entropy_of(np.array([*(b.n_rows for b in self.branches), self.n_missing])))

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_entropy


def feature_candidates(
    table: Table, feature: int, terms: Array, multiway: bool
) -> Iterator[Candidate]:
    """Each way to split on one feature. Rows are added up once, by their value of it."""
    column, present = table.columns[feature], ~np.isnan(table.X[:, feature])
    if not present.all() and len(np.unique(table.y[present])) < 2:
        return  # The rows that have a value leave nothing to part.
    distinct, position = np.unique(table.X[present, feature], return_inverse=True)
    sums = np.zeros_like(terms[: len(distinct)])
    np.add.at(sums, position, terms[present])
    total = sums.sum(axis=0)
    node, whole = Group(terms.sum(axis=0), table.criterion), Group(total, table.criterion)

    def candidate(rule: Rule, *parts: Array, **more: Any) -> Candidate:
        branches = [Group(part, table.criterion) for part in parts]
        return Candidate(rule, node, whole, branches, **more)

    if column.has_order:
        for pair, left in zip(pairwise(distinct.tolist()), sums.cumsum(axis=0), strict=False):
            rule = threshold_between(feature, *pair)
            low, high = (column.levels[int(x)] if column.levels else x for x in pair)
            yield candidate(rule, left, total - left, neighbours=(low, high))
        return
    levels = distinct.astype(int).tolist()
    if multiway:
        if len(levels) > 1:
            sides = tuple(frozenset([level]) for level in levels)
            yield candidate(Subsets(feature, sides), *sums, is_multiway=True)
        return
    for size in range(1, len(levels) // 2 + 1):
        for chosen in map(frozenset, combinations(levels, size)):
            # A subset and the rest are one split. Name the smaller, or the first.
            if 2 * size < len(levels) or levels[0] in chosen:
                left = sums[[level in chosen for level in levels]].sum(axis=0)
                sides = chosen, frozenset(levels) - chosen
                yield candidate(Subsets(feature, sides), left, total - left)


def highest_by_gain(candidates: list[Candidate]) -> list[Candidate]:
    """Those that tie for the highest gain, in their order."""
    best = max((float(candidate.gain) for candidate in candidates), default=0)
    return [c for c in candidates if c.gain >= best - TIE * c.node.impurity]


def by_feature(candidates: list[Candidate]) -> list[list[Candidate]]:
    return [list(own) for _, own in groupby(candidates, lambda each: each.rule.feature)]


def highest_by_ratio(candidates: list[Candidate]) -> list[Candidate]:
    """Those that tie for C4.5's choice. Each that it passes over is given its objection."""
    allowed = [c for c in candidates if sum(side.n_rows >= 2 for side in c.branches) >= 2]
    offered = [highest_by_gain(own)[0] for own in by_feature(allowed)]
    for candidate in candidates:
        candidate.objection = say("branches too small")
    for candidate in allowed:
        candidate.objection = say("not its feature's offer")
    if not offered:
        return []
    average = fmean(candidate.gain for candidate in offered)
    finalists, leaders = choose_by_ratio(offered, average, TIE * offered[0].node.impurity)
    too_low = say("gain below the average, {average}", average=f"{average:.3f}")
    for candidate in offered:
        candidate.is_offer = True
        candidate.objection = "" if candidate in finalists else too_low
    return leaders


def work_node(table: Table, method: Method) -> tuple[list[Candidate], Rule | None]:
    """Every candidate with its verdict, and the rule that the tree takes, if any."""
    terms = exact_terms(table)
    candidates = [
        candidate
        for feature in range(len(table.columns))
        for candidate in feature_candidates(table, feature, terms, method.multiway)
    ]
    leaders = highest_by_ratio(candidates) if method.by_ratio else highest_by_gain(candidates)
    rule = leaders[0].rule if leaders and len(np.unique(table.y)) > 1 else None
    if rule and not method.multiway and not method.by_ratio:
        # Of tied subsets CART takes the first that it searches, so it is asked which.
        rule = grow_general(in_floats(table), Limits(max_depth=1)).root.rule
    for leader in leaders:
        own = leader.rule
        is_taken = rule and (own.feature, {*own.sides}) == (rule.feature, {*rule.sides})
        leader.verdict = "best" if is_taken else "tie"
    return candidates, rule


def in_floats(table: Table) -> Table:
    """The table as the growers take it."""
    return replace(table, weights=table.weights.astype(float))
