"""An ensemble as a picture, and in `explain`."""

import re
from functools import cache

import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cartlib
from cartlib import explain, load_dataset, plot_tree, save_tree
from cartlib.pictures.regions import regions_picture
from cartlib.pictures.shapes import Box, Text
from cartlib.pictures.tree_picture import tree_picture

X, SPECIES = load_dataset("penguins")
X, SPECIES = X.dropna(subset="sex"), SPECIES[X["sex"].notna()]
X, MASS, SEX = X.drop(columns=["body_mass_g", "sex"]), X["body_mass_g"], X["sex"]
KINDS = {
    "forest": lambda: cartlib.grow_forest(X, SEX, 6),
    "forest of numbers": lambda: cartlib.grow_forest(X, MASS, 5, max_depth=4),
    "adaboost": lambda: cartlib.adaboost(X, SEX, 7),
    "log loss": lambda: cartlib.gradient_boost(X, SEX, 5),
    "absolute error": lambda: cartlib.gradient_boost(X, MASS, 5, loss="absolute_error"),
}


@cache
def grown(kind):
    return KINDS[kind]()


def words_in(picture):
    return " ".join(shape.text for shape in picture.shapes if isinstance(shape, Text))


@pytest.mark.parametrize("kind", KINDS)
def test_explain_ends_in_the_ensembles_own_prediction(kind):
    model = grown(kind)
    for n, expected in list(enumerate(model.predict(X)))[::12]:
        said = explain(model, X.iloc[n]).removesuffix(".").split()[-1]
        assert (
            said == expected if model.classes else float(said) == pytest.approx(expected, 1e-5)
        )
    assert not re.search(
        "[a-z]{4}", re.sub("[a-z_]*(male|mass_g)", "", explain(model, X[:1], language="zh"))
    )


def test_explain_gives_a_sum_that_can_be_checked():
    model = cartlib.gradient_boost(
        [[1], [2]], [10, 20], 2, learning_rate=0.5, loss="squared_error"
    )
    assert explain(model, [1]).splitlines() == [
        "Tree 1: mean residual -5.",
        "Tree 2: mean residual -2.5.",
        "The start, 15, plus 0.5 × the sum of 2 trees, -7.5, is 11.25.",
        "So together they predict 11.25.",
    ]
    chance = grown("log loss").predict_proba(X[:1])[0, 1]
    assert f"male a probability of {chance:.3g}." in explain(grown("log loss"), X[:1])
    shares = grown("forest").predict_proba(X[:1])[0]
    assert f"6 trees: {6 * shares.max():.0f} for" in explain(grown("forest"), X[:1])


def test_a_perfect_stump_decides_alone():
    model = cartlib.adaboost([[1], [2], [3], [4]], list("aabb"))
    assert [explain(model, [x])[-2] for x in (1, 4)] == ["a", "b"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_slide_has_three_trees_in_large_text_and_the_vote(kind):
    picture = tree_picture(grown(kind), size="slide", highlight=X[:1])
    assert re.findall(r"Tree (\d)", words_in(picture)) == ["1", "2", "3"]
    assert explain(grown(kind), X[:1]).splitlines()[-1] in picture.alt
    assert picture.alt.count("path is lit") == 3
    assert min(shape.size for shape in picture.shapes if isinstance(shape, Text)) > 13.99
    for box in (shape for shape in picture.shapes if isinstance(shape, Box)):
        assert 0 <= box.x <= 960 - box.width and 0 <= box.y <= 540 - box.height


def test_options_reach_every_tree_and_give_nothing_away():
    for kind in "forest", "log loss":
        words = words_in(tree_picture(grown(kind), class_names=["F", "M"], highlight=X[:1]))
        assert "male" not in words and re.search(r"predict (sex = )?[FM]\.", words)
    hidden = tree_picture(grown("forest"), hide="predictions", highlight=X[:1])
    assert "vote" not in words_in(hidden) + hidden.alt
    assert "Drawn: 1 of 6 trees." in words_in(tree_picture(grown("forest"), size=(300, 300)))
    assert "Drawn" not in tree_picture(grown("forest").first(2)).description
    with pytest.raises(ValueError, match="member=0"):
        tree_picture(grown("forest"), node=1)


def test_an_estimator_draws_alone_or_in_a_search(tmp_path):
    from matplotlib.figure import Figure

    two = X[["bill_depth_mm", "flipper_length_mm"]]
    forest = cartlib.ForestClassifier(3, max_depth=1, random_state=0).fit(two, SEX)
    for model in forest, forest.ensemble_:
        assert "Tree 3" in model._repr_mimebundle_()[1]["image/png"]["alt"]
    search = GridSearchCV(make_pipeline(StandardScaler(), forest), {}, cv=2).fit(two, SEX)
    assert tree_picture(search).alt.replace("<", "≤") == tree_picture(forest).alt
    assert explain(search, two[:1]) == explain(forest, two[:1])
    assert regions_picture(search, two, SEX) == regions_picture(forest, two, SEX)
    assert "Tree 3" in save_tree(search, tmp_path / "a.svg", size="slide").read_text("utf-8")
    assert plot_tree(search, Figure().subplots()).artists
