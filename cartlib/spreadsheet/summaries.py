"""Rows that are about the data, and no part of it: totals, averages and footnotes."""

import re
from statistics import mode

import numpy as np
import pandas as pd

from cartlib.spreadsheet.cells import DASHES, FEW, MISSING, is_numeral, spelling_key
from cartlib.spreadsheet.sheets import Rows, down, filled, start
from cartlib.support.language import say

TOTAL = r"(class|grand|overall)?totals?|[合总總][计計]"
STATISTIC = (
    r"(class|overall)?(sum|mean|average|avg|median|max(imum)?|min(imum)?|highest|lowest)"
    r"(marks?|score|points)?|\w{0,2}(平均(值|分|成绩)?|均分|最[高低]分)"
)
LABEL = re.compile(rf"(?P<word>(?P<total>{TOTAL})|{STATISTIC})( ?\(.*\))?:?")
NEVER_DATA = re.compile(r"(pointspossible|outof|满分|subtotals?|小[计計])( ?\(.*\))?:?")
ALSO_NAMES = {"max", "min"}  # Either one without the other may well be a pupil.
ALSO_GRADES = dict(average="mean", mean="mean", median="median", highest="max", lowest="min")


def summary_label(cells: list[str]) -> re.Match[str] | None:
    """The label of a row that has a word such as "Total" and then only figures."""
    label, *others = (text for text in cells if text)
    match = LABEL.fullmatch(spelling_key(label))
    return match if match and all(t in MISSING or re.search(r"\d", t) for t in others) else None


def drop_summaries(body: Rows, notes: list[str]) -> None:
    """Remove rows that are surely no data, and ask about those that may not be."""

    def skip(n: int) -> None:
        text = start(body.pop(n))
        notes.append(say("Skipped row {n} as a summary or a footnote: {text}.", n=n, text=text))

    firsts = {n: next(filter(None, cells)) for n, cells in body.items()}
    for n, text in firsts.items():
        has_no_values = set(body[n]) <= MISSING | DASHES
        if (has_no_values or NEVER_DATA.fullmatch(spelling_key(text))) and len(body) > 1:
            skip(n)
    labels = {n: label for n, cells in body.items() if (label := summary_label(cells))}
    for n in reversed(summary_block(body, labels)):
        skip(n)
    for n in list(body)[:0:-1]:  # Other labels are trusted only at the bottom.
        text = firsts[n]
        is_footnote = len(filled(body[n])) == 1 and not is_numeral(text) and text not in MISSING
        if not (n in labels or is_footnote) or may_be_data(body, n, labels):
            break
        skip(n)
    for n in [n for n in labels if n in body][:3]:
        if labels[n]["total"] or not is_repeated(body, n):
            notes.append(summary_query(n))


def summary_block(body: Rows, labels: dict[int, re.Match[str]]) -> list[int]:
    """The last few rows, from a sure summary down, whatever the later ones are called."""
    last = list(body)[1:][-FEW:]
    for k, n in enumerate(last):
        if n not in labels or is_repeated(body, n) or may_be_data(body, n, labels):
            continue
        if labels[n]["word"] in ALSO_NAMES and n + 1 not in labels:
            continue
        usual = mode(shape(cells) for m, cells in body.items() if m < n)
        below = {shape(body[m]) for m in last[k:] if m not in labels}
        if usual not in below - {shape(body[n])}:  # Or else the data goes on.
            return last[k:]
    return []


def shape(cells: list[str]) -> tuple[tuple[int, bool], ...]:
    """Which cells are filled, and which of those hold figures."""
    return tuple((i, bool(re.search(r"\d", cells[i]))) for i in filled(cells))


def is_repeated(body: Rows, n: int) -> bool:
    """Whether the row's first cell is a category, as "average" is among "good" and "poor"."""
    first = filled(body[n])[0]
    return down(body, first).count(body[n][first]) > 1


def may_be_data(body: Rows, n: int, labels: dict[int, re.Match[str]]) -> bool:
    """Whether the row's label is as likely to be a pupil's name, or a category."""
    word = labels[n]["word"] if n in labels else ""
    is_name = word in ALSO_NAMES and ALSO_NAMES - {label["word"] for label in labels.values()}
    is_grade = word in ALSO_GRADES and is_a_grade(body, n, labels)
    return bool(is_name or is_grade) or (is_repeated(body, n) and not re.fullmatch(TOTAL, word))


def is_a_grade(body: Rows, n: int, labels: dict[int, re.Match[str]]) -> bool:
    """Whether a lone "average" follows a few categories, and its figures are no averages."""
    above = {m: cells for m, cells in body.items() if m < n and m not in labels} or body
    figures = pd.DataFrame([*above.values(), body[n]]).apply(pd.to_numeric, errors="coerce")
    true = figures[:-1].agg(ALSO_GRADES[labels[n]["word"]])
    is_category = len(set(down(above, filled(body[n])[0]))) < max(3, min(len(above), FEW))
    return is_category and (abs(figures.iloc[-1] - true) > 0.05 + abs(true) / 100).any()


def ends_in_a_summary(table: pd.DataFrame) -> bool:
    """Whether the last row adds up a column, or has lost the words that all others have."""
    above, last = table.iloc[:-1], table.iloc[-1]
    numbers, words = above.select_dtypes("number"), above.select_dtypes(exclude="number")
    adds_up = np.isclose(numbers.sum().to_numpy(float), last[numbers.columns].to_numpy(float))
    is_unlabelled = last[words.columns].isna().all() and words.notna().all().any()
    return bool(is_unlabelled or (adds_up & ((numbers > 0).sum() > 2)).any())


def summary_query(n: int) -> str:
    return say("Is row {n} a summary of others? It was read as data, so delete it if so.", n=n)
