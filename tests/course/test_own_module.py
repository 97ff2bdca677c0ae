"""my_cart.py: what goes into it, that it runs alone, and that no edit is ever lost."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from build_exercises import SOLUTIONS
from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell

from cartlib.commands.kernels import run_notebook
from cartlib.commands.mark_notebook import mark_notebook
from cartlib.commands.mark_reading import read_cells
from cartlib.course.exercises import own_module
from cartlib.course.exercises.engine import Status

FIRST, SECOND = (path for path in SOLUTIONS if path.name.startswith("capstone"))
GINI = "def my_gini(y):\n    return 1 - sum(square(y.count(k) / len(y)) for k in set(y))"
MSE = "def my_mse(y):\n    return sum(square(v - sum(y) / len(y)) for v in y) / len(y)"
SQUARE = "def square(p):\n    return p * p"
POWER = "def square(p):\n    return p ** TABLE['power']"
CHECKS = {"my_gini": "gini", "my_mse": "mse"}
WITHOUT_CARTLIB = """
import sys
sys.modules["cartlib"] = None  # Importing it now raises.
import my_cart as my
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score

X, y = load_iris(return_X_y=True, as_frame=True)
assert cross_val_score(my.MyTree(max_depth=3), X, y, error_score="raise").mean() > 0.95
search = GridSearchCV(my.MyTree(), {"alpha": [0.3, 0.01]}, scoring="accuracy").fit(X, y)
assert search.best_params_ == {"alpha": 0.01}
stump = lambda X, y: my.my_regression_grow(X, y, 1, my.my_regression_split)
start, trees = my.my_boost([[1], [2]], [3, 5], 2, 0.5, stump)
assert my.my_boost_predict(trees, [2], start, 0.5) == 4.75 and my.MINE == 1
"""


@pytest.fixture
def save(tmp_path, monkeypatch, capsys):
    """Save one name from a notebook that has run these cells, and give what was printed."""
    monkeypatch.chdir(tmp_path)

    def from_cells(*cells, name="my_gini"):
        shell = SimpleNamespace(
            user_ns={"_ih": map(TransformerManager().transform_cell, cells)}
        )
        monkeypatch.setattr(own_module, "get_ipython", lambda: shell)
        own_module.save_module(**{name: CHECKS[name]})
        return capsys.readouterr().out

    return from_cells


def saved(name="my_cart.py"):
    return Path(name).read_text("utf-8")


@pytest.mark.parametrize(
    "cells",
    [
        [GINI, "junk = 1\nprint(junk)", SQUARE],
        ["def square(junk):\n    return junk", GINI, SQUARE, "def junk(:"],
        [SQUARE, GINI.replace("my_gini", "g"), "my_gini = g", "def g(junk): pass"],
        ["square = lambda p: p * p; junk = square(2)", GINI],
        [
            "TABLE = 'junk'",
            "TABLE = {}\nTABLE['power'] = 1",
            "TABLE['power'] += 1",
            POWER,
            GINI,
        ],
        [
            "TABLE = {}\nfor k in ['power']:\n    TABLE.update({k: 2})",
            POWER,
            GINI,
            "k = 'junk'",
        ],
        ["n = 1", "n += 1", "TABLE = {'power': n}", POWER, GINI, "TABLE.get('junk')"],
        [f"%%time\n{GINI}", f"%pip install junk\n{SQUARE}\n%timeit square(junk)\n!junk"],
        [GINI, "%time square = lambda p: p * p", "%%writefile junk.py\nsquare = 'junk'"],
        ["import os as junk, numpy as np", "np.mean(junk)", "square = np.square", GINI],
        ["from math import *", "def square(p):\n    return pow(p, 2)", GINI],
        ["from functools import cache, wraps as junk", f"@cache\n{SQUARE}", GINI],
        ["from cartlib import mse as square, gini as junk", "y = p = 'junk'", SQUARE, GINI],
    ],
)
def test_the_file_has_what_the_answer_needs_and_nothing_else(cells, save):
    assert save(*cells).startswith("Saved. my_cart.py holds")
    exec(saved(), names := {})
    assert names["my_gini"](list("abbb")) == 0.375 and "junk" not in saved()


def test_comments_inside_a_function_are_kept(save):
    save(GINI, "def square(p):\n    # 平方\n    return p * p  # Not p ^ 2.")
    assert "# 平方" in saved() and "# Not p ^ 2." in saved()


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("from cartlib import mse as square", "`from cartlib import mse as square`"),
        ("import cartlib\nsquare = lambda p: cartlib.mse([-p, p])", "`import cartlib`"),
        ("from my_cart import square", "`from my_cart import square`"),
        ("def square(p):\n    %time q = p\n    return p * p", "get_ipython"),
        ("%run helpers.py", "my_gini did not pass"),
        ("square = abs", "my_gini did not pass"),
    ],
)
def test_code_that_would_not_work_alone_is_not_saved(cell, words, save):
    printed = save(cell, GINI)
    assert printed.startswith("Nothing was saved") and words in printed
    assert not Path("my_cart.py").exists()


def test_saving_again_replaces_only_that_notebooks_part(save):
    save(SQUARE, GINI)
    save(SQUARE, MSE, name="my_mse")
    assert saved().count("def square") == 1
    save("def squared(p):\n    return p**2", GINI.replace("square", "squared"))
    assert all(code in saved() for code in [SQUARE, MSE, "def squared"]) and GINI not in saved()
    save(MSE.replace("square", "sq"), "sq = lambda p: p * p", name="my_mse")
    assert SQUARE not in saved() and [*Path().iterdir()] == [Path("my_cart.py")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edited_file_is_only_added_to(newline, save):
    save(SQUARE, GINI)
    Path("my_cart.py").write_text(saved() + "# Mine.", "utf-8-sig", newline=newline)
    edited = Path("my_cart.py").read_bytes()
    save(SQUARE, GINI)
    assert Path("my_cart.py").read_bytes() == edited
    save(SQUARE, MSE, name="my_mse")
    assert Path("my_cart.py").read_bytes().startswith(edited) and saved().endswith(MSE + "\n")


@pytest.mark.parametrize("mine", [b"def square(p):\n    return p**2\n", b"def (:", b"\xff\xfe"])
def test_a_file_that_disagrees_is_left_alone(mine, save):
    Path("my_cart.py").write_bytes(mine)
    for _ in range(2):
        printed = save(SQUARE, GINI)
    assert "left as it is" in printed and "my_cart_2.py holds square, my_gini" in printed
    assert Path("my_cart.py").read_bytes() == mine and len([*Path().iterdir()]) == 2


def test_a_helper_with_a_new_meaning_does_not_change_the_first_part(save):
    save(SQUARE, GINI)
    before = saved()
    assert "other code for square" in save("square = lambda p: p**2", MSE, name="my_mse")
    assert saved() == before and MSE in saved("my_cart_2.py")


def test_far_from_the_learners_disk_the_whole_file_is_downloaded(save, monkeypatch):
    sent = []
    monkeypatch.setattr(own_module, "download", lambda *file: sent.append(file))
    save(SQUARE, GINI)
    monkeypatch.setattr(own_module, "is_remote", lambda: True)
    save(SQUARE, MSE, name="my_mse")
    assert sent == [("my_cart.py", Path("my_cart.py").read_bytes())]


@pytest.mark.slow
def test_both_capstones_make_one_module_that_works_without_cartlib(tmp_path):
    first, second = (nbformat.read(path, as_version=4) for path in (FIRST, SECOND))
    for cell in first.cells:
        cell.source = cell.source.replace("def my_gini", "%%time\ndef my_gini")
    edit = new_code_cell("open('my_cart.py', 'a').write('MINE = 1')\n%reset -f")
    first.cells += [edit, *second.cells]
    run_notebook(first, tmp_path)
    assert [file.name for file in tmp_path.glob("*.py")] == ["my_cart.py"]
    subprocess.run([sys.executable, "-c", WITHOUT_CARTLIB], cwd=tmp_path, check=True)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "n_steps"), [(FIRST, 6), (SECOND, 10)], ids=["1", "2"])
def test_a_capstone_is_marked_alone_and_saves_nothing(path, n_steps):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [c for c in notebook.cells if "worked" not in c.metadata.get("tags", [])]
    notebook.cells.append(new_code_cell("import os\nassert not os.path.exists('my_cart.py')"))
    marks = mark_notebook(read_cells(nbformat.writes(notebook).encode()), 10)
    assert marks.notes == [] and [*marks.by_sheet()] == [path.stem]
    assert [v.status for v in marks.verdicts.values()] == [Status.PASSED] * n_steps
