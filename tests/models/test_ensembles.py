"""Forests and boosting: the books' examples, scikit-learn's answers, and bad input."""

import copy
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from sklearn import datasets, ensemble
from sklearn.metrics import mean_squared_error, zero_one_loss
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import cartlib
from cartlib import CARTClassifier, CARTRegressor, adaboost, gradient_boost, grow_forest
from cartlib.support import progress
from cartlib.topics import forest, losses
from cartlib.topics.boosting import gradient_boost as plain_gradient_boost

TEN = np.arange(10.0)[:, None]
SIGNS = [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
HEIGHTS = [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]


def two_classes(n_rows, seed=0):
    X, y = datasets.make_classification(n_rows, 6, n_informative=4, random_state=seed)
    return X.astype(np.float32).astype(float), y


def friedman(n_rows, seed=0):
    X, y = datasets.make_friedman1(n_rows, 6, noise=1.0, random_state=seed)
    return X.astype(np.float32).astype(float), y


def test_li_hang_8_1():
    model = adaboost(TEN, SIGNS, 3)
    assert model.table["split"].tolist() == [2.5, 8.5, 5.5]
    assert model.table["error"].tolist() == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert model.table["alpha"].round(4).tolist() == [0.4236, 0.6496, 0.7520]
    assert [(model.first(n).predict(TEN) != SIGNS).sum() for n in (1, 2, 3)] == [3, 3, 0]


def test_li_hang_8_2():
    model = gradient_boost(TEN + 1, HEIGHTS, 6, learning_rate=1, max_depth=1)
    assert model.table["split"].tolist() == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    assert model.table["loss"].round(3).tolist() == [1.930, 0.801, 0.478, 0.306, 0.229, 0.172]
    expected = [5.63, 5.63, 5.82, 6.55, 6.82, 6.82, 8.95, 8.95, 8.95, 8.95]
    assert model.predict(TEN + 1).round(2).tolist() == expected


@pytest.mark.parametrize("seed, depth", [(0, 1), (1, 1), (2, 2)])
def test_adaboost_predicts_as_scikit_learn_does(seed, depth):
    X, y = two_classes(600, seed)
    theirs = ensemble.AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth), n_estimators=25
    )
    ours = adaboost(X[:400], y[:400], 25, max_depth=depth)
    theirs.fit(X[:400], y[:400])
    assert 2 * ours.table["alpha"].to_numpy() == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(X[:400]) == theirs.predict(X[:400])).all()
    assert depth > 1 or (ours.predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize("depth, rows", [(1, 600), (3, 400)])  # Small nodes tie on new rows.
def test_gradient_boosting_predicts_as_scikit_learn_does(depth, rows):
    X, y = friedman(600)
    theirs = ensemble.GradientBoostingRegressor(n_estimators=30, max_depth=depth)
    ours = gradient_boost(X[:400], y[:400], 30, max_depth=depth)
    assert ours.predict(X[:rows]) == pytest.approx(
        theirs.fit(X[:400], y[:400]).predict(X[:rows])
    )


def test_two_rounds_of_log_loss_by_hand():
    X, y = TEN[1:7], [0, 0, 1, 0, 1, 1]
    model = gradient_boost(X, y, 2, learning_rate=1, max_depth=1)
    assert (model.start, model.loss, model.classes) == (0, "log_loss", (0, 1))
    assert model.table["split"].tolist() == [2.5, 4.5]
    assert model.table["loss"].round(4).tolist() == [0.4178, 0.2758]
    steps = [[round(node.value[0], 4) for node in tree.nodes[1:]] for tree in model.trees]
    assert steps == [[-2, 1], [-1.1613, 1.3679]]
    assert model.first(1).predict_proba(X)[[0, 5], 1].round(4).tolist() == [0.1192, 0.7311]
    assert model.predict_proba(X)[::2, 1].round(4).tolist() == [0.0406, 0.4598, 0.9143]


def test_log_loss_gives_scikit_learns_probabilities():
    X, y = two_classes(400)
    theirs = ensemble.GradientBoostingClassifier(n_estimators=30).fit(X, y)
    assert gradient_boost(X, y, 30).predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def test_absolute_error_predicts_as_scikit_learn_does():
    X, y = friedman(401)
    settings = {"loss": "absolute_error", "max_depth": 1}  # In small nodes, signs often tie.
    theirs = ensemble.GradientBoostingRegressor(n_estimators=10, **settings).fit(X, y)
    assert gradient_boost(X, y, 10, **settings).predict(X) == pytest.approx(theirs.predict(X))


@pytest.mark.parametrize(
    "name, loss, data",
    [
        ("log_loss", losses.LogLoss(), two_classes),
        ("absolute_error", losses.AbsoluteError(), friedman),
    ],
)
def test_boosting_is_the_plain_loop_on_plain_trees(name, loss, data):
    X, y = data(60)
    grow = partial(cartlib.grow_tree, max_depth=2, criterion="squared_error")
    trees, errors = losses.boost(X, y, 5, 0.5, grow, loss)
    model = gradient_boost(X, y, 5, learning_rate=0.5, max_depth=2, loss=name)
    assert model.errors == pytest.approx(errors) and model.start == pytest.approx(loss.start(y))
    assert model.trees[-1].predict(X) == pytest.approx(trees[-1].predict(X))


def test_squared_error_is_the_plain_loop_on_residuals():
    X, y = friedman(60)
    grow = partial(cartlib.grow_tree, max_depth=3, criterion="squared_error")
    assert gradient_boost(X, y, 5).errors == pytest.approx(
        plain_gradient_boost(X, y, 5, 0.1, grow)[1]
    )


@pytest.mark.parametrize(
    "loss, meaning",
    [
        ("squared_error", "residual"),
        ("absolute_error", "median residual"),
        ("log_loss", "log-odds"),
    ],
)
def test_a_boosted_node_holds_the_same_quantity_as_its_children(loss, meaning):
    X, y = cartlib.load_dataset("penguins")
    target = y == "Adelie" if loss == "log_loss" else X.pop("body_mass_g").fillna(4000)
    for tree in gradient_boost(X, target, 4, loss=loss).trees:
        assert tree.meaning == meaning
        for node in (node for node in tree.nodes if node.children):
            low, high = sorted(child.value[0] for child in node.children)
            assert low - 1e-9 <= node.value[0] <= high + 1e-9


def test_classes_that_part_cleanly_give_finite_log_odds():
    model = gradient_boost(TEN, [0] * 4 + [1] * 6, 800, learning_rate=1, max_depth=1)
    assert np.isfinite(model.scores(TEN)).all() and model.errors[-1] < 1e-12


@pytest.mark.slow
def test_the_out_of_bag_error_is_near_scikit_learns():
    settings = {"max_features": "sqrt", "oob_score": True, "random_state": 0}
    X, y = two_classes(500)
    theirs = ensemble.RandomForestClassifier(**settings).fit(X, y)
    assert grow_forest(X, y).oob_error == pytest.approx(1 - theirs.oob_score_, abs=0.02)
    X, y = friedman(300)
    theirs = ensemble.RandomForestRegressor(**settings).fit(X, y).oob_prediction_
    assert grow_forest(X, y).oob_error == pytest.approx(((theirs - y) ** 2).mean(), rel=0.08)


def test_bagging_is_the_plain_forest_of_plain_trees():
    X, y = two_classes(40)

    trees, samples = forest.grow_forest(X, y, 5, cartlib.grow_tree, np.random.default_rng(3))
    model = grow_forest(X, y, 5, max_features=None, random_state=3)
    assert [*map(cartlib.to_rules, model.trees)] == [*map(cartlib.to_rules, trees)]
    votes = np.array([tree.predict(X) for tree in trees])
    assert (model.predict(X) == (votes.mean(axis=0) > 0.5)).all()
    unseen = np.array([~np.isin(range(40), sample) for sample in samples])
    wrong = (2 * (votes * unseen).sum(axis=0) > unseen.sum(axis=0)) != y
    assert model.oob_error == pytest.approx(wrong[unseen.any(axis=0)].mean())


def test_the_first_trees_are_the_smaller_forest():
    X, y = cartlib.load_dataset("penguins")
    large, small = grow_forest(X, y, 9), grow_forest(X, y, 4)
    assert [*map(cartlib.to_text, large.first(4).trees)] == [*map(cartlib.to_text, small.trees)]
    assert large.first(4).oob_error == small.oob_error
    assert large.first(4).trees[3] is large.trees[3]
    assert not grow_forest(X, y, 4, random_state=1).table.equals(small.table)


def grow_with_random_split(X, y, seed):
    rng = np.random.default_rng(seed)
    return cartlib.grow_tree(X, y, split=partial(forest.random_split, max_features=1, rng=rng))


@pytest.mark.parametrize(
    "grow",
    [
        grow_with_random_split,
        lambda X, y, seed: CARTClassifier(max_features=1, random_state=seed).fit(X, y).tree_,
        lambda X, y, seed: (
            CARTClassifier(max_features=1, random_state=seed, max_bins=8).fit(X, y).tree_
        ),
        lambda X, y, seed: (
            CARTClassifier(max_features=1, random_state=seed, max_surrogates=1).fit(X, y).tree_
        ),
        lambda X, y, seed: (
            CARTClassifier(max_features=1, random_state=seed)
            .fit(X, y, 100.0 ** np.arange(6))
            .tree_
        ),
    ],
)
def test_each_node_draws_afresh_and_passes_over_constant_features(grow):
    X = np.array([[0, 0, 0, 0, 0, 0], [1, 2, 3, 4, 5, 6], [7] * 6, [3, 1, 5, 2, 6, 4]]).T
    y = [0, 0, 1, 0, 1, 1]
    trees = [grow(X, y, seed) for seed in range(12)]
    assert all(tree.predict(X).tolist() == y for tree in trees)
    assert {tree.root.rule.feature for tree in trees} == {1, 3}
    assert any(len({n.rule.feature for n in tree.nodes if n.rule}) == 2 for tree in trees)


@pytest.mark.parametrize("max_features, leaf", [(1, 1), (2, 1), (3, 4)])
def test_both_fast_growers_draw_the_same_features(max_features, leaf):
    X, y = friedman(150)
    X = (3 * X).round()  # So that many features are constant in a node.
    model = CARTRegressor(max_features=max_features, min_samples_leaf=leaf)
    presorted = cartlib.to_rules(model.fit(X, y))
    assert cartlib.to_rules(model.set_params(max_surrogates=1).fit(X, y)) == presorted


def test_cross_validation_scores_the_tree_that_fit_grows():
    X, y = friedman(80)
    model = CARTRegressor(max_features=0.4, random_state=5)
    row = cartlib.cross_validate_pruning(model, X, y, cv=3).table.iloc[-12]
    assert model.set_params(ccp_alpha=row["alpha"]).fit(X, y).get_n_leaves() == row["n_leaves"]


def test_adaboost_stops_on_a_perfect_or_a_useless_stump():
    perfect = adaboost(TEN, ["a"] * 4 + ["b"] * 6)
    assert perfect.table["alpha"].tolist() == [np.inf]
    assert perfect.predict([[0], [9]]).tolist() == ["a", "b"]
    useless = adaboost([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert useless.table["alpha"].tolist() == [0]
    assert useless.predict([[0, 1]]).tolist() == [0]


@pytest.mark.parametrize("fit", [grow_forest, adaboost, gradient_boost])
def test_words_and_missing_values_fit_explain_and_pickle(fit):
    X, y = cartlib.load_dataset("penguins")
    is_adelie = y == "Adelie"
    model = fit(X, y.where(is_adelie, "other"), 12)
    answers = model.predict(X)
    assert ((answers == "Adelie") == is_adelie).mean() > 0.95
    assert ((model.predict_proba(X)[:, 0] >= 0.5) == (answers == "Adelie")).all()
    assert model.predict(X.iloc[:0]).shape == (0,)
    assert model.table["feature"][1] in cartlib.explain(model.trees[0], X.iloc[0])
    for again in pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert (again.predict(X) == answers).all() and again.table.equals(model.table)
    with pytest.raises(ValueError, match="Upgrade cartlib"):
        model.__setstate__({"format": 99})


def test_the_table_names_the_categories_that_go_left():
    sizes = pd.Categorical(list("SMLL"), list("SML"), ordered=True)
    assert adaboost(pd.DataFrame({"size": sizes}), [0, 0, 1, 1]).table["split"][1] == ("S", "M")
    assert adaboost([["a"], ["b"], ["c"]], [0, 1, 0]).table["split"][1] == ("a", "c")


@pytest.mark.parametrize(
    "call, message",
    [
        (partial(adaboost, TEN, [0, 1, 2, 0, 1] * 2), "has 3. Use grow_forest"),
        (partial(adaboost, TEN, HEIGHTS), "gradient_boost"),
        (partial(adaboost, TEN, SIGNS, 0), "rounds must be a whole number"),
        (partial(gradient_boost, TEN, list("abcab" * 2)), r"has 3. Use grow_forest\(X, y\).$"),
        (partial(gradient_boost, TEN, [0, 1, 2, 0, 1] * 2), "has 3.*loss='squared_error'"),
        (partial(gradient_boost, TEN, ["a"] * 10), "only one class"),
        (partial(gradient_boost, TEN, ["a", "b"] * 5, loss="absolute_error"), "needs numbers"),
        (partial(gradient_boost, TEN, HEIGHTS, loss="huber"), "loss must be one of"),
        (partial(gradient_boost, TEN, HEIGHTS, learning_rate=0), "above 0 and at most 1"),
        (partial(gradient_boost, TEN, HEIGHTS, learning_rate=np.nan), "above 0 and at most 1"),
        (partial(grow_forest, TEN, SIGNS, 2.5), "n_trees must be a whole number"),
        (partial(grow_forest, TEN, SIGNS, max_features="auto"), "'sqrt', 'log2', None"),
        (partial(grow_forest, TEN, SIGNS, max_features=0), "'sqrt', 'log2', None"),
        (partial(grow_forest, TEN, SIGNS, random_state=-1), "random_state must be"),
        (partial(grow_forest, TEN, SIGNS, criterion="mae"), "gini, entropy"),
    ],
)
def test_bad_input_says_what_to_use(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_category_of_whole_numbers_is_classes_and_the_repr_names_the_task():
    X, y = np.arange(39.0)[:, None], pd.Series(np.arange(39) // 3, dtype="category")
    model = grow_forest(X, y, 5)
    assert "classification" in repr(model) and set(model.predict(X)) <= set(range(13))
    assert "regression" in repr(grow_forest(X, y.astype(int), 5))
    assert grow_forest(X, y.array, 1).classes == tuple(range(13))
    assert cartlib.tree_builder(X, y).tree.task == "classification"
    assert cartlib.show_working(X, y, max_depth=1).tree.task == "classification"
    for boost in adaboost, gradient_boost:
        with pytest.raises(ValueError, match="two classes, but y has 13"):
            boost(X, y)


@pytest.mark.parametrize("leaf", [1, 3])
def test_a_bagged_tree_is_carts_tree_with_the_surrogates_that_its_rows_needed(leaf):
    X, y = cartlib.load_dataset("credit")
    X, y = X[:200], y[:200]
    bag = cartlib.ForestClassifier(1, max_features=None, min_samples_leaf=leaf).fit(X, y)
    sample = forest.bootstrap(200, np.random.default_rng(0))
    cart = CARTClassifier(min_samples_leaf=leaf).fit(X.iloc[sample], y.iloc[sample]).tree_
    (tree,) = bag.ensemble_.trees
    assert cartlib.to_text(tree) == cartlib.to_text(cart)
    pairs = [(a.rule, b.rule) for a, b in zip(tree.nodes, cart.nodes, strict=True) if a.rule]
    backed = [pair for pair in pairs if pair[0].surrogates]
    assert 0 < len(backed) < len(pairs)
    for pair in backed:
        ours, whole = (
            [(s.rule.feature, s.flipped, s.agreement) for s in rule.surrogates] for rule in pair
        )
        assert ours == whole


def test_only_a_long_fit_shows_progress(monkeypatch, capsys):
    adaboost(TEN, SIGNS, 3)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    adaboost(TEN, SIGNS, 3)
    assert "Grown 1 of 3 trees" in capsys.readouterr().err


@pytest.mark.slow
def test_in_a_notebook_progress_is_no_error_and_leaves_no_text():
    source = """
from cartlib.support import progress
progress.QUIET_SECONDS = 0
with progress.Progress(3) as line:
    line.advance(1)
progress.Progress(3).advance(2)
"""
    notebook = new_notebook(cells=[new_code_cell(source)])
    outputs = NotebookClient(notebook).execute().cells[0].outputs
    assert [output.data["text/plain"] for output in outputs] == ["", "Grown 2 of 3 trees"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, kind, boost, share",
    [
        ("credit", CARTClassifier, adaboost, 0.93),
        ("concrete", CARTRegressor, gradient_boost, 0.75),
    ],
)
def test_ensembles_beat_the_best_pruned_tree_on_real_tables(name, kind, boost, share):
    X, X_test, y, y_test = train_test_split(
        *cartlib.load_dataset(name), train_size=800, random_state=0
    )
    tree = kind(ccp_alpha=cartlib.cross_validate_pruning(kind(), X, y).alpha_min).fit(X, y)
    error = mean_squared_error if kind is CARTRegressor else zero_one_loss
    for model in grow_forest(X, y, 50), boost(X, y):
        assert error(y_test, model.predict(X_test)) < share * error(
            y_test, tree.predict(X_test)
        )
