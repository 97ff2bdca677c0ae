"""Lesson 18: choose a file and a target, and see the pruned tree."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets
import pandas as pd

from cartlib.course.datasets import COURSE
from cartlib.course.widgets.upload import upload_button
from cartlib.pictures.paint_svg import to_svg
from cartlib.pictures.picture import Picture
from cartlib.pictures.tree_picture import tree_picture
from cartlib.spreadsheet.doubts import Doubt
from cartlib.spreadsheet.identifiers import row_namers
from cartlib.spreadsheet.problem import describe, pose_problem
from cartlib.spreadsheet.reading import find_names, interpret
from cartlib.spreadsheet.sheets import WORKBOOKS, check_size, read_sheet
from cartlib.spreadsheet.table_tree import grow_and_prune
from cartlib.support.language import say, sentences
from cartlib.support.trees import Tree
from cartlib.support.wording import counted
from cartlib.widgets.panel import Panel

TABLES = (".csv", ".tsv", ".data", *WORKBOOKS)
SIZE = (640, 360)  # The shape of a slide.
STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"


class ColumnLine(widgets.HBox):
    """A column's tick, what it was taken to be and, if that is in doubt, the ways out."""

    def __init__(self, doubt: Doubt | None) -> None:
        ways = [(words, answer) for answer, words in doubt.answers.items()] if doubt else []
        self.tick, self.words = widgets.Checkbox(indent=False), widgets.HTML()
        self.answer = widgets.Dropdown(options=[(say("leave it out"), ""), *ways])
        self.answer.layout.flex, layout = "none", {"flex": "1 0 100%" if doubt else "1 0 50%"}
        super().__init__([self.tick, self.words, self.answer], layout=layout)

    def show(self, column: pd.Series, doubt: Doubt | None, reason: str | None) -> None:
        words = say("unticked, as {reason}", reason=reason) if reason else describe(column)
        name = f"<b>{escape(str(column.name))}</b>"
        self.words.value = name + say(": ") + escape(doubt.problem if doubt else words)
        self.tick.value = not (doubt or reason)


class TablePicker:
    """Pick or upload a table, tick its columns, and grow its pruned tree, kept in `.tree`."""

    def __init__(
        self, path: str | PathLike[str], target: str | None = None, ignore: Iterable[str] = ()
    ) -> None:
        self.uploads = TemporaryDirectory()  # So that an upload replaces no file.
        self.tree: Tree | None = None
        self.lines: dict[str, ColumnLine] = {}
        self.build_widget()
        self.widget.guarded(partial(self.begin, Path(path).expanduser(), target, ignore))()

    def begin(self, path: Path, target: str | None, ignore: Iterable[str]) -> None:
        self.add_file(path)
        if target is not None:
            (self.target.value,) = find_names([target], self.lines)
        for name in find_names(ignore, self.lines):
            self.lines[name].tick.value = False
        self.grow()

    def build_widget(self) -> None:
        self.widget = panel = Panel().add_class("cartlib-picker")

        def menu(name: str, action: Callable[[], None]) -> widgets.Dropdown:
            dropdown = widgets.Dropdown(description=name)
            dropdown.observe(panel.guarded(action), "value")
            return dropdown

        self.file, self.sheet = menu(say("file"), self.open_file), menu(say("sheet"), self.read)
        self.encoding = menu(say("encoding"), self.read)
        self.target = menu(say("target"), self.forget_tree)
        self.node = menu(say("show"), self.draw)
        self.header = widgets.Checkbox(True, description=say("has column names"), indent=False)
        self.header.observe(panel.guarded(self.read), "value")
        self.reload_button = panel.button(say("Read again"), self.read)
        self.grow_button = panel.button(say("Grow the tree"), self.grow, button_style="primary")
        self.save_button = panel.button(say("Save PNG"), self.save)
        self.notes, self.findings, self.screen = widgets.HTML(), widgets.HTML(), widgets.HTML()
        upload = upload_button(",".join((*TABLES, ".txt")), self.receive)
        source = [self.file, self.sheet, self.encoding, upload, self.reload_button, self.header]
        growing = [self.target, self.grow_button, self.node, self.save_button]
        top, self.columns, bottom = (
            widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in (source, [], growing)
        )
        panel.children += (top, self.notes, self.columns, bottom, panel.status, self.findings)
        panel.children += (self.screen, widgets.HTML(STYLE, layout={"display": "none"}))

    def add_file(self, chosen: Path) -> None:
        paths = [*tables_in(COURSE / "data", Path()), *dict(self.file.options).values(), chosen]
        self.file.options = list({path.name: path for path in paths}.items())
        self.file.value = chosen
        self.open_file()

    def receive(self, name: str, size: int, content: bytes) -> None:
        def open_upload() -> None:
            check_size(name, size)
            (path := Path(self.uploads.name, name)).write_bytes(content)
            self.add_file(path)

        self.widget.guarded(open_upload)()

    def open_file(self) -> None:
        self.sheet.options = self.encoding.options = ()
        self.header.value = True
        self.read()

    def read(self) -> None:
        # Emptied first, so that a file that fails never shows the last one's columns.
        self.lines, self.columns.children, self.target.options = {}, (), ()
        self.notes.value = ""
        self.forget_tree()
        try:
            self.found = read_sheet(
                self.file.value, self.encoding.value or None, self.sheet.value
            )
        except Doubt as doubt:
            ways = [(words, answer) for answer, words in doubt.answers.items()]
            self.encoding.options, self.encoding.index = [("?", ""), *ways], 0
            advice = say("Choose under “encoding”, or save the file as CSV UTF-8.")
            raise ValueError(sentences(doubt.problem, advice)) from None
        self.sheet.options, self.sheet.index = self.found.names, 0 if self.found.names else None
        self.read_columns()
        for name, column in self.table.items():
            self.lines[name] = line = ColumnLine(self.doubts.get(name))
            line.show(column, self.doubts.get(name), self.reasons.get(name))
            line.tick.observe(self.widget.guarded(self.forget_tree), "value")
            line.answer.observe(self.widget.guarded(partial(self.settle, name)), "value")
        self.columns.children, self.target.options = list(self.lines.values()), list(self.lines)
        self.target.value = self.target.options[-1]
        self.forget_tree()

    def read_columns(self) -> None:
        answers = {name: x.answer.value for name, x in self.lines.items() if x.answer.value}
        self.table, self.doubts = interpret(self.found, answers, self.header.value)
        self.reasons = row_namers(self.table, target=self.table.columns[-1])
        size = say("Read {rows}.", rows=counted(len(self.table), "row"))
        self.notes.value = escape(sentences(size, *self.table.attrs["notes"]))

    def settle(self, name: str) -> None:
        self.read_columns()
        self.lines[name].show(self.table[name], self.doubts.get(name), self.reasons.get(name))
        self.forget_tree()

    def forget_tree(self) -> None:
        """The picture no longer matches the controls, so it goes."""
        self.tree, self.node.options = None, ()
        self.screen.value = self.findings.value = ""
        self.save_button.disabled, self.grow_button.disabled = True, not self.lines
        for name, line in self.lines.items():
            line.tick.disabled = name == self.target.value or name in self.doubts
        self.widget.report(say("Choose the target, untick any leaks, and grow the tree."))

    def grow(self) -> None:
        self.forget_tree()
        target = self.target.value
        if target in self.doubts:
            raise ValueError(say("First choose how to read it, beside {name!r}.", name=target))
        self.widget.report(say("Growing and cross-validating…"))
        keep = [name for name, line in self.lines.items() if line.tick.value]
        ignore = [name for name in self.lines if name not in (*keep, target)]
        problem = pose_problem(self.table, target, ignore=ignore, keep=keep)
        result = grow_and_prune(problem)
        self.tree, self.save_button.disabled = result.tree, False
        self.findings.value = escape(sentences(*problem.notes, *result.summary()))
        inner = [k for k, node in enumerate(self.tree.nodes) if k and node.rule]
        below = [(say("node {n}", n=k), k) for k in inner]
        self.node.options, self.node.index = [(say("the whole tree"), 0), *below], 0
        self.draw()

    def picture(self) -> Picture:
        return tree_picture(self.tree, size=SIZE, node=self.node.value)

    def draw(self) -> None:
        self.screen.value = to_svg(self.picture())
        self.widget.report("")

    def save(self) -> None:
        self.widget.report(self.widget.save_png(self.picture(), f"{self.file.value.stem}-tree"))

    def __repr__(self) -> str:
        return f"<TablePicker: {self.file.label}>"

    def _repr_mimebundle_(self, **_: object) -> Any:
        return self.widget.bundle(self.picture() if self.tree else None, repr(self))


def tables_in(*folders: Path) -> list[Path]:
    paths = (path for folder in folders for path in sorted(folder.iterdir()))
    # Excel keeps a lock file, ~$name.xlsx, beside an open workbook.
    return [p for p in paths if p.suffix.lower() in TABLES and not p.name.startswith("~$")]
