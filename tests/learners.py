"""What the tests of the checks share: every hint by its name, and a learner's own notebook."""

import linecache
from itertools import count
from types import SimpleNamespace

from cartlib.course.exercises import hints

HINTS = [(name, words["en"]) for name, words in hints.HINTS.items()]
said = SimpleNamespace(**dict(HINTS))
CELL_NUMBERS = count()


def run_cell(source, names):
    """Run it as Jupyter does, which keeps the text for tracebacks."""
    file = f"<cell {next(CELL_NUMBERS)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names
