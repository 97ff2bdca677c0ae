"""The plain functions of lessons 12 to 16 give the estimators' answers on random tables."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from cartlib import CARTClassifier, CARTRegressor, ID3Classifier, load_dataset, split_table
from cartlib.by_hand import gini, mse
from cartlib.topics.categorical import all_subsets, best_subset, subset_score
from cartlib.topics.importance import importance_spread
from cartlib.topics.missing import send, split_with_surrogates
from cartlib.topics.multiway import branch_counts, gain_ratio, grow_id3, predict_id3
from cartlib.topics.weights import weighted_stump


@pytest.fixture(params=range(12))
def random(request):
    return np.random.default_rng(request.param)


def test_all_subsets_lists_each_split_once():
    assert all_subsets(["a", "b", "c"]) == [["a"], ["a", "b"], ["a", "c"]]
    assert all_subsets(["a"]) == []


@pytest.mark.parametrize("classes", [[0, 1], [0, 1, 2], None])
def test_the_best_subset_scores_as_the_estimators_does(random, classes):
    x = random.choice(list("abcdef"), 40)
    y = random.choice(classes, 40) if classes else random.normal(size=40)
    impurity, model = (gini, CARTClassifier) if classes else (mse, CARTRegressor)
    root = model(max_depth=1).fit(pd.DataFrame({"x": x}), y).tree_.root
    theirs = sum(side.weight * side.impurity for side in root.children) / 40
    left = best_subset(x, y, classes, impurity)
    assert left[0] == min(x) and subset_score(x, y, left, impurity) == pytest.approx(theirs)


def test_surrogates_send_every_row_as_the_estimator_does(random):
    size = random.normal(size=60)
    X = pd.DataFrame((size[:, None] * [1, -1, 1] + random.normal(0, 0.5, (60, 3))).round(1))
    X[3] = np.where(size + random.normal(size=60) > 0, "large", "small")
    X, y = X.mask(random.random(X.shape) < 0.12).assign(empty=np.nan), (size > 0).tolist()
    X.columns = X.columns.astype(str)
    rows = [[None if pd.isna(value) else value for value in row] for row in X.to_numpy()]
    splits, majority = split_with_surrogates(rows, y)
    leaf = CARTClassifier(max_depth=1).fit(X, y).apply(X)
    assert len(splits) > 1
    assert [send(row, splits, majority) == "left" for row in rows] == (leaf == 1).tolist()


def test_id3_predicts_as_the_estimator_does_on_every_possible_row(random):
    X, y = random.choice(list("abc"), (25, 4)), random.integers(3, size=25)
    root, rows = grow_id3(X, y, [0, 1, 2]), list(product("abc", repeat=4))
    theirs = ID3Classifier().fit(pd.DataFrame(X), y).predict(pd.DataFrame(rows))
    assert [predict_id3(root, row, [0, 1, 2]) for row in rows] == theirs.tolist()


def test_the_gain_ratios_of_the_loan_table():
    X, y = load_dataset("loan")
    ratios = [gain_ratio(branch_counts(X[name], y, sorted(set(y)))) for name in X]
    assert ratios == pytest.approx([0.052, 0.352, 0.433, 0.232], abs=5e-4)
    assert ratios == pytest.approx(split_table(X, y, "gain_ratio", multiway=True)["gain_ratio"])


def test_a_weighted_stump_is_the_stump_of_that_many_copies(random):
    X, y = random.integers(6, size=(30, 3)), random.integers(3, size=30)
    weights = random.integers(1, 5, size=30)
    ours = weighted_stump(X, y, weights, [0, 1, 2])
    copies = X.repeat(weights, axis=0), y.repeat(weights)
    root = CARTClassifier(max_depth=1).fit(*copies).tree_.root
    assert (ours.rule.feature, ours.rule.threshold) == (root.rule.feature, root.rule.threshold)
    assert [side.value for side in ours.children] == [side.value for side in root.children]


def test_the_spread_of_importances_is_scikit_learns(random):
    X = random.normal(size=(200, 3))
    y, resamples = X @ [3, 2, 1], random.integers(200, size=(3, 200))
    ours = importance_spread(
        X, y, resamples, lambda X, y: CARTRegressor(max_depth=2).fit(X, y).tree_.root
    )
    fits = [DecisionTreeRegressor(max_depth=2).fit(X[rows], y[rows]) for rows in resamples]
    theirs = np.sort([fit.feature_importances_ for fit in fits], axis=0)
    assert np.array(ours) == pytest.approx(theirs)
