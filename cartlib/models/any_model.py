"""Whatever takes a `model` finds its Tree here, or its Ensemble."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cartlib.models.imported import from_sklearn
from cartlib.models.nested import taken_apart
from cartlib.support.trees import Tree

if TYPE_CHECKING:  # It loads pandas, so here an Ensemble is known by its `trees`.
    from cartlib.models.ensembles import Ensemble


def tree_of(model: Any) -> Tree:
    """A Tree as it is, or the Tree inside a fitted estimator, pipeline or search."""
    tree = getattr(model, "tree_", model)
    if isinstance(tree, Tree):
        return tree
    if hasattr(getattr(model, "ensemble_", model), "trees"):
        trees = "model.trees" if hasattr(model, "trees") else "model.ensemble_.trees"
        raise TypeError(f"This takes one tree, not an ensemble. To take its first: {trees}[0].")
    if hasattr(model, "is_leaf"):  # A notebook may have its own Node class.
        raise TypeError("This is a bare Node. Make it a Tree first: with_names(root, X, y).")
    libraries = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if "sklearn" in libraries and "cartlib" not in libraries:
        return from_sklearn(model)
    advice = " Please call fit(X, y) first." if "sklearn" in libraries else ""
    raise TypeError(
        f"Expected a cartlib Tree, or a fitted cartlib or scikit-learn tree, not this "
        f"{type(model).__name__}.{advice}"
    )


def ensemble_of(model: Any) -> "Ensemble | None":
    """One of our ensembles, in the original columns of any pipeline or search around it."""
    steps, last, _ = taken_apart(model)
    if not hasattr(ensemble := getattr(last, "ensemble_", last), "trees"):
        return None
    if not steps:
        return ensemble
    trees = (from_sklearn(model, member=k) for k in range(len(ensemble.trees)))
    return replace(ensemble, trees=tuple(trees))
