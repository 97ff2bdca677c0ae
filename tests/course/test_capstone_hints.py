"""The classifier and the second capstone, spoilt as beginners spoil them."""

import nbformat
import pytest
from build_exercises import SOLUTIONS
from learners import run_cell

from cartlib.course.exercises import verdict_for
from cartlib.course.exercises.engine import Status

ANSWERS = [
    cell.source
    for path in SOLUTIONS
    if path.name.startswith("capstone")
    for cell in nbformat.read(path, as_version=4).cells
    if "blank" in cell.metadata.get("tags", [])
]
TREE, SPLIT, GROW = "sklearn_classifier", "regression_split", "regression_grow"
PREDICT = "np.array([my_predict(self.tree_, row) for row in np.asarray(X).tolist()])"
DRAW = "sorted(rng.permutation(len(X[0])).tolist()[:max_features])"
SAMPLE = "rng.integers(len(y), size=len(y)).tolist()"
SQUARE = "(y[i] - my_forest_predict(unseen, X[i])) ** 2"
STEP = "r - learning_rate * my_predict(tree, row)"


def verdict_with(name, right, other):
    told, names = {}, {}
    names["check"] = told.__setitem__
    for answer in ANSWERS:
        is_spoilt = f'check("{name}"' in answer
        assert right in answer or not is_spoilt
        run_cell(answer.replace(right, other) if is_spoilt else answer, names)
    return verdict_for(name, told[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        (TREE, "        return self\n", "", "return self"),
        (TREE, "__init__", "_init_", "two underscores"),
        (TREE, "max_depth=20, alpha=0", "max_depth, alpha", "needs a default"),
        (TREE, "(ClassifierMixin, BaseEstimator)", "(BaseEstimator)", "both parents"),
        (TREE, "(ClassifierMixin, BaseEstimator)", "(ClassifierMixin)", "both parents"),
        (TREE, "(ClassifierMixin, BaseEstimator)", "", "both parents"),
        (TREE, "self.max_depth = max_depth", "self.max_depth = 20", "unchanged"),
        (TREE, "self.alpha = alpha", "alpha = self.alpha", "unchanged"),
        (TREE, "self.max_depth)", "max_depth)", "`self.max_depth`"),
        (TREE, "self.max_depth)", "20)", "depth limit"),
        (TREE, "my_prune(full, self.alpha)", "full", "not pruned"),
        (TREE, "self.classes_ =", "self.classes =", "underscore"),
        (TREE, "np.unique(y)", "y", "each label once"),
        (TREE, "fit(self, X", "fit(X", "first argument"),
        (TREE, "np.asarray(X).tolist(), np.asarray(y).tolist()", "X, y", "plain lists"),
        (TREE, "np.asarray(y).tolist()", "y", "`y` may be"),
        (TREE, "in np.asarray(X).tolist()", "in X", "column names"),
        (TREE, "in np.asarray(X).tolist()", "in list(X)", "in `predict`"),
        (TREE, "in np.asarray(X).tolist()", "in X.tolist()", "in `predict`"),
        (TREE, PREDICT, "np.asarray([my_predict(self.tree_, r) for r in X])", "in `predict`"),
        (TREE, PREDICT, "[my_predict(self.tree_, X[i]) for i in range(len(X))]", "`predict`"),
        (TREE, "my_grow(np.asarray(X).tolist()", "my_grow(list(X)", "in `fit`"),
        (TREE, "= my_grow", "= self.my_grow", "outside the class"),
        (TREE, "import numpy as np\n", "", "import numpy as np"),
        (SPLIT, "my_mse", "my_gini", "still score with Gini"),
        (SPLIT, 'float("inf")', "1", "starts too low"),
        (SPLIT, "len(left) * my_mse(left) + len(right) *", "my_mse(left) +", "weighting"),
        (GROW, "sum(y) / len(y)", "max(sorted(set(y)), key=y.count)", "their mean"),
        (GROW, "= split(X, y)", "= my_regression_split(X, y)", "argument `split`"),
        (GROW, "- 1, split)", "- 1, my_regression_split)", "argument `split`"),
        (GROW, "- 1, split)", "- 1)", "'split'"),
        (GROW, "feature is None", "False", "no split"),
        (GROW, "= my_regression_grow", "= my_grow", "still call"),
        (GROW, " or len(set(y)) == 1", "", "all equal"),
        ("random_split", "drawn[position]", "position", "among the drawn"),
        ("random_split", "position is None", "False", "no split"),
        ("random_split", "position is None", "not position", "feature 0"),
        ("random_split", DRAW, "sorted(rng.permutation(3))[:max_features]", "Cut first"),
        (
            "forest",
            "grow([X[i] for i in sample], [y[i] for i in sample])",
            "grow(X, y)",
            "whole",
        ),
        ("forest", "[y[i] for i in sample]", "y", "no longer match"),
        ("forest", SAMPLE, "rng.permutation(len(y))", "with replacement"),
        ("forest", "return trees, samples", "return samples, trees", "order"),
        ("forest_predict", " / len(trees)", "", "Divide"),
        ("forest_predict", "my_predict(tree, row)", "tree['label']", "dictionaries"),
        ("oob_error", "i not in", "i in", "saw the row"),
        ("oob_error", "i not in", "X[i] not in", "row numbers"),
        ("oob_error", "if unseen:", "if True:", "Skip"),
        ("oob_error", "/ len(squares)", "/ len(y)", "all the rows"),
        ("oob_error", SQUARE, f"abs{SQUARE[:-5]}", "square"),
        ("boost", "grow(X, residuals)", "grow(X, y)", "on the residuals"),
        ("boost", STEP, "r", "same residuals"),
        ("boost", STEP, "r - my_predict(tree, row)", "learning rate"),
        ("boost", STEP, STEP.replace("-", "+"), "Subtract"),
        ("boost", "sum(y) / len(y)", "0", "from 0"),
        ("boost_predict", "start + ", "", "left out the start"),
        ("boost_predict", "in trees)", "in trees) / len(trees)", "averaged"),
    ],
)
def test_a_slip_is_named(name, right, wrong, words):
    verdict = verdict_with(name, right, wrong)
    assert verdict.status is Status.FAILED and words in verdict.mistake, str(verdict)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "right", "other"),
    [
        (TREE, "np.unique(y)", "sorted(set(y))"),
        (SPLIT, "score < best_score - 1e-10", "score <= best_score"),
        (GROW, '{"label": sum(y) / len(y)}', '{"label": np.mean(y), "rows": len(y)}'),
        ("random_split", DRAW, "rng.permutation(len(X[0]))[:max_features]"),
        ("forest", SAMPLE, "rng.choice(len(y), len(y))"),
        ("boost", "grow(X, residuals)", "grow(np.array(X), np.array(residuals))"),
    ],
)
def test_another_right_answer_passes(name, right, other):
    assert verdict_with(name, right, other).status is Status.PASSED
