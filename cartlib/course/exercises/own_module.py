"""The last step of each capstone: the learner's code, saved as a module of their own."""

import ast
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from zlib import crc32

from IPython.core.getipython import get_ipython

from cartlib.course import exercises
from cartlib.course.exercises.history import Statement, needed_by, statements_in
from cartlib.support.files import write_whole
from cartlib.support.language import listed, say
from cartlib.widgets.downloads import download, is_remote

IN_EVERY_NOTEBOOK = "from IPython import display, get_ipython"
NOT_AT_HOME = re.compile(r"(from|import) (cartlib|my_cart\w*|IPython)\b")
BORROWED = "Nothing was saved: your code needs `{line}`, and the file must run alone."
OWN_VERSION = "Do without it, or put your own code for it in a cell. Then run this cell again."
FAILS_ALONE = "Nothing was saved: away from this notebook, {names} did not pass."
RUN_ALL = "Restart the kernel, run all the cells, and see that every check passes."
CLASH = "{file} has other code for {names}, so it was left as it is."
ONE_FILE = "To have one file, use that code in this notebook, or give yours another name."


def as_text(statements: list[Statement]) -> str:
    imports = sorted({s.text for s in statements if s.is_import}, key=lambda t: (t < "i", t))
    blocks = ["\n".join(imports), *(s.text for s in statements if not s.is_import)]
    return "\n\n\n".join(filter(None, blocks)) + "\n"


def stamped(text: str) -> str:
    """The first line tells us later whether the learner has edited the rest."""
    return f"# checksum {crc32(text.encode()):08x}\n{text}"


def joined(old: str, new: list[Statement], names: list[str]) -> tuple[str, set[str]]:
    """The file with the new code, and the names that clash. An edited file is only added to."""
    ast.parse(plain := old.removeprefix("\ufeff"))  # Raises if an edit has broken it.
    kept, is_edited = [*statements_in([plain])], old and old != stamped(old.partition("\n")[2])
    if not is_edited:  # The last save of these names goes, but for what the rest still needs.
        outdated = needed_by(names, kept)
        kept = needed_by([n for s in kept if s not in outdated for n in s.binds], kept)
    added = [s for s in new if s.code not in [other.code for other in kept]]
    clashes = {n for s in added for other in kept for n in (s.binds | s.changes) & other.binds}
    if is_edited:
        return old + (f"\n\n{as_text(added)}" if added else ""), clashes
    return stamped(as_text(kept + added)), clashes


def obstacle(code: list[Statement], checks: dict[str, str]) -> str:
    """Why this code would not work in a file of its own."""
    for line in (s.code for s in code if s.is_import and NOT_AT_HOME.match(s.code)):
        return f"{say(BORROWED, line=line)}\n{say(OWN_VERSION)}"
    alone: dict = {"__name__": "my_cart"}
    with suppress(Exception):  # Whatever it then lacks fails its check.
        exec(as_text(code), alone)
    failed = [name for name in checks if not exercises.passes(checks[name], alone.get(name))]
    return f"{say(FAILS_ALONE, names=listed(failed))}\n{say(RUN_ALL)}" if failed else ""


def save_module(**checks: str) -> None:
    """Save these names, each given with its check, and all that they need, in my_cart.py."""
    shell = get_ipython()
    cells = [IN_EVERY_NOTEBOOK, *(shell.user_ns["_ih"] if shell else [])]
    code = needed_by(checks, [*statements_in(cells)])
    if reason := obstacle(code, checks):
        return print(reason)
    for path in (Path(f"my_cart_{n}.py" if n > 1 else "my_cart.py") for n in count(1)):
        try:
            old = path.read_bytes().decode() if path.exists() else ""
            text, clashes = joined(old, code, [*checks])
        except (SyntaxError, ValueError):
            print(say("{file} is not valid Python, so it was left as it is.", file=path))
            continue
        if not clashes:
            break
        print(say(CLASH, file=path, names=listed(sorted(clashes))), say(ONE_FILE), sep="\n")
    if text != old:
        write_whole(path, text.encode())
    held = re.findall(r"(?m)^(?:def |class )(\w+)", text)
    print(say("Saved. {file} holds {names}.", file=path, names=listed(held)))
    if is_remote():
        download(path.name, text.encode())
