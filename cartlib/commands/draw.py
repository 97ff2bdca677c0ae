"""`cartlib draw`: from a spreadsheet to a pruned tree's rules and picture."""

import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from cartlib.commands.table_arguments import add_table_arguments, read_problem
from cartlib.pictures.export import save_tree
from cartlib.pictures.options import HIDEABLE
from cartlib.spreadsheet.doubts import refusal
from cartlib.spreadsheet.table_tree import grow_and_prune
from cartlib.support.checks import check_number
from cartlib.support.files import destination, unused_name
from cartlib.support.language import LANGUAGES, say
from cartlib.words.if_then import to_rules

PICTURES = (".png", ".svg", ".pdf")
MOST_RULES = 60


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=Path, metavar="TABLE", help="a CSV, TSV or Excel file")
    add("-o", "--output", type=Path, metavar="FILE", help="a .png (the default), .svg or .pdf")
    add("--max-depth", type=int, metavar="N", help="the most splits on any path")
    add("--prune", type=pruning, default="1se", help="1se (the default), min, none or an alpha")
    add("--language", choices=LANGUAGES, help="of the picture and the words")
    add_table_arguments(parser)
    add = parser.add_argument_group("the picture").add_argument
    add("--node", type=int, default=0, metavar="N", help="draw the subtree under node N")
    add("--node-ids", action="store_true", help="give each node its number")
    add("--hide", action="extend", nargs="+", default=[], choices=HIDEABLE, help="leave blank")
    add("--colors", nargs="+", metavar="COLOR", help="grey, one for each class, or CLASS=COLOR")
    add("--class-names", nargs="+", metavar="NAME", help="one for each class, or CLASS=NAME")


def by_class(words: list[str] | None) -> Any:
    """Words as the picture options take them: `no=red yes=blue` is a dict, `grey` a word."""
    if words and all("=" in word[1:] for word in words):
        return dict(word.rsplit("=", 1) for word in words)
    return words[0] if words in (["grey"], ["gray"]) else words


def pruning(word: str) -> str | float:
    if word.lower() in ("1se", "min", "none"):
        return word.lower()
    with suppress(ValueError):
        if float(word) >= 0:
            return float(word)
    raise ArgumentTypeError(f"expected 1se, min, none or an alpha of 0 or more; got {word!r}")


def run(arguments: Namespace) -> None:
    if arguments.max_depth is not None:
        check_number("--max-depth", arguments.max_depth, 0, whole=True)
    output = output_path(arguments.output, arguments.table)
    problem = read_problem(arguments)
    result = grow_and_prune(problem, arguments.max_depth, arguments.prune)
    rules = to_rules(result.tree).splitlines()
    if len(rules) > MOST_RULES:
        rules[MOST_RULES:] = [say("… and {n:,} more", n=len(rules) - MOST_RULES)]
    print("", *rules, "", *result.summary(), sep="\n", flush=True)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        save_tree(
            result.tree, output, node=arguments.node, node_ids=arguments.node_ids,
            hide=arguments.hide, colors=by_class(arguments.colors),
            class_names=by_class(arguments.class_names),
        )  # fmt: skip
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print("cartlib:", message, file=sys.stderr)
    print(say("Saved {path}", path=output))


def output_path(output: Path | None, table: Path) -> Path:
    """Where the picture goes, checked before any slow work."""
    if output is None:
        return unused_name(f"{table.stem}-tree.png")
    output, table = output.expanduser(), table.expanduser()
    if output.exists() and table.exists() and output.samefile(table):
        raise refusal("{path} is the table itself. Give the picture another name.", path=output)
    if output.suffix.lower() not in PICTURES or output.is_dir():
        raise refusal("-o needs a name ending in .png, .svg, .pdf; got {path}.", path=output)
    return destination(output)
