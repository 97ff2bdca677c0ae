"""Lesson 17's sliders, and the benchmark's table."""

import benchmark
import numpy as np
import pandas as pd
import pytest

from cartlib.course.widgets import lesson17
from cartlib.course.widgets.lesson17 import bins_slider, runs_slider
from cartlib.fast.binning import quantile_edges
from cartlib.pictures.shapes import Box, Text


def words(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


def test_each_level_lists_left_children_before_right_ones():
    X = pd.DataFrame({"a": [5, 2, 7, 1, 8, 3, 6, 4], "b": [40, 80, 10, 30, 20, 70, 60, 50]})
    frames = runs_slider(X, [1, 1, 0, 0, 1, 0, 1, 0]).frames()
    rows = [int(word[4:]) for word in words(frames[2][1]) if word.startswith("row ")]
    assert list(dict.fromkeys(rows)) == [3, 5, 7, 2, 1, 0, 6, 4]
    assert len({(picture.width, picture.height) for _, picture in frames}) == 1


def test_the_bins_slider_scores_each_kind_of_bin():
    X, y = np.array([[1.0], [2], [3], [4], [5], [6], [7], [101]]), list("aaaabbbb")
    kinds = {"fixed": lambda *_: np.array([50.0]), "quantile": quantile_edges}
    slider = bins_slider(X, y, kinds, lambda edges: 1 if edges is None else len(edges) / 8)
    shown = {
        "fixed: test accuracy 0.125",
        "quantile: test accuracy 0.375",
        "no bins: test accuracy 1.000",
    }
    assert shown <= set(words(slider.picture(n_bins=4)))


def test_a_bar_is_as_long_as_its_time(monkeypatch):
    monkeypatch.setattr(lesson17, "time_taken", lambda work: work())
    picture = lesson17.time_bars({"slow": lambda: 1.5, "quick": lambda: 0.5})
    slow, quick = (shape for shape in picture.shapes if isinstance(shape, Box))
    assert slow.width == pytest.approx(3 * quick.width) and slow.y < quick.y
    assert picture.alt.endswith("It shows slow: 1.5 s; quick: 0.5 s.")


def test_the_benchmark_gives_our_time_over_the_peers():
    row = benchmark.table_row("depth8", benchmark.WORK["depth8"], benchmark.Result(1, 4))
    assert "| 1 s | scikit-learn 4 s | **0.25** |" in row


@pytest.mark.slow
def test_the_benchmark_runs_only_the_rows_that_are_named(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["benchmark.py", "iris"])
    monkeypatch.setattr(benchmark, "MOST_TURNS", 1)
    benchmark.main()
    *_, rule, row = capsys.readouterr().out.splitlines()
    assert rule.startswith("|---") and row.startswith("| `iris` |")
