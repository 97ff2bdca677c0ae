"""The saved form of a tree: flat, plain and versioned. Pickle and deepcopy both use it.

Saved files name `from_state` and the estimators: if they move, add to `old_pickles.py`.
"""

import copyreg
from typing import Any

from cartlib.general.categorical import Subsets
from cartlib.general.missing import Surrogate
from cartlib.models.imported_rules import ImportedSubsets, ImportedThreshold
from cartlib.support.imported_columns import ImportedColumn
from cartlib.support.rules import Rule, Threshold
from cartlib.support.table import Column
from cartlib.support.trees import Tree
from cartlib.tree import Node

# Format 1 had no `weighted`, and no rules from scikit-learn.
# Format 2 had no pipelines and no ensembles.
# Format 3 had no `meaning`, no ImportedColumn, and boosted only by squared error.
FORMAT = 4
IMPORTED_FIELDS = "missing_goes", "stored", "limit", "unseen_goes", "filled"


def check_format(state: dict[str, Any]) -> None:
    if state["format"] > FORMAT:
        raise ValueError(
            f"This tree was saved in format {state['format']}, and this cartlib reads up to "
            f"format {FORMAT}. Upgrade cartlib to open it."
        )


class SavedAttributes:
    """An estimator or an Ensemble is saved as its attributes, with the format's number."""

    def __getstate__(self) -> dict[str, Any]:
        return {"format": FORMAT, "attributes": dict(vars(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_format(state)
        vars(self).update(state["attributes"])


def to_state(tree: Tree) -> dict[str, Any]:
    """The tree as lists, numbers and text, with its nodes listed parents first."""
    return {
        "format": FORMAT,
        "columns": [tuple(vars(column).values()) for column in tree.columns],
        "classes": tree.classes,
        "criterion": tree.criterion,
        "target": tree.target,
        "weighted": tree.weighted,
        "meaning": tree.meaning,
        "nodes": [
            (n.value, n.n_rows, n.weight, n.impurity, None if n.is_leaf else rule_state(n.rule))
            for n in tree.nodes
        ],
    }


def rule_state(rule: Rule) -> dict[str, Any]:
    state = dict(vars(rule))
    if isinstance(rule, Subsets):
        state["sides"] = [sorted(side) for side in rule.sides]
    return state | {"surrogates": [(rule_state(s), *rest) for s, *rest in rule.surrogates]}


def from_state(state: dict[str, Any]) -> Tree:
    check_format(state)
    built: list[Node] = []
    # Read backwards, a node's children are the last ones built.
    for value, n_rows, weight, impurity, saved_rule in reversed(state["nodes"]):
        rule = rule_from(saved_rule) if saved_rule else None
        children = tuple(built.pop() for _ in rule.sides) if rule else ()
        built.append(Node(value, n_rows, weight, impurity, rule, children))
    columns = tuple((ImportedColumn if len(c) > 4 else Column)(*c) for c in state["columns"])
    # In format 1, weights show only as a node whose weight is not its number of rows.
    weighted = state.get("weighted", any(n != weight for _, n, weight, *_ in state["nodes"]))
    names = state["classes"], state["criterion"], state["target"]
    return Tree(built.pop(), columns, *names, weighted, state.get("meaning"))


def rule_from(state: dict[str, Any]) -> Rule:
    surrogates = [Surrogate(rule_from(s), *rest) for s, *rest in state.get("surrogates", ())]
    state = state | {"surrogates": tuple(surrogates)}
    is_imported = not state.keys().isdisjoint(IMPORTED_FIELDS)
    if "sides" in state:
        state["sides"] = tuple(map(frozenset, state["sides"]))
        return ImportedSubsets(**state) if is_imported else Subsets(**state)
    if is_imported and "stored" not in state:  # Our own threshold, after an imputer.
        state["limit"] = state["threshold"]
    return ImportedThreshold(**state) if is_imported else Threshold(**state)


def recipe(tree: Tree) -> Any:
    """Linked nodes would overflow the stack in pickle and deepcopy; a flat list does not."""
    return from_state, (to_state(tree),)


copyreg.pickle(Tree, recipe)
for kind in Threshold, Subsets, ImportedThreshold, ImportedSubsets:
    copyreg.pickle(kind, lambda rule: (rule_from, (rule_state(rule),)))
