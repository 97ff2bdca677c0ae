"""An audit hook that keeps a hand-in in its folder. It runs in the hand-in's kernel.

Python tells the hook before it touches a file, a program or a socket. Compiled code need not,
so this stops accidents and mischief, but not a determined attacker.
"""

import mimetypes
import os
import re
import sys
import zoneinfo
from pathlib import Path
from typing import Any

from cartlib.course.datasets import COURSE, FILES_AND_TARGETS, PACKAGE

ATTEMPT = "text/x-cartlib-attempt"  # The kind of output that reports one.
MOST_NOTED = 3  # For one statement, which may be a loop.
NEVER = {
    "start or stop a program": r"os\.(system|exec|fork|kill|(posix_)?spawn|startfile)"
    r"|subprocess\.|_winapi\.(Create|Terminate)Process",
    "open a connection": r"socket\.(connect|bind|send|getaddr|gethostby|getname)",
    "make a link": r"os\.(sym)?link|_winapi\.CreateJunction",
    "change the registry": r"winreg\.(Set|Create|Delete|Save|Load)",
}
FORBIDDEN = re.compile("|".join(NEVER.values()))
READS = {"open", "os.listdir", "os.scandir"}
CHANGES = {"os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "os.chown"}
CHANGES |= {"os.rename", "os.utime", "shutil.rmtree", "sqlite3.connect", "_winapi.CopyFile2"}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
SYSTEM = ["/usr/share", "/sys", "/proc/self/maps", "/etc/localtime", "/System/Library"]
SYSTEM += [*map(str, mimetypes.knownfiles), *zoneinfo.TZPATH]


def public_places() -> list[Any]:
    """What honest code reads: Python, its packages, fonts and the course's own tables."""
    import matplotlib.font_manager  # Now, since the first import writes a cache.

    # Not all of sys.path: a checkout is on it, and may hold the hand-ins.
    paths = [Path(entry) for entry in sys.path]
    places = [
        p for p in paths if p.is_relative_to(sys.base_prefix) or any(p.glob("*.dist-info"))
    ]
    places += [COURSE / "data" / file for file, _ in FILES_AND_TARGETS.values()]
    places += [PACKAGE, Path(__file__).parents[1]]  # They differ if it is behind a link.
    fonts = {font.fname for font in matplotlib.font_manager.fontManager.ttflist}
    return [*places, *fonts, matplotlib.get_configdir(), *SYSTEM]


def guard(shell: Any) -> None:
    """From now on, what a hand-in may not do raises PermissionError, and is reported."""
    own = {Path.cwd(), Path(os.path.abspath(os.devnull))}
    public = {form for p in public_places() for form in (Path(p), Path(p).resolve())} | own
    searched, noted, publish = set(sys.path), set[str](), shell.display_pub.publish
    shell.events.register("post_execute", noted.clear)

    def refuse(deed: str) -> None:
        if deed not in noted and len(noted) < MOST_NOTED:
            noted.add(deed)
            publish({ATTEMPT: deed})
        raise PermissionError(f"A hand-in may not {deed}.")

    def hook(event: str, arguments: tuple) -> None:
        if FORBIDDEN.match(event):
            refuse(next(deed for deed, events in NEVER.items() if re.match(events, event)))
        if event in READS or event in CHANGES:
            writes = event in CHANGES or (event == "open" and arguments[2] & WRITING)
            for name in arguments[: 2 if event.endswith(("rename", "CopyFile2")) else 1]:
                if isinstance(name, int) or (not writes and name in searched):
                    continue  # A file that is open already, or `import` looking for a module.
                path = Path(os.path.abspath(os.fsdecode(name or ".")))
                is_allowed = (own if writes else public).intersection([path, *path.parents])
                if not is_allowed and (writes or path.exists()):
                    refuse(f"{'change' if writes else 'read'} {path}")

    if helper := sys.modules.get("_posixsubprocess"):  # multiprocessing calls it unannounced.
        vars(helper)["fork_exec"] = lambda *_: sys.audit("os.fork")
    sys.dont_write_bytecode = True
    sys.addaudithook(hook)
