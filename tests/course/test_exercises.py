"""The solutions pass, and the exercises made from them run untouched and give nothing away."""

import ast
import copy
import inspect
import json
import re
from itertools import takewhile
from pathlib import Path

import nbformat
import numpy as np
import pytest
from build_chinese import in_chinese
from build_exercises import EXERCISES as FOLDER
from build_exercises import SOLUTIONS, exercise_from, without_answer
from build_notebooks import LESSONS, WIDGET, execute
from learners import run_cell
from nbformat.v4 import new_code_cell, new_notebook

from cartlib.course.exercises import EXERCISES, MODULES, as_tree, verdict_for
from cartlib.course.exercises.engine import Code, Status
from cartlib.course.exercises.values import plain, same

REBUILD = "stale: run python tools/build_exercises.py"
SAVED = Path(__file__).parent.parent / "saved"
NUMBERED = [path for path in SOLUTIONS if path.name[0].isdigit()]
HIDDEN = {"answer", "blank", "worked"}
CHECK = re.compile(r'^check\("(\w+)", (\w+)\)$', re.MULTILINE)
EXAMPLE = re.compile(r"For example, `(.+?)` returns `(.+?)`")
every_solution = pytest.mark.parametrize("path", SOLUTIONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def tags(cell):
    return set(cell.metadata.get("tags", []))


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def shown(cell):
    """The text that a cell shows, and where it shows pictures, whose pixels vary by machine."""
    assert not any(output.get("name") == "stderr" for output in cell.outputs)
    return "".join(
        "<picture>" if "image/png" in data else output.get("text") or data["text/plain"]
        for output in cell.outputs
        for data in [output.get("data", {})]
    )


def run_all(paths):
    """One kernel serves them all, since starting it is the slow part. Its names are wiped."""
    notebooks = {path.name: read(path) for path in paths}
    cells = []
    for notebook in notebooks.values():
        cells += [new_code_cell("%reset -f"), *code_cells(notebook)]
    together = new_notebook()
    together.cells = cells
    execute(together)
    return notebooks


@pytest.fixture(scope="module")
def solved():
    return run_all(SOLUTIONS)


@pytest.fixture(scope="module")
def untouched():
    return run_all(FOLDER / path.name for path in SOLUTIONS)


def test_each_set_of_exercises_has_its_lesson_and_its_module_of_checks():
    assert {path.name for path in NUMBERED} <= {path.name for path in LESSONS}
    modules = [module.__name__.rpartition(".")[2] for module in MODULES]
    assert {f"lesson{path.name[:2]}" for path in NUMBERED} <= set(modules)
    assert sum(len(module.EXERCISES) for module in MODULES) == len(EXERCISES), (
        "a name is reused"
    )
    assert sorted(FOLDER.glob("*.ipynb")) == [FOLDER / path.name for path in SOLUTIONS]


@pytest.mark.slow
@every_solution
def test_every_answer_passes_and_every_planted_bug_is_named_and_repaired(path, solved):
    last_word = {}
    for cell in code_cells(solved[path.name]):
        if check := CHECK.search(cell.source):
            last_word[check[1]] = shown(cell)
            if tags(cell) & HIDDEN:
                assert shown(cell).startswith("Passed.")
            else:
                assert shown(cell).startswith("Not right") and "Likely mistake" in shown(cell)
    assert len(last_word) >= 3
    assert all(verdict.startswith("Passed.") for verdict in last_word.values())


@pytest.mark.slow
@every_solution
def test_a_solutions_saved_outputs_are_current(path, solved):
    saved = read(path)
    assert "widgets" not in saved.metadata
    for before, after in zip(code_cells(saved), code_cells(solved[path.name]), strict=True):
        assert before.execution_count, REBUILD
        assert not any(WIDGET in output.get("data", {}) for output in before.outputs)
        assert "varies" in tags(before) or shown(before) == shown(after), REBUILD


@pytest.mark.slow
@every_solution
def test_an_untouched_exercise_runs_through_and_passes_nothing(path, untouched):
    given = [cell for cell in code_cells(read(path)) if "worked" not in tags(cell)]
    for solution, cell in zip(given, code_cells(untouched[path.name]), strict=True):
        assert cell.execution_count and "Passed" not in shown(cell)
        if tags(solution) & HIDDEN:
            assert shown(cell).startswith("Not attempted yet.")
        elif CHECK.search(cell.source):  # A planted bug, which may rest on an earlier answer.
            assert "Likely mistake" in shown(cell) or shown(cell).startswith("Not attempted")


@every_solution
def test_an_exercise_is_current(path):
    assert read(FOLDER / path.name) == exercise_from(read(path)), REBUILD


@every_solution
def test_an_exercise_gives_nothing_away(path):
    exercise = read(FOLDER / path.name)
    text = "\n".join(cell.source for cell in exercise.cells)
    assert "solution" not in text.lower()
    assert not any(cell.outputs for cell in code_cells(exercise))
    given = [cell for cell in read(path).cells if "worked" not in tags(cell)]
    for solution, cell in zip(given, exercise.cells, strict=True):
        if tags(solution) & HIDDEN and cell.cell_type == "code":
            for node in ast.walk(ast.parse(cell.source)):
                if isinstance(node, ast.Return | ast.Assign):
                    values = getattr(node.value, "values", [node.value])
                    assert all(value.value is ... for value in values)
    for cell in read(path).cells:
        if tags(cell) & HIDDEN and cell.cell_type == "markdown":
            assert not any(line in text for line in cell.source.splitlines() if len(line) > 40)
        elif tags(cell) & HIDDEN:
            assert cell.source not in text


@pytest.mark.parametrize("path", NUMBERED, ids=lambda path: path.stem)
def test_each_set_has_all_four_kinds_and_links_back_and_on(path):
    cells = read(FOLDER / path.name).cells
    kinds = re.findall(r"^## \d\. ([\w ]+):", "\n".join(c.source for c in cells), re.MULTILINE)
    assert 3 <= len(kinds) <= 6
    assert set(kinds) == {"By hand", "Code", "Find the bug", "Explain"}
    for lesson in [lesson for lesson in LESSONS if lesson.name >= path.name][:2]:
        assert f"(../{lesson.name})" in cells[-1].source


@pytest.mark.parametrize("path", [p for p in SOLUTIONS if p.name >= "05"], ids=lambda p: p.stem)
def test_from_lesson_5_on_each_set_uses_scikit_learn(path):
    assert any("from sklearn" in cell.source for cell in code_cells(read(path)))


@pytest.mark.parametrize("path", [p for p in SOLUTIONS if p.name < "a"], ids=lambda p: p.stem)
def test_a_sheet_gives_every_import_that_its_answers_need(path):
    hidden = "\n".join(cell.source for cell in code_cells(read(path)) if "answer" in tags(cell))
    imports = re.findall(r"^(?:from|import) .*", hidden, re.MULTILINE)
    for sheet in FOLDER / path.name, in_chinese(FOLDER / path.name):
        text = "\n".join(cell.source for cell in read(sheet).cells)
        assert [line for line in imports if line not in text] == []


@every_solution
def test_an_exercise_needs_no_data_folder(path):
    assert not any("data/" in cell.source for cell in code_cells(read(path)))


@pytest.mark.slow
@pytest.mark.parametrize("saved", sorted(SAVED.glob("exercises-*.json")), ids=lambda p: p.stem)
def test_a_released_exercise_notebook_still_runs(saved):
    notebooks = json.loads(saved.read_text("utf-8"))
    for name in (name for name in notebooks if name.startswith("exercises/")):
        verdicts, names = [], {}
        for number, cell in enumerate(notebooks[name]):
            run_cell(cell, names)
            if number == 0:
                names["check"] = lambda *given, told=verdicts: told.append(verdict_for(*given))
        assert len(verdicts) >= 3
        assert all(v.status is Status.NOT_ATTEMPTED or v.mistake for v in verdicts), name


@every_solution
def test_the_statements_agree_with_the_answers_and_the_checks(path):
    notebook, names = read(path), {"np": np, "check": lambda *_: None}
    for cell in code_cells(notebook)[1:]:
        if check := CHECK.search(cell.source):
            exec(cell.source, names)
            exercise = EXERCISES[check[1]]
            if isinstance(exercise, Code):  # A failure lists its inputs under these names.
                ours = list(inspect.signature(exercise.right).parameters)
                theirs = list(inspect.signature(names[check[2]]).parameters)
                assert theirs == ours[: len(theirs)]
    examples = EXAMPLE.findall("\n".join(cell.source for cell in notebook.cells))
    assert examples
    for call, result in examples:
        assert same(ast.literal_eval(result), plain(eval(call, names))), call


def test_the_capstone_runs_whatever_a_learner_calls_their_helpers_and_arguments():
    names = {"check": lambda *_: None, "passes": lambda *_: True, "as_tree": as_tree}
    names["display"] = repr
    cells = code_cells(read(SOLUTIONS[0].with_name("capstone.ipynb")))[1:]
    cells = [*takewhile(lambda cell: "class MyTree" not in cell.source, cells)]
    for cell in cells:
        if "blank" in tags(cell):
            source = cell.source.replace("leaves_of", "n_leaves")
            exec(re.sub(r"\b(max_depth|alpha)\b", r"own_\1", source), names)
    helper = names["n_leaves"]
    for cell in cells:
        if not tags(cell) and "depth_slider" not in cell.source:
            exec(cell.source, names)
    assert names["n_leaves"] is helper and names["full"]["rows"] == len(names["y"])


def test_every_check_is_used():
    sources = [cell.source for path in SOLUTIONS for cell in code_cells(read(path))]
    for saved in SAVED.glob("exercises-*.json"):
        sources += sum(json.loads(saved.read_text("utf-8")).values(), [])
    assert {name for source in sources for name, _ in CHECK.findall(source)} == set(EXERCISES)


def test_the_build_refuses_an_answer_that_it_cannot_hide():
    with pytest.raises(ValueError, match="must end with check"):
        without_answer("secret = 1", blank=False)
    with pytest.raises(LookupError, match="secret"):
        without_answer('secret = 1\ncheck("gini", secret)', blank=False)


def test_the_build_leaves_the_solution_alone():
    solution = read(SOLUTIONS[0])
    before = copy.deepcopy(solution)
    assert exercise_from(solution) != solution == before
