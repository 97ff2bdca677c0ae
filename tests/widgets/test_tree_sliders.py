"""What depth_slider and alpha_slider show is what refitting would give."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from cartlib import (
    CARTClassifier,
    CARTRegressor,
    alpha_slider,
    best_split,
    cross_validate_pruning,
    depth_slider,
    load_dataset,
    prune,
    pruning_path,
)
from cartlib.course.widgets.lesson10 import price_slider
from cartlib.course.widgets.lesson11 import error_bar_slider
from cartlib.pictures.palette import ACCENT
from cartlib.pictures.scores import ceiling, under
from cartlib.pictures.shapes import Box, Text
from cartlib.support import language
from cartlib.support.subtrees import link_strengths
from cartlib.support.targets import guess_criterion
from cartlib.support.wording import format_number
from cartlib.widgets.tree_sliders import ERRORS_HEIGHT, HEIGHT, LEFT
from cartlib.words.nodes import leaf_count

SEVEN = [[2.5], [3.5], [1], [1.5], [2], [3], [0]], [1, 1, 0, 0, 1, 0, 2]


def words(picture):
    return [shape.text for shape in picture.shapes if isinstance(shape, Text)]


def per_cent_wrong(predicted, y):
    return f"{100 * np.mean(predicted != y):.1f}%"


@pytest.mark.slow
@pytest.mark.parametrize("depth", [1, 3, 6])
def test_each_depth_shows_the_errors_of_a_tree_refitted_to_it(depth):
    X, y = load_dataset("moons")
    model = CARTClassifier(max_depth=depth).fit(X[:200], y[:200])
    slider = depth_slider(X[:200], y[:200], held_out=(X[200:], y[200:]))
    shown = words(slider.picture(depth=depth))
    assert f"depth {depth}, {model.get_n_leaves()} leaves" in shown
    assert f"training {per_cent_wrong(model.predict(X[:200]), y[:200])}" in shown
    assert f"validation {per_cent_wrong(model.predict(X[200:]), y[200:])}" in shown


def test_with_no_held_out_rows_the_error_is_cross_validated():
    X, y = load_dataset("moons")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    predicted = cross_val_predict(CARTClassifier(max_depth=4), X, y, cv=folds)
    shown = words(depth_slider(X, y).picture(depth=4))
    assert f"5-fold CV {per_cent_wrong(predicted, y)}" in shown
    assert "error (%)" in shown  # A longer label would be cut short.


@pytest.mark.slow
@pytest.mark.parametrize("make", [depth_slider, alpha_slider])
@pytest.mark.parametrize(
    "table",
    [
        *map(load_dataset, ["loan", "loan_zh", "penguins", "arm_length", "diabetes"]),
        SEVEN,
        ([[1]], ["only"]),
        ([[5, 1], [5, 1]], ["a", "b"]),
        ([[1, None], [2, None], [3, None]], ["a", "b", "b"]),
        ([[x] for x in range(20)], np.sin(range(20))),
    ],
)
def test_any_table_gives_different_pictures_of_one_size(make, table):
    pictures = [picture for _, picture in make(*table, max_depth=3).frames()]
    (size,) = {(picture.width, picture.height) for picture in pictures}
    assert size[0] <= 660 and size[1] <= 380
    assert len(set(pictures)) == len(pictures)


def test_every_rectangle_is_linked_to_something_in_the_tree_even_when_it_is_folded():
    for _, picture in depth_slider(*load_dataset("moons")).frames():
        boxes = [shape for shape in picture.shapes if isinstance(shape, Box) and shape.link]
        regions = {box.link for box in boxes if box.x < LEFT}
        nodes = {box.link for box in boxes if box.x >= LEFT}
        # A binary tree as drawn has one more end, a leaf or a stub, than it has questions.
        assert regions <= nodes and len(nodes) == 2 * len(regions) - 1


@pytest.mark.slow
def test_columns_are_chosen_by_importance_name_or_number():
    X, y = load_dataset("iris")
    assert set(words(depth_slider(X, y).picture())) & set(X) == set(X.columns[2:])
    named = depth_slider(X, y, columns=list(X.columns[[1, 0]]), held_out=(X, y)).picture()
    assert named == depth_slider(X, y, columns=[1, 0], held_out=(X, y)).picture()
    assert set(words(named)) & set(X) == set(X.columns[:2])
    array = X.to_numpy()
    assert {"x3", "x1"} <= set(
        words(depth_slider(array, y, columns=[3, 1], held_out=(array, y)).picture())
    )


def test_a_learners_split_function_drives_the_slider():
    X, y = pd.DataFrame({"size": [1, 2, 3, 4, 5, 6, 7]}), list("abbbccc")
    seen = set()

    def peel_off_the_smallest(rows, labels):
        seen.update(labels)
        return 0, min(rows)[0]

    slider = depth_slider(X, y, split=peel_off_the_smallest)
    assert slider.controls[0].values == [0, 1, 2, 3, 4]
    assert seen == {"a", "b", "c"}
    # One fold has no "a", and must still be scored against the right classes.
    ours, theirs = depth_slider(X, y), depth_slider(X, y, split=best_split)
    assert words(ours.picture()) == words(theirs.picture())


@pytest.mark.parametrize(
    ("y", "criterion"),
    [
        (["a", "b"], "gini"),
        ([1.0, 5.0, 5.0], "gini"),
        ([True, False], "gini"),
        ([1.1, 1.3], "squared_error"),
        (range(13), "squared_error"),
    ],
)
def test_regression_is_guessed_from_the_target(y, criterion):
    assert guess_criterion(y) == criterion


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["beak"]}, "no column 'beak'"),
        ({"columns": [0, 1, 2]}, "one or two columns, not 3"),
        ({"columns": [1, 1]}, "same column twice"),
        ({"columns": []}, "columns is empty"),
        ({"held_out": 0.3}, "must be the pair"),
        ({"held_out": ([[1]], ["Adelie"])}, "X has 1 columns"),
        ({"criterion": "gain"}, "criterion must be one of"),
        ({"max_depth": -1}, "max_depth must be"),
        ({"columns": ["island"], "split": best_split}, "'island' holds"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        depth_slider(*load_dataset("penguins"), **options)


@pytest.mark.parametrize("cost", ["impurity", "error"])
def test_alpha_steps_through_the_pruning_path(cost):
    X, y = load_dataset("moons")
    full = CARTClassifier(max_depth=4).fit(X[:200], y[:200]).tree_
    slider = alpha_slider(X[:200], y[:200], cost=cost, max_depth=4, held_out=(X[200:], y[200:]))
    alphas = [alpha for alpha in slider.controls[0].values if alpha is not None]
    assert alphas == pytest.approx(pruning_path(full, cost).ccp_alphas)
    for alpha in alphas:
        predicted = prune(full, alpha, cost).predict(X[200:])
        shown = words(slider.picture(alpha=alpha))
        assert f"validation {per_cent_wrong(predicted, y[200:])}" in shown


def test_links_that_save_nothing_are_pruned_at_alpha_zero():
    slider = alpha_slider([[1], [2], [3], [4], [5]], list("aabaa"), cost="error", max_depth=1)
    assert slider.controls[0].labels == ["unpruned", "0"]


def test_the_alpha_slider_opens_on_eight_leaves_with_none_folded():
    shown = words(alpha_slider(*load_dataset("moons")).picture())
    assert any(word.endswith(", 8 leaves") for word in shown)
    assert sum(word.startswith("g = ") for word in shown) == 7


def test_the_error_chart_is_larger_than_the_regions():
    shapes = depth_slider(*load_dataset("moons")).picture().shapes
    regions = [s for s in shapes if isinstance(s, Box) and s.link and s.x < LEFT]
    assert min(box.y for box in regions) >= ERRORS_HEIGHT > HEIGHT / 2


def test_the_marked_rectangles_are_those_that_the_next_step_merges():
    slider = alpha_slider(*SEVEN)
    leaves = pruning_path(CARTClassifier().fit(*SEVEN)).n_leaves
    marked = [
        sum(isinstance(s, Box) and s.stroke == ACCENT and s.x < LEFT for s in picture.shapes)
        for _, picture in slider.frames()
    ]
    assert marked == [*(leaves[:-1] - leaves[1:] + 1), 0]


@pytest.mark.slow
@pytest.mark.parametrize("cost", ["impurity", "error"])
def test_every_step_prints_an_alpha_that_gives_its_tree_and_shows_its_weakest_link(cost):
    X, y = load_dataset("moons")
    full = CARTClassifier().fit(X, y).tree_
    for label, picture in alpha_slider(X, y, cost=cost).frames():
        tree = full if label == "unpruned" else prune(full, float(label), cost)
        assert any(word.endswith(f"{label}, {leaf_count(tree)}") for word in words(picture))
        texts = [shape for shape in picture.shapes if isinstance(shape, Text)]
        red = {text.text for text in texts if text.colour == ACCENT}
        weakest = sorted(link_strengths(tree, cost).values())[:1]
        assert red == {f"g = {format_number(g, 3)}" for g in weakest}


@pytest.mark.slow
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_close_alphas_are_printed_with_the_digits_that_tell_them_apart(unit):
    X, y = np.arange(6)[:, None], unit * np.array([0, 1, 10, 11.00001, 30, 31.00002])
    labels = alpha_slider(X, y, criterion="squared_error").controls[0].labels
    refitted = [CARTRegressor(ccp_alpha=float(label)).fit(X, y) for label in labels]
    assert [model.get_n_leaves() for model in refitted] == [6, 5, 4, 3, 2, 1]


def refit(picture, X, y):
    """The model that a picture's caption describes."""
    (caption,) = (word for word in words(picture) if word.startswith("ccp_alpha="))
    return eval(f"CARTClassifier({caption})").fit(X, y)


@pytest.mark.slow
def test_the_sliders_of_the_pruning_lessons_print_settings_that_give_their_tree():
    X, y = np.arange(1, 21)[:, None], list("FFFPFFFFPPPFFPPPPPPP")
    slider = price_slider(CARTClassifier().fit(X, y).tree_, [(1, 9), (2, 3), (4, 1), (6, 0)])
    for _, picture in slider.frames():
        assert f"winner: {leaf_count(refit(picture, X, y).tree_)}" in words(picture)
    X, y = load_dataset("moons")
    scores = cross_validate_pruning(CARTClassifier(), X, y)
    for leaves, picture in error_bar_slider(CARTClassifier().fit(X, y).tree_, scores).frames():
        assert refit(picture, X, y).get_n_leaves() == int(leaves)


class Unreadable(dict):
    """A language that has every phrase, and keeps nothing of one but its blanks."""

    def get(self, phrase, default=None):
        return "译" + " ".join(re.findall(r"{.*?}", phrase))


@pytest.mark.slow
@pytest.mark.parametrize("make", [depth_slider, alpha_slider])
@pytest.mark.parametrize("y", [list("是是否否是否"), [0.5, 1, 4, 4.5, 9, 7]])
@pytest.mark.chinese_font
def test_a_slider_keeps_its_language_after_the_call(make, y, monkeypatch, tmp_path):
    monkeypatch.setattr(language, "phrases", lambda name: Unreadable() if name == "zh" else {})
    monkeypatch.chdir(tmp_path)
    slider = make(pd.DataFrame({"年龄": range(6)}), pd.Series(y, name="类别"), language="zh")
    widget = slider.widget
    widget.inputs[slider.controls[0].name].index = 1
    widget.save_button.click()
    shown = [*words(widget.picture()), widget.picture().alt, slider.controls[0].label]
    shown += [widget.save_button.description, widget.advice]
    assert not re.findall("[A-Za-z]{2,}", " ".join(shown))
    assert widget.status.value.startswith("译")


def test_the_lone_roots_error_runs_off_the_chart_at_its_true_slope():
    errors = np.array([50.0, 20, 10, 12, 15])
    assert ceiling(errors) == ceiling(errors[::-1]) == pytest.approx(23)
    xs, ys = under(23, errors)
    assert (xs.tolist(), ys.tolist()) == ([0.9, 1, 2, 3, 4], [23, 20, 10, 12, 15])
    assert under(23, errors[::-1])[0][-1] == pytest.approx(3.1)


def test_a_regression_leaf_has_the_shade_of_its_rectangle():
    picture = depth_slider(*load_dataset("diabetes"), max_depth=2).picture()
    boxes = [shape for shape in picture.shapes if isinstance(shape, Box) and shape.link]
    regions = {(box.link, box.fill) for box in boxes if box.x < LEFT}
    assert len(regions) == 4
    assert regions <= {(box.link, box.fill) for box in boxes if box.x >= LEFT}


@pytest.mark.parametrize("unit", [1e-7, 1, 1e3, 1e9])
def test_both_errors_are_in_the_legend_however_long_their_numbers(unit):
    y = np.sin(range(20)) * unit
    for _, picture in depth_slider([[x] for x in range(20)], y, max_depth=2).frames():
        assert sum(word.startswith(("training ", "5-fold ")) for word in words(picture)) == 2
