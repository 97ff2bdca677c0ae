"""The fast grower gives the very same tree as the general one."""

import gc
import pickle
from dataclasses import replace

import numpy as np
import pytest
from random_tables import assert_same_tree, random_limits, random_table
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits

from cartlib import CARTClassifier, CARTRegressor, load_dataset
from cartlib.fast import level
from cartlib.fast.level import Runs
from cartlib.general.cart import grow_general
from cartlib.general.grow import Limits
from cartlib.models import cart
from cartlib.models.cart import grow_cart
from cartlib.support.rows import make_table
from cartlib.support.targets import CRITERIA


def assert_growers_agree(table, limits):
    assert_same_tree(grow_cart(table, limits), grow_general(table, limits))


def test_a_running_total_starts_afresh_in_each_run():
    values = np.array([[1.0, 2, 3, 10, 20], [1, 1, 1, 1, 1]])
    totals = Runs(np.array([3, 2])).running_total(values)
    assert totals.tolist() == [[1, 3, 6, 10, 30], [1, 2, 3, 1, 2]]


@pytest.mark.slow
@pytest.mark.parametrize("block", [level.BLOCK, 70])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_random_tables_with_ties_weights_and_limits(criterion, block, monkeypatch):
    monkeypatch.setattr(level, "BLOCK", block)
    rng = np.random.default_rng(block)
    for _ in range(100):
        table = random_table(rng, criterion)
        assert_growers_agree(table, random_limits(rng, table))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("load", "criterion"),
    [(load_breast_cancer, "entropy"), (load_diabetes, "squared_error"), (load_digits, "gini")],
)
def test_real_tables(load, criterion):
    X, y = load(return_X_y=True)
    X, y = X[:300, :30], y[:300]
    weights = np.where(y > np.median(y), 0.3, 1.7)
    assert_growers_agree(make_table(X, y, criterion, weights), Limits())


@pytest.mark.slow
@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_widest_weights_that_it_is_given(criterion):
    rng = np.random.default_rng(0)
    for _ in range(25):
        table = random_table(rng, criterion)
        weights = 0.7 * rng.choice([1, cart.WIDEST_WEIGHT_RATIO], len(table.y))
        assert_growers_agree(replace(table, weights=weights), Limits())


def test_a_large_node_does_not_break_the_ties_of_a_small_one_beside_it():
    rng = np.random.default_rng(0)
    x = np.arange(20_007.0)
    y = np.append(1e60 * (5 + rng.random(20_000)), [0, 0, 2, 1, 2, 0, 0])
    weights = np.append(1e4 * (1 + rng.random(20_000)), [0.1] * 7)
    table = make_table(np.column_stack([x, -x]), y, "squared_error", weights)
    assert_growers_agree(table, Limits(max_depth=3))


@pytest.mark.parametrize(
    ("x", "y", "threshold"),
    [
        ([0.1, 0.7], [0, 1], 0.4),
        ([0.3, 0.1 + 0.2], [0, 1], 0.3),
        ([1.2e308, 1.6e308], [0, 1], 1.4e308),
        ([20240101, 20240102, 20240103, 20240104], [0, 0, 0, 1], 20240103.5),
        (range(7), [0, 0, 2, 1, 0, 2, 2], 1.5),
    ],
)
def test_thresholds_are_midpoints_as_worked_on_paper(x, y, threshold):
    table = make_table([[value] for value in x], y, "gini")
    assert grow_cart(table, Limits()).root.rule.threshold == threshold


@pytest.mark.slow
def test_a_very_deep_tree_fits_predicts_and_pickles():
    X, y = np.arange(1200)[:, None], np.arange(1200) % 2
    model = pickle.loads(pickle.dumps(CARTClassifier().fit(X, y)))
    assert (model.get_depth(), model.score(X, y)) == (1199, 1)


def test_fitting_leaves_the_callers_arrays_alone():
    X = np.asfortranarray(np.random.default_rng(0).random((50, 3)))
    y, weights = X.sum(axis=1), X[:, 0] + 1
    for array in X, y, weights:
        array.flags.writeable = False
    assert CARTRegressor().fit(X, y, weights).score(X, y) == 1


@pytest.mark.parametrize("was_enabled", [True, False])
def test_the_garbage_collector_is_left_as_it_was(was_enabled):
    try:
        (gc.enable if was_enabled else gc.disable)()
        CARTClassifier().fit([[0], [1]], [0, 1])
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()


@pytest.mark.parametrize("max_bins", [None, 8])
def test_estimators_use_the_fast_grower_on_plain_numbers(max_bins, monkeypatch):
    monkeypatch.delattr(cart, "grow_general")
    model = CARTClassifier(class_weight="balanced", max_bins=max_bins, max_depth=2)
    assert model.fit(*load_dataset("iris")).get_depth() == 2


def test_weights_of_utterly_different_sizes_still_give_the_general_tree():
    rng = np.random.default_rng(0)
    weights = 10.0 ** rng.integers(-30, 30, 40)
    table = make_table(rng.random((40, 2)), rng.integers(0, 2, 40), "gini", weights)
    assert_same_tree(grow_cart(table, Limits()), grow_general(table, Limits()))
