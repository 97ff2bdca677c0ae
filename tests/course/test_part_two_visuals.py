"""The pictures of lessons 7 and 9 to 11 show the right numbers at every setting."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import make_moons

from cartlib import CARTClassifier, cross_validate_pruning, grow_tree, prune
from cartlib.course.widgets.lesson07 import race, running_counts, timing_picture
from cartlib.course.widgets.lesson09 import before_and_after, limit_slider, noisy_xor
from cartlib.course.widgets.lesson10 import price_slider
from cartlib.course.widgets.lesson11 import error_bar_slider, fold_slider
from cartlib.pictures.shapes import Dots, Text

X, y = make_moons(300, noise=0.35, random_state=42)
FOLDS = np.arange(300) % 10


def words(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


def every_picture(slider):
    """The words at each combination of settings, once they are known to be of one size."""
    names = [control.name for control in slider.controls]
    pictures = {
        values: slider.picture(**dict(zip(names, values, strict=True)))
        for values in product(*(control.values for control in slider.controls))
    }
    ((width, height),) = {(picture.width, picture.height) for picture in pictures.values()}
    assert width <= 660 and height <= 330
    return {values: words(picture) for values, picture in pictures.items()}


@pytest.fixture(scope="module")
def scores():
    return cross_validate_pruning(CARTClassifier(), X, y, cv=FOLDS)


def test_running_counts_give_the_hand_calculation():
    shown = every_picture(running_counts([2.5, 3.5, 1, 1.5, 2, 3, 0], [1, 1, 0, 0, 1, 0, 2]))
    assert "1 − (2² + 0² + 1²)/3² = 4/9" in shown[3,]
    assert "weighted Gini = 3/7 × 4/9 + 4/7 × 3/8 = 17/42 ≈ 0.405" in shown[3,]
    assert "weighted Gini = 1/7 × 0 + 6/7 × 1/2 = 3/7 ≈ 0.429" in shown[1,]


def test_a_race_ends_when_patience_runs_out():
    sizes = set()
    assert list(race(lambda x, y: sizes.add((len(x), len(y))), patience=0)) == [125]
    assert sizes == {(125, 125)}


def test_the_timing_axes_count_in_powers_of_ten():
    shown = words(timing_picture({"slow": {100: 0.001, 10_000: 10.0}}))
    assert {"slow", "100", "1,000", "10,000", "0.001", "10"} <= set(shown)


@pytest.mark.slow
def test_each_limit_reaches_the_tree():
    shown = every_picture(limit_slider((X[:200], y[:200]), (X[200:], y[200:])))
    assert {"34 leaves", "training 0.0%", "validation 20.0%"} <= set(
        shown[0, "min_samples_leaf"]
    )
    assert "2 leaves" in shown[6, "max_depth"]
    assert "1 leaf" in shown[7, "min_samples_split"]
    assert "1 leaf" in shown[7, "min_impurity_decrease"]


def test_before_and_after_shows_the_named_tree():
    rows = noisy_xor(60, seed=2)
    trees = {"root": grow_tree(*rows, max_depth=0), "stump": grow_tree(*rows, max_depth=1)}
    shown = every_picture(before_and_after(trees, rows))
    assert "root: 1 leaf" in shown["root",]
    assert "stump: 2 leaves" in shown["stump",]


def test_the_cheapest_subtree_changes_at_each_breakpoint():
    tree = grow_tree([[hours] for hours in range(1, 21)], list("FFFPFFFFPPPFFPPPPPPP"))
    shown = every_picture(price_slider(tree, [(1, 9), (2, 3), (4, 2), (4, 1), (6, 0)]))
    winners = {0.01: "6 leaves", 0.025: "4 leaves", 0.05: "2 leaves", 0.3: "1 leaf"}
    for alpha, winner in (winners | {0.25: "2 leaves"}).items():
        assert f"winner: {winner}" in shown[alpha,]
    assert "1.05" in shown[0.25,]  # Four leaves and the fewer mistakes: 1/20 + 0.25 × 4.


def test_the_folds_mistakes_add_up_to_the_cross_validated_error(scores):
    shown = every_picture(fold_slider(X, y, FOLDS, scores.alpha_min))
    titles = [text for texts in shown.values() for text in texts if text.startswith("scored")]
    wrong = sum(int(title.split()[-2]) for title in titles)
    assert wrong / 300 == pytest.approx(scores.table["cv_error"].min())


def test_a_fold_shows_its_training_rows_beside_its_held_out_ones():
    picture = fold_slider(X, y, FOLDS, 0.01).picture(fold=3)
    dots = [s for s in picture.shapes if isinstance(s, Dots) and s.fill and len(s.points) > 1]
    expected = [*np.bincount(y[FOLDS != 3]), *np.bincount(y[FOLDS == 3])]
    assert [len(each.points) for each in dots] == expected


@pytest.mark.slow
def test_the_error_bars_name_both_choices(scores):
    tree = CARTClassifier().fit(X, y).tree_
    shown = every_picture(error_bar_slider(tree, scores))
    assert {"least error: 7 leaves", "1-SE rule: 4 leaves"} <= set(shown[7,])
    assert "0.150 ± 0.021  within 1 SE" in shown[7,]
    assert "0.160 ± 0.021  within 1 SE" in shown[4,]
    assert "0.183 ± 0.022  beyond 1 SE" in shown[3,]
    questions = [text for text in shown[4,] if text.endswith("?")]
    assert len(questions) == prune(tree, scores.alpha_1se).get_n_leaves() - 1


@pytest.mark.slow
def test_the_score_plot_names_both_choices(scores):
    html = scores.plot(Figure((8, 4)).subplots()).figure._repr_html_()
    assert "least error: 7 leaves" in html and "1-SE rule: 4 leaves" in html
