"""The saved form of a tree: flat, plain and versioned. Pickle and deepcopy both use it.

Saved files name `from_state` and the estimators: if they move, add to `old_pickles.py`.
"""

import copyreg
from dataclasses import fields
from typing import Any

from cartlib.general.categorical import Subsets
from cartlib.general.missing import Surrogate
from cartlib.models.imported import ImportedThreshold
from cartlib.support.rules import Rule, Threshold
from cartlib.support.table import Column
from cartlib.support.trees import Tree
from cartlib.tree import Node

# Format 1 had no `weighted`, and no rules from scikit-learn.
# Format 2 had no pipelines and no ensembles.
FORMAT = 3


def check_format(state: dict[str, Any]) -> None:
    if state["format"] > FORMAT:
        raise ValueError(
            f"This tree was saved in format {state['format']}, and this cartlib reads up to "
            f"format {FORMAT}. Upgrade cartlib to open it."
        )


def to_state(tree: Tree) -> dict[str, Any]:
    """The tree as lists, numbers and text, with its nodes listed parents first."""
    return {
        "format": FORMAT,
        "columns": [(c.name, c.levels, c.ordered, c.verbatim) for c in tree.columns],
        "classes": tree.classes,
        "criterion": tree.criterion,
        "target": tree.target,
        "weighted": tree.weighted,
        "nodes": [
            (n.value, n.n_rows, n.weight, n.impurity, n.rule and rule_state(n.rule, tree))
            for n in tree.nodes
        ],
    }


def rule_state(rule: Rule, tree: Tree) -> dict[str, Any]:
    state: dict[str, Any] = {"feature": rule.feature}
    if tree.columns[rule.feature].has_order:
        state.update(threshold=rule.sides[0][1], margin=rule.margin)
    else:
        state.update(sides=[sorted(side) for side in rule.sides])
    for field in fields(Rule):  # The optional fields, such as those for scikit-learn's rules.
        if field.default is None and getattr(rule, field.name) is not None:
            state[field.name] = getattr(rule, field.name)
    if rule.surrogates:
        state["surrogates"] = [
            (rule_state(s.rule, tree), s.flipped, s.agreement, s.out_of)
            for s in rule.surrogates
        ]
    return state


def from_state(state: dict[str, Any]) -> Tree:
    check_format(state)
    built: list[Node] = []
    # Read backwards, a node's children are the last ones built.
    for *summary, saved_rule in reversed(state["nodes"]):
        value, n_rows, weight, impurity = summary
        rule = rule_from(saved_rule) if saved_rule else None
        children = tuple(built.pop() for _ in rule.sides) if rule else ()
        built.append(Node(value, n_rows, weight, impurity, rule, children))
    columns = tuple(Column(*column) for column in state["columns"])
    # In format 1, weights show only as a node whose weight is not its number of rows.
    weighted = state.get("weighted", any(n != weight for _, n, weight, *_ in state["nodes"]))
    names = state["classes"], state["criterion"], state["target"]
    return Tree(built.pop(), columns, *names, weighted)


def rule_from(state: dict[str, Any]) -> Rule:
    surrogates = [Surrogate(rule_from(s), *rest) for s, *rest in state.get("surrogates", ())]
    state = state | {"surrogates": tuple(surrogates)}
    if "sides" in state:
        state["sides"] = tuple(map(frozenset, state["sides"]))
        return Subsets(**state)
    return ImportedThreshold(**state) if "stored" in state else Threshold(**state)


def recipe(tree: Tree) -> Any:
    """Linked nodes would overflow the stack in pickle and deepcopy; a flat list does not."""
    return from_state, (to_state(tree),)


copyreg.pickle(Tree, recipe)
