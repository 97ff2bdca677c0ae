"""Picking out, from all the code that a learner has run, what some of their names need."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from symtable import SymbolTable, symtable
from typing import Any

# Such as `table[1] = 2`, `table += [2]` or `table.append(2)`.
CHANGE = r"(?m)^ *(\w+)(?:[.\[].* \S?= | \S= |\.(?:append|extend|update|add|sort)\()"


def globals_in(table: SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()}
    return own.union(*map(globals_in, table.get_children()))


class Statement:
    """One statement outside any function, and the names that it gives and takes."""

    def __init__(self, text: str) -> None:
        self.text, self.code = text, ast.unparse(node := ast.parse(text).body[0])
        self.is_import = isinstance(node, ast.Import | ast.ImportFrom)
        table = symtable(text, "cell", "exec")
        self.binds = {s.get_name() for s in table.get_symbols() if s.is_local()}
        self.uses_now = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
        self.uses_later = set[str]().union(*map(globals_in, table.get_children()))
        is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
        self.changes = set() if is_definition else set(re.findall(CHANGE, self.code))
        self.binds -= self.changes


def pieces(node: Any, code: str) -> Iterator[str]:
    """The statement as it was typed. An import is taken apart, and `%%time` is taken off."""
    match node:
        case ast.Expr(ast.Call(_, [ast.Constant("time" | "capture"), *_, ast.Constant(body)])):
            yield from (statement.text for statement in statements_in([str(body)]))
        case ast.ImportFrom(module, [ast.alias("*")]):
            known = vars(sys.modules[module]) if module in sys.modules else {}
            yield from (f"from {module} import {name}" for name in known.get("__all__", known))
        case ast.Import(names) | ast.ImportFrom(_, names):
            start = ast.unparse(node).partition("import ")[0]
            yield from (f"{start}import {ast.unparse(name)}" for name in names)
        case _:
            decorators = [f"@{ast.unparse(d)}\n" for d in getattr(node, "decorator_list", [])]
            rest = code.encode().splitlines()[node.end_lineno - 1][node.end_col_offset :]
            comment = rest.decode() if rest.lstrip().startswith(b"#") else ""
            yield "".join(decorators) + f"{ast.get_source_segment(code, node)}{comment}"


def statements_in(cells: Iterable[str]) -> Iterator[Statement]:
    for code in cells:
        with suppress(SyntaxError):  # Such a cell never ran.
            for node in ast.parse(code).body:
                yield from map(Statement, pieces(node, code))


def needed_by(names: Iterable[str], history: list[Statement]) -> list[Statement]:
    """A function's body sees a name's last meaning. Other code saw the meaning of its time."""
    kept, wanted = set[int](), [(name, len(history)) for name in names]
    while wanted:
        name, before = wanted.pop()
        for place, statement in reversed([*enumerate(history[:before])]):
            if name in statement.binds | statement.changes and place not in kept:
                kept.add(place)
                wanted += [(other, place) for other in statement.uses_now]
                wanted += [(other, len(history)) for other in statement.uses_later]
            if name in statement.binds:
                break
    return [history[place] for place in sorted(kept)]
