"""The builder's picture: the tree and its score, beside the rows of the leaf being split."""

from dataclasses import replace

from cartlib.pictures.chart import bar_chart
from cartlib.pictures.distributions import distribution
from cartlib.pictures.fonts import shortened
from cartlib.pictures.palette import ACCENT, GREY, MUTED
from cartlib.pictures.picture import Picture, above
from cartlib.pictures.scene import Scene
from cartlib.pictures.shapes import Shape, Text
from cartlib.pictures.tree_picture import node_boxes, tree_picture
from cartlib.support.language import say
from cartlib.support.table import Table
from cartlib.support.trees import Tree
from cartlib.support.wording import format_number
from cartlib.topics.importance import decrease
from cartlib.tree import TIE, Node
from cartlib.widgets.builder.model import HandTree, Move, link, total_loss
from cartlib.words.nodes import impurity_name, leaf_count
from cartlib.words.questions import question

TREE, SCORES, ROWS, FALL = (400, 272), (400, 58), (260, 225), (260, 105)


def tree_panel(tree: Tree, marked: list[Node]) -> Picture:
    """The tree or, if that would fold the marked leaves away, the subtree around them."""
    picture = tree_picture(tree, size=TREE, marked=marked)
    parents = {child: node for node in tree.nodes for child in node.children}
    parent = parents.get(marked[0], tree.root)
    if node_boxes(tree, picture).keys() >= set(parent.children):
        return picture
    number = tree.nodes.index(parents.get(parent, tree.root))
    picture = tree_picture(tree, size=TREE, marked=marked, node=number)
    note = Text(4, 10, say("from node {number}", number=number), 11, MUTED, "start")
    return Picture(*TREE, (*picture.shapes, note), picture.description)


def scoreboard(hand: HandTree, tree: Tree) -> Picture:
    """Both trees' errors, with the lower of each pair in bold."""
    rival = hand.cart_tree(tree.get_n_leaves())
    names = [say("your tree, {leaves}", leaves=leaf_count(tree))]
    names.append(say("CART, {leaves}", leaves=leaf_count(rival)))
    shapes: list[Shape] = [Text(8, 28 + 18 * n, names[n], anchor="start") for n in (0, 1)]
    headings = say("training error"), say("test error")
    spoken = []
    for x, heading, (X, y) in zip((200, 330), headings, hand.scored, strict=False):
        shapes.append(Text(x, 10, heading, 11, MUTED))
        losses = [total_loss(each, X, y) for each in (tree, rival)]
        for line, loss in enumerate(losses):
            wins = loss < max(losses) * (1 - TIE)
            error = error_words(tree, loss, len(y))
            shapes.append(Text(x, 28 + 18 * line, error, bold=wins))
            spoken.append(f"{names[line]}: {heading} {error}.")
    return Picture(*SCORES, tuple(shapes), " ".join(spoken))


def error_words(tree: Tree, loss: float, n_rows: int) -> str:
    if tree.classes is None:
        return say("MSE {error}", error=format_number(loss / n_rows))
    share = f" ({loss / n_rows:.0%})" if n_rows < 1000 else ""
    return f"{loss:,.0f}/{n_rows:,}{share}"


def instructions() -> Picture:
    steps = [
        say("1. Click a leaf."),
        say("2. Choose a feature."),
        say("3. Drag, or tick categories."),
        say("4. Keep the split, or undo it."),
    ]
    lines = (Text(24, 90 + 26 * n, step, 13, MUTED, "start") for n, step in enumerate(steps))
    return Picture(ROWS[0], ROWS[1] + FALL[1], tuple(lines))


def split_panels(tree: Tree, rows: Table, move: Move) -> Picture:
    """The leaf's rows along the feature, with a line where they part, and what that gains."""
    split = link(move.leaf, [move])
    scene = Scene(replace(tree, root=split))
    scene.data = rows.X, rows.y
    plot = distribution(scene, split, (200, 160))
    assert plot is not None  # Both sides of a move hold rows with a value.
    asks = shortened(question(tree, split), ROWS[0], 12, bold=True)
    title = Text(ROWS[0] / 2, 14, asks, bold=True)
    plot = plot.zoomed(min(1, ROWS[0] / plot.width))
    panel = Picture(*ROWS, (title, *plot.at((ROWS[0] - plot.width) / 2, 32)))
    return above(panel, fall_chart(tree, split))


def fall_chart(tree: Tree, split: Node) -> Picture:
    """The leaf's impurity, and its children's weighted by their rows."""
    before, fall = split.impurity, decrease(split) / split.weight
    fall = fall if fall > before * TIE else 0
    after = before - fall if fall < before * (1 - TIE) else 0
    bars = [
        (say("before"), before, format_number(before, 3), GREY),
        (say("after"), after, format_number(after, 3), ACCENT),
    ]
    title = say("impurity decrease {decrease}", decrease=format_number(fall, 3))
    span, name = (0, 1.35 * before or 1), impurity_name(tree)
    return bar_chart(FALL, span, bars, title=title, x_label=name, x_ticks=()).picture()
