"""Finding the one tree that is wanted inside a search, a pipeline or an ensemble."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cartlib.models.preprocessing import is_passthrough
from cartlib.models.weighted_loss import MEANINGS
from cartlib.support.checks import check_number
from cartlib.support.trees import Tree
from cartlib.support.wording import counted
from cartlib.tree import Node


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


def with_mean_steps(tree: Tree) -> Node:
    """scikit-learn refits only a booster's leaves. Each node above gets the mean of its own."""
    new: dict[Node, Node] = {}
    for node in reversed(tree.nodes):
        new[node] = copy = replace(node, children=tuple(new[each] for each in node.children))
        if copy.children:
            copy.value = (sum(c.value[0] * c.weight for c in copy.children) / node.weight,)
    return new[tree.root]


@dataclass
class Found:
    """One tree, with what the model around it knows and it does not."""

    model: Any
    steps: list[Any] = field(default_factory=list)
    classes: dict[Any, Any] | None = None  # The name for each of the tree's own labels.
    meaning: str | None = None
    target: str | None = None
    takes_missing: bool = True

    def in_its_terms(self, tree: Tree) -> Tree:
        if self.meaning:
            root = with_mean_steps(tree)
            return replace(tree, root=root, meaning=self.meaning, target=self.target)
        names = tree.classes and self.classes and tuple(map(self.classes.get, tree.classes))
        return replace(tree, classes=names) if names and names != tree.classes else tree


def trees_in(model: Any) -> Any:
    """The members of an ensemble, ours or scikit-learn's; None for a fitted tree."""
    from sklearn.base import ClassifierMixin, RegressorMixin
    from sklearn.ensemble import BaseEnsemble
    from sklearn.tree import BaseDecisionTree

    kind, ours = type(model).__name__, getattr(model, "ensemble_", model)
    if hasattr(ours, "trees"):
        return ours.trees
    if isinstance(model, Tree) or hasattr(model, "tree_"):
        return None
    if kind.startswith("HistGradientBoosting"):
        raise TypeError(f"cartlib cannot read a {kind}. Fit a {kind[4:]} to see its trees.")
    predicts = isinstance(model, ClassifierMixin | RegressorMixin)
    if isinstance(model, BaseEnsemble) and predicts and hasattr(model, "estimators_"):
        return model.estimators_
    is_ours = type(model).__module__.startswith("cartlib.")
    if predicts and (is_ours or isinstance(model, BaseEnsemble | BaseDecisionTree)):
        raise ValueError(f"This {kind} is not fitted. Pass it after calling fit(X, y).")
    if hasattr(model, "refit"):
        raise ValueError(f"Pass this {kind} after calling fit(X, y), with refit=True.")
    raise TypeError(
        f"This {kind} is not a tree. Pass a fitted DecisionTreeClassifier or "
        "DecisionTreeRegressor, or an ensemble of them."
    )


def member_of(model: Any, member: Any, class_names: Any) -> Found:
    """The tree that `member` asks for. A booster of many classes takes (round, class)."""
    trees, kind = trees_in(model), type(model).__name__
    labels = getattr(model, "classes_", getattr(model, "classes", None))
    if labels is None and class_names is not None:
        raise ValueError("This tree predicts a number, so it takes no class_names.")
    if getattr(model, "n_outputs_", 1) > 1:
        raise ValueError(f"This {kind} predicts {model.n_outputs_} outputs, not one.")
    labels = [] if labels is None else np.array(labels, dtype=object).tolist()
    names = named("class_names", class_names, labels)
    classes = dict(zip(labels, names, strict=True))
    if trees is None:
        if member is not None:
            raise ValueError(f"This {kind} is one tree, so it takes no member.")
        return Found(model, classes=classes)
    is_booster = isinstance(trees, np.ndarray)
    has_rows = is_booster and len(labels) > 2  # Each round grows a tree for each class.
    if member is None or has_rows and not (np.shape(member) == (2,) and member[1] in labels):
        first = (0, labels[0]) if has_rows else 0
        each = f" for each of the classes {labels}" if has_rows else ""
        raise TypeError(
            f"This {kind} holds {counted(len(trees), 'tree')}{each}. To take the first: "
            f"from_sklearn(model, member={first!r})."
        )
    k, position = (member[0], labels.index(member[1])) if has_rows else (member, -1)
    check_number("member", k, 0, whole=True)
    if k >= len(trees):
        raise ValueError(f"There is no member {k}: they run from 0 to {len(trees) - 1}.")
    if isinstance(trees[k], Tree):
        return Found(trees[k], classes=classes)
    if is_booster:
        meaning = "step" if has_rows else MEANINGS.get(model.loss, "step")
        target = f"y = {names[position]}" if labels else None
        return Found(trees[k, position], meaning=meaning, target=target, takes_missing=False)
    steps, tree, _ = taken_apart(trees[k])
    if trees_in(tree) is not None:
        raise TypeError(f"The members of this {kind} are not single trees.")
    if hasattr(model, "estimators_features_"):
        steps.insert(0, model.estimators_features_[k])
    if hasattr(model, "estimator_weights_"):  # AdaBoost
        return Found(tree, steps, classes, takes_missing=False)
    return Found(tree, steps, dict(enumerate(names)))  # These trees were given class numbers.
