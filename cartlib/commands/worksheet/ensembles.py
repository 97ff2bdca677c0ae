"""Random problems on part IV: an out-of-bag error, and one round of each kind of boosting."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from math import log
from random import Random
from typing import Any

from cartlib.commands.worksheet.invented import random_numbers
from cartlib.commands.worksheet.problems import TOLERANCE, Answer, Part, Problem
from cartlib.support.exact import mean
from cartlib.support.language import listed, say
from cartlib.working import show_working
from cartlib.working.page import Block, Formula, Grid
from cartlib.working.words import decimal, result, row_numbers

Stump = tuple[list[int], Fraction]  # The rows of its sample, and its threshold.


def signed(x: float | Fraction) -> str:
    return ("−" if x < 0 else "") + decimal(round(abs(float(x)), 9))


def by_row(columns: dict[str, Any], **options: Any) -> Grid:
    rows = [[str(n + 1), *row] for n, row in enumerate(zip(*columns.values(), strict=True))]
    return Grid([say("row"), *columns], rows, **options)


def part(question: str, n_lines: int, values: dict[str, Any], *key: Block) -> Part:
    """A question with a mark for each of these values, and room to work them out."""
    answers = [Answer(name, [x], TOLERANCE) for name, x in values.items()]
    scheme = listed(f"{name} = {signed(x)}" for name, x in values.items())
    return Part(question, "\n" * n_lines, scheme, answers, key)


def row_list(name: str, rows: list[int]) -> Answer:
    digits = int("".join(str(n + 1) for n in rows))
    return Answer(say("{name} (for rows 2 and 5, type 25)", name=name), [digits])


def random_stump(random: Random, x: list[int], passed: list[int]) -> Stump:
    """A bootstrap sample that one threshold separates, and that threshold."""
    while True:
        rows = sorted(random.choices(range(len(x)), k=len(x)))
        low, high = ([x[n] for n in rows if passed[n] == side] for side in (0, 1))
        is_parted = low and high and max(low) < min(high) and len(set(rows)) >= len(x) - 3
        if is_parted and (threshold := mean([max(low), min(high)])) not in x:
            return rows, threshold


def oob(random: Random) -> Problem:
    """Seven rows and five stumps. One row gets no vote, and no vote is tied."""
    while True:
        x = sorted(random.sample(range(1, 21), 7))
        passed = [0, 0, 0, 1, 1, 1]
        passed.insert(*random.choice([(1, 1), (2, 1), (4, 0), (5, 0)]))  # One is a surprise.
        trees = {name: random_stump(random, x, passed) for name in "ABCDE"}
        votes = [{k: x[n] > t for k, (s, t) in trees.items() if n not in s} for n in range(7)]
        leads = [2 * sum(each.values()) - len(each) for each in votes]
        wrong = [n for n in range(7) if votes[n] and (leads[n] > 0) != passed[n]]
        if leads.count(0) == votes.count({}) == 1 and wrong:
            break
    label, hours, error = (say("fail"), say("pass")), say("hours"), Fraction(len(wrong), 6)
    data = {hours: [*map(str, x)], say("result"): [label[y] for y in passed]}
    unseen = {k: [n for n in range(7) if k in votes[n]] for k in trees}
    heads = say("stump"), say("its sample (rows)"), say("says “pass” if"), say("out of bag")
    bags = Grid(heads, [
        [name, row_numbers(rows), f"{hours} > {decimal(t)}", row_numbers(unseen[name])]
        for name, (rows, t) in trees.items()
    ])  # fmt: skip
    tally = {
        say("votes"): [listed(f"{k} {label[y]}" for k, y in each.items()) for each in votes],
        say("majority"): [label[lead > 0] if lead else say("no vote") for lead in leads],
    }
    parts = [
        Part(
            say("(a) Which rows are out of bag for each stump?"), "\n" * 2,
            say("; ").join(line[0] + say(": ") + line[-1] for line in bags.rows),
            [row_list(k, rows) for k, rows in unseen.items()], [bags],
        ),
        Part(
            say(
                "(b) For each row, take a vote among the stumps that never saw it. Which row "
                "gets no vote, and which get the wrong answer?"
            ), "\n" * 9,
            say("no vote: {n}; wrong: {rows}", n=leads.index(0) + 1, rows=row_numbers(wrong)),
            [Answer(say("no vote"), [leads.index(0) + 1]), row_list(say("wrong"), wrong)],
            [by_row(data | tally, bold=wrong, kind="mistakes")],
        ),
        part(
            say("(c) What is the out-of-bag error?"), 1, {say("out-of-bag error"): error},
            say("The row with no vote is not counted, which leaves 6."),
            Formula(f"{len(wrong)} ÷ 6 = {result(error)}"),
        ),
    ]  # fmt: skip
    intro = say("Each of five stumps was grown on a bootstrap sample of these seven rows.")
    given: list[Block] = [intro, by_row(data, kind="data", classes=label), bags.only(0, 1, 2)]
    return Problem(say("An out-of-bag error"), given, parts)


def adaboost(random: Random) -> Problem:
    """Six weighted rows whose class changes three times, with a stump at each change."""
    while True:
        x, ends = sorted(random.sample(range(1, 21), 6)), sorted(random.sample(range(1, 6), 3))
        first, cuts = random.choice([-1, 1]), sorted(random.sample(range(1, 50), 5))
        y = [first * (-1) ** sum(n >= end for end in ends) for n in range(6)]
        w = [Fraction(b - a, 50) for a, b in pairwise([0, *cuts, 50])]
        misses = [[n for n in range(6) if y[n] != y[end - (n < end)]] for end in ends]
        errors = [sum(w[n] for n in rows) for rows in misses]
        e, constant = min(errors), min(sum(w[n] for n in range(6) if y[n] == c) for c in y)
        is_untied = len(set(w)) == 6 and len(set(errors)) == 3
        if is_untied and 0.1 <= e < constant and max(errors) < 0.5:
            break
    sign, best = {1: "+1", -1: "−1"}, errors.index(e)
    stumps = [
        [name, say(
            "{a} if x ≤ {t}, otherwise {b}",
            a=sign[y[end - 1]], t=decimal(mean(x[end - 1 : end + 1])), b=sign[y[end]],
        ), row_numbers(rows), " + ".join(decimal(w[n]) for n in rows)]
        for name, end, rows in zip("ABC", ends, misses, strict=True)
    ]  # fmt: skip
    for line, rows, error in zip(stumps, misses, errors, strict=True):
        line[-1] += f" = {decimal(error)}" * (len(rows) > 1)
    heads = say("stump"), say("it says"), say("wrong rows"), say("weighted error")
    data = {"x": [*map(str, x)], say("weight"): [*map(decimal, w)], "y": [sign[c] for c in y]}
    totals = [2 * (e if n in misses[best] else 1 - e) for n in range(6)]
    new = {f"w({n + 1})": w[n] / totals[n] for n in range(6)}
    sums = [
        f"{decimal(a)} ÷ {decimal(b)} = {decimal(a / b)}"
        for a, b in zip(w, totals, strict=True)
    ]
    alpha, grid = log((1 - e) / e) / 2, Grid(heads, stumps, [best])
    parts = [
        part(
            say("(a) Work out the weighted error e of each stump."), 5,
            {f"e({name})": error for name, error in zip("ABC", errors, strict=True)}, grid,
        ),
        part(
            say("(b) Take the one with least e. What is its vote weight, α = ½ ln((1 − e)/e)?"),
            3, {"α": alpha}, say("Stump {name} has the least error.", name="ABC"[best]),
            Formula(f"α = ½ ln({decimal(1 - e)}/{decimal(e)}) = {decimal(alpha)}"),
        ),
        part(
            say("(c) Work out each row's weight for the next round. They must add up to 1."),
            10, new,
            by_row(data | {say("new weight"): sums}, bold=misses[best], kind="mistakes"),
            say(
                "The wrong rows get half of the total weight, so divide theirs by 2e, and the "
                "others' by 2(1 − e). Multiplying by exp(α) or exp(−α), then dividing by the "
                "total, gives the same."
            ),
        ),
    ]  # fmt: skip
    intro = say(
        "AdaBoost has given these rows their weights. It now chooses among three stumps."
    )
    table = by_row(data, kind="data", classes=[sign[-1], sign[1]])
    given: list[Block] = [intro, table, Grid(heads, stumps).only(0, 1)]
    return Problem(say("A round of AdaBoost"), given, parts)


def boosting(random: Random) -> Problem:
    """Five rows, and one stump on their residuals."""
    (X, y, _), rate = random_numbers(random), random.choice([0.2, 0.4, 0.5])
    X = X.sort_values(name := X.columns[0])
    residuals = (y := y[X.index]) - (start := y.mean())
    working = show_working(X, residuals, "squared_error", max_depth=1)
    lines = working.steps[0].candidates
    (best,) = (line for line in lines if line.verdict)
    steps, grid = working.tree.predict(X), working.grid(lines).only(0, 1, 2)
    ends, errors = start + rate * steps, residuals - rate * steps
    data = {name: [*map(str, X[name])], y.name: [*map(str, y)]}

    def sides(values: Any) -> dict[str, float]:
        return {say("left"): values[0], say("right"): values[-1]}

    def loss(errors: Iterable[float]) -> Formula:
        squares = [each**2 for each in errors]
        terms = " + ".join(map(signed, squares))
        return Formula(f"{say('loss')} = {terms} = {signed(sum(squares))}")

    sums = [
        f"{decimal(start)} {'−' if s < 0 else '+'} {rate} × {decimal(abs(s))} = {signed(p)}"
        for s, p in zip(steps, ends, strict=True)
    ]
    parts = [
        part(
            say("(a) Work out the first prediction, each row's residual, and the loss."), 6,
            {say("mean"): start, say("loss"): (residuals**2).sum()},
            by_row(data | {say("residual"): map(signed, residuals)}), loss(residuals),
        ),
        part(
            say("(b) Grow the best stump on the residuals. Give its threshold and its leaves."),
            14, {say("threshold"): mean(best.neighbours), **sides(steps)},
            grid._replace(rows=[[x.replace("-", "−") for x in row] for row in grid.rows]),
        ),
        part(
            say("(c) Work out the new prediction on each side of the split, and the new loss."),
            8, {**sides(ends), say("loss"): (errors**2).sum()},
            by_row(data | {say("prediction"): sums, say("residual"): map(signed, errors)}),
            loss(errors),
        ),
    ]  # fmt: skip
    intro = say(
        "We predict {target} by gradient boosting, starting from the mean. The loss is the sum "
        "of squared errors, and the learning rate is {rate}.", target=y.name, rate=rate,
    )  # fmt: skip
    given: list[Block] = [intro, by_row(data, kind="data")]
    return Problem(say("A round of gradient boosting"), given, parts)
