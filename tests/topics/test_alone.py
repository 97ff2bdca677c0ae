"""The core and topics/ are a small library, which can be copied out and run with NumPy."""

import shutil
import subprocess
import sys
from pathlib import Path

import cartlib

PACKAGE = Path(cartlib.__file__).parent
FILES = [*PACKAGE.glob("[!_]*.py"), *PACKAGE.glob("topics/*.py")]
SCRIPT = """
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

class NothingElse:
    def find_spec(self, name, *_):
        if name.split(".")[0] not in {"mine", "numpy", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, NothingElse())
for path in Path("mine").rglob("[!_]*.py"):
    import_module(".".join(path.with_suffix("").parts))

from mine.by_hand import best_split2, gini, grow_tree
from mine.pruning import prune, pruning_path
from mine.splits import best_split
from mine.topics.categorical import best_subset
from mine.topics.choosing import choose_subtrees
from mine.topics.forest import out_of_bag
from mine.topics.importance import impurity_importances
from mine.topics.missing import send, split_with_surrogates
from mine.topics.multiway import grow_id3, predict_id3
from mine.topics.weights import weighted_stump
from mine.tree import leaves, predict

X, y = [[2.5], [3.5], [1], [1.5], [2], [3], [0]], [1, 1, 0, 0, 1, 0, 2]
root = grow_tree(X, y, [0, 1, 2])
assert best_split2(X, y) == best_split(np.array(X), np.array(y)) == (0, 1.75)
assert [predict(root, row, [0, 1, 2]) for row in X] == y
assert [round(alpha * 588) for alpha, _ in pruning_path(root)] == [0, 63, 112, 122]
assert len(leaves(prune(root, 0.15, 7))) == 3
assert choose_subtrees([0.3, 0.2, 0.24, 0.5], [0.05] * 4) == (1, 2)
assert impurity_importances(root, 2).tolist() == [1, 0]

words, labels = np.array(list("abcd")), np.array([0, 1, 0, 1])
assert best_subset(words, labels, [0, 1], gini) == ["a", "c"]
assert predict_id3(grow_id3(words[:, None], labels, [0, 1]), ["d"], [0, 1]) == 1
splits, majority = split_with_surrogates([[1, "a"], [2, "a"], [3, "b"]], [0, 0, 1])
assert (send([None, "b"], splits), majority) == ("right", "left")
stump = weighted_stump(np.arange(4)[:, None], labels, np.array([1, 1, 1, 5]), [0, 1])
assert stump.rule.threshold == 2.5
assert out_of_bag(np.array([2, 0, 2])).tolist() == [False, True, False]
print("It ran alone.")
"""


def test_copied_into_an_empty_folder_it_runs_with_numpy_alone(tmp_path):
    (tmp_path / "mine" / "topics").mkdir(parents=True)
    for path in FILES:
        shutil.copy(path, tmp_path / "mine" / path.relative_to(PACKAGE))
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True)
    assert printed.strip() == "It ran alone."


def test_it_stays_small():
    assert sum(len(path.read_text("utf-8").splitlines()) for path in FILES) <= 900
