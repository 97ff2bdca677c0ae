"""The small plot inside an internal node: its feature's values there, and the split."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from cartlib.pictures.fonts import shortened, text_width
from cartlib.pictures.palette import GREY, INK, MUTED, PAPER
from cartlib.pictures.picture import Picture, beside
from cartlib.pictures.scene import Scene
from cartlib.pictures.shapes import SMALL, Box, Dots, Line, Shape, Size, Text
from cartlib.support.table import Array
from cartlib.support.wording import format_number, format_threshold
from cartlib.tree import Node
from cartlib.words.questions import level_numbers, rule_of

BINS = 20
MOST_DOTS = 300


def distribution(scene: Scene, node: Node, size: Size) -> Picture | None:
    """Stacked bars for classes, a scatter for numbers; None if no row here has a value."""
    if scene.data is None or node not in scene.rows:
        return None
    rule, (X, y), rows = rule_of(node), scene.data, scene.rows[node]
    column = scene.tree.columns[rule.feature]
    values, y = X[rows, rule.feature], y[rows]
    children = [child for child, _ in scene.branches(node)]
    if column.levels is None:
        cuts = [high for _, high in rule.sides[:-1]]
    else:
        # Categories are lined up as their branches are, so that one line parts them.
        side_of = dict(zip(node.children, rule.sides, strict=True))
        sides = [level_numbers(column, side_of[child]) for child in children]
        order = [level for side in sides for level in side]
        ranks = {level: rank for rank, level in enumerate(order)}
        values = np.array([ranks.get(value, np.nan) for value in values.tolist()])
        cuts = [end - 0.5 for end in accumulate(map(len, sides[:-1]))]
    values, y = values[~np.isnan(values)], y[~np.isnan(values)]
    if not len(values) or np.isinf(cuts).any():
        return None

    if column.levels is None:
        edges = bin_edges(values, cuts[0])
        ends = [format_number(float(end), 3) for end in (values.min(), values.max())]
        size = max(size[0], text_width("  ".join(ends), SMALL)), size[1]
    else:
        edges = np.linspace(-0.5, len(order) - 0.5, min(len(order), 2 * BINS) + 1)
        named = 3.01 + max(text_width(str(column.levels[n]), SMALL) for n in order)
        size = max(size[0], min(len(order) * named, 1.25 * size[0])), size[1]
    width, height = size

    def across(value: Array | float) -> Array:
        return np.asarray(np.interp(value, edges[[0, -1]], [0, width]))

    marks = across(np.array(cuts)).tolist() if len(cuts) < BINS else []
    if scene.tree.classes is None:
        shapes = target_scatter(scene, children, across(values), y, [0, *marks, width], height)
    else:
        shapes = stacked_bars(values, y, edges, scene.colours, size)
    shapes.append(Line(((0, height), (width, height)), stroke=GREY, stroke_width=0.7))
    shapes += [Line(((x, 1), (x, height + 2)), stroke=INK, stroke_width=1.3) for x in marks]
    under = height + 2 + SMALL * 0.6
    if column.levels is None:
        shapes.append(Text(0, under, ends[0], SMALL, MUTED, "start"))
        shapes.append(Text(width, under, ends[1], SMALL, MUTED, "end"))
        label = format_threshold(cuts[0], rule.margin)
        low, high, own = (text_width(f"{words} ", SMALL) for words in (*ends, label))
        if low + own / 2 < marks[0] < width - high - own / 2:
            shapes.append(Text(marks[0], under, label, SMALL))
    elif (room := width / len(order) - 3) >= 2.4 * SMALL:
        for rank, level in enumerate(order):
            name = shortened(str(column.levels[level]), room, SMALL)
            shapes.append(Text(float(across(rank)), under, name, SMALL, MUTED))
    else:
        under = height
    plot = Picture(width, under + SMALL * 0.6, tuple(shapes))
    if scene.tree.classes is None:
        return beside(target_axis(scene.data[1], height), plot, gap=4)
    return plot


def target_axis(y: Array, height: float) -> Picture:
    low, high = (format_number(float(end), 3) for end in (y.min(), y.max()))
    width = max(text_width(end, SMALL) for end in (low, high))
    top = Text(width, 0.6 * SMALL, high, SMALL, MUTED, "end")
    return Picture(width, height, (top, replace(top, y=height - 0.6 * SMALL, text=low)))


def targets_in_leaf(scene: Scene, leaf: Node, size: Size) -> Picture | None:
    """The targets that a leaf's mean stands for, spread sideways to be seen."""
    if scene.data is None or leaf not in scene.rows:
        return None
    (width, height), y = size, scene.data[1][scene.rows[leaf]]
    xs = width * np.random.default_rng(0).uniform(0.2, 0.8, len(y))
    dots = target_scatter(scene, [leaf], xs, y, [0, width], height)
    return Picture(width, height + 2, (Box(0, 0, width, height, 2, fill=PAPER), *dots))


def bin_edges(values: Array, cut: float) -> Array:
    """Equal bins with an edge at the threshold, so that no bar holds rows from both sides."""
    low, high = min(values.min(), cut), max(values.max(), cut)
    step = max(high / BINS - low / BINS, 4 * abs(np.spacing(cut)), 1e-300)
    # Values in tenths would fill bins of 0.15 unevenly, and show a comb that is not there.
    if len(gaps := np.diff(np.unique(values))) and gaps.min() > step / 4:
        step = gaps.min() * np.ceil(step / gaps.min() - 1e-6) if gaps.min() < 2 * step else step
    before, after = cut / step - low / step, high / step - cut / step
    return cut + step * np.arange(-np.floor(before) - 1, max(np.ceil(after), 1) + 1)


def stacked_bars(
    values: Array, y: Array, edges: Array, colours: Sequence[str], size: Size
) -> list[Shape]:
    n_bins, (width, height) = len(edges) - 1, size
    bins = np.searchsorted(edges[1:-1], values)  # A value on an edge goes left, as rows do.
    counts = np.zeros((n_bins, len(colours)))
    np.add.at(counts, (bins[y >= 0], y[y >= 0]), 1)
    heights = counts * (height - 3) / max(counts.sum(axis=1).max(), 1)
    tops, step = height - heights.cumsum(axis=1), width / n_bins
    return [
        Box((n + 0.08) * step, tops[n, k], 0.84 * step, heights[n, k], fill=colours[k])
        for n, k in np.argwhere(counts).tolist()
    ]


def target_scatter(
    scene: Scene, sides: Sequence[Node], xs: Array, y: Array, bounds: list[float], height: float
) -> list[Shape]:
    """Targets against the feature, on one scale for the whole tree, with each side's mean."""
    assert scene.data is not None
    scale = [scene.data[1].min(), scene.data[1].max()], [height - 3, 3]
    some = np.random.default_rng(0).permutation(len(xs))[:MOST_DOTS]
    points = zip(xs[some].tolist(), np.interp(y[some], *scale).tolist(), strict=True)
    size, opacity = (4.0, 0.8) if len(some) < 40 else (2.6, 0.45)
    colour = scene.colours[0]
    shapes: list[Shape] = [Dots(tuple(points), size=size, fill=colour, opacity=opacity)]
    if len(bounds) == len(sides) + 1:
        for child, left, right in zip(sides, bounds, bounds[1:], strict=False):
            mean = float(np.interp(child.value[0], *scale))
            shapes.append(Line(((left, mean), (right, mean)), stroke=INK, stroke_width=1.6))
    return shapes
