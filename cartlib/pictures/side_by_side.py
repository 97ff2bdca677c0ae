"""An ensemble's first few trees, and the words that go with them."""

from dataclasses import replace
from typing import Any

from cartlib.models.ensembles import Ensemble
from cartlib.pictures.options import for_each_class
from cartlib.pictures.scene import Scene
from cartlib.support.language import say, sentences
from cartlib.support.wording import counted
from cartlib.words import votes
from cartlib.words.explain import leaves_reached


def renamed(ensemble: Ensemble, names: Any) -> Ensemble:
    if ensemble.classes is None:
        raise ValueError("This ensemble predicts a number, so it takes no class_names.")
    old = ensemble.classes
    new = tuple(for_each_class("class_names", names, old, old))
    target = f"{ensemble.trees[0].target}".removesuffix(f"{old[-1]}") + f"{new[-1]}"
    changes: dict[str, Any] = {"target": target} if ensemble.loss else {"classes": new}
    trees = tuple(replace(tree, **changes) for tree in ensemble.trees)
    return replace(ensemble, classes=new, trees=trees)


def first_scenes(
    ensemble: Ensemble, n: int, options: dict[str, Any]
) -> tuple[list[Scene], list[str], str]:
    """The scenes of n trees on one colour scale, a title for each, and a caption for all."""
    if options.get("node"):
        raise ValueError("node= opens one tree: draw from_sklearn(model, member=0).")
    if options.get("data") is not None and ensemble.loss:
        raise ValueError("Boosted trees are not grown on y itself, so leave data= out.")
    shown, row = ensemble.trees[:n], options.get("highlight")
    values = [node.value[0] for tree in shown for node in tree.nodes]
    options = {"shades": (min(values), max(values))} | options
    if (names := options.get("class_names")) is not None:
        ensemble = renamed(ensemble, names)
    if ensemble.loss:  # Its trees have no classes of their own.
        shown, options = ensemble.trees[:n], options | {"class_names": None}
    scenes = [Scene(tree, **options) for tree in shown]
    for scene in scenes:
        if not scene.node_ids:
            scene.numbers = {}  # A stub's number is for node=, which takes one tree.
    if row is None or "predictions" in scenes[0].hide:
        trees = counted(len(ensemble.trees), "tree")
        is_whole = len(shown) == len(ensemble.trees)
        caption = "" if is_whole else say("Drawn: {n} of {trees}.", n=len(shown), trees=trees)
        return scenes, [votes.heading(ensemble, k) for k in range(len(shown))], caption
    leaves = leaves_reached(ensemble, row, "highlight")
    titles = [votes.heading(ensemble, k, s.prediction(leaves[k])) for k, s in enumerate(scenes)]
    return scenes, titles, sentences(*votes.total(ensemble, leaves))
