"""A lab in scikit-learn: reading a test score, and keeping the test set out of training."""

from collections.abc import Callable
from random import Random
from statistics import mean, median

from cartlib.course.exercises import hints
from cartlib.course.exercises.engine import ByHand
from cartlib.course.exercises.sklearn_trees import in_sklearn


def imputed(train: list, test: list, average: Callable = median) -> list[list[float]]:
    filling = average(x for [x] in train if x is not None)
    return [[filling if x is None else x] for [x] in test]


def draw_incomes(random: Random, size: int) -> tuple:
    train, test = ([[random.randint(1, 30)] for _ in range(n)] for n in (size + 2, 2))
    return [*train, [None]], [*test, [None]]


def tuned_depth(X: list, y: list, depths: list[int]) -> int:
    from sklearn import impute, model_selection, pipeline, tree

    fill, model = impute.SimpleImputer(strategy="median"), tree.DecisionTreeClassifier()
    steps = pipeline.Pipeline([("fill", fill), ("tree", model)])
    search = model_selection.GridSearchCV(steps, {"tree__max_depth": depths}, cv=2)
    return depths[search.fit(X, y).best_index_]


def draw_bands(random: Random, size: int) -> tuple:
    """Two to four bands of labels, so that the best depth varies."""
    xs = random.sample(range(24), 24)
    width = random.choice([6, 8, 12])
    return [[None], *([x] for x in xs[1:])], ["ab"[x // width % 2] for x in xs], [1, 2, 3]


REPORT = {"accuracy": (20 + 140) / 200, "baseline": (10 + 140) / 200, "recall": 20 / 50}
EXERCISES = {
    "report_by_hand": ByHand(REPORT),
    "tuned_depth": in_sklearn(tuned_depth, draw_bands),
    "fill_test_set": in_sklearn(
        imputed,
        draw_incomes,
        (hints.POOLED_MEDIAN, lambda train, test: imputed(train + test, test)),
        (hints.OWN_MEDIAN, lambda train, test: imputed(test, test)),
        (hints.FILLED_WITH_MEAN, lambda train, test: imputed(train, test, mean)),
    ),
}
