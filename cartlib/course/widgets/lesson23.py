"""Lesson 23: boosted log-odds, round by round, beside the probabilities that they give."""

import numpy as np

from cartlib.course.widgets.lesson19 import PANEL
from cartlib.models.ensembles import Ensemble
from cartlib.pictures.chart import Chart, padded
from cartlib.pictures.palette import ACCENT, GREY, class_colour, class_marker
from cartlib.pictures.picture import Picture, beside
from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.topics.losses import probability
from cartlib.widgets.slider import Control, Slider


def probability_slider(model: Ensemble, X: Array, y: Array) -> Slider:
    """For one feature, and the classes 0 and 1. A grey line is a row's residual."""
    xs, span = X[:, 0], padded(X[:, 0], 0.1)
    across = np.linspace(*span, 400)
    reach = padded([0, *model.scores(X), *model.first(1).scores(X)], 0.1)

    def draw(n: int) -> Picture:
        so_far, title = model.first(n), say("log-odds after round {n}", n=n)
        scores = so_far.scores(across[:, None])
        left = Chart(PANEL, span, reach, title=title, x_label="x", y_label="f")
        left.hline(0, GREY, width=1)
        left.line(across, scores, ACCENT)
        title = say("probability: log loss {loss:.3f}", loss=so_far.errors[-1])
        right = Chart(PANEL, span, padded([0, 1]), title=title, x_label="x", y_label="p")
        right.line(across, probability(scores), ACCENT)
        for x, label, p in zip(xs, y, probability(so_far.scores(X)), strict=True):
            right.line((x, x), (p, label), GREY)
            right.dots([x], [label], class_colour(label), marker=class_marker(label), size=9)
        return beside(left.picture(), right.picture(), gap=10)

    rounds = range(1, len(model.trees) + 1)
    return Slider(draw, Control("n", say("boosting round"), rounds), name="probabilities")
