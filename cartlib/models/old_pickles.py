"""Opening what earlier releases saved: names that have moved, and nodes without their Tree.

Pickle can only ask a module for a name, so a module that once held one of these finds it here.
Nothing is added to the core until pickle asks it for a Node.
"""

import sys
from dataclasses import replace
from dis import opname
from importlib import import_module
from types import ModuleType
from typing import Any

from cartlib import tree
from cartlib.general.categorical import Subsets
from cartlib.models import saved
from cartlib.support.rules import Rule, Threshold

ESTIMATORS = "CARTClassifier", "CARTRegressor", "ID3Classifier", "C45Classifier"
MOVED = {
    "cartlib.estimators": dict.fromkeys(ESTIMATORS, "models.estimators"),
    "cartlib.selection": {"PruningScores": "models.selection"},
    "cartlib.table": {"Column": "support.table"},
    "cartlib.tree": {"Threshold": "support.rules"},
    "cartlib.pruning": {"PruningPath": "support.subtrees"},
    "cartlib.topics.categorical": {"Subsets": "general.categorical"},
    "cartlib.topics.missing": {
        "Surrogate": "general.missing",
        "WithSurrogates": "models.old_pickles",
    },
}
WithSurrogates = Threshold  # Any rule would do: `restore_rule` gives it its true class.


def restore_node(node: tree.Node, state: Any) -> None:
    """Up to format 2, a node that was pickled without its Tree was a list of its fields."""
    vars(node).update(vars(tree.Node(*state)) if isinstance(state, list) else state)


def restore_rule(rule: Rule, state: list) -> None:
    """So was a rule, up to format 3."""
    test = "sides" if isinstance(rule, Subsets) else "threshold"
    names = ["feature", test, "margin", "stored", "missing_goes"]  # Or the first few of these.
    if len(state) > len(names):  # Format 3.
        names = ["feature", "surrogates", "margin", *saved.IMPORTED_FIELDS, test]
    known = {name: x for name, x in zip(names, state, strict=False) if x is not None}
    if isinstance(state[0], Rule):  # A WithSurrogates held a rule, and then its surrogates.
        new, surrogates = state
    else:
        surrogates = known.pop("surrogates", ())
        new = saved.rule_from(known)
    object.__setattr__(rule, "__class__", type(new))
    vars(rule).update(vars(replace(new, surrogates=surrogates)))


class OldHome(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in MOVED[self.__name__]:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"cartlib.{MOVED[self.__name__][name]}"), name)


class HomeOfNode(OldHome):
    def __getattribute__(self, name: str) -> Any:
        # A file that holds a lone leaf asks for nothing but Node. So whatever asks for Node,
        # other than an import or `tree.Node`, is taken to be pickle.
        if name == "Node":
            caller = sys._getframe(1)
            instruction = opname[caller.f_code.co_code[caller.f_lasti]]
            if not instruction.startswith(("IMPORT", "LOAD")):
                vars(self)["Node"].__setstate__ = restore_node
        return super().__getattribute__(name)


for kind in Threshold, Subsets:
    kind.__setstate__ = restore_rule  # type: ignore[union-attr]
for name in "cartlib.estimators", "cartlib.selection", "cartlib.table":  # These are gone.
    sys.modules[name] = ModuleType(name)
for name in MOVED:
    import_module(name).__class__ = HomeOfNode if name == "cartlib.tree" else OldHome
for name in "models.saved", "topics.categorical", "topics.missing":  # Format 1 had no folders.
    sys.modules[f"cartlib.{name.split('.')[1]}"] = import_module(f"cartlib.{name}")
