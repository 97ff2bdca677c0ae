"""The best split of every node of a level, from its groups: thresholds and subsets alike."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cartlib.fast.groups import Groups
from cartlib.fast.level import Level, Runs, blocks, entropy_cost, only_drawn
from cartlib.general.categorical import MOST_LEVELS_TO_ENUMERATE
from cartlib.general.grow import Limits
from cartlib.support.table import Array
from cartlib.tree import TIE

# Runs with up to this many categories are padded to it, and have their subsets tried together.
WIDTHS = (5, 8, 10, MOST_LEVELS_TO_ENUMERATE)


class Searched(NamedTuple):
    """What one way of searching found. A run is one feature of one node."""

    which: Array  # The runs that it searched.
    best: Array  # The best gain in each.
    goes_right: Callable  # Takes a gain for each run; lists the right side of a split with it.


def class_cost(counts: Array, weight: Array, criterion: str) -> Array:
    if criterion == "error":
        return weight - counts.max(axis=0)
    return entropy_cost(counts, weight).sum(axis=0)


def chosen_cuts(is_good: Array, runs: Runs, n_values: Array, is_long: Array) -> Array:
    """Each run's first good cut; in a long run of categories, the one nearest the middle."""
    good = is_good.nonzero()[0]
    run = runs.starts.searchsorted(good, side="right") - 1
    off_middle = abs(good + 1 - runs.starts[run] - n_values[run] / 2)
    worst_first = (off_middle * is_long[run]).argsort(kind="stable")[::-1]
    cut = np.full(len(n_values), len(is_good))  # With no good cut, nothing goes right.
    cut[run[worst_first]] = good[worst_first]  # The best is written last, and so it stays.
    return cut


class GroupSearch:
    """Scores splits on the rows that can answer them. `sums` has a line for each term."""

    def __init__(self, groups: Groups, level: Level, limits: Limits) -> None:
        self.groups, self.level, self.limits = groups, level, limits
        terms = [term for term in (level.extra_weight, *level.terms) if term is not None]
        self.sums = np.array([groups.add_up(term.take(level.rows)) for term in terms])
        self.n_values = groups.runs.sizes - ~groups.present.take(groups.ends)

    def weight(self, count: Array, sums: Array) -> Array:
        return count.astype(float) if self.level.extra_weight is None else count + sums[0]

    def gains(
        self, n_left: Array, n_rows: Array, left: Array, total: Array, node: Array
    ) -> Array:
        """The cost that each split removes, or minus infinity if it leaves a side too small."""
        level, limits, terms = self.level, self.limits, slice(-len(self.level.terms), None)
        on_left, weight = self.weight(n_left, left), self.weight(n_rows, total)
        on_right = weight - on_left
        too_small = np.minimum(n_left, n_rows - n_left) < limits.min_samples_leaf
        if limits.min_weight_leaf > 0:
            lighter = np.minimum(on_left, on_right) * level.mean_weight[node]
            too_small |= lighter < limits.min_weight_leaf * (1 - TIE)
        left, total = left[terms], total[terms]
        if level.criterion in ("gini", "squared_error"):
            surplus = left - total * (on_left / weight)
            gains = (surplus * surplus).sum(axis=0) * weight / (on_left * on_right)
        else:
            shares = level.means.take(node, axis=1)
            left, total = left + shares * on_left, total + shares * weight
            gains = class_cost(total, weight, level.criterion)
            gains = gains - class_cost(left, on_left, level.criterion)
            gains -= class_cost(total - left, on_right, level.criterion)
        return np.where(too_small, -np.inf, gains)

    def sorted_by_mean(self, order: Array, runs: Runs, term: Array, sign: int) -> Array:
        """These runs of groups, each in order of its term's mean, with missing values last."""
        groups, run = self.groups, runs.spread(np.arange(len(term)))
        sums = self.sums.take(order, axis=1)
        means = sums[term.take(run), np.arange(len(order))]
        means /= self.weight(groups.count.take(order), sums)
        # One whole number holds the run and the rounded mean, which lies within ±1.
        rounded = np.where(groups.present.take(order), np.rint(means * (sign * 1e10)), 2e10)
        keys = run * np.int64(2**36) + rounded.astype(np.int64)
        return order.take(keys.argsort(kind="stable"))

    def cut_gains(self, which: Array, order: Array, runs: Runs) -> Array:
        """With the groups in this order, the gain of a cut after each."""
        groups = self.groups
        n_left = runs.running_total(groups.count.take(order))
        left = runs.running_total(self.sums.take(order, axis=1))
        last_present = runs.starts + np.maximum(self.n_values.take(which) - 1, 0)
        n_rows = runs.spread(n_left.take(last_present))
        total = runs.spread(left.take(last_present, axis=1))
        gains = self.gains(n_left, n_rows, left, total, runs.spread(which // groups.n_features))
        if len(groups.bins):  # No cut parts a bin.
            lowest = groups.bins[0].take(order)
            gains[:-1][lowest[1:] == lowest[:-1]] = -np.inf
        return gains

    def line_up(self, wanted: Array, term: Array, sign: int = 1) -> Searched:
        """Put the groups of each wanted run in a line, and score every cut in it."""
        groups, which = self.groups, wanted.nonzero()[0]
        order = groups.runs.spread(wanted).nonzero()[0]
        runs = groups.runs if wanted.all() else Runs(groups.runs.sizes[which])
        is_category, n_values = groups.is_category[which], self.n_values[which]
        # Numbers are in order already, and two categories can part in only one way.
        if (unsorted := is_category & (n_values > 2)).any():
            places, theirs = runs.spread(unsorted), Runs(runs.sizes[unsorted])
            terms = term[which[unsorted]]
            order[places] = self.sorted_by_mean(order[places], theirs, terms, sign)
        gains = self.cut_gains(which, order, runs)
        is_long = is_category & (n_values > MOST_LEVELS_TO_ENUMERATE)

        def goes_right(enough: Array) -> Array:
            cut = chosen_cuts(gains >= runs.spread(enough), runs, n_values, is_long)
            return order[np.arange(len(order)) > runs.spread(cut)]

        return Searched(which, runs.largest(gains), goes_right)

    def every_subset(self, which: Array, width: int) -> Searched:
        """Score all the subsets in these runs, in the order of the general grower."""
        # A column of 0s and 1s for each subset. The last chooses all, so it gives the totals.
        chosen = (np.arange(1, 2**width, 2) >> np.arange(width)[:, None]) % 2.0
        members = self.groups.runs.starts[which, None] + np.arange(width)
        is_real = np.arange(width) < self.n_values[which, None]
        count = self.groups.count.take(members, mode="clip") * is_real
        sums = self.sums.take(members, axis=1, mode="clip") * is_real
        n_left, left = count @ chosen, sums @ chosen
        node = which[:, None] // self.groups.n_features
        gains = self.gains(n_left, n_left[:, -1:], left, left[..., -1:], node)

        def goes_right(enough: Array) -> Array:
            good = gains >= enough[:, None]
            is_out = chosen.T[good.argmax(axis=1)] == 0
            return members[is_out & is_real & good.any(axis=1, keepdims=True)]

        return Searched(which, gains.max(axis=1), goes_right)

    def searches(self) -> Iterator[Searched]:
        """The searches of the general grower, in its order."""
        groups, level, n_terms = self.groups, self.level, len(self.level.terms)
        every = np.ones(len(self.n_values), dtype=bool)
        if n_terms == 1:  # With two classes, that one term is the second class's.
            sign = -1 if level.criterion == "gini" else 1
            yield self.line_up(every, np.full(len(every), -1), sign)
            return
        has_class = (level.means > 0).repeat(groups.n_features, axis=1)
        is_hard = groups.is_category & (has_class.sum(axis=0) > 2) & (self.n_values > 2)
        is_long = is_hard & (self.n_values > MOST_LEVELS_TO_ENUMERATE)
        lines = [(~is_hard, has_class.argmax(axis=0))]
        for k, has in enumerate(has_class if is_long.any() else ()):
            lines.append((is_long & has, np.full(len(every), k)))
        for some, term in lines:
            if some.any():
                yield self.line_up(some, term - n_terms)
        short = (is_hard & ~is_long).nonzero()[0]
        widths = np.take(WIDTHS, np.searchsorted(WIDTHS, self.n_values[short]))
        for width in set(widths.tolist()):
            which = short[widths == width]
            for block in blocks(len(which), 2 ** (width - 2)):
                yield self.every_subset(which[block], width)

    def rule_out_agreed(self, best: Array, targets: Array, nodes: Array) -> None:
        """A feature offers no split if the rows that have it all agree."""
        places, runs = self.level.runs.spread(nodes), Runs(self.level.runs.sizes[nodes])
        y = targets[self.level.rows[places]]
        known = np.where(self.groups.present[self.groups.cells[places].T], y, np.nan)
        known = np.vstack([y, known])
        spans = np.fmax.reduceat(known, runs.starts, axis=1)
        spans -= np.fmin.reduceat(known, runs.starts, axis=1)
        best[nodes] = np.where((spans[1:] <= TIE * spans[0]).T, -np.inf, best[nodes])

    def of_drawn(self, best: Array) -> Array:
        """With `max_features`, the gains of the first turn that has a split."""
        if self.level.turns is None or self.level.turns.shape != best.shape:
            return best  # Or the groups hold only the first turn's features.
        return np.where(only_drawn(best > -np.inf, self.level.turns), best, -np.inf)

    @np.errstate(divide="ignore", invalid="ignore")  # A split with an empty side is ruled out.
    def best_splits(self, targets: Array) -> tuple[Array, Array, Array]:
        """Whether each node splits, by which of its features, and if a group goes right."""
        groups, tolerance, searches = self.groups, TIE * self.level.costs, [*self.searches()]
        best = np.full(groups.features.shape, -np.inf)
        for which, gains, _ in searches:
            best.put(which, np.maximum(best.take(which), gains))
        top = self.of_drawn(best).max(axis=1)
        if (is_idle := abs(top) <= 2 * tolerance).any() and len(groups.missing):
            self.rule_out_agreed(best, targets, is_idle)
            top = self.of_drawn(best).max(axis=1)
        made, good_enough = top > -np.inf, top - tolerance
        feature = (self.of_drawn(best) >= good_enough[:, None]).argmax(axis=1)
        enough = np.full(best.size, np.inf)  # Only the winning runs can reach theirs.
        enough[made.nonzero()[0] * groups.n_features + feature[made]] = good_enough[made]
        right = np.zeros(len(groups.count), dtype=bool)
        for which, gains, goes_right in searches:
            if len(won := which[gains >= enough[which]]):
                right[goes_right(enough[which])] = True
                enough[won] = np.inf
        # The side with the first category is the left.
        return made, feature, right ^ groups.runs.spread(right[groups.runs.starts])
