"""Stepping all the rows down flat arrays ends in the same leaves as asking node by node."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

import cartlib
from cartlib import C45Classifier, CARTClassifier, ID3Classifier, load_dataset
from cartlib.by_hand import midpoint
from cartlib.fast import flat
from cartlib.fast.ranks import sort_by_rank
from cartlib.fast.steps import MOST_SLOTS, short_midpoints
from cartlib.general.grow import Limits
from cartlib.models.cart import grow_cart
from cartlib.support.targets import CRITERIA
from cartlib.support.trees import find_leaves


@pytest.mark.slow
@pytest.mark.parametrize("criterion", CRITERIA)
def test_random_rows_with_gaps_and_values_on_a_threshold(criterion, monkeypatch):
    monkeypatch.setattr(flat, "CHUNK", 16)
    rng = np.random.default_rng(0)
    for _ in range(40):
        table = random_table(rng, criterion)
        tree = grow_cart(table, Limits(), max_surrogates=rng.choice([0, 0, 2]))
        X = rng.permuted(np.tile(table.X, (2, 1)), axis=0)
        for row, node in zip(X, tree.nodes, strict=False):
            if node.rule:
                row[node.rule.feature] = node.rule.sides[0][1]
        X[rng.random(X.shape) < 0.02] = np.nan
        leaves = flat.leaf_numbers(tree, np.asfortranarray(X))
        assert [tree.nodes[i] for i in leaves] == find_leaves(tree.root, X)


@pytest.mark.parametrize("model", [CARTClassifier, ID3Classifier, C45Classifier])
@pytest.mark.parametrize("name", ["iris", "weather"])
def test_an_estimator_answers_as_its_tree_does(model, name):
    X, y = load_dataset(name)
    fitted = model(max_depth=2).fit(X, y)
    assert fitted.predict(X).tolist() == fitted.tree_.predict(X).tolist()
    np.testing.assert_allclose(fitted.predict_proba(X), fitted.tree_.predict_proba(X))


@pytest.mark.parametrize("model", [CARTClassifier, ID3Classifier, C45Classifier])
def test_ordered_categories_go_where_the_tree_sends_them(model):
    sizes = pd.Categorical(list("SMLSMLSML"), categories=list("SML"), ordered=True)
    X, y = pd.DataFrame({"size": sizes}), list("abcabcabc")
    assert model().fit(X, y).predict(X).tolist() == y


def test_a_vote_that_ties_but_for_rounding_goes_to_the_first_class():
    model = CARTClassifier().fit([[0]] * 3, ["a", "b", "b"], sample_weight=[0.3, 0.1, 0.2])
    assert model.predict([[0]]).tolist() == ["a"]


@pytest.mark.slow
def test_the_flat_form_does_not_keep_its_tree_alive():
    model = CARTClassifier().fit([[0], [1]], [0, 1])
    model.predict([[0]])
    tree = weakref.ref(model.tree_)
    assert model.fit([[0], [1]], [1, 0]).predict([[0]]).tolist() == [1]
    gc.collect()
    assert tree() is None


def test_short_midpoints_are_those_worked_on_paper():
    rng = np.random.default_rng(0)
    pairs = np.sort(rng.normal(size=(2, 3000)) * 10.0 ** rng.integers(-3, 11, 3000), axis=0)
    low, high = (
        np.array([round(x, i % 9) for i, x in enumerate(line.tolist())]) for line in pairs
    )
    quick = short_midpoints(low, high)
    known = ~np.isnan(quick) & (low < high)
    assert 1000 < known.sum() < 3000
    assert quick[known].tolist() == [*map(midpoint, low[known].tolist(), high[known].tolist())]


def test_a_feature_with_too_many_categories_for_the_steps_is_still_followed():
    codes = np.arange(3 * MOST_SLOTS) % (MOST_SLOTS + 9)
    X = [[f"c{code}", i % 7] for i, code in enumerate(codes)]
    model = cartlib.CARTClassifier().fit(X, (codes % 3 == 0) ^ (np.arange(len(X)) % 7 > 4))
    X += [["new", 6], [None, 1]]
    assert (model.predict(X) == model.tree_.predict(X)).all()


def test_keys_too_wide_to_carry_their_place_sort_the_same():
    ranks = np.array([5, 1, 3, 2, 0, 4])
    for step in 1, 2**58:
        assert sort_by_rank(np.repeat([0, step], 3), ranks)[0].tolist() == [1, 2, 0, 4, 3, 5]
