"""From a CSV file or a workbook to rows of text, numbered as a spreadsheet shows them."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import openpyxl
from openpyxl.utils import get_column_letter

from cartlib.spreadsheet.decoding import decode
from cartlib.spreadsheet.doubts import refusal
from cartlib.support.language import listed, say

MOST_BYTES = 20_000_000  # Of a file, and of a workbook once it is unpacked.
MOST_CELLS = 2_000_000
MOST_COLUMNS = 1_000
# Earlier ones win a tie: a comma is the likeliest to be part of a cell, as in 1,5.
SEPARATORS = "\t;,， "
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
OTHER_FORMATS = (".xlsb", ".ods", ".numbers", ".et", ".pdf", ".docx", ".json", ".arff")
INVISIBLE = re.compile("[\x00\u200b\u200e\u200f\ufeff]")
Rows = dict[int, list[str]]  # By row number.


class StoredNumber(str):
    """A number that a workbook stored as one, so its point is surely a decimal point."""


@dataclass(frozen=True)
class Sheet:
    """The rows that hold anything. A workbook has no separator, but has named sheets."""

    rows: Rows
    separator: str | None
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # This sheet's first.
    has_row_names: bool = False
    hidden_rows: Collection[int] = ()
    hidden_columns: Collection[int] = ()  # By position, from 0.


def filled(cells: list[str]) -> list[int]:
    return [i for i, text in enumerate(cells) if text]


def start(cells: list[str]) -> str:
    """How a row begins, for a message."""
    text = cells[filled(cells)[0]]
    return repr(text if len(text) <= 40 else text[:39] + "…")


def down(rows: Rows, i: int) -> list[str]:
    return [cells[i] for cells in rows.values() if i < len(cells)]


def check_size(name: str, n_bytes: int) -> None:
    if n_bytes > MOST_BYTES:
        raise refusal(
            "{name} is {size:,.1f} MB, and the limit is {most:g} MB. "
            "Save a CSV file with fewer rows or columns.",
            name=name, size=n_bytes / 1e6, most=MOST_BYTES / 1e6,
        )  # fmt: skip


def check_shape(n_rows: int, n_columns: int) -> None:
    if n_columns > MOST_COLUMNS or n_rows * n_columns > MOST_CELLS:
        raise refusal(
            "The table is past the limit of {cells:,} cells or {columns:,} columns. "
            "Save a copy with fewer rows or columns.",
            cells=MOST_CELLS, columns=MOST_COLUMNS,
        )  # fmt: skip


def read_sheet(path: Path, encoding: str | None, sheet: str | None) -> Sheet:
    if not path.exists():
        raise FileNotFoundError(say("There is no file {path}.", path=path))
    if path.suffix.lower() in OTHER_FORMATS or path.is_dir():
        raise refusal("{name} is not a CSV, TSV or Excel file. Save it as one.", name=path.name)
    check_size(path.name, path.stat().st_size)
    if path.suffix.lower() in WORKBOOKS:
        return read_workbook(path, sheet)
    if sheet is not None:
        raise refusal("{name} is not a workbook, so it has no sheets.", name=path.name)
    return read_separated(path, encoding)


@lru_cache(maxsize=4096)
def tidy(text: str) -> str:
    """Cells that look the same become the same: single spaces, and accents in one form."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def read_separated(path: Path, encoding: str | None) -> Sheet:
    if is_zipfile(path):
        raise refusal("{name} is not text. If it is a workbook, name it .xlsx.", name=path.name)
    notes: list[str] = []
    text = decode(path.read_bytes(), encoding, notes)
    if re.match(r" *[\d.]+  +[\d.]+ ", text):  # Numbers lined up by hand, with the odd tab.
        text = text.replace("\t", " ")
    separator = max(SEPARATORS, key=lambda each: rows_in_step(text[:100_000], each))
    rows, width, spans_lines = {}, 0, False
    for number, cells in records(text, separator):
        spans_lines = spans_lines or "\n" in "".join(cells)
        if any(cells := list(map(tidy, cells))):
            rows[number], width = cells, max(width, len(cells))
            check_shape(len(rows), width)
    if spans_lines:  # A line break in a cell, or a stray quote that swallowed rows?
        list(records(text, separator, strict=True))
    if separator == " ":
        notes.append(say("Split the rows at spaces."))
    # Among bare commas, a cell too many in every row is more likely to be a decimal comma.
    may_be_r = separator in " \t" or text.startswith('"')
    return Sheet(rows, separator, tuple(notes), has_row_names=may_be_r and is_one_short(rows))


def is_one_short(rows: Rows) -> bool:
    """Whether the header lacks one name, and the rows start with theirs: R's write.table."""
    header, *body = list(rows.values()) or [[]]
    is_longer = len(header) > 1 and all(len(cells) == len(header) + 1 for cells in body)
    has_names = len({cells[0] for cells in body}) == len(body)
    return is_longer and has_names and any(cells[-1] for cells in body)


def records(text: str, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    lines, number = io.StringIO(text, newline=None), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(reader, start=1):
            yield number, cells
    except csv.Error:
        raise refusal('Row {n} seems to have a stray quote (").', n=number + 1) from None


def rows_in_step(text: str, separator: str) -> float:
    """How many rows this separator cuts into the same number of cells. Spaces count less."""
    rows = records(re.sub(r'"[^"\r\n]*"', "\ufffc", text), separator)
    # Quotes go around a whole cell, so R's `"1" 1,5` is not cut at its comma.
    widths = Counter(len(r) for _, r in rows if r[1:] and not re.match(r"\ufffc +\S", r[0]))
    return max(widths.values(), default=0) / (3 if separator == " " else 1)


def read_workbook(path: Path, wanted: str | None) -> Sheet:
    sheets = {sheet.title: sheet for sheet in open_workbook(path).worksheets}
    if wanted is not None and wanted not in sheets:
        raise refusal("There is no sheet {a!r}. The sheets are {all}.", a=wanted, all=[*sheets])
    sizes = {
        name: size
        for name, sheet in sheets.items()
        if sheet.sheet_state == "visible" and (size := len(filled_cells(sheet)))
    }
    # The rest are often just notes.
    name = wanted or max(sizes, key=lambda name: sizes[name], default=next(iter(sheets)))
    notes = []
    if len(sizes) > 1 and not wanted:
        notes.append(say("Read {name!r}, the fullest sheet of {all}.", name=name, all=[*sizes]))
    rows, columns = hidden_in(sheets[name])
    if hidden := [*sorted(rows), *(get_column_letter(i + 1) for i in sorted(columns))]:
        first = listed(hidden[:10]) + "…" * (len(hidden) > 10)
        notes.append(say("Left out the hidden rows and columns: {which}.", which=first))
    names = tuple(dict.fromkeys([name, *sizes]))
    shown = visible_rows(sheets[name], rows, columns)
    return Sheet(shown, None, tuple(notes), names, hidden_rows=rows, hidden_columns=columns)


def hidden_in(sheet: Any) -> tuple[set[int], set[int]]:
    """The numbers of the hidden rows, and the positions of the hidden columns."""
    rows = {n for n, row in sheet.row_dimensions.items() if row.hidden}
    spans = [span for span in sheet.column_dimensions.values() if span.hidden]
    last = sheet.max_column
    return rows, {i for span in spans for i in range(span.min - 1, min(span.max, last))}


def open_workbook(path: Path) -> Any:
    content = io.BytesIO(path.read_bytes())
    try:
        if not content.getvalue().startswith(b"PK"):  # An xlsx is a zip, whatever its name.
            from cartlib.spreadsheet.old_excel import as_workbook

            return as_workbook(content.getvalue())
        with ZipFile(content) as archive, warnings.catch_warnings():
            unpacked = sum(member.file_size for member in archive.infolist())
            warnings.simplefilter("ignore")  # They are about styles, which do not matter here.
            if unpacked <= MOST_BYTES:
                workbook = openpyxl.load_workbook(content, data_only=True, keep_links=False)
    except Exception as error:  # Damage shows up as zip, XML, key and type errors alike.
        raise refusal(
            "{name} is empty, damaged, locked by a password, or a workbook only in name. "
            "Open it in a spreadsheet program and save it as xlsx.",
            name=path.name,
        ) from error
    check_size(say("Unpacked, {name}", name=path.name), unpacked)
    return workbook


def filled_cells(sheet: Any) -> dict[tuple[int, int], str]:
    # iter_rows would visit a million empty rows to reach one that was merely coloured.
    cells = {at: text for at, cell in sheet._cells.items() if (text := as_typed(cell.value))}
    for merged in sheet.merged_cells.ranges:  # A value merged down belongs to every row.
        if top := cells.get((merged.min_row, merged.min_col)):
            cells |= dict.fromkeys(merged.left, top)
    return cells


def visible_rows(sheet: Any, hidden_rows: set[int], hidden_columns: set[int]) -> Rows:
    cells = {at: x for at, x in filled_cells(sheet).items() if at[1] - 1 not in hidden_columns}
    numbers = sorted({row for row, _ in cells} - hidden_rows)
    width = max((column for _, column in cells), default=0)
    check_shape(len(numbers), width)
    return {row: [cells.get((row, c + 1), "") for c in range(width)] for row in numbers}


def as_typed(value: Any) -> str:
    """A workbook's cell, much as saving it to CSV would write it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return StoredNumber(value)
    if isinstance(value, float):  # Past 15 digits, =0.1+0.2 would differ from 0.3.
        return StoredNumber(f"{value:.15g}")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else tidy(str(value))
