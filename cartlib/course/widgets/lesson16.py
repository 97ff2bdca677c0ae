"""Lesson 16: bars of importance, and a tree for each resample."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from cartlib.pictures.chart import bar_chart
from cartlib.pictures.palette import COLOURS
from cartlib.pictures.picture import Picture, beside, titled
from cartlib.pictures.shapes import Size
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.language import say
from cartlib.widgets.slider import Control, Slider

N_RESAMPLES = 20


def bars_panel(
    title: str, names: Sequence[str], scores: Any, size: Size, colour: str, most: float
) -> Picture:
    """One labelled bar for each feature, from the top down, on an axis that reaches `most`."""
    places = 2 if most < 20 else 0
    bars = [
        (name, score, f"{score:z.{places}f}".replace("-", "−"), colour)
        for name, score in zip(names, scores, strict=True)
    ]
    return bar_chart(size, (1.1 * min(0, *scores), 1.2 * most), bars, title=title).picture()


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
