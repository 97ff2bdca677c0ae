"""A problem as plain data: what is given, what is asked, and the answers."""

from collections.abc import Sequence
from math import floor, log10
from typing import NamedTuple

from cartlib.support.language import listed, say, sentences
from cartlib.support.table import Array, Table
from cartlib.support.trees import Tree
from cartlib.support.wording import exactly
from cartlib.words.nodes import leaf_count
from cartlib.working import words
from cartlib.working.candidates import Candidate, Number
from cartlib.working.page import Block, Figure, Formula, Grid, Section
from cartlib.working.pruning import Pruning, show_pruning
from cartlib.working.steps import Step, Working, shortlist

GAP = "_" * 8
TOLERANCE = 0.002  # Enough for a student who rounds to three places at every step.
REMINDERS = {
    "gini": "Gini impurity is 1 minus the sum of the squared class shares.",
    "entropy": "Entropy is the sum of −p log₂(p) over the class shares p.",
    "error": "The misclassification rate is 1 minus the largest class's share.",
    "squared_error": "A row's error is its distance from the mean of its group.",
}


class Answer(NamedTuple):
    """A number that a quiz asks for. It is worth one mark."""

    label: str
    right: list[Number]  # Any of these.
    tolerance: Number = 0


class Part(NamedTuple):
    question: str
    room: Block  # Where to work, on paper.
    scheme: str  # What earns the marks.
    answers: list[Answer]
    key: Sequence[Block] = ()  # Its working, unless the problem's `working` covers it.
    judged: int = 0  # Marks that only a person can give.

    @property
    def marks(self) -> int:
        return len(self.answers) + self.judged


class Problem(NamedTuple):
    title: str
    given: list[Block]
    parts: list[Part]
    key: Sequence[Block] = ()
    working: Working | Pruning | None = None
    places: int = 3  # The decimal places that a quiz asks for.

    @property
    def answers(self) -> list[Answer]:
        return [answer for part in self.parts for answer in part.answers]

    @property
    def worked(self) -> list[Block]:
        """The key or, where no tree is worked, a section for each part."""
        return [*self.key] or [Section(part.question, part.key) for part in self.parts]


def data_grid(step: Step) -> Grid:
    def cells(values: Array, levels: tuple[object, ...] | None) -> list[str]:
        write = (lambda x: str(levels[int(x)])) if levels else exactly
        return [write(x) if x == x else "?" for x in values]

    table = step.table
    features = map(cells, table.X.T, [column.levels for column in table.columns])
    rows = zip(map(str, step.rows + 1), *features, cells(table.y, table.classes), strict=True)
    names = [say("row"), *(column.name for column in table.columns), str(table.target)]
    return Grid(names, list(rows), kind="data", classes=[*map(str, table.classes or ())])


def blank_grid(headings: list[str], names: list[str], n_lines: int) -> Grid:
    empty = ["\n" * (n_lines - 1)] * (len(headings) - 1)
    return Grid(headings, [[name, *empty] for name in names], kind="blank")


def candidate_name(table: Table, line: Candidate, blank: str, with_hint: bool = True) -> str:
    """The student works a threshold out, so a blank stands for it."""
    column = table.columns[line.rule.feature]
    if column.levels:
        return words.split_name(table, line)
    name, (a, b) = f"{column.name} ≤ {blank}", map(exactly, line.neighbours)
    return say("{split} (between {a} and {b})", split=name, a=a, b=b) if with_hint else name


def split_problem(title: str, working: Working, new_x: int | None = None) -> Problem:
    """The root's working, then the rest of the tree or a prediction for `new_x`."""
    table, root, score = working.table, working.steps[0], working.headings()[-1]
    lines, name = shortlist(root.candidates), words.criterion_name(table)
    is_shortlist, whole = len(lines) < len(root.candidates), lines[0].node
    scale = 1 if table.classes else whole.n_rows  # Squared errors are summed, not averaged.
    tolerance = TOLERANCE if table.classes else float(whole.cost) / 1000
    places = max(3, -floor(log10(tolerance)))  # So that rounding stays within the tolerance.
    names, scores = [], []
    for n, line in enumerate(lines, start=1):
        names.append(f"{n}. {candidate_name(table, line, GAP, is_shortlist)}")
        value = line.gain_ratio if working.method.by_ratio else scale * line.gain
        slack = tolerance / min(line.split_entropy, 1) if working.method.by_ratio else tolerance
        scores.append(
            Answer(f"{n}. {candidate_name(table, line, 't')} → {score}", [value], slack)
        )
    ask = [say("(b) Work out the {score} of each candidate split.", score=score)]
    ask += working.shortlist_note(root, len(lines))
    if any(GAP in each for each in names):
        ask.append(say("A threshold lies midway between two neighbouring values."))
    best = Answer(say("its number in (b)"), [n + 1 for n, c in enumerate(lines) if c.verdict])
    winners = [words.split_name(table, line) for line in root.candidates if line.verdict]
    parts = [
        Part(
            say("(a) Work out the {impurity} of all the rows.", impurity=name), "\n\n",
            Formula(words.impurity_formula(table, whole)),
            [Answer(name, [scale * whole.impurity], tolerance)],
        ),
        Part(
            sentences(*ask), blank_grid(working.headings(), names, 3),
            say("One mark for each line of the first table below."), scores,
        ),
        Part(say("(c) Which split is best?"), "\n", say(" or ").join(winners), [best]),
    ]  # fmt: skip
    if new_x is not None:
        x, (y,) = table.columns[0].name, working.tree.predict([[new_x]])
        question = say("(d) What does it predict for {x} = {value}?", x=x, value=new_x)
        answer = Answer(str(table.target), [y], TOLERANCE)
        path = Figure(working.tree, {"highlight": [new_x]})
        parts.append(Part(question, "\n", f"{table.target} = {exactly(y)}", [answer], [path]))
    elif working.max_depth != 1:
        parts.append(whole_tree_part(working))
    task = say("We want to predict {target}.", target=table.target)
    intro = sentences(task, say(REMINDERS[table.criterion]), working.conventions())
    key = working.body(root) if working.max_depth == 1 else working.blocks()[1:]
    return Problem(title, [intro, data_grid(root)], parts, key, working, places)


def whole_tree_part(working: Working) -> Part:
    ask = say("(d) Work out the nodes below in the same way, and draw the tree.")
    if working.max_depth is not None:
        ask = sentences(ask, say("Stop at depth {depth}.", depth=working.max_depth))
    n_splits = sum(not node.is_leaf for node in working.tree.nodes[1:])
    scheme = say("Two marks for each split below the root, and one for the drawing.")
    return Part(ask, "\n" * min(8 * n_splits + 5, 18), scheme, [], judged=2 * n_splits + 1)


def pruning_problem(tree: Tree, alpha: float) -> Problem:
    pruning = show_pruning(tree, "error")
    first = pruning.table.query("round == 1")
    gs = [Answer(f"g({t})", [g], 0.001) for t, g in first[["node", "g(t)"]].values]
    alphas = pruning.table.query("verdict == 'prune'")["g(t)"].tolist()
    rounds = [Answer(say("Round {n}", n=n + 1), [a], 0.001) for n, a in enumerate(alphas)]
    best = pruning.trees[sum(each < alpha for each in alphas)]
    columns = [say("node"), "R(t)", "R(Tₜ)", say("leaves"), "g(t)"]
    parts = [
        Part(
            say("(a) Work out g(t) for each internal node."),
            blank_grid(columns, list(map(str, first["node"])), 2),
            say("One mark for each line of the first table below."), gs,
        ),
        Part(
            say(
                "(b) Prune the weakest link; its g(t) is this round's alpha. Repeat on what is "
                "left, until only the root remains. Give each round's alpha."
            ),
            blank_grid([say("round"), *columns], [""] * 7, 2),  # Spare rows give no hint.
            listed(map(words.amount, alphas)), rounds,
        ),
        Part(
            say("(c) How many leaves has the best subtree at alpha = {alpha}?", alpha=alpha),
            "\n\n", leaf_count(best), [Answer(say("leaves"), [best.get_n_leaves()])],
            [say("Prune in every round whose alpha is at most {alpha}.", alpha=alpha),
             Figure(best, {"brief": True})],
        ),
    ]  # fmt: skip
    size = say("This tree was grown on {n} rows.", n=tree.root.n_rows)
    look = {"node_ids": True, "size": (480, 340), "colors": "grey", "brief": True}
    given: list[Block] = [sentences(size, pruning.rules), Figure(tree, look)]
    key: list[Block] = [Section(name, [grid, end]) for name, grid, end in pruning.steps]
    return Problem(say("A pruning sequence"), given, parts, key, pruning)
