"""A category is known however it is typed, and one rule says whether y is a quantity."""

import pandas as pd
import pytest

from cartlib import CARTClassifier, load_dataset
from cartlib.support.features import encode
from cartlib.support.table import Column
from cartlib.support.targets import is_quantity


@pytest.mark.parametrize("retype", [str.title, str.upper, " {}\xa0".format])
def test_case_and_padding_do_not_change_a_prediction(retype):
    X, y = load_dataset("weather")
    assert CARTClassifier().fit(X, y).score(X.astype(str).map(retype), y) == 1


def test_spellings_that_training_had_both_of_stay_apart():
    genes = pd.DataFrame({"gene": ["AA", "Aa", "Aa ", "aa", "BB"]})
    codes = encode(genes, (Column("gene", ("AA", "Aa", "bb")),))
    assert pd.Series(codes[:, 0]).fillna(-1).tolist() == [0, 1, 1, -1, 2]


def test_one_rule_for_a_quantity():
    assert is_quantity([25, 30, 46, 45, 52, 23, 43, 35, 38, 46, 48, 52, 44, 30])
    assert is_quantity([0.5, 0.5, 1]) and is_quantity(list(range(13)) * 9)
    assert not any(map(is_quantity, [[0.0, 1.0], [1, 1, 0, 0, 1, 0, 2], list("abcdef")]))
