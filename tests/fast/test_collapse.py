"""The fast pruning path and fold errors equal the plain loops that the lessons teach."""

import numpy as np
import pytest
from random_tables import random_table

from cartlib import CARTRegressor, ID3Classifier, cross_validate_pruning, prune, pruning_path
from cartlib.fast.collapse import fast_pruning_path
from cartlib.general.grow import Limits
from cartlib.models.cart import grow_cart
from cartlib.models.folds import fold_errors
from cartlib.support.subtrees import losses
from cartlib.support.targets import CRITERIA
from cartlib.support.trees import descend
from cartlib.topics.choosing import typical_alphas


def assert_same_path(tree, cost):
    ours, expected = fast_pruning_path(tree, cost), pruning_path(tree, cost)
    assert ours.n_leaves.tolist() == expected.n_leaves.tolist()
    np.testing.assert_allclose(ours.ccp_alphas, expected.ccp_alphas, rtol=1e-9)
    np.testing.assert_allclose(ours.impurities, expected.impurities, rtol=1e-9)
    assert [prune(tree, a, cost).get_n_leaves() for a in ours.ccp_alphas] == list(ours.n_leaves)


@pytest.mark.slow
@pytest.mark.parametrize("cost", ["impurity", "error"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_path_of_random_trees(criterion, cost):
    rng = np.random.default_rng(0)
    for _ in range(80):
        limits = Limits(max_depth=rng.choice([2, 4, 99]))
        assert_same_path(grow_cart(random_table(rng, criterion), limits), cost)


@pytest.mark.slow
@pytest.mark.parametrize("cost", ["impurity", "error"])
def test_the_path_of_trees_with_many_children(cost):
    rng = np.random.default_rng(1)
    for _ in range(20):
        model = ID3Classifier().fit(rng.integers(0, 4, (60, 3)), rng.integers(0, 3, 60))
        assert_same_path(model.tree_, cost)


@pytest.mark.parametrize(
    ("x", "y", "alphas"),
    [([1, 0, 1, 0], [0.1, 0.7, 0.7, 0.1], [0]), ([0, 1, 2, 3], [0, 2, 10, 12], [0, 0.5, 25])],
)
def test_paths_worked_by_hand(x, y, alphas):
    path = CARTRegressor().cost_complexity_pruning_path(np.array(x)[:, None], y)
    assert path.ccp_alphas.tolist() == alphas


def errors_by_pruning(tree, held_out, alpha, cost):
    loss = np.concatenate(
        [
            held_out.weights[rows] * losses(tree, node, held_out.y[rows])
            for node, rows in descend(prune(tree, alpha, cost).root, held_out.X)
            if node.is_leaf
        ]
    )
    return loss.sum(), loss @ loss


@pytest.mark.slow
@pytest.mark.parametrize("cost", ["impurity", "error"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_fold_errors_equal_pruning_at_each_alpha(criterion, cost):
    rng = np.random.default_rng(2)
    for _ in range(30):
        table = random_table(rng, criterion)
        table.X[rng.random(table.X.shape) < rng.choice([0, 0, 0.1])] = np.nan
        tree = grow_cart(table.take(slice(0, None, 2)), Limits())
        breakpoints = pruning_path(tree, cost).ccp_alphas
        alphas = np.union1d(breakpoints, typical_alphas(breakpoints, 2 * breakpoints[-1]))
        alphas = rng.choice(alphas, rng.integers(1, 12))
        expected = np.transpose([errors_by_pruning(tree, table, a, cost) for a in alphas])
        for ours, theirs in zip(fold_errors(tree, table, alphas, cost), expected, strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-12 * theirs.max())


@pytest.mark.parametrize("unit", [1e-95, 1e95])
def test_the_unit_of_the_target_does_not_change_the_chosen_tree(unit):
    rng = np.random.default_rng(3)
    X = rng.random((60, 2))
    y = X[:, 0] + rng.normal(0, 0.2, 60)
    plain, scaled = (cross_validate_pruning(CARTRegressor(), X, y * k) for k in (1, unit))
    assert scaled.alpha_1se / unit**2 == pytest.approx(plain.alpha_1se)
    np.testing.assert_allclose(
        scaled.table.standard_error / unit**2, plain.table.standard_error
    )
