"""Which of a course's files an export publishes, and what it says of the rest."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from cartlib.commands.launcher import files_below, lessons_folder
from cartlib.commands.site import course as choosing
from cartlib.course.datasets import COURSE
from cartlib.support.language import LANGUAGES, speaking

SHEET = "notebooks/exercises/02_gini.ipynb"
OWN = {"notebooks/00_start_here.ipynb", "notebooks/02_gini.ipynb", SHEET, "data/loan.csv"}
PRIVATE = [
    *("notebooks/marks.csv", "notebooks/exam-key.htm", "notebooks/notes.md", "data/grades.csv"),
    *("notebooks/02_gini-Copy1.ipynb", "notebooks/exercises/ann.ipynb"),
    *("notebooks/hand-ins/9b/ann.ipynb", "notebooks/hand-ins/ben.ipynb"),
]


def write(path, prose="Words."):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.writes(new_notebook(cells=[new_markdown_cell(prose)]))
    path.write_text(notebook if path.suffix == ".ipynb" else prose, "utf-8")


@pytest.fixture
def course(tmp_path):
    for name in *OWN, *PRIVATE, "notebooks/solutions/02_gini.ipynb":
        write(tmp_path / name)
    shutil.copy(COURSE / SHEET, tmp_path / SHEET)
    return tmp_path


def select(course, *included, solutions=False):
    selection = choosing.Selection(course, list(map(Path, included)), solutions)
    selection.report(course / "site")
    return {name.as_posix(): file for name, file in selection.files.items()}


def test_a_teachers_files_stay_behind_and_are_named(course, capsys):
    assert set(select(course)) == OWN
    *lines, advice = capsys.readouterr().out.splitlines()
    named = {line.removeprefix("Left out ").split(":")[0] for line in lines}
    assert named == {*PRIVATE[:-2], "notebooks/hand-ins", "notebooks/solutions"}
    assert "--include" in advice


def test_they_stay_behind_in_a_checkout_too(course, monkeypatch):
    write(course / "notebooks/00_start_here.ipynb", "[Gini](02_gini.ipynb)")
    monkeypatch.setattr(choosing, "COURSE", course)
    assert set(select(course)) == OWN


def test_links_are_followed_but_not_those_in_code_or_to_answers(course):
    prose = (
        "[mine](my%20own.ipynb#Top) `[a](marks.csv)` <!-- [b](notes.md) --> [c](exam-key.htm)"
    )
    write(course / "notebooks/02_gini.ipynb", f"{prose} [all](hand-ins) [out](../../x.txt)")
    write(course / "notebooks/my own.ipynb", '<a href="../data/answers.csv">a survey</a>')
    write(course / "data/answers.csv")
    assert set(select(course)) == OWN | {"notebooks/my own.ipynb", "data/answers.csv"}


@pytest.mark.usefixtures("symbolic_links")
def test_a_file_that_a_symbolic_link_brings_from_outside_is_named(course, capsys):
    write(outside := course / "private/marks.csv")
    (course / "data/table.csv").symlink_to(outside)
    choosing.Selection(course, [Path("data")], False).copy_to(course / "copy")
    (line,) = capsys.readouterr().out.splitlines()
    assert f"{outside.resolve()}, as data/table.csv" in line


def test_what_is_asked_for_is_added(course):
    asked = "data/grades.csv", "notebooks/exam-key.htm"
    added = set(select(course, *asked, "notebooks/hand-ins")) - OWN
    assert added == {*asked, *PRIVATE[-2:]}
    assert set(select(course, solutions=True)) - OWN == {"notebooks/solutions/02_gini.ipynb"}


def test_a_whole_folder_brings_no_answers_however_they_are_named(course):
    for name in (
        "solutions-2025/a",
        "Model Answers/a",
        "02_solution",
        "a-key-pictures/b",
        "参考答案",
        "resolution",
    ):
        write(course / f"notebooks/more/{name}.ipynb")
    write(course / "notebooks/more/quiz.xml")
    shutil.copy(COURSE / "notebooks/solutions/02_gini.ipynb", course / "notebooks/more/x.ipynb")
    assert set(select(course, "notebooks/more")) - OWN == {"notebooks/more/resolution.ipynb"}


@pytest.mark.parametrize("kind", ["code", "markdown"])
def test_an_exercise_goes_out_solved_only_when_it_is_named(course, kind, capsys, monkeypatch):
    sheet = nbformat.read(course / SHEET, as_version=4)
    [cell for cell in sheet.cells if cell.cell_type == kind][-2].source += "\n0.48"
    nbformat.write(sheet, course / SHEET)
    assert select(course, "notebooks/exercises", solutions=True)[SHEET] == COURSE / SHEET
    assert "written in, so cartlib's blank one" in capsys.readouterr().out
    assert select(course, SHEET)[SHEET] == course / SHEET
    monkeypatch.setattr(choosing, "COURSE", course)  # A checkout has no blank one.
    assert SHEET not in select(course, "notebooks/exercises")


@pytest.mark.slow
@pytest.mark.parametrize(
    "language", [x for x in LANGUAGES if (COURSE / lessons_folder(x)).is_dir()]
)
def test_all_of_the_real_course_is_published_but_its_solutions(language):
    with speaking(language):
        published = set(select(COURSE).values())
    home = COURSE / lessons_folder(language)
    expected = {*home.glob("*.ipynb"), home / "glossary.md"}
    expected |= {*home.glob("exercises/*.ipynb"), *files_below(COURSE / "data")}
    assert published == expected
