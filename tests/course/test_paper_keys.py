"""The key to each exercise by hand is what the library gives on that sheet's table."""

import numpy as np
import pytest

import cartlib
from cartlib import pruning
from cartlib.course.exercises import EXERCISES, passes
from cartlib.support.trees import walk
from cartlib.topics import categorical, importance, missing
from cartlib.tree import Node, Split, leaves, predict


def node(counts, rule=None, *children):
    labels = np.repeat(["a", "b"], counts).tolist()
    rule = rule and Split(*rule)
    return Node(counts, len(labels), len(labels), cartlib.gini(labels), rule, children)


def is_key(name, *values):
    return passes(name, dict(zip(EXERCISES[name].parts, values, strict=True)))


def holds(name, key):
    return {part: EXERCISES[name].parts[part].right for part in key} == pytest.approx(key)


def test_growing():
    tree = cartlib.grow_tree([[x] for x in range(1, 8)], list("aaabbab"))
    first, second = (n.rule.threshold for n in (tree.root, tree.root.children[1]))
    assert is_key(
        "grow_by_hand",
        first,
        second,
        len(leaves(tree.root)),
        max(depth for _, depth in walk(tree.root)),
    )


def test_the_best_level_has_the_lowest_score():
    *scores, best = (part.right for part in EXERCISES["applicants_by_hand"].parts.values())
    assert ["low", "middle", "high"][np.argmin(scores)] == best.example


def test_running_counts():
    y = np.array([0, 1, 1, 1, 0, 0])[np.argsort([5, 1, 4, 2, 6, 3])]
    left, after = y.cumsum()[:-1], (2 * cartlib.gini(y[:2]) + 4 * cartlib.gini(y[2:])) / 6
    assert is_key("running_by_hand", left, y.sum() - left, after)


def test_regions():
    a, b = node((1, 0)), node((0, 1))
    root = node((1, 1), (0, 1), a, node((1, 1), (1, 3), b, node((1, 1), (0, 2), b, a)))
    squares = [predict(root, [x + 0.5, y + 0.5], "ab") for x, y in np.ndindex(4, 4)]
    assert holds("regions_by_hand", {"area of a": squares.count("a")})


def test_reduced_error_pruning():
    A = node((2, 1), (0, 2), node((1, 0)), node((0, 1)))
    root = node((2, 1), (0, 5), A, node((1, 2), (0, 8), node((0, 1)), node((1, 0))))
    X = [[x] for x in (1, 3, 4, 5, 6, 7, 9, 10)]
    errors = pruning.count_errors(root, X, list("aaabbbaa"), ["a", "b"])
    as_branch, fewest = sum(map(errors.get, A.children)), pruning.fewest_errors(root, errors)
    n_leaves = len(leaves(pruning.prune_reduced_error(root, errors)))
    assert is_key("validation_by_hand", as_branch, errors[A], n_leaves, fewest)


def test_the_weakest_link():
    C = node((4, 4), None, node((4, 1)), node((0, 3)))
    A, B = (
        node((20, 4), None, node((18, 0)), node((2, 4))),
        node((4, 12), None, node((0, 8)), C),
    )
    root = node((24, 16), None, A, B)
    strengths = [pruning.g(link, 40, "error") for link in (A, B, C, root)]
    _, after_one_cut = pruning.pruning_path(root, "error")[1]
    assert is_key("links_by_hand", *strengths, len(leaves(after_one_cut)))


def test_categories():
    x = np.repeat(["bike", "bus", "train", "walk"] * 2, [3, 4, 1, 0, 1, 4, 3, 4])
    y = np.repeat([1, 0], [8, 12])
    order = sorted(set(x), key=lambda category: y[x == category].mean())
    splits = categorical.all_subsets(order)
    best = min(categorical.subset_score(x, y, split, cartlib.gini) for split in splits)
    assert is_key(
        "travel_by_hand", len(splits + categorical.all_subsets([*"abc"])), order, best
    )


def test_surrogates():
    went, mass = ["left"] * 5 + ["right"] * 3, [1, 1, 1, None, 0, 0, 0, 0]  # 0 answers yes.
    X = [[int(i >= 4), mass[i]] for i in range(8)]
    (by_bill, _), (by_mass, split) = (missing.best_surrogate(X, went, j) for j in (0, 1))
    goes = missing.send([None, 0], [split])
    assert is_key("surrogates_by_hand", went.count("left"), by_bill, by_mass, goes)


def test_importance():
    A = node((6, 2), (1, 0), node((6, 0)), node((0, 2)))
    B = node((2, 6), (0, 0), node((2, 1)), node((0, 5)))
    root = node((8, 8), (0, 0), A, B)
    of_age, _ = importance.impurity_importances(root, 2)
    assert is_key("importance_by_hand", *map(importance.decrease, (root, A, B)), of_age)


def test_one_run():
    rows, y = np.array([4, 0, 3, 1, 2]), np.array([1, 2, 9, 6, 7])
    gain = 5 * cartlib.mse(y) - 2 * cartlib.mse(y[:2]) - 3 * cartlib.mse(y[2:])
    regrouped = sorted(rows, key=lambda row: row not in (1, 2, 4))
    assert is_key("level_by_hand", (y - y.mean()).cumsum()[:-1], gain, regrouped)


def test_bins():
    values = [10, 11, 12, 14, 15, 19, 30, 45, 100]
    counts, edges = np.histogram(values, 3)
    quantiles = np.quantile(values, [1 / 3, 2 / 3], method="inverted_cdf")
    assert is_key("bins_by_hand", edges[1:-1], counts, quantiles)
