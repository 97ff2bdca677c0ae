"""Every lesson runs from a fresh kernel, and says what the library says today."""

import ast
import copy
import re
import shutil
from itertools import pairwise

import nbformat
import pytest
from build_notebooks import (
    LESSONS,
    ROOT,
    WIDGET,
    definitions,
    disagreements,
    execute,
    fresh_source,
    mark_slides,
)
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

CORE = ["tree", "by_hand", "splits", "pruning"]
MAY_DIFFER = {"timing", "graphviz", "varies", "writes"}
MAY_NOT_REPEAT = {"timing", "writes"}
REBUILD = "stale: run python tools/build_notebooks.py"
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def shown(cell, pixels=False):
    """The text that a cell shows, and its pictures, whose pixels vary by machine."""
    return [
        (hash(data["image/png"]) if pixels else "a picture")
        if "image/png" in data
        else output.get("text") or data.get("text/plain")
        for output in cell.outputs
        for data in [output.get("data", {})]
    ]


def faults(saved):
    """Run All, then run each cell again, from the last to the first. An error is raised."""
    cells = code_cells(saved)
    fresh = execute(new_notebook(cells=[new_code_cell(c.source) for c in cells + cells[::-1]]))
    found = disagreements(fresh)
    for before, first, again in zip(cells, fresh.cells, fresh.cells[::-1], strict=False):
        found += [f"warning: {o.text}" for o in first.outputs if o.get("name") == "stderr"]
        tags = set(before.metadata.get("tags", []))
        if not tags & MAY_DIFFER and shown(before) != shown(first):
            found.append(f"{REBUILD}: {shown(before)} is now {shown(first)}")
        if not tags & MAY_NOT_REPEAT and shown(first, True) != shown(again, True):
            found.append(f"run again: {before.source!r} gives {shown(again)}")
    return found


@pytest.mark.slow
@every_lesson
def test_a_lesson_runs_cleanly_is_current_and_any_cell_can_run_again(path):
    assert faults(read(path)) == []


@pytest.mark.slow
def test_a_warning_a_stale_output_and_an_error_are_each_caught():
    warning = new_code_cell("import warnings; warnings.warn('careful')")
    warning.metadata["tags"] = ["timing"]
    found = faults(new_notebook(cells=[warning, new_code_cell("1 + 1")]))
    assert [fault.split(":")[0] for fault in found] == ["warning", "stale"]
    cells = ["n = 1", "print(n)", "n = 2", "from cartlib.course.comparing import expect"]
    reused = execute(
        new_notebook(cells=list(map(new_code_cell, [*cells, "expect('n', n, 1)"])))
    )
    assert [fault.split(":")[0] for fault in faults(reused)] == ["n", "n", "run again"]
    with pytest.raises(CellExecutionError):
        faults(new_notebook(cells=[new_code_cell("1 / 0")]))


@pytest.mark.slow
def test_without_graphviz_lesson_5_prints_the_dot_text(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert shutil.which("dot") is None
    cells = code_cells(execute(read(LESSONS[5])))
    text = str([shown(cell) for cell in cells if "graphviz" in cell.metadata.get("tags", [])])
    assert "digraph" in text and "apt install graphviz" in text


@every_lesson
def test_mirrored_cells_match_the_library(path):
    for cell in read(path).cells:
        assert cell.source == fresh_source(cell), REBUILD


@every_lesson
def test_a_saved_lesson_reads_well_with_no_kernel(path):
    notebook = read(path)
    assert "widgets" not in notebook.metadata
    for cell in code_cells(notebook):
        assert cell.execution_count, REBUILD
        assert len(cell.source.splitlines()) < 30, "too long to project"
        assert not any(WIDGET in output.get("data", {}) for output in cell.outputs)
    slides = copy.deepcopy(notebook)
    mark_slides(slides)
    assert slides == notebook, REBUILD


def test_the_lessons_are_numbered_in_order_and_link_onward():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(len(LESSONS)))
    for path, following in pairwise(LESSONS):
        assert f"({following.name})" in read(path).cells[-1].source
    for path in LESSONS:
        has_exercises = (path.parent / "exercises" / path.name).exists()
        assert has_exercises == (f"(exercises/{path.name})" in read(path).cells[-1].source)


def test_links_in_the_notebooks_and_the_manual_lead_somewhere():
    pages = {path: path.read_text("utf-8") for path in ROOT.glob("docs/*.md")}
    for path in [*ROOT.glob("*.md"), *ROOT.glob("notebooks/**/*.md")]:
        pages[path] = path.read_text("utf-8")
    for path in (p for p in ROOT.glob("notebooks/**/*.ipynb") if ".ipynb_" not in str(p)):
        pages[path] = "\n".join(c.source for c in read(path).cells if c.cell_type == "markdown")
    links = [
        (path, link)
        for path, text in pages.items()
        for link in re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+)", text)
    ]
    assert len(links) > len(LESSONS)
    assert [(path.name, to) for path, to in links if not (path.parent / to).exists()] == []


@every_lesson
def test_an_edit_meets_words_and_not_a_bare_assert(path):
    trees = [ast.parse(cell.source) for cell in code_cells(read(path))]
    assert not [
        node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Assert)
    ]


@every_lesson
def test_an_edit_holds_since_no_name_is_both_imported_and_defined(path):
    body = [node for cell in code_cells(read(path)) for node in ast.parse(cell.source).body]
    imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
    imported = {alias.asname or alias.name for node in imports for alias in node.names}
    defined = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    assigned = [
        t.id for n in body for t in getattr(n, "targets", []) if isinstance(t, ast.Name)
    ]
    assert imported & {*defined, *assigned} == set()
    assert len(defined) == len(set(defined))


@pytest.mark.parametrize("path", LESSONS[:12], ids=lambda path: path.stem)
def test_parts_one_and_two_import_no_plumbing(path):
    taught = "|".join([*CORE, r"course\.[\w.]+", r"support\.files"])
    code = "\n".join(cell.source for cell in code_cells(read(path)))
    assert re.findall(rf"from cartlib\.(?!(?:{taught}) )\S+", code) == []


def test_the_readme_shows_the_real_search_and_the_cores_real_size():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert definitions("cartlib/by_hand.py")["best_split2"] in readme
    lines = sum(len((ROOT / f"cartlib/{n}.py").read_text("utf-8").splitlines()) for n in CORE)
    assert f"about {50 * round(lines / 50)} lines" in readme
