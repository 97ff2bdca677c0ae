"""Lesson 17: a level's rows side by side, bins on a skewed feature, and timings."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from cartlib.course.widgets.blackboard import caption
from cartlib.course.widgets.lesson07 import time_taken
from cartlib.general.grow import Limits
from cartlib.models.cart import grow_cart
from cartlib.pictures.chart import Chart, bar_chart
from cartlib.pictures.palette import ACCENT, GREY, MUTED, class_colour, class_marker, tint
from cartlib.pictures.picture import Picture, above, beside
from cartlib.pictures.shapes import Box, Line, Shape, Text
from cartlib.support.language import say
from cartlib.support.rows import make_table
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree, descend
from cartlib.tree import Node
from cartlib.widgets.slider import Control, Slider

WIDTH = 660
MOST_DOTS = 60  # Any more would run together.
CELL, NODE_GAP, MARGIN = 56, 22, 104  # A row's box, the space between nodes, the line labels.


def node_levels(tree: Tree) -> list[list[Node]]:
    """The nodes of each depth as the fast grower lines them up: left children first."""
    levels = [[tree.root]]
    while parents := [node for node in levels[-1] if node.children]:
        levels.append([node.children[side] for side in (0, 1) for node in parents])
    return levels


def run_boxes(table: Table, node: Node, rows: Array, x: float) -> list[Shape]:
    """One node's run in every feature's list, with its threshold marked."""
    rule, middle = node.rule, x + CELL * len(rows) / 2
    asks = (
        f"{table.columns[rule.feature].name} ≤ {rule.sides[0][1]:g}" if rule else say("a leaf")
    )
    shapes: list[Shape] = [Text(middle, 16, asks, 14, ACCENT if rule else MUTED, bold=True)]
    for j, values in enumerate(table.X.T):
        top = 36 + 68 * j
        for place, row in enumerate(rows[values[rows].argsort()]):
            left, fill = x + CELL * place, tint(class_colour(table.y[row]), 0.3)
            shapes += [
                Box(left + 2, top, CELL - 4, 56, 4, fill=fill),
                Text(left + CELL / 2, top + 11, f"{say('row')} {row}", 10, MUTED),
                Text(left + CELL / 2, top + 28, f"{values[row]:g}", 15, bold=True),
                Text(left + CELL / 2, top + 46, f"y = {table.y[row]}", 11),
            ]
        if rule and rule.feature == j:
            at = x + CELL * np.count_nonzero(rule.route(table.X, rows) == 0)
            shapes.append(Line(((at, top - 4), (at, top + 60)), stroke=ACCENT, stroke_width=3))
    return shapes


def runs_slider(X: Any, y: Any) -> Slider:
    """Each feature's sorted list of rows, depth by depth, for a table of about eight rows."""
    table = make_table(X, y, "gini")
    tree = grow_cart(table, Limits())
    levels, rows_of = node_levels(tree), dict(descend(tree.root, table.X))

    def draw(depth: int) -> Picture:
        shapes: list[Shape] = []
        for j, column in enumerate(table.columns):
            label = say("sorted by {feature}", feature=column.name)
            shapes.append(Text(MARGIN - 12, 64 + 68 * j, label, 13, anchor="end"))
        x = MARGIN
        for node in levels[depth]:
            shapes += run_boxes(table, node, rows_of[node], x)
            x += CELL * node.n_rows + NODE_GAP
        runs = say("; ").join(str(rows_of[node].tolist()) for node in levels[depth])
        words = say(
            "One run for each node at depth {depth}, sorted by each feature. Rows: {runs}.",
            depth=depth,
            runs=runs,
        )
        return Picture(WIDTH, 36 + 68 * len(table.columns), tuple(shapes), words)

    control = Control("depth", say("depth"), range(len(levels)), start=1)
    return Slider(draw, control, name="runs")


def bins_panel(table: Table, edges: Array, title: str) -> Picture:
    """Rows as dots in order of size, over stripes that show which rows share a bin."""
    order = table.X[:, 0].argsort()
    values, y = table.X[order, 0], table.y[order]
    codes, classes = edges.searchsorted(values), table.classes or ()
    lowest, highest = np.log10(values[[0, -1]])
    chart = Chart(
        (WIDTH / 2 - 8, 270), (0, len(y)), (lowest - 0.1, highest + 0.1),
        title=title, x_label=say("rows, from the smallest value to the largest"),
        y_label=table.columns[0].name, y_ticks={power: f"{10**power:,}" for power in range(7)},
        legend_rows=1,
    )  # fmt: skip
    widest = np.bincount(codes).max()
    chart.notes.append(say("stripes for the bins, the widest with {n} rows", n=widest))
    bounds = [*np.unique(codes, return_index=True)[1], len(y)]
    for stripe, rows in enumerate(pairwise(bounds)):
        chart.box(rows, chart.y_range, tint(GREY, 0.15 if stripe % 2 else 0.45))
    shown = np.linspace(0, len(y) - 1, MOST_DOTS).astype(int)
    for position, label in enumerate(classes):
        places, marker = shown[y[shown] == position], class_marker(position)
        heights = np.log10(values[places])
        chart.dots(places, heights, class_colour(position), marker=marker, label=str(label))
    return chart.picture()


def bins_slider(X: Any, y: Any, kinds: Mapping[str, Callable], accuracy: Callable) -> Slider:
    """Each kind of bin on one positive feature, with the `accuracy` that its edges allow."""
    table = make_table(X, y, "gini")
    ordered = np.sort(table.X[:, 0])

    def scored(name: str, edges: Array | None) -> str:
        score = f"{accuracy(edges):.3f}"
        return say("{bins}: test accuracy {accuracy}", bins=name, accuracy=score)

    def draw(n_bins: int) -> Picture:
        found = {name: make_edges(ordered, n_bins) for name, make_edges in kinds.items()}
        panels = [
            bins_panel(table, edges, scored(name, edges)) for name, edges in found.items()
        ]
        return above(beside(*panels, gap=10), caption(scored(say("no bins"), None)))

    options = [2**power for power in range(1, 9)]
    control = Control("n_bins", say("number of bins"), options, start=16)
    return Slider(draw, control, name="bins")


def time_bars(runners: Mapping[str, Callable[[], Any]]) -> Picture:
    """A bar for the time that each of these takes."""
    seconds = {name: time_taken(work) for name, work in runners.items()}
    bars = [
        (name, taken, say("{seconds} s", seconds=f"{taken:.2g}"), class_colour(0))
        for name, taken in seconds.items()
    ]
    size, span = (WIDTH, 50 + 34 * len(bars)), (0, 1.15 * max(seconds.values()))
    return bar_chart(size, span, bars, x_label=say("seconds (shorter is better)")).picture()
