"""The real lessons as pages, from their saved outputs: no spoiler, and nothing impossible."""

import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_driver import open_browser
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from cartlib.commands.launcher import lessons_folder
from cartlib.commands.site.pages import WIDGET, notebook_page, stills
from cartlib.commands.site.reading import mark_instructions
from cartlib.course.datasets import COURSE
from cartlib.support.language import speaking

# Wider than the exporter's own pattern, so that a new way to word an instruction fails here.
# Then add that wording to NEEDS_KERNEL in reading.py, or tag its cell notebook-only.
ORDERS = {
    "en": r"(^|[.?!:;,] |\b(?:then|and) )(press|click|double-click|(re)?run|restart|upload|edit"
    r"|download)\b(?! (the button|a leaf's|out|in|faster))|Try it\.|Save PNG|toolbar|▸",
    "zh": "点击|双击|上传|下载|工具栏|▸|保存图片|试一试[：:]|(请|请先|重新|；再)运行",
}
QUESTION = {"en": "Predict", "zh": "想一想"}


def page_of(notebook, folder, name="a.ipynb"):
    return notebook_page(notebook, folder, Path(name), folder)


@pytest.fixture(scope="module", params=ORDERS)
def course(request, tmp_path_factory):
    """A language, and each of its lessons and exercises as a page."""
    home, folder = COURSE / lessons_folder(request.param), tmp_path_factory.mktemp("pages")
    pages = {}
    for path in *home.glob("*.ipynb"), *home.glob("exercises/*.ipynb"):
        with speaking(request.param):
            html = page_of(nbformat.read(path, as_version=4), folder)
        pages[path.relative_to(home).as_posix()] = BeautifulSoup(html, "html.parser").main
    return request.param, pages


@pytest.mark.slow
def test_no_page_asks_for_what_it_cannot_do(course):
    language, pages = course
    unmarked = []
    for name, page in pages.items():
        for block in page.select("p:not(.output *), li:not(:has(p)), td:not(.output *)"):
            before_label = str(block).split('<span class="needs">')[0]
            words = re.sub(r"(?s)<code>.*?</code>|<[^>]*>", "", before_label)
            if re.search(ORDERS[language], words, re.IGNORECASE):
                unmarked.append((name, words))
    assert unmarked == []
    assert all(page.select(".needs") for name, page in pages.items() if "exercises/" in name)


@pytest.mark.slow
def test_no_output_is_in_view_between_a_question_and_the_next_heading(course):
    language, pages = course
    n_questions = 0
    for name, page in pages.items():
        for question in page.select(f"strong:first-child:-soup-contains({QUESTION[language]})"):
            if question.text.startswith(QUESTION[language]) and question.parent.name == "p":
                n_questions += 1
                met = question.find_next(lambda x: x.name in ("h2", "h3") or is_output(x))
                assert not is_output(met) or met.find_parent("details"), (name, question.parent)
        assert not page.select("details :is(h1, h2, h3):not(.output *)"), name
    assert n_questions > 80


def is_output(element):
    return element is not None and "output_subarea" in element.get("class", [])


@pytest.mark.slow
def test_every_saved_picture_keeps_its_alt_text(course):
    for name, page in course[1].items():
        notebook = nbformat.read(COURSE / lessons_folder(course[0]) / name, as_version=4)
        shown = [c for c in notebook.cells if "notebook-only" not in c.metadata.get("tags", [])]
        outputs = [x for cell in shown for out in cell.get("outputs", []) for x in stills(out)]
        alts = {x.get("metadata", {}).get("image/png", {}).get("alt") for x in outputs}
        assert alts - {None} <= {picture["alt"] for picture in page("img")}, name


def test_alt_text_stays_text(tmp_path):
    alt = 'R&D "<5%"'
    output = new_output("display_data", {"image/png": ""}, metadata={"image/png": {"alt": alt}})
    html = page_of(new_notebook(cells=[new_code_cell(outputs=[output])]), tmp_path)
    assert BeautifulSoup(html, "html.parser").img["alt"] == alt


def test_the_builders_steps_are_not_shown():
    from cartlib import load_dataset, tree_builder

    data, metadata = tree_builder(*load_dataset("loan"))._repr_mimebundle_()
    assert WIDGET in data and "image/png" in data
    (note,) = stills(new_output("display_data", data, metadata=metadata))
    assert "only in the notebook" in note.data["text/html"]


@pytest.mark.parametrize(
    ("paragraph", "marked"),
    [
        ("It is small. Then run the cells again.", "It is small. @Then run the cells again."),
        (
            "Use <code>a. b</code>, or press Save PNG.",
            "@Use <code>a. b</code>, or press Save PNG.",
        ),
        ("它很小。请重新运行。", "它很小。@请重新运行。"),
        ("<em>Double-click here and write your answer.</em>", ""),
        ("Drag the slider. These libraries run the loop. We try it on the moons.", None),
        ('<img alt="A cat. Run the cell">', None),
    ],
)
def test_only_an_instruction_is_labelled(paragraph, marked):
    label = '<span class="needs">In the notebook</span> '
    expected = paragraph if marked is None else marked.replace("@", label)
    assert mark_instructions(paragraph) == expected


@pytest.mark.browser
def test_a_check_opens_with_its_answer_and_wide_printing_says_that_it_slides(tmp_path):
    def printing(text):
        return new_code_cell(outputs=[new_output("stream", text=text)])

    question = "**Predict.** Which?\n\n<details><summary>Answer</summary>\n\nCod.\n\n</details>"
    cells = [printing("narrow"), printing("wide " * 30), new_markdown_cell(question)]
    cells += [printing("spoiler " * 30), new_markdown_cell("So it is.\n\n## Next\n\nMore.")]
    with open_browser() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.set_content(page_of(new_notebook(cells=cells), tmp_path))
        hints = page.locator(".swipe:visible")
        expect(hints).to_have_count(1)
        expect(page.get_by_text("More.")).to_be_visible()
        for folded in "spoiler", "So it is.":
            expect(page.get_by_text(folded)).to_be_hidden()
        page.get_by_text("Answer", exact=True).click()
        expect(page.get_by_text("spoiler")).to_be_visible()
        expect(hints).to_have_count(2)
