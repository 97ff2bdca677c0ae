"""Columns that only tell the rows apart: IDs, names and dates."""

import re

import pandas as pd
from pandas.api.types import is_numeric_dtype

from cartlib.spreadsheet.cells import FEW, FEWEST_TO_SHOW_A_PATTERN, TypedColumn, are_dates
from cartlib.support.language import say

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|index|no|nr|number|row([._ ]?names?)?)\.?$|^id[\W_]|^unnamed: 0$)"
    r"|[^A-Z](I[Dd]|No|Number)$|^#$|[编序学考座]号"
)
LONG_RUN = 20  # From here, a run needs no telling name. Hours of study may go from 1 to 10.
ROW_NAME = re.compile(
    r"(?i)column A|case|obs|record|sample|student|s/?n|[rt]id|day|example|instance"
)
DATE_NAME = re.compile(r"(^|[\W_])(date|timestamp)($|[\W_])|日期", re.IGNORECASE)


def row_namers(table: pd.DataFrame, target: str) -> dict[str, str]:
    """The columns that only name rows, each with the reason to think so."""
    reasons = {name: why for name in table if (why := why_it_only_names_rows(table[name]))}
    features = table.drop(columns=target)
    numbers = list(features.select_dtypes("number"))
    if len(numbers) == 1 and set(features) <= set(reasons):
        (x,) = numbers  # With nothing else to go on, an x of 1, 2, 3 is what is asked about.
        if features.shape[1] == 1 or (counts_up(table[x]) and not ID_NAME.search(x)):
            del reasons[x]
    return reasons


def why_it_only_names_rows(column: pd.Series) -> str | None:
    """The reason to think that a column is an ID or a date, if there is one."""
    name, values = str(column.name), column.dropna()
    n_different, n = values.nunique(), len(values)
    # With so few rows for each value, some subset of the values fits any target by luck.
    has_many = n_different > min(n / 2, 3 * n**0.5)
    if not is_numeric_dtype(values):
        if are_dates(set(map(str, values))):
            return say("it holds dates or times")
        if n_different == n >= FEWEST_TO_SHOW_A_PATTERN or (has_many and n_different > FEW):
            return say("it has {k:,} different values in {n:,} rows", k=n_different, n=n)
    elif (values % 1 != 0).any():
        return None
    elif DATE_NAME.search(name) and values.min() > 10_000:  # 20240131, or a day's number.
        return say("it holds dates or times")
    elif counts_up(values):
        are_years = values.between(1500, 2100).all()
        if ROW_NAME.fullmatch(name) or (n >= LONG_RUN and not are_years):
            return say("it numbers the rows")
    if has_many and ID_NAME.search(name):
        return say("its name says that it is an ID")
    return None


def counts_up(column: pd.Series) -> bool:
    """Whether it never repeats, and mostly goes up in ones: a class may start a new run."""
    steps = column.dropna().sort_values().diff()[1:] if is_numeric_dtype(column) else []
    is_long = len(steps) + 1 >= FEWEST_TO_SHOW_A_PATTERN
    return is_long and min(steps) == 1 and list(steps).count(1) >= 0.8 * len(steps)


def is_left_out_anyway(column: TypedColumn) -> bool:
    """Whether its odd cells do not matter. Measurements with a typo all differ too, but do."""
    codes = [text for text in column.strays if re.search(r"[^\W\d].*\d", text)]  # A/5 21171
    is_named = ID_NAME.search(column.name) or DATE_NAME.search(column.name)
    as_text = pd.Series(list(column.counts.elements()), name=column.name)
    is_text = not column.is_numeric or is_named or len(codes) > 1
    return bool(is_text and why_it_only_names_rows(as_text))
