"""One row's reasons, and rules that can be read only one way."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cartlib import (
    C45Classifier,
    CARTClassifier,
    ID3Classifier,
    explain,
    from_sklearn,
    grow_tree,
    load_dataset,
    to_rules,
    to_text,
)
from cartlib.models.any_model import tree_of
from cartlib.pictures.palette import ACCENT
from cartlib.pictures.tree_picture import tree_picture


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        CARTClassifier(max_depth=3),
        ID3Classifier(),
        C45Classifier(),
        DecisionTreeClassifier(max_depth=3),
    ],
)
def test_it_agrees_with_predict_and_highlight(model):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 4, (40, 3)) / 10, columns=list("abc"))
    model.fit(X, rng.choice(["p", "q", "r"], 40))
    rows = X[:8].mask(rng.random((8, 3)) < 0.3)
    for (_, row), predicted in zip(rows.iterrows(), model.predict(rows), strict=True):
        said = explain(model, row)
        shapes = tree_picture(model, highlight=row, size=(2000, 900)).shapes
        lit = [int(s.link[5:]) for s in shapes if s.link and s.stroke == ACCENT]
        assert f"predicts {predicted}." in said and f"node {lit[-1]}," in said
        assert len(said.splitlines()) == len(lit)


def test_a_surrogate_a_new_category_and_the_heavier_branch():
    X, y = load_dataset("penguins")
    model = CARTClassifier(max_depth=2).fit(X, y)
    row = X.iloc[200].to_dict() | {"flipper_length_mm": None, "island": "Mars"}
    first, second, last = explain(model, row).splitlines()
    assert first == (
        "flipper_length_mm is missing, so a surrogate split answers "
        "“flipper_length_mm ≤ 206.5?” with “no”: bill_depth_mm is 13.3, which is at most 16.35."
    )
    assert second.startswith("island is Mars, a category that this split never saw")
    assert "species = Gentoo" in last and last.endswith("rows: 123 Gentoo.")
    assert "takes the heaviest branch, “yes”" in explain(model, dict.fromkeys(row))


@pytest.mark.parametrize("grow", [grow_tree, lambda X, y: DecisionTreeClassifier().fit(X, y)])
def test_every_comparison_is_true_on_and_around_a_threshold(grow):
    for low, high in np.sort(np.random.default_rng(0).normal(size=(20, 2))).round(7) * 3:
        for ends in (low, high), (round(low, 1), round(high, 1) + 0.1):
            model = grow([[x] for x in ends], ["a", "b"])
            at = tree_of(model).root.rule.threshold
            for x in at, round(at, 3), at + 1e-9, at - 1e-9:
                reason, verdict = explain(model, [x]).splitlines()
                value, limit = map(float, re.findall(r" (-?\d[\d.]*\d|-?\d)", reason))
                truths = {
                    "at most": value <= limit, "below": value < limit, "above": value > limit,
                    "at least": value >= limit, "rounding": abs(value - limit) < 1e-6,
                }  # fmt: skip
                assert [truths[words] for words in truths if words in reason] == [True]
                assert bool(re.search("at most|below|“yes”", reason)) == (
                    "predicts a" in verdict
                )


def test_rounding_is_named_when_it_decides():
    model = DecisionTreeClassifier().fit([[1.9], [3.0]], ["a", "b"])
    assert "so near 2.45 that rounding sends it to “no”" in explain(model, [2.449999999])
    assert explain(model, [2.4]).startswith("x0 is 2.4, which is below 2.45.")


def test_an_empty_leaf_borrows_from_the_node_above():
    X = pd.DataFrame({"a": list("pppqqqq"), "b": list("xxyxxyz")})
    said = explain(ID3Classifier().fit(X, list("nnyyyyy")), ["p", "z"])
    assert "predicts n. Its leaf, node 4, is empty" in said and said.endswith(
        "3 rows: 2 n, 1 y."
    )


def test_a_row_that_lacks_a_feature_is_refused():
    with pytest.raises(ValueError, match="row has no 'has_job'"):
        explain(CARTClassifier().fit(*load_dataset("loan")), {"age": "young"})


def conditions(model):
    return [rule[3:].partition(" then ")[0] for rule in to_rules(model).splitlines()]


def test_where_scikit_learn_sends_missing_values():
    X = [[1], [2], [3], [4], [5], [np.nan]]
    model = DecisionTreeClassifier().fit(X, list("abbbba"))
    assert conditions(model) == ["(x0 ≤ 1.5 or missing)", "x0 > 1.5"]
    assert "yes or missing → predict a" in to_text(model)
    model.fit(X, list("aaaaab"))
    assert conditions(model) == ["x0 has a value", "x0 is missing"]
    assert to_text(model).startswith("x0 has a value?")
    assert "inf" not in tree_picture(model, data=(X, list("aaaaab"))).alt
    assert "missing" not in to_rules(
        from_sklearn(model.fit(X[:5], list("abbab")), missing=False)
    )


def test_a_median_is_not_called_a_mean():
    model = DecisionTreeRegressor(criterion="absolute_error").fit([[1], [2], [3]], [1, 2, 9])
    assert to_text(model).splitlines()[0].endswith("[3 rows, median 2]")


def test_names_that_look_like_parts_of_a_rule_are_quoted():
    X = pd.DataFrame({"in or out": ["a, b", "c or d", "e", 'f"}', "g and h is i"]})
    assert conditions(CARTClassifier().fit(X, list("ppppq"))) == [
        '"in or out" in {"a, b", "c or d", e, "f\\"}"}',
        '"in or out" is "g and h is i"',
    ]
