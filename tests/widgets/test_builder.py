import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from cartlib import CARTClassifier, CARTRegressor, load_dataset, prune, save_tree, to_text
from cartlib.pictures.shapes import Box, Text
from cartlib.widgets.builder import tree_builder
from cartlib.widgets.builder.model import total_loss
from cartlib.widgets.builder.widget import MOST_TICKS

# Made up: a student passes with both study and sleep, and the mock exam nearly says so.
EXAM = pd.DataFrame(
    {
        "hours_studied": [1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 8, 8],
        "hours_slept": [8, 7, 8, 7, 8, 7, 4, 7, 5, 8, 5, 7],
        "mock_mark": [35, 44, 52, 62, 71, 48, 40, 80, 55, 85, 74, 77],
    }
)
PASSED = pd.Series(["no"] * 3 + ["yes"] * 3 + ["no", "yes"] * 3, name="passed")
SIZES = pd.DataFrame({"size": pd.Categorical(list("SMLX"), list("SMLX"), ordered=True)})


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def buttons(widget):
    return {each.description: each for each in widget.children[-1].children[:-1]}


def press(widget, name):
    buttons(widget)[name].click()


def shown(builder):
    builder._repr_mimebundle_()
    return builder.widget


def words(widget):
    return [shape.text for shape in widget.picture.shapes if isinstance(shape, Text)]


def click_node(widget, number):
    next(c for c in widget.board.children[1:] if c.tooltip == f"node {number}").click()


def test_a_person_can_beat_the_greedy_tree():
    builder = tree_builder(EXAM, PASSED).ask(0, "hours_studied", 3.5).ask(2, "hours_slept", 6)
    assert builder.tree.get_n_leaves() == 3
    assert builder.tree.predict(EXAM).tolist() == PASSED.tolist()
    assert builder.cart_tree(3).root.rule.feature == 2
    assert [total_loss(builder.cart_tree(n), *builder.scored[0]) for n in (3, 4, 5)] == [
        1,
        1,
        0,
    ]


def test_the_same_splits_give_carts_tree():
    X, y = load_dataset("loan")
    builder = tree_builder(X, y).ask(0, "owns_house", "yes").ask(1, 1, ["no"])
    assert to_text(builder.tree) == to_text(CARTClassifier().fit(X, y))


@pytest.mark.slow
def test_the_tree_is_an_ordinary_one(tmp_path):
    X, y = load_dataset("penguins")
    tree = tree_builder(X, y).ask(0, "island", {"Dream", "Torgersen"}).ask(1, 3, 205).tree
    assert sum(node.n_rows for node in tree.nodes if node.is_leaf) == len(X)
    assert (pickle.loads(pickle.dumps(tree)).predict(X) == tree.predict(X)).all()
    assert prune(tree, 1).get_n_leaves() == 1
    assert "island" in save_tree(tree, tmp_path / "tree.svg").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["gini", "entropy", "error"])
def test_the_rival_is_the_estimators_tree(criterion):
    X, y = load_dataset("penguins")
    builder = tree_builder(X, y, criterion=criterion)
    for n in 2, 5, 8:
        model = CARTClassifier(criterion=criterion, max_leaf_nodes=n).fit(X, y)
        assert to_text(builder.cart_tree(n)) == to_text(model)


def test_undo_goes_back_in_the_order_asked():
    builder = tree_builder(EXAM, PASSED).ask(0, 0, 4.5).ask(2, 1, 6)
    before = to_text(builder.tree)
    assert to_text(builder.ask(1, 0, 3).undo().tree) == before
    assert builder.undo().undo().tree.root.is_leaf
    with pytest.raises(ValueError, match="no split to undo"):
        builder.undo()


@pytest.mark.parametrize("at", ["M", ["S", "M"], {"L", "X"}])
def test_an_ordered_category_splits_in_its_order(at):
    tree = tree_builder(SIZES, list("aabb")).ask(0, "size", at).tree
    assert to_text(tree).startswith("size ≤ M?")


def test_a_named_category_keeps_its_side_though_the_leaf_lacks_it():
    X = pd.DataFrame({"x": [0, 0, 0, 1], "c": list("aabc")})
    tree = tree_builder(X, list("ppqr")).ask(0, "x", 0).ask(1, "c", ["b", "c"]).tree
    assert tree.predict([[0, "c"]]).tolist() == ["q"]


@pytest.mark.parametrize(
    ("node", "column", "at", "cause"),
    [
        (0, "n", 1.5, r"Node 0 is not a leaf. The leaves are nodes \[1, 2\]"),
        (3, "n", 1.5, "Node 3 does not exist"),
        (-1, "n", 1.5, "node must be a whole number"),
        (1, "m", 1.5, "no column 'm'"),
        (1, 4, 1.5, "no column 4"),
        (1, "n", 3, "one side with no rows"),
        (1, "n", "2", "holds numbers"),
        (1, "n", np.nan, "holds numbers"),
        (1, "blank", 1, "one side with no rows"),
        (1, "word", "z", "no category 'z'"),
        (1, "word", [], "one side with no rows"),
        (1, "word", ["a", "b"], "one side with no rows"),
        (1, "word", "c", "one side with no rows"),
        (1, "size", ["S", "L"], "is ordered"),
        (1, "size", "L", "one side with no rows"),
    ],
)
def test_a_bad_split_is_explained_and_changes_nothing(node, column, at, cause):
    X = SIZES.assign(n=[1, 2, 3, 4], word=list("abac"), blank=np.nan)
    builder = tree_builder(X, list("pqpq")).ask(0, "n", 3.5)
    tree = builder.tree
    with pytest.raises(ValueError, match=cause):
        builder.ask(node, column, at)
    assert builder.tree is tree


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"criterion": "gain_ratio"}, "criterion must be"),
        ({"criterion": "squared_error"}, "needs numbers"),
        ({"held_out": EXAM}, "the pair"),
        ({"held_out": (EXAM.iloc[:, :2], PASSED)}, "2 columns"),
        ({"language": "xx"}, "language must be"),
    ],
)
def test_bad_options_are_explained(options, cause):
    with pytest.raises(ValueError, match=cause):
        tree_builder(EXAM, PASSED, **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["penguins", "weather", "diabetes"])
def test_following_the_hints_grows_carts_tree(name):
    X, y = load_dataset(name)
    builder = tree_builder(X, y)
    widget = shown(builder)
    model = (CARTRegressor if name == "diabetes" else CARTClassifier)(max_depth=2).fit(X, y)
    for number, node in enumerate(model.tree_.nodes):
        if node.children:
            click_node(widget, number)
            press(widget, "Hint")
            widget.keep_button.click()
    assert to_text(builder.tree) == to_text(model)
    assert (builder.tree.predict(X) == model.predict(X)).all()


@pytest.mark.slow
def test_the_picture_gives_both_errors_of_both_trees():
    X, y = load_dataset("diabetes")
    parts = (X[:300], y[:300]), (X[300:], y[300:])
    builder = tree_builder(*parts[0], held_out=parts[1])
    widget = shown(builder)
    builder.ask(0, "age", 50)  # After it is shown: the picture follows the code.
    trees = builder.tree, CARTRegressor(max_depth=1).fit(*parts[0])
    errors = [((tree.predict(X) - y) ** 2).mean() for X, y in parts for tree in trees]
    assert [w for w in words(widget) if w.startswith("MSE")][-4:] == [
        f"MSE {error:.0f}" for error in errors
    ]


@pytest.mark.slow
def test_a_draft_joins_the_tree_only_when_kept():
    builder = tree_builder(*load_dataset("loan"))
    widget = shown(builder)
    widget.feature.value = 2
    assert "impurity decrease 0.213" in words(widget) and builder.tree.root.is_leaf
    widget.ticks[1].click()
    assert widget.keep_button.disabled and "not all" in widget.status.value
    widget.ticks[0].click()
    click_node(widget, 1)
    assert builder.tree.get_n_leaves() == 2
    widget.feature.value = 2
    assert "does not vary" in widget.status.value
    widget.feature.value = 1
    widget.undo_button.click()
    assert builder.tree.get_n_leaves() == 2 and widget.draft is None
    widget.undo_button.click()
    assert builder.tree.root.is_leaf and widget.undo_button.disabled


@pytest.mark.slow
def test_a_big_table_sends_the_browser_little():
    x = np.random.default_rng(0).normal(size=10_000)
    X = pd.DataFrame({"x": x, "id": [f"<b>{n}" for n in range(len(x))]})
    widget = shown(tree_builder(X, x**2))
    for feature in 0, 1:
        widget.feature.value = feature
        assert widget.draft and len(widget.screen.value) < 100_000
    assert len(widget.chooser.children) == 1 + MOST_TICKS
    assert "<b>" not in widget.screen.value


@pytest.mark.slow
def test_every_leaf_of_a_folded_tree_can_be_reached_and_seen():
    builder = tree_builder(np.arange(16)[:, None], np.arange(16) % 2)
    for n in range(10):
        builder.ask(2 * n, 0, n)
    widget, seen = shown(builder), set()
    for _ in range(11):
        press(widget, "Next leaf")
        seen |= {widget.leaf} & set(widget.ends)
    assert len(seen) == 11
    press(widget, "Next leaf")
    stub = next(node for node in widget.ends if node.children)
    click_node(widget, builder.tree.nodes.index(stub))
    assert widget.leaf.n_rows == 6
    widget.feature.value = 0
    assert set(widget.draft.children) <= set(widget.ends)


@pytest.mark.slow
def test_the_saved_output_is_a_png():
    data, _ = tree_builder(EXAM, PASSED)._repr_mimebundle_()
    assert data["image/png"].startswith("iVBOR")


@pytest.mark.slow
def test_one_undo_takes_back_one_kept_split():
    builder = tree_builder(*load_dataset("loan"))
    widget = shown(builder)
    for _ in range(2):
        press(widget, "Hint")
        widget.keep_button.click()
    for n_leaves in 2, 1:
        press(widget, "Undo")
        assert builder.tree.get_n_leaves() == n_leaves
    assert widget.undo_button.disabled


@pytest.mark.slow
@pytest.mark.parametrize("leave", [lambda w: click_node(w, 1), lambda w: press(w, "Next leaf")])
def test_going_to_another_leaf_keeps_the_split_on_the_screen(leave):
    builder = tree_builder(EXAM, PASSED).ask(0, "hours_studied", 3.5)
    widget = shown(builder)
    press(widget, "Hint")
    on_screen = to_text(widget.shown)
    leave(widget)
    assert builder.tree.get_n_leaves() == 3 and to_text(builder.tree) == on_screen
    assert widget.leaf is builder.tree.nodes[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "table", [load_dataset("penguins"), load_dataset("loan_zh"), (SIZES, list("abca"))]
)
@pytest.mark.chinese_font
def test_a_new_builder_restores_the_tree_that_was_on_the_screen(table):
    first = shown(tree_builder(*table))
    assert "Restore last tree" not in buttons(first)
    for name in "Hint", "Keep", "Hint":
        press(first, name)
    shown(tree_builder(*table))  # Showing one must not spoil what was stored.
    builder = tree_builder(*table)
    assert builder.tree.root.is_leaf
    press(shown(builder), "Restore last tree")
    assert builder.tree.get_n_leaves() == 3 and to_text(builder.tree) == to_text(first.shown)
    assert "Restore last tree" not in buttons(shown(tree_builder(EXAM, PASSED)))


def built_by_mouse(*clicks):
    widget = shown(tree_builder(EXAM, PASSED))
    for name in clicks:
        press(widget, name)
    return widget


def trees_on_offer():
    widget, found = built_by_mouse(), []
    for _ in range(5):
        press(widget, "Restore last tree")
        found.append(to_text(widget.shown))
    return found


def test_a_click_in_a_new_builder_never_replaces_a_stored_tree():
    stored = to_text(built_by_mouse("Hint", "Keep", "Hint", "Keep").shown)
    stump = to_text(built_by_mouse("Hint").shown)
    built_by_mouse("Hint", "Undo")
    built_by_mouse(*["Restore last tree"] * 2, "Hint", "Undo", "Undo", "Undo")
    assert stored != stump and {stored, stump} <= set(trees_on_offer())


@pytest.mark.parametrize("n_restores", [1, 2, 3])
def test_undo_brings_back_the_tree_that_restoring_replaced(n_restores):
    stored = to_text(built_by_mouse("Hint", "Keep", "Hint").shown)
    builder = tree_builder(EXAM, PASSED).ask(0, "hours_slept", 6)
    widget, mine = shown(builder), to_text(builder.tree)
    press(widget, "Restore last tree")
    assert to_text(builder.tree) == stored
    for _ in range(n_restores - 1):
        press(widget, "Restore last tree")
    press(widget, "Undo")
    assert to_text(builder.tree) == mine
    assert set(trees_on_offer()) == {stored, mine}


def test_a_tree_stored_by_an_earlier_release_is_restored(tmp_path):
    (tmp_path / ".my-tree-0cdda778.json").write_text("[[0, 0, 3.5], [2, 1, 6.0]]", "utf-8")
    widget = built_by_mouse("Restore last tree")
    by_code = tree_builder(EXAM, PASSED).ask(0, 0, 3.5).ask(2, 1, 6)
    assert to_text(widget.shown) == to_text(by_code.tree)


def test_on_colab_save_png_is_a_download(tmp_path, monkeypatch):
    fetched = []
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    files = SimpleNamespace(download=lambda path: fetched.append(Path(path)))
    monkeypatch.setitem(sys.modules, "google.colab.files", files)
    widget = built_by_mouse("Save PNG")
    assert [(path.name, path.read_bytes()[1:4]) for path in fetched] == [
        ("my-tree.png", b"PNG")
    ]
    assert "downloads" in widget.status.value and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_tree_built_by_code_writes_no_file(tmp_path):
    builder = tree_builder(EXAM, PASSED)
    shown(builder)
    builder.ask(0, 0, 3.5)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_mixed_leaf_shows_its_counts_as_the_tree_grows():
    widget = shown(tree_builder(*load_dataset("penguins")))
    for _ in range(5):
        press(widget, "Hint")
        press(widget, "Keep")
        for leaf in (node for node in widget.ends if node.is_leaf and node.impurity):
            link = f"node-{widget.shown.nodes.index(leaf)}"
            (box,) = (s for s in widget.picture.shapes if isinstance(s, Box) and s.link == link)
            inside = {
                text.text
                for text in widget.picture.shapes
                if isinstance(text, Text)
                and 0 < text.x - box.x < box.width
                and 0 < text.y - box.y < box.height
            }
            counts = {f"{count:g}" for count in leaf.value if count}
            assert counts <= inside or f"{max(leaf.value):g} of {leaf.n_rows}" in inside
