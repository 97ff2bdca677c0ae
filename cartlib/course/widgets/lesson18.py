"""Lesson 18: a made-up class with two IDs and a leak in it, and what each does to a tree."""

import pandas as pd

from cartlib.pictures.chart import Chart
from cartlib.pictures.palette import ACCENT, GREY, INK, PAPER
from cartlib.pictures.picture import Picture, beside
from cartlib.pictures.tree_picture import tree_picture
from cartlib.spreadsheet.problem import Problem
from cartlib.spreadsheet.table_tree import grow_and_prune
from cartlib.support.language import say
from cartlib.widgets.slider import Control, Slider

HEIGHT = 320


def leak_slider(table: pd.DataFrame, next_year: pd.DataFrame, honest: list[str]) -> Slider:
    """Add one doubtful column to the honest ones, and score the pruned tree three ways."""
    number, login, *_, retake, target = table.columns
    y, y_new = table[target], next_year[target]

    def picture(columns: list[str]) -> Picture:
        X, X_new = table[columns], next_year[columns]
        result = grow_and_prune(Problem(X, y, is_regression=False, notes=[]))
        assert result.errors is not None
        scores = {
            say("training"): (result.tree.predict(X) == y).mean(),
            say("cross-val."): 1 - result.errors.expected,
            say("next year"): (result.tree.predict(X_new) == y_new).mean(),
        }
        chart = Chart(
            (250, HEIGHT), (-0.6, 2.6), (0, 108), title=say("% of students right"),
            x_ticks=dict(enumerate(scores)), y_ticks=range(0, 101, 20), legend_rows=1,
        )  # fmt: skip
        for at, score in enumerate(scores.values()):
            fill, ink = (GREY, INK) if at < 2 else (INK, PAPER)  # Black means new rows.
            chart.bars([at], [100 * score], fill, width=0.7)
            chart.text(at, 8, f"{100 * score:.1f}", ink, bold=True, size=13)
        baseline = 100 * (1 - result.errors.baseline)
        chart.hline(baseline, ACCENT, dashed=True, label=say("baseline"))
        return beside(tree_picture(result.tree, size=(400, HEIGHT)), chart.picture())

    pictures = {name: picture([name, *honest]) for name in (retake, number, login)}
    pictures[say("(nothing)")] = picture(honest)
    control = Control("extra", say("honest features, plus"), pictures.keys(), kind="choice")
    return Slider(lambda extra: pictures[extra], control, name="leak")
