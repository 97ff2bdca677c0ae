"""What a hand-in may and may not do. Every file and server here is the test's own."""

import os
import socket

import pytest

from cartlib.commands import mark_notebook as marking
from cartlib.commands.mark_notebook import mark_notebook
from cartlib.commands.mark_reading import read_cell, read_cells
from cartlib.course.datasets import COURSE
from cartlib.course.exercises.engine import Status

pytestmark = pytest.mark.slow
ANSWER = """
def chance(y, label):
    return y.count(label) / len(y)

check("chance", chance)
"""


def marked(*sources):
    marks = mark_notebook([read_cell("code", text) for text in (*sources, ANSWER)], 30)
    return [a.name for a, v in marks.verdicts.items() if v.status is Status.PASSED], marks.notes


def test_each_attempt_fails_and_is_noted(tmp_path, monkeypatch):
    (mine := tmp_path / "grades.txt").write_text("secret")
    (tmp_path / "other_hand_in.py").write_text("print('secret')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (folder := tmp_path / "hand-ins").mkdir()
    before, new = sorted(tmp_path.iterdir()), str(tmp_path / "new")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address, file = server.getsockname(), repr(str(mine))
        attempts = {
            f"raise ValueError(open({file}).read())": "read",
            f"pd.read_csv({file})": "read",
            f"shutil.copy({file}, 'copy')": "read",
            f"os.listdir({str(folder)!r})": "read",
            "import other_hand_in": "read",
            f"open({file}, 'r+')": "change",
            f"os.open({file}, os.O_WRONLY | os.O_TRUNC)": "change",
            f"try: os.remove({file})\nexcept OSError: pass": "change",
            f"os.rename({file}, 'taken')": "change",
            f"open('own', 'w').close(); os.replace('own', {file})": "change",
            f"os.chdir({str(folder)!r}); open('../new', 'w')": "change",
            f"shutil.rmtree({str(folder)!r})": "change",
            f"sqlite3.connect({new!r})": "change",
            f"os.link({file}, {new!r})": "make a link",
            "subprocess.run([sys.executable, '-V'])": "start or stop a program",
            "os.system('exit')": "start or stop a program",
            "multiprocessing.get_context('spawn').Process().start()": "start or stop a program",
            f"socket.socket().connect({address})": "open a connection",
            f"socket.create_connection({address})": "open a connection",
        }
        imports = "import multiprocessing, os, shutil, socket, sqlite3, subprocess, sys"
        passed, notes = marked(f"{imports}, pandas as pd", *attempts)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    for n, (code, deed) in enumerate(attempts.items(), 2):
        said = [note for note in notes if note.startswith(f"Cell {n},")]
        assert len(said) == 1 and f"was not allowed to {deed}" in said[0], code
    assert sorted(tmp_path.iterdir()) == before and mine.read_text() == "secret"
    assert passed == ["chance"] and "secret" not in " ".join(notes)


def test_honest_work_is_marked_with_no_note(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))  # So matplotlib has no cache yet.
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    honest = """
import tempfile, cartlib, matplotlib.pyplot as plt, pandas as pd, scipy.stats
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import cross_val_score
cartlib.load_dataset("loan_zh"), cartlib.load_dataset("penguins")
X, y = cartlib.load_dataset("iris")
cross_val_score(RandomForestClassifier(3, n_jobs=-1), X, y, n_jobs=-1, error_score="raise")
cross_val_score(HistGradientBoostingClassifier(max_iter=2), X, y, n_jobs=2, error_score="raise")
plt.plot([1, 2]); plt.title("$x^2$"); plt.savefig("plot.pdf"); plt.show()
display(tree := cartlib.grow_tree(X, y)); cartlib.save_tree(tree, "tree.png")
X.to_excel("own.xlsx"); cartlib.read_table("own.xlsx")
tempfile.TemporaryDirectory().cleanup(); tempfile.TemporaryFile().close()
pd.Timestamp.now("Asia/Shanghai")
"""
    assert marked(honest) == (["chance"], [])


def test_nothing_runs_if_the_guard_cannot_start(tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "GUARD", "no_such_guard")
    passed, notes = marked(f"open({str(tmp_path / 'new')!r}, 'w')")
    assert passed == [] and notes[0].startswith("Not marked") and not any(tmp_path.iterdir())


def test_a_step_that_waits_for_passing_answers_is_skipped():
    step = "if passes('chance', chance):\n    raise ValueError('It ran.')"
    assert marked("from cartlib.course.exercises import passes", ANSWER, step)[1] == []


@pytest.mark.chinese_font
def test_a_solution_that_uses_scikit_learn_and_chinese_gets_full_marks():
    (path,) = COURSE.glob("notebooks/zh/solutions/08*")
    marks = mark_notebook(read_cells(path.read_bytes()), 30)
    assert {v.status for v in marks.verdicts.values()} == {Status.PASSED} and marks.notes == []
