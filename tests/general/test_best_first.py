"""max_leaf_nodes."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from cartlib import CARTClassifier, CARTRegressor, cross_validate_pruning, load_dataset


@pytest.mark.parametrize("n_leaves", [2, 3, 7, 20, 500])
def test_it_grows_scikit_learns_tree(n_leaves):
    rng = np.random.default_rng(n_leaves)
    X, y, weights = rng.random((80, 3)), rng.normal(size=80), rng.uniform(1, 3, 80)
    ours = CARTRegressor(max_leaf_nodes=n_leaves).fit(X, y, weights)
    theirs = DecisionTreeRegressor(max_leaf_nodes=n_leaves).fit(X, y, weights)
    assert ours.get_n_leaves() == min(n_leaves, 80)
    assert ours.predict(X) == pytest.approx(theirs.predict(X))


def test_of_tied_leaves_the_leftmost_is_split():
    model = CARTRegressor(max_leaf_nodes=3).fit([[0], [1], [2], [3]], [0.1, 0.3, 10.1, 10.3])
    assert [child.is_leaf for child in model.tree_.root.children] == [False, True]


def test_it_holds_on_words_and_missing_values_and_in_cross_validation():
    X, y = load_dataset("penguins")
    scores = cross_validate_pruning(CARTClassifier(max_leaf_nodes=4), X, y, cv=2)
    assert scores.table["n_leaves"].tolist() == [4, 3, 2, 1]


@pytest.mark.parametrize("bad", [0, 2.5, "3"])
def test_a_bad_number_of_leaves_is_named(bad):
    with pytest.raises(ValueError, match="max_leaf_nodes"):
        CARTClassifier(max_leaf_nodes=bad).fit([[0], [1]], [0, 1])
