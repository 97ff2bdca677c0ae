"""The Chinese course keeps up with the English one, runs, and speaks Chinese."""

import copy
import re

import pytest
from build_chinese import (
    ORIGINALS,
    PLACE_TO_WRITE,
    SET_LANGUAGE,
    exercise_path,
    in_chinese,
    logic,
    read,
    stale_cells,
    translated_cells,
)
from build_exercises import SOLUTIONS, exercise_from
from build_notebooks import LESSONS, disagreements, execute, printed
from nbformat.v4 import new_code_cell, new_notebook

REBUILD = "stale: run python tools/build_chinese.py"
SENTENCE = re.compile(r"(?:\b[A-Za-z][a-z]+,? ){5}[a-z]+")
NOT_PROSE = re.compile(r"```.*?```|`.*?`|\$\$.*?\$\$|\$.*?\$|（[ -~]+）|\*[ -~]+\*", re.DOTALL)


def every(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def texts(cell):
    """What a cell shows in words, which for a picture is its description."""
    outputs = cell.get("outputs", [])
    return [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]


@every(ORIGINALS)
def test_a_translation_is_current(path):
    english, chinese = read(path), read(in_chinese(path))
    assert stale_cells(english, chinese) == []
    first = code_cells(chinese)[0].source
    if path in SOLUTIONS:  # A sheet says to run one cell, and then to answer.
        assert {*SET_LANGUAGE.splitlines(), code_cells(english)[0].source} == {
            *first.splitlines()
        }
    else:
        assert first == SET_LANGUAGE
    assert all(cell.execution_count for cell in code_cells(chinese)), REBUILD
    for original, cell in zip(english.cells, translated_cells(chinese), strict=True):
        assert original.metadata.items() <= cell.metadata.items(), REBUILD


def test_an_edit_to_the_english_is_named():
    english, chinese = read(LESSONS[2]), read(in_chinese(LESSONS[2]))
    edited = copy.deepcopy(english)
    edited.cells[0].id = "changed"
    code_cells(edited)[0].source += "\nx = 1"
    found = [line.split(": ")[-1] for line in stale_cells(edited, chinese)]
    assert found == ["the English text has changed", "the code differs"]
    assert logic("f('a')  # One.") == logic("f('甲')  # 一。") != logic("g('a')")


@every(SOLUTIONS)
def test_a_chinese_exercise_is_its_solution_without_the_answers(path):
    made = exercise_from(read(in_chinese(path)), PLACE_TO_WRITE)
    assert read(in_chinese(exercise_path(path))) == made, REBUILD


@every(ORIGINALS)
def test_no_english_sentence_is_left(path):
    cells = read(in_chinese(path)).cells
    prose = [NOT_PROSE.sub("", cell.source) for cell in cells if cell.cell_type == "markdown"]
    shown = [text for cell in cells for text in texts(cell)]
    assert SENTENCE.findall("\n".join(prose + shown)) == []


@pytest.mark.slow
@pytest.mark.chinese_font
@every(LESSONS)
def test_a_chinese_lesson_runs_cleanly(path):
    fresh = execute(read(in_chinese(path)))
    assert disagreements(fresh) == []
    outputs = [output for cell in code_cells(fresh) for output in cell.outputs]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.slow
@pytest.mark.chinese_font
def test_every_chinese_answer_passes_and_every_exercise_runs_untouched():
    cells, answers = [], []
    for path in SOLUTIONS:  # One kernel serves them all, since starting it is the slow part.
        solution, exercise = read(in_chinese(path)), read(in_chinese(exercise_path(path)))
        for notebook in solution, exercise:
            cells += [new_code_cell("%reset -f"), *code_cells(notebook)]
        tagged = ((c, c.metadata.get("tags", [])) for c in code_cells(solution))
        answers += [cell for cell, tags in tagged if {"answer", "blank"} & set(tags)]
    together = new_notebook()
    together.cells = cells
    assert SENTENCE.findall("\n".join(printed(execute(together)))) == []
    assert answers and [c.source for c in answers if not texts(c)[-1].startswith("通过")] == []
