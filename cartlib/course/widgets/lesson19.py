"""Lesson 19: three trees that vote, and a forest that gains one tree after another."""

from functools import cache

import numpy as np

from cartlib.models.ensembles import Ensemble
from cartlib.pictures.picture import Picture, beside
from cartlib.pictures.regions import regions_picture
from cartlib.pictures.scores import error_chart
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.widgets.slider import Control, Slider

PANEL = (325, 290)


def stages(model: Ensemble) -> list[int]:
    """The numbers of trees at which a slider stops. The first few change the most."""
    most = len(model.trees)
    return [n for n in (1, 2, 3, 5, 10, 20, 50, 100, 200, 500) if n < most] + [most]


def vote_slider(forest: Ensemble, rows: Array) -> Slider:
    """The first trees side by side, with one row's path lit in each."""

    def draw(row: int) -> Picture:
        return tree_picture(forest, highlight=rows[row], size=(660, 300))

    return Slider(
        draw, Control("row", say("the row to vote on"), range(len(rows))), name="vote"
    )


def forest_slider(forest: Ensemble, X: Array, y: Array, held_out: tuple) -> Slider:
    """The vote of the first few trees, beside its out-of-bag and validation errors."""
    sizes, (X_new, y_new) = stages(forest), held_out
    out_of_bag = [forest.first(n).oob_error for n in sizes]
    validation = [np.mean(forest.first(n).predict(X_new) != y_new) for n in sizes]

    @cache
    def draw(n: int) -> Picture:
        title = say("the vote after tree {n}", n=n)
        regions = regions_picture(forest.first(n), X, y, size=PANEL, title=title)
        errors = {say("out-of-bag"): out_of_bag, say("validation"): validation}
        chart = error_chart(
            PANEL, errors, sizes.index(n), x_label=say("number of trees"),
            x_ticks=dict(enumerate(map(str, sizes))), top=1.1 * max(out_of_bag + validation),
        )  # fmt: skip
        return beside(regions, chart.picture(), gap=10)

    control = Control("n", say("number of trees"), sizes, start=sizes[-1])
    return Slider(draw, control, name="forest")
