"""Forests and boosting among scikit-learn's tools."""

import pickle

import joblib
import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from sklearn import datasets, ensemble
from sklearn.base import clone, is_classifier
from sklearn.inspection import (
    PartialDependenceDisplay,
    partial_dependence,
    permutation_importance,
)
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.utils.estimator_checks import check_estimator

import cartlib as c
from cartlib.models import members
from cartlib.models.preprocessing import sklearn_version

FORESTS = [c.ForestClassifier(8), c.ForestRegressor(8)]
BOOSTERS = [
    c.AdaBoostClassifier(8),
    c.BoostingClassifier(8, learning_rate=0.5),
    c.BoostingRegressor(8, learning_rate=0.5),
    c.BoostingRegressor(8, learning_rate=0.5, loss="absolute_error"),
]
TREES = [c.CARTClassifier(max_depth=3), c.CARTRegressor(max_depth=3)]


def penguins(model):
    """Words and missing values. Long flippers mean a Gentoo, and a heavy bird."""
    X, y = c.load_dataset("penguins")
    X = X.drop(columns=["bill_depth_mm", "body_mass_g"]).assign(mass=X["body_mass_g"])
    mass = X.pop("mass").fillna(4200)
    return X, y.where(y == "Gentoo", "Another") if is_classifier(model) else mass


def numbers(model, n_rows=300):
    X, y = datasets.make_friedman1(n_rows, 6, noise=1.0, random_state=0)
    return X.astype(np.float32).astype(float), y > 13 if is_classifier(model) else y


@pytest.mark.slow
@pytest.mark.parametrize("model", FORESTS + BOOSTERS, ids=repr)
def test_scikit_learns_own_checks(model):
    expected, weights = {}, "check_sample_weight_equivalence_on_dense_data"
    if model in FORESTS:  # As for scikit-learn's own.
        expected[weights] = "A table with a row twice gives other samples."
    elif is_classifier(model) and sklearn_version() < (1, 7):
        expected[weights] = "The check itself gives its two fits different pairs of classes."
    results = check_estimator(model, on_skip=None, expected_failed_checks=expected)
    skipped = {result["check_name"] for result in results if result["status"] == "skipped"}
    assert skipped <= {"check_array_api_input"}


@pytest.mark.parametrize("model", FORESTS + BOOSTERS + TREES, ids=repr)
def test_scores_searches_and_inspection_take_words_and_missing_values(model):
    X, y = penguins(model)
    folds = KFold(2, shuffle=True, random_state=0)
    assert cross_val_score(model, X, y, cv=folds, error_score="raise").min() > 0.7
    search = GridSearchCV(model, {"min_samples_leaf": [2, 0.9]}, cv=folds, error_score="raise")
    best = search.fit(X, y).best_estimator_
    assert best.min_samples_leaf == 2 and best.feature_importances_.sum() == approx(1)
    shuffled = permutation_importance(best, X, y, n_repeats=1, random_state=0)
    assert X.columns[shuffled.importances_mean.argmax()] == "flipper_length_mm"
    curve = partial_dependence(best, X, ["flipper_length_mm"], grid_resolution=4)["average"][0]
    assert curve[-1] > curve[0]
    shown = PartialDependenceDisplay.from_estimator(
        best, X, ["flipper_length_mm", "island"], categorical_features=["island"],
        grid_resolution=4, ax=Figure().subplots(),
    )  # fmt: skip
    assert shown.pd_results[1]["grid_values"][0].tolist() == ["Biscoe", "Dream", "Torgersen"]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "ours, kind",
    [
        (c.BoostingClassifier(15, min_samples_leaf=12), ensemble.GradientBoostingClassifier),
        (c.BoostingRegressor(15, min_samples_leaf=12), ensemble.GradientBoostingRegressor),
    ],
)
def test_boosting_has_scikit_learns_predictions_and_importances(ours, kind, weighted):
    X, y = numbers(ours)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else None
    theirs = kind(**ours.get_params()).fit(X, y, weights)
    method = "predict_proba" if is_classifier(ours) else "predict"
    assert getattr(ours.fit(X, y, weights), method)(X) == approx(getattr(theirs, method)(X))
    assert ours.feature_importances_ == approx(theirs.feature_importances_, abs=1e-3)


def test_weighted_medians_are_scikit_learns():
    ours = c.BoostingRegressor(20, loss="absolute_error", max_depth=2, min_samples_leaf=20)
    (X, y), weights = numbers(ours), np.random.default_rng(0).uniform(0.5, 2, 300)
    theirs = ensemble.GradientBoostingRegressor(**ours.get_params()).fit(X, y, weights)
    assert ours.fit(X, y, weights).predict(X) == approx(theirs.predict(X))


def test_adaboost_has_scikit_learns_importances_and_calibrated_odds():
    ours = c.AdaBoostClassifier(20)
    (X, y), weights = numbers(ours), np.random.default_rng(0).uniform(0.5, 2, 300)
    theirs = ensemble.AdaBoostClassifier(n_estimators=20).fit(X, y, weights)
    assert ours.fit(X, y, weights).feature_importances_ == approx(theirs.feature_importances_)
    stump = c.AdaBoostClassifier(1).fit(X, y)
    assert stump.predict_proba(X).max(axis=1) == approx(stump.score(X, y))
    assert stump.fit([[0, 1], [0, 2]], [0, 1]).feature_importances_.tolist() == [0, 1]


@pytest.mark.parametrize("model", FORESTS, ids=repr)
def test_a_forest_is_grow_forests_and_its_importances_are_its_trees_mean(model):
    X, y = penguins(model)
    model, plain = clone(model).fit(X, y), c.grow_forest(X, y, 8)
    assert (model.predict(X) == plain.predict(X)).all() and model.oob_error_ == plain.oob_error
    shares = []
    for tree in plain.trees:
        alone = c.CARTClassifier()
        alone.tree_ = tree
        shares.append(alone.feature_importances_)
    assert model.feature_importances_ == approx(np.mean(shares, axis=0))


@pytest.mark.parametrize("model", BOOSTERS[:2], ids=repr)
def test_in_boosting_a_weight_counts_as_copies_of_its_row(model):
    X, y = numbers(model, 40)
    copies = np.random.default_rng(0).integers(4, size=40)
    weighted = clone(model).fit(X, y, copies)
    repeated = clone(model).fit(X.repeat(copies, axis=0), y.repeat(copies))
    assert weighted.predict_proba(X) == approx(repeated.predict_proba(X))


def test_class_weights_move_a_forests_votes():
    X, y = c.load_dataset("moons")
    even = c.ForestClassifier(8, max_depth=2).fit(X, y)
    leaning = clone(even).set_params(class_weight={1: 20}).fit(X, y)
    assert leaning.predict(X).mean() > even.predict(X).mean() + 0.1
    by_rows = clone(even).fit(X, y, np.where(y == 1, 20, 1))
    assert (by_rows.predict_proba(X) == leaning.predict_proba(X)).all()


@pytest.mark.parametrize("model", FORESTS + BOOSTERS, ids=repr)
def test_weights_far_apart_leaf_sizes_and_pickles(model):
    X, y = penguins(model)
    model = clone(model).set_params(n_estimators=3, max_depth=2, min_samples_leaf=30)
    model.fit(X, y, np.where(np.arange(len(y)) % 9, 1, 1e-6))
    assert min(node.n_rows for tree in model.ensemble_.trees for node in tree.nodes) >= 30
    assert (pickle.loads(pickle.dumps(model)).predict(X) == model.predict(X)).all()
    with pytest.raises(ValueError, match="Upgrade cartlib"):
        model.__setstate__({"format": 99})


@pytest.mark.parametrize("backend", ["threading", pytest.param("loky", marks=pytest.mark.slow)])
def test_any_number_of_jobs_gives_the_same_forest(backend, monkeypatch):
    X, y = c.load_dataset("penguins")
    monkeypatch.setattr(members, "CELLS_PER_PASS", 2 * X.size)
    alone = c.grow_forest(X, y, 7)
    with joblib.parallel_config(backend):
        shared = c.ForestClassifier(7, n_jobs=2).fit(X, y).ensemble_
    assert [*map(c.to_text, shared.trees)] == [*map(c.to_text, alone.trees)]
    assert shared.errors == alone.errors


@pytest.mark.parametrize(
    "model, message",
    [
        (c.AdaBoostClassifier(), "AdaBoostClassifier needs two classes, but y has 3"),
        (c.BoostingClassifier(), "BoostingClassifier needs two classes, but y has 3"),
        (c.BoostingRegressor(loss="log_loss"), "loss must be one of"),
        (c.BoostingRegressor(learning_rate=2), "at most 1"),
        (c.ForestClassifier(criterion="squared_error"), "criterion must be one of"),
        (c.ForestRegressor(0), "n_estimators must be a whole number"),
        (c.ForestRegressor(n_jobs=0), "n_jobs must be"),
        (c.ForestRegressor(min_samples_leaf=0), "min_samples_leaf must be"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[1], [2], [3]], [0, 1, 2])
