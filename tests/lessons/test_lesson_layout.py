"""The lessons are laid out alike, and call one another by their real titles."""

import re

import nbformat
import pytest
from build_notebooks import LESSONS

every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def prose(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "markdown"]


def lesson_links(text):
    """The label of each link such as [02 · Gini arithmetic](02_gini.ipynb), by file name."""
    return {
        name: label for label, name in re.findall(r"\[(\d\d · .+?)\]\((\w+\.ipynb)\)", text)
    }


TITLES = {path.name: prose(path)[0].splitlines()[0].removeprefix("# ") for path in LESSONS}


def test_the_map_gives_every_lesson_its_real_title():
    (the_map,) = (cell for cell in prose(LESSONS[0]) if cell.startswith("## The map"))
    assert lesson_links(the_map) == {path.name: TITLES[path.name] for path in LESSONS[1:]}


@every_lesson
def test_links_onward_give_real_titles(path):
    assert lesson_links(prose(path)[-1]).items() <= TITLES.items()


def test_each_lesson_on_the_short_path_links_to_the_next_one_on_it():
    starred = re.findall(r"\((\w+\.ipynb)\) ★", "\n".join(prose(LESSONS[0])))
    assert [name[:2] for name in starred] == ["02", "03", "04", "05", "06", "08", "10", "11"]
    for name, following in zip([LESSONS[0].name, *starred], starred, strict=False):
        assert following in lesson_links(prose(LESSONS[0].with_name(name))[-1])


@every_lesson
def test_a_lesson_ends_with_where_to_read_the_same_thing(path):
    wanted = "**In the books:**", "**In scikit-learn:**", "(glossary.md)"
    assert [words for words in wanted if words not in prose(path)[-1]] == []


def test_the_lessons_stay_short():
    words = [sum(len(cell.split()) for cell in prose(path)) for path in LESSONS]
    assert sum(words[:19]) <= 31_000 and sum(words[19:]) <= 8_000


@every_lesson
def test_a_section_starts_a_cell_and_an_answer_ends_one(path):
    # Only then does a section start a slide, and the next paragraph not look like the answer.
    assert [cell for cell in prose(path) if re.search(r"\n## |</details>\s*\S", cell)] == []


@every_lesson
def test_every_picture_is_stored_once_and_has_alt_text(path):
    for cell in nbformat.read(path, as_version=4).cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                assert "text/html" not in output.data, cell.source
                assert len(output.metadata["image/png"]["alt"]) >= 25, cell.source
