"""The estimators among scikit-learn's tools, and what each parameter does."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from oracle import outline
from pytest import approx
from sklearn.base import clone
from sklearn.datasets import make_friedman1
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import cartlib as c
from cartlib.fast import collapse
from cartlib.support.subtrees import cut_back

CLASSIFIERS = [c.CARTClassifier, c.ID3Classifier, c.C45Classifier]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [c.CARTClassifier, c.CARTRegressor])
def test_scikit_learns_own_checks(kind):
    results = check_estimator(kind(), on_skip=None)
    skipped = {result["check_name"] for result in results if result["status"] != "passed"}
    assert skipped <= {"check_array_api_input"}  # It runs only when SciPy is set up for it.


def test_scaling_in_a_pipeline_changes_no_prediction():
    X, y = c.load_dataset("moons")
    scaled = make_pipeline(StandardScaler(), c.CARTClassifier(max_depth=4)).fit(X, y)
    assert (scaled.predict(X) == c.CARTClassifier(max_depth=4).fit(X, y).predict(X)).all()


def test_grid_search_on_words_and_gaps():
    search = GridSearchCV(c.CARTClassifier(), {"max_depth": [1, 3]}, cv=3, error_score="raise")
    search.fit(*c.load_dataset("penguins"))
    assert search.best_params_ == {"max_depth": 3} and search.best_score_ > 0.9


@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 3},
        {"min_samples_split": 60},
        {"min_samples_split": 0.2},
        {"min_samples_leaf": 0.1},
        {"min_weight_fraction_leaf": 0.1},
        {"min_impurity_decrease": 0.2},
        {"ccp_alpha": 0.3},
    ],
)
def test_a_parameter_means_what_it_means_in_scikit_learn(options):
    X, y = make_friedman1(300, noise=1, random_state=0)
    X, weights = (X * 1024).round(), np.random.default_rng(0).uniform(0.5, 2, 300)
    ours = c.CARTRegressor(**options).fit(X, y, weights)
    theirs = DecisionTreeRegressor(**options, random_state=0).fit(X, y, weights)
    assert ours.predict(X) == approx(theirs.predict(X))


def test_min_impurity_split_stops_at_or_below_its_value():
    X, y = [[0], [1], [2], [3]], [0, 0, 0, 1]  # Gini 0.375.
    assert c.CARTClassifier(min_impurity_split=0.375).fit(X, y).get_n_leaves() == 1
    assert c.CARTClassifier(min_impurity_split=0.374).fit(X, y).get_n_leaves() == 2


@pytest.mark.parametrize(
    "options",
    [
        {"criterion": "squared_error"},
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"min_samples_leaf": 0},
        {"min_samples_split": 1},
        {"ccp_alpha": -0.1},
        {"ccp_cost": "gini"},
        {"class_weight": "even"},
        {"class_weight": {"maybe": 2}},
        {"max_surrogates": -1},
        {"max_bins": 1},
    ],
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        c.CARTClassifier(**options).fit(*c.load_dataset("loan"))


@pytest.mark.parametrize("labels", [["b", "a"], [5, 1], [True, False], ["是", "否"], ["x", 3]])
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_any_labels_come_back_as_they_went_in(kind, labels):
    X, y = [[0]] * 3 + [[1]] * 3, [labels[0]] * 3 + [labels[1]] * 3
    model = kind().fit(X, y)
    assert model.predict(X).tolist() == y
    assert model.classes_.tolist() == labels[::-1]
    assert model.predict_proba([[0]]).tolist() == [[0, 1]]


def test_lists_arrays_and_frames_give_one_tree():
    X, y = c.load_dataset("penguins")
    expected = outline(c.CARTClassifier().fit(X, y))
    categories = X.astype({"island": "category", "sex": "category"})
    for same in X.values.tolist(), X.to_numpy(), X.convert_dtypes(), categories:
        assert outline(c.CARTClassifier().fit(same, y.tolist())) == expected


def test_an_ordered_category_splits_in_its_order():
    sizes = pd.Categorical(["S", "M", "L"] * 2, ["S", "M", "L"], ordered=True)
    X, y = pd.DataFrame({"size": sizes}), [0, 1, 0] * 2
    assert c.CARTClassifier().fit(X, y).get_n_leaves() == 3
    assert c.CARTClassifier().fit(X.astype(str), y).get_n_leaves() == 2


@pytest.mark.parametrize("named", [["code"], [0], [True]])
def test_numbers_can_be_declared_categories(named):
    X, y = pd.DataFrame({"code": [1, 2, 3, 4]}), [0, 1, 0, 1]
    assert c.CARTClassifier(categorical_features=named).fit(X, y).get_n_leaves() == 2


def test_class_weights_are_row_weights():
    X, y = c.load_dataset("moons")
    by_class = c.CARTClassifier(class_weight={1: 3}).fit(X, y)
    assert outline(by_class) == outline(c.CARTClassifier().fit(X, y, np.where(y, 3, 1)))


def test_balanced_classes_weigh_the_same():
    model = c.CARTClassifier(class_weight="balanced").fit(*c.load_dataset("penguins"))
    assert model.tree_.root.value == approx([344 / 3] * 3)


def test_a_surrogate_answers_for_a_missing_value():
    X = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [9, 8, 3, 2, 1], "c": list("ppqqq")})
    y = ["few", "few", "many", "many", "many"]
    rows = pd.DataFrame({"a": np.nan, "b": [9, np.nan, np.nan], "c": ["q", "p", None]})
    with_surrogates = c.CARTClassifier(max_surrogates=2).fit(X, y)
    assert with_surrogates.predict(rows).tolist() == ["few", "few", "many"]
    assert c.CARTClassifier().fit(X, y).predict(rows).tolist() == ["many"] * 3


def test_reduced_error_pruning_counts_only_the_rows_that_reach_a_node():
    tree = c.grow_tree([[1], [2], [3], [4], [5], [6]], list("aaabba"))
    assert c.prune_reduced_error(tree, [[1], [4], [6]], list("aba")).get_n_leaves() == 3
    assert c.prune_reduced_error(tree, [[1], [4]], list("ab")).get_n_leaves() == 2
    assert c.prune_reduced_error(tree, [[1], [2]], list("aa")).get_n_leaves() == 1


def test_an_unfitted_model_says_so():
    with pytest.raises(NotFittedError):
        c.CARTClassifier().predict([[1]])
    with pytest.raises(TypeError, match="call fit"):
        c.to_text(c.CARTClassifier())


@pytest.mark.parametrize("kind", [c.CARTClassifier, c.C45Classifier])
def test_a_model_follows_its_tree_when_a_node_is_cut_by_hand(kind):
    X, y = c.load_dataset("penguins")
    X, y = (X, y) if kind is c.CARTClassifier else (X.dropna(), y[X.dropna().index])
    model = kind().fit(X, y)
    tree, whole = model.tree_, model.predict_proba(X)
    node, n_subtrees = tree.root.children[0], len(collapse.fast_pruning_path(tree).n_leaves)
    expected = clone(model).fit(X, y)
    expected.tree_ = cut_back(tree, {node})
    children, node.children = node.children, ()
    for cut in model, pickle.loads(pickle.dumps(model)):
        assert cut.get_n_leaves() == cut.tree_.get_n_leaves() == expected.get_n_leaves()
        assert cut.get_depth() == expected.get_depth()
        assert c.to_text(cut) == c.to_text(expected)
        assert (cut.apply(X) == expected.apply(X)).all()
        assert (cut.predict(X) == cut.tree_.predict(X)).all()
        assert cut.predict_proba(X) == approx(expected.predict_proba(X))
        assert cut.feature_importances_ == approx(expected.feature_importances_)
        assert len(collapse.fast_pruning_path(cut.tree_).n_leaves) < n_subtrees
    node.children = children
    assert (model.predict_proba(X) == whole).all()


def test_a_model_follows_a_value_or_a_threshold_that_is_changed_by_hand():
    model = c.CARTRegressor().fit([[1], [3]], [10, 20])
    assert model.predict([[1], [2.5]]).tolist() == [10, 20]
    model.tree_.root.children[0].value = (7.0,)
    assert model.predict([[1], [2.5]]).tolist() == [7, 20]
    model.tree_.root.rule = replace(model.tree_.root.rule, threshold=2.75)
    assert model.predict([[1], [2.5]]).tolist() == [7, 7]
