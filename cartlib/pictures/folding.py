"""Fitting a tree to its sheet: smaller cards first, then subtrees folded into stubs."""

import heapq
import math
from itertools import count

from cartlib.pictures import cards
from cartlib.pictures.cards import Style
from cartlib.pictures.layout import Slot, repack
from cartlib.pictures.picture import Picture
from cartlib.pictures.scene import Scene
from cartlib.pictures.shapes import Size
from cartlib.support.wording import counted
from cartlib.tree import Node

NOTHING = Picture(0, 0, ())
NARROWEST_SLOT = 20
# If all of a node's branches do not fit, this many are tried, and a stub for the others.
FEWER_BRANCHES = (24, 12, 8, 5, 3, 2, 1)


class Plan:
    """As much of a tree as fits in `room`, in one style."""

    def __init__(
        self, scene: Scene, style: Style, room: Size, give_up_early: bool = False
    ) -> None:
        self.scene, self.style, self.room = scene, style, room
        is_multiway = any(len(node.children) > 3 for node in scene.tree.nodes[:100])
        self.drop = style.drop * (1.8 if is_multiway else 1)  # A fan of edges needs height.
        self.root, self.drawn = self.closed(scene.top, None, ""), [scene.top]
        self.is_whole = self.spare() >= 1
        self.unfold(give_up_early)

    def size(self) -> Size:
        rows = self.root.outline
        width = max(row.right for row in rows) - min(row.left for row in rows)
        height = sum(row.label_height + row.card_height for row in rows)
        return width, height + self.drop * (len(rows) - 1)

    def spare(self) -> float:
        """How many times larger it could be, and still fit."""
        width, height = self.size()
        return min(self.room[0] / width, self.room[1] / height)

    def unfold(self, give_up_early: bool) -> None:
        """Open the stubs one by one, those that hide the most impurity first."""
        order = count()
        queue = [(False, 0.0, next(order), self.root)]
        least_cost = 0.0
        while queue and (self.is_whole or not give_up_early):
            is_optional, minus_cost, _, slot = heapq.heappop(queue)
            if is_optional and -minus_cost < least_cost:
                break
            node = slot.node
            if node.is_leaf or node.rule is None or slot.depth >= self.scene.max_depth:
                continue
            n_branches = len(node.children)
            if not self.open(slot, n_branches):
                self.is_whole = False
                # With this left folded, a twig opened in some corner would only mislead.
                least_cost = max(least_cost, -minus_cost / 4)
                fewer = (n for n in FEWER_BRANCHES if n < n_branches - 1 and not give_up_early)
                any(self.open(slot, n) for n in fewer)
            for child in slot.children:
                below = child.node
                rank = below not in self.scene.wanted, -below.weight * below.impurity
                heapq.heappush(queue, (*rank, next(order), child))

    def closed(self, node: Node, parent: Slot | None, answer: str) -> Slot:
        scene, style = self.scene, self.style
        label = cards.answer_label(scene, node, answer, style) if parent else NOTHING
        card = (cards.leaf_card if node.is_leaf else cards.stub_card)(scene, node, style)
        as_leaf = NOTHING if scene.shown is None else cards.leaf_card(scene, node, style)
        depth = parent.depth + 1 if parent else 0
        return Slot(node, answer, label, card, as_leaf, depth, parent)

    def open(self, slot: Slot, n_branches: int) -> bool:
        """Show a stub's split and this many of its branches, if there is room."""
        if n_branches * NARROWEST_SLOT > self.room[0]:
            return False
        stub, branches = slot.card, gathered_branches(self.scene, slot.node, n_branches)
        slot.card = cards.question_card(self.scene, slot.node, self.style)
        slot.children = [self.closed(child, slot, answer) for child, answer in branches]
        repack(slot, self.style.gap)
        if self.spare() >= 1:
            self.drawn += [child for child, _ in branches]
            return True
        slot.card, slot.children = stub, []
        repack(slot, self.style.gap)
        return False


def gathered_branches(scene: Scene, node: Node, most: int) -> list[tuple[Node, str]]:
    """Each child with its answer. Past `most`, the smallest are gathered under one node."""
    every = scene.branches(node)
    if len(every) <= most:
        return every
    ranked = sorted(node.children, key=lambda child: (child not in scene.wanted, -child.n_rows))
    kept, rest = set(ranked[:most]), tuple(ranked[most:])
    held = [child.value for child in rest if child.n_rows] or [node.value]
    value = tuple(map(math.fsum, zip(*held, strict=True)))
    n_rows, weight = sum(child.n_rows for child in rest), sum(child.weight for child in rest)
    if scene.tree.classes is None and weight:
        value = (sum(child.value[0] * child.weight for child in rest) / weight,)
    others = Node(value, n_rows, weight, 0.0, None, rest)
    if rest[0] in scene.removed:
        scene.removed.add(others)
    return [*(pair for pair in every if pair[0] in kept), (others, counted(len(rest), "other"))]
