"""Finding a slip that nobody foresaw: try small edits to the code, until one makes it right.

An edit is reported only if the edited function is right on every input, so it is never a guess.
"""

import ast
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from typing import Any
from warnings import catch_warnings

from cartlib.course.exercises import source
from cartlib.course.exercises.hints import COMMON
from cartlib.support.language import say

SECONDS = 4.0  # For the whole search. The likeliest edits come first.
BEFORE_LOOP = "`{line}` runs again at each turn. Put it before the loop."
INSIDE_LOOP = "`{line}` runs too seldom. Put it inside the loop, to start each turn."
TOKEN = re.compile(r"\[:-1\]|\[1:\]|is not|not in|'\w*'|-?\d[\d.e-]*|\w+|[-+*/^<>=!]+")
Edit = tuple[list[str], str]  # The lines of the new code, and what we say if it is right.
Change = tuple[int, int, int, str]  # A line's index, where a piece starts and ends, new text.


def swapped_words(lines: list[str], names: list[str]) -> Iterator[Change]:
    """One operator, number or name in place of another of its kind."""
    for kind in [*COMMON["alike"], names]:
        for n, line in enumerate(lines):
            found = [token for token in TOKEN.finditer(line) if token[0] in kind]
            yield from ((n, t.start(), t.end(), other) for t, other in product(found, kind))


def rearranged(node: Any, names: list[str]) -> Iterator[str]:
    """The expression with a part dropped or squared, two swapped, or its brackets moved."""
    parts = [p for p in ast.iter_child_nodes(node) if isinstance(p, ast.expr | ast.keyword)]
    whole, texts = ast.unparse(node), [ast.unparse(part) for part in parts]
    yield from [*texts, whole.replace(" * 2", " ** 2")]
    yield from (whole.replace(f", {text}", "").replace(f"{text}, ", "") for text in texts)
    for one, other in combinations(texts, 2):
        yield other.join(piece.replace(other, one) for piece in whole.split(one))
    if isinstance(node, ast.BinOp):
        a, op, b = node.left, node.op, node.right
        if isinstance(a, ast.BinOp):
            yield ast.unparse(ast.BinOp(a.left, a.op, ast.BinOp(a.right, op, b)))
        if isinstance(b, ast.BinOp):
            yield ast.unparse(ast.BinOp(ast.BinOp(a, op, b.left), b.op, b.right))
        if isinstance(op, ast.Div):
            for form, name in product(COMMON["divisors"], names):
                yield ast.unparse(ast.BinOp(a, op, ast.Name(form.format(name))))


def completed(form: str, node: Any, names: list[str]) -> Iterator[str]:
    """The expression with something that is often left out."""
    yield from dict.fromkeys(form.format(ast.unparse(node), name) for name in names)


def rewritten(lines: list[str], changes: Iterator[Change]) -> Iterator[Edit]:
    for n, start, end, text in changes:
        new = lines[n][:start] + text + lines[n][end:]
        said = say("`{old}` should be `{new}`.", old=lines[n].strip(), new=new.strip())
        yield [*lines[:n], new, *lines[n + 1 :]], said


def moved(lines: list[str]) -> Iterator[Edit]:
    """One statement with another indent, on the other side of a `for`, or gone."""
    loops = [i for i, line in enumerate(lines) if line.lstrip().startswith(("for ", "while "))]
    for n, line in enumerate(lines):
        above, below, text = lines[:n], lines[n + 1 :], line.strip()
        yield [*above, line[4:], *below], say("`{line}` is indented too far.", line=text)
        yield [*above, f"    {line}", *below], say("`{line}` needs more indent.", line=text)
        yield [*above, line.replace(text, "pass"), *below], say("remove `{line}`.", line=text)
        for i in loops:
            others, beside = [*above, *below], lines[i].removesuffix(lines[i].lstrip()) + text
            new, said = (beside, BEFORE_LOOP) if i < n else (f"    {beside}", INSIDE_LOOP)
            yield [*others[:i], new, *others[i:]], say(said, line=text)


def edits(code: str) -> Iterator[Edit]:
    lines, nodes = code.splitlines(), list(ast.walk(ast.parse(code)))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    names = list(dict.fromkeys(names))
    inner_first: list[Any] = [node for node in nodes[::-1] if isinstance(node, ast.expr)]

    def each_expression(reshape: Callable) -> Iterator[Change]:
        for node in inner_first:
            place = node.lineno - 1, node.col_offset, node.end_col_offset
            yield from ((*place, text) for text in reshape(node, names))

    yield from moved(lines)
    yield from rewritten(lines, each_expression(rearranged))
    yield from rewritten(lines, swapped_words(lines, names))
    for form in COMMON["left_out"]:
        yield from rewritten(lines, each_expression(partial(completed, form)))


def repair(function: Any, is_right: Callable[[Callable], bool]) -> str:
    """What to say of the first edit that makes the function, with its helpers, right."""
    code, deadline = source.text(function), time.monotonic() + SECONDS
    if not code.startswith("def ") or isinstance(function, type) or function.__closure__:
        return ""
    tried = {code}
    for lines, said in edits(code):
        if time.monotonic() > deadline:
            break
        if (edited := "\n".join(lines)) not in tried:
            tried.add(edited)
            names = dict(function.__globals__)  # The notebook keeps its own functions.
            with suppress(Exception), catch_warnings(action="ignore"):  # Most are nonsense.
                exec(edited, names)
                if is_right(names[function.__name__]):
                    return said
    return ""
