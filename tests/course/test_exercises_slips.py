"""Worked answers with one slip each, and the diagnoses that serve every exercise."""

import nbformat
import pytest
from build_exercises import SOLUTIONS
from learners import run_cell, said
from sklearn.ensemble import RandomForestRegressor

from cartlib.course.exercises import repair, verdict_for
from cartlib.course.exercises.engine import Status
from cartlib.course.exercises.lesson09 import VALIDATION
from cartlib.support.language import speaking

FILL = '("fill", SimpleImputer(strategy="median")), '
LEAK = 'X = SimpleImputer(strategy="median").fit_transform(X)\n    tree ='
SQUARES = "sum((count / n) ** 2 for count in counts)"
SLIPS = [
    # What the answers resemble.
    ("balanced_accuracy", "return sum", "return 1 - sum", said.COMPLEMENT),
    ("mse", "total_of_squares / len(y) -", "-total_of_squares / len(y) +", "wrong sign"),
    ("link_strength", "return saving /", "return 2 * saving /", said.TWICE),
    (
        "information_gain",
        "entropy(y) - left_over",
        "(entropy(y) - left_over) * log10(2)",
        "base",
    ),
    ("leaf_box", "return box", "return box[::-1]", said.WRONG_ORDER),
    ("level_counts", "(n_nodes, n_bins)\n", "(n_nodes, n_bins).T\n", said.TRANSPOSED),
    ("best_size", "min(totals)[1]", "totals.index(min(totals))", said.POSITION),
    # What the code and its errors show.
    ("sklearn_mse", "max_depth=2, ", "", "left `max_depth` at its default. Pass `max_depth=2`"),
    ("sklearn_mse", "max_depth=2", "max_depth=3", "`max_depth=3` should be `max_depth=2`"),
    ("sklearn_mse", "fit(X, y)", "fit(X_test, y_test)", "Fit it on the training set"),
    ("sklearn_predict", "max_depth=max_depth", "max_depth=3", "never uses `max_depth`"),
    ("sklearn_predict", "model.predict(X_new)", "model", "you return the model itself"),
    ("sklearn_predict", "    model.fit(X, y)\n", "", "not fitted"),
    ("sklearn_forest", ".predict(X)", "", "you return the model itself"),
    ("sklearn_leaves", "get_n_leaves()", "get_n_leaves", "do not call it"),
    ("sklearn_entropies", "tree_", "tree", "lacks its final underscore"),
    ("sklearn_entropies", ".tree_", "", "Write `.tree_.impurity`"),
    ("running_ones", "import numpy as np", "", "Add `import numpy as np`"),
    ("sklearn_adaboost", "from sklearn.ensemble import AdaBoostClassifier", "", "not imported"),
    ("chance", "y.count(label)", "y.count(lable)", "`lable` before you give it a value"),
    ("new_weights", "[weight / sum(raw) for weight in raw]", "raw / sum(raw)", "plain list"),
    ("gini_from_counts", SQUARES, "sum(c / n for c in counts) ** 2", "you square the sum"),
    ("tuned_depth", "tree =", LEAK, "before the search"),
    ("tuned_depth", FILL, "", "no imputer"),
    ("tuned_depth", 'strategy="median"', "", "fills in the mean"),
    ("tuned_depth", "cv=2", "cv=5", "`cv=5` should be `cv=2`"),
    ("tuned_depth", "model__", "", "two underscores"),
    # What one edit repairs.
    ("gini_from_counts", SQUARES, "sum(c * c for c in counts) / max(counts) ** 2", "should be"),
    ("predict", "<=", "==", "should be `goes_left = row[tree['feature']] <= tree"),
    ("stump", "/ len(rows)", "/ len(y)", "/ len(rows)`"),
    (
        "information_gain",
        "in set(column)",
        "in column",
        "should be `for level in set(column):`",
    ),
    ("weighted_gini", "sum(weights)", "len(weights)", "should be `shares = [weight / sum(weig"),
    ("balanced_accuracy", "(y):\n", "(y):\n        recalls = []\n", "`recalls = []`"),
    ("best_round", "== patience", "> patience", "`if i - best > patience:` should be"),
    (
        "order_levels",
        "targets = {}",
        "targets = {}\n    y = [len({0: 1})] * len(y)",
        "remove `y = [len({0: 1})]",
    ),
    # A planted bug that an idle change leaves in place.
    ("bin_numbers", "sum(value > edge", "-1 + sum(edge <= value", said.ON_THE_EDGE),
    ("bin_numbers", "sum(value > edge", "-1 + sum(edge <= value", said.ONE_LESS),
]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(repair, "SECONDS", 60)


def spoilt(name, right, wrong):
    """The worked answer to an exercise with one piece of its text changed, and its notebook."""
    path = next(path for path in SOLUTIONS if f'check(\\"{name}\\"' in path.read_text("utf-8"))
    cells = nbformat.read(path, as_version=4).cells
    *given, worked = [cell.source for cell in cells if f'check("{name}"' in cell.source]
    assert right in worked
    answers = {}
    source = "\n".join(["from math import log10", *given, worked.replace(right, wrong)])
    names = run_cell(source, {"check": answers.__setitem__})
    return answers[name], names


@pytest.mark.parametrize(("name", "right", "wrong", "words"), SLIPS, ids=[s[0] for s in SLIPS])
def test_a_slip_is_named(name, right, wrong, words):
    verdict = verdict_for(name, spoilt(name, right, wrong)[0])
    assert (
        verdict.status is Status.FAILED and words in verdict.mistake and words in str(verdict)
    )


WRITTEN_AFRESH = [
    (
        "route",
        """def answer(row, splits, heavier):
    for feature, threshold, flipped in splits:
        if row[feature] is None:
            return heavier
        return "left" if (row[feature] <= threshold) != flipped else "right"
""",
        said.NO_SURROGATES,
    ),
    (
        "best_split",
        """def answer(X, y):
    for j in range(len(X)):
        column = [row[j] for row in X]
    return 0, column[0] + len(y) / 0.1
""",
        "`j` counts the rows",
    ),
    (
        "allowed_thresholds",
        """def answer(x, least):
    values, kept = sorted(set(x)), []
    for low, high in zip(values, values[1:]):
        left, right = [v for v in x if v <= low], [v for v in x if v > low]
        if len(left) and len(right) >= least:
            kept.append((low + high) / 2)
    return kept
""",
        "Give `len(left)` a comparison",
    ),
    (
        "sklearn_missing",
        """from sklearn.impute import SimpleImputer
from sklearn.tree import DecisionTreeClassifier
def answer(X, y):
    model, filled = DecisionTreeClassifier(max_depth=1), SimpleImputer().fit_transform(X)
    first = model.fit(X, y)
    second = model.fit(filled, y)
    return [first.score(X, y), second.score(filled, y)]
""",
        "the second fit replaces the first",
    ),
    (
        "sklearn_missing",
        """from sklearn.impute import SimpleImputer
from sklearn.tree import DecisionTreeClassifier
def answer(X, y):
    first, second = (DecisionTreeClassifier(max_depth=1).fit(X, y) for _ in range(2))
    return [first.score(X, y), second.score(SimpleImputer().fit_transform(X), y)]
""",
        "fitted on the unfilled ones",
    ),
    ("predict", "answer = lambda tree, row: tree.get('left', tree)", "a whole node"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "cell", "words"), WRITTEN_AFRESH, ids=lambda text: text[:20])
def test_a_slip_in_a_learners_own_code_is_named(name, cell, words):
    assert words in verdict_for(name, run_cell(cell, {})["answer"]).mistake


@pytest.mark.slow
def test_a_forest_returned_for_its_predictions_is_shown_as_a_forest():
    def answer(X, y, n_trees):
        return RandomForestRegressor(n_trees, random_state=0).fit(X, y)

    verdict = verdict_for("sklearn_forest", answer)
    assert "<RandomForestRegressor>" in verdict.detail and "the model itself" in verdict.mistake


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"accuracy": 0.75, "baseline": 0.8}, "you swapped 'accuracy' and 'baseline'"),
        ({"accuracy": 1.6}, said.TWICE),
        ({"baseline": 0.85}, "you counted the loans predicted good"),
        ({"recall": 2.5}, said.UPSIDE_DOWN),
    ],
)
def test_a_slip_on_paper_is_named(answer, words):
    right = {"accuracy": 0.8, "baseline": 0.75, "recall": 0.4}
    assert words in verdict_for("report_by_hand", right | answer).mistake


def test_a_value_that_several_slips_give_is_not_blamed_on_one():
    strict = VALIDATION | {"mistakes of A as a leaf": 0, "mistakes after pruning": 0}
    assert "< for <=" in verdict_for("validation_by_hand", strict).mistake
    verdict = verdict_for("validation_by_hand", strict | {"mistakes of A as a leaf": 1})
    assert verdict.status is Status.FAILED and "< for <=" not in verdict.mistake


def test_the_search_for_a_repair_leaves_the_notebook_alone_and_prints_nothing(capsys):
    function, names = spoilt("depth", "1 + max", "print(tree) or 2 + max")
    before = dict(names)
    with speaking("zh"):
        assert "应当写成" in str(verdict_for("depth", function))
    assert names == before and capsys.readouterr() == ("", "")
