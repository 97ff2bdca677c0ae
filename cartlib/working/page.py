"""A working as plain data, and that data written out as HTML or as plain text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from cartlib.support.language import speaking
from cartlib.support.trees import Tree
from cartlib.support.wording import printable
from cartlib.words.outline import outline

STYLE = Path(__file__).with_name("working.css").read_text("utf-8")


class Formula(str):
    """Arithmetic, with none of a user's words in it. A worksheet typesets its fractions."""


class Grid(NamedTuple):
    """A table of text. A cell may hold several lines."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    bold: Sequence[int] = ()  # The numbers of the rows to pick out.
    kind: str = ""  # For a style sheet.
    classes: Sequence[str] = ()  # Those of the last column, in the order of their colours.

    def only(self, *columns: int) -> "Grid":
        headings, *rows = ([row[n] for n in columns] for row in (self.headings, *self.rows))
        return self._replace(headings=headings, rows=rows)


class Figure(NamedTuple):
    """A tree to draw, with the options of `tree_picture`."""

    tree: Tree
    options: dict[str, Any] = {}

    def picture(self, **more: Any) -> Any:
        from cartlib.pictures.tree_picture import tree_picture  # matplotlib is slow to load.

        return tree_picture(self.tree, **self.options, **more)


class Section(NamedTuple):
    """Blocks under a title. A notebook can fold them away."""

    title: str
    blocks: Sequence["Block"]
    is_open: bool = True


Block = str | Grid | Figure | Section


def width(text: str) -> int:
    """A Chinese character or quotation mark takes the room of two letters."""
    return sum(2 if east_asian_width(c) in "WF" or c in "“”" else 1 for c in text)


def text_table(grid: Grid) -> str:
    rows = [[cell.split("\n") for cell in row] for row in (grid.headings, *grid.rows)]
    lines = [line for row in rows for line in zip_longest(*row, fillvalue="")]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, tuple("─" * n for n in widths))
    padded = (zip(line, widths, strict=True) for line in lines)
    return "\n".join(
        "  ".join(cell + " " * (n - width(cell)) for cell, n in line).rstrip()
        for line in padded
    )


def as_text(block: Block) -> str:
    if isinstance(block, Section):
        body = "\n".join(map(as_text, block.blocks))
        return f"{block.title}\n{indent(body, '  ')}"
    if isinstance(block, Figure):
        return "\n".join(outline(block.tree, node_ids=block.options.get("node_ids", False)))
    return text_table(block) if isinstance(block, Grid) else block


def html_lines(text: str) -> str:
    # A notebook would take whatever stands between two dollar signs for mathematics.
    return escape(text).replace("$", "<span>$</span>").replace("\n", "<br/>")


def html_table(grid: Grid) -> str:
    head = "".join(f"<th>{html_lines(cell)}</th>" for cell in grid.headings)
    body = ""
    for number, row in enumerate(grid.rows):
        form = "<td><b>{}</b></td>" if number in grid.bold else "<td>{}</td>"
        body += f"<tr>{''.join(form.format(html_lines(cell)) for cell in row)}</tr>"
    return f'<table class="{grid.kind}"><thead><tr>{head}</tr></thead>{body}</table>'


def embedded_png(figure: Figure) -> str:
    return figure.picture()._repr_mimebundle_()[0]["text/html"]


def as_html(blocks: Iterable[Block], draw: Callable[[Figure], str] = embedded_png) -> str:
    html = ""
    for block in blocks:
        if isinstance(block, Section):
            state = ' open=""' if block.is_open else ""
            title = f"<summary><b>{html_lines(block.title)}</b></summary>"
            html += f"<details{state}>{title}{as_html(block.blocks, draw)}</details>"
        elif isinstance(block, Grid):
            html += f'<div class="wide">{html_table(block)}</div>'
        else:
            html += f"<p>{draw(block) if isinstance(block, Figure) else html_lines(block)}</p>"
    return html


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Something to read: a notebook shows it, and `print` gives it as plain text."""

    language: str

    def blocks(self, in_notebook: bool = False) -> list[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        with speaking(self.language):
            return printable("\n\n".join(map(as_text, self.blocks())))

    def html(self) -> str:
        with speaking(self.language):
            body = as_html(self.blocks(in_notebook=True))
        return f'<div class="cartlib-working"><style>{STYLE}</style>{body}</div>'

    _repr_html_ = html
