"""Lesson 15: a rare class, and what its weight does to decision regions and errors."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from cartlib.pictures.chart import Chart
from cartlib.pictures.palette import COLOURS, FAINT, GREY, class_colour, class_marker
from cartlib.pictures.picture import Picture, beside
from cartlib.pictures.regions import regions_chart
from cartlib.support.language import say
from cartlib.widgets.slider import Control, Slider

Rows = tuple[pd.DataFrame, pd.Series]
MOST_DOTS = 1000
BAR_COLOURS = COLOURS[0], COLOURS[2], GREY


def make_machines(n_rows: int, seed: int) -> Rows:
    """Made-up machines. One in twenty is faulty, and tends to run hotter and shake more."""
    rng = np.random.default_rng(seed)
    faulty = np.arange(n_rows) < n_rows // 20
    temperature = rng.normal(60, 8, n_rows) + 11 * faulty
    vibration = rng.normal(4, 1, n_rows) + 1.4 * faulty
    X = pd.DataFrame(
        {say("temperature"): temperature.round(1), say("vibration"): vibration.round(2)}
    )
    return X, pd.Series(np.where(faulty, say("faulty"), say("good")), name=say("state"))


def scores_panel(truth: pd.Series, said: Any, rare: Any) -> Picture:
    """Recall, precision and accuracy as bars, each with the counts that it comes from."""
    is_rare, alarm = (truth == rare).to_numpy(), said == rare
    caught = (is_rare & alarm).sum()
    scores = [
        (say("recall"), caught, is_rare.sum(), "{n} of {total} {rare} rows caught"),
        (say("precision"), caught, alarm.sum(), "{n} of {total} alarms are real"),
        (say("accuracy"), (truth == said).sum(), len(truth), "{n} of {total} rows right"),
    ]
    title, ticks = say("On the validation set"), {0: "0", 0.5: "50%", 1: "100%"}
    chart = Chart((250, 320), (0, 1.04), (2.5, -0.7), title=title, x_ticks=ticks, y_ticks=[])
    for place, (name, count, out_of, phrase) in enumerate(scores):
        share = count / out_of if out_of else 0
        heading = f"{name} {share:.0%}" if out_of else say("{name}: none to measure", name=name)
        counts = say(phrase, n=f"{count:,}", total=f"{out_of:,}", rare=rare)
        chart.box((0, 1), (place - 0.12, place + 0.12), FAINT)
        chart.box((0, share), (place - 0.12, place + 0.12), BAR_COLOURS[place])
        chart.text(0, place, heading, dx=5, dy=-21, anchor="start", bold=True, size=12)
        chart.text(0, place, counts, dx=5, dy=20, anchor="start")
        chart.notes[place:] = [say("{name}: {value}", name=heading, value=counts)]
    return chart.picture()


def regions_panel(fitted: Any, train: Rows, rare: Any, title: str) -> Picture:
    """The regions under an even sample of the rows, with the rare ones drawn on top."""
    step = math.ceil(len(train[1]) / MOST_DOTS)
    X, y = train[0][::step], train[1][::step]
    chart = regions_chart(fitted, X, y, size=(400, 320), title=title)
    place = fitted.classes_.tolist().index(rare)
    xs, ys = X[y == rare].to_numpy().T
    chart.dots(xs, ys, class_colour(place), marker=class_marker(place))
    return chart.picture()


def weight_slider(
    model: Any, train: Rows, validation: Rows, rare: Any, weights: Sequence[float]
) -> Slider:
    """Refit a classifier on two numeric features, with each weight on its rare class."""

    @cache
    def draw(weight: float) -> Picture:
        fitted = clone(model).set_params(class_weight={rare: weight}).fit(*train)
        title = say("Each {rare} row has weight {weight}", rare=rare, weight=f"{weight:g}")
        return beside(
            regions_panel(fitted, train, rare, title),
            scores_panel(validation[1], fitted.predict(validation[0]), rare),
            gap=10,
        )

    label = say("weight of {rare}", rare=rare)
    return Slider(draw, Control("weight", label, weights), name="class-weight")
