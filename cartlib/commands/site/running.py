"""Running the notebooks for their web pages."""

import json
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from cartlib.commands.kernels import run_notebook
from cartlib.commands.site import cache
from cartlib.commands.site.course import TEXTS, checked_cells
from cartlib.commands.site.reading import NEEDS_KERNEL

# Run before the first cell, this makes each slider show as HTML and not as a widget.
SET_UP = """
def _as_frames(slider):
    from cartlib.commands.site.frames import slider_html
    return {"text/html": slider_html(slider)}

get_ipython().display_formatter.mimebundle_formatter.for_type_by_name(
    "cartlib.widgets.slider", "Slider", _as_frames
)
"""
OUTPUTS = ".outputs.json"


class Runner:
    """Fills in outputs, from the last export where nothing that they depend on has changed."""

    def __init__(self, course: Path) -> None:
        self.course, self.software, self.files = course, cache.software(), cache.digests(course)

    def fill(self, notebook: NotebookNode, name: Path) -> None:
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        hidden = checked_cells(name, notebook)
        if any(cell not in hidden and not only_imports(cell.source) for cell in cells):
            for cell, outputs in zip(cells, self.outputs(cells, name), strict=True):
                cell.outputs = nbformat.from_dict(outputs)
        for cell in cells if hidden else []:
            # Nor does a page give advice such as "Finish step 1, then run this again".
            shown = [] if cell in hidden else cell.outputs
            cell.outputs = [x for x in shown if not NEEDS_KERNEL.search(x.get("text", ""))]

    def outputs(self, cells: list[NotebookNode], name: Path) -> list[list[dict]]:
        code = repr([(cell.source, cell.metadata.get("tags")) for cell in cells])
        # Any code may read a table. A text counts only for code that names it.
        read = [f for f in self.files if not f.endswith(TEXTS) or Path(f).name in code]
        entry = cache.entry(name, code, {f: self.files[f] for f in read}, self.software)
        if entry.exists():
            with ZipFile(entry) as saved:
                saved.extractall(self.course)
            return json.loads((self.course / OUTPUTS).read_bytes())
        before = cache.digests(self.course)
        run_cells(cells, self.course / name)
        outputs = [cell.outputs for cell in cells]
        with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as saved:
            saved.writestr(OUTPUTS, json.dumps(outputs))
            # A page may link to a file that the code wrote, so that is kept too.
            for file, _ in cache.digests(self.course).items() - before.items():
                saved.write(self.course / file, file)
        cache.remember(entry, content.getvalue())
        return outputs


def only_imports(code: str) -> bool:
    return all(re.fullmatch(r"((from|import) [\w., ]+)?", line) for line in code.splitlines())


def run_cells(cells: list[NotebookNode], path: Path) -> None:
    """Give code cells their outputs, with each slider as frames drawn ahead."""
    notebook, name, begun = nbformat.v4.new_notebook(), path.name, []
    notebook.cells = [nbformat.v4.new_code_cell(SET_UP), *cells]
    try:
        run_notebook(notebook, path.parent, on_cell_start=lambda cell, **_: begun.append(cell))
    except CellExecutionError as error:
        raise ValueError(
            f"Code cell {len(begun) - 1} of {name} raised {error.ename}: {error.evalue}. "
            "Nothing was exported. To keep an error that is meant, tag its cell "
            "raises-exception."
        ) from error
    except (CellTimeoutError, DeadKernelError) as error:
        reason = str(error).splitlines()[0]
        raise ValueError(f"{name} did not finish, so nothing was exported. {reason}") from error
