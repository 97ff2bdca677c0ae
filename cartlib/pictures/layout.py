"""Where the boxes of a tree go: one row for each depth, packed as closely as they allow.

This is Reingold and Tilford's idea. A subtree is known by its outline, row by row, and
neighbours slide together until their outlines meet. A parent sits midway over its children.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cartlib.pictures.picture import Picture
from cartlib.tree import Node


class Row(NamedTuple):
    """How far one depth of a subtree reaches, from the middle of the subtree's root."""

    left: float
    right: float
    label_height: float
    card_height: float


@dataclass(eq=False)
class Slot:
    """One node's card, and above that the label of the answer that leads to it."""

    node: Node
    answer: str
    label: Picture
    card: Picture
    as_leaf: Picture  # In a growing tree, its card until it is split.
    depth: int
    parent: "Slot | None"
    children: list["Slot"] = field(default_factory=list)
    offsets: list[float] = field(default_factory=list)  # Of each child's middle from its own.

    def __post_init__(self) -> None:
        self.outline = [self.own_row()]

    def own_row(self) -> Row:
        half = max(self.label.width, self.card.width, self.as_leaf.width) / 2
        return Row(-half, half, self.label.height, max(self.card.height, self.as_leaf.height))


def shifted(outline: list[Row], dx: float) -> list[Row]:
    return [Row(left + dx, right + dx, label, card) for left, right, label, card in outline]


def pack(slot: Slot, gap: float) -> None:
    """Set a slot's offsets and outline from its children's outlines."""
    below: list[Row] = []
    places = []
    for child in slot.children:
        pairs = zip(below, child.outline, strict=False)
        places.append(max((old.right + gap - new.left for old, new in pairs), default=0.0))
        added = shifted(child.outline, places[-1])
        shared = [
            Row(old.left, new.right, max(old[2], new[2]), max(old[3], new[3]))
            for old, new in zip(below, added, strict=False)
        ]
        below = shared + below[len(shared) :] + added[len(shared) :]
    middle = places[-1] / 2 if places else 0.0
    slot.offsets = [place - middle for place in places]
    slot.outline = [slot.own_row(), *shifted(below, -middle)]


def repack(slot: Slot | None, gap: float) -> None:
    """After a slot has changed, only it and its ancestors need packing again."""
    while slot is not None:
        pack(slot, gap)
        slot = slot.parent


class Place(NamedTuple):
    x: float  # The middle of the card.
    top: float  # Of the card. Above it are the row's labels, then the edges.
    row: Row


def places(root: Slot, drop: float, spread: float = 1.0) -> Iterator[tuple[Slot, Place]]:
    """Each slot's place, parents first, with the root's middle at (0, 0)."""
    to_visit = [(root, 0.0, 0.0, 0)]
    while to_visit:
        slot, x, y, depth = to_visit.pop()
        row = root.outline[depth]
        yield slot, Place(x, y + row.label_height, row)
        below = y + row.label_height + row.card_height + drop
        for child, offset in zip(slot.children[::-1], slot.offsets[::-1], strict=True):
            to_visit.append((child, x + offset * spread, below, depth + 1))
