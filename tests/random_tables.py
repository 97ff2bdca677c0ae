"""Small seeded tables, full of ties and awkward numbers, and a way to compare two trees."""

import math
from dataclasses import replace

import numpy as np

from cartlib.general.grow import Limits
from cartlib.support.rows import make_table
from cartlib.support.table import Column


def random_column(rng, n_rows):
    kind = rng.integers(5)
    if kind == 0:
        return rng.normal(size=n_rows)
    if kind == 1:
        return rng.exponential(size=n_rows).round(1)
    if kind == 2:
        return 20240101.0 + rng.integers(0, 9, n_rows)
    return rng.integers(0, rng.integers(1, 6), n_rows) / 10


def random_targets(rng, X, criterion):
    n_rows = len(X)
    if criterion != "squared_error":
        return rng.integers(0, rng.choice([1, 2, 2, 2, 3, 3, 9]), n_rows)
    steps = rng.integers(0, 4, n_rows)
    # The last gives neighbouring nodes targets of utterly different sizes.
    scales = np.where(X[:, 0] > np.median(X[:, 0]), 1e-30, 1e30)
    return [rng.normal(size=n_rows), steps / 10, 1e9 + steps, steps * scales][rng.integers(4)]


def random_weights(rng, n_rows):
    few, spread = rng.choice([0.1, 0.3, 7.0], n_rows), 10 ** rng.uniform(-2, 2, n_rows)
    whole = np.append(1, rng.integers(0, 4, n_rows - 1))
    return [None, None, None, 0.1, few, spread, whole][rng.integers(7)]


def random_table(rng, criterion, most_rows=60):
    n_rows = rng.integers(1, most_rows)
    columns = [random_column(rng, n_rows) for _ in range(rng.integers(1, 5))]
    if rng.random() < 0.3:
        columns.append(-columns[0])  # Every split ties with one that is added up backwards.
    X = np.column_stack(columns)
    y = random_targets(rng, X, criterion)
    return make_table(X, y, criterion, random_weights(rng, n_rows))


def random_mixed_table(rng, criterion, most_rows=90):
    """Numbers beside categories, few or many, ordered or not, and often with missing values."""
    table = random_table(rng, criterion, most_rows)
    n_rows, X, columns = len(table.y), list(table.X.T), list(table.columns)
    for name in "abc"[: rng.integers(4)]:
        size = rng.choice([2, 3, 5, 7, 12, 14, 30])
        codes = rng.integers(0, size, n_rows)
        if rng.random() < 0.4:  # Close to another column, so that it makes a good surrogate.
            codes = np.where(
                rng.random(n_rows) < 0.8, X[0].argsort().argsort() * size // n_rows, codes
            )
        place = rng.integers(len(X) + 1)
        X.insert(place, codes.astype(float))
        columns.insert(place, Column(name, tuple(range(size)), ordered=rng.random() < 0.2))
    X = np.column_stack(X)
    if rng.random() < 0.7:
        X[rng.random(X.shape) < rng.choice([0, 0.05, 0.3, 0.7, 1], len(columns))] = np.nan
    return replace(table, X=X, columns=tuple(columns))


def random_limits(rng, table):
    total = table.weights.sum()
    choices = {
        "max_depth": rng.integers(0, 5),
        "min_samples_split": rng.integers(2, 9),
        "min_samples_leaf": rng.integers(1, 6),
        "min_weight_leaf": total * rng.choice([0.05, 0.1, 0.25]),
        "min_impurity_split": rng.choice([0, 0.32, 0.5]),
        "min_gain": rng.choice([1 / 6, 0.5, total / 100]),
    }
    return Limits(**{name: limit for name, limit in choices.items() if rng.random() < 0.2})


def questions_of(node):
    surrogates = [(s.rule, s.flipped) for s in node.rule.surrogates] if node.rule else []
    return node.rule and replace(node.rule, surrogates=()), surrogates, node.n_rows


def assert_same_tree(ours, expected):
    """The same rules, surrogates and margins exactly; the same sums up to rounding."""
    assert list(map(questions_of, ours.nodes)) == list(map(questions_of, expected.nodes))
    for a, b in zip(ours.nodes, expected.nodes, strict=True):
        noise = 1e-12 * math.sqrt(b.impurity)  # A mean can be 0 give or take rounding.
        np.testing.assert_allclose(a.value, b.value, rtol=1e-12, atol=noise)
        assert math.isclose(a.weight, b.weight, rel_tol=1e-12)
        assert math.isclose(a.impurity, b.impurity, rel_tol=1e-9)
        for s, t in zip(a.rule.surrogates, b.rule.surrogates, strict=True) if a.rule else ():
            assert math.isclose(s.agreement, t.agreement, rel_tol=1e-11)
            assert math.isclose(s.out_of, t.out_of, rel_tol=1e-12)
