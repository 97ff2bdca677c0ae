"""A tree as a picture: cards in their places, joined by branches as thick as their rows."""

import math
from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

from cartlib.models.any_model import ensemble_of
from cartlib.pictures import cards
from cartlib.pictures.cards import BRIEF, FULL, TINY, Style
from cartlib.pictures.folding import Plan
from cartlib.pictures.layout import Place, Slot, places
from cartlib.pictures.palette import ACCENT
from cartlib.pictures.picture import Picture, beside, centred
from cartlib.pictures.scene import Scene
from cartlib.pictures.shapes import SMALL, SMALLEST_TEXT, Box, Line, Point, Shape, Size
from cartlib.pictures.side_by_side import first_scenes
from cartlib.support.language import speaking
from cartlib.support.trees import Tree
from cartlib.tree import Node
from cartlib.words.votes import FIRST_FEW

PAGE = (660.0, 640.0)  # What a notebook shows without shrinking it.
POSTER = (5000.0, 3000.0)
SLIDE = (960.0, 540.0)  # 13.33 by 7.5 inches.
SMALLEST_SHEET = 120
MARGIN = 7
LEGEND_GAP = 9
TREE_GAP = 16
NARROWEST_TREE = 200
ENOUGH_CARDS = 21  # A folded tree keeps its row counts if it can still show this many.


def tree_picture(
    model: Any, *, size: Size | str | None = None, page: Size = PAGE, brief: bool = False,
    language: str | None = None, **options: Any,
) -> Picture:  # fmt: skip
    """The picture of a tree or an ensemble. `plot_tree` describes the options that callers see.

    With no `size` it is as large as it needs to be, up to `page`. For the course: `brief`
    cards give no impurity; `marked` nodes are outlined; `shown` holds the nodes split so far,
    and the others are drawn as leaves; `shades` is the (low, high) of the colour scale.
    """
    with speaking(language):
        if (ensemble := ensemble_of(model)) is None:
            return on_sheet([Scene(model, **options)], [], "", size, page, brief)
        n = min(FIRST_FEW, max(1, int((sheet_size(size) or page)[0] // NARROWEST_TREE)))
        return on_sheet(*first_scenes(ensemble, n, options), size, page, brief)


def node_boxes(tree: Tree, picture: Picture) -> dict[Node, Box]:
    """Where each node that is drawn stands."""
    return {
        tree.nodes[int(shape.link.removeprefix("node-"))]: shape
        for shape in picture.shapes
        if isinstance(shape, Box) and shape.link
    }


def on_sheet(
    scenes: list[Scene], titles: list[str], caption: str, size: Size | str | None, page: Size,
    brief: bool,
) -> Picture:  # fmt: skip
    """The trees side by side at one zoom, under any titles, and over the legend and caption."""
    sheet = sheet_size(size)
    limit = sheet or page
    # A slide is read from further away than a page.
    least_text = (14 if titles else 12) if size == "slide" else SMALLEST_TEXT
    least_zoom = least_text / SMALL
    margin = 24 if size == "slide" else MARGIN
    width, height = limit[0] - 2 * margin, limit[1] - 2 * margin

    text_size, footer = 16 if size == "slide" else 11 if width > 420 else 10, []
    large = 1.15 * text_size
    if "legend" not in scenes[0].hide:
        footer.append(cards.legend_picture(scenes[0], min(width, SLIDE[0]), text_size))
    if caption:
        footer.append(cards.paragraph(caption, width, large, most=4))
    # What would crowd the trees out is left out.
    footer = [part for part in footer if part.width <= width and part.height <= height / 4]
    height -= sum(part.height + LEGEND_GAP for part in footer)
    width = (width + TREE_GAP) / len(scenes) - TREE_GAP
    heads = [cards.paragraph(title, width, large, bold=True) for title in titles]
    head_room = max((head.height + LEGEND_GAP for head in heads), default=0)
    trees = drawn_alike(scenes, (width, height - head_room), least_zoom, bool(sheet), brief)
    if heads:
        trees = [
            centred(head, tree, gap=head_room - head.height).described(f"{title}\n{tree.alt}")
            for title, head, tree in zip(titles, heads, trees, strict=True)
        ]
    spare = (len(trees) * width - sum(tree.width for tree in trees)) / len(trees)
    picture = beside(*trees, gap=TREE_GAP + (spare if sheet else min(max(spare, 0), TREE_GAP)))
    description = f"{picture.description}\n{caption}".strip()
    if footer:
        picture = replace(picture, height=height) if sheet else picture
        picture = centred(picture, *footer, gap=LEGEND_GAP)
    sheet = sheet or (picture.width + 2 * margin, picture.height + 2 * margin)
    shapes = picture.at((sheet[0] - picture.width) / 2, margin)
    return Picture(*sheet, tuple(shapes), description)


def drawn_alike(
    scenes: list[Scene], room: Size, least_zoom: float, is_fixed: bool, brief: bool
) -> list[Picture]:
    """Each tree in this much room, in a style and at a zoom that suit them all."""
    width, height = room
    most = width / least_zoom, height / least_zoom
    plans = [best_plan(scene, most, brief) for scene in scenes]
    style = min((plan.style for plan in plans), key=lambda style: style.detail)
    for n, plan in enumerate(plans):
        if plan.style.detail > style.detail:
            plans[n] = Plan(plan.scene, style, most)
    is_folded = not all(plan.is_whole for plan in plans)
    if is_folded and not is_fixed and scenes[0].max_depth < math.inf:
        # The caller asked for this depth, so the page gives way.
        style = BRIEF if brief else FULL
        plans = [Plan(scene, style, POSTER) for scene in scenes]
        width, height = (least_zoom * max(x) for x in zip(*map(Plan.size, plans), strict=True))
    largest = max(1.15, least_zoom, min(width * len(plans), height) / 260)
    most_zoom = largest if is_fixed else 1.1
    zoom = min(most_zoom, *(min(width / x, height / y) for x, y in map(Plan.size, plans)))
    room, drop = (width / zoom, height / zoom), 22 if is_fixed else 8
    return [draw_plan(plan, room, drop).zoomed(zoom) for plan in plans]


def sheet_size(size: Any) -> Size | None:
    if size is None or isinstance(size, str) and size == "slide":
        return SLIDE if size else None
    is_pair = isinstance(size, tuple | list) and len(size) == 2
    if is_pair and all(
        isinstance(x, Real) and SMALLEST_SHEET <= float(x) <= 14400 for x in size
    ):
        return size[0], size[1]
    raise ValueError(
        f"size must be 'slide' or (width, height) in points, each from {SMALLEST_SHEET} to "
        f"14400 (72 points make an inch); got {size!r}."
    )


def best_plan(scene: Scene, room: Size, brief: bool) -> Plan:
    """The fullest style in which the whole tree fits; failing that, a folded tree."""
    tiny = Plan(scene, TINY, room)
    if tiny.is_whole:
        full = [] if brief else list(whole_plans(scene, FULL, room))
        largest = max(full, key=lambda plan: min(plan.spare(), 1.2), default=None)
        return largest or next(whole_plans(scene, BRIEF, room), tiny)
    may_fit = scene.n_leaves[scene.top] <= 1.5 * len(tiny.drawn)
    if may_fit and (whole := next(whole_plans(scene, TINY, room), None)):
        return whole
    if len(tiny.drawn) < 1.5 * ENOUGH_CARDS:
        return tiny
    folded = Plan(scene, BRIEF, room)
    lit = [sum(node in scene.path for node in plan.drawn) for plan in (folded, tiny)]
    return folded if len(folded.drawn) >= ENOUGH_CARDS and lit[0] >= lit[1] else tiny


def whole_plans(scene: Scene, style: Style, room: Size) -> Iterator[Plan]:
    """The whole tree in wide cards and in narrow ones, where they fit."""
    for each in replace(style, wide=True), style:
        # On the way it may need more room, since a stub can be larger than an open node.
        plan = Plan(scene, each, (1.3 * room[0], 1.3 * room[1]), give_up_early=True)
        plan.room = room
        if plan.is_whole and plan.spare() >= 1:
            yield plan


def draw_plan(plan: Plan, room: Size, most_extra_drop: float) -> Picture:
    """The plan's shapes, loosened a little if there is room to spare."""
    scene, (width, height) = plan.scene, plan.size()
    n_drops = len(plan.root.outline) - 1
    extra = min(max(room[1] - height, 0) / max(n_drops, 1), most_extra_drop)
    spread = min(max(room[0] / width, 1), 1.45)
    placed = dict(places(plan.root, plan.drop + extra, spread))
    left = min(place.x + slot.outline[0].left for slot, place in placed.items())
    right = max(place.x + slot.outline[0].right for slot, place in placed.items())
    placed = {slot: place._replace(x=place.x - left) for slot, place in placed.items()}

    lines: list[Line] = []
    shapes: list[Shape] = []
    opened: dict[Node, list[tuple[Node, str]]] = {}
    for slot, place in placed.items():
        if slot.parent and slot.parent.node not in opened:
            continue
        card, label = slot.card, slot.label
        if scene.is_waiting(slot.node):
            card = slot.as_leaf
        elif slot.children:
            opened[slot.node] = [(child.node, child.answer) for child in slot.children]
            lines += streams(plan, slot, placed)
        shapes += label.at(place.x - label.width / 2, place.top - label.height)
        shapes += card.at(place.x - card.width / 2, place.top)
    lines.sort(key=lambda line: line.stroke == ACCENT)  # A lit edge lies on top.
    size = right - left, height + extra * n_drops
    return Picture(*size, (*lines, *shapes), scene.description(opened))


def streams(plan: Plan, slot: Slot, placed: dict[Slot, Place]) -> list[Line]:
    """Streams that leave a card side by side, each as wide as its share of the rows."""
    scene, start, lines = plan.scene, placed[slot], []
    widths = [plan.style.edge * scene.share(child.node) for child in slot.children]
    x = start.x - sum(widths) / 2
    for child, width in zip(slot.children, widths, strict=True):
        end, is_lit = placed[child], child.node in scene.path
        bend = s_curve(
            (x + width / 2, start.top + start.row.card_height),
            (end.x, end.top - end.row.label_height),
        )
        points = (bend[0][0], start.top + slot.card.height), *bend, end[:2]
        colour = cards.edge_colour(scene, child.node)
        lines.append(Line(points, stroke=colour, stroke_width=width + (1.6 if is_lit else 1.1)))
        x += width
    return lines


def s_curve(start: Point, end: Point, steps: int = 16) -> list[Point]:
    """An S that sets off downwards and arrives downwards."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    times = ((1 - math.cos(math.pi * step / steps)) / 2 for step in range(steps + 1))
    return [(x + dx * t * t * (3 - 2 * t), y + dy * t * (1.5 - 1.5 * t + t * t)) for t in times]
