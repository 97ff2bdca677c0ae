"""Show a lesson's slides as jupyterlab-deck does at 1280 x 720, and say which are too tall.

python tools/slides.py FOLDER 04 zh/10    save a screenshot of each slide of these lessons

It changes no notebook, and needs Chromium.
"""

import sys
from pathlib import Path

import nbformat
from build_notebooks import ROOT, is_working
from jupyter_driver import PANEL, open_lab
from nbformat import NotebookNode
from playwright.sync_api import Page

ROOM = 705  # Pixels: the window, less a thin margin.
SHOW_CELLS = f"""numbers => {PANEL}.content.widgets.forEach((cell, n) => {{
    for (const name of ['jp-deck-mod-onscreen', 'jp-deck-mod-visible'])
        cell.node.classList.toggle(name, numbers.includes(n));
}})"""


def slides_of(notebook: NotebookNode) -> list[list[int]]:
    """The numbers of the cells on each slide."""
    slides: list[list[int]] = []
    for number, cell in enumerate(notebook.cells):
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if kind == "slide":
            slides.append([])
        if kind != "skip":
            slides[-1].append(number)
    return slides


def start_deck(page: Page) -> None:
    """Present the open lesson, with its answers unfolded."""
    page.evaluate(f"{PANEL}.content.activeCellIndex = 0")  # The deck opens at this cell.
    page.evaluate("window.jupyterapp.commands.execute('deck:start')")
    page.wait_for_selector(".jp-deck-mod-onscreen")
    answers = page.locator(".jp-MarkdownOutput details")
    answers.evaluate_all("all => all.forEach(answer => answer.open = true)")
    page.wait_for_timeout(1000)  # For formulas and pictures.


def cell_heights(page: Page) -> list[float]:
    """How tall each cell is on a slide. It leaves every cell showing."""
    cells = f"{PANEL}.content.widgets"
    page.evaluate(SHOW_CELLS, list(range(page.evaluate(f"{cells}.length"))))
    return page.evaluate(f"{cells}.map(cell => cell.node.getBoundingClientRect().height)")


def overflows(notebook: NotebookNode, heights: list[float]) -> list[str]:
    """A line for each slide that runs off the screen. A whole tree's working may scroll."""
    found = []
    for slide in slides_of(notebook):
        used = sum(heights[n] for n in slide if not is_working(notebook.cells[n]))
        if used > ROOM:
            found.append(f"{used:.0f} px of {ROOM}: {notebook.cells[slide[0]].source[:70]!r}")
    return found


def show(page: Page, notebook: NotebookNode, folder: Path) -> None:
    start_deck(page)
    heights = cell_heights(page)
    for number, slide in enumerate(slides_of(notebook), start=1):
        cells = ", ".join(f"[{n}] {heights[n]:.0f}" for n in slide)
        print(f"  slide {number}, {sum(heights[n] for n in slide):.0f} px: {cells}")
        page.evaluate(SHOW_CELLS, slide)
        page.screenshot(path=folder / f"{number:02}.png")
    print(*(f"  Too tall: {line}" for line in overflows(notebook, heights)), sep="\n")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with open_lab() as lab:
        for start in sys.argv[2:]:
            for lesson in sorted((ROOT / "notebooks").glob(f"{start}*.ipynb")):
                name = lesson.relative_to(ROOT / "notebooks")
                print(name, flush=True)
                with lab.run(name.as_posix()) as page:
                    notebook = nbformat.read(lesson, as_version=4)
                    show(page, notebook, Path(sys.argv[1], name.with_suffix("")))
