"""Pipelines and searches, read in the original columns."""

import pickle
import re
from random import Random

import numpy as np
import pandas as pd
import pytest
from sklearn import preprocessing as prep
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cartlib import (
    CARTClassifier,
    CARTRegressor,
    explain,
    from_sklearn,
    load_dataset,
    prune,
    to_rules,
)
from cartlib.fast.flat import leaf_numbers
from cartlib.models.any_model import tree_of
from cartlib.pictures.regions import regions_picture
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.features import encode
from cartlib.support.trees import find_leaves
from cartlib.words.outline import outline


def random_table(rng, n, letters, holes):
    X = pd.DataFrame({
        "whole": rng.integers(0, 60, n) * 1.0,
        "word": pd.Series(rng.choice(list(letters), n), dtype=object),
        "money": (rng.normal(size=n) * 300).round(1),
        "kind": pd.Series(rng.choice(list(letters[-3:] + "aa"), n), dtype=object),
        "floor": rng.integers(0, len(set(letters)), n) * 1.0,
    })  # fmt: skip
    return X.mask(rng.random(X.shape) < holes).assign(day=pd.Timestamp(0), note="dropped")


def random_pipeline(random):
    pick = random.choice

    def scaler():
        standard = prep.StandardScaler(
            with_mean=pick([True, False]), with_std=pick([True, False])
        )
        others = prep.MinMaxScaler((-1, 3)), prep.RobustScaler(), prep.MaxAbsScaler()
        return pick([standard, *others, "passthrough"])

    def imputer(*strategies):
        step = SimpleImputer(strategy=pick(strategies), add_indicator=flags)
        return pick([step, "passthrough"])

    def categories():
        rare = pick([{}, {"min_frequency": 9}, {"max_categories": 3}])
        one_hot = prep.OneHotEncoder(
            drop=pick([None, "first", "if_binary"]), sparse_output=False, **rare,
            handle_unknown=pick(["ignore", "infrequent_if_exist", "warn"]),
        )  # fmt: skip
        ordinal = prep.OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=pick([-1, np.nan]), **rare,
            encoded_missing_value=pick([-2, np.nan]),
        )  # fmt: skip
        return make_pipeline(imputer("most_frequent", "constant"), pick([one_hot, ordinal]))

    flags = pick([True, False, False])
    numbers = [imputer("mean", "median"), scaler()]
    random.shuffle(numbers)
    last = pick([DecisionTreeClassifier, DecisionTreeRegressor, CARTClassifier, CARTRegressor])
    words = "passthrough" if "CART" in last.__name__ and pick([True, False]) else categories()
    columns = make_column_transformer(
        (words, ["kind", "word"]), (make_pipeline(*numbers), [2]), (categories(), ["floor"]),
        ("drop", ["day", "note"]), remainder=pick(["passthrough", prep.StandardScaler()]),
    )  # fmt: skip
    if words == "passthrough":
        return make_pipeline(columns.set_output(transform="pandas"), last())
    return make_pipeline(columns, make_pipeline(scaler(), last(random_state=0)))


@pytest.mark.filterwarnings("ignore:Found unknown categories", "ignore::FutureWarning")
@pytest.mark.slow
@pytest.mark.parametrize("narrow", [[], ["money"], ["whole", "money", "floor"]])
@pytest.mark.parametrize("seed", range(40))
def test_the_tree_and_the_pipeline_agree(seed, narrow):
    rng, model = np.random.default_rng(seed), random_pipeline(Random(seed))
    X = random_table(rng, 60, "aaabbcde", holes=rng.choice([0, 0.15]))
    dtypes = dict.fromkeys(narrow, np.float32)
    model.fit(X.astype(dtypes), rng.integers(3, size=60))
    # New rows have new categories and missing values, and many lie on a threshold.
    rows = pd.concat([X, random_table(rng, 300, "abcdefA", holes=0.15)])
    rows.iloc[-100:, 0] += 0.5
    rows.iloc[-59:, 2] = X["money"].sort_values().rolling(2).mean()[1:].to_numpy()
    rows = rows.astype(dtypes)
    tree = pickle.loads(pickle.dumps(from_sklearn(model)))
    assert tree.predict(rows).tolist() == model.predict(rows).tolist()
    cells = encode(rows, tree.columns)
    assert [tree.nodes[n] for n in leaf_numbers(tree, cells)] == find_leaves(tree.root, cells)
    assert "__" not in to_rules(model) + explain(model, rows[-1:])


SCALERS = prep.StandardScaler, prep.MinMaxScaler, prep.RobustScaler, prep.MaxAbsScaler


@pytest.mark.parametrize("start, step", [(0, 0.1), (2000, 1), (-1e5, 0.25), (1e7, 1)])
@pytest.mark.parametrize("scaler", SCALERS)
def test_a_scaler_rounds_each_dtype_in_its_own_way(scaler, start, step):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(start + step * rng.integers(300, size=(400, 2)), columns=["a", "b"])
    tables = [rows, rows.astype("float32"), rows.astype({"a": "float32"})]
    for fitted_on in tables[:2]:
        model = make_pipeline(scaler(), DecisionTreeRegressor(random_state=0))
        tree = from_sklearn(model.fit(fitted_on[:80], np.arange(80)))
        for table in tables:
            answers = model.predict(table)
            assert tree.predict(table).tolist() == answers.tolist()
            for n in np.flatnonzero(answers != model.predict(table.astype(float)))[:2]:
                for row in table[n : n + 1], table.iloc[n], table.to_numpy()[n]:
                    assert f"predicts {answers[n]:.0f}." in explain(tree, row)


SHOPS = pd.DataFrame({
    "Shelf": ["Good", "Good", "Bad", "Medium", "Bad", "Medium", "Good", "Good"] * 2,
    "Price": [80, 130, 90, 85, 95, 120, 140, 99] * 2,
})  # fmt: skip
SALES = ["high", "high", "high", "high", "low", "low", "high", "high"] * 2


def shop_pipeline(*steps):
    words = prep.OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((words, ["Shelf"]), (make_pipeline(*steps), ["Price"]))
    return make_pipeline(columns, DecisionTreeClassifier(random_state=0))


def test_a_search_reads_in_the_tables_own_words():
    depths = {"decisiontreeclassifier__max_depth": [2, 3]}
    search = GridSearchCV(shop_pipeline(prep.StandardScaler()), depths, cv=2).fit(SHOPS, SALES)
    assert [line.split("  [")[0] for line in to_rules(search).splitlines()] == [
        "if Shelf in {Bad, Medium} and Price < 92.5 then high",
        "if Shelf in {Bad, Medium} and (Price ≥ 92.5 or missing) then low",
        "if Shelf is Good then high",
    ]
    assert "new categories go to “Bad or Medium”" in explain(search, ["Top", 90])
    assert "Price < 92.5" in tree_picture(search, highlight=SHOPS[:1], data=(SHOPS, SALES)).alt
    assert "Shelf" in regions_picture(search, SHOPS, SALES).alt
    assert prune(search, 1).get_n_leaves() == 1


def test_columns_are_found_by_name_as_the_pipeline_finds_them():
    model = shop_pipeline(prep.StandardScaler()).fit(SHOPS.assign(id=range(16)), SALES)
    tree = pickle.loads(pickle.dumps(from_sklearn(model)))
    for table in SHOPS[["Price", "Shelf"]], SHOPS.assign(day=pd.Timestamp(0), id=0):
        assert tree.predict(table).tolist() == model.predict(table).tolist()
        assert explain(tree, table[4:5]) == explain(tree, ["Bad", 95, 0])
        assert "lit" in tree_picture(tree, data=(table, SALES), highlight=table[:1]).alt
    with pytest.raises(ValueError, match="Price"):
        tree.predict(SHOPS.rename(columns={"Price": "Cost"}).assign(id=0))


def test_nodes_are_numbered_in_the_order_in_which_they_are_drawn():
    X, y = load_dataset("loan")
    model = make_pipeline(prep.OneHotEncoder(drop="first"), DecisionTreeClassifier()).fit(X, y)
    assert re.findall(r"node (\d)", "".join(outline(tree_of(model), node_ids=True))) == [
        *"01234"
    ]
    assert tree_of(model).predict(X).tolist() == y.tolist()


def test_explain_says_what_was_filled_in():
    steps = prep.MinMaxScaler(), SimpleImputer(strategy="median")
    model = shop_pipeline(*steps).fit(SHOPS, SALES)
    row = {"Shelf": "Bad", "Price": None}
    assert "Price is missing, and was filled in with 97." in explain(model, row)
    assert "已填补为 97" in explain(model, row, language="zh")


def test_a_model_is_converted_once_but_never_stale():
    scaler = prep.StandardScaler()
    model = make_pipeline(scaler, DecisionTreeClassifier()).fit([[0], [2]], ["a", "b"])
    assert tree_of(model) is tree_of(model) and "x0 ≤ 1 " in to_rules(model)
    assert "x0 ≤ 2 " in to_rules(model.fit([[0], [4]], ["a", "b"]))
    assert "≤ 2 then c" in to_rules(model.fit([[0], [4]], ["c", "d"]))
    scaler.fit([[0], [6]])
    assert "x0 ≤ 3 " in to_rules(model)


@pytest.mark.parametrize(
    "step, name", [(PCA(), "PCA"), (SimpleImputer(missing_values=80), "missing_values=80")]
)
def test_a_step_that_cannot_be_undone_is_named(step, name):
    model = shop_pipeline(step).fit(SHOPS, SALES)
    with pytest.raises(ValueError, match=rf"{name}.*plot_tree\(model\[-1\]\)"):
        to_rules(model)
