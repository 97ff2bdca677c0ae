"""Exercises in scikit-learn. The check runs the learner's own version, so any version will do.

It is slow to load, so each function imports what it needs. Most tables have one feature,
which leaves scikit-learn no tie to break at random.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from random import Random
from typing import Any

from cartlib.course.exercises import inputs
from cartlib.course.exercises.diagnosis import Mistake
from cartlib.course.exercises.engine import Code


def fitted(X: Any, y: Sequence, ensemble: str = "", **settings: Any) -> Any:
    """The ensemble of this name, or else a tree: a classifier if the targets are words."""
    tree = "DecisionTreeClassifier" if isinstance(y[0], str) else "DecisionTreeRegressor"
    module = import_module("sklearn.ensemble" if ensemble else "sklearn.tree")
    return getattr(module, ensemble or tree)(random_state=0, **settings).fit(X, y)


def dataset(random: Random, size: int, targets: Sequence = "ab") -> tuple[list, list]:
    X = [[x] for x in random.sample(range(20), size + 3)]
    return X, inputs.varied(random, size + 2, targets)


def in_sklearn(right: Callable, draw: Callable[[Random, int], tuple], *wrong: Mistake) -> Code:
    """Fitting is slow, so there are fewer inputs than usual."""
    return Code(right, draw, wrong, ready_made="fit|grow", draws_per_size=1)
