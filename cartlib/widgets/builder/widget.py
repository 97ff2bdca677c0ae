"""The builder's controls. Together they name one draft split, which Keep adds to the tree."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from html import escape

import ipywidgets as widgets
import numpy as np

from cartlib.general.categorical import subset_rule
from cartlib.general.grow import Limits
from cartlib.general.search import threshold_between
from cartlib.models.cart import grow_cart
from cartlib.pictures.paint_svg import to_svg
from cartlib.pictures.picture import above, beside
from cartlib.pictures.tree_picture import node_boxes
from cartlib.support.language import say
from cartlib.support.rules import Rule
from cartlib.support.table import Array
from cartlib.support.trees import Tree, walk
from cartlib.tree import Node
from cartlib.widgets.builder import panels
from cartlib.widgets.builder.memory import Memory
from cartlib.widgets.builder.model import HandTree, Move
from cartlib.widgets.builder.rules import distinct
from cartlib.widgets.panel import Panel

MOST_TICKS = 30


class BuilderWidget(Panel):
    """A picture with a clear button over each leaf, so that a click needs no JavaScript."""

    def __init__(self, hand: HandTree) -> None:
        super().__init__()
        self.hand, self.memory = hand, Memory(hand)
        features = [(column.name, n) for n, column in enumerate(hand.table.columns)]
        self.feature = widgets.Dropdown(
            options=[(say("choose a feature"), -1), *features], layout={"flex": "0 0 190px"}
        )
        self.threshold = widgets.IntSlider(readout=False, layout={"flex": "1 1 auto"})
        self.feature.observe(self.guarded(self.choose_feature), "value")
        self.threshold.observe(self.guarded(self.drag), "value")
        self.ticks = [self.button("", partial(self.tick, n)) for n in range(MOST_TICKS)]
        self.covers: list[widgets.Button] = []
        self.screen = widgets.HTML().add_class("cartlib-picture")
        self.board = widgets.Box().add_class("cartlib-board")
        self.chooser = widgets.HBox(layout={"height": "48px", "align_items": "center"})
        self.keep_button = self.button(say("Keep"), self.keep, button_style="primary")
        self.undo_button = self.button(say("Undo"), self.undo)
        buttons = [self.keep_button, self.undo_button, self.button(say("Hint"), self.hint)]
        buttons.append(self.button(say("Next leaf"), self.next_leaf))
        if self.memory.recall():
            buttons.append(self.button(say("Restore last tree"), self.restore))
        buttons.append(self.button(say("Save PNG"), self.save))
        self.children += (self.chooser, self.board, widgets.HBox([*buttons, self.status]))
        self.add_class("cartlib-builder")
        self.restart()

    def guarded(self, action: Callable[[], object]) -> Callable[..., None]:
        """Do one thing and redraw once, however many controls it moves on the way."""

        def act() -> None:
            action()
            self.redraw()
            self.memory.store(self.moves_shown())

        return super().guarded(act)

    def restart(self) -> None:
        """Follow a tree that code has changed. Only the mouse's trees are stored."""

        def follow() -> None:
            self.draft: Move | None = None
            self.before_restoring: list[Move] = []
            self.restored: list[Move] = []
            self.select(self.hand.tree.root)
            self.redraw()

        super().guarded(follow)()

    def restore(self) -> None:
        """Show the newest stored tree or, on each further click, the one before it."""
        on_screen = self.moves_shown()
        stored, splits = self.memory.recall(), self.memory.splits(on_screen)
        if self.is_just_restored() and splits in stored:
            position = (stored.index(splits) + 1) % len(stored)
        else:
            self.before_restoring = on_screen
            position = next((n for n, tree in enumerate(stored) if tree != splits), 0)
        self.memory.store(on_screen)  # Code may have built it, and then it is in no file yet.
        self.memory.leave()
        self.show([])
        for split in stored[position]:
            self.hand.ask(*split)
        self.restored = self.hand.moves
        self.show(self.restored)
        self.report(say("Stored tree {n} of {total}.", n=position + 1, total=len(stored)))

    def is_just_restored(self) -> bool:
        return bool(self.restored) and self.moves_shown() is self.restored

    def show(self, moves: list[Move]) -> None:
        self.draft = None
        self.hand.set_moves(moves)
        self.select(self.hand.tree.root)

    def moves_shown(self) -> list[Move]:
        return [*self.hand.moves, self.draft] if self.draft else self.hand.moves

    def select(self, node: Node) -> None:
        """Keep any draft, and take up the leaf at or below a node with the most impurity."""
        self.hand.set_moves(self.moves_shown())
        leaves = (below for below, _ in walk(node) if below.is_leaf)
        self.leaf = max(leaves, key=lambda leaf: leaf.weight * leaf.impurity)
        self.rows = self.hand.rows_in(self.leaf)
        self.feature.value = -1
        self.choose_feature()

    def next_leaf(self) -> None:
        leaves = [node for node in self.shown.nodes if node.is_leaf]
        last = self.draft.children[-1] if self.draft else self.leaf
        self.select(leaves[(leaves.index(last) + 1) % len(leaves)])

    def choose_feature(self) -> None:
        self.draft, self.chooser.children = None, [self.feature]
        feature = self.feature.value
        if feature < 0:
            return
        column, self.values = self.rows.columns[feature], distinct(self.rows, feature)
        if len(self.values) < 2:
            self.report(say("This feature does not vary in this leaf."))
        elif column.has_order:
            self.chooser.children += (self.threshold,)
            self.threshold.max = len(self.values) - 2
            self.threshold.value = self.threshold.max // 2
            self.drag()
        else:
            x = self.rows.X[:, feature]
            counts = np.unique(x[~np.isnan(x)], return_counts=True)[1]
            self.offered = np.sort(np.argsort(-counts, kind="stable")[:MOST_TICKS])
            for button, code in zip(self.ticks, self.values[self.offered], strict=False):
                button.description = str((column.levels or ())[int(code)])
            self.chooser.children += tuple(self.ticks[: len(self.offered)])
            self.set_ticks(np.arange(len(self.values)) == self.offered[0])
            if len(self.values) > MOST_TICKS:
                self.report(say("These are the {n} most common categories.", n=MOST_TICKS))

    def drag(self) -> None:
        if self.threshold in self.chooser.children:  # A drag can arrive after its slider left.
            low, high = self.values[self.threshold.value :][:2].tolist()
            self.propose(threshold_between(self.feature.value, low, high))

    def tick(self, button: int) -> None:
        if self.ticks[button] in self.chooser.children:
            self.set_ticks(self.ticked ^ (np.arange(len(self.values)) == self.offered[button]))

    def set_ticks(self, ticked: Array) -> None:
        self.ticked, self.draft = ticked, None
        for button, is_ticked in zip(self.ticks, ticked[self.offered], strict=False):
            button.icon = "check-square" if is_ticked else "square-o"
        if ticked.all() or not ticked.any():
            self.report(say("Tick some categories, but not all: each side needs rows."))
        else:
            self.propose(subset_rule(self.feature.value, self.values.astype(int), ticked))

    def propose(self, rule: Rule) -> None:
        self.draft = self.hand.move(self.leaf, self.rows, rule)

    def hint(self) -> None:
        """Move the controls to the split that CART would make in this leaf."""
        rule = grow_cart(self.rows, Limits(max_depth=1), max_surrogates=0).root.rule
        if rule is None:
            self.report(say("CART would not split this leaf."))
            return
        self.feature.value = rule.feature
        self.choose_feature()
        if self.rows.columns[rule.feature].has_order:
            self.threshold.value = int((self.values <= rule.sides[0][1]).sum()) - 1
            self.drag()
        else:
            self.set_ticks(np.isin(self.values, list(rule.sides[0])))
        self.report(say("This is the split that CART would make here."))

    def keep(self) -> None:
        self.select(self.shown.root)

    def undo(self) -> None:
        """Drop the draft or, if there is none, the last split kept, or a restored tree."""
        if self.is_just_restored() and self.before_restoring:
            self.show(self.before_restoring)
            return
        if not self.draft and self.hand.moves:
            self.leaf = self.hand.moves[-1].leaf
            self.hand.undo()
        self.draft = None
        self.select(self.leaf)

    def save(self) -> None:
        self.report(self.save_png(self.picture, "my-tree"))

    def redraw(self) -> None:
        hand, draft = self.hand, self.draft
        self.shown = tree = hand.tree_after(self.moves_shown()) if draft else hand.tree
        marked = draft.children if draft else [self.leaf]
        side = panels.split_panels(tree, self.rows, draft) if draft else panels.instructions()
        left = above(panels.tree_panel(tree, marked), panels.scoreboard(hand, tree))
        self.picture = beside(left, side)
        self.screen.value = to_svg(self.picture, styled=False)
        svg, alt = b64encode(self.screen.value.encode()).decode(), escape(self.picture.alt)
        self.publish_still(f'<img src="data:image/svg+xml;base64,{svg}" alt="{alt}">', True)
        self.cover_leaves(tree)
        self.keep_button.disabled = not draft
        self.undo_button.disabled = not (draft or hand.moves)

    def cover_leaves(self, tree: Tree) -> None:
        """Lay a button over each leaf drawn, and over each stub of folded leaves."""
        boxes = node_boxes(tree, self.picture)
        width, height = self.picture.width, self.picture.height
        self.ends = [node for node in boxes if boxes.keys().isdisjoint(node.children)]
        for n in range(len(self.covers), len(self.ends)):
            self.covers.append(self.button("", partial(self.click, n)))
        for cover, node in zip(self.covers, self.ends, strict=False):
            box, layout = boxes[node], cover.layout
            cover.tooltip = say("node {n}", n=tree.nodes.index(node))
            with layout.hold_sync():  # In percent, since the picture shrinks with the window.
                layout.left, layout.width = f"{box.x / width:%}", f"{box.width / width:%}"
                layout.top, layout.height = f"{box.y / height:%}", f"{box.height / height:%}"
        self.board.children = [self.screen, *self.covers[: len(self.ends)]]

    def click(self, cover: int) -> None:
        self.select(self.ends[cover])
