"""A problem as a lecture. Each question has a slide, with its data, before its answer."""

import re
from collections.abc import Iterator
from textwrap import fill

from cartlib.commands.worksheet.problems import Problem, data_grid
from cartlib.commands.worksheet.slides import Slide, text_size
from cartlib.support.language import say, sentences
from cartlib.support.subtrees import cut_back
from cartlib.support.wording import format_count
from cartlib.words.nodes import leaf_count
from cartlib.words.questions import side_names
from cartlib.working import words
from cartlib.working.candidates import Candidate
from cartlib.working.page import Block, Figure, Grid, width
from cartlib.working.pruning import Pruning
from cartlib.working.steps import Step, Working, shortlist

LEGIBLE, LONGEST_PATH, LONGEST_CELL = 16, 50, 24
PART_LETTER = re.compile("^[(（].[)）] ?")
SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])|(?<=。)(?=.)")


def legible(*forms: Slide, enough: int = LEGIBLE) -> Slide:
    """The first that the back row can read, or else the one that comes nearest."""
    return max(forms, key=lambda slide: min(text_size(slide), enough))


def lecture(problem: Problem) -> Iterator[Slide]:
    (intro, data, *more), working = problem.given, problem.working
    rules: list[Block] = [SENTENCE_END.sub("\n\n", str(intro))]
    if isinstance(working, Pruning):
        data = Figure(working.trees[0], {"node_ids": True, "brief": True})
    yield legible(*(Slide(problem.title, [data], [*x, *more]) for x in (rules, [intro], [])))
    if isinstance(working, Working):
        yield from growing(working)
        data, rules = Figure(working.tree), []
    elif working:
        yield from pruning(working)
        rules = ["\n\n".join(outcome for *_, outcome in working.steps)]
    for part in (part for part in problem.parts if part.key):
        asked = PART_LETTER.sub("", part.question)  # A lecture leaves some parts out.
        yield legible(*(Slide(asked, [data], x, part.scheme) for x in (more or rules, [])))
        if all(isinstance(block, str) for block in part.key):  # A line alone says too little.
            yield legible(
                Slide(part.scheme, [data], part.key), Slide(part.scheme, [data, *part.key])
            )
        else:
            yield Slide(part.scheme, part.key)
        for grid in (block for block in part.key if isinstance(block, Grid)):
            # The next part builds on this one, so it is asked beside this one's table.
            data, more = (grid, []) if grid.headings[0] == say("row") else (data, [grid])


def growing(working: Working) -> Iterator[Slide]:
    leaves = []
    for number, step in enumerate(working.steps):
        if step.node.is_leaf:
            leaves.append(f"{working.title(number)} → {working.outcome(step)}")
        else:
            yield question(working, number)
            yield answer(working, step)
    title = say("The tree has {leaves}", leaves=leaf_count(working.tree))
    yield Slide(title, [Figure(working.tree)], notes="\n".join(leaves))


def question(working: Working, number: int) -> Slide:
    """A node's rows and their impurity, beside the tree so far with that node outlined."""
    tree, step = working.tree, working.steps[number]
    (_, *sums), grid, outcome = working.opening(step), data_grid(step), working.outcome(step)
    name = say(" and ").join(step.path) or words.contents(step.table, step.candidates[0].node)
    name = say("The outlined node") if number and width(name) > LONGEST_PATH else name
    title = say("{node}: which split is best?", node=name)
    if number == 0:
        return Slide(title, [grid], sums, outcome)
    columns = enumerate(zip(*grid.rows, strict=True))  # Where the rows agree, nothing splits.
    grid = grid.only(*(n for n, cells in columns if len(set(cells)) > 1))
    so_far = cut_back(tree, {node for node in tree.nodes[number:] if node.children})
    figure = Figure(so_far, {"marked": [so_far.nodes[number]], "brief": True})
    forms: list[tuple[list[Block], list[Block]]]
    forms = [([grid, *sums], [figure]), ([grid], [*sums, figure]), ([grid], [*sums])]
    return legible(*(Slide(title, main, side, outcome) for main, side in forms))


def answer(working: Working, step: Step) -> Slide:
    """Every candidate if they fit, and otherwise each feature's best."""
    (best,) = (line for line in step.candidates if line.verdict == "best")
    value = words.decimal(best.gain_ratio if working.method.by_ratio else best.gain)
    title = say(
        "{split} is best: {score} {value}",
        split=words.split_name(working.table, best), score=working.headings()[-1],
        value=value if working.table.classes else words.amount(best.node.n_rows * best.gain),
    )  # fmt: skip
    forms = []
    for lines in (shortlist(step.candidates, most) for most in (16, 12, 8, 1)):
        remarks = sentences(*working.shortlist_note(step, len(lines)), working.outcome(step))
        pair = (Slide(title, [scores(working, lines, x), remarks]) for x in (True, False))
        forms.append(legible(*pair, enough=LEGIBLE + 2))
    if not any(map(text_size, forms)):  # There is room only for the scores.
        grid = working.grid(lines)
        return Slide(title, [grid.only(0, *range(3, len(grid.headings))), remarks])
    return legible(*forms)


def scores(working: Working, lines: list[Candidate], is_tall: bool) -> Grid:
    """The key's table with shorter cells, each on one line or broken where it makes sense."""
    table, grid = working.table, working.grid(lines)
    headings, rows = list(grid.headings), [list(row) for row in grid.rows]
    if table.classes:
        headings[1] += f" ({' : '.join(map(str, table.classes))})"
    for row, line in zip(rows, lines, strict=True):
        names = side_names(table.columns[line.rule.feature], line.rule)
        names = names if line.is_multiway else [say("true"), say("false")]
        held = [
            " : ".join(format_count(float(n), 3) for n in branch.sums)
            if table.classes else words.contents(table, branch)
            for branch in line.branches
        ]  # fmt: skip
        row[1] = ("\n" if is_tall else say("; ")).join(map("{}  {}".format, names, held))
        if is_tall:
            row[0] = fill(row[0], LONGEST_CELL, break_long_words=False, break_on_hyphens=False)
            row[2:4] = [x.replace(" = ", "\n= ", len(x) > LONGEST_CELL) for x in row[2:4]]
    if not working.method.by_ratio:
        return Grid(headings, rows, grid.bold).only(0, 1, 2, 3)
    for row in headings, *rows:  # With three more columns, their words must wrap.
        row[3:] = [fill(cell, 12, break_long_words=False) for cell in row[3:]]
    return Grid(headings, rows, grid.bold)


def pruning(working: Pruning) -> Iterator[Slide]:
    whole = working.trees[0]  # It is drawn each time, so that its nodes keep their numbers.
    for (name, grid, outcome), pruned in zip(working.steps, working.trees[1:], strict=True):
        shown = [whole.nodes[int(row[0])] for row in grid.rows]
        figure = Figure(whole, {"shown": shown, "node_ids": True, "brief": True})
        title = say("{round}: which is the weakest link?", round=name)
        yield Slide(title, [figure], [SENTENCE_END.sub("\n\n", working.rules)], outcome)
        yield Slide(outcome, [grid, Figure(pruned, {"brief": True})])
