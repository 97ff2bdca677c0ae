"""Reading hand-ins without running them: their cells, and which answers they hold."""

import ast
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple
from zipfile import ZipFile

from IPython.core.inputtransformer2 import TransformerManager

from cartlib.course.datasets import COURSE

MOST_MEGABYTES = 100
SKIPPED = re.compile(r"(^|/)(\.[^./]|__MACOSX/)|\.csv$", re.IGNORECASE)
CHECK = re.compile(r"^ *check\('(.+?)', (.+)\)$", re.MULTILINE)
# Released notebooks lack these exercises, so they count only in a hand-in that mentions them.
ADDED_LATER = ("sklearn_", "bits_")
# What Python 3.12 added: any code in an f-string's braces, and new ways to write types.
F_STRING = re.compile(r"""\b[fF](["'])(\{([^{}]|\{[^{}]*\})*\}|(?!\1)[^{\n])*\1""")
NEW_TYPES = re.compile(r"^( *(?:def|class) \w+)\[.*?\]|^type (?=\w+ =)", re.MULTILINE)


class Cell(NamedTuple):
    kind: str
    text: str
    statements: tuple[str, ...] = ()
    note: str = ""


class Answer(NamedTuple):
    sheet: str  # The exercise notebook.
    name: str
    variable: str  # Or whatever else the student gave to `check`.


def read_cell(kind: str, text: str) -> Cell:
    if kind != "code":
        return Cell(kind, text)
    older = NEW_TYPES.sub(r"\1", F_STRING.sub(lambda found: repr(found[0]), text))
    try:
        with suppress(SyntaxError):
            return Cell(kind, text, statements_of(text))
        note = "needs a newer Python, so its f-strings were read as plain text"
        return Cell(kind, text, statements_of(older), note)
    except (SyntaxError, ValueError) as error:
        return Cell(kind, text, note=f"is not valid Python: {error.args[0]}")


def statements_of(text: str) -> tuple[str, ...]:
    return tuple(map(ast.unparse, ast.parse(TransformerManager().transform_cell(text)).body))


def read_cells(notebook: bytes) -> list[Cell]:
    try:
        cells = json.loads(notebook)["cells"]
        return [read_cell(cell["cell_type"], "".join(cell["source"])) for cell in cells]
    except (ValueError, LookupError, TypeError) as error:
        raise ValueError("it is not a readable notebook") from error


def hand_ins(name: str, opener: Callable, zips: int = 0) -> Iterator[tuple]:
    """A file's name with its cells or its error, or the same for each file in a zip.

    Nothing is unpacked to disk, so no name inside a zip can reach a real file.
    """
    if SKIPPED.search(name):
        return
    try:
        with opener() as file:
            if name.lower().endswith(".zip") and zips < 2:
                archive = open_zip(io.BytesIO(within_limit(file)) if zips else file)
                for inside in (entry for entry in archive.infolist() if not entry.is_dir()):
                    path = f"{name}/{inside.filename}"
                    yield from hand_ins(path, partial(archive.open, inside), zips + 1)
            else:
                yield name, read_cells(within_limit(file))
    except Exception as error:  # Each kind of compression has its own errors.
        yield name, error


def open_zip(file: Any) -> ZipFile:
    """Names with no stated encoding are UTF-8 from macOS, and GBK from Chinese Windows."""
    with suppress(UnicodeDecodeError):
        return ZipFile(file, metadata_encoding="utf-8")
    with suppress(UnicodeDecodeError):
        archive = ZipFile(file, metadata_encoding="gbk")
        # Müller, from Western Windows, is valid GBK too, but holds no everyday character.
        if not "".join(archive.namelist()).encode("gb2312", "ignore").isascii():
            return archive
    return ZipFile(file)


def within_limit(file: io.BufferedIOBase) -> bytes:
    if len(content := file.read(MOST_MEGABYTES * 10**6 + 1)) > MOST_MEGABYTES * 10**6:
        raise ValueError(f"it is larger than {MOST_MEGABYTES} MB")
    return content


def text_of(cells: list[Cell]) -> str:
    return "\n".join("\n".join(cell.statements) or cell.text for cell in cells)


@cache
def sheets() -> list[tuple[str, list[Cell]]]:
    """The exercise notebooks of every language."""
    paths = sorted(COURSE.glob("notebooks/**/exercises/*.ipynb"))
    return [(path.stem, read_cells(path.read_bytes())) for path in paths]


@cache
def given_texts() -> set[str]:
    """Each statement and each cell of prose, as the sheets come."""
    return {text for _, cells in sheets() for c in cells for text in c.statements or [c.text]}


def defines(text: str, variable: str) -> bool:
    name = re.escape(variable)
    return bool(
        re.search(rf"^( *(?:def|class) {name}\b|{name}(\[.*\])? *=)", text, re.MULTILINE)
    )


def answers_in(cells: list[Cell]) -> list[Answer]:
    """Files get renamed and joined, and cells deleted, so titles, answers and checks vote."""
    text, votes, asked = text_of(cells), dict[str, int](), {}
    checked = CHECK.findall(text)
    for sheet, given in sheets():
        asked[sheet] = CHECK.findall(text_of(given))
        signs = sum(defines(text, v) + (name in dict(checked)) for name, v in asked[sheet])
        has_title = given[0].text.splitlines()[0] in text
        votes[sheet] = max(votes.get(sheet, 0), signs + 3 * has_title)
    main = max(votes, key=votes.__getitem__)
    if votes[main] < 2 or (re.match(r"# \d\d ·", text) and not checked):  # That is a lesson.
        raise ValueError("it is not one of the course's exercise notebooks")
    found = [sheet for sheet in votes if votes[sheet] >= 3 or sheet == main]
    answers = [Answer(sheet, *pair) for sheet in found for pair in asked[sheet]]
    homes = {answer.name: answer.sheet for answer in answers}
    usual = {answer[1:] for answer in answers}
    answers += [Answer(homes.get(n, main), n, v) for n, v in checked if (n, v) not in usual]
    return [a for a in answers if a.name in text or not a.name.startswith(ADDED_LATER)]
