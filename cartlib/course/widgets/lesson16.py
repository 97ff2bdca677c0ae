"""Lesson 16: bars of importance, and a tree for each resample."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from cartlib.pictures.chart import Chart
from cartlib.pictures.palette import COLOURS, GREY
from cartlib.pictures.picture import Picture, beside, titled
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.language import say
from cartlib.widgets.slider import Control, Slider

N_RESAMPLES = 20


def bars_panel(
    title: str, names: Sequence[str], scores: Any, size: tuple[float, float], colour: str,
    most: float,
) -> Picture:  # fmt: skip
    """One labelled bar for each feature, from the top down, on an axis that reaches `most`."""
    chart = Chart(
        size, (1.1 * min(0, *scores), 1.2 * most), (len(names) - 0.4, -0.6), title=title,
        y_ticks=dict(enumerate(names)),
    )  # fmt: skip
    chart.bars(range(len(names)), scores, colour, width=0.62, sideways=True)
    chart.vline(0, GREY, width=1)
    places = 2 if most < 20 else 0
    for place, score in enumerate(scores):
        words = f"{score:z.{places}f}".replace("-", "−")
        chart.text(max(score, 0), place, words, dx=4, anchor="start", size=10)
        chart.notes[place:] = [say("{name}: {value}", name=names[place], value=words)]
    return chart.picture()


def importance_bars(
    names: Sequence[str], measures: Mapping[str, Any], most: float | None = None
) -> Picture:
    """A panel of bars for each named measure of the same features. `most` fixes their scale."""
    size = min(420, 660 / len(measures)), 50 + 24 * len(names)
    panels = [
        bars_panel(title, list(names), scores, size, colour, most or max(scores) or 1)
        for (title, scores), colour in zip(measures.items(), COLOURS, strict=False)
    ]
    return beside(*panels)


def resample_button(model: Any, X: pd.DataFrame, y: pd.Series) -> Slider:
    """Refit a model on one bootstrap sample after another. Number 0 is the table itself."""

    @cache
    def draw(number: int) -> Picture:
        rows = np.arange(len(y))
        if number:
            rows = np.random.default_rng(number).integers(0, len(y), len(y))
        fitted = clone(model).fit(X.iloc[rows], y.iloc[rows])
        words = say("{n} rows, {m} of them different", n=len(rows), m=len(set(rows)))
        shares = fitted.feature_importances_
        bars = bars_panel(say("Importance"), list(X), shares, (190, 300), COLOURS[0], most=1)
        return beside(titled(tree_picture(fitted, size=(470, 278)), words), bars)

    labels = [say("resample {n}", n=n) for n in range(1, N_RESAMPLES + 1)]
    options = {label: n for n, label in enumerate([say("original"), *labels])}
    button = Control("number", say("Resample"), options, kind="button")
    return Slider(draw, button, name="resample")
