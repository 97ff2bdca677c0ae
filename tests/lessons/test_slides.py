"""The lessons as slides. test_browser.py measures them on a screen."""

from build_notebooks import mark_slides
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from slides import overflows, slides_of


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
