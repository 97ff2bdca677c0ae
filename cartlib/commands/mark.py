"""`cartlib mark`: from a folder of handed-in exercises to one table of marks."""

import argparse
import csv
import io
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from cartlib.commands.mark_notebook import Marks, mark_notebook
from cartlib.commands.mark_reading import hand_ins
from cartlib.course.exercises.engine import Status
from cartlib.support.files import destination, unused_name, write_whole

WARNING = "This runs the students' code. Its guard will not stop a determined attacker."
MOST_KERNELS, MISTAKES_LISTED = 4, 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = WARNING
    parser.add_argument("folder", type=Path, help="a folder or zip of hand-ins, at any depth")
    parser.add_argument("-o", "--output", default="marks.csv", help="the CSV file to write")
    parser.add_argument("--time-limit", type=int, default=10, help="seconds for a statement")


def run(arguments: argparse.Namespace) -> None:
    folder, seconds = arguments.folder.expanduser(), arguments.time_limit
    if (output := destination(arguments.output)).suffix.lower() != ".csv":
        raise ValueError(f"The marks are a CSV file, but {output} does not end in .csv.")
    if seconds < 1:
        raise ValueError("The time limit must be at least 1 second.")
    files, rows, mistakes = files_in(folder), [], Counter[str]()
    print(WARNING, flush=True)
    with ThreadPoolExecutor(min(MOST_KERNELS, os.cpu_count() or 1)) as pool:
        results = pool.map(lambda file: mark_notebook(file[1], seconds), files)
        for number, ((name, _), marks) in enumerate(zip(files, results, strict=True), 1):
            for row in csv_rows(name, marks, mistakes):
                rows.append(row)
                score = "{passed} of {out of}" if "passed" in row else "{notes}"
                print(f"[{number}/{len(files)}] {name}: {score.format_map(row)}", flush=True)
    written = write_whole(unused_name(output), as_csv(rows))
    print("\nThe commonest mistakes:" if mistakes else "\nNo mistake was named.")
    for mistake, count in mistakes.most_common(MISTAKES_LISTED):
        print(f"{count:>4}  {mistake}")
    print(f"Wrote {written}." + (f" {output} was kept as it was." if written != output else ""))


def files_in(folder: Path) -> list[tuple]:
    """Every visible file but tables of marks, so that one of the wrong kind is not missed."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    paths = {n: path for n, path in (paths or {folder.name: folder}).items() if path.is_file()}
    files = [
        file for n, path in paths.items() for file in hand_ins(n, partial(path.open, "rb"))
    ]
    if not any(name.lower().endswith(".ipynb") for name, _ in files):
        raise ValueError(f"{folder} is not a folder or zip with notebooks (.ipynb) in it.")
    return files


def csv_rows(file: str, marks: Marks, mistakes: Counter[str]) -> list[dict]:
    """A row for each exercise notebook in the file. Its mistakes are added to the count."""
    start, rows = {"file": file, "notes": " ".join(dict.fromkeys(marks.notes))}, []
    for sheet, verdicts in marks.by_sheet().items():
        row: dict = start | {"exercises": sheet, "passed": 0, "out of": len(verdicts)}
        for name, verdict in verdicts.items():
            column, passed = f"{sheet.split('_')[0]} {name}", verdict.status is Status.PASSED
            reason = "" if passed else verdict.mistake or str(verdict)
            row |= {column: int(passed), f"{column}: mistake": " ".join(reason.split())}
            row["passed"] += passed
            mistakes.update(f"{sheet}, {name}: {hint}" for hint in verdict.mistake.splitlines())
        rows.append(row)
    return rows or [start]


def as_csv(rows: list[dict]) -> bytes:
    by_sheet = sorted(rows, key=lambda row: row.get("exercises", ""))
    first = ["file", "exercises", "passed", "out of", "notes"]
    columns = dict.fromkeys([*first, *(column for row in by_sheet for column in row)])
    writer = csv.DictWriter(text := io.StringIO(), columns)
    writer.writeheader()
    for row in rows:  # A spreadsheet would run a name such as =SUM(A1) as a formula.
        formulas = (c for c in row if str(row[c]).lstrip().startswith(tuple("=+-@")))
        writer.writerow(row | {column: f"'{row[column]}" for column in formulas})
    return text.getvalue().encode("utf-8-sig", "backslashreplace")
