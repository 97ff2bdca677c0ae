"""Bins, and the trees that are grown on them."""

from dataclasses import replace

import numpy as np
import pytest
from random_tables import assert_same_tree, random_column, random_limits, random_table

from cartlib import CARTClassifier, CARTRegressor, load_dataset
from cartlib.fast.binning import column_bins, make_bins
from cartlib.fast.level import Runs
from cartlib.fast.levelwise import grow_levels
from cartlib.fast.presorted import SortedColumns
from cartlib.general.cart import grow_general
from cartlib.general.grow import Limits
from cartlib.models.cart import grow_cart
from cartlib.support.rows import make_table


def grow_binned(table, limits, n_bins):
    return grow_cart(table, limits, max_bins=n_bins)


def counts(values, n_bins):
    values = np.array(values, dtype=float)
    return np.bincount(make_bins(values, n_bins).codes(values)).tolist()


def test_quantile_bins_share_out_skewed_rows():
    assert counts([1, 2, 3, 4, 5, 6, 7, 100], 4) == [2, 2, 2, 2]


@pytest.mark.parametrize(
    ("common", "sizes"), [(0, [1000, 30]), (5, [15, 1000, 15]), (10, [30, 1000])]
)
def test_a_very_common_value_can_still_be_parted_from_the_rest(common, sizes):
    assert counts([common] * 1000 + list(np.linspace(0.01, 9.99, 30)), 4) == sizes


def test_bins_are_in_order_hold_every_value_and_are_never_too_many():
    rng = np.random.default_rng(0)
    for _ in range(300):
        values, n_bins = random_column(rng, rng.integers(1, 50)), rng.integers(2, 12)
        bins = make_bins(values, n_bins)
        codes = bins.codes(values)
        assert min(2, len(set(values))) <= len(bins.lowest) <= n_bins
        assert (bins.highest[:-1] < bins.lowest[1:]).all()
        assert ((bins.lowest[codes] <= values) & (values <= bins.highest[codes])).all()


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_bin_numbers_give_the_same_tree_as_the_general_grower_on_bins(criterion):
    rng = np.random.default_rng(1)
    for _ in range(100):
        table, n_bins = random_table(rng, criterion, most_rows=90), rng.integers(2, 12)
        limits = random_limits(rng, table)
        expected = grow_general(table, limits, bins=column_bins(table, n_bins))
        assert_same_tree(grow_binned(table, limits, n_bins), expected)


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_a_bin_for_every_value_gives_the_exact_tree(criterion):
    rng = np.random.default_rng(2)
    for _ in range(30):
        table = random_table(rng, criterion, most_rows=400)
        n_bins = max(2, *(len(set(values)) for values in table.X.T))
        assert_same_tree(grow_binned(table, Limits(), n_bins), grow_cart(table, Limits()))


def test_row_order_does_not_change_a_binned_tree():
    rng = np.random.default_rng(3)
    for _ in range(30):
        table = random_table(rng, "gini")
        table = replace(table, weights=np.ones(len(table.y)))
        shuffled = table.take(rng.permutation(len(table.y)))
        assert_same_tree(grow_binned(shuffled, Limits(), 3), grow_binned(table, Limits(), 3))


@pytest.mark.parametrize("max_bins", [2, 255, 256, 257, 10**12])
def test_one_column_gives_as_many_leaves_as_bins(max_bins):
    x = np.arange(600.0)
    model = CARTRegressor(max_bins=max_bins).fit(x[:, None], x)
    assert model.get_n_leaves() == min(max_bins, 600)


def test_bins_also_apply_beside_words_and_gaps():
    X, y = load_dataset("penguins")
    tree = CARTClassifier(max_bins=2).fit(X.assign(empty=np.nan), y).tree_
    rules = [node.rule for node in tree.nodes if node.rule]
    asked = {(r.feature, r.sides) for r in rules if tree.columns[r.feature].has_order}
    assert len(asked) == len({feature for feature, _ in asked}) > 1


@pytest.mark.parametrize("max_bins", [1, 0, 2.5, "many"])
def test_a_bad_number_of_bins_is_named(max_bins):
    with pytest.raises(ValueError, match="max_bins"):
        CARTClassifier(max_bins=max_bins).fit([[0], [1]], [0, 1])


def test_sorted_columns_do_not_take_one_criterion_for_another():
    table, roots = make_table([[0], [1]], [0, 1], "error"), Runs(np.array([2]))
    with pytest.raises(ValueError, match="no formula for 'error'"):
        grow_levels(table, roots, SortedColumns(table.X, roots), Limits())
