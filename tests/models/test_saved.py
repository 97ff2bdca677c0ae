"""Models saved in every format still open, whole. The files in saved/ are never rewritten.

To add the files for a new format: python tests/models/test_saved.py
"""

import json
import pickle
import pickletools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import cartlib
from cartlib import load_dataset, surrogate_table, to_rules
from cartlib.models import saved
from cartlib.models.any_model import ensemble_of, tree_of
from cartlib.support.trees import walk

FOLDER = Path(__file__).parents[1] / "saved"


def penguin_masses():
    """Numbers with gaps, words, an ordered category and a True/False column."""
    X, species = load_dataset("penguins")
    islands = pd.CategoricalDtype(["Torgersen", "Dream", "Biscoe"], ordered=True)
    X = X.assign(species=species, island=X["island"].astype(islands), male=X["sex"] == "male")
    X = X.dropna(subset="body_mass_g").drop(columns="sex")
    X.loc[::7, "flipper_length_mm"] = np.nan
    return X.drop(columns="body_mass_g"), X["body_mass_g"]


def penguins():
    return load_dataset("penguins")


def pipeline():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    words = OneHotEncoder(handle_unknown="ignore"), ["island", "sex"]
    columns = make_column_transformer(words, remainder=numbers)
    return make_pipeline(columns, DecisionTreeClassifier(random_state=0))


def boosted_member(X, y):
    model = make_pipeline(StandardScaler(), GradientBoostingClassifier(n_estimators=2))
    return cartlib.from_sklearn(model.fit(X, y), member=1)


KINDS = {
    "tree": (lambda X, y: cartlib.grow_tree(X, y, 3), lambda: load_dataset("moons")),
    "cart_classifier": (
        cartlib.CARTClassifier(ccp_alpha=0.005, class_weight={"Chinstrap": 2}).fit,
        lambda: load_dataset("penguins"),
    ),
    "cart_regressor": (cartlib.CARTRegressor(max_depth=3).fit, penguin_masses),
    "id3": (cartlib.ID3Classifier().fit, lambda: load_dataset("loan_zh")),
    "c45": (cartlib.C45Classifier(confidence=0.1).fit, lambda: load_dataset("iris")),
    "imported": (
        lambda X, y: cartlib.from_sklearn(DecisionTreeClassifier(random_state=0).fit(X, y)),
        lambda: (
            load_dataset("penguins")[0].select_dtypes("number"),
            load_dataset("penguins")[1],
        ),
    ),
    "pipeline": (lambda X, y: cartlib.from_sklearn(pipeline().fit(X, y)), penguins),
    "member": (boosted_member, lambda: load_dataset("moons")),
}
ENSEMBLES = {
    "forest": (lambda X, y: cartlib.grow_forest(X, y, 3, max_depth=2), penguins),
    "adaboost": (lambda X, y: cartlib.adaboost(X, y, 3), lambda: load_dataset("moons")),
    "gradient_boost": (lambda X, y: cartlib.gradient_boost(X, y, 3), penguin_masses),
    "log_loss": (lambda X, y: cartlib.gradient_boost(X, y, 3), lambda: load_dataset("moons")),
    "forest_classifier": (
        cartlib.ForestClassifier(3, max_depth=2, random_state=0).fit,
        penguins,
    ),
    "forest_regressor": (
        cartlib.ForestRegressor(3, max_depth=2, random_state=0).fit,
        penguin_masses,
    ),
    "adaboost_classifier": (cartlib.AdaBoostClassifier(3).fit, lambda: load_dataset("loan")),
    "boosting_classifier": (cartlib.BoostingClassifier(3).fit, lambda: load_dataset("loan")),
    "boosting_regressor": (
        cartlib.BoostingRegressor(3, loss="absolute_error").fit,
        penguin_masses,
    ),
}
FIRST_FORMAT = dict.fromkeys(KINDS, 1) | {"imported": 2, "pipeline": 3, "member": 4}
FIRST_FORMAT |= dict.fromkeys(ENSEMBLES, 4) | {"forest": 3, "adaboost": 3, "gradient_boost": 3}
FILES = [(n, kind) for kind in KINDS for n in range(FIRST_FORMAT[kind], saved.FORMAT + 1)]


def facts(model, X):
    """What a user could ask of the model, as plain values."""
    if ensemble := ensemble_of(model):
        return {
            "predictions": model.predict(X).tolist(),
            "errors": list(ensemble.errors),
            "meanings": [tree.meaning for tree in ensemble.trees],
        }
    nodes = tree_of(model).nodes
    return {
        "parameters": model.get_params() if hasattr(model, "get_params") else {},
        "predictions": model.predict(X).tolist(),
        "rules": to_rules(model),
        "nodes": [[list(n.value), n.n_rows, n.weight, n.impurity] for n in nodes],
        "surrogates": [surrogate_table(model, n).values.tolist() for n in range(len(nodes))],
    }


def named_in(rules, model):
    """For each rule's conditions, the numbers and the table's own words, in order."""
    columns = tree_of(model).columns
    words = [str(word) for each in columns for word in (each.name, *(each.levels or ()))]
    pattern = "|".join(
        [*map(re.escape, sorted(words, key=len, reverse=True)), r"[<>]|-?[\d.]+"]
    )
    rules = rules.replace("≤", "<").replace("≥", ">")  # A threshold itself may go right.
    return [re.findall(pattern, rule.split(" then ")[0]) for rule in rules.splitlines()]


def fixture(number, kind, suffix):
    return FOLDER / f"format-{number}-{kind}.{suffix}"


@pytest.mark.slow
@pytest.mark.parametrize("number, kind", FILES)
def test_a_saved_model_opens_as_it_was(number, kind):
    model = pickle.loads(fixture(number, kind, "pickle").read_bytes())
    then = json.loads(fixture(number, kind, "json").read_text("utf-8"))
    X, y = KINDS[kind][1]()
    now = facts(model, X)
    assert now.pop("parameters").items() >= then.pop("parameters").items()
    # The wording of rules may improve; the columns, thresholds and categories in them may not.
    assert named_in(now["rules"], model) == named_in(then["rules"], model)
    assert now | {"rules": ""} == then | {"rules": ""}
    assert tree_of(model).weighted == (kind == "cart_classifier")
    assert tree_of(model).meaning == ("log-odds" if kind == "member" else None)
    if hasattr(model, "fit") and kind != "c45":  # Its refit follows Quinlan more closely.
        assert to_rules(clone(model).fit(X, y)) == now["rules"]


@pytest.mark.parametrize(
    "number, kind",
    [(n, kind) for kind in ENSEMBLES for n in range(FIRST_FORMAT[kind], saved.FORMAT + 1)],
)
def test_a_saved_ensemble_opens_as_it_was(number, kind):
    model = pickle.loads(fixture(number, kind, "pickle").read_bytes())
    then = json.loads(fixture(number, kind, "json").read_text("utf-8"))
    if number == 3:
        then["meanings"] = ["residual" if kind == "gradient_boost" else None] * 3
    assert facts(model, ENSEMBLES[kind][1]()[0]) == then


def test_what_a_release_pickled_beside_its_trees_opens():
    root, path, scores = pickle.loads(fixture(2, "results", "pickle").read_bytes())
    assert (root.rule.threshold, root.rule.margin, root.rule.surrogates) == (2.5, 0.5, ())
    assert [child.value for child in root.children] == [(2, 0), (0, 2)]
    assert path.ccp_alphas.tolist() == [0, 0.5] and scores.alpha_1se == 0.25


@pytest.mark.parametrize(
    "number, kinds",
    [
        (1, {"cart_regressor", "id3"}),
        (2, {"cart_regressor", "id3", "imported"}),
        (3, {"cart_regressor", "pipeline"}),
    ],
)
def test_nodes_that_were_pickled_without_their_tree_open(number, kinds):
    roots = pickle.loads(fixture(number, "roots", "pickle").read_bytes())
    for kind, root in roots.items():
        nodes = tree_of(pickle.loads(fixture(number, kind, "pickle").read_bytes())).nodes
        rules = [node.rule for node in nodes]
        assert [node.rule for node, _ in walk(root)] == rules
        assert [node.value for node, _ in walk(root)] == [node.value for node in nodes]
        assert pickle.loads(pickle.dumps(rules)) == rules
    assert roots.keys() == kinds


def test_a_node_that_was_cut_by_hand_is_a_leaf_everywhere():
    tree = cartlib.grow_tree([[1], [2], [3]], ["a", "b", "a"])
    tree.root.children[1].children = ()
    assert len(to_rules(tree).splitlines()) == 2
    assert to_rules(pickle.loads(pickle.dumps(tree))) == to_rules(tree)
    assert "1 split drawn" in cartlib.to_graphviz(tree).alt


@pytest.mark.parametrize("kind", KINDS)
def test_a_pickle_names_no_class_of_the_core(kind):
    fit, table = KINDS[kind]
    words = {word for _, word, _ in pickletools.genops(pickle.dumps(fit(*table())))}
    modules = {word for word in words if str(word).startswith(("cartlib", "pandas", "sklearn"))}
    assert (
        {"cartlib.models.saved"}
        <= modules
        <= {"cartlib.models.saved", "cartlib.models.estimators"}
    )


def test_a_newer_format_is_refused_by_name():
    state = saved.to_state(cartlib.grow_tree([[1], [2]], ["a", "b"]))
    with pytest.raises(ValueError, match="Upgrade cartlib"):
        saved.from_state(state | {"format": saved.FORMAT + 1})


if __name__ == "__main__":
    for kind, (fit, table) in (KINDS | ENSEMBLES).items():
        X, y = table()
        model = fit(X, y)
        with fixture(saved.FORMAT, kind, "pickle").open("xb") as file:
            pickle.dump(model, file, protocol=4)
        with fixture(saved.FORMAT, kind, "json").open("x", encoding="utf-8") as file:
            print(json.dumps(facts(model, X), ensure_ascii=False), file=file)
