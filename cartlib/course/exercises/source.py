"""What the text of a learner's function shows. If Python has not kept it, it shows nothing."""

import ast
import linecache
from contextlib import suppress
from functools import cache
from types import CodeType, FunctionType
from typing import Any


@cache
def definition(code: CodeType) -> list[ast.AST]:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                top = [*getattr(node, "decorator_list", []), node][0]
                if top.lineno == code.co_firstlineno:
                    return list(ast.walk(node))
    return []


def nodes(function: Any, sort: Any) -> list:
    """Every piece of this sort in the function, such as every `ast.Return`."""
    found = definition(function.__code__) if isinstance(function, FunctionType) else []
    return [node for node in found if isinstance(node, sort)]


def names_in(function: Any) -> list[str]:
    return [name.id for name in nodes(function, ast.Name)]


def with_helpers(function: Any) -> list[FunctionType]:
    """The function (or a class's methods), and those of the same notebook that it names."""
    if isinstance(function, type):
        methods = [item for item in vars(function).values() if isinstance(item, FunctionType)]
        return [helper for method in methods for helper in with_helpers(method)]
    own = getattr(function, "__globals__", {})
    named = [function, *map(own.get, names_in(function))]
    return [f for f in named if isinstance(f, FunctionType) and f.__globals__ is own]


def text(function: Any) -> str:
    """The function and its helpers, with one statement to a line and no comments."""
    tops = [nodes(f, ast.AST)[:1] for f in dict.fromkeys(with_helpers(function))]
    return "\n".join(ast.unparse(node) for top in tops for node in top)


def arguments(function: Any) -> list[str]:
    return [a.arg for own in nodes(function, ast.arguments)[:1] for a in own.args]


def is_stub(function: Any) -> bool:
    """Whether its body is only `...`, `pass` or a docstring."""
    return bool(nodes(function, ast.AST)) and not names_in(function)


def is_half_done(function: Any) -> bool:
    """Whether it has both code of the learner's and a `...` of ours."""
    return any(c.value is ... for c in nodes(function, ast.Constant)) and not is_stub(function)


def works_something_out(function: Any) -> bool:
    """Whether it looks at an argument, and returns more than a value typed in."""
    typed_in = [isinstance(end.value, ast.Constant) for end in nodes(function, ast.Return)]
    looks = any(argument.arg in names_in(function) for argument in nodes(function, ast.arg))
    return looks and not (typed_in and all(typed_in))


def leaves_a_loop_at_once(function: Any) -> bool:
    ends = [loop.body[-1] for loop in nodes(function, ast.For)]
    leaves = any(isinstance(end, ast.Return | ast.Break) for end in ends)
    return leaves and not nodes(function, ast.Continue)


def has_no_base_case(function: Any) -> bool:
    choices = nodes(function, ast.If | ast.IfExp | ast.BoolOp | ast.Try | ast.Match)
    return function.__name__ in names_in(function) and not choices
