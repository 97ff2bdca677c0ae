"""Refresh the lessons: fill each mirrored cell from the library, run, and save the outputs.

python tools/build_notebooks.py          every lesson
python tools/build_notebooks.py 04 10    the lessons whose names start like this
"""

import ast
import hashlib
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat import NotebookNode

from cartlib.commands.kernels import run_notebook

ROOT = Path(__file__).resolve().parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
MIRROR = re.compile(r"# (cartlib/[\w/]+\.py): (.+)")
WORKING = re.compile(r"^show_(working|pruning)\(", re.MULTILINE)
CHANGED = re.compile("now differ|现在不一致")
WIDGET = "application/vnd.jupyter.widget-view+json"
# How large the text is while jupyterlab-deck shows a notebook as slides.
ON_A_SLIDE = {
    "--jp-content-font-size1": "22px",
    "--jp-code-font-size": "18px",
    "--jp-code-line-height": "1.22",
    "--jp-content-line-height": "1.35",
    "--jp-content-font-size5": "36px",
    "--jp-content-font-size4": "30px",
    "--jp-content-font-size3": "26px",
    "& .jp-RenderedHTMLCommon table": {"font-size": "18px"},
    "& .jp-RenderedHTMLCommon :is(th, td)": {"padding": "0.1em 0.5em"},
    "& .jp-OutputArea img": {"max-height": "500px", "width": "auto"},
    "& .jp-Cell .jp-InputPrompt": {"display": "none"},
    "& .jp-Cell .jp-OutputPrompt": {"display": "none"},
}
PRESENTING = "body[data-jp-deck-mode='presenting'] &"
FULL_WIDTH = {"left": "0 !important", "width": "100% !important"}  # Room for a slider.
SLIDE_STYLES = {
    ":root": {PRESENTING: FULL_WIDTH, f"{PRESENTING} .jp-Notebook": FULL_WIDTH | ON_A_SLIDE}
}
WITHOUT_CODE = {":root": {f"{PRESENTING} .jp-Cell-inputWrapper": {"display": "none"}}}
STYLES = "@deathbeds/jupyterlab-fonts"
METADATA = {
    STYLES: {"styles": SLIDE_STYLES},
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def definitions(module: str) -> dict[str, str]:
    """The source of each function, class and constant, with the comments just above it."""
    source = (ROOT / module).read_text(encoding="utf-8")
    lines, found = source.splitlines(), {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            name, start = node.name, min(n.lineno for n in [node, *node.decorator_list]) - 1
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            name = next(n.id for n in ast.walk(target) if isinstance(n, ast.Name))
            start = node.lineno - 1
        else:
            continue
        while lines[start - 1].startswith("#"):
            start -= 1
        found[name] = "\n".join(lines[start : node.end_lineno])
    return found


def mirrored(cell: NotebookNode) -> tuple[str, list[str]] | None:
    """The module and names in a first line such as `# cartlib/splits.py: best_split`."""
    match = cell.cell_type == "code" and MIRROR.match(cell.source)
    return (match[1], match[2].split(", ")) if match else None


def fresh_source(cell: NotebookNode) -> str:
    """What the cell should hold: for a mirrored cell, the library's current text."""
    if not (mirror := mirrored(cell)):
        return cell.source
    module, names = mirror
    available = definitions(module)
    if unknown := [name for name in names if name not in available]:
        raise LookupError(f"{module} does not define {', '.join(unknown)}")
    return cell.source.splitlines()[0] + "\n" + "\n\n\n".join(available[n] for n in names)


def store_picture_once(output: NotebookNode) -> None:
    """A picture comes as a PNG, and again inside HTML that gives it alt text. Keep the PNG."""
    if {"image/png", "text/html"} <= set(output.get("data", {})):
        image = BeautifulSoup(output.data.pop("text/html"), "html.parser").img
        output.data["image/png"] = image["src"].removeprefix("data:image/png;base64,")
        output.metadata["image/png"] = {"width": int(image["width"]), "alt": image["alt"]}


def execute(notebook: NotebookNode) -> NotebookNode:
    """Run in a fresh kernel and an empty folder, and keep only what is repeatable."""
    with tempfile.TemporaryDirectory() as course:
        folder = Path(course, "notebooks")
        folder.mkdir()
        shutil.copytree(ROOT / "data", Path(course, "data"))
        run_notebook(notebook, folder)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        # A saved widget has no kernel behind it. Its picture is saved instead, and only once.
        cell.outputs = [o for o in cell.outputs if "cartlib_still" not in o.get("metadata", {})]
        # Only a slow machine shows a progress line, and wipes it.
        cell.outputs = [o for o in cell.outputs if o.get("data") != {"text/plain": ""}]
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET, None)
            store_picture_once(output)
    return notebook


def printed(notebook: NotebookNode) -> list[str]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output.text for output in outputs if output.output_type == "stream"]


def disagreements(notebook: NotebookNode) -> list[str]:
    """What `compare` and `expect` said. Only a learner's edit may make them speak."""
    return [text for text in printed(notebook) if CHANGED.search(text)]


def give_ids(notebook: NotebookNode) -> None:
    """Ids that depend only on a cell's text. `cartlib export` tells an edited cell by them."""
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:8]


def is_only_for_reading(cell: NotebookNode) -> bool:
    """Bare imports, the pointers to books, and any cell with the tag `reading`."""
    if cell.cell_type == "code":
        if all(isinstance(n, ast.Import | ast.ImportFrom) for n in ast.parse(cell.source).body):
            return True
    elif cell.source.startswith("**In the books:**"):
        return True
    return "reading" in cell.metadata.get("tags", [])


def is_working(cell: NotebookNode) -> bool:
    """A whole tree's working is long. It gets a slide of its own, which scrolls."""
    return cell.cell_type == "code" and bool(WORKING.search(cell.source))


def must_start(cell: NotebookNode, before: NotebookNode) -> bool:
    """An answer never shares a slide with its question. After a Predict it needs no tag."""
    is_heading = cell.cell_type == "markdown" and cell.source.startswith("#")
    is_asked = before.cell_type == "markdown" and "**Predict" in before.source
    is_answer = is_asked or "new-slide" in cell.metadata.get("tags", [])
    return is_heading or is_answer or is_working(cell) or is_working(before)


def mark_slides(notebook: NotebookNode) -> None:
    """Apply the rules for slides. Any other slide starts where the author has marked it."""
    before = notebook.cells[0]
    for cell in notebook.cells:
        if is_only_for_reading(cell):
            cell.metadata["slideshow"] = {"slide_type": "skip"}
            continue
        if must_start(cell, before):
            cell.metadata["slideshow"] = {"slide_type": "slide"}
        cell.metadata.pop(STYLES, None)
        if "output-only" in cell.metadata.get("tags", []):
            cell.metadata[STYLES] = {"styles": WITHOUT_CODE}
        before = cell


def save(notebook: NotebookNode, path: Path) -> None:
    give_ids(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def build(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = fresh_source(cell)
        if is_working(cell):
            cell.metadata["scrolled"] = False  # Or Notebook 7 hides the winner in a small box.
    mark_slides(notebook)
    if found := disagreements(execute(notebook)):
        sys.exit(f"{path.name} disagrees with the library or with its own text:\n{found[0]}")
    save(notebook, path)


def chosen_lessons(starts: list[str]) -> list[Path]:
    chosen = [path for path in LESSONS if path.name.startswith(tuple(starts) or "")]
    return chosen or sys.exit(f"No lesson starts with {' or '.join(starts)}.")


if __name__ == "__main__":
    for lesson in chosen_lessons(sys.argv[1:]):
        print(lesson.name, flush=True)
        build(lesson)
