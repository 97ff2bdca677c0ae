"""A tree on a pipeline's features, rewritten to ask about the original columns."""

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from typing import Any

import numpy as np

from cartlib.models.imported_rules import Imported, ImportedSubsets, ImportedThreshold
from cartlib.models.preprocessing import CannotUndo, Feature, Scaling, in_float32, is_nan
from cartlib.support.imported_columns import FLOAT64, ImportedColumn
from cartlib.support.rules import UNKNOWN, Rule, yes_first
from cartlib.support.table import Column
from cartlib.support.trees import Tree
from cartlib.tree import Node

UNSEEN = object()  # Stands for every category that training did not have.
MISSING = -1  # Stands for a missing value, among the codes of categories.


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


def limit_of(rule: Rule, feature: Feature, narrow: frozenset[int] = frozenset()) -> float:
    """The last value that goes left after the scalers, if the `narrow` columns are float32."""
    threshold = rule.sides[0][1]
    read: Callable[[float], float] = in_float32 if rule.is_imported else float
    middle = feature.origin + feature.unit * threshold
    return last_value(lambda x: read(feature.of(x, narrow)) <= threshold, middle)


def on_numbers(rule: Rule, feature: Feature) -> ImportedThreshold:
    threshold, margin = rule.sides[0][1], feature.unit * rule.margin
    if feature.is_indicator or threshold == math.inf:
        return ImportedThreshold(0, math.inf, stored=math.inf)
    if not feature.is_scaled:
        if rule.is_imported:
            return ImportedThreshold(0, readable(threshold, feature), stored=threshold)
        return ImportedThreshold(0, threshold, margin=margin, limit=threshold)
    if rule.is_imported:
        shown = readable(threshold, feature)
    else:
        middle = feature.origin + feature.unit * threshold
        shown = shortest(middle, lambda x: abs(x - middle) < 1e-9 * margin)
    return ImportedThreshold(0, shown, margin=margin, limit=limit_of(rule, feature))


def mirrored(rule: Any) -> Imported:
    """With its two sides swapped, so that nodes are numbered in the order that is drawn."""
    missing, unseen = ({0: 1, 1: 0}.get(x, x) for x in (rule.missing_goes, rule.unseen_goes))
    return replace(rule, sides=rule.sides[::-1], missing_goes=missing, unseen_goes=unseen)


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
    limits: list[list] = [[] for _ in names]

    def rewritten(rule: Rule, gone: frozenset[tuple[int, int]]) -> Imported:
        """`gone` holds each (column, category) that a split above has sent elsewhere."""
        feature, inner = features[rule.feature], tree.columns[rule.feature]
        source, column = feature.source, columns[feature.source]
        missing = getattr(rule, "missing_goes", None)
        narrow = feature.together - {FLOAT64} if feature.filled_in_float32 else frozenset()
        if not is_nan(filling := feature.of(math.nan, narrow)):
            [missing] = side_for(rule, inner, [filling])
        new: ImportedThreshold | ImportedSubsets
        if column.has_order:
            new = on_numbers(rule, feature)
            groups = [x.together for x in feature.changes if isinstance(x, Scaling)]
            if groups and new.limit is not None:
                in_narrow = tuple((group, limit_of(rule, feature, group)) for group in groups)
                limits[source].append((new.limit, in_narrow))
        else:
            values = [feature.of(x) for x in (*(column.levels or ()), UNSEEN)]
            *goes, unseen = side_for(rule, inner, values)
            here = [(n, side) for n, side in enumerate(goes) if (source, n) not in gone]
            sides = [frozenset(n for n, s in here if s == i) for i in range(len(rule.sides))]
            new = ImportedSubsets(0, tuple(sides), unseen_goes=None if unseen < 0 else unseen)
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
        if node.is_leaf:
            continue
        rule, node.children = rewritten(node.rule, gone), tuple(map(replace, node.children))
        is_theirs = node.rule.is_imported and isinstance(rule, ImportedSubsets)
        if is_theirs and yes_first(columns[rule.feature], [*rule.sides]) == [1, 0]:
            rule, node.children = mirrored(rule), node.children[::-1]
        node.rule = rule
        sent = {MISSING: rule.missing_goes} if rule.missing_goes not in (None, UNKNOWN) else {}
        if not columns[rule.feature].has_order:
            sent |= {code: n for n, side in enumerate(rule.sides) for code in side}
        for n, child in enumerate(node.children):
            to_visit.append((child, gone | {(rule.feature, x) for x in sent if sent[x] != n}))
    imported = (ImportedColumn(**vars(c), limits=(*limits[n],)) for n, c in enumerate(columns))
    return replace(tree, root=root, columns=tuple(imported))
