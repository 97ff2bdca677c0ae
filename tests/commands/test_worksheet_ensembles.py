"""The library solves each problem on part IV again, from what the student is given."""

import re
from random import Random

import numpy as np
import pytest

from cartlib import CARTClassifier, gradient_boost, grow_tree
from cartlib.commands.worksheet import ensembles
from cartlib.topics.adaboost import reweigh, vote_weight
from cartlib.topics.forest import oob_errors, out_of_bag

pytestmark = pytest.mark.parametrize("seed", range(10))


def columns(grid):
    assert not grid.bold  # That would give an answer away.
    return [np.char.replace(each, "−", "-") for each in np.array(grid.rows).T[1:]]


def answers(problem):
    return [float(answer.right[0]) for answer in problem.answers]


def digits(is_chosen):
    return int("".join(map(str, np.flatnonzero(is_chosen) + 1)))


def test_the_out_of_bag_error(seed):
    problem = ensembles.oob(Random(seed))
    (x, y), (drawn, rules) = map(columns, problem.given[1:])
    X, samples = x.astype(float)[:, None], [np.array(s.split(", "), int) - 1 for s in drawn]
    trees = [grow_tree(X[rows], y[rows]) for rows in samples]
    assert [f"hours > {tree.root.rule.threshold:g}" for tree in trees] == list(rules)
    unseen = np.array([out_of_bag(rows) for rows in samples])
    missed = (unseen & np.array([tree.predict(X) != y for tree in trees])).sum(axis=0)
    error = oob_errors(trees, samples, X, y, ["fail", "pass"])[-1]
    rows = [*map(digits, unseen), digits(~unseen.any(0)), digits(2 * missed > unseen.sum(0))]
    assert answers(problem) == pytest.approx([*rows, error])


def test_a_round_of_adaboost(seed):
    problem = ensembles.adaboost(Random(seed))
    x, weights, y = (each.astype(float) for each in columns(problem.given[1]))
    stumps = [map(float, re.findall(r"[-+\d.]+", s)) for s in columns(problem.given[2])[0]]
    errors = [weights[np.where(x <= t, a, b) != y].sum() for a, t, b in stumps]
    best = CARTClassifier(criterion="error", max_depth=1).fit(x[:, None], y, weights)
    wrong = best.predict(x[:, None]) != y
    alpha = vote_weight(weights[wrong].sum())
    assert answers(problem) == pytest.approx([*errors, alpha, *reweigh(weights, wrong, alpha)])


def test_a_round_of_gradient_boosting(seed):
    problem = ensembles.boosting(Random(seed))
    x, y = (each.astype(float) for each in columns(problem.given[1]))
    rate = float(re.search(r"rate is (\d\.\d)", problem.given[0])[1])
    model = gradient_boost(x[:, None], y, rounds=1, learning_rate=rate, max_depth=1)
    ends, (split, loss) = model.predict(x[:, None])[[0, -1]], model.table.iloc[0][1:]
    leaves = (ends - y.mean()) / rate
    assert answers(problem) == pytest.approx(
        [y.mean(), 5 * y.var(), split, *leaves, *ends, loss]
    )
