"""A spreadsheet, as somebody really saved it, as a DataFrame."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from cartlib.spreadsheet.cells import (
    MISSING,
    TypedColumn,
    as_categories,
    as_numbers,
    spelling_key,
)
from cartlib.spreadsheet.doubts import Doubt
from cartlib.spreadsheet.header import find_columns
from cartlib.spreadsheet.identifiers import is_left_out_anyway
from cartlib.spreadsheet.sheets import Sheet, read_sheet
from cartlib.spreadsheet.summaries import ends_in_a_summary, summary_query
from cartlib.support.language import listed, say, sentences


def read_table(
    path: str | PathLike[str], header: bool = True, *, sheet: str | None = None,
    encoding: str | None = None, decimal: str | None = None, categories: Iterable[str] = (),
) -> pd.DataFrame:  # fmt: skip
    """Read a CSV, TSV or Excel file of up to 20 MB into columns of numbers and of text.

    It finds the separator, the header and the decimal mark, and lists what it skipped or
    tidied in the result's `attrs["notes"]`. A cell that could mean two things raises a
    ValueError that names it. Columns named in `categories` stay text, just as typed.
    With `header=False`, every row is data, and the names are "column A", "column B", ...

    >>> from cartlib.course.datasets import COURSE
    >>> table = read_table(COURSE / "data" / "penguins.csv")
    >>> table.shape, int(table["sex"].isna().sum())
    ((344, 8), 11)
    """
    found = read_sheet(Path(path).expanduser(), encoding, sheet)
    table, doubts = interpret(found, {}, header, decimal, categories)
    if doubts:
        first, *others = doubts
        also = say(" Check {names} too.", names=others) if others else ""
        raise ValueError(f"{doubts[first]}{also}")
    return table


def interpret(
    sheet: Sheet, answers: Mapping[str, str], header: bool = True, decimal: str | None = None,
    categories: Iterable[str] = (),
) -> tuple[pd.DataFrame, dict[str, Doubt]]:  # fmt: skip
    """The table, and a doubt for each column left as text. `answers` settles earlier ones."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    if not isinstance(header, bool):  # In pandas, header=0 means that there is one.
        raise ValueError(f"header must be True or False; got {header!r}.")
    notes = list(sheet.notes)
    columns = find_columns(sheet, header, notes)
    names = [column.name for column in columns]
    answers = {**dict.fromkeys(find_names(categories, names), "categories"), **answers}
    numeric = [c for c in columns if answers.get(c.name) != "categories" and c.is_numeric]
    marks_seen = {mark for c in numeric if len(c.marks) == 1 for mark in c.marks}

    table, doubts = {}, {}
    for column in columns:
        name, answer = column.name, answers.get(column.name)
        # As typed. NA may be Namibia, but "?" is still a missing value.
        meanings: dict[str, Any] = {
            text: str(text)
            for text in column.cells.values()
            if text.isalpha() or text not in MISSING
        }
        if answer != "categories":
            usable = column.without_strays() if answer == "missing" else column
            mark = answer if answer in (".", ",") else decimal
            try:
                if usable.is_numeric:
                    mark = mark or decimal_mark(usable, marks_seen, sheet.separator)
                    meanings = as_numbers(usable, mark, notes)
                else:
                    meanings = as_categories(usable, notes)
            except Doubt as doubt:
                if is_left_out_anyway(column):
                    notes.append(say("Read {name!r} as text: it only names rows.", name=name))
                else:
                    doubts[name] = doubt
        if meanings:
            table[name] = as_series(column, meanings)
    if "," in marks_seen and decimal is None:
        notes.append(say("Read the comma in numbers such as 1,5 as a decimal mark."))
    frame = pd.DataFrame(table)
    notes += missing_notes(columns, frame)
    if len(frame) > 3 and ends_in_a_summary(frame):
        notes.append(summary_query(max(columns[0].cells)))
    frame.attrs["notes"] = notes
    return frame, doubts


def missing_notes(columns: list[TypedColumn], table: pd.DataFrame) -> Iterator[str]:
    """Which cells were taken for missing values, with one note for columns that agree."""
    names_by_cells = defaultdict(list)
    for column in columns:
        if column.name not in table:
            yield say("Left out {name!r}: it has no values.", name=column.name)
        elif lost := set(compress(column.cells.values(), table[column.name].isna())) - {""}:
            names_by_cells[listed(map(repr, sorted(lost)[:6]))].append(repr(column.name))
    for cells, names in names_by_cells.items():
        yield say("Read {cells} as missing in {names}.", cells=cells, names=listed(names))


def decimal_mark(
    column: TypedColumn, marks_seen: set[str], separator: str | None
) -> str | None:
    """The mark that the column itself shows, or else the rest of the file, if either does."""
    if len(column.marks) == 1:
        return min(column.marks)
    if len(marks_seen) == 1:
        # Between commas, another column's "1,2" may be a list and prove nothing.
        return None if separator in marks_seen else min(marks_seen)
    # 1.234 is taken at its word, except among semicolons, where it often means 1234.
    has_commas = any("," in text for text in column.amounts)
    return None if has_commas or separator == ";" else "."


def as_series(column: TypedColumn, meanings: dict[str, Any]) -> pd.Series:
    values = pd.Series([meanings.get(text) for text in column.cells.values()])
    is_whole = values.dtype.kind == "f" and ((values % 1 == 0) & (values.abs() < 2**53)).all()
    return values.astype("int64") if is_whole else values


def find_names(wanted: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that these names mean, in any case, spacing or width of brackets."""
    names, found = list(names), []
    for name in [wanted] if isinstance(wanted, str) else map(str, wanted):
        alike = [each for each in names if spelling_key(each) == spelling_key(name)]
        if name not in names and len(alike) != 1:
            close = get_close_matches(name, names, n=1)
            absent = say("There is no column {name!r}.", name=name)
            hint = say("Did you mean {name!r}?", name=close[0]) if close else ""
            raise ValueError(sentences(absent, hint, say("The columns are {all}.", all=names)))
        found.append(name if name in names else alike[0])
    return found
