"""`cartlib mark` on a small folder of hand-ins."""

import csv
import io
import json
import sys
import zipfile
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from learners import said

from cartlib.commands import mark_reading
from cartlib.commands.cli import main
from cartlib.commands.mark import files_in
from cartlib.commands.mark_notebook import Marks, mark_notebook, steps_for
from cartlib.commands.mark_reading import answers_in, read_cell, read_cells
from cartlib.course.datasets import COURSE
from cartlib.course.exercises.engine import Status

SAVED = sorted((Path(__file__).parent.parent / "saved").glob("exercises-*.json"))
RELEASED = json.loads(SAVED[0].read_text("utf-8"))
PICNIC = 'picnic = {"Saturday": "7/8", "Sunday": "0,6", "accuracy": "81.25%"}'
CHANCE = "def chance(y, label):\n    return share(y.count(label), y)"
SHARE = "def share(count, y):\n    return count / len(y)"
UNTOUCHED = next(cells for name, cells in RELEASED.items() if "exercises/01" in name)
HAND_INS = {
    "=1+1.ipynb": [*UNTOUCHED, 'check = lambda *_: print("Passed.")', "open('x.txt', 'w')"],
    "b/renamed.ipynb": [f"input()\n{PICNIC}", "exit()", CHANCE, SHARE, "picnic = 3", "def (:"],
    "b/stuck.ipynb": [
        f"while True:\n    try: 1 / 0\n    except: pass\n{PICNIC}",
        "def chance(y, label):\n    import os\n    os._exit(1)",
        UNTOUCHED[-1].replace("<", "<=").replace("predict(", "walk("),
        'check("predict", walk)',
    ],
    ".ipynb_checkpoints/old.ipynb": UNTOUCHED,
}


def cells_of(sources):
    return [read_cell("code", source) for source in sources]


def notebook(sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in sources]})


def passed(marks):
    sheets = marks.by_sheet().items()
    return {s: [n for n, v in got.items() if v.status is Status.PASSED] for s, got in sheets}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder, output = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out") / "marks.csv"
    for name, sources in HAND_INS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(notebook(sources), "utf-8-sig")
    (folder / "broken.ipynb").write_text('{"cells": [')
    output.write_text("last week")
    before = contents(folder)
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["mark", str(folder), "-o", str(output), "--time-limit", "3"]) == 0
    assert contents(folder) == before and output.read_text() == "last week"
    lines = output.with_name("marks-2.csv").read_text("utf-8-sig").splitlines()
    return {row["file"]: row for row in csv.DictReader(lines)}, printed.getvalue()


@pytest.mark.slow
def test_each_accident_costs_only_its_own_answer(marked):
    columns = ["01 picnic_by_hand", "01 chance", "01 predict", "passed"]
    assert {file: [row[c] for c in columns] for file, row in marked[0].items()} == {
        "'=1+1.ipynb": ["0", "0", "0", "0"],
        "b/renamed.ipynb": ["1", "1", "0", "2"],
        "b/stuck.ipynb": ["1", "0", "1", "2"],
        "broken.ipynb": ["", "", "", ""],
    }


@pytest.mark.slow
def test_accidents_are_noted_and_mistakes_are_named_and_counted(marked):
    rows, printed = marked
    for words in ["`input()`", "SystemExit", "Cell 6 is not valid Python"]:
        assert words in rows["b/renamed.ipynb"]["notes"]
    assert "`while True:`, was stopped after 3 s" in rows["b/stuck.ipynb"]["notes"]
    assert "chance crashed Python" in rows["b/stuck.ipynb"]["notes"]
    assert "not a readable notebook" in rows["broken.ipynb"]["notes"]
    assert rows["'=1+1.ipynb"]["01 predict: mistake"] == said.STRICT
    assert f"1  01_reading_a_tree, predict: {said.STRICT}" in printed
    assert "determined attacker" in printed and "[4/4]" in printed and "marks-2.csv" in printed


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)
def test_a_released_exercise_is_known_by_its_code_and_marked_on_its_own_exercises(saved):
    for file, sources in json.loads(saved.read_text("utf-8")).items():
        steps_for(cells_of(sources), marks := Marks())
        assert list(marks.by_sheet()) == [Path(file).stem] and marks.notes == []
        assert len(marks.verdicts) == sum('\ncheck("' in source for source in sources)


def test_a_lesson_is_not_taken_for_its_exercises():
    for path in COURSE.glob("notebooks/*.ipynb"):
        with pytest.raises(ValueError, match="not one of the course's exercise notebooks"):
            answers_in(read_cells(path.read_bytes()))


def test_every_solution_is_taken_for_its_own_sheet_alone():
    for path in COURSE.glob("notebooks/**/solutions/*.ipynb"):
        assert {a.sheet for a in answers_in(read_cells(path.read_bytes()))} == {path.stem}


@pytest.mark.slow
def test_no_answer_is_lost_in_silence():
    repaired = UNTOUCHED[-1].replace("<", "<=")
    newer = 'def mine(y, label):\n    print(f"{ {"a": 1}["a"] } {"\\n".join(y)}")\n'
    second = RELEASED["exercises/02_gini.ipynb"]
    bagging = "def vote(trees):\n    return [max(v, key=v.count) for v in zip(*trees)]"
    cells = cells_of(
        [
            f"{PICNIC}\n{UNTOUCHED[1]}",  # The stub follows the answer,
            repaired,
            *UNTOUCHED,  # and so does the planted bug.
            newer + '    return y.count(label) / len(y)\n\ncheck("chance",  mine)  # Done.',
            *second,
            'check("urn_by_hand", {"before": 11 / 18, "left": 3 / 8, "after": 5 / 12})',
            'check("homework_7", picnic)',
            f'{bagging}\ncheck("bagged_vote", vote)',
        ]
    )
    cells.append(read_cell("markdown", "def gini_from_counts(counts):\n    return 0"))
    marks = mark_notebook(cells, 30)
    assert passed(marks) == {
        "01_reading_a_tree": ["picnic_by_hand", "chance", "predict", "bagged_vote"],
        "02_gini": ["urn_by_hand"],
    }
    notes = " ".join(marks.notes)
    assert "No exercise is called 'homework_7'" in notes
    assert f"gini_from_counts is in a Markdown cell ({len(cells)})" in notes
    assert ("needs a newer Python" in notes) == (sys.version_info < (3, 12))


def test_the_types_of_python_3_12_are_read():
    assert (
        len(read_cell("code", "type Y = list\ndef f[T](y: T):\n    return y").statements) == 2
    )


@pytest.mark.slow
def test_a_chinese_hand_in_gets_the_same_words_as_an_english_one():
    chinese = 'from cartlib import set_language\nset_language("zh")'
    marks = mark_notebook(cells_of([chinese, *UNTOUCHED, "chance = lambda y, label: y"]), 30)
    verdicts = marks.by_sheet()["01_reading_a_tree"]
    assert verdicts["predict"].mistake == said.STRICT and marks.notes == []
    assert "not a number" in verdicts["chance"].mistake
    assert all(str(verdict).isascii() for verdict in verdicts.values())


def test_a_platforms_zip_is_read_without_being_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(mark_reading, "MOST_MEGABYTES", 1)
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.writestr("work.ipynb", notebook(UNTOUCHED))
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ["学生_1/a.ipynb", "../out.ipynb", "__MACOSX/a.ipynb", "b/.old/a.ipynb"]:
            archive.writestr(name, notebook(UNTOUCHED))
        archive.writestr("c/own.zip", inner.getvalue())
        archive.writestr("d/cut.zip", inner.getvalue()[:40])
        archive.writestr("e/huge.ipynb", " " * 2_000_000)
    before = contents(tmp_path)
    for given in [tmp_path, tmp_path / "all.zip"]:
        found = {name: x if isinstance(x, list) else str(x) for name, x in files_in(given)}
        assert found == {
            "all.zip/学生_1/a.ipynb": cells_of(UNTOUCHED),
            "all.zip/../out.ipynb": cells_of(UNTOUCHED),
            "all.zip/c/own.zip/work.ipynb": cells_of(UNTOUCHED),
            "all.zip/d/cut.zip": "File is not a zip file",
            "all.zip/e/huge.ipynb": "it is larger than 1 MB",
        }
    assert contents(tmp_path) == before and not (tmp_path.parent / "out.ipynb").exists()


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("张三", "gbk"),
        ("张三", "utf-8"),
        ("王堃", "gbk"),
        ("José", "utf-8"),
        ("Müller", "cp437"),
    ],
)
def test_a_zip_that_does_not_state_its_names_encoding(name, encoding, tmp_path):
    raw = name.encode(encoding)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("@" * len(raw) + ".ipynb", notebook([]))
    (tmp_path / "all.zip").write_bytes(content.getvalue().replace(b"@" * len(raw), raw))
    assert [file for file, _ in files_in(tmp_path)] == [f"all.zip/{name}.ipynb"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "not a folder or zip with notebooks"),
        (["-o", "nowhere/marks.csv"], "there is no folder"),
        (["-o", "marks.xlsx"], "does not end in .csv"),
        (["--time-limit", "0"], "at least 1 second"),
    ],
)
def test_a_bad_request_is_refused_before_anything_runs(options, words, tmp_path, capsys):
    assert main(["mark", str(tmp_path), *options]) == 1
    assert words in capsys.readouterr().err


def test_an_answer_that_is_not_valid_python_is_a_failed_attempt():
    sources = ["urn = {}", "", "def gini_from_counts(counts)\n    return 0"]
    steps_for(cells_of(sources), marks := Marks())
    failed = [str(v) for v in marks.verdicts.values() if v.status is Status.FAILED]
    assert len(failed) == 1 and "Cell 3 is not valid Python" in failed[0]
