"""`cartlib export`: the course as web pages, or as a site that runs it in the browser."""

import argparse
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

from cartlib.commands.launcher import DEFAULT_FOLDER, FIRST_LESSON, lessons_folder, visible
from cartlib.commands.site import cache
from cartlib.commands.site.course import Selection
from cartlib.commands.site.live import write_live_site
from cartlib.commands.site.pages import write_pages
from cartlib.commands.site.preview import open_preview
from cartlib.course.datasets import COURSE
from cartlib.support.language import LANGUAGES

DEFAULT_SITE = "cart-site"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder", nargs="?", default=DEFAULT_SITE, metavar="FOLDER",
        help=f"a new folder, or an earlier export to replace (default: ./{DEFAULT_SITE})",
    )  # fmt: skip
    add(
        "--course", metavar="FOLDER",
        help="the folder that holds notebooks/ and data/ (default: the course that you are in, "
        f"or ./{DEFAULT_FOLDER}, or else the one that comes with cartlib)",
    )  # fmt: skip
    add("--language", choices=LANGUAGES, help="of the lessons (default: en)")
    add(
        "--include", nargs="+", action="extend", default=[], metavar="PATH",
        help="files or folders of the course to publish, though no lesson links to them",
    )  # fmt: skip
    add("--solutions", action="store_true", help="include the solutions")
    add("--live", action="store_true", help="write a site that runs the code in the browser")
    add(
        "--pyodide", metavar="FOLDER",
        help="with --live: a Pyodide folder to put in the site, so that it needs no internet",
    )  # fmt: skip
    add("--preview", action="store_true", help="then open the site, for this computer only")


def run(arguments: argparse.Namespace) -> None:
    if arguments.pyodide and not arguments.live:
        raise ValueError("--pyodide is for a live site. Add --live.")
    site = Path(arguments.folder).expanduser().resolve()
    with drafting(site) as draft:
        course = find_course(arguments.course)
        included = [name_in(course, path, site) for path in arguments.include]
        print(f"Exporting the course in {course}", flush=True)
        selection = Selection(course, included, arguments.solutions)
        selection.report(site)
        # Lessons write files as they run, so all the work is done on a copy.
        selection.copy_to(copy := draft.with_name("course"))
        if arguments.live:
            write_live_site(selection.texts, copy, draft, arguments.pyodide)
        else:
            write_pages(selection.texts, copy, draft)
    if arguments.preview:
        open_preview(site)
    elif arguments.live:
        print(f"Done. Put {site} on a web host. To try it first, add --preview.")
    else:
        print(f"Done. Open {site / 'index.html'} in a browser.")


def find_course(named: str | None) -> Path:
    """The folder named or, failing that, a teacher's own copy before the original."""
    copies = Path.cwd(), Path.cwd() / DEFAULT_FOLDER, *Path.cwd().parents
    nearby = (copy for copy in copies if (copy / "notebooks" / FIRST_LESSON).is_file())
    course = Path(named or next(nearby, COURSE)).expanduser().resolve()
    if not any((course / lessons_folder()).glob("*.ipynb")):
        raise FileNotFoundError(
            f"There are no lessons in {course / lessons_folder()}. "
            "Give --course the folder that holds notebooks/ and data/."
        )
    return course


def name_in(course: Path, path: str, site: Path) -> Path:
    """A path after --include, from the course's top. It may start there, or from here."""
    for start in course, Path.cwd():
        place = Path(os.path.abspath(start / Path(path).expanduser()))
        if site.is_relative_to(place):
            raise ValueError(f"Cannot include {path}: the site itself would be in it.")
        if place.exists() and place.is_relative_to(course):
            return place.relative_to(course)
    raise FileNotFoundError(f"Cannot include {path}: there is no such file in {course}.")


@contextmanager
def drafting(site: Path) -> Iterator[Path]:
    """Have the whole site made beside its place, and only then move it there."""
    check_place(site)
    # Not a TemporaryDirectory: on Windows, what is made in one stays private to its owner.
    scratch = site.with_name(f".cartlib-{uuid4().hex[:8]}")
    draft = scratch / "site"
    try:
        draft.mkdir(parents=True)
        yield draft
        check_place(site)
        replace_contents(site, draft)
        cache.remember(cache.entry(cache.digests(site)), b"")  # For check_place, next time.
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def replace_contents(site: Path, draft: Path) -> None:
    """All or nothing. Hidden things, such as .git, are the teacher's and stay."""
    aside = draft.parent.with_suffix(".old")  # Not in the scratch folder, which always goes.
    moves = [(old, aside / old.name) for old in visible(site)]
    moves += [(new, site / new.name) for new in draft.iterdir()]
    with ExitStack() as undo:
        for folder in {aside, site} - set(site.parent.iterdir()):
            folder.mkdir()
            undo.callback(folder.rmdir)  # It refuses if anything could not be put back.
        for source, target in moves:
            try:
                source.rename(target)
            except OSError as error:
                advice = "Close any program that has it open, and export again."
                raise OSError(f"Cannot move {source}: {error.strerror}. {advice}") from error
            undo.callback(target.rename, source)
        undo.pop_all()
    shutil.rmtree(aside, ignore_errors=True)


def check_place(site: Path) -> None:
    """Only a folder that holds just what some export wrote has nothing that could be lost."""
    is_export = (site / "index.html").is_file() and cache.entry(cache.digests(site)).exists()
    if os.path.lexists(site) and not is_export:
        raise FileExistsError(
            f"{site} is already there, and is not just as an export left it. "
            "Name a new folder, or remove it."
        )
    if not site.parent.is_dir():
        raise FileNotFoundError(f"Cannot make {site}: there is no folder {site.parent}.")
