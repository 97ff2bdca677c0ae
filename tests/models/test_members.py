"""One tree of an ensemble, scikit-learn's or ours, in the table's own terms."""

import pickle
import re

import numpy as np
import pytest
from sklearn import ensemble as theirs
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import cartlib
from cartlib import explain, from_sklearn, load_dataset, to_graphviz, to_rules, to_text
from cartlib.pictures.tree_picture import tree_picture

X, SPECIES = load_dataset("penguins")
X, SPECIES = X.dropna(), SPECIES[X.dropna().index]
X, MASS, SEX = X.drop(columns=["body_mass_g", "sex"]), X["body_mass_g"], X["sex"]


def searched(model, y):
    columns = make_column_transformer((OneHotEncoder(), ["island"]), remainder=StandardScaler())
    return GridSearchCV(
        make_pipeline(columns, model), {}, cv=[([*range(300)], [300, 301])]
    ).fit(X, y)


def taken_apart(search):
    return search.best_estimator_[-1], search.best_estimator_[:-1].transform(X)


@pytest.mark.parametrize("name", ["RandomForest", "ExtraTrees", "Bagging", "AdaBoost"])
@pytest.mark.parametrize("task, y", [("Classifier", SPECIES), ("Regressor", MASS)])
def test_a_member_predicts_from_the_original_rows(name, task, y):
    drawn = {"bootstrap_features": True, "max_samples": 30} if name == "Bagging" else {}
    search = searched(getattr(theirs, name + task)(n_estimators=3, random_state=0, **drawn), y)
    model, rows = taken_apart(search)
    expected = model.estimators_[2].predict(
        rows[:, model.estimators_features_[2]] if drawn else rows
    )
    if task == "Classifier" and name != "AdaBoost":
        expected = model.classes_[expected.astype(int)]
    tree = from_sklearn(search, member=2)
    assert tree.predict(X).tolist() == expected.tolist()
    assert [column.name for column in tree.columns] == list(X)


@pytest.mark.parametrize(
    "model, y, words, chinese",
    [
        (theirs.GradientBoostingClassifier(), SEX, r"log-odds change \S+ for y = m", "几率"),
        (theirs.GradientBoostingClassifier(loss="exponential"), SEX, r"step \S+ for y", "增量"),
        (theirs.GradientBoostingRegressor(subsample=0.5), MASS, "mean residual", "残差均值"),
        (theirs.GradientBoostingRegressor(loss="absolute_error"), MASS, "median res", "中位数"),
        (theirs.GradientBoostingRegressor(loss="huber"), MASS, "step", "增量"),
        (cartlib.BoostingClassifier(), SEX, r"log-odds change \S+ for sex = male", "对数几率"),
        (cartlib.BoostingRegressor(), MASS, r"mean residual \S+ for body_mass_g", "残差均值"),
        (cartlib.BoostingRegressor(loss="absolute_error"), MASS, "median resid", "中位数"),
    ],
)  # fmt: skip
def test_a_boosted_tree_says_what_its_numbers_are(model, y, words, chinese):
    seeded = {"random_state": 0} if hasattr(model, "subsample") else {}
    search = searched(model.set_params(n_estimators=3, **seeded), y)
    tree = pickle.loads(pickle.dumps(from_sklearn(search, member=1)))
    model, rows = taken_apart(search)
    own = model.estimators_[1, 0] if seeded else model.ensemble_.trees[1]
    assert tree.predict(X).tolist() == own.predict(rows).tolist()
    for node in tree.nodes:
        steps = [child.value[0] for child in node.children] or node.value
        assert min(steps) - 1e-9 <= node.value[0] <= max(steps) + 1e-9
    assert re.search(words, to_rules(tree)) and re.search(words, explain(tree, X[:1]))
    for language, name in ("en", words.split(" \\")[0]), ("zh", chinese):
        shapes = tree_picture(tree, language=language).shapes
        assert name in " ".join(getattr(shape, "text", "") for shape in shapes)
        assert name in to_graphviz(tree, language=language).source
        assert all(name in line for line in to_text(tree, language=language).splitlines())


def test_a_booster_of_many_classes_has_a_tree_for_each():
    search = searched(theirs.GradientBoostingClassifier(n_estimators=2), SPECIES)
    model, rows = taken_apart(search)
    tree = from_sklearn(search, class_names={"Chinstrap": "C"}, member=(1, "Chinstrap"))
    assert tree.predict(X).tolist() == model.estimators_[1, 1].predict(rows).tolist()
    assert "for y = C " in to_rules(tree)


def test_a_model_that_refuses_missing_values_never_mentions_them():
    numbers = X.drop(columns="island")
    for kind in theirs.GradientBoostingClassifier, theirs.AdaBoostClassifier:
        model = kind(n_estimators=1).fit(numbers, SEX)
        assert "missing" not in to_rules(from_sklearn(model, member=0))
        model = make_pipeline(StandardScaler(), model).fit(numbers, SEX)
        assert "missing" not in to_rules(from_sklearn(model, member=0))


def test_class_names_rename_the_ensembles_classes():
    search = searched(theirs.RandomForestClassifier(1), SEX)
    assert from_sklearn(search, class_names=["F", "M"], member=0).classes == ("F", "M")


FEW = np.arange(12.0)[:, None], np.arange(12) % 3


@pytest.mark.parametrize(
    "make",
    [
        lambda: cartlib.grow_forest(*FEW, 2),
        lambda: cartlib.ForestClassifier(2).fit(*FEW),
        lambda: make_pipeline(StandardScaler(), cartlib.BoostingRegressor(2)).fit(*FEW),
        lambda: theirs.RandomForestClassifier(2).fit(*FEW),
        lambda: theirs.GradientBoostingClassifier(n_estimators=2).fit(*FEW),
        lambda: searched(theirs.BaggingRegressor(n_estimators=2), MASS),
    ],
)
@pytest.mark.parametrize(
    "call",
    [
        to_text,
        to_rules,
        to_graphviz,
        cartlib.pruning_path,
        cartlib.surrogate_table,
        from_sklearn,
    ],
)
def test_a_function_of_one_tree_says_what_to_type(make, call):
    model = make()
    with pytest.raises(TypeError) as refusal:
        call(model)
    advice = str(refusal.value).rpartition(": ")[2].removesuffix(".")
    assert call(eval(advice, vars(cartlib) | {"model": model})) is not None


def test_the_advice_for_a_step_that_cannot_be_undone_works():
    model = make_pipeline(PCA(), theirs.RandomForestClassifier(2)).fit(*FEW)
    with pytest.raises(ValueError, match="PCA") as refusal:
        from_sklearn(model, member=1)
    advice = str(refusal.value).rpartition(": ")[2].removesuffix(".")
    assert "x0" in eval(advice, vars(cartlib) | {"model": model, "plot_tree": to_text})


@pytest.mark.parametrize(
    "model, member, words",
    [
        (theirs.HistGradientBoostingRegressor(), 0, "a HistGradientBoostingRegressor"),
        (theirs.RandomForestClassifier(), 0, "not fitted"),
        (cartlib.ForestClassifier(), 0, "not fitted"),
        (theirs.IsolationForest(n_estimators=1).fit(FEW[0]), 0, "not a tree"),
        (theirs.RandomForestClassifier(2).fit(*FEW), 2, "from 0 to 1"),
        (theirs.RandomForestClassifier(2).fit(*FEW), 0.5, "member"),
        (cartlib.CARTClassifier().fit(*FEW), 0, "is one tree"),
    ],
)  # fmt: skip
def test_what_has_no_such_member_is_refused_by_name(model, member, words):
    with pytest.raises((TypeError, ValueError), match=words):
        from_sklearn(model, member=member)
