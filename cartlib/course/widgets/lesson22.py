"""Lesson 22: a pipeline's tree at each alpha, a moving threshold, and a partial dependence."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.metrics import roc_curve

from cartlib.course.widgets.lesson16 import bars_panel
from cartlib.course.widgets.lesson19 import PANEL
from cartlib.models.checked_pruning import prune
from cartlib.models.imported import from_sklearn
from cartlib.pictures.chart import Chart, padded
from cartlib.pictures.palette import ACCENT, COLOURS, GREY, INK
from cartlib.pictures.picture import Picture, beside, titled
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.widgets.slider import Control, Slider
from cartlib.words.nodes import leaf_count


def pipeline_slider(pipeline: Any, accuracies: Mapping[float, float], start: float) -> Slider:
    """Prune a fitted pipeline's full tree. `accuracies` holds each alpha's score."""
    full = from_sklearn(pipeline)

    def draw(alpha: float) -> Picture:
        tree, title = prune(full, alpha), "{leaves}, cross-validated accuracy {accuracy:.0%}"
        title = say(title, leaves=leaf_count(tree), accuracy=accuracies[alpha])
        return titled(tree_picture(tree, size=(660, 320)), title)

    return Slider(draw, Control("alpha", "α", list(accuracies.keys()), start), name="pipeline")


def roc_slider(is_rare: Any, chances: Array) -> Slider:
    """What it does to flag each row whose chance of the rare class is above a threshold."""
    is_rare = np.asarray(is_rare)
    false_rates, recalls, _ = roc_curve(is_rare, chances)
    names = [say("recall"), say("false positive rate"), say("accuracy")]

    def draw(threshold: float) -> Picture:
        flagged = chances > threshold
        recall, false_rate = flagged[is_rare].mean(), flagged[~is_rare].mean()
        scores = [recall, false_rate, np.mean(flagged == is_rare)]
        title = say("at a threshold of {threshold}", threshold=threshold)
        roc = Chart(
            PANEL, (0, 1), (0, 1), title=say("ROC curve"), x_label=names[1], y_label=names[0]
        )
        roc.line((0, 1), (0, 1), GREY, width=1, dashed=True)
        roc.line(false_rates, recalls, INK)
        roc.dots([false_rate], [recall], ACCENT, size=10)
        bars = bars_panel(title, names, scores, PANEL, COLOURS[0], most=1)
        return beside(bars, roc.picture(), gap=10)

    thresholds = [n / 20 for n in range(1, 20)]
    return Slider(draw, Control("threshold", say("threshold"), thresholds, 0.5), name="roc")


def dependence_picture(feature: str, chances: Mapping[float, float]) -> Picture:
    """The mean probability when every row is given each of these values of the feature."""
    xs, ys = list(chances), list(chances.values())
    labels: dict[str, Any] = {"x_label": feature, "y_label": say("mean probability")}
    chart = Chart((480, 240), padded(xs), (0, 1.15 * max(ys)), grid=True, **labels)
    chart.line(xs, ys)
    chart.dots(xs, ys)
    return chart.picture()
