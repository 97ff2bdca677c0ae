"""Two ways to slide from a stump to a full tree: by depth, and by alpha."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from cartlib.fast.collapse import fast_prune, fast_pruning_path
from cartlib.models.folds import fold_errors
from cartlib.pictures.picture import Picture, above, beside
from cartlib.pictures.regions import draw_regions
from cartlib.pictures.scores import error_chart
from cartlib.pictures.tree_picture import node_boxes, tree_picture
from cartlib.support.checks import check_number
from cartlib.support.features import as_2d
from cartlib.support.language import say, speaking
from cartlib.support.subtrees import link_strengths, truncate
from cartlib.support.table import Array, Table
from cartlib.support.targets import guess_criterion
from cartlib.support.trees import Tree, walk
from cartlib.support.wording import printed_alpha
from cartlib.topics.choosing import typical_alphas
from cartlib.tree import TIE, Node
from cartlib.widgets.experiment import (
    Experiment,
    best_two,
    feature_numbers,
    loss_by_depth,
    run_experiment,
)
from cartlib.widgets.slider import Control, Slider
from cartlib.words.nodes import leaf_count

WIDTH, HEIGHT = 660, 346
LEFT = 310  # The error chart and the regions share a column this wide.
ERRORS_HEIGHT = 186
READABLE_LEAVES = 8  # The alpha slider opens on a tree of at most this many.
DEPTHS_DRAWN_AHEAD = 13  # So that dragging does not wait for drawing.


def depth_slider(
    X: Any, y: Any, *, columns: Any = None, criterion: str | None = None,
    split: Callable | None = None, held_out: Any = None, max_depth: int | None = None,
    language: str | None = None,
) -> Slider:  # fmt: skip
    """Slide the depth, and watch the regions, the tree and its errors change together.

    The tree is grown on one or two `columns` (by default, the two most important), using
    your own `split` function if you pass one. The validation error comes from
    `held_out=(X, y)`, or else from five-fold cross-validation. A target that is a quantity
    means regression, unless `criterion` says otherwise.

    >>> from cartlib import load_dataset
    >>> depth_slider(*load_dataset("iris"), max_depth=3)
    <Slider: depth, classification>
    """
    criterion = criterion or guess_criterion(y)
    features = list(range(as_2d(X).shape[1]))
    if columns is not None:
        features = feature_numbers(X, columns)
        if len(features) > 2:
            raise ValueError(f"Regions show one or two columns, not {len(features)}.")
    elif len(features) > 2:
        features = best_two(X, y, criterion, max_depth)
    with speaking(language):
        experiment = run_experiment(X, y, features, criterion, split, held_out, max_depth)
        return depth_steps(experiment)


def depth_steps(experiment: Experiment) -> Slider:
    """Score every depth now, so that a step has only to draw."""
    table, deepest = experiment.table, experiment.tree.get_depth()
    errors = experiment.errors(lambda tree, rows: loss_by_depth(tree, rows, deepest))
    ticks = range(0, deepest + 1, deepest // 12 + 1)

    @cache
    def draw(depth: int) -> Picture:
        tree = truncate(experiment.tree, depth)
        title = say("depth {depth}, {leaves}", depth=depth, leaves=leaf_count(tree))
        chart = {"curves": errors, "here": depth, "x_label": say("depth"), "x_ticks": ticks}
        return three_panels(tree, table, chart, title)

    for depth in range(deepest + 1)[:DEPTHS_DRAWN_AHEAD]:
        draw(depth=depth)
    control = Control("depth", say("depth"), range(deepest + 1), start=min(2, deepest))
    return Slider(draw, control, name="depth", task=experiment.tree.task)


def alpha_slider(
    X: Any, y: Any, *, cost: str = "impurity", columns: Any = None,
    criterion: str | None = None, held_out: Any = None, max_depth: int | None = None,
    language: str | None = None,
) -> Slider:  # fmt: skip
    """Step through the pruned subtrees, with g(t) on each split and the weakest link marked.

    The tree is grown on `columns` (by default, all); with one or two, their regions are
    shown too. `cost` is as in `prune`, and the other options as in `depth_slider`.
    The alpha shown gives the tree shown when it is passed to `prune`.

    >>> alpha_slider([[0], [1], [2], [3]], [0, 2, 10, 12], criterion="squared_error")
    <Slider: alpha, regression>
    """
    everything = range(as_2d(X).shape[1])
    features = list(everything) if columns is None else feature_numbers(X, columns)
    criterion = criterion or guess_criterion(y)
    with speaking(language):
        experiment = run_experiment(X, y, features, criterion, None, held_out, max_depth)
        return alpha_steps(experiment, cost)


def alpha_steps(experiment: Experiment, cost: str) -> Slider:
    """Score every subtree now, on arrays. A subtree itself is made when it is drawn."""
    full, table = experiment.tree, experiment.table
    path = fast_pruning_path(full, cost)
    breakpoints, leaves = path.ccp_alphas, path.n_leaves.tolist()
    alphas = {printed_alpha(alpha, breakpoints): alpha for alpha in breakpoints.tolist()}
    has_idle_links = leaves[0] < full.get_n_leaves()
    if has_idle_links:  # Any pruning cuts these, so the full tree gets a step of its own.
        alphas, leaves = {say("unpruned"): None, **alphas}, [full.get_n_leaves(), *leaves]
    typical = np.array(typical_alphas(breakpoints.tolist(), beyond=math.inf))

    def total_loss(tree: Tree, rows: Table) -> Array:
        pruned = fold_errors(tree, rows, typical, cost)[0]
        unpruned = loss_by_depth(tree, rows, tree.get_depth())[-1] if has_idle_links else []
        return np.append(unpruned, pruned)

    errors, labels, steps = experiment.errors(total_loss), list(alphas), range(len(alphas))
    ticks = {float(step): str(leaves[step]) for step in steps[:: -(len(steps) // 9 + 1)]}

    def draw(alpha: float | None) -> Picture:
        step, tree, name = 0, full, labels[0]
        if alpha is not None:
            check_number("alpha", alpha, 0)
            step = has_idle_links + int((breakpoints[1:] <= alpha * (1 + TIE)).sum())
            tree, name = fast_prune(full, alpha, cost), f"α = {labels[step]}"
        title = say("{first}, {second}", first=name, second=leaf_count(tree))
        chart = {"curves": errors, "here": step, "x_label": say("leaves"), "x_ticks": ticks}
        marked = weakest_links(tree, cost)
        return three_panels(tree, table, chart, title, marked, strengths=True, cost=cost)

    start = next(alphas[labels[step]] for step in steps if leaves[step] <= READABLE_LEAVES)
    control = Control("alpha", say("alpha"), alphas, start)
    return Slider(draw, control, name="alpha", task=full.task)


def weakest_links(tree: Tree, cost: str) -> list[Node]:
    """The splits that the next step prunes: all that tie for the least g(t)."""
    strengths = link_strengths(tree, cost)
    weakest = min(strengths.values(), default=0.0)
    return [node for node, g in strengths.items() if g <= weakest * (1 + TIE)]


def three_panels(
    tree: Tree, table: Table, chart: dict[str, Any], title: str,
    marked: Sequence[Node] = (), **options: Any,
) -> Picture:  # fmt: skip
    """The error chart above the regions, beside the tree. Three features have no regions."""
    has_classes, has_regions = tree.classes is not None, len(tree.columns) <= 2
    if not has_classes:
        options["shades"] = table.y.min(), table.y.max()  # The scale that the regions use.
    drawing = tree_picture(tree, size=(WIDTH - LEFT, HEIGHT), marked=marked, **options)
    size = LEFT, ERRORS_HEIGHT if has_regions else HEIGHT
    errors = error_chart(size, percent=has_classes, title=title, **chart).picture()
    if not has_regions:
        return beside(errors, drawing)
    regions = draw_regions(
        tree, table.X, table.y, (LEFT, HEIGHT - ERRORS_HEIGHT), legend=False,
        drawn=node_boxes(tree, drawing),
        marked=[node for link in marked for node, _ in walk(link)],
    )  # fmt: skip
    return beside(above(errors, regions.picture()), drawing)
