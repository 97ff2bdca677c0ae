"""Finding the table in a sheet: its header, its rows, and what was typed around them."""

from collections import Counter
from itertools import pairwise

from openpyxl.utils import get_column_letter

from cartlib.spreadsheet.cells import TypedColumn, is_numeral
from cartlib.spreadsheet.doubts import refusal
from cartlib.spreadsheet.sheets import Rows, Sheet, down, filled, start
from cartlib.spreadsheet.summaries import drop_summaries
from cartlib.support.language import listed, say, sentences


def find_columns(sheet: Sheet, has_header: bool, notes: list[str]) -> list[TypedColumn]:
    """The columns, without titles, totals and footnotes."""
    if not sheet.rows:
        raise refusal("The file is empty.")
    if not any(len(filled(cells)) > 1 for cells in sheet.rows.values()):
        raise refusal("The file has only one column. Put commas or tabs between its cells.")
    if has_header:
        names, body = split_at_header(sheet, notes)
    else:
        body = dict(sheet.rows)
        drop_summaries(body, notes)
        names = {i: lettered(i) for i in sorted(set().union(*map(filled, body.values())))}
    notes += (asked := second_table(sheet, names, body))
    if problem := misfit(names, body):
        raise ValueError(sentences(problem, *asked))
    names = told_apart(names, notes)
    columns = [
        TypedColumn(name, {n: cells[i] for n, cells in body.items()})
        for i, name in names.items()
    ]
    if has_header:
        check_one_header(columns)
    return columns


def lettered(i: int) -> str:
    return f"column {get_column_letter(i + 1)}"


def split_at_header(sheet: Sheet, notes: list[str]) -> tuple[dict[int, str], Rows]:
    """Each column's name by position, and the rows of data."""
    top = min(sheet.rows) if sheet.has_row_names else header_row(sheet.rows)
    header = sheet.rows[top]
    body = {n: cells for n, cells in sheet.rows.items() if n > top and cells != header}
    if not body:
        raise refusal("There are no rows below the column names in row {n}.", n=top)
    if above := [cells for n, cells in sheet.rows.items() if n < top]:
        title = start(above[0])
        notes.append(say("Skipped {title}, above the names in row {n}.", n=top, title=title))
    if len(above) + 1 + len(body) < len(sheet.rows):
        notes.append(say("Skipped the repeats of the column names among the rows."))
    if sheet.has_row_names:
        header = ["row id", *header]
        notes.append(say("The header is one name short, so the first column is now 'row id'."))
    body = without_remarks(header, body, notes)
    drop_summaries(body, notes)
    check_is_header(top, header, body, above)
    names = {i: header[i] for i in filled(header)}
    if (first := min(names)) > 0 and any(down(body, first - 1)):
        names = {first - 1: lettered(first - 1)} | names
    return names, body


def without_remarks(header: list[str], body: Rows, notes: list[str]) -> Rows:
    """Empty the cells under no name, unless a stray separator may have pushed them there."""
    named, remarks = filled(header), []
    kept, last_column = {named[0] - 1, *named}, set(down(body, named[-1])) - {""}
    for n, cells in body.items():
        beside = [cells[i] for i in filled(cells) if i not in kept]
        is_like_data = beside and (is_numeral(beside[0]) or beside[0] in last_column)
        if beside and not (is_like_data and len(cells) > len(header)):
            remarks.append(say("{text!r} in row {n}", text=beside[0], n=n))
            body[n] = [text if i in kept else "" for i, text in enumerate(cells)]
    if remarks:
        first = listed(remarks[:5]) + "…" * (len(remarks) > 5)
        notes.append(say("Skipped what is under no column name: {cells}.", cells=first))
    return {n: cells for n, cells in body.items() if any(cells)} or body


def told_apart(names: dict[int, str], notes: list[str]) -> dict[int, str]:
    """A name that comes again gets its column's letter: rank, then rank (F)."""
    new: dict[int, str] = {}
    for i, name in names.items():
        while name in new.values():
            name += f" ({get_column_letter(i + 1)})"
        if name != names[i]:
            notes.append(say("{a!r} comes again, so that column is {b!r}.", a=names[i], b=name))
        new[i] = name
    return new


def header_row(rows: Rows) -> int:
    """The first row with a cell above every well-filled column. A title has too few."""
    wide = {n: set(used) for n, cells in rows.items() if len(used := filled(cells)) > 1}
    uses = Counter(i for used in wide.values() for i in used)
    # Row names, as pandas and R save them, come first and have no heading.
    busy = {i for i, n in uses.items() if 2 * n > len(wide)} - {min(uses)}
    return next((n for n, used in wide.items() if used >= busy), min(wide))


def check_is_header(top: int, header: list[str], body: Rows, above: list[list[str]]) -> None:
    """Refuse a row of data: the names are absent, or were skipped for having an empty cell."""
    numbers = [text for text in header if is_numeral(text)]
    are_years = len(numbers) > 1 and all(  # Or the 0, 1, 2 that pandas writes.
        a.isdecimal() and b.isdecimal() and int(b) == int(a) + 1 for a, b in pairwise(numbers)
    )
    like_data = [
        header[i]
        for i in filled(header)
        if (not are_years if header[i] in numbers else header[i] in down(body, i))
    ]
    has_rival = any(2 * len(filled(cells)) > len(filled(header)) for cells in above)
    if like_data and (has_rival or 2 * len(like_data) >= len(filled(header))):
        raise refusal(
            "Row {n} should hold the column names, but {text!r} looks like data. "
            "Put one row of names above the table, with a name for every column. "
            "If the file has no names, pass header=False (in cartlib draw, --no-header).",
            n=top, text=like_data[0],
        )  # fmt: skip


def second_table(sheet: Sheet, names: dict[int, str], body: Rows) -> list[str]:
    """A question about the empty rows and columns inside the table, if there are any."""
    rows, columns = {*sheet.rows, *sheet.hidden_rows}, {*names, *sheet.hidden_columns}
    places = [say("row {n}", n=n) for n in list(body)[1:] if n - 1 not in rows]
    places += [repr(names[i]) for i in list(names)[1:] if i - 1 not in columns]
    question = say(
        "Does a second table start after the break at {place}? If so, move it to its own file.",
        place=" / ".join(places[:3]),
    )
    return [question] if places else []


def misfit(names: dict[int, str], body: Rows) -> str | None:
    """Why the rows do not line up with the names, if they do not."""
    width = max(names) + 1
    for n, cells in body.items():
        if len(cells) < width:
            return say(
                "Row {n} ends after {k} of the {width} cells of a full row. "
                "Write a missing value as an empty cell, with its separator.",
                n=n, k=len(cells), width=width,
            )  # fmt: skip
        if spilt := [cells[i] for i in filled(cells) if i not in names]:
            return say(
                "Row {n} has {text!r} past the last column. Delete it or, if a cell "
                "contains the separator, put quotes around that cell.",
                n=n, text=spilt[0],
            )  # fmt: skip
    if min(Counter(names.values()).values()) > 1:
        return say("Each column name comes again. Join the tables, one below the other.")
    return None


def check_one_header(columns: list[TypedColumn]) -> None:
    """A second row of names would add a category to every column. Numbers refuse it anyway."""
    n = min(columns[0].cells)
    repeating = [c for c in columns if c.cells[n] and 3 * len(c.counts) <= len(c.cells)]
    are_new = all(c.counts[c.cells[n]] == 1 and len(c.counts) > 2 for c in repeating)
    if len(repeating) > 1 and are_new and not any(c.is_numeric for c in columns):
        raise refusal(
            "Row {n} looks like a second row of column names: it has {text!r} under {name!r}. "
            "Keep one row of names.",
            n=n, text=repeating[0].cells[n], name=repeating[0].name,
        )  # fmt: skip
