"""The differences from rpart that docs/differences.md describes."""

import pandas as pd

from cartlib import CARTClassifier, surrogate_table


def test_a_surrogates_midpoint_ignores_rows_that_lack_the_splits_feature():
    X = pd.DataFrame({"a": [*range(1, 9), None], "b": [None, 2, 3, 4, 10, 11, 12, None, 5]})
    model = CARTClassifier(max_depth=1).fit(X, list("ppppqqqqq"))
    assert surrogate_table(model)["question"].tolist() == ["b ≤ 7"]


def test_a_complete_table_gets_surrogates_only_when_asked():
    X, y = [[n, n] for n in range(6)], list("pppqqq")
    assert len(surrogate_table(CARTClassifier().fit(X, y))) == 0
    assert len(surrogate_table(CARTClassifier(max_surrogates=5).fit(X, y))) == 1
