"""Putting the course in a folder, and opening it in JupyterLab."""

import json
import os
from hashlib import sha256
from pathlib import Path

from cartlib.course.datasets import COURSE, PACKAGE
from cartlib.support.files import write_whole
from cartlib.support.language import SPOKEN

DEFAULT_FOLDER = "cart-course"
FIRST_LESSON = "00_start_here.ipynb"
# Defaults that a user's own settings can still change: no news pop-up over the first lesson,
# and no scrolling past the last cell, which would open a slide out of sight. A language's
# folder there sets the language of the menus.
DEFAULTS = Path(__file__).with_name("jupyter")
OUTDATED = """\
Another release of cartlib made {n} of the lessons here, and they may not run with this one.
They were left as they are. For fresh lessons, move these out of {root} and start again:
    {names}
Leave the exercises folder where it is: it holds your work, and still runs."""


def lessons_folder(language: str | None = None) -> Path:
    """Where a language's lessons are, from the course's top."""
    language = language or SPOKEN.get()
    return Path("notebooks", "" if language == "en" else language)


def launch(folder: str | None, jupyter_arguments: list[str]) -> None:
    """Serve the course from this process, until JupyterLab is shut down."""
    from jupyterlab.labapp import LabApp

    root = course_folder(folder)
    if names := outdated_lessons(root):
        print(OUTDATED.format(n=len(names), root=root, names="\n    ".join(names)))
    print(f"Opening the course in {root}. Press Ctrl+C twice to stop.", flush=True)
    # Otherwise a "python3" kernel from another installation, without cartlib, could win.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    folders = os.environ.get("JUPYTER_CONFIG_PATH"), str(DEFAULTS / SPOKEN.get()), str(DEFAULTS)
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={root}",
            f"--LabApp.default_url=/lab/tree/{lessons_folder().as_posix()}/{FIRST_LESSON}",
            "--ServerApp.allow_root=True",  # In a container there is often no other user.
            *jupyter_arguments,
        ]
    )


def course_folder(folder: str | None) -> Path:
    """The checkout if there is one and no folder is named; otherwise a copy of the course."""
    is_checkout = PACKAGE.parent == COURSE
    if folder is None and is_checkout:
        return COURSE
    destination = Path(folder or DEFAULT_FOLDER).expanduser().resolve()
    if destination.is_file():
        raise NotADirectoryError(
            f"{destination} is a file, so the course cannot go in it. Name a folder or, "
            "to draw a table's tree, use: cartlib draw TABLE --target COLUMN"
        )
    copied = 0
    for source in files_below(COURSE / "notebooks", COURSE / "data"):
        if not os.path.lexists(copy := destination / source.relative_to(COURSE)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(copy, source.read_bytes())
            copied += 1
    if copied:
        print(f"Copied {copied} of the course's files to {destination}.")
    return destination


def visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.glob("*") if not p.name.startswith((".", "__pycache__")))


def files_below(*folders: Path) -> list[Path]:
    paths = [path for folder in folders for path in visible(folder)]
    return [file for path in paths for file in (files_below(path) if path.is_dir() else [path])]


def is_as_built(cell: dict) -> bool:
    """Whether nobody has edited it: the course's tools make a cell's id from its text."""
    texts = (f"{n} {''.join(cell['source'])}" for n in range(1, 20))  # The nth with this text.
    return any(cell.get("id") == sha256(text.encode()).hexdigest()[:8] for text in texts)


def built_ids(notebook: Path) -> set[str]:
    try:
        return {c["id"] for c in json.loads(notebook.read_bytes())["cells"] if is_as_built(c)}
    except (OSError, ValueError, LookupError, TypeError):  # JupyterLab will say what is wrong.
        return set()


def outdated_lessons(root: Path) -> list[str]:
    """Those with a cell that the learner has not touched, and yet this release lacks."""
    names = [path.relative_to(COURSE) for path in (COURSE / lessons_folder()).glob("*.ipynb")]
    return sorted(x.as_posix() for x in names if built_ids(root / x) - built_ids(COURSE / x))
