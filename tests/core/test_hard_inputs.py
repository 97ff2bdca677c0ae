"""Inputs that break tree code: each has one right result."""

import copy
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from oracle import outline
from pytest import approx

import cartlib as c
from cartlib.general.cart import grow_general
from cartlib.general.grow import Limits
from cartlib.support.rows import make_table


def column(*values):
    return [[value] for value in values]


def by_recursion(X, y, criterion="gini"):
    return c.grow_tree(X, y, criterion=criterion)


def by_stack(X, y, criterion="gini"):
    return grow_general(make_table(X, y, criterion), Limits())


def by_estimator(X, y, criterion="gini"):
    return (c.CARTClassifier() if criterion == "gini" else c.CARTRegressor()).fit(X, y).tree_


@pytest.fixture(params=[by_recursion, by_stack, by_estimator])
def grow(request):
    return request.param


def test_large_whole_numbers_stay_apart(grow):
    tree = grow(column(*range(20240101, 20240105)), [0, 0, 0, 1])
    assert tree.root.rule.threshold == 20240103.5


@pytest.mark.parametrize(
    "values", [(1.2e308, 1.6e308), (-1.7e308, 1.7e308), (0.3, 0.1 + 0.2), (0.0, 5e-324)]
)
def test_any_two_floats_can_be_parted(grow, values):
    assert grow(column(*values), [0, 1]).predict(column(*values)).tolist() == [0, 1]


def test_the_midpoint_is_the_one_on_paper(grow):
    tree = grow(column(0.1, 0.7), ["left", "right"])
    assert tree.root.rule.threshold == 0.4
    assert tree.predict([[0.4]]).tolist() == ["left"]


def test_a_small_step_on_a_large_target(grow):
    tree = grow(column(*range(6)), [1e9 + step for step in (0, 0, 0, 0, 1, 1)], "squared_error")
    assert (tree.get_n_leaves(), tree.root.rule.threshold) == (2, 3.5)


def test_equal_targets_are_pure(grow):
    tree = grow(column(*range(7)), [36.6] * 7, "squared_error")
    assert (tree.root.is_leaf, tree.root.value, tree.root.impurity) == (True, (36.6,), 0)


def test_the_lowest_of_tied_thresholds_wins(grow):
    assert grow(column(*range(7)), [0, 0, 2, 1, 0, 2, 2]).root.rule.threshold == 1.5


def test_equal_values_cannot_be_split(grow):
    X, y = column(5, 5, 5), [0, 1, 1]
    assert grow(X, y).root.is_leaf
    assert c.best_split(X, y) == c.best_split2(X, y) == (None, None)


def test_zero_gain_is_no_reason_to_stop(grow):
    assert grow([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).get_n_leaves() == 4


def test_a_link_that_saves_nothing_has_alpha_zero(grow):
    tree = grow(column(1, 0, 1, 0), [0.1, 0.7, 0.7, 0.1], "squared_error")
    assert tree.get_n_leaves() == 2
    assert c.pruning_path(tree).ccp_alphas.tolist() == [0]
    assert c.prune(tree, 0).root.is_leaf


def test_tied_links_share_one_alpha(grow):
    tree = grow(column(0, 1, 2, 3), [0, 2, 10, 12], "squared_error")
    assert c.pruning_path(tree).ccp_alphas == approx([0, 0.5, 25])


@pytest.mark.slow
def test_a_tree_1199_questions_deep(tmp_path):
    X, y = column(*range(1200)), [0, 1] * 600
    model = c.CARTClassifier().fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (1199, 1)
    assert c.pruning_path(model.tree_).n_leaves[[0, -1]].tolist() == [1200, 1]
    assert c.prune_reduced_error(model.tree_, X, y).get_depth() == 1199
    assert "1198.5" in c.to_text(model) and "1198.5" in c.to_rules(model)
    c.save_tree(model, tmp_path / "deep.svg")
    assert "leaves" in (tmp_path / "deep.svg").read_text(encoding="utf-8")
    for twin in pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert outline(twin) == outline(model)


def test_the_textbook_grower_explains_a_tree_too_deep_for_it():
    def peel_one(rows, labels):
        return 0, rows[0][0]

    with pytest.raises(ValueError, match="Too deep"):
        c.grow_tree(column(*range(1200)), [0, 1] * 600, split=peel_one)


def test_class_shares_divide_by_the_weight():
    model = c.CARTClassifier().fit(column(0, 1, 2, 3), [0, 0, 1, 1], [1, 1, 3, 3])
    assert model.tree_.root.impurity == approx(0.375)


def test_a_row_of_weight_zero_is_absent():
    model = c.CARTClassifier().fit(column(0, 1, 10), [0, 1, 1], [1, 0, 1])
    assert (model.tree_.root.rule.threshold, model.tree_.root.n_rows) == (5, 2)


@pytest.mark.parametrize("values", [[1, 2, 3, 4], list("abcd")])
@pytest.mark.parametrize("kind", [c.CARTClassifier, c.CARTRegressor])
def test_a_row_that_answers_nothing_is_not_chased_down_the_tree(kind, values):
    assert kind().fit(column(*values, None), [0, 0, 0, 0, 1]).get_n_leaves() == 1


def test_levels_have_no_order():
    model = c.CARTClassifier(max_depth=1).fit(column(*"abcd"), [0, 1, 0, 1])
    assert model.apply(column(*"abcd")).tolist() == [1, 2, 1, 2]


def test_forty_levels_three_classes_and_a_new_level():
    X, y = column(*(f"town {i}" for i in range(40))), [i % 3 for i in range(40)]
    model = c.CARTClassifier().fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (3, 1)
    assert model.predict([["new"]]).tolist() == model.predict([[None]]).tolist()


def test_ten_thousand_levels():
    codes = np.arange(20_000) % 10_000
    X, y = pd.DataFrame({"code": [f"c{code}" for code in codes]}), codes % 3
    model = c.CARTClassifier().fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (3, 1)
    assert len(c.to_text(model)) < 1000 and c.to_rules(model).count(", c") == 10_000 - 3


GOOD = pd.DataFrame({"height": [1.0, 2.0, 3.0], "width": [3.0, 1.0, 2.0]})


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (GOOD.assign(width=[1, np.inf, 2]), [0, 1, 1], "'width'.*inf"),
        (GOOD.assign(born=pd.date_range("2020-01-01", periods=3)), [0, 1, 1], "'born'"),
        (GOOD.assign(width=[1, "wide", 2]), [0, 1, 1], "'width'.*'wide'"),
        (GOOD, [0, np.nan, 1], "missing target"),
        (GOOD, ["a", None, "b"], "missing target"),
        (GOOD, ["a", float("nan"), "b"], "missing target"),
        (GOOD, pd.Series(["a", pd.NA, "b"], dtype="string"), "missing target"),
        (GOOD, [0.5, 1.5, 2.25], "continuous"),
        (GOOD, [0, 1], "3 rows but y has 2"),
        (GOOD[:0], [], "no rows"),
        ([1, 2, 3], [0, 1, 1], r"\[\[1\], \[2\], \[3\]\]"),
        ([[1, 2], [3], [4, 5]], [0, 1, 1], "same length"),
    ],
)
def test_bad_training_data_is_named(grow, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        grow(X, y)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1, -1, 1], "negative in row 1"), ([0, 0, 0], "zero"), ([1, 1], "each of the 3 rows")],
)
def test_bad_weights_are_named(weights, cause):
    with pytest.raises(ValueError, match=cause):
        c.CARTClassifier().fit(GOOD, [0, 1, 1], weights)


def test_columns_in_another_order_are_refused():
    model = c.CARTClassifier().fit(GOOD, [0, 1, 1])
    for predictor in model, model.tree_:
        with pytest.raises(ValueError, match="order"):
            predictor.predict(GOOD[["width", "height"]])


@pytest.mark.parametrize("split", [c.best_split, c.best_split2])
def test_the_threshold_searches_point_words_and_gaps_to_the_estimators(split):
    for width in ["a", "b", "c"], [1, np.nan, 2]:
        with pytest.raises(ValueError, match="'width'.*CARTClassifier"):
            split(GOOD.assign(width=width), [0, 1, 1])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(1.5, "must return"), ((7, 1.5), "not a column number"), ((0, 99), "no rows")],
)
def test_a_learners_bad_split_is_explained(answer, cause):
    with pytest.raises(ValueError, match=cause):
        c.grow_tree(GOOD, [0, 1, 1], split=lambda X, y: answer)


def test_a_split_function_keeps_the_criterion_that_was_filled_in():
    X, y = column(*range(5)), list("abcaa")
    by_entropy = c.grow_tree(X, y, criterion="entropy")
    chosen = c.grow_tree(X, y, split=partial(c.best_split2, criterion="entropy"))
    assert chosen.root.rule == by_entropy.root.rule != c.grow_tree(X, y).root.rule
