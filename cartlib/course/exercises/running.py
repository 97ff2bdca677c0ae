"""Calling a learner's function so that nothing it does by accident can break the check."""

import builtins
import inspect
import io
import linecache
import re
import sys
import textwrap
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Set
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from itertools import islice
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from cartlib.course.exercises import hints, source
from cartlib.course.exercises.values import MOST_ITEMS, WasDecimal, plain
from cartlib.fast.grown import collector_paused
from cartlib.support.language import say

SECONDS_PER_CALL = 5.0  # The inputs are tiny: a right answer needs a thousandth of this.
STOPPED = "had to be stopped"
LIBRARY = re.compile(r"cartlib\.(?!course\.exercises)")


class OutOfTime(BaseException):
    """Not an Exception, so that a learner's `except Exception` does not swallow it."""


class AskedForInput(BaseException):
    """Nobody is there to answer, on each of a hundred calls."""


class Outcome(NamedTuple):
    """What one call did."""

    value: Any = None
    trouble: str = ""  # One line, if it gave no answer.
    endless: str = ""  # The likely mistake, if it had to be stopped.
    hazard: str = ""  # How even a right answer could break a function that calls this one.
    borrowed: Set[str] = frozenset()  # The functions of cartlib that it called.


class Watch:
    """A time limit, and a note of what was borrowed. Windows and browsers have no alarm signal.

    So this uses a debugger's hook: Python calls `on_call` as each function starts, and then
    calls whatever that returned before each of the function's lines.
    """

    def __init__(self, function: Callable, seconds: float) -> None:
        self.learners_names = getattr(inspect.unwrap(function), "__globals__", None)
        self.borrowed = set[str]()
        self.deadline = time.monotonic() + seconds
        self.grace = 3 * seconds  # For a library, so that it is not stopped while tidying up.

    def on_call(self, frame: FrameType, *_: object) -> Any:
        if frame.f_globals is self.learners_names:
            return self.on_line
        if LIBRARY.match(str(frame.f_globals.get("__name__"))):
            self.borrowed.add(frame.f_code.co_name)
        if time.monotonic() > self.deadline + self.grace:
            self.stop(frame)
        return None

    def on_line(self, frame: Any, event: str, _: object) -> Any:
        if event == "line" and sys.version_info < (3, 12):
            # There, `while True: pass` never starts a new line, so ask to hear of every step.
            line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
            frame.f_trace_opcodes = not line or "while" in line
        if event in ("line", "opcode") and time.monotonic() >= self.deadline:
            self.stop(frame)
        return self.on_line

    def stop(self, frame: Any) -> NoReturn:
        self.deadline = time.monotonic()  # A library's grace starts again.
        frame.f_trace = WatchAgain(frame, self)
        raise OutOfTime


class WatchAgain:
    """Python stops tracing when a trace function raises, and drops the frame's `f_trace`.

    Put there to be dropped, this starts the tracing again. So if a bare `except:` or a
    finalizer swallows OutOfTime, the learner's next line meets another.
    """

    def __init__(self, frame: FrameType, watch: Watch) -> None:
        self.frame, self.watch = frame, watch

    def __del__(self) -> None:
        sys.settrace(self.watch.on_call)
        self.frame.f_trace = self.watch.on_call(self.frame)


def refuse_input(*_: object) -> str:
    raise AskedForInput


@collector_paused()  # In a large notebook, one collection can outlast the limit.
def watched_answer(function: Callable, arguments: tuple, watch: Watch) -> Any:
    debugger, keyboard = sys.gettrace(), builtins.input
    builtins.input = refuse_input
    sys.settrace(watch.on_call)
    try:
        answer = function(*arguments)
        # A generator has not run yet, and its errors are the learner's too.
        is_lazy = isinstance(answer, Iterator)
        return plain(list(islice(answer, MOST_ITEMS)) if is_lazy else answer)
    finally:
        sys.settrace(debugger)
        builtins.input = keyboard


def error_line(error: BaseException, function: Callable) -> str:
    """The error, and the last line of the learner's own code that was running."""
    place = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is getattr(function, "__globals__", None):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            place = say(", at `{line}`", line=line) if line else ""
    whole = "".join(traceback.format_exception_only(error))
    return say("raised {error}", error=textwrap.shorten(whole, 400, placeholder="...")) + place


def run(function: Callable, arguments: tuple, seconds: float | None = None) -> Outcome:
    """Call it on a copy of the arguments, with its printing and warnings silenced."""
    copies, unseen = deepcopy(arguments), io.StringIO()
    watch = Watch(function, seconds or SECONDS_PER_CALL)
    try:
        with redirect_stdout(unseen), redirect_stderr(unseen), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = watched_answer(function, copies, watch)
    except (OutOfTime, KeyboardInterrupt):
        return Outcome(trouble=say(STOPPED), endless=hints.ENDLESS_LOOP)
    except AskedForInput:
        return Outcome(trouble=say(STOPPED), endless=hints.ASKS_FOR_INPUT)
    except RecursionError:
        no_base = any(map(source.has_no_base_case, source.with_helpers(function)))
        hint = hints.NO_BASE_CASE if no_base else hints.ENDLESS_CALLS
        return Outcome(trouble=say("raised {error}", error="RecursionError"), endless=hint)
    except BaseException as error:  # Even sys.exit().
        met_dots = isinstance(error, TypeError) and "'ellipsis'" in str(error)
        if met_dots or type(error) is NotImplementedError:
            return Outcome(...)
        return Outcome(trouble=error_line(error, function))
    if value is None and source.is_stub(function):
        return Outcome(...)
    if plain(copies) != plain(arguments):
        return Outcome(value, hazard=hints.CHANGED_INPUT, borrowed=watch.borrowed)
    hazard = hints.DECIMAL if isinstance(value, WasDecimal) else ""
    return Outcome(value, hazard=hazard, borrowed=watch.borrowed)
