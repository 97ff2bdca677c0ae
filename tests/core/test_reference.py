"""Values known from outside: the textbooks, scikit-learn and rpart 4.1.19."""

from fractions import Fraction as F

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_diabetes, make_moons
from sklearn.model_selection import train_test_split

import cartlib as c
from cartlib.general.multiway import judge, one_branch_per_category
from cartlib.support.rows import make_table


def asked(model):
    """The names of the columns that the tree asks about, parents first."""
    tree = model.tree_
    return [tree.columns[node.rule.feature].name for node in tree.nodes if node.rule]


def multiway_questions(X, y):
    table = make_table(X, y, "entropy")
    return [judge(table, one_branch_per_category(table, j)) for j in range(X.shape[1])]


def with_ids(name):
    X, y = c.load_dataset(name)
    return X.assign(id=[f"row {i}" for i in range(len(y))]), y


def test_loan_working():
    X, y = c.load_dataset("loan")
    assert c.gini(y) == approx(12 / 25)
    assert dict(c.split_table(X, y)[["question", "after"]].values) == {
        "age = young": F(11, 25),
        "age = middle": F(12, 25),
        "age = old": F(11, 25),
        "has_job = no": F(8, 25),
        "owns_house = no": F(4, 15),
        "credit = fair": F(8, 25),
        "credit = good": F(64, 135),
        "credit = excellent": F(4, 11),
    }


@pytest.mark.parametrize("name", ["loan", "loan_zh"])
def test_loan_tree(name):
    X, y = c.load_dataset(name)
    model = c.CARTClassifier().fit(X, y)
    assert asked(model) == [X.columns[2], X.columns[1]]  # Owns a house, then has a job.
    assert model.score(X, y) == 1
    assert c.pruning_path(model.tree_).n_leaves.tolist() == [3, 1]


def test_loan_gains_and_ratios():
    X, y = with_ids("loan")
    questions = multiway_questions(X, y)
    assert round(c.entropy(y), 3) == 0.971
    assert [round(q.gain, 3) for q in questions] == [0.083, 0.324, 0.420, 0.363, 0.971]
    ratios = [round(q.gain / q.split_entropy, 3) for q in questions]
    assert ratios == [0.052, 0.352, 0.433, 0.232, 0.249]


def test_weather():
    X, y = c.load_dataset("weather")
    assert (round(c.entropy(y), 3), c.gini(y)) == (0.940, approx(45 / 98))
    assert [round(q.gain, 3) for q in multiway_questions(X, y)] == [0.247, 0.029, 0.152, 0.048]
    assert c.ID3Classifier().fit(X, y).get_n_leaves() == 5
    best = c.split_table(X, y).query("verdict == 'best'")
    assert best[["question", "after"]].values.tolist() == [["outlook = overcast", F(5, 14)]]


@pytest.mark.parametrize(("name", "sensible"), [("loan", "owns_house"), ("weather", "outlook")])
def test_an_id_column_fools_id3_but_not_c45(name, sensible):
    X, y = with_ids(name)
    assert asked(c.ID3Classifier().fit(X, y)) == ["id"]
    assert asked(c.C45Classifier().fit(X, y))[0] == sensible


@pytest.mark.parametrize("name", ["arm_length", "arm_length_zh"])
def test_arm_length(name):
    X, y = c.load_dataset(name)
    working = c.split_table(X, y)
    assert (3 * working["after"]).tolist() == [F("0.08"), F("0.02")] * 3
    assert working["verdict"].tolist() == ["", "best", "", "tie", "", "tie"]
    assert [q.split(" ≤ ")[1] for q in working["question"][1::2]] == ["0.8", "14", "50"]
    assert c.CARTRegressor(max_depth=1).fit(X, y).predict(X) == approx([1.2, 1.2, 1.7])


def test_seven_points():
    X, y = [[2.5], [3.5], [1], [1.5], [2], [3], [0]], [1, 1, 0, 0, 1, 0, 2]
    assert c.gini(y) == approx(30 / 49)
    assert c.best_split2(X, y) == c.best_split(X, y) == (0, 1.75)
    assert c.split_table(X, y)["after"].min() == F(17, 42)
    tree = c.grow_tree(X, y)
    assert tree.get_n_leaves() == 5
    assert c.pruning_path(tree).ccp_alphas == approx([0, 3 / 28, 4 / 21, 61 / 294])


@pytest.mark.slow
def test_iris():
    X, y = c.load_dataset("iris")
    assert round(c.CARTClassifier(max_depth=4).fit(X, y).score(X, y), 4) == 0.9933
    assert round((c.grow_tree(X, y, 4).predict(X) == y).mean(), 4) == 0.9933
    winners = c.split_table(X, y).query("verdict != ''")["question"].tolist()
    assert winners == ["petal length (cm) ≤ 2.45", "petal width (cm) ≤ 0.8"]


@pytest.mark.parametrize(("scaled", "expected"), [(False, 3682.01), (True, 3707.14)])
def test_diabetes(scaled, expected):
    X, y = load_diabetes(return_X_y=True, scaled=scaled)
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.2, random_state=42)
    model = c.CARTRegressor(max_depth=4).fit(X, y)
    assert round(np.mean((model.predict(X) - y) ** 2), 2) == 2524.25
    assert round(np.mean((model.predict(X_test) - y_test) ** 2), 2) == expected


@pytest.mark.parametrize(
    ("n", "noise", "scores", "leaves"),
    [(100, 0.15, [0.908, 0.965, 0.965], 9), (300, 0.35, [0.864, 0.868, 0.827], 52)],
)
def test_moons(n, noise, scores, leaves):
    X, y = make_moons(n, noise=noise, random_state=42)
    fresh = make_moons(10_000, noise=noise, random_state=0)
    models = [c.CARTClassifier(max_depth=depth).fit(X, y) for depth in (2, 5, None)]
    assert [model.score(*fresh) for model in models] == approx(scores, abs=0.00051)
    assert models[-1].get_n_leaves() == leaves


def test_penguin_species_as_in_rpart():
    model = c.CARTClassifier().fit(*c.load_dataset("penguins"))
    root = model.tree_.root
    assert model.get_n_leaves() == 13
    assert (asked(model)[0], root.rule.sides[0][1]) == ("flipper_length_mm", 206.5)
    assert [child.n_rows for child in root.children] == [214, 130]
    assert c.surrogate_table(model)[["question", "agreement", "out_of"]].values.tolist() == [
        ["bill_depth_mm ≤ 16.35", 319, 342],
        ["body_mass_g ≤ 4525", 310, 342],
        ["island in {Dream, Torgersen}", 290, 342],
        ["bill_length_mm ≤ 43.25", 270, 342],
    ]
    path = c.pruning_path(model.tree_, cost="error")
    assert 344 * path.ccp_alphas == approx([0, 0.5, 1, 2, 3, 5, 54, 121])
    assert path.n_leaves.tolist() == [13, 9, 8, 5, 4, 3, 2, 1]


def test_penguin_body_mass_as_in_rpart():
    X, species = c.load_dataset("penguins")
    X = X.assign(species=species).dropna(subset="body_mass_g")
    mass = X.pop("body_mass_g")
    model = c.CARTRegressor(max_depth=3).fit(X, mass)
    assert asked(model)[0] == "species"
    assert model.tree_.root.children[1].n_rows == (X["species"] == "Gentoo").sum()
    leaves = sorted((round(n.value[0], 2), n.n_rows) for n in model.tree_.nodes if n.is_leaf)
    assert leaves == [
        *[(3281.58, 38), (3495.07, 71), (3871.15, 52), (4112.07, 58)],
        *[(4472.73, 22), (4782.05, 39), (5212.50, 14), (5551.56, 48)],
    ]
