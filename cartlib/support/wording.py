"""Numbers, counts and symbols as they are written in tables, pictures and messages."""

import math
import sys
from bisect import bisect
from collections.abc import Sequence
from decimal import ROUND_CEILING, Context, Decimal

from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.tree import TIE

PLAIN = {"≤": "<=", "→": "->", "…": "...", "−": "-", "₂": "2", "²": "^2", "≈": "~", "ₜ": "_t"}
PLAIN |= {"├": "|", "│": "|", "└": "`", "─": "-", "“": '"', "”": '"'}


def exactly(x: float) -> str:
    """The shortest decimal that is this very number."""
    if x and not 1e-6 <= abs(x) < 1e16:
        return repr(float(x))
    return format(Decimal(repr(float(x) + 0.0)).normalize(), "f")


def format_number(x: float, digits: int = 4) -> str:
    """A number to a few significant digits. Its whole part is never rounded away.

    >>> [format_number(x) for x in (2.0, 1 / 3, 0.0002, 20240103.2)]
    ['2', '0.3333', '0.0002', '20240103']
    """
    if 10**digits <= abs(x) < 1e16:
        return exactly(round(x))
    return exactly(float(f"{x:.{digits}g}"))


def format_threshold(threshold: float, margin: float) -> str:
    """A short decimal as it is; a long one rounded, but never past a training row."""
    if float(f"{threshold:.6g}") == threshold or float(f"{threshold:.2f}") == threshold < 1e15:
        return exactly(threshold)
    roundings = (format_number(threshold, digits) for digits in range(3, 17))
    # The margin was itself rounded, so its last sliver is not to be trusted.
    safe = (text for text in roundings if abs(float(text) - threshold) < 0.99 * margin)
    return next(safe, exactly(threshold))


def printed_alpha(alpha: float, breakpoints: Sequence[float] | Array, digits: int = 3) -> str:
    """A short decimal that prunes to the same subtree, given the path's `ccp_alphas`.

    >>> [printed_alpha(alpha, [0, 1 / 190, 0.00667]) for alpha in (0, 1 / 190, 0.01 + 1e-18)]
    ['0', '0.00527', '0.01']
    """
    place = bisect(breakpoints, alpha * (1 + TIE))
    following = breakpoints[place] if place < len(breakpoints) else math.inf
    # Rounding can leave an alpha a hair above its true value, and pruning allows for that.
    start = Decimal(f"{alpha:.12g}")
    ups = (float(Context(n, ROUND_CEILING).plus(start)) for n in range(digits, 13))
    return exactly(next((up for up in ups if up < following * (1 - 1e-9)), alpha))


def counted(n: int, one: str, many: str = "") -> str:
    return say("{n} " + (one if n == 1 else many or one + "s"), n=f"{n:,}")


def format_count(count: float, digits: int = 4) -> str:
    """A number of rows, which weights can make fractional."""
    return f"{count:,.0f}" if 1000 <= count < 1e16 else format_number(count, digits)


def class_count(count: float, label: object) -> str:
    """As in "6 no". "3 1" would be a riddle, so a class that is a number is called one."""
    if str(label)[:1].isalpha():
        return say("{count} {label}", count=format_count(count), label=label)
    return say("{count} of class {label}", count=format_count(count), label=label)


def printable(text: str) -> str:
    """Our symbols in ASCII if stdout lacks them, as on Windows when it goes to a file."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lacking = {k: plain for k, plain in PLAIN.items() if k.encode(encoding, "replace") == b"?"}
    return text.translate(str.maketrans(lacking))
