"""Lesson 20: AdaBoost round by round, with each row drawn as large as its weight."""

from collections.abc import Collection
from functools import cache
from typing import Any

import numpy as np

from cartlib.course.widgets.lesson19 import PANEL, stages
from cartlib.models.ensembles import Ensemble
from cartlib.pictures.palette import ACCENT, class_colour, class_marker
from cartlib.pictures.picture import Picture, beside
from cartlib.pictures.regions import regions_chart
from cartlib.pictures.shapes import Dots
from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.topics.adaboost import reweigh, vote_weight
from cartlib.widgets.slider import Control, Slider


def weights_by_round(model: Ensemble, X: Array, y: Array) -> list[Array]:
    """The weights on which each tree was grown."""
    weights = [np.full(len(y), 1 / len(y))]
    for tree, error in zip(model.trees[:-1], model.errors, strict=False):
        weights.append(reweigh(weights[-1], tree.predict(X) != y, vote_weight(error)))
    return weights


def round_stepper(model: Ensemble, X: Array, y: Array, ringed: Collection[int] = ()) -> Slider:
    """Each round's tree over its weighted rows, beside the vote so far. One feature or two."""
    weights, codes = weights_by_round(model, X, y), np.unique(y, return_inverse=True)[1]
    places = np.column_stack([X, codes])[:, :2]  # With one feature, the class goes upwards.

    def panel(shown: Any, shares: Array, title: str) -> Picture:
        chart = regions_chart(shown, X, y, size=PANEL, title=title)
        chart.shapes = [shape for shape in chart.shapes if not isinstance(shape, Dots)]
        for row in np.argsort(-shares, kind="stable").tolist():  # Small dots go on top.
            at, size = (chart.point(*places[row]),), 2 + 50 * float(shares[row]) ** 0.5
            marker, colour = class_marker(codes[row]), class_colour(codes[row])
            chart.add(Dots(at, marker, size, fill=colour, opacity=0.85))
            if row in ringed:
                chart.add(Dots(at, "o", 1.4 * size + 3, stroke=ACCENT, stroke_width=1.5))
        return chart.picture()

    @cache
    def draw(n: int) -> Picture:
        so_far, e = model.first(n), model.errors[n - 1]
        wrong = int((so_far.predict(X) != y).sum())
        left = say("tree {n}: error {e:.3f}, alpha {a:.3f}", n=n, e=e, a=vote_weight(e))
        right = say("the vote so far: {n} misclassified", n=wrong)
        newest = panel(so_far.trees[-1], weights[n - 1], left)
        return beside(newest, panel(so_far, weights[0], right), gap=10)

    rounds = stages(model)
    control = Control("n", say("boosting round"), rounds, start=rounds[-1])
    return Slider(draw, control, name="adaboost")
