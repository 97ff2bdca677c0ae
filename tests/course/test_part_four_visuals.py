"""The sliders of lessons 19 to 23."""

import re

import numpy as np
import pytest
from sklearn.datasets import make_moons

from cartlib import adaboost, gradient_boost, grow_forest
from cartlib.course.widgets import lesson19, lesson20, lesson21, lesson22, lesson23
from cartlib.pictures.palette import ACCENT
from cartlib.pictures.shapes import Dots, Text
from cartlib.support.language import speaking

MOONS, NEW = (make_moons(40, noise=0.3, random_state=seed) for seed in (0, 1))
TEN = np.arange(10)[:, None], np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
WAVE = TEN[0], np.sin(np.arange(10))
SIX = np.arange(1, 7)[:, None], np.array([0, 0, 1, 0, 1, 1])
SLIDERS = [
    lambda: lesson19.forest_slider(grow_forest(*MOONS, 4), *MOONS, NEW),
    lambda: lesson20.round_stepper(adaboost(*MOONS, 4), *MOONS, ringed=[0]),
    lambda: lesson21.boosting_slider(*WAVE, WAVE),
    lambda: lesson23.probability_slider(
        gradient_boost(*SIX, 4, learning_rate=1, max_depth=1), *SIX
    ),
]


def words(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


@pytest.mark.parametrize("make", SLIDERS)
def test_every_step_is_a_new_picture_of_the_same_size(make):
    pictures = [picture for _, picture in make().frames()]
    assert len({(picture.width, picture.height) for picture in pictures}) == 1
    assert len({picture.alt for picture in pictures}) == len(pictures) > 3


@pytest.mark.chinese_font
@pytest.mark.parametrize("make", SLIDERS)
def test_no_english_is_left_in_chinese(make):
    with speaking("zh"):
        slider = make()
    shown = [slider.picture().alt, *words(slider.picture())]
    shown += [control.label for control in slider.controls]
    assert re.findall("[A-Za-z]{2,}", " ".join(shown)) == []


def test_the_forest_slider_gives_the_errors_of_a_forest_of_that_size():
    three, shown = grow_forest(*MOONS, 4).first(3), words(SLIDERS[0]().picture(n=3))
    assert f"out-of-bag {three.oob_error:.1%}" in shown
    assert f"validation {np.mean(three.predict(NEW[0]) != NEW[1]):.1%}" in shown


def test_the_stepper_shows_li_hangs_weights_and_rings_the_chosen_rows():
    model = adaboost(*TEN, 3)
    third = lesson20.weights_by_round(model, *TEN)[2]
    assert 66 * third == pytest.approx([3, 3, 3, 11, 11, 11, 7, 7, 7, 3])
    picture = lesson20.round_stepper(model, *TEN, ringed=[9]).picture(n=2)
    assert "tree 2: error 0.214, alpha 0.650" in words(picture)
    assert "the vote so far: 3 misclassified" in words(picture)
    dots = [shape for shape in picture.shapes if isinstance(shape, Dots)]
    assert sum(dot.stroke == ACCENT for dot in dots) == 2
    rows = sorted([dot for dot in dots if dot.fill][:10], key=lambda dot: dot.points)
    assert [x for x, dot in enumerate(rows) if dot.size > rows[0].size + 1] == [6, 7, 8]


def test_the_boosting_slider_fits_each_learning_rate_once(monkeypatch):
    rates = []

    def counting(X, y, rounds, **settings):
        rates.append(settings["learning_rate"])
        return gradient_boost(X, y, 20, **settings)

    monkeypatch.setattr(lesson21, "gradient_boost", counting)
    slider = SLIDERS[2]()
    for rate in (0.1, 1.0, 0.1):
        slider.frames(rate=rate)
    assert rates == [0.1, 1.0]


def test_the_probability_slider_gives_the_losses_worked_by_hand():
    assert "probability: log loss 0.418" in words(SLIDERS[3]().picture(n=1))
    assert "probability: log loss 0.276" in words(SLIDERS[3]().picture(n=2))


def test_the_vote_slider_shows_each_trees_vote_on_the_chosen_row():
    forest = grow_forest(*MOONS, 3, max_depth=2)
    slider = lesson19.vote_slider(forest, MOONS[0][:6])
    for row in range(6):
        for n, tree in enumerate(forest.trees, start=1):
            vote = tree.predict(MOONS[0])[row]
            assert re.search(f"Tree {n} votes (class )?{vote}", slider.picture(row=row).alt)


def test_a_lower_threshold_finds_more_and_raises_more_false_alarms():
    slider = lesson22.roc_slider(SIX[1] == 1, np.array([0.1, 0.2, 0.3, 0.4, 0.6, 0.9]))
    for threshold, recall, false_rate in (0.5, "0.67", "0.00"), (0.25, "1.00", "0.33"):
        alt = slider.picture(threshold=threshold).alt
        assert f"recall: {recall}" in alt and f"false positive rate: {false_rate}" in alt
