"""Showing that a long fit is under way."""

import sys
import time
from typing import Self
from uuid import uuid4

from cartlib.support.language import say

QUIET_SECONDS = 3  # A fit that is over sooner shows nothing.


class Progress:
    """Counts trees on one line, and wipes the line at the end."""

    def __init__(self, total: int) -> None:
        self.total, self.done, self.line = total, 0, ""
        self.next_shown = time.monotonic() + QUIET_SECONDS
        self.display_id = uuid4().hex

    def advance(self, n_trees: int) -> None:
        self.done += n_trees
        if time.monotonic() >= self.next_shown:
            self.show(say("Grown {done} of {total} trees", done=self.done, total=self.total))
            self.next_shown = time.monotonic() + 0.5

    def show(self, line: str) -> None:
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            # A notebook would paint stderr as an error, and keep the bar once it was wiped.
            place = {"display_id": self.display_id, "update": bool(self.line)}
            ipython.display.display({"text/plain": line}, raw=True, **place)
        else:  # A Chinese character is two spaces wide.
            print("\r" + (line or "  " * len(self.line) + "\r"), end="", file=sys.stderr)
            sys.stderr.flush()
        self.line = line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.line:
            self.show("")
