"""ID3 and C4.5."""

import json
from math import comb

import numpy as np
import pandas as pd
import pytest
from compare_j48 import FROZEN, fingerprint, load
from pytest import approx

import cartlib as c
from cartlib.general.c45 import pessimistic_errors
from cartlib.support.features import encode
from cartlib.support.trees import descend


def test_a_pessimistic_rate_makes_so_few_errors_about_a_one_in_four_chance():
    assert pessimistic_errors(6, 0, 0.25) == approx(6 * (1 - 0.25 ** (1 / 6)))
    p = pessimistic_errors(100, 10, 0.25) / 100
    chance = sum(comb(100, k) * p**k * (1 - p) ** (100 - k) for k in range(11))
    assert chance == approx(0.25, abs=0.01)
    assert pessimistic_errors(16, 0, 0.25) < pessimistic_errors(16, 0.5, 0.25) < 2.476


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "confidence", "leaves", "predictions"), json.loads(FROZEN.read_text("utf-8"))
)
def test_c45_has_j48s_leaves_and_training_predictions(name, confidence, leaves, predictions):
    X, y = load(name)
    model = c.C45Classifier(confidence=confidence).fit(X, y)
    assert model.get_n_leaves() == leaves
    assert fingerprint(model.predict(X).tolist()) == predictions
    for node, rows in descend(model.tree_.root, encode(X, model.tree_.columns)):
        # A raised subtree must count the rows that it took over.
        assert node.value == tuple(np.bincount(y[rows], minlength=y.nunique()))
        assert node.is_leaf or sum(child.n_rows for child in node.children) == node.n_rows


@pytest.mark.parametrize("weight", [1e-3, 7])
def test_c45_ignores_the_scale_of_the_weights(weight):
    X, y = load("penguins")
    plain, weighted = c.C45Classifier().fit(X, y), c.C45Classifier().fit(X, y, weight)
    assert [n.rule for n in weighted.tree_.nodes] == [n.rule for n in plain.tree_.nodes]


def test_error_based_pruning_by_hand():
    # Pure leaves of 6, 9 and 1 rows fear 1.238 + 1.285 + 0.75 = 3.273 errors; one leaf, 2.476.
    X, y = [["a"]] * 6 + [["b"]] * 9 + [["c"]], ["yes"] * 15 + ["no"]
    assert sum(pessimistic_errors(n, 0, 0.25) for n in (6, 9, 1)) == approx(3.273, abs=1e-3)
    assert pessimistic_errors(16, 1, 0.25) == approx(2.476, abs=1e-3)
    assert c.C45Classifier(confidence=None).fit(X, y).get_n_leaves() == 3
    assert c.C45Classifier().fit(X, y).get_n_leaves() == 1


def test_c45_puts_thresholds_on_numbers_and_id3_does_not():
    X, y = [[value] for value in range(8)], [0] * 4 + [1] * 4
    assert c.C45Classifier().fit(X, y).tree_.root.rule.threshold == 3.5
    assert c.ID3Classifier().fit(X, y).get_n_leaves() == 8


def test_c45_passes_over_a_high_ratio_with_a_gain_below_average():
    y = [0] * 8 + [1] * 8
    X = pd.DataFrame({"lopsided": list("aaaab" + "b" * 11), "even": list("ppqqrrssttuuvvww")})
    # Gain 0.311 and ratio 0.384, against gain 1 and ratio 0.333.
    model = c.C45Classifier(confidence=None)
    assert model.fit(pd.concat([X, X]), y + y).tree_.root.rule.feature == 1
    # With only 16 rows, 8 categories are too many to count in the average.
    assert model.fit(X, y).tree_.root.rule.feature == 0


def test_id3_asks_each_column_once_and_ends_in_majorities():
    X, y = [["a"]] * 3 + [["b"]] * 3, [0, 0, 1, 1, 1, 0]
    model = c.ID3Classifier().fit(X, y)
    assert (model.get_depth(), model.predict([["a"], ["b"]]).tolist()) == (1, [0, 1])


def test_multiway_trees_share_carts_pruning():
    tree = c.ID3Classifier().fit(*c.load_dataset("weather")).tree_
    path = c.pruning_path(tree, cost="error")
    assert (path.ccp_alphas, path.n_leaves.tolist()) == (approx([0, 5 / 14 / 4]), [5, 1])


@pytest.mark.parametrize("kind", [c.ID3Classifier, c.C45Classifier])
def test_missing_values_are_pointed_to_cart(kind):
    with pytest.raises(ValueError, match="'x0'.*CARTClassifier"):
        kind().fit([[1], [np.nan], [2]], [0, 1, 1])


@pytest.mark.parametrize("model", [c.ID3Classifier(), c.C45Classifier()])
def test_a_category_with_no_rows_in_a_node_predicts_the_nodes_class(model):
    rows = ["apn"] * 7 + ["aqy"] * 6 + ["ary"] * 6 + ["bpz", "bqz", "brz", "bsz"] * 6
    model.fit([list(row[:2]) for row in rows], [row[2] for row in rows])
    assert [child.n_rows for child in model.tree_.root.children[0].children] == [7, 6, 6, 0]
    assert model.predict([["a", "s"]]).tolist() == ["y"]  # The heaviest branch says n.
    assert model.predict_proba([["a", "s"]])[0] == approx([7 / 19, 12 / 19, 0])
    assert c.pruning_path(model, cost="error").impurities[0] == 0
