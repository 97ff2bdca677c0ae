"""The routes for large trees agree with the core."""

from dataclasses import replace

import numpy as np
import pytest

import cartlib
from cartlib import by_hand, pruning
from cartlib.fast.collapse import fast_prune, fast_pruning_path
from cartlib.support.rules import quick_midpoint
from cartlib.support.subtrees import cheapest_subtree, link_strengths
from cartlib.tree import leaves, predict


@pytest.mark.parametrize("cost", ["impurity", "error"])
@pytest.mark.parametrize("seed", range(15))
def test_the_routes_for_large_trees_give_the_cores_answers(seed, cost):
    random = np.random.default_rng(seed)
    X, y = random.integers(6, size=(80, 3)).tolist(), random.integers(3, size=80).tolist()
    tree = cartlib.grow_tree(X[:40], y[:40])
    assert [predict(tree.root, row, tree.classes) for row in X] == tree.predict(X).tolist()
    path = pruning.pruning_path(tree.root, cost)
    assert fast_pruning_path(tree, cost).ccp_alphas == pytest.approx([a for a, _ in path])
    for alpha, root in path:
        assert fast_prune(tree, alpha, cost).get_n_leaves() == len(leaves(root))
    for node, g in link_strengths(tree, cost).items():
        assert g == pytest.approx(pruning.g(node, 40, cost))
    errors = pruning.count_errors(tree.root, X[40:], y[40:], tree.classes)
    plain = replace(tree, root=pruning.prune_reduced_error(tree.root, errors))
    for other in (
        cheapest_subtree(tree, errors),
        cartlib.prune_reduced_error(tree, X[40:], y[40:]),
    ):
        assert cartlib.to_text(other) == cartlib.to_text(plain)


def test_the_two_midpoints_agree():
    random = np.random.default_rng(0)
    pairs = np.sort(random.normal(size=(500, 2)) * 10.0 ** random.integers(-8, 9, (500, 1)))
    for low, high in [*pairs.tolist(), (0.1, 0.7), (0.3, 0.1 + 0.2), (1.2e308, 1.6e308)]:
        assert low <= quick_midpoint(low, high) == by_hand.midpoint(low, high) < high
