"""A tree on a pipeline's features, rewritten to ask about the original columns."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context
from typing import Any

import numpy as np

from cartlib.general.categorical import Subsets
from cartlib.models.preprocessing import CannotUndo, Feature, is_nan
from cartlib.support.rules import UNKNOWN, Rule, Threshold
from cartlib.support.table import Array, Column
from cartlib.support.trees import Tree
from cartlib.tree import Node

UNSEEN = object()  # Stands for every category that training did not have.
MISSING = -1  # Stands for a missing value, among the codes of categories.


@dataclass(frozen=True, slots=True)
class ImportedThreshold(Threshold):
    """`threshold` is for reading. Rows are sent by `limit`, or in float32 by `stored`."""

    def ask(self, X: Array, rows: Array) -> Array:
        values = X[rows, self.feature]
        if self.limit is not None:
            return np.where(np.isnan(values), UNKNOWN, values > self.limit)
        with np.errstate(over="ignore"):
            values = values.astype(np.float32).astype(float)
        return np.where(np.isnan(values), UNKNOWN, values > self.stored)


def last_value(holds: Callable[[float], bool], near: float) -> float:
    """The largest number for which a test holds, by bisection."""
    reach = 2e-7 * (abs(near) or 1)
    while holds(near + reach) or not holds(near - reach):
        reach *= 16
    low, high = near - reach, near + reach
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def shortest(x: float, is_close: Callable[[float], bool]) -> float:
    return next((short + 0.0 for n in range(-9, 25) if is_close(short := round(x, n))), x)


def in_float32(x: float) -> float:
    return float(np.float32(x))


def readable(stored: float, feature: Feature) -> float:
    """A short decimal that parts the training rows as scikit-learn's threshold does."""
    middle = feature.origin + feature.unit * stored
    # Rounding to float32 moved the midpoint by up to this much. Moving it back is safe only
    # if that is far less than the table's own steps: cents or, after a scaler, whole numbers.
    noise = feature.unit * max(abs(stored) * 2**-23, 5e-8)
    short = shortest(middle, lambda x: abs(x - middle) < noise)
    is_round = float(f"{short:.6g}") == short or short % 1 == 0.5
    if is_round and noise < (0.25 if feature.is_scaled else 0.004):
        return short
    if in_float32(stored) == stored:  # Then no training row rounds to it.
        return shortest(middle, lambda x: in_float32(feature.of(x)) == stored)
    limit = last_value(lambda x: in_float32(feature.of(x)) <= stored, middle)
    digits = max(9, len(f"{abs(limit):.0f}") + 2)
    return float(Context(digits, ROUND_FLOOR).create_decimal(limit))


def side_for(rule: Rule, column: Column, values: list[Any]) -> list[int]:
    """The child that a rule of the pipeline's last step gives each of these values."""
    if column.levels is not None:
        codes = {level: code for code, level in enumerate(column.levels)}
        values = [codes.get(value, math.nan) for value in values]
    X = np.array(values, dtype=float)[:, None]
    return replace(rule, feature=0).answer(X, np.arange(len(X))).tolist()


def on_numbers(rule: Rule, feature: Feature) -> Rule:
    theirs, threshold = rule.stored, rule.sides[0][1]
    if feature.is_indicator or threshold == math.inf:
        return ImportedThreshold(0, math.inf, stored=math.inf)
    if not feature.is_scaled:
        if theirs is None:
            return rule
        return ImportedThreshold(0, readable(theirs, feature), stored=theirs)
    middle, margin = feature.origin + feature.unit * threshold, feature.unit * rule.margin
    if theirs is None:
        shown = shortest(middle, lambda x: abs(x - middle) < 1e-9 * margin)
        limit = last_value(lambda x: feature.of(x) <= threshold, middle)
    else:
        shown = readable(theirs, feature)
        limit = last_value(lambda x: in_float32(feature.of(x)) <= theirs, middle)
    return ImportedThreshold(0, shown, margin=margin, stored=threshold, limit=limit)


def original_column(name: str, uses: list[tuple[Feature, Column]]) -> Column:
    """A column of the table, from the features made of it. An unused one may hold anything."""
    found = set()
    for feature, column in uses:
        if feature.categories is not None:
            levels = tuple(x for x in feature.categories if not is_nan(x))
            found.add(Column(name, levels, verbatim=True))
        elif not feature.is_indicator:
            if column.levels is not None and feature.is_scaled:
                raise CannotUndo(f"scaling of the categories in {name!r}")
            found.add(replace(column, name=name))
    if len(found) > 1:
        raise CannotUndo(f"use of {name!r} both as one set of categories and in another way")
    return found.pop() if found else Column(name, (), verbatim=True)


def in_original_columns(tree: Tree, features: list[Feature], names: tuple[Any, ...]) -> Tree:
    uses: list[list[tuple[Feature, Column]]] = [[] for _ in names]
    for feature, column in zip(features, tree.columns, strict=True):
        uses[feature.source].append((feature, column))
    columns = tuple(map(original_column, map(str, names), uses))

    def rewritten(rule: Rule, gone: frozenset[tuple[int, int]]) -> Rule:
        """`gone` holds each (column, category) that a split above has sent elsewhere."""
        feature, inner = features[rule.feature], tree.columns[rule.feature]
        source, column = feature.source, columns[feature.source]
        missing = rule.missing_goes
        if not is_nan(filling := feature.of(math.nan)):
            [missing] = side_for(rule, inner, [filling])
        if column.has_order:
            new = on_numbers(rule, feature)
        else:
            values = [feature.of(x) for x in (*(column.levels or ()), UNSEEN)]
            *goes, unseen = side_for(rule, inner, values)
            here = [(n, side) for n, side in enumerate(goes) if (source, n) not in gone]
            sides = [frozenset(n for n, s in here if s == i) for i in range(len(rule.sides))]
            new = Subsets(source, tuple(sides), unseen_goes=None if unseen < 0 else unseen)
            expected = feature.filled is not None or any(map(is_nan, feature.categories or ()))
            missing = UNKNOWN if missing is None else missing
            if missing == unseen and not expected:
                missing = None  # It needs no mention, and goes with the new categories.
        if (source, MISSING) in gone:
            missing = None
        others = tuple(s._replace(rule=rewritten(s.rule, gone)) for s in rule.surrogates)
        return replace(
            new, feature=source, surrogates=others, missing_goes=missing, filled=feature.filled
        )

    root = replace(tree.root)
    to_visit: list[tuple[Node, frozenset]] = [(root, frozenset())]
    while to_visit:
        node, gone = to_visit.pop()
        if node.rule is None:
            continue
        node.rule = rule = rewritten(node.rule, gone)
        node.children = tuple(map(replace, node.children))
        sent = {MISSING: rule.missing_goes} if rule.missing_goes not in (None, UNKNOWN) else {}
        if not columns[rule.feature].has_order:
            sent |= {code: n for n, side in enumerate(rule.sides) for code in side}
        for n, child in enumerate(node.children):
            to_visit.append((child, gone | {(rule.feature, x) for x in sent if sent[x] != n}))
    return Tree(root, columns, tree.classes, tree.criterion, tree.target, tree.weighted)
