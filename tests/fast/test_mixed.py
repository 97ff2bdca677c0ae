"""On categories and missing values too, the fast grower gives the general grower's tree."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from random_tables import assert_same_tree, random_limits, random_mixed_table
from sklearn.tree import DecisionTreeClassifier

from cartlib import CARTClassifier, CARTRegressor, cross_validate_pruning, load_dataset, prune
from cartlib.by_hand import midpoint
from cartlib.fast import flat, grown
from cartlib.fast.binning import column_bins
from cartlib.fast.collapse import fast_prune, fast_pruning_path
from cartlib.fast.questions import is_above
from cartlib.general.cart import grow_general
from cartlib.general.grow import Limits
from cartlib.models import cart
from cartlib.models.cart import grow_cart, grow_together
from cartlib.models.imported import from_sklearn
from cartlib.support.rows import make_table
from cartlib.support.targets import CRITERIA
from cartlib.support.trees import Tree, find_leaves


def slowly(table, limits, max_surrogates, max_bins=None):
    return grow_general(
        table, limits, max_surrogates, max_bins and column_bins(table, max_bins)
    )


@pytest.mark.slow
@pytest.mark.parametrize("criterion", CRITERIA)
def test_random_mixed_tables_give_the_same_splits_surrogates_and_leaves(criterion):
    rng = np.random.default_rng(0)
    for _ in range(70):
        table = random_mixed_table(rng, criterion)
        options = random_limits(rng, table), rng.choice([0, 1, 5]), rng.choice([None] * 3 + [4])
        ours, expected = grow_cart(table, *options), slowly(table, *options)
        assert_same_tree(ours, expected)
        # New rows: values between the neighbours, and categories that a node has not seen.
        X = rng.permuted(np.tile(table.X, (2, 1)), axis=0)
        for tree in ours, expected:
            assert [tree.nodes[i] for i in flat.leaf_numbers(tree, X)] == find_leaves(
                tree.root, X
            )


@pytest.mark.slow
@pytest.mark.parametrize("criterion", CRITERIA)
def test_trees_grown_together_are_the_trees_grown_alone(criterion, monkeypatch):
    monkeypatch.setattr(cart, "CELLS_PER_PASS", 400)
    rng = np.random.default_rng(1)
    for turn in range(30):
        table = random_mixed_table(rng, criterion, most_rows=50)
        if turn % 2:  # Plain numbers, which are sorted once.
            columns = tuple(replace(column, ordered=True) for column in table.columns)
            table = replace(table, X=np.nan_to_num(table.X), columns=columns)
        n_rows, options = len(table.y), (random_limits(rng, table), 0 if turn % 2 else 2)
        parts = [table.take(rng.permutation(n_rows)[:size]) for size in (1, n_rows, 9, 2, 30)]
        for tree, part in zip(grow_together(parts, *options), parts, strict=True):
            assert_same_tree(tree, slowly(part, *options))


@pytest.mark.slow
@pytest.mark.parametrize("criterion", CRITERIA)
def test_pruning_in_one_pass_gives_the_tree_of_prune(criterion):
    rng = np.random.default_rng(2)
    for _ in range(20):
        table = random_mixed_table(rng, criterion, most_rows=50)
        whole = grow_general(table, Limits(), 2)
        cost = rng.choice(["impurity", "error"])
        alpha = rng.choice(fast_pruning_path(whole, cost).ccp_alphas)
        pruned = fast_prune(grow_cart(table, Limits(), 2), alpha, cost)
        assert_same_tree(pruned, prune(whole, alpha, cost))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "criterion"), [("species", "gini"), ("body_mass_g", "squared_error")]
)
def test_the_penguins(target, criterion):
    X, y = load_dataset("penguins")
    rows = X.assign(species=y).dropna(subset=target)
    table = make_table(rows.drop(columns=target), rows[target], criterion)
    assert_same_tree(grow_cart(table, Limits()), grow_general(table, Limits(), 5))


def test_a_feature_whose_known_rows_all_agree_offers_no_split():
    table = make_table([[1], [2], [np.nan]], [0, 0, 1], "gini")
    assert grow_cart(table, Limits()).root.is_leaf


def test_a_close_call_is_settled_by_the_midpoint_on_paper():
    pairs = [(0.1, 0.7), (0.3, 0.1 + 0.2), (-1.7e308, 1.7e308), (-0.7, 0.1), (0, 1.5e-323)]
    for low, high in pairs:
        middle = midpoint(low, high)
        values = np.array([np.nextafter(middle, low), middle, np.nextafter(middle, high)])
        assert is_above(values, np.full(3, low), np.full(3, high)).tolist() == [0, 0, 1]


def test_fitting_predicting_and_cross_validating_make_no_node(monkeypatch):
    monkeypatch.delattr(cart, "grow_general")
    monkeypatch.delattr(grown, "Node")
    X, y = load_dataset("penguins")
    model = CARTClassifier(max_depth=3).fit(X, y)
    assert model.score(X, y) > 0.9 and model.get_n_leaves() > 3
    assert cross_validate_pruning(model, X, y, cv=2).table["cv_error"].min() < 0.1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))])
def test_a_grown_tree_is_saved_as_a_plain_one(duplicate):
    tree = CARTClassifier(max_depth=2).fit(*load_dataset("penguins")).tree_
    assert type(duplicate(tree)) is Tree
    assert_same_tree(duplicate(tree), tree)


def test_a_grown_tree_does_not_depend_on_the_callers_array_afterwards():
    X = np.array([[1.0, 1], [2, 2], [3, 3], [4, 4], [np.nan, 5]])
    model = CARTClassifier().fit(X, [0, 0, 1, 1, 1])
    X[:] = 0
    assert model.tree_.root.rule.sides[0][1] == 2.5


def test_a_tree_from_scikit_learn_keeps_its_own_way_with_missing_values():
    X, y = np.array([[0.1], [0.2], [0.3], [0.4], [np.nan]]), [0, 0, 0, 1, 1]
    theirs = DecisionTreeClassifier().fit(X, y)
    assert flat.leaf_numbers(from_sklearn(theirs), X).tolist() == theirs.apply(X).tolist()
    with pytest.raises(TypeError, match="Pass a CARTClassifier"):
        cross_validate_pruning(theirs, X, y)


def test_a_column_of_words_keeps_its_missing_values_and_refuses_a_list():
    words = pd.DataFrame({"word": ["b", None, "a", np.nan, "b", pd.NA]}, dtype=object)
    table = make_table(words, range(6), "gini")
    np.testing.assert_array_equal(table.X[:, 0], [1, np.nan, 0, np.nan, 1, np.nan])
    with pytest.raises(TypeError, match="must be a string or a real number"):
        CARTRegressor().fit(pd.DataFrame({"x": [1.0, [2, 3]]}), [0, 1])
