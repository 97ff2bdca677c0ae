"""scikit-learn's trees, pipelines and searches as ours, predicting exactly as they did."""

import pickle
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cartlib.general.categorical import Subsets
from cartlib.models.original_columns import ImportedThreshold, in_original_columns
from cartlib.models.preprocessing import CannotUndo, Feature, encoded, is_passthrough, through
from cartlib.support.checks import check_choice
from cartlib.support.features import default_names
from cartlib.support.rules import Rule
from cartlib.support.table import Array, Column
from cartlib.support.targets import IMPURITY_NAMES
from cartlib.support.trees import Tree
from cartlib.tree import TIE, Node, vote

SAME_IMPURITY = {"log_loss": "entropy", "friedman_mse": "squared_error"}
# An attribute by which to know a model that holds trees, and how to get one out of it.
HOLDERS = {
    "estimators_features_": "Pass one of its trees: from_sklearn({0}.estimators_[0], "
    "X.columns[{0}.estimators_features_[0]], {0}.classes_). A regressor has no classes_.",
    "estimators_": "Pass one of its trees: from_sklearn({0}.estimators_[0], X.columns, "
    "{0}.classes_). A regressor has no classes_, and boosting has estimators_[0, 0].",
    "refit": "Pass it after calling fit(X, y), with refit=True.",
}
NAMES_OUT = "[:-1].get_feature_names_out()"
KNOWN_SETTINGS = {
    "categorical_features", "ccp_alpha", "class_weight", "criterion", "max_depth",
    "max_features", "max_leaf_nodes", "min_impurity_decrease", "min_samples_leaf",
    "min_samples_split", "min_weight_fraction_leaf", "monotonic_cst", "random_state",
    "splitter",
}  # fmt: skip
BY_THRESHOLD, BY_SUBSET = 0, 1  # scikit-learn's kinds of split.
CONVERTED: WeakKeyDictionary[Any, tuple[Any, Tree]] = WeakKeyDictionary()


def taken_apart(model: Any) -> tuple[list[Any], Any, str]:
    """The steps that prepare the rows, the last step, and how to write that step in Python."""
    steps, path = [], "model"
    while True:
        if hasattr(model, "best_estimator_"):
            model, path = model.best_estimator_, f"{path}.best_estimator_"
        elif hasattr(model, "steps"):
            steps += [step for _, step in model.steps[:-1] if not is_passthrough(step)]
            model, path = model[-1], f"{path}[-1]"
        else:
            return steps, model, path


def check_is_one_tree(model: Any, path: str) -> None:
    from sklearn.tree import BaseDecisionTree

    kind = type(model).__name__
    if not isinstance(model, BaseDecisionTree) and not hasattr(model, "ccp_cost"):
        advice = next(
            (words.format(path) for name, words in HOLDERS.items() if hasattr(model, name)),
            "Pass a fitted DecisionTreeClassifier or DecisionTreeRegressor.",
        )
        if "[-1]" in path:
            advice = advice.replace("X.columns", path.rpartition("[-1]")[0] + NAMES_OUT)
        raise TypeError(f"This {kind} is not one scikit-learn tree. {advice}")
    if not hasattr(model, "tree_"):
        raise ValueError(f"This {kind} is not fitted. Pass it after calling fit(X, y).")


def check_is_understood(model: Any) -> None:
    if model.n_outputs_ > 1:
        raise ValueError(
            f"This tree predicts {model.n_outputs_} outputs. Pass one that predicts one."
        )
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


def named(what: str, given: Any, own: list[Any]) -> tuple[Any, ...]:
    """The names that were given, in a list or a dict, or else the model's own."""
    if isinstance(given, Mapping):
        if unknown := [key for key in given if key not in own]:
            raise ValueError(f"{what} has {unknown[0]!r}, which is not among {own}.")
        given = [given.get(name, name) for name in own]
    names = own if given is None else np.array(given, dtype=object, ndmin=1).tolist()
    # A tree in a bag may have drawn a feature twice, but two classes never share a name.
    if len(own) != len(names) or (what == "class_names" and len(set(names)) < len(names)):
        raise ValueError(f"{what} needs a name for each of {own}; got {names}.")
    return tuple(names)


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
            rules[i] = Subsets(feature, (left, frozenset(codes) - left), missing_goes=goes)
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
    features = [Feature(source) for source in range(len(names))]
    for step in steps:
        features = through(step, features)
    for f, place in own_categories(last).items():
        [features[f]] = encoded(last._categorical_encoder, place, features[f])
    ours = last.tree_ if isinstance(last.tree_, Tree) else None
    theirs = None if ours else (last.tree_, getattr(last, "classes_", None))
    state = ours, pickle.dumps((features, names, theirs))
    if last not in CONVERTED or CONVERTED[last][0] != state:
        CONVERTED[last] = state, in_original_columns(ours or their_tree(last), features, names)
    return CONVERTED[last][1]


def from_sklearn(model: Any, feature_names: Any = None, class_names: Any = None) -> Tree:
    """A fitted scikit-learn tree, or a Pipeline or a search that ends in a tree, as a `Tree`.

    It asks about the original columns, in their own units. Give the names that an array
    lacks. `class_names` go in the order of `model.classes_`.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([[1.9], [3.0]], [0, 1])
    >>> tree = from_sklearn(model, ["petal"], ["setosa", "other"])
    >>> tree.root.rule.threshold, tree.predict([[2]]).tolist()
    (2.45, ['setosa'])
    """
    steps, last, path = taken_apart(model)
    check_is_one_tree(last, path)
    try:
        first = next(step for step in (*steps, last) if hasattr(step, "n_features_in_"))
        own = list(getattr(first, "feature_names_in_", default_names(first.n_features_in_)))
        tree = converted(steps, last, named("feature_names", feature_names, own))
    except CannotUndo as step:
        raise ValueError(
            f"This pipeline's {step} cannot be undone, so its tree cannot be read in the "
            f"original columns. To draw the last step alone: plot_tree({path})."
        ) from None
    if class_names is None:
        return tree
    if tree.classes is None:
        raise ValueError("This tree predicts a number, so it takes no class_names.")
    return replace(tree, classes=named("class_names", class_names, list(tree.classes)))
