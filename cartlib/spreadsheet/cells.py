"""What a column of typed cells holds: numbers, categories or dates."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cartlib.spreadsheet.doubts import Doubt, option
from cartlib.spreadsheet.sheets import StoredNumber
from cartlib.support.language import listed, say

MISSING = {"", "?", "？", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "#NV", "<NA>"}
MISSING |= {"N/a", "NaN", "nan", "NAN", "NULL", "Null", "null"}
FORMULA_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|SPILL!|VALUE!)")
DASHES = {"-", "--", "–", "—", ".", "/"}  # Missing among numbers, but possible categories.
FEWEST_TO_SHOW_A_PATTERN = 8  # Fewer values than this may all differ by chance.
FEW = 12  # Up to this many values such as 2D or 1st are labels, not measurements.
UNITS = {"mm", "cm", "m", "km", "mg", "g", "kg", "lb", "ml", "min", "h", "°C", "°F", "K", "k"}
UNITS |= {"hours", "days", "years", "分", "岁", "元", "米", "厘米", "克", "千克", "公斤", "万"}
AMOUNT = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥₹]?) ?"
    r"(?P<digits>-?[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    r" ?(?P<unit>[%$€£¥₹]|°?[^\W\d_]{1,5}(?:/[^\W\d_]{1,3})?)?"
)
# For each decimal mark: digits, perhaps in groups of thousands, then a fraction, an exponent.
NUMBER = {
    mark: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}{lakhs}([{other}' ]\d{{3}})+)([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other, lakhs in ((".", ",", r"(,\d\d)*"), (",", ".", ""))  # India's 1,23,456.
}
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?(z| ?utc| ?[-+]\d\d:?\d\d)?"
DAY = "|".join(
    [
        r"\d{1,4}(?P<mark>[-/.])\d\d?(?P=mark)\d{1,4}|(19|20)\d\d[-/]\d\d?",
        r"(\d+年)?\d\d?月\d\d?[日号]|\d+年\d\d?月",
        rf"\d\d?(st|nd|rd|th|\.)?[- ]{MONTH}(,?[- ]\d+)?",
        rf"{MONTH}[- ]\d+(st|nd|rd|th)?(,? \d+)?",
    ]
)
DATE = re.compile(rf"([a-z]+, )?({DAY})(,?[ t]{TIME})?|{TIME}", re.IGNORECASE)


class Amount(NamedTuple):
    """A cell such as "$1,200": its unit, and its value under each decimal mark that fits."""

    unit: str
    values: dict[str, float]


def read_amount(text: str) -> Amount | None:
    if isinstance(text, StoredNumber):
        return Amount("", dict.fromkeys(NUMBER, float(text)))
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if len(plain) > 50 or not (match := AMOUNT.fullmatch(plain)):
        return None
    digits = match["sign"] + match["digits"]
    values = {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(mark, "."))
        for mark, pattern in NUMBER.items()
        if pattern.fullmatch(digits)
    }
    return Amount(match["currency"] + (match["unit"] or ""), values) if values else None


def is_numeral(text: str) -> bool:
    return (found := read_amount(text)) is not None and not found.unit


def are_dates(texts: Collection[str]) -> bool:
    return 2 * sum(bool(DATE.fullmatch(text)) for text in texts) > len(texts)


def spelling_key(text: str) -> str:
    """What is left of a name or a label without its case, word breaks and full stop."""
    plain = unicodedata.normalize("NFKC", text).casefold().strip()
    return re.sub(r"(?<=[^\W\d])[-_ ]+(?=[^\W\d]|\()", "", plain).rstrip(".。") or plain


@dataclass(frozen=True)
class TypedColumn:
    """A column as it was typed: its name, and its cells by row number."""

    name: str
    cells: dict[int, str]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(text for text in self.cells.values() if text not in MISSING)

    @cached_property
    def amounts(self) -> dict[str, Amount]:
        return {text: found for text in self.counts if (found := read_amount(text))}

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, though some cells may have gone wrong."""
        texts = self.counts.keys() - DASHES
        found = self.amounts.values()
        has_fractions = any(value % 1 for each in found for value in each.values.values())
        never_repeat = len(found) == self.counts.total() >= FEWEST_TO_SHOW_A_PATTERN
        has_one_unit = len({each.unit for each in found}) == 1
        are_measurements = has_fractions or len(found) > FEW or (never_repeat and has_one_unit)
        numbers = [
            text
            for text, (unit, _) in self.amounts.items()
            if are_measurements or unit.lstrip("$€£¥₹") in UNITS or not unit[-1:].isalpha()
        ]
        n_numbers, n_cells = (sum(self.counts[t] for t in some) for some in (numbers, texts))
        return bool(numbers) and (2 * len(numbers) >= len(texts) or 2 * n_numbers >= n_cells)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks under which every one of its numbers makes sense."""
        return set(NUMBER).intersection(*(found.values for found in self.amounts.values()))

    @cached_property
    def strays(self) -> list[str]:
        """The cells that do not belong: errors, and among numbers, words and odd units."""
        if not self.is_numeric:
            return list(filter(FORMULA_ERROR.fullmatch, self.counts))
        fitting = {text for text, found in self.amounts.items() if found.unit == self.unit}
        return [text for text in self.counts if text not in fitting and text not in DASHES]

    @cached_property
    def unit(self) -> str:
        return Counter(found.unit for found in self.amounts.values()).most_common(1)[0][0]

    def without_strays(self) -> "TypedColumn":
        strays = set(self.strays)
        return TypedColumn(self.name, {n: t for n, t in self.cells.items() if t not in strays})

    def row_of(self, text: str) -> int:
        return next(n for n, cell in self.cells.items() if cell == text)

    def at(self, text: str) -> str:
        """A cell and where to find it: "'12a' in row 7"."""
        return say("{text!r} in row {n}", text=text, n=self.row_of(text))

    def refuse(self, what: str, marks: bool = False) -> Doubt:
        """Ask about what it holds. With `marks`, naming the decimal mark would settle it."""
        answers = {"missing": say("read such cells as missing")} if self.strays else {}
        advice = say(
            "Correct or empty the cell or, to take each cell as a category, pass {option}.",
            option=option("categories", self.name),
        )
        if marks:
            answers = {mark: say("the decimal mark is {mark!r}", mark=mark) for mark in NUMBER}
            advice = say("Name the decimal mark, as in {how}.", how=option("decimal", ","))
        problem = say("Column {name!r} holds {what}.", name=self.name, what=what)
        return Doubt(problem, advice, answers | {"categories": say("read cells as categories")})


def as_numbers(column: TypedColumn, mark: str | None, notes: list[str]) -> dict[str, float]:
    """The number for each text. `mark` is the decimal mark, if anything has settled it."""
    name, amounts, unit = column.name, column.amounts, column.unit
    if column.strays:
        kind = say("numbers in {unit!r}", unit=unit) if unit else say("numbers")
        where, n = column.at(column.strays[0]), column.row_of(column.strays[0])
        is_first = n - 1 not in column.cells  # Of all, or after an empty row.
        if is_first and not re.search(r"[\d#]", column.strays[0]):
            where += say(", which may be more column names, or the start of a second table")
        raise column.refuse(say("{kind}, but also {cell}", kind=kind, cell=where))
    if unit:
        notes.append(say("Read {name!r} as numbers in {unit!r}.", name=name, unit=unit))
    if not column.marks:
        both = (column.at(next(t for t in amounts if m not in amounts[t].values)) for m in ",.")
        raise column.refuse(say("both decimal marks: {cells}", cells=listed(both)))
    for text, (_, values) in amounts.items():
        if mark is not None and mark not in values:
            why = say(", but the decimal mark is {mark!r}", mark=mark)
            raise column.refuse(column.at(text) + why)
        if mark is None and values["."] != values[","]:
            why = say(", which could be {a:g} or {b:g}", a=values["."], b=values[","])
            raise column.refuse(column.at(text) + why, marks=True)
        if math.isinf(values[mark or "."]):
            raise column.refuse(column.at(text) + say(", which is too large for a number"))
    return {text: found.values[mark or "."] for text, found in amounts.items()}


def as_categories(column: TypedColumn, notes: list[str]) -> dict[str, str]:
    """The category for each text: `Yes` beside `yes` becomes whichever is more common."""
    if column.strays:
        raise column.refuse(say("a formula's error, {cell}", cell=column.at(column.strays[0])))
    name, spellings = column.name, defaultdict(list)
    for text, _ in column.counts.most_common():
        spellings[spelling_key(text)].append(text)
    if are_dates(column.counts):
        notes.append(say("Read the dates or times in {name!r} as text.", name=name))
    categories = {text: text for text in column.counts}
    if len(spellings) > max(FEW, column.counts.total() / 2):
        return categories  # Names or free text, where near misses are different things.
    for key, (usual, *others) in spellings.items():
        for text in others:
            cell = column.at(text)
            if case_may_matter(key):
                raise column.refuse(say("both {a} and {b}", a=column.at(usual), b=cell))
            categories[text] = usual
            notes.append(say("In {name!r}, read {a} as {b!r}.", name=name, a=cell, b=usual))
    counts = Counter(categories[text] for text in column.counts.elements())
    most = max(counts.values(), default=0)
    if rare := [t for t, n in counts.items() if t in DASHES or (n <= 2 and 2 * n < most)]:
        cells = listed(map(column.at, rare[:5]))
        notes.append(say("Check these categories of {name!r}: {rare}.", name=name, rare=cells))
    return categories


def case_may_matter(key: str) -> bool:
    """YES and Yes are one word, but AA and Aa, or RrYy and rryy, may be two genotypes."""
    is_short = len(key) <= 2 and key not in ("y", "n", "m", "f", "no", "ja", "ok")
    has_only_doubled_letters = bool(re.fullmatch(r"((.)\2++)+", key))
    return key != key.upper() and (is_short or has_only_doubled_letters)
