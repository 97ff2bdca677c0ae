"""Building a tree by hand, against CART."""

from typing import Any

from cartlib.support.language import SPOKEN, speaking
from cartlib.widgets.builder.model import HandTree, Move
from cartlib.widgets.builder.widget import BuilderWidget


class TreeBuilder(HandTree):
    """A hand-built tree that shows itself. The mouse and the code change the same tree."""

    language: str | None = None
    widget: BuilderWidget | None = None

    def set_moves(self, moves: list[Move]) -> None:
        super().set_moves(moves)
        if self.widget:
            self.widget.restart()

    def __repr__(self) -> str:
        return f"<TreeBuilder: {self.tree.task}, leaves {self.tree.get_n_leaves()}>"

    def _repr_mimebundle_(self, **_: object) -> Any:
        with speaking(self.language):
            self.widget = self.widget or BuilderWidget(self)
        return self.widget.bundle(self.widget.picture, repr(self))


def tree_builder(
    X: Any, y: Any, *, criterion: str | None = None, held_out: tuple[Any, Any] | None = None,
    language: str | None = None,
) -> TreeBuilder:  # fmt: skip
    """Grow a tree by mouse or with `ask`, and see its errors beside those of CART's tree.

    >>> builder = tree_builder([[1], [2], [3]], ["cat", "cat", "dog"])
    >>> builder.ask(0, "x0", 2.5).tree.predict([[9]]).tolist()
    ['dog']
    """
    builder = TreeBuilder(X, y, criterion, held_out)
    with speaking(language):
        builder.language = SPOKEN.get()
    return builder
