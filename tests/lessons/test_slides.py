"""The lessons as slides. test_browser.py measures them on a screen."""

import re

import pytest
from build_chinese import in_chinese, read
from build_notebooks import LESSONS, mark_slides
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from slides import overflows, slides_of

MOVE_IT = re.compile(
    r"\b[Dd]rag\b|\bSlide\b|\b[Mm]ove the slider|\b[Ss]tep (through|forward)|拖动|拖到"
)
WIDGETS = ("<Slider", "<TreeBuilder")  # How a saved widget's text starts.


def missing_sliders(notebook):
    """Each text cell that says to move a slider, on a slide that has none."""
    found = []
    for slide in slides_of(notebook):
        cells = [notebook.cells[number] for number in slide]
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        if not any(
            o.get("data", {}).get("text/plain", "").startswith(WIDGETS) for o in outputs
        ):
            prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
            found += filter(MOVE_IT.search, prose)
    return found


def test_a_rebuild_starts_a_slide_at_a_heading_and_an_answer_and_keeps_the_authors_own():
    prose = [
        "# A",
        "**Predict:** which?",
        "An answer",
        "More",
        "Mine",
        "## B",
        "**In the books:**",
    ]
    notebook = new_notebook(cells=[*map(new_markdown_cell, prose)])
    notebook.cells.insert(2, new_code_cell("import math"))
    notebook.cells[5].metadata["slideshow"] = {"slide_type": "slide"}
    mark_slides(notebook)
    assert slides_of(notebook) == [[0, 1], [3, 4], [5], [6]]


def test_a_slide_that_is_too_tall_is_reported():
    cells = [new_markdown_cell("# A"), new_code_cell("import math"), new_code_cell("draw()")]
    mark_slides(notebook := new_notebook(cells=cells))
    assert not overflows(notebook, [200, 900, 400])
    assert overflows(notebook, [200, 900, 600]) == ["800 px of 705: '# A'"]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_slide_that_says_to_move_a_slider_has_one(path, language):
    assert missing_sliders(read(in_chinese(path) if language == "zh" else path)) == []


@pytest.mark.parametrize(
    "words", ["Now drag it.", "Slide alpha.", "Move the slider.", "拖动滑块。"]
)
def test_words_that_are_parted_from_their_slider_are_reported(words):
    shown = new_output("execute_result", {"text/plain": "<Slider: depth>"})
    slider = new_code_cell("depth_slider(X, y)", outputs=[shown])
    mark_slides(notebook := new_notebook(cells=[new_markdown_cell(f"# A\n{words}"), slider]))
    assert missing_sliders(notebook) == []
    slider.metadata["slideshow"] = {"slide_type": "slide"}
    assert missing_sliders(notebook) == [f"# A\n{words}"]
