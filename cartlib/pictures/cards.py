"""The small pictures that a tree is made of: its nodes, stubs, answers and legend."""

import math
from dataclasses import dataclass, replace
from functools import partial

from cartlib.pictures import palette
from cartlib.pictures.distributions import distribution, targets_in_leaf
from cartlib.pictures.fonts import shortened, text_width, wrapped
from cartlib.pictures.palette import ACCENT, GREY, INK, MUTED, PAPER, tint
from cartlib.pictures.picture import Picture, beside, centred, in_rows, key_rows
from cartlib.pictures.scene import BLANK, Scene
from cartlib.pictures.shapes import SMALL, Box, Dots, Text
from cartlib.support.language import say
from cartlib.support.wording import format_count
from cartlib.tree import Node, vote
from cartlib.words.nodes import (
    average,
    impurity_name,
    impurity_words,
    prediction_words,
    quantity,
)
from cartlib.words.questions import question_parts, rule_of, with_question_mark

LINE = 1.22  # The height of a line of text, as a share of its size.
NOTES_WIDTH = 135  # The small print may stretch a wide card this far to stay on one line.
LEAST_SHARE = 0.06  # Of a bar, so that one odd row in a thousand still shows.
MOST_COUNTS = 4
MOST_LEGEND_LINES = 3


@dataclass(frozen=True)
class Style:
    """How much a card says, and how much room it takes."""

    detail: int  # 0: what it asks or predicts. 1: and its rows. 2: and their impurity.
    large: float
    pad: float
    gap: float  # Between neighbours.
    drop: float  # Between rows, for the branches.
    edge: float  # The thickness of a branch that carried every row.
    wide: bool = False  # Fewer and longer lines, for a sheet that lacks height.

    @property
    def wrap(self) -> float:
        """The widest line of text."""
        return 195 if self.wide else 126 if self.detail else 104


FULL = Style(2, large=12.5, pad=5.5, gap=7, drop=15, edge=11)
BRIEF = Style(1, large=12, pad=4.5, gap=6, drop=13, edge=8)
TINY = Style(0, large=11, pad=3, gap=4, drop=11, edge=6)


def words(lines: list[str], size: float, colour: str = INK, bold: bool = False) -> Picture:
    width = max(text_width(line, size, bold) for line in lines)
    # Handwriting is taller than print.
    step = size * LINE * (1.5 if any(BLANK in line for line in lines) else 1)
    texts = (
        Text(width / 2, (n + 1) * step - size * LINE / 2, line, size, colour, bold=bold)
        for n, line in enumerate(lines)
    )
    return Picture(width, len(lines) * step, tuple(texts))


def paragraph(
    text: str, width: float, size: float, colour: str = INK, bold: bool = False, most: int = 3
) -> Picture:
    return words(wrapped(text, width, size, bold, most), size, colour, bold)


def with_marker(scene: Scene, position: int, text: Picture, size: float) -> Picture:
    """A class's marker, then some text."""
    centre = ((size * 0.36, text.height / 2),)
    dot = Dots(
        centre, palette.class_marker(position), size * 0.72, fill=scene.colours[position]
    )
    return beside(Picture(size * 0.72, text.height, (dot,)), text, gap=size * 0.25)


def has_bar(scene: Scene, node: Node) -> bool:
    """A bar shows both the counts and the prediction. An empty leaf has no mix to show."""
    return node.n_rows > 0 and scene.hide.isdisjoint({"counts", "predictions"})


def bar_parts(scene: Scene, node: Node, width: float) -> list[tuple[float, str]]:
    """The width and colour of each class's share or, in regression, of the node's shade."""
    if scene.tree.classes is None:
        return [(width, scene.colour(node))]
    least = LEAST_SHARE * sum(node.value)
    shares = {k: max(count, least) for k, count in enumerate(node.value) if count}
    return [(width * n / sum(shares.values()), scene.colours[k]) for k, n in shares.items()]


def mix_bar(scene: Scene, node: Node, width: float, height: float) -> Picture:
    parts = bar_parts(scene, node, width)
    boxes = (Box(0, 1.5, wide, height, fill=fill) for wide, fill in parts)
    return beside(*(Picture(box.width, height + 3, (box,)) for box in boxes))


def class_counts(scene: Scene, node: Node) -> list[tuple[int | None, str]]:
    """The count of each class present or, of many, the largest few. None has no marker."""
    if scene.tree.classes is None or not (node.n_rows or "counts" in scene.hide):
        return []
    named = [position for position, count in enumerate(node.value) if count > 0]
    if has_bar(scene, node) and len(named) == 1:
        return []
    if "counts" in scene.hide:
        return [(k, BLANK) for k in range(len(node.value)) if len(node.value) <= MOST_COUNTS]
    if "predictions" in scene.hide and len(node.value) <= MOST_COUNTS:
        named = list(range(len(node.value)))  # A lone marker would be the prediction.
    cut = [(None, "…")] * (len(named) > MOST_COUNTS)
    if cut:
        named = sorted(sorted(named, key=lambda k: -node.value[k])[: MOST_COUNTS - 1])
    unit = [(None, say("weights"))] * scene.tree.weighted
    return [*unit, *((k, format_count(node.value[k], 3)) for k in named), *cut]


def facts(scene: Scene, node: Node, detail: int, is_leaf: bool) -> list[str]:
    """The small print on a card."""
    tree, no_counts = scene.tree, "counts" in scene.hide
    lines = [say("node {n}", n=scene.numbers[node])] if scene.node_ids else []
    if detail:
        lines.append(scene.n_rows(node))
    if detail == 2 and (node.n_rows or no_counts):
        if tree.weighted:
            weight = BLANK if no_counts else format_count(node.weight)
            lines.append(say("weight {weight}", weight=weight))
        if tree.classes is None and not is_leaf and "predictions" not in scene.hide:
            lines.append(average(tree, prediction_words(tree, node)))
        is_shown = node.n_rows and "impurity" not in scene.hide
        blank = f"{impurity_name(tree)} {BLANK}"
        lines.append(impurity_words(tree, node) if is_shown else blank)
    return lines


def stub_facts(scene: Scene, node: Node, detail: int) -> list[str]:
    """A stub's number is what `node=` takes to open it."""
    number = [say("node {n}", n=scene.numbers[node])] if node in scene.numbers else []
    return [scene.n_rows(node), *number] if detail == 2 else number


def note_lines(notes: list[str], width: float) -> list[str]:
    return [
        " · ".join(row) for row in in_rows(notes, partial(text_width, size=SMALL), width, 11)
    ]


def small_print(
    scene: Scene, node: Node, style: Style, width: float, is_leaf: bool
) -> list[Picture]:
    """As much as the style has room for, but a mixed leaf always says that it is mixed."""
    notes, mix = facts(scene, node, style.detail, is_leaf), class_counts(scene, node)
    lines = []
    if mix and (style.detail == 2 or style.detail and style.wide):
        keys = (
            words([n], SMALL) if k is None else with_marker(scene, k, words([n], SMALL), SMALL)
            for k, n in mix
        )
        lines.append(beside(*keys, gap=SMALL * 0.6))
        notes = notes if style.detail == 2 else facts(scene, node, 0, is_leaf)
    elif mix and is_leaf and has_bar(scene, node) and not scene.tree.weighted:
        most, total = format_count(max(node.value)), format_count(node.n_rows)
        notes = [
            *facts(scene, node, 0, is_leaf),
            say("{most} of {total}", most=most, total=total),
        ]
    if notes:
        width = max(NOTES_WIDTH * style.wide, width + 14)
        is_shaded = is_leaf and scene.tree.classes is None
        lines.append(words(note_lines(notes, width), SMALL, INK if is_shaded else MUTED))
    return lines


def strength_note(scene: Scene, node: Node) -> list[Picture]:
    if node not in scene.strengths:
        return []
    return [words([scene.strength(node)], SMALL, ACCENT if node in scene.marked else INK)]


def card(
    scene: Scene, node: Node, style: Style, title: Picture, below: list[Picture], *,
    fill: str = PAPER, stroke: str = MUTED, plot: Picture | None = None, dashed: bool = False,
) -> Picture:  # fmt: skip
    """A title, the class mix or a plot, and the small print, in a frame."""
    if style.wide and not style.detail and not dashed:
        title, below = beside(title, *below, gap=7), []
    middle = [plot] if plot else []
    if has_bar(scene, node) and not plot and (scene.tree.classes or fill == PAPER):
        width = max(part.width for part in (title, *below))
        middle = [mix_bar(scene, node, width, 3 + 1.5 * style.detail)]
    inside = centred(title, *middle, *below, gap=0.75 * style.detail)
    width, height = inside.width + 2 * style.pad, inside.height + 1.5 * style.pad
    is_lit = scene.is_lit(node)
    frame = Box(
        0, 0, width, height, 2 + style.pad / 2, fill=fill, stroke=ACCENT if is_lit else stroke,
        stroke_width=2.4 if is_lit else 1.1, dashed=dashed,
        link=f"node-{scene.numbers[node]}" if node in scene.numbers else None,
    )  # fmt: skip
    picture = Picture(width, height, (frame, *inside.at(style.pad, 0.75 * style.pad)))
    return faded(picture) if node in scene.removed else picture


def faded(picture: Picture) -> Picture:
    """In grey, for what pruning removes."""

    def grey(colour: str | None) -> str | None:
        if colour in (None, PAPER, ACCENT):
            return colour
        return tint(GREY, min(1.0, 1.3 * (1 - sum(bytes.fromhex(str(colour)[1:])) / 765)))

    shapes = (
        replace(shape, colour=tint(MUTED, 0.8))
        if isinstance(shape, Text)
        else replace(shape, fill=grey(shape.fill), stroke=grey(shape.stroke))
        for shape in picture.shapes
    )
    return replace(picture, shapes=tuple(shapes))


def question_card(scene: Scene, node: Node, style: Style) -> Picture:
    bold, rule = style.detail > 0, rule_of(node)
    lines = [scene.question(node)]
    if "questions" not in scene.hide and text_width(lines[0], style.large, bold) > style.wrap:
        # The threshold gets a line of its own, so that it is never broken or shortened.
        column = scene.tree.columns[rule.feature]
        *name, last = question_parts(column, rule)
        width = math.inf if name and column.levels is None else style.wrap
        lines = [line for part in name for line in wrapped(part, style.wrap, style.large, bold)]
        lines += wrapped(with_question_mark(last), width, style.large, bold)
        end = " ".join(lines[-2:])
        if name and text_width(end, style.large, bold) <= style.wrap:
            lines[-2:] = [end]
    title = words(lines, style.large, bold=bold)
    size = max(title.width, 0.8 * style.wrap), 0.3 * style.wrap
    plot = distribution(scene, node, size)
    below = small_print(scene, node, style, (plot or title).width, is_leaf=False)
    return card(scene, node, style, title, below + strength_note(scene, node), plot=plot)


def leaf_card(scene: Scene, node: Node, style: Style) -> Picture:
    names_a_class = scene.tree.classes is not None and "predictions" not in scene.hide
    bold, width = style.detail > 0, style.wrap if names_a_class else math.inf
    title = paragraph(scene.prediction(node), width, style.large, bold=bold)
    is_short = all(len(str(label)) <= 5 for label in scene.tree.classes or ())
    if names_a_class and (style.detail or is_short):
        title = with_marker(scene, vote(node.value), title, style.large)
    if style.detail == 2 and style.wide and names_a_class and is_short:
        # A class called "yes" could be taken for an answer.
        title = beside(words([say("predict")], style.large), title, gap=5)
    plot = None
    if scene.tree.classes is None and style.detail:
        size = max(title.width, 0.4 * style.wrap), 0.3 * style.wrap
        plot = targets_in_leaf(scene, node, size)
    below = small_print(scene, node, style, (plot or title).width, is_leaf=True)
    fill, stroke = scene.colour(node), scene.border(node)
    return card(scene, node, style, title, below, fill=fill, stroke=stroke, plot=plot)


def stub_card(scene: Scene, node: Node, style: Style) -> Picture:
    """A folded subtree."""
    title = paragraph(scene.folded(node), style.wrap if style.wide else 66, SMALL)
    notes = note_lines(stub_facts(scene, node, style.detail), title.width + 14)
    below = [words(notes, SMALL, MUTED if scene.tree.classes else INK)] if notes else []
    if mark := scene.mark_inside(node):
        # The stub's own g(t) is left out, since it would be taken for the weakest link's.
        make = leaf_card if mark.is_leaf else question_card
        below += [words([say("inside it:")], SMALL, MUTED), make(scene, mark, TINY)]
    else:
        below += strength_note(scene, node)
    fill = tint(scene.colour(node), 0.4) if scene.tree.classes else scene.colour(node)
    return card(scene, node, style, title, below, fill=fill, dashed=True)


def edge_colour(scene: Scene, child: Node) -> str:
    if child in scene.path:
        return ACCENT
    return tint(GREY, 0.3 if child in scene.removed else 0.75)


def answer_label(scene: Scene, node: Node, answer: str, style: Style) -> Picture:
    """The answer that leads to a node, to lie across its branch."""
    colour = ACCENT if node in scene.path else INK
    text = paragraph(answer, style.wrap, SMALL, colour, most=4)
    if note := scene.path.get(node):
        text = centred(text, paragraph(note, 1.3 * style.wrap, SMALL, colour, most=4))
    width, height = text.width + 2 * style.pad, text.height + 1 + style.detail
    pill = Box(0, 0, width, height, 7, fill=PAPER, stroke=edge_colour(scene, node))
    shapes = (pill, *text.at(style.pad, style.detail / 2))
    label = Picture(width, height + style.pad - 1, shapes)  # The branch shows again below it.
    return faded(label) if node in scene.removed else label


def legend_picture(scene: Scene, width: float, size: float) -> Picture:
    """What the colours mean, in lines no wider than `width`."""
    tree = scene.tree
    name = quantity(tree) if tree.classes is None else tree.target or say("class")
    heading = say("{name}: {value}", name=name, value="").strip()
    room = width if tree.meaning else width / 2
    keys = [words([shortened(heading, room, size)], size, MUTED)]
    if tree.classes is None:
        keys.append(colour_scale(scene, size))
    for position, label in enumerate(tree.classes or ()):
        text = words([shortened(str(label), width / 2, size)], size)
        keys.append(with_marker(scene, position, text, size))
    rows = key_rows(keys, width, MOST_LEGEND_LINES, size)
    return centred(*rows, gap=2)


def colour_scale(scene: Scene, size: float) -> Picture:
    ends = [replace(scene.tree.root, value=(float(value),)) for value in scene.shades]
    low, high = (words([prediction_words(scene.tree, end)], size) for end in ends)
    if scene.shades[0] == scene.shades[1]:
        return low
    shades = [palette.value_colour(n, 0, 5, scene.colours[0]) for n in range(6)]
    steps = [Box(n * size, 0.1 * size, size, size, fill=fill) for n, fill in enumerate(shades)]
    return beside(low, Picture(6 * size, size * LINE, tuple(steps)), high, gap=size / 2)
