"""What a picture of a tree has to say, before any of it is given a place or a size."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import pairwise
from typing import Any

from cartlib.models.any_model import tree_of
from cartlib.pictures.options import chosen_colours, hidden_parts, with_class_names
from cartlib.pictures.palette import FAINT, MUTED, tint, value_colour
from cartlib.support.checks import as_pair, check_number, depth_limit
from cartlib.support.language import say
from cartlib.support.rows import encode_held_out
from cartlib.support.subtrees import cost_for, link_strengths
from cartlib.support.table import Array
from cartlib.support.trees import Tree, descend, walk
from cartlib.support.wording import counted, format_number
from cartlib.tree import TIE, Node, vote
from cartlib.words import nodes, questions
from cartlib.words.explain import detour, one_row, visited

# Room to write. A blank's length is fixed, so that it gives nothing away.
BLANK, LONG_BLANK = "_" * 7, "_" * 16
MOST_DESCRIBED = 15


class Scene:
    """The options of `tree_picture`, checked, and what they mean for each node."""

    def __init__(
        self, model: Any, *, max_depth: int | None = None, node: int = 0, highlight: Any = None,
        data: Any = None, alpha: float | None = None, cost: str = "impurity",
        strengths: bool = False, marked: Collection[Node] = (),
        shown: Collection[Node] | None = None, shades: tuple[float, float] | None = None,
        hide: Any = None, legend: bool = True, colors: Any = None, class_names: Any = None,
        node_ids: bool = False,
    ) -> None:  # fmt: skip
        tree = tree_of(model)
        cost = cost_for(tree, cost)
        check_number("node", node, 0, whole=True)
        if node > (last := len(tree.nodes) - 1):
            raise ValueError(f"There is no node {node}: they run from 0 to {last}.")
        self.tree, self.top = with_class_names(tree, class_names), tree.nodes[node]
        self.max_depth, self.node_ids = depth_limit(max_depth), node_ids
        self.marked, self.shown = set(marked), shown
        means = [each.value[0] for each in tree.nodes]
        low, high = shades or (min(means), max(means))
        self.shades = low, high  # Drawn lightest and darkest.
        self.colours, self.hide = chosen_colours(tree, colors), hidden_parts(hide, legend)
        if tree.classes is None and "predictions" in self.hide:
            self.hide.add("legend")  # Its ends are two of the predictions.
        self.path = {} if highlight is None else self.path_of(highlight)
        self.data = None if data is None else self.encoded(tree, data)
        self.removed: set[Node] = set()
        self.strengths = link_strengths(tree, cost) if strengths and alpha is None else {}
        if alpha is not None:
            self.show_pruning(alpha, cost, strengths)

    def path_of(self, highlight: Any) -> dict[Node, str]:
        """The nodes that a row lights, with how it reached each."""
        _, row = one_row(self.tree, highlight, "highlight")
        is_told = self.hide.isdisjoint({"questions", "answers", "counts"})
        path = {self.tree.root: ""}
        for parent, child in pairwise(visited(self.tree, row)):
            path[child] = detour(self.tree, parent, row) if is_told else ""
        return path

    def encoded(self, tree: Tree, data: Any) -> tuple[Array, Array]:
        if given_away := sorted(self.hide - {"impurity", "legend"}):
            raise ValueError(f"The plots of data= would give the hidden {given_away[0]} away.")
        return encode_held_out(*as_pair("data", data), tree.columns, tree.classes)

    def show_pruning(self, alpha: float, cost: str, every_strength: bool) -> None:
        check_number("alpha", alpha, 0)
        parents_first = reversed(link_strengths(self.tree, cost, alpha).items())
        for node, g in parents_first:
            if node in self.removed or g <= alpha * (1 + TIE):
                self.removed.update(node.children)
            if every_strength or node.children[0] in self.removed:
                self.strengths[node] = g

    @cached_property
    def numbers(self) -> dict[Node, int]:
        return {node: number for number, node in enumerate(self.tree.nodes)}

    @cached_property
    def n_leaves(self) -> dict[Node, int]:
        return nodes.n_leaves_below(self.tree)

    @cached_property
    def rows(self) -> dict[Node, Array]:
        """The rows of `data` that reach each node."""
        return dict(descend(self.tree.root, self.data[0])) if self.data else {}

    @cached_property
    def wanted(self) -> set[Node]:
        """The nodes to fold last: those lit or marked, and all above them."""
        # Marks move from one step of growth to the next, and the layout must not.
        wanted = {*self.path, *(self.marked if self.shown is None else ())}
        for node in reversed(self.tree.nodes) if wanted else ():
            if not wanted.isdisjoint(node.children):
                wanted.add(node)
        return wanted

    def is_waiting(self, node: Node) -> bool:
        """Whether a growing tree has yet to split this node, which is a leaf until then."""
        is_split = bool(node.rule and node.children)
        return self.shown is not None and is_split and node not in self.shown

    def mark_inside(self, stub: Node) -> Node | None:
        """The lit leaf, or the first marked node, that is folded away in an unmarked stub."""
        if stub in self.marked or self.wanted.isdisjoint(stub.children):
            return None
        sought = {*self.marked, *list(self.path)[-1:]}
        return next((node for node, _ in walk(stub) if node in sought), None)

    def colour(self, node: Node) -> str:
        """The fill of this node as a leaf."""
        if "predictions" in self.hide:
            return tint(FAINT, 0.5)
        if self.tree.classes is None:
            return value_colour(node.value[0], *self.shades, self.colours[0])
        return tint(self.colours[vote(node.value)], 0.25)

    def border(self, node: Node) -> str:
        """The stroke around this node as a leaf."""
        if "predictions" in self.hide:
            return MUTED
        if self.tree.classes is None:
            return value_colour(1, 0, 1, self.colours[0])
        return self.colours[vote(node.value)]

    def share(self, node: Node) -> float:
        """How thick to draw the branch to this node, from 0 to 1."""
        return 0.1 if "counts" in self.hide else node.n_rows / self.top.n_rows

    def is_lit(self, node: Node) -> bool:
        return node in self.path or node in self.marked

    def n_rows(self, node: Node) -> str:
        return (
            say("{n} rows", n=BLANK) if "counts" in self.hide else counted(node.n_rows, "row")
        )

    def strength(self, node: Node) -> str:
        return f"g = {format_number(self.strengths[node], 3)}"

    def question(self, node: Node) -> str:
        return LONG_BLANK if "questions" in self.hide else questions.question(self.tree, node)

    def prediction(self, node: Node) -> str:
        is_hidden = "predictions" in self.hide
        return LONG_BLANK if is_hidden else nodes.prediction_words(self.tree, node)

    def branches(self, node: Node) -> list[tuple[Node, str]]:
        pairs = questions.branches(self.tree, node)
        return [(child, BLANK if "answers" in self.hide else words) for child, words in pairs]

    def folded(self, stub: Node) -> str:
        return nodes.more_leaves(sum(self.n_leaves[child] for child in stub.children))

    def description(self, opened: dict[Node, list[tuple[Node, str]]]) -> str:
        """Alt text, given the branches drawn under each node. What is hidden stays hidden."""

        def name(node: Node) -> str:
            if node in opened:
                return f"“{self.question(node)}”"
            if node.is_leaf or self.is_waiting(node):
                return say("predict {prediction}", prediction=self.prediction(node))
            return self.folded(node)

        splits = counted(len(opened), "split")
        lines = [say("A decision tree with {splits} drawn.", splits=splits)]
        for node, below in list(opened.items())[:MOST_DESCRIBED]:
            arms = say("; ").join(f"{answer} → {name(child)}" for child, answer in below)
            lines.append(say("At {node}: {branches}.", node=name(node), branches=arms))
        if len(opened) > MOST_DESCRIBED:
            lines.append(say("And {n} more splits.", n=len(opened) - MOST_DESCRIBED))
        elif not opened:
            lines.append(say("Its root: {node}.", node=name(self.top)))
        drawn = [self.top, *(child for below in opened.values() for child, _ in below)]
        if lit := [name(node) for node in drawn if node in self.path]:
            lines.append(say("One row's path is lit: {path}.", path=" → ".join(lit)))
        marks = (node for node in self.tree.nodes if node in self.marked)
        if marked := [name(n) if n.is_leaf else self.question(n) for n in marks]:
            lines.append(
                say("Outlined: {nodes}", nodes=say("; ").join(marked[:MOST_DESCRIBED]))
            )
        if n_removed := len(self.removed.intersection(drawn)):
            lines.append(say("Pruning removes the {n} nodes in grey.", n=n_removed))
        return re.sub(f"{BLANK}_*", lambda _: say("(blank)"), "\n".join(lines))
