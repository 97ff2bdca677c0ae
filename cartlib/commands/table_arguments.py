"""The flags that choose a table's rows and columns, for `draw` and `worksheet`."""

import sys
from argparse import ArgumentParser, Namespace

from cartlib.spreadsheet.doubts import refusal
from cartlib.spreadsheet.problem import Problem, describe, pose_problem
from cartlib.spreadsheet.reading import find_names, read_table
from cartlib.support.language import say
from cartlib.support.wording import counted


def add_table_arguments(parser: ArgumentParser) -> None:
    """The flags that `read_problem` reads."""
    add = parser.add_argument_group("the table").add_argument

    def add_columns(flag: str, meaning: str) -> None:
        add(flag, action="extend", nargs="+", default=[], metavar="COLUMN", help=meaning)

    add("--target", metavar="COLUMN", help="the column to predict (leave out to list them)")
    add("--task", choices=("classification", "regression"), help="default: as the target looks")
    add_columns("--ignore", "leave these columns out")
    add_columns("--keep", "use these columns even if they look like IDs or dates")
    add_columns("--categories", "take each cell of these columns as a category, as typed")
    add("--no-header", action="store_true", help="the first row is data, not column names")
    add("--sheet", metavar="NAME", help="the workbook's sheet (default: the fullest)")
    add("--encoding", metavar="NAME", help="such as gbk or cp1252 (default: detected)")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")


def read_problem(arguments: Namespace) -> Problem:
    """Read the table, and say what each column was taken to be."""
    table = read_table(
        arguments.table,
        header=not arguments.no_header,
        sheet=arguments.sheet,
        encoding=arguments.encoding,
        decimal=arguments.decimal,
        categories=arguments.categories + arguments.ignore,  # An ignored column may be messy.
    )
    print_notes(table.attrs["notes"])
    names = list(table.columns)
    if arguments.target is None:
        raise refusal("Name what to predict with --target. The columns are {all}.", all=names)
    (target,) = find_names([arguments.target], names)
    ignore = find_names(arguments.ignore, names)
    keep = find_names(arguments.keep, names)
    problem = pose_problem(table, target, arguments.task, ignore, keep)
    task = say("regression") if problem.is_regression else say("classification")
    rows = counted(len(problem.y), "row")
    values = describe(problem.y, as_categories=not problem.is_regression)
    print(say("{file}: {task} on {rows}", file=arguments.table.name, task=task, rows=rows))
    print(" ", say("{name} (target): {values}", name=target, values=values))
    for name, column in problem.X.items():
        print(f"  {name}" + say(": ") + describe(column))
    print_notes(problem.notes)
    if problem.X.shape[1] < len(set(names) - {target, *ignore}):
        print_notes([say("To use a column that was left out, name it after --keep.")])
    sys.stdout.flush()
    return problem


def print_notes(notes: list[str]) -> None:
    for note in notes:
        print(say("Note: {note}", note=note))
