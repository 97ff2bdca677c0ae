"""Lesson 12: sorted categories, and the splits that keep their order."""

import numpy as np
import pandas as pd

from cartlib.by_hand import mse
from cartlib.pictures.chart import Chart, bar_chart
from cartlib.pictures.palette import ACCENT, COLOURS, GREY, INK, tint
from cartlib.pictures.picture import Picture, beside
from cartlib.support.language import say
from cartlib.topics.categorical import all_subsets, subset_score
from cartlib.widgets.slider import Control, Slider


def share_removed(x: pd.Series, y: pd.Series, subset: list) -> float:
    """The share of the squared error that splitting off these categories removes."""
    return 1 - subset_score(x, y, subset, mse) / mse(list(y))


def means_panel(means: pd.Series, n_left: int) -> Picture:
    """One bar per category, from the top down. The first `n_left` of them go left."""
    bars = [
        (name, mean, f"{mean:.0f}", tint(COLOURS[place >= n_left], 0.7))
        for place, (name, mean) in enumerate(means.items())
    ]
    title = say("Left: the first {n}. Right: the other {m}", n=n_left, m=len(means) - n_left)
    x_label = say("mean {target}", target=means.name)
    chart = bar_chart((350, 280), (0, means.max() * 1.18), bars, title=title, x_label=x_label)
    chart.hline(n_left - 0.5, dashed=True)
    chart.notes.pop()  # The title says where the line is.
    return chart.picture()


def ranking_panel(every: list[float], in_order: list[float], now: float) -> Picture:
    """What every split removes, from best to worst, with those that keep the order marked."""
    rank = {share: 1 + sum(other > share for other in every) for share in every}
    words = {"share": f"{now:.0%}", "rank": rank[now], "n": len(every)}
    chart = Chart(
        (300, 280),
        (-0.5, len(every) + 1),
        (-4, 104),
        title=say("Removes {share}: number {rank} of {n}", **words),
        x_label=say("every split, from best to worst"),
        y_label=say("squared error removed (%)"),
        x_ticks=np.linspace(1, len(every), 4).round(),
        legend_rows=1,
        grid=True,
    )
    for shares, colour, marker, size, label in (
        (every, GREY, "o", 5, say("all splits")),
        (in_order, INK, "D", 7, say("sorted splits")),
        ([now], ACCENT, "o", 12, say("this split")),
    ):
        ranks, heights = [rank[share] for share in shares], 100 * np.array(shares)
        chart.dots(ranks, heights, colour, marker=marker, size=size, label=label)
    return chart.picture()


def categories_slider(x: pd.Series, y: pd.Series) -> Slider:
    """Sort a few categories, by name or by their mean of y, and move a split along them."""
    means = y.groupby(x).mean()
    every = [share_removed(x, y, subset) for subset in all_subsets(list(means.index))]

    def draw(n_left: int, by_mean: bool) -> Picture:
        line = means.sort_values() if by_mean else means
        in_order = [share_removed(x, y, list(line.index[:n])) for n in range(1, len(line))]
        ranking = ranking_panel(every, in_order, in_order[n_left - 1])
        return beside(means_panel(line, n_left), ranking, gap=10)

    orders = {say("by mean"): True, say("by name"): False}
    return Slider(
        draw,
        Control("n_left", say("categories on the left"), range(1, len(means))),
        Control("by_mean", say("sort"), orders, kind="choice"),
        name="sorted-categories",
    )
