"""Choosing the part of a course that students may see, and copying it."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune
from nbformat import NotebookNode

from cartlib.commands.launcher import FIRST_LESSON, files_below, is_as_built, lessons_folder
from cartlib.course.datasets import COURSE
from cartlib.support.files import unused_name
from cartlib.support.language import LANGUAGES

# The course's own tables are those that their README names. A checkout's data/ may hold more.
LISTED = re.findall(r"`([\w-]+\.\w+)`", (COURSE / "data/README.md").read_text("utf-8"))
TABLES = [
    Path("data", name) for name in ("README.md", *LISTED) if (COURSE / "data" / name).exists()
]
TEXTS = (".ipynb", ".md")
OUTSIDE = "Published from outside notebooks/ and data/: {}, as {}."
# As in solutions-2025, "Model Answers" and week1-key.html, but not resolution. A Moodle
# quiz, in XML, holds its answers too.
ANSWERS = re.compile(r"(?i)(?<![a-z])(solutions?|answers)(?![a-z])|-key\b|答案|\.xml$")
# What comes before a picture's address, in Markdown or in HTML, and then the address.
PICTURE = re.compile(
    r"""(!\[[^\]]*\]\(<?|<img\b[^>]*?src=["']?|^\[[^\]]+\]: *)"""
    r"""([^"'<>\n]+?\.(?:png|jpe?g|gif|svg|webp))\b""",
    re.IGNORECASE | re.MULTILINE,
)


class Selection:
    """The course's own files, those included, and all that their text links to.

    A name is a path from the course's top. `files` gives each name's place on the disk.
    """

    def __init__(self, course: Path, included: list[Path], solutions: bool) -> None:
        self.course, self.included, self.solutions = course, included, solutions
        self.files: dict[Path, Path] = {}
        self.texts: dict[Path, NotebookNode] = {}
        self.reasons: dict[Path, str] = {}
        for name in *own_files(course), *included:
            self.add(name, course / name)
        for file in (file for name in included for file in files_below(course / name)):
            self.add(file.relative_to(course), file)

    def add(self, name: Path, file: Path) -> None:
        if name in self.files or not os.path.isfile(file):
            return
        text = read_text(file) if name.suffix in TEXTS else nbformat.v4.new_notebook()
        if name not in self.included and (reason := self.why_left_out(name, text)):
            self.reasons[name] = reason
            if is_filled_in(name, text) and file != COURSE / name:
                self.add(name, COURSE / name)
            return
        self.files[name] = file
        if name.suffix in TEXTS:
            self.texts[name] = text
        for target in links(name, text):
            self.add(target, self.course / target)

    def why_left_out(self, name: Path, text: NotebookNode) -> str | None:
        if any(part.startswith(".") for part in name.parts):
            return "it is hidden"
        if is_in_another_language(name):
            return "it is in another language"
        if name.suffix in TEXTS and not any(cell.source.strip() for cell in text.cells):
            return "it is empty"
        is_table = name.suffix in (".csv", ".xlsx")  # A survey's answers give nothing away.
        is_tagged = any("answer" in cell.metadata.get("tags", []) for cell in text.cells)
        if is_tagged or ANSWERS.search(str(name.parent if is_table else name)):
            return None if self.solutions else "it holds answers, and --solutions was not given"
        if is_filled_in(name, text):
            return "it is an exercise that has been written in"
        return None

    def report(self, site: Path) -> None:
        """Name what stays behind. A folder of which nothing is published takes one line."""
        kept = {part for name in self.files for part in (name, *name.parents)}
        lines = {}
        for file in files_below(self.course / lessons_folder(), self.course / "data"):
            name = file.relative_to(self.course)
            if name in self.files and name in self.reasons:
                lines[name] = f"{self.reasons[name]}, so cartlib's blank one takes its place"
            elif name not in self.files and not file.is_relative_to(site):
                top = min(set(name.parents[:-2]) - kept, default=name)
                lines[top] = self.reasons.get(name) or lines.get(top, "no lesson links to it")
        for name, reason in lines.items():
            print(f"Left out {name.as_posix()}: {reason}.")
        if lines:
            print("To publish any of these, name it after --include.")

    def copy_to(self, copy: Path) -> None:
        for name, file in self.files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy / name)
            if file != COURSE / name and not is_in(self.course, file):  # A symbolic link.
                print(OUTSIDE.format(file.resolve(), name.as_posix()))
        for name, text in self.texts.items():
            text.metadata.pop("widgets", None)  # It may hold a table that was uploaded.
            for cell in checked_cells(name, text):
                cell.outputs, cell.execution_count = [], None
            bring_pictures(text, name, self.course, copy)


def own_files(course: Path) -> list[Path]:
    """What cartlib's first lesson lists, with exercises and tables. Lessons come first."""
    home, first = lessons_folder(), Path("notebooks", FIRST_LESSON)
    listed = [first, *links(first, read_text(COURSE / first))]
    lessons = [home.joinpath(*name.parts[1:]) for name in listed]
    if not any((course / name).is_file() for name in lessons if name.suffix == ".ipynb"):
        # The course is all the teacher's, so its lessons have other names.
        lessons = [home / file.name for file in (course / home).glob("*.ipynb")]
    sheets = [home / kind / x.name for kind in ("exercises", "solutions") for x in lessons]
    return [*lessons, *sheets, *TABLES]


def is_in(course: Path, file: Path) -> bool:
    return any(file.resolve().is_relative_to(course / top) for top in ("notebooks", "data"))


def is_in_another_language(name: Path) -> bool:
    homes = [home for home in map(lessons_folder, LANGUAGES) if name.is_relative_to(home)]
    return name.suffix in TEXTS and bool(homes) and max(homes) != lessons_folder()


def is_filled_in(name: Path, text: NotebookNode) -> bool:
    is_exercise = bool(checked_cells(name, text))
    return is_exercise and not all(is_as_built(c) for c in text.cells if c.source.strip())


def checked_cells(name: Path, text: NotebookNode) -> list[NotebookNode]:
    """The cells of an exercise that call a check. What it prints would give the answer away."""
    cells = [cell for cell in text.cells if cell.cell_type == "code"]
    if ANSWERS.search(str(name)) or not any("exercises" in cell.source for cell in cells):
        return []
    return [cell for cell in cells if re.search(r"\bcheck\(", cell.source)]


def links(name: Path, text: NotebookNode) -> list[Path]:
    """The files in notebooks/ and data/ that the text links to or shows."""
    prose = "\n\n".join(cell.source for cell in text.cells if cell.cell_type == "markdown")
    elements = BeautifulSoup(markdown2html_mistune(prose), "html.parser")(["a", "img"])
    addresses = [urlsplit(str(each.get("href") or each.get("src", ""))) for each in elements]
    paths = [name.parent / unquote(each.path) for each in addresses if not each.netloc]
    targets = [Path(os.path.normpath(path)) for path in paths]
    return [each for each in targets if each.parts[:1] in (("notebooks",), ("data",))]


def read_text(path: Path) -> NotebookNode:
    """A notebook, or a Markdown file as a notebook of one cell."""
    try:
        if path.suffix == ".md" or not path.stat().st_size:
            cell = nbformat.v4.new_markdown_cell(path.read_text("utf-8-sig"))
            return nbformat.v4.new_notebook(cells=[cell])
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        name = f"{path.parent.name}/{path.name}"
        raise ValueError(f"{name} is not a readable notebook: {error}") from error


def bring_pictures(notebook: NotebookNode, name: Path, course: Path, copy: Path) -> None:
    """Copy in each picture that the text shows from elsewhere on the disk, and point to it."""

    def brought(match: re.Match[str]) -> str:
        address = unquote(match[2])
        original = ((course / name).parent / address).resolve()
        is_copied = ((copy / name).parent / address).resolve().is_relative_to(copy)
        if (is_in(course, original) and is_copied) or not os.path.isfile(original):
            return match[0]
        (copy / "pictures").mkdir(exist_ok=True)
        place = shutil.copyfile(original, unused_name(copy / "pictures" / original.name))
        print(OUTSIDE.format(original, f"a picture in {name.as_posix()}"))
        return f"{match[1]}{'../' * len(name.parent.parts)}pictures/{quote(place.name)}"

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = PICTURE.sub(brought, cell.source)
