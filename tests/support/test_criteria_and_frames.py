"""Every criterion has its formulas, and every kind of frame keeps its names."""

import numpy as np
import pandas as pd
import pytest

from cartlib import CARTClassifier, best_split, best_split2, grow_tree
from cartlib.general.sums import row_sums, total_impurity
from cartlib.models.checked_growing import IMPURITY
from cartlib.support.targets import CRITERIA


@pytest.mark.parametrize("criterion", CRITERIA)
def test_both_formulas_of_a_criterion_agree(criterion):
    rng = np.random.default_rng(0)
    for _ in range(20):
        X, y = rng.integers(4, size=(9, 2)), rng.integers(3, size=9)
        sums = row_sums(y, np.ones(9), criterion).add_up()
        assert total_impurity(sums, criterion) == pytest.approx(
            9 * IMPURITY[criterion](y.tolist())
        )
        assert best_split(X, y, criterion) == best_split2(X, y, criterion)


def test_a_criterion_with_no_formula_is_not_taken_for_another():
    with pytest.raises(ValueError, match="no formula for the criterion 'twoing'"):
        total_impurity(row_sums(np.arange(2), np.ones(2), "gini"), "twoing")


def test_the_error_criterion_counts_mistakes():
    tree = CARTClassifier(criterion="error").fit([[0], [1], [2], [3]], list("aaab")).tree_
    assert (tree.root.impurity, tree.root.rule.threshold) == (0.25, 2.5)


@pytest.mark.slow
@pytest.mark.parametrize("fit", [CARTClassifier().fit, grow_tree])
def test_a_polars_frame_keeps_its_names(fit):
    pl = pytest.importorskip("polars")
    X = pl.DataFrame({"a": [1, 2, 3, 4], "b": [4, 3, 2, 1]})
    model = fit(X, pl.Series("y", list("ppqq")))
    assert (
        list(model.predict(X)) == list(model.predict(pd.DataFrame(X.to_dict()))) == list("ppqq")
    )
    with pytest.raises(ValueError, match="order"):
        model.predict(X.select("b", "a"))


def test_a_polars_frame_may_hold_words_and_nulls():
    pl = pytest.importorskip("polars")
    cells = {
        "sky": ["sun", None, "rain", "sun"],
        "n": [1, 2, None, 4],
        "on": [True] * 3 + [None],
    }
    trees = [
        CARTClassifier().fit(kind(cells), [0, 1, 1, 0]).tree_
        for kind in (pl.DataFrame, pd.DataFrame)
    ]
    assert trees[0].columns == trees[1].columns and trees[0].root.rule == trees[1].root.rule
