"""`cartlib worksheet`: a paper for each student and its key, a lecture, or a quiz."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from itertools import chain, count
from pathlib import Path
from random import Random
from secrets import randbits

from cartlib.commands.table_arguments import add_table_arguments, print_notes
from cartlib.commands.worksheet import ensembles, formats, invented, layouts, lecture, slides
from cartlib.commands.worksheet.dealing import deal, shortcomings
from cartlib.commands.worksheet.own_table import MOST_ROWS, own_problems
from cartlib.commands.worksheet.problems import Problem
from cartlib.pictures.fonts import one_line
from cartlib.support.files import destination
from cartlib.support.language import LANGUAGES, say, speaking
from cartlib.working.candidates import WORKING_CRITERIA
from cartlib.working.page import width

LONGEST_TITLE = 80
RANGES = {"students": (1, 300), "max-depth": (1, MOST_ROWS), "rows": (2, MOST_ROWS)}
ENDINGS = ".html", ".htm", ".md", ".docx", ".tex", ".pptx", ".xml"
PROBLEMS = {
    "split": invented.split, "regression": invented.regression, "pruning": invented.pruning,
    "oob": ensembles.oob, "adaboost": ensembles.adaboost, "boosting": ensembles.boosting,
}  # fmt: skip


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--students", type=int, default=1, metavar="N", help="how many sheets (default: 1)")
    add("--problems", nargs="+", choices=PROBLEMS, help="default: the first three, or --table")
    add("--title", metavar="TEXT", help="the name of the paper, lecture or quiz")
    add("--seed", type=int, help="to print the same sheets again, the seed on their key")
    kinds = "a paper and its key (.html, .md, .docx, .tex), slides (.pptx) or a quiz (.xml)"
    add("-o", "--output", type=Path, default="worksheet.html", metavar="FILE", help=kinds)
    add("--language", choices=LANGUAGES, help="of the sheets and keys (default: en)")
    add("--table", type=Path, metavar="FILE", help="grow a tree on this CSV or workbook")
    add("--criterion", choices=WORKING_CRITERIA, help="default: gini, or squared_error")
    add("--multiway", action="store_true", help="give each category its own branch")
    add("--max-depth", type=int, metavar="N", help="work the tree down to this depth")
    add("--rows", type=int, metavar="N", help="give each student N of the table's rows")
    add_table_arguments(parser)


def check_arguments(arguments: Namespace, ending: str) -> None:
    if ending not in ENDINGS:
        raise ValueError(say(
            "-o needs a name ending in .html, .md, .docx, .tex, .pptx or .xml; got {name}. "
            "For a PDF, make .html and print it from a browser.", name=arguments.output,
        ))  # fmt: skip
    if ending in (".docx", ".tex"):
        formats.check_pandoc(ending)
    flags = {name.replace("_", "-"): value for name, value in vars(arguments).items()}
    for flag, (low, high) in RANGES.items():
        if (n := flags[flag]) is not None and not low <= n <= high:
            message = "--{flag} must be from {low} to {high}; got {n}."
            raise ValueError(say(message, flag=flag, low=low, high=high, n=n))
    if ending == ".pptx" and arguments.students > 1:
        raise ValueError(say("A lecture is for the whole class: leave out --students."))
    if width(arguments.title or "") > LONGEST_TITLE:
        raise ValueError(say("--title has room for {n} letters.", n=LONGEST_TITLE))
    for flag in "target", "criterion", "multiway", "max-depth", "rows":
        if flags[flag] not in (None, False, "gini", "entropy") and not arguments.table:
            raise ValueError(say("--{flag} needs a table: add --table FILE.", flag=flag))


def run(arguments: Namespace) -> None:
    with speaking(arguments.language):
        check_arguments(arguments, ending := arguments.output.suffix.lower())
        path, key_path = unused_pair(destination(arguments.output).with_suffix(ending))
        # Whoever finds the seed can print the key, so there are too many to try.
        seed = randbits(64) if arguments.seed is None else arguments.seed
        sets = problem_sets(arguments, seed, is_quiz=ending == ".xml")
        title = one_line(arguments.title or "").strip() or say("Decision trees by hand")
        if ending == ".xml":
            files = {path: formats.quiz(title, sets, seed).encode()}
        elif ending == ".pptx":
            shown = chain(*map(lecture.lecture, sets[0]))
            files = {path: slides.deck(title, "\n".join(p.title for p in sets[0]), shown)}
        else:
            papers = [layouts.paper(title, n + 1, each) for n, each in enumerate(sets)]
            files = formats.files(title, list(chain(*papers)), path)
            files |= formats.files(title, layouts.keys(title, sets, seed), key_path)
        formats.write_all(files)
        print(say("Wrote {path}. To make it again, add --seed {seed}", path=path, seed=seed))
        if key_path in files:
            print(say("The mark scheme and the worked answers are in {path}", path=key_path))


def problem_sets(arguments: Namespace, seed: int, is_quiz: bool) -> list[list[Problem]]:
    """Each student's problems. Their numbers do not depend on the size of the class."""
    chances = [Random(f"{seed}/{n + 1}") for n in range(arguments.students)]
    own = own_problems(arguments, chances, is_quiz) if arguments.table else {}
    entropy = partial(invented.split, criterion="entropy")
    draws = PROBLEMS | ({"split": entropy} if arguments.criterion == "entropy" else {})
    names = dict.fromkeys(arguments.problems or own or list(PROBLEMS)[:3])
    dealt = [own.get(name) or deal(draws[name], chances, is_quiz) for name in names]
    print_notes(shortcomings(dealt, is_quiz))
    return [numbered(problems) for problems in zip(*dealt, strict=True)]


def numbered(problems: tuple[Problem, ...]) -> list[Problem]:
    form = "{n}. {title}" if len(problems) > 1 else "{title}"
    return [
        p._replace(title=form.format(n=n + 1, title=p.title)) for n, p in enumerate(problems)
    ]


def unused_pair(path: Path) -> tuple[Path, Path]:
    """Names for the sheets and the keys, numbered alike if either, or its folder, is taken."""
    for n in count(1):
        stem = path.stem if n == 1 else f"{path.stem}-{n}"
        pair = path.with_stem(stem), path.with_stem(f"{stem}-key")
        folders = map(formats.pictures_folder, pair) if path.suffix in (".md", ".tex") else ()
        if not any(map(os.path.lexists, [*pair, *folders])):
            break
    return pair
