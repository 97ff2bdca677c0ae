"""Charts of a tree's error against its size."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cartlib.pictures.chart import Chart, Ticks, legend_width, padded
from cartlib.pictures.paint_matplotlib import paint
from cartlib.pictures.palette import ACCENT, FAINT, GREY, INK, MUTED
from cartlib.pictures.picture import Picture
from cartlib.pictures.shapes import Line, Size
from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.support.wording import counted, format_number

MOST_ERROR_BARS = 40  # More would merge into a smear, so they become a band.


def error_chart(
    size: Size, curves: Mapping[str, Any], here: int | None = None, *, x_label: str,
    percent: bool = True, top: float | None = None, x_ticks: Ticks | None = None,
    title: str = "",
) -> Chart:  # fmt: skip
    """A training curve, then any held-out one, over steps 0, 1, 2... Step `here` is marked.

    With `percent` the errors are shares of the rows, and `top` is too. Without, they are MSEs.
    """
    scale = 100 if percent else 1
    errors = scale * np.array(list(curves.values()), dtype=float)
    top = scale * top if top else ceiling(errors.max(axis=0))

    def key(name: str, error: float) -> str:
        return f"{name} {error:.1f}%" if percent else f"{name} {format_number(error)}"

    named = list(zip(curves, errors, strict=True))
    longest = [max((key(name, error) for error in curve), key=len) for name, curve in named]
    chart = Chart(
        size, padded(range(errors.shape[1])), (0, top), title=title, x_label=x_label,
        y_label=say("error (%)") if percent else say("MSE"), x_ticks=x_ticks, grid=True,
        legend_rows=1 if legend_width(longest) <= size[0] else 2,
    )  # fmt: skip
    if here is not None:
        chart.add(Line(chart.points((here, here), (0, top)), stroke=ACCENT, stroke_width=1.5))
    for (name, curve), colour in zip(named, (GREY, INK), strict=False):
        chart.line(
            *under(top, curve), colour, label=name if here is None else key(name, curve[here])
        )
        if here is not None:
            marker = "o" if curve[here] <= top else "^"  # An arrowhead for "off the chart".
            chart.dots([here], [min(curve[here], top)], colour, marker=marker, size=7)
    return chart


def ceiling(errors: Array) -> float:
    """The top of the error axis. A lone root, at one end, would flatten all the rest."""
    if len(errors) > 4:
        errors = errors[1:] if errors[0] > errors[-1] else errors[:-1]
    return float(errors.max()) * 1.15 or 1


def under(top: float, errors: Array) -> tuple[Array, Array]:
    """The curve's x and y, with an end that is above the top drawn only as far as the top."""
    xs = np.arange(len(errors), dtype=float)
    for end, inner in (0, 1), (-1, -2):
        if errors[end] > top and len(errors) > 1:
            xs[end] = np.interp(top, errors[[inner, end]], xs[[inner, end]])
    return xs, np.minimum(errors, top)


def error_bars(chart: Chart, xs: Array, ys: Array, errors: Array, colour: str) -> None:
    """A capped stroke from y - error to y + error at each x."""
    for x, y, error in zip(xs, ys, errors, strict=True):
        (at, low), (_, high) = chart.points((x, x), (y - error, y + error))
        caps = [(at + dx, end) for end in (low, high) for dx in (0, -2.5, 2.5, 0)]
        chart.add(Line(tuple(caps), stroke=colour))


def scores_chart(
    size: Size, table: Any, alpha_min: float, alpha_1se: float, here: int | None = None,
    title: str = "",
) -> Chart:  # fmt: skip
    """Each subtree's cross-validated error and standard error, with both choices marked.

    `table` holds rows of `PruningScores.table`. The subtree with `here` leaves is lit.
    """
    leaves, error, spread = table[["n_leaves", "cv_error", "standard_error"]].to_numpy().T
    across = np.log(leaves)
    best, simplest = (table["alpha"].to_numpy() == alpha for alpha in (alpha_min, alpha_1se))
    ticks = (1, 2, 3, 4, 5, 7, *(n * 10**power for power in range(1, 6) for n in (1, 2, 5)))
    chart = Chart(
        size, padded(across), padded([error - spread, error + spread]), title=title,
        x_label=say("leaves"), y_label=say("cross-validated error"),
        x_ticks={np.log(n): str(n) for n in ticks}, legend_rows=1 if size[0] > 480 else 3,
    )  # fmt: skip
    if len(table) <= MOST_ERROR_BARS:
        error_bars(chart, across, error, spread, GREY)
        chart.dots(across, error, INK, size=5)
    else:
        band = chart.points(across, error + spread) + chart.points(across, error - spread)[::-1]
        chart.add(Line(band, fill=FAINT))
    chart.hline((error + spread)[best][0], MUTED, dashed=True, label=say("least error + 1 SE"))
    chart.line(across, error, INK, width=1.2)
    # The two choices are often the same tree, so the ring fits inside the square.
    for name, row, marker, width, colour in (
        (say("least error"), best, "s", 18, MUTED),
        (say("1-SE rule"), simplest, "o", 11, ACCENT),
    ):
        count = counted(int(leaves[row][0]), "leaf", "leaves")
        label = say("{name}: {value}", name=name, value=count)
        chart.dots(
            across[row], error[row], marker=marker, size=width, label=label,
            fill=None, stroke=colour, stroke_width=1.8,
        )  # fmt: skip
    lit = leaves == here
    error_bars(chart, across[lit], error[lit], spread[lit], ACCENT)
    chart.dots(across[lit], error[lit], ACCENT, size=8)
    return chart


def plot_scores(table: Any, alpha_min: float, alpha_1se: float, ax: Axes | None = None) -> Axes:
    def draw(size: Size) -> Picture:
        return scores_chart(size, table, alpha_min, alpha_1se).picture()

    return paint(draw((540, 280)), ax, draw)
