"""CART decision trees, small enough to read. The lessons build them step by step."""

from importlib import import_module
from typing import Any

from cartlib.models import old_pickles as _  # noqa: F401 (it lets pickle open any saved tree)
from cartlib.models.checked_growing import (
    best_split,
    best_split2,
    entropy,
    gini,
    grow_tree,
    mse,
    with_names,
)
from cartlib.models.checked_pruning import prune, prune_reduced_error, pruning_path
from cartlib.models.imported import from_sklearn
from cartlib.support.trees import Tree

__version__ = "0.2.0"

# These load on first use, so that `import cartlib` needs nothing but NumPy.
_LAZY = {
    "CARTClassifier": "models.estimators",
    "CARTRegressor": "models.estimators",
    "ID3Classifier": "models.estimators",
    "C45Classifier": "models.estimators",
    "ForestClassifier": "models.ensemble_estimators",
    "ForestRegressor": "models.ensemble_estimators",
    "AdaBoostClassifier": "models.ensemble_estimators",
    "BoostingClassifier": "models.ensemble_estimators",
    "BoostingRegressor": "models.ensemble_estimators",
    "cross_validate_pruning": "models.selection",
    "Ensemble": "models.ensembles",
    "grow_forest": "models.ensembles",
    "adaboost": "models.ensembles",
    "gradient_boost": "models.ensembles",
    "show_pruning": "working",
    "split_table": "working",
    "show_working": "working",
    "tree_builder": "widgets.builder",
    "explain": "words.explain",
    "surrogate_table": "working",
    "to_text": "words.outline",
    "to_rules": "words.if_then",
    "to_graphviz": "pictures.dot",
    "plot_tree": "pictures.export",
    "save_tree": "pictures.export",
    "save_growth": "pictures.export",
    "plot_regions": "pictures.regions",
    "depth_slider": "widgets.tree_sliders",
    "alpha_slider": "widgets.tree_sliders",
    "set_language": "course.language",
    "load_dataset": "course.datasets",
    "read_table": "spreadsheet.reading",
}

__all__ = [
    "Tree",
    "best_split",
    "best_split2",
    "entropy",
    "from_sklearn",
    "gini",
    "grow_tree",
    "mse",
    "prune",
    "prune_reduced_error",
    "pruning_path",
    "with_names",
    *_LAZY,
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'cartlib' has no attribute {name!r}")
    return getattr(import_module(f"cartlib.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
