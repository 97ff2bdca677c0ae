"""scikit-learn's trees, pipelines and searches as ours, predicting exactly as they did."""

import pickle
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cartlib.models.imported_rules import ImportedSubsets, ImportedThreshold
from cartlib.models.nested import member_of, named, taken_apart
from cartlib.models.original_columns import in_original_columns
from cartlib.models.preprocessing import CannotUndo, Feature, encoded, through
from cartlib.support.checks import check_choice
from cartlib.support.features import default_names
from cartlib.support.imported_columns import ImportedColumn
from cartlib.support.rules import Rule
from cartlib.support.table import Array, Column
from cartlib.support.targets import IMPURITY_NAMES
from cartlib.support.trees import Tree
from cartlib.tree import TIE, Node, vote

SAME_IMPURITY = {"log_loss": "entropy", "friedman_mse": "squared_error"}
KNOWN_SETTINGS = {
    "categorical_features", "ccp_alpha", "class_weight", "criterion", "max_depth",
    "max_features", "max_leaf_nodes", "min_impurity_decrease", "min_samples_leaf",
    "min_samples_split", "min_weight_fraction_leaf", "monotonic_cst", "random_state",
    "splitter",
}  # fmt: skip
BY_THRESHOLD, BY_SUBSET = 0, 1  # scikit-learn's kinds of split.
CONVERTED: WeakKeyDictionary[Any, tuple[Any, Tree]] = WeakKeyDictionary()


def check_is_understood(model: Any) -> None:
    for name, value in model.get_params(deep=False).items():
        if name not in KNOWN_SETTINGS and value is not None:
            raise ValueError(f"cartlib does not know what {name}={value!r} does to a tree.")
    if model.monotonic_cst is not None:
        theirs = model.tree_
        totals = theirs.value[:, 0] * theirs.weighted_n_node_samples[:, None]
        below = totals[theirs.children_left] + totals[theirs.children_right]
        if (abs(totals - below)[theirs.children_left > 0] > TIE * abs(totals).max()).any():
            raise ValueError(
                "monotonic_cst has changed this tree's predictions, and scikit-learn does not "
                "keep what its nodes really held. Draw it with sklearn.tree.plot_tree."
            )


def class_weights(shares: Array, weight: float) -> list[float]:
    """scikit-learn keeps each class's share of a node, and we keep its weight."""
    value = [float(f"{share * weight:.14g}") for share in shares]
    if vote(value) != shares.argmax():  # What we would call a tie is not one there.
        value[shares.argmax()] += 2 * TIE * weight
    return value


def their_rules(model: Any, columns: tuple[Column, ...]) -> dict[int, Rule]:
    """The rule of each internal node, in scikit-learn's own units and codes."""
    rules: dict[int, Rule] = {}
    theirs = model.tree_
    kinds = getattr(theirs, "split_kind", np.full(theirs.node_count, BY_THRESHOLD))
    for i in np.flatnonzero(theirs.children_left >= 0).tolist():
        feature, stored = int(theirs.feature[i]), float(theirs.threshold[i])
        goes, codes = 1 - int(theirs.missing_go_to_left[i]), columns[feature].levels
        if kinds[i] == BY_THRESHOLD and stored > -np.inf:
            rules[i] = ImportedThreshold(feature, stored, stored=stored, missing_goes=goes)
        elif kinds[i] == BY_SUBSET and codes:
            bits = theirs._left_cat_bitset[i].tolist()
            left = frozenset(code for code in codes if bits[code // 32] >> code % 32 & 1)
            sides = left, frozenset(codes) - left
            rules[i] = ImportedSubsets(feature, sides, missing_goes=goes)
        else:
            raise ValueError(
                f"cartlib cannot read the split at scikit-learn's node {i}. It reads "
                "categories in a tree that was fitted alone, with splitter='best'."
            )
    return rules


def own_categories(model: Any) -> dict[int, int]:
    """For each feature that the tree itself encodes, its place in the tree's encoder."""
    if getattr(model, "_categorical_encoder", None) is None:
        return {}
    return {int(f): place for place, f in enumerate(np.flatnonzero(model.is_categorical_))}


def their_tree(model: Any) -> Tree:
    check_is_understood(model)
    criterion = SAME_IMPURITY.get(model.criterion, model.criterion)
    check_choice("The model's criterion", criterion, tuple(IMPURITY_NAMES))
    classes = tuple(model.classes_.tolist()) if hasattr(model, "classes_") else None
    codes = {f: tuple(range(model._categorical_counts[f])) for f in own_categories(model)}
    columns = tuple(Column("", codes.get(f)) for f in range(model.n_features_in_))
    theirs, rules = model.tree_, their_rules(model, columns)
    n_rows, weights = theirs.n_node_samples.tolist(), theirs.weighted_n_node_samples.tolist()
    impurities = np.maximum(theirs.impurity, 0).tolist()  # Rounding can dip below 0.
    sides = np.column_stack([theirs.children_left, theirs.children_right]).tolist()
    nodes: dict[int, Node] = {}
    for i, summary in reversed(list(enumerate(theirs.value[:, 0]))):  # Children come last.
        value = class_weights(summary, weights[i]) if classes else summary.tolist()
        below = tuple(nodes[child] for child in sides[i] if child >= 0)
        nodes[i] = Node(tuple(value), n_rows[i], weights[i], impurities[i], rules.get(i), below)
    weighted = weights != n_rows or getattr(model, "class_weight", None) is not None
    return Tree(nodes[0], columns, classes, criterion, weighted=weighted)


def converted(steps: list[Any], last: Any, names: tuple[Any, ...]) -> Tree:
    """The tree, which is converted again only if it or a step before it has changed."""
    features = [Feature(source, frozenset({source})) for source in range(len(names))]
    for step in steps:
        features = through(step, features)
    for f, place in own_categories(last).items():
        [features[f]] = encoded(last._categorical_encoder, place, features[f])
    if isinstance(ours := getattr(last, "tree_", last), Tree):
        if not steps and names == tuple(column.name for column in ours.columns):
            return ours
        state = ours.nodes, pickle.dumps((features, names))
    else:
        state = (), pickle.dumps((features, names, ours, getattr(last, "classes_", None)))
    if last not in CONVERTED or CONVERTED[last][0] != state:
        tree = ours if isinstance(ours, Tree) else their_tree(last)
        CONVERTED[last] = state, in_original_columns(tree, features, names)
    return CONVERTED[last][1]


def own_names(steps: list[Any], last: Any) -> list[Any]:
    """The columns of the table that the model was fitted on."""
    for step in *steps, last:
        if hasattr(step, "n_features_in_"):
            return list(getattr(step, "feature_names_in_", default_names(step.n_features_in_)))
    return [column.name for column in getattr(last, "trees", [last])[0].columns]


def from_sklearn(
    model: Any, feature_names: Any = None, class_names: Any = None, *, member: Any = None,
    missing: bool = True,
) -> Tree:  # fmt: skip
    """A fitted scikit-learn tree, or a Pipeline or a search that ends in a tree, as a `Tree`.

    It asks about the original columns, in their own units. Give the names that an array
    lacks. `class_names` go in the order of `model.classes_`. `member=0` is the first tree of a
    forest or a booster. scikit-learn does not record whether any value was missing: if none
    was, `missing=False` leaves "or missing" unsaid.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([[1.9], [3.0]], [0, 1])
    >>> tree = from_sklearn(model, ["petal"], ["setosa", "other"])
    >>> tree.root.rule.threshold, tree.predict([[2]]).tolist()
    (2.45, ['setosa'])
    """
    steps, last, path = taken_apart(model)
    one = member_of(last, member, class_names)
    names = named("feature_names", feature_names, own_names(steps, last))
    try:
        tree = one.in_its_terms(converted(steps + one.steps, one.model, names))
    except CannotUndo as step:
        alone = path if member is None else f"from_sklearn({path}, member={member!r})"
        raise ValueError(
            f"This pipeline's {step} cannot be undone, so its tree cannot be read in the "
            f"original columns. To draw the last step alone: plot_tree({alone})."
        ) from None
    if missing and one.takes_missing:
        return tree
    filled = {n.rule.feature for n in tree.nodes if getattr(n.rule, "filled", None) is not None}
    columns = []
    for n, column in enumerate(tree.columns):  # An imputer or an encoder still takes them.
        may_lack = missing and (n in filled or column.levels is not None)
        columns.append(replace(ImportedColumn(**vars(column)), is_complete=not may_lack))
    return replace(tree, columns=tuple(columns))
