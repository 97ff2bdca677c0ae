"""The checks of lesson 23 agree with the library, and name a learner's slips."""

import pytest
from sklearn.ensemble import GradientBoostingClassifier

from cartlib import gradient_boost
from cartlib.course.exercises import passes, verdict_for


def test_the_answers_by_hand_are_what_the_library_gives():
    X, y = [[1], [2], [3], [4], [5]], [0, 0, 0, 1, 1]
    model = gradient_boost(X, y, 1, learning_rate=1, max_depth=1)
    leaf, chance = model.trees[0].predict(X)[0], model.predict_proba(X)[0, 1]
    answers = {"start": model.start, "left leaf": leaf, "probability": chance}
    assert passes("log_odds_by_hand", answers)


def classes(X, y):
    model = GradientBoostingClassifier(
        n_estimators=2, learning_rate=0.5, max_depth=1, random_state=0
    )
    return model.fit(X, y).predict(X)


def both_columns(X, y):
    model = GradientBoostingClassifier(
        n_estimators=2, learning_rate=0.5, max_depth=1, random_state=0
    )
    return model.fit(X, y).predict_proba(X)


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("newton_leaf", lambda y, p: (sum(y) - sum(p)) / len(y), "mean residual"),
        ("newton_leaf", lambda y, p: sum(y - p) / sum(p * (1 - p)), "are lists"),
        ("boosted_chance", lambda start, rate, a: start + rate * sum(a), "in log-odds"),
        ("sklearn_chances", classes, "`predict` gives classes"),
        ("sklearn_chances", both_columns, "[:, 1]"),
    ],
)
def test_a_slip_is_named(name, function, words):
    assert words in verdict_for(name, function).mistake
