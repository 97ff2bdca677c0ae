"""Problems set out as the pages of a paper, or as a key."""

from collections.abc import Iterator
from math import ceil

from cartlib.commands.worksheet.problems import GAP, Problem
from cartlib.support.language import say
from cartlib.support.wording import counted
from cartlib.working.page import Block, Figure, Grid, Section, width

LETTERS, LINES = 100, 52  # The room on a page, in the tightest format.
MOST_LINES_REPEATED, MOST_ROWS_UNBROKEN = 30, 7


def height(*blocks: Block, n_letters: int = LETTERS) -> float:
    """In lines, with the space around them. The formats differ, so it errs on the tall side."""
    total = 0.0
    for block in blocks:
        if isinstance(block, Grid):
            rows = block.headings, *block.rows
            across = sum(max(map(width, column)) + 4 for column in zip(*rows, strict=True))
            wraps = block.kind == "blank" or across > 0.8 * LETTERS
            in_cell = max(6, LETTERS // len(block.headings) - 2) if wraps else LETTERS
            total += sum(max(height(cell, n_letters=in_cell) for cell in row) for row in rows)
        elif isinstance(block, str):
            total += 0.3 + sum(ceil(width(line) / n_letters) or 1 for line in block.split("\n"))
        else:
            total += block.options["size"][1] / 13 if isinstance(block, Figure) else 2
    return total


def with_marks(text: str, marks: int) -> str:
    return say("{title} [{marks}]", title=text, marks=counted(marks, "mark"))


def pages_of(problem: Problem) -> list[list[Block]]:
    """The data stay in view: each page repeats them, or long ones get their own sheet."""
    _, *again = problem.given
    title = with_marks(problem.title, sum(part.marks for part in problem.parts))
    pages: list[list[Block]] = [[Section(title, []), *problem.given]]
    if height(*again) > MOST_LINES_REPEATED:
        pages, again = [*pages, [say("This page is for your working.")], []], []
    for part in problem.parts:
        room, later = part.room, []
        if isinstance(room, Grid) and len(room.rows) > MOST_ROWS_UNBROKEN:
            room, later = room._replace(rows=room.rows[:2]), list(room.rows[2:])
        blocks = with_marks(part.question, part.marks), room
        if height(*pages[-1], *blocks) > LINES:
            pages.append([*again])
        pages[-1] += blocks
        while later and isinstance(grid := pages[-1][-1], Grid):
            longer = grid._replace(rows=[*grid.rows, later.pop(0)])
            if height(*pages[-1][:-1], longer) <= LINES:
                pages[-1][-1] = longer
            else:
                pages.append([*again, grid._replace(rows=longer.rows[-1:])])
    return pages


def paper(title: str, student: int, problems: list[Problem]) -> Iterator[Section]:
    """An even number of pages, so that a class's papers can be printed on both sides."""
    pages = [page for problem in problems for page in pages_of(problem)]
    pages += [[say("This page is for your working.")]] * (len(pages) % 2)
    name = say("Name {blank} Student number {blank}", blank=GAP * 3)
    for k, page in enumerate(pages, start=1):
        header = say(
            "{title}: sheet {n}, page {k} of {m}", title=title, n=student, k=k, m=len(pages)
        )
        yield Section(header, [name, *page])


def keys(title: str, sets: list[list[Problem]], seed: int) -> list[Section]:
    """Only a key shows the seed, since anyone who has it can print the key."""
    is_shared = len(sets) > 1 and all(each == sets[0] for each in sets)
    header = "{title}: key to every sheet" if is_shared else "{title}: key to sheet {n}"
    reprint = say("To print these again, give the same command with --seed {seed}", seed=seed)
    return [
        Section(say(header, title=title, n=n), [reprint, *map(worked, problems)])
        for n, problems in enumerate(sets[:1] if is_shared else sets, start=1)
    ]


def worked(problem: Problem) -> Section:
    rows = [[part.question, str(part.marks), part.scheme] for part in problem.parts]
    scheme = Grid([say("part"), say("marks"), say("mark scheme")], rows, kind="scheme")
    return Section(problem.title, [scheme, *problem.worked])
