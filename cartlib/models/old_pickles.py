"""The names that files saved by earlier releases ask for, and where each now lives.

Pickle can only ask a module for a name. So a module that once held one of these looks here
for a name that it lacks. Nothing is added to the core unless such a file is opened.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from cartlib.models import saved
from cartlib.support.rules import Threshold
from cartlib.tree import Node

ESTIMATORS = "CARTClassifier", "CARTRegressor", "ID3Classifier", "C45Classifier"
MOVED = {
    "cartlib.estimators": dict.fromkeys(ESTIMATORS, "models.estimators"),
    "cartlib.selection": {"PruningScores": "models.selection"},
    "cartlib.pruning": {"PruningPath": "support.subtrees"},
    "cartlib.topics.categorical": {"Subsets": "general.categorical"},
    "cartlib.topics.missing": {"Surrogate": "general.missing"},
    "cartlib.tree": {},
}


def restore_node(node: Node, state: Any) -> None:
    """A node that was pickled without its Tree used to be saved as a list of its fields."""
    vars(node).update(vars(Node(*state)) if isinstance(state, list) else state)


class OldThreshold(Threshold):
    __slots__ = ()

    def __setstate__(self, state: list) -> None:
        Threshold.__init__(self, state[0], state[1], margin=state[2])
        object.__setattr__(self, "__class__", Threshold)


class OldHome(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if (self.__name__, name) == ("cartlib.tree", "Threshold"):  # Old nodes come with it.
            Node.__setstate__ = restore_node  # type: ignore[attr-defined]
            return OldThreshold
        if name not in MOVED[self.__name__]:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"cartlib.{MOVED[self.__name__][name]}"), name)


sys.modules["cartlib.saved"] = saved
for name in "cartlib.estimators", "cartlib.selection":  # These modules are gone.
    sys.modules[name] = ModuleType(name)
for name in MOVED:
    import_module(name).__class__ = OldHome
