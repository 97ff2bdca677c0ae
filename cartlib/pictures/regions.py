"""A tree seen from above: its decision regions, a rectangle for each leaf, under the rows."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import pairwise, product
from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cartlib.models.any_model import ensemble_of, tree_of
from cartlib.pictures import palette
from cartlib.pictures.chart import Chart, Range, Ticks, padded
from cartlib.pictures.options import Looks, check_options
from cartlib.pictures.paint_matplotlib import paint
from cartlib.pictures.palette import ACCENT, INK, MUTED, PAPER, tint
from cartlib.pictures.picture import Picture
from cartlib.pictures.scene import Scene
from cartlib.pictures.shapes import Box, Dots, Size, Text
from cartlib.support.features import as_2d, describe_columns
from cartlib.support.language import say, speaking
from cartlib.support.rows import encode_held_out
from cartlib.support.rules import UNKNOWN, Rule
from cartlib.support.table import Array, Column, by_name
from cartlib.support.targets import class_codes, target_name
from cartlib.support.trees import Tree
from cartlib.support.wording import counted, format_number
from cartlib.tree import Node, vote
from cartlib.words.nodes import quantity

Rectangle = dict[int, Range]  # For each feature shown, a (low, high] range.
MOST_DOTS = 1500  # More would hide the rectangles and slow a slider down.
MOST_DESCRIBED = 8  # Regions whose corners the alt text gives.
GRID = 100  # Cells each way, for an ensemble.
SIZE = (420, 320)


def shown_features(tree: Tree) -> list[int]:
    """The one or two features to draw: all there are, or else all that the tree splits on."""
    kept = [feature for feature, column in enumerate(tree.columns) if column.levels != ()]
    if len(kept) <= 2:  # A column with no levels at all is one that a pipeline drops.
        return kept
    asked = sorted({node.rule.feature for node in tree.nodes if node.children})
    if len(asked) > 2:
        raise ValueError(
            f"Regions show two features, but this tree splits on "
            f"{[tree.columns[feature].name for feature in asked]}. Fit it on two of them."
        )
    return asked or kept[:1]


def target_words(tree: Tree) -> str:
    return quantity(tree) if tree.meaning else tree.target or "y"


def turning_points(rule: Rule, column: Column) -> list[float]:
    """The values of its feature at which a rule's answer may change."""
    if column.levels is None:
        return [high for _, high in rule.sides]
    return [level + 0.5 for level in range(len(column.levels))]


def cut_up(tree: Tree, node: Node, rule: Rule, whole: Rectangle) -> list[tuple[int, Rectangle]]:
    """Slice a rectangle along a rule's feature, and ask the node where each slice goes."""
    feature, (low, high) = rule.feature, whole[rule.feature]
    cuts = [edge for edge in turning_points(rule, tree.columns[feature]) if low < edge < high]
    slices = [whole | {feature: span} for span in pairwise([low, *cuts, high])]
    # A row at a slice's upper corner belongs to it, and so speaks for it.
    corners = np.full((len(slices), len(tree.columns)), np.nan)
    for shown in whole:
        back = 0 if tree.columns[shown].levels is None else 0.5
        corners[:, shown] = [piece[shown][1] - back for piece in slices]
    assert node.rule is not None
    answers = node.rule.route(corners, np.arange(len(slices)))
    answers[answers == UNKNOWN] = vote([child.weight for child in node.children])
    return list(zip(answers.tolist(), slices, strict=True))


def merged_slices(
    slices: list[tuple[int, Rectangle]], feature: int
) -> Iterator[tuple[int, Rectangle]]:
    """Neighbouring slices that go to the same child, as one."""
    child, run = slices[0]
    for answer, piece in slices[1:]:
        same_band = all(piece[other] == run[other] for other in run if other != feature)
        if answer == child and same_band:
            run = run | {feature: (run[feature][0], piece[feature][1])}
        else:
            yield child, run
            child, run = answer, piece
    yield child, run


def rectangles(tree: Tree, window: Rectangle) -> Iterator[tuple[Node, Rectangle]]:
    """Each leaf with its part of the window. A leaf on categories may have several parts."""
    to_visit = [(tree.root, window)]
    while to_visit:
        node, whole = to_visit.pop()
        if node.is_leaf:
            yield node, whole
            continue
        feature = node.rule.feature
        slices = []
        for answer, piece in cut_up(tree, node, node.rule, whole):
            level = piece[feature][1] - 0.5
            known = tree.columns[feature].has_order or any(level in s for s in node.rule.sides)
            # A category that this node never saw is routed by the other feature, if that can.
            stand_ins = () if known else node.rule.surrogates
            rule = next((each.rule for each in stand_ins if each.rule.feature in whole), None)
            slices += cut_up(tree, node, rule, piece) if rule else [(answer, piece)]
        to_visit += [
            (node.children[child], part) for child, part in merged_slices(slices, feature)
        ]


def grid_cells(
    predict: Callable[[Array], Array], scene: Scene, window: Rectangle
) -> Iterator[tuple[Node, Rectangle]]:
    """An ensemble has no leaves, so it is asked at the middle of each cell of a grid."""
    spans = []
    for column, (low, high) in zip(scene.tree.columns, window.values(), strict=True):
        n_cells = len(column.levels or ()) or (GRID if len(window) == 2 else 4 * GRID)
        spans.append(list(pairwise(np.linspace(low, high, n_cells + 1).tolist())))
    cells = list(product(*spans))
    answers, classes = predict(np.mean(cells, axis=2)).tolist(), scene.tree.classes
    slices = [
        (answer, dict(enumerate(cell))) for answer, cell in zip(answers, cells, strict=True)
    ]
    for answer, part in merged_slices(slices, len(window) - 1):
        value = [k == answer for k in range(len(classes))] if classes else [answer]
        yield Node(tuple(value), 1, 1.0, 0.0), part


def leaf_links(tree: Tree, drawn: Collection[Node]) -> dict[Node, str]:
    """Each node's link, or that of the stub it is folded into if it is not among `drawn`."""
    links: dict[Node, str] = {}
    for number, node in enumerate(tree.nodes):
        if node in drawn or node not in links:
            links[node] = f"node-{number}"
        links |= dict.fromkeys(node.children, links[node])
    return links


def axis_of(column: Column, values: Array, seed: int) -> tuple[Range, Ticks | None, Array]:
    """A feature's range, its ticks, and where along it to draw each row."""
    if column.levels is None:
        return padded(values), None, values
    # Rows of one category would hide each other, so they are spread evenly across its band.
    spread = np.random.default_rng(seed).uniform(-0.3, 0.3, len(values))
    ticks = {float(code): str(level) for code, level in enumerate(column.levels)}
    return (-0.5, len(ticks) - 0.5), ticks, values + spread


def draw_regions(
    tree: Tree, X: Array, y: Array, size: Size, *, title: str = "",
    drawn: Collection[Node] = (), marked: Sequence[Node] = (),
    only: Array | bool = True, predict: Callable[[Array], Array] | None = None, **looks: Any,
) -> Chart:  # fmt: skip
    """The regions over encoded rows. The leaves in `marked` are outlined.

    The axes hold every row, but the mask `only` says which are drawn. An ensemble's `predict`
    takes the place of the tree's leaves.
    """
    scene = Scene(tree, shades=(y.min(), y.max()), **looks)
    if predict and (scene.node_ids or "predictions" in scene.hide):
        raise ValueError(
            "An ensemble's regions are not leaves, so none can be numbered or blank."
        )
    tree = scene.tree
    features = shown_features(tree)
    across = tree.columns[features[0]]
    # With one feature, the target takes the second axis.
    up = Column(target_words(tree), tree.classes), y
    if len(features) == 2:
        up = tree.columns[features[1]], X[:, features[1]]
    x_range, x_ticks, xs = axis_of(across, X[:, features[0]], seed=0)
    y_range, y_ticks, ys = axis_of(*up, seed=1)
    is_steps = tree.classes is None and len(features) == 1
    n_keys = len(tree.classes) if tree.classes else 2  # The lightest shade and the darkest.
    legend_rows = 0 if is_steps or "legend" in scene.hide else min(math.ceil(n_keys / 4), 3)
    chart = Chart(
        size, x_range, y_range, title=title, x_label=across.name, y_label=up[0].name,
        x_ticks=x_ticks, y_ticks=y_ticks, legend_rows=legend_rows,
    )  # fmt: skip

    links = leaf_links(tree, drawn or scene.numbers)
    window = dict(zip(features, (x_range, y_range), strict=False))
    parts = grid_cells(predict, scene, window) if predict else rectangles(tree, window)
    boxes = [(leaf, [*part.values(), y_range][:2]) for leaf, part in parts]
    if "questions" in scene.hide:  # The boundaries are the questions.
        boxes = []
    for leaf, (wide, tall) in boxes:
        fill = tint(scene.colour(leaf), 0.45 if is_steps else 1)
        has_outline = not (is_steps or predict) or "predictions" in scene.hide
        # A stroke of its own colour hides the seam between two boxes.
        stroke = MUTED if has_outline else fill
        chart.box(wide, tall, fill, link=links.get(leaf), stroke=stroke, stroke_width=0.5)
        if len(boxes) <= MOST_DESCRIBED and "predictions" not in scene.hide:
            corners = " – ".join(map(chart.place, wide, tall))
            chart.note(say("predict {prediction}", prediction=scene.prediction(leaf)), corners)
    regions = counted(len(boxes), "decision region")
    chart.notes.insert(0, say("the predictions of an ensemble") if predict else regions)
    draw_rows(chart, scene, np.where(only, xs, np.nan), ys, y, is_steps)
    if is_steps and "predictions" not in scene.hide:
        steps = sorted((wide, leaf.value[0]) for leaf, (wide, _) in boxes)
        heights = [height for _, height in steps for _ in range(2)]
        chart.line([x for wide, _ in steps for x in wide], heights, INK)
    for leaf, (wide, tall) in boxes:
        if leaf in marked:
            chart.box(wide, tall, None, stroke=ACCENT, stroke_width=2)
        if scene.node_ids:
            middle, down = chart.point(sum(wide) / 2, sum(tall) / 2)
            number = str(scene.numbers[leaf])
            half = 3 + 3.5 * len(number)
            chart.add(Box(middle - half, down - 7, 2 * half, 14, 4, fill=PAPER, stroke=MUTED))
            chart.add(Text(middle, down, number, 10))
    return chart


def draw_rows(
    chart: Chart, scene: Scene, xs: Array, ys: Array, y: Array, is_steps: bool
) -> None:
    """The rows, in the tree's colours. A row with a missing value has no place to be drawn."""
    tree, scale = scene.tree, (*scene.shades, scene.colours[0])
    rows = np.flatnonzero(np.isfinite(xs) & np.isfinite(ys))
    rows = np.random.default_rng(0).permutation(rows)[:MOST_DOTS]
    area = (chart.right - chart.left) * (chart.bottom - chart.top)
    size = float(np.clip(0.42 * np.sqrt(area / max(len(rows), 1)), 3.5, 8))
    if is_steps:
        chart.dots(xs[rows], ys[rows], scene.colours[0], size=size)
    elif tree.classes is None:
        shades = np.array([palette.value_colour(value, *scale) for value in y[rows]])
        for shade in np.unique(shades).tolist():
            alike = rows[shades == shade]
            points = chart.points(xs[alike], ys[alike])
            chart.add(Dots(points, size=size, fill=shade, stroke=INK, stroke_width=0.4))
        chart.notes.append(counted(len(rows), "point"))
        for value in (y.min(), y.max()) if chart.legend_rows else ():
            swatch = Box(-5, -5, 10, 10, fill=palette.value_colour(value, *scale), stroke=INK)
            chart.key(f"{target_words(tree)} {format_number(float(value))}", swatch)
    for code, label in enumerate(tree.classes or ()):
        alike = rows[y[rows] == code]
        look: dict[str, Any] = {"marker": palette.class_marker(code), "size": size}
        name = label if isinstance(label, str) else say("class {label}", label=label)
        look["label"] = name if chart.legend_rows else None
        chart.dots(xs[alike], ys[alike], scene.colours[code], **look)


def regions_of(model: Any, X: Any, y: Any) -> Callable[..., Chart]:
    """`draw_regions` for this model as it is now: refitting it later changes no picture."""
    ours = ensemble_of(model)
    is_sklearns = type(model).__module__.startswith("sklearn.ensemble")
    if not ours and not is_sklearns:
        tree = tree_of(model)
        return partial(draw_regions, tree, *encode_held_out(X, y, tree.columns, tree.classes))
    model = copy(ours or model)
    if ours:
        columns, classes = ours.trees[0].columns, ours.classes
    else:
        model.predict(X[:1])  # Its own error says so if it is unfitted, or has other columns.
        columns = describe_columns(as_2d(X))
        classes = by_name(model.classes_) if hasattr(model, "classes_") else None
    if len(columns) > 2:
        raise ValueError(
            f"Regions show two features, not {len(columns)}. Fit it on two of them."
        )

    def predict(points: Array) -> Array:
        grid = pd.DataFrame(points, columns=[column.name for column in columns])
        for column in columns:
            if column.levels:
                grid[column.name] = [column.levels[round(code)] for code in grid[column.name]]
        has_names = hasattr(model, "feature_names_in_")
        answers = model.predict(grid if has_names else grid.to_numpy())
        return class_codes(answers, classes) if classes else np.asarray(answers)

    names = Tree(Node((0.0,), 1, 1.0, 0.0), columns, classes, target=target_name(y))
    rows = encode_held_out(X, y, columns, classes)
    return partial(draw_regions, names, *rows, predict=predict)


def regions_chart(model: Any, X: Any, y: Any, *, size: Size = SIZE, **options: Any) -> Chart:
    """A tree's or an ensemble's regions under these rows, as a chart to draw on further."""
    return regions_of(model, X, y)(size, **options)


def regions_picture(model: Any, X: Any, y: Any, **options: Any) -> Picture:
    return regions_chart(model, X, y, **options).picture()


def plot_regions(
    model: Any, X: Any, y: Any, ax: Axes | None = None, **options: Unpack[Looks]
) -> Axes:
    """Draw the decision regions: each leaf's exact rectangle, under the rows.

    The tree may split on one feature or two. One feature and a number to predict give a step
    function. `hide`, `colors`, `class_names`, `node_ids`, `legend` and `language` are as in
    `plot_tree`: hiding "predictions" leaves the boundaries, and "questions" only the rows.

    A forest or a boosted model, ours or scikit-learn's, is drawn by predicting on a grid.

    >>> from matplotlib.figure import Figure
    >>> from cartlib import CARTClassifier, load_dataset
    >>> X, y = load_dataset("moons")
    >>> ax = plot_regions(CARTClassifier(max_depth=3).fit(X, y), X, y, Figure().subplots())
    """
    check_options(options, Looks)
    chart = regions_of(model, X, y)

    def draw(size: Size) -> Picture:
        return chart(size, **options).picture()

    with speaking(options.pop("language", None)):
        return paint(draw(SIZE), ax, draw)
