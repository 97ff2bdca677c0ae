"""scikit-learn's trees, imported."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor

from cartlib import (
    explain,
    from_sklearn,
    grow_tree,
    load_dataset,
    prune,
    pruning_path,
    to_rules,
    to_text,
)
from cartlib.support.trees import descend
from cartlib.words.questions import question

KINDS = [
    (DecisionTreeClassifier, "gini", "gini"),
    (DecisionTreeClassifier, "log_loss", "entropy"),
    (DecisionTreeRegressor, "squared_error", "squared_error"),
    (DecisionTreeRegressor, "absolute_error", "absolute_error"),
    (DecisionTreeRegressor, "poisson", "poisson"),
    (ExtraTreeRegressor, "squared_error", "squared_error"),
]


def awkward_rows(model, X, rng):
    """The training rows, rows on and beside every threshold, and rows with missing values."""
    rows = [X]
    for feature, stored in zip(model.tree_.feature, model.tree_.threshold, strict=True):
        if feature >= 0 and np.isfinite(stored):
            near = [stored, round(stored, 5), np.nextafter(stored, 1e30), stored * (1 + 4e-8)]
            rows.append(np.repeat(X, len(near), axis=0))
            rows[-1][:, feature] = near * len(X)
    if model._support_missing_values(X):
        rows.append(np.where(rng.random(X.shape) < 0.4, np.nan, X))
    return np.concatenate(rows)


@pytest.mark.parametrize("kind, criterion, ours", KINDS)
def test_an_imported_tree_predicts_as_the_original(kind, criterion, ours):
    rng = np.random.default_rng(0)
    for seed in range(12):
        X = rng.normal(size=(30, 3)).round(rng.integers(1, 9)) * rng.choice([1e-3, 1, 1e7], 3)
        limits = [{}, {"max_depth": 2}, {"max_leaf_nodes": 6}][seed % 3]
        model = kind(criterion=criterion, random_state=seed, **limits)
        if seed % 2 and model._support_missing_values(X):
            X[rng.random(X.shape) < 0.2] = np.nan
        weights = rng.choice([0, 0.1, 0.2, 0.3], 30) if seed % 4 > 1 else None
        model.fit(X, rng.integers(1, 4, 30), sample_weight=weights)
        tree, rows = (
            pickle.loads(pickle.dumps(from_sklearn(model))),
            awkward_rows(model, X, rng),
        )
        assert tree.predict(rows).tolist() == model.predict(rows).tolist()
        assert (tree.criterion, tree.weighted) == (ours, weights is not None)
        if tree.classes:
            assert np.allclose(tree.predict_proba(rows), model.predict_proba(rows))


def test_a_vote_that_only_rounding_decides_goes_the_same_way():
    model = DecisionTreeClassifier().fit([[0]] * 3, list("abb"), sample_weight=[0.3, 0.1, 0.2])
    assert from_sklearn(model).predict([[0]]).tolist() == model.predict([[0]]).tolist() == ["b"]


def test_a_member_of_a_forest_takes_the_forests_names():
    X, y = load_dataset("iris")
    forest = RandomForestClassifier(2, random_state=0).fit(X, y)
    member = forest.estimators_[1]
    tree = from_sklearn(member, X.columns, forest.classes_)
    assert list(tree.predict(X)) == list(forest.classes_[member.predict(X.values).astype(int)])
    assert tree.weighted and tree.root.n_rows < tree.root.weight == 150


@pytest.mark.parametrize(
    "low, high, shown", [(1.9, 3, 2.45), (-1.3, 1.4, 0.05), (-1, 1, 0), (1e-4, 3e-4, 2e-4)]
)
def test_thresholds_are_short(low, high, shown):
    model = DecisionTreeClassifier().fit(pd.DataFrame({"a": [low, high]}), ["p", "q"])
    sign = "≤" if model.predict(pd.DataFrame({"a": [shown]})) == "p" else "<"
    assert to_rules(from_sklearn(model, missing=False)).startswith(
        f"if a {sign} {shown} then p"
    )


def test_pruning_takes_their_model_and_gives_their_alphas():
    X, y = load_dataset("diabetes")
    model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, y)
    alphas = model.cost_complexity_pruning_path(X, y).ccp_alphas
    assert pruning_path(model).ccp_alphas == pytest.approx(alphas)
    assert prune(model, alphas[-2]).get_n_leaves() == 2


X, Y = [[0], [1]], [0, 1]


@pytest.mark.parametrize(
    "model, advice",
    [
        (DecisionTreeClassifier(), "after calling fit"),
        (DecisionTreeClassifier().fit(X, [[0, 1], [1, 0]]), "2 outputs"),
        (RandomForestClassifier(1).fit(X, Y), "member=0"),
        (make_pipeline(RandomForestClassifier(1)).fit(X, Y), "member=0"),
        (make_pipeline(DecisionTreeClassifier()), "after calling fit"),
        (LinearRegression().fit(X, Y), "Pass a fitted DecisionTreeClassifier"),
    ],
)
def test_what_is_not_one_tree_is_told_what_to_pass(model, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        to_rules(model)


@pytest.mark.parametrize("names", [["a"], ["a", "a"], {5: "a"}, "ab"])
def test_names_that_do_not_fit_are_refused(names):
    with pytest.raises(ValueError, match="class_names"):
        from_sklearn(DecisionTreeClassifier().fit(X, Y), class_names=names)


@pytest.mark.parametrize(
    "start", [0, 199_990, 5e6, 5.4e6, 1e7 - 9, 2e7 - 9, 20240101, 1.7e9, -3e7]
)
@pytest.mark.parametrize("step", [0.01, 1, 37])
def test_a_printed_rule_sends_every_training_row_where_the_model_does(start, step):
    x = (start + step * np.arange(1200 if step < 1 else 300)).round(2)[:, None]
    model = DecisionTreeClassifier().fit(x, np.random.default_rng(0).integers(2, size=len(x)))
    tree = from_sklearn(model, missing=False)
    assert "missing" not in to_rules(tree)
    for node, rows in descend(tree.root, x):
        if node.rule:
            _, sign, printed = question(tree, node).rstrip("?").split()
            goes_right = np.greater if sign == "≤" else np.greater_equal
            assert (goes_right(x[rows, 0], float(printed)) == node.rule.route(x, rows)).all()


def test_a_threshold_that_float32_sends_right_is_printed_so():
    model = DecisionTreeClassifier().fit([[0.1], [0.7]], ["a", "b"])
    assert model.predict([[0.4]]) == "b" and to_text(model).startswith("x0 < 0.4?")
    assert to_rules(model).splitlines() == [
        "if x0 < 0.4 then a  [1 row: 1 a]",
        "if (x0 ≥ 0.4 or missing) then b  [1 row: 1 b]",
    ]
    assert explain(model, [0.4]).startswith("x0 is 0.4, which is at least 0.4.")


def meets(line, row):
    """Whether a row passes the tests of a printed rule, read as a person would."""
    for test in line.removeprefix("if ").split(" then ")[0].split(" and "):
        name = re.search(r"x\d", test).group()
        if np.isnan(x := row[int(name[1])]):
            passes = "missing" in test
        else:
            code = test.replace("is missing", "!= " + name).replace("has a value", "== " + name)
            code = code.replace("≤", "<=").replace("≥", ">=").replace(" or missing", "")
            passes = eval(code, {name: x})
        if not passes:
            return False
    return True


@pytest.mark.parametrize("seed", range(12))
def test_the_printed_rules_are_true_on_thresholds_and_of_missing_values(seed):
    rng = np.random.default_rng(seed)
    X = (2 * rng.integers(-9, 9, (40, 2)) / 10).round(1)
    X[rng.random(X.shape) < (0, 0.05, 0.3)[seed % 3]] = np.nan
    steps = [[], [StandardScaler()], [SimpleImputer(strategy="median"), MinMaxScaler()]]
    model = make_pipeline(*steps[seed // 4], DecisionTreeRegressor(random_state=0))
    model.fit(X, rng.random(40))
    rows = np.r_[X, rng.choice([*np.arange(-19, 19) / 10, np.nan, np.nan], (100, 2))]
    lines, reached = (
        to_rules(model).splitlines(),
        model[-1].apply(model[:-1].transform(rows) if seed > 3 else rows),
    )
    leaves = np.flatnonzero(model[-1].tree_.children_left < 0)
    for row, leaf in zip(rows, reached, strict=True):
        assert [meets(line, row) for line in lines] == (leaves == leaf).tolist()


def test_missing_rows_that_join_the_larger_side_are_mentioned():
    ages = pd.DataFrame({"age": [20, 25, 30, None, None, 60, 70]})
    model = DecisionTreeClassifier().fit(ages, list("aaaaabb"))
    assert to_rules(model).startswith("if (age ≤ 45 or missing) then a  [5 rows")


def test_a_split_prints_as_its_feature_and_threshold():
    rule = grow_tree([[1], [2]], ["a", "b"]).root.rule
    assert repr(rule) == "Threshold(feature=0, threshold=1.5)" and not hasattr(rule, "stored")


def test_counts_that_a_constraint_has_changed_are_not_shown():
    x = np.arange(8)[:, None]
    free = DecisionTreeClassifier(monotonic_cst=[1]).fit(x, [0, 0, 0, 0, 1, 1, 1, 1])
    assert "[4 rows: 4 of class 0]" in to_rules(free)
    rng = np.random.default_rng(0)
    bound = DecisionTreeClassifier(monotonic_cst=[1, 0], random_state=0)
    with pytest.raises(ValueError, match="monotonic_cst"):
        to_rules(bound.fit(rng.random((60, 2)), rng.integers(2, size=60)))


def test_a_setting_that_we_do_not_know_is_refused():
    class Oblique(DecisionTreeClassifier):
        def __init__(self, slant=1):
            super().__init__()
            self.slant = slant

        def _validate_params(self):
            pass

    with pytest.raises(ValueError, match="slant=1"):
        to_rules(Oblique().fit(X, Y))


@pytest.mark.parametrize("kind", [csr_matrix, csr_array, "polars"])
def test_explain_takes_a_sparse_row_and_a_polars_table(kind):
    model = DecisionTreeClassifier().fit(pd.DataFrame({"a": [0, 0], "b": [0, 2]}), Y)
    if kind == "polars":
        row = pytest.importorskip("polars").DataFrame({"b": [2], "a": [0]})
    else:
        row = kind([[0, 2]])
    assert explain(model, row) == explain(model, [0, 2])


def needs_new_sklearn(test):
    is_old = "categorical_features" not in DecisionTreeClassifier().get_params()
    return pytest.mark.new_sklearn(pytest.mark.skipif(is_old, reason="needs 1.10")(test))


@needs_new_sklearn
def test_their_splits_on_categories_are_converted():
    X, y = load_dataset("loan")
    model = DecisionTreeClassifier(categorical_features=list(X), random_state=0).fit(X, y)
    assert "if owns_house is yes then yes" in to_rules(model)
    rng = np.random.default_rng(0)
    for kind in (DecisionTreeClassifier, DecisionTreeRegressor):
        X = pd.DataFrame({"n": rng.random(400), "c": rng.choice(70, 400).astype(str)})
        X = X.mask(rng.random(X.shape) < 0.1)
        model = kind(categorical_features=["c"]).fit(X[:150], rng.integers(2, size=150))
        assert from_sklearn(model).predict(X).tolist() == model.predict(X).tolist()


@needs_new_sklearn
def test_a_random_split_on_categories_is_refused():
    model = ExtraTreeRegressor(categorical_features=[0]).fit(np.array(X), Y)
    with pytest.raises(ValueError, match="splitter='best'"):
        to_rules(model)
