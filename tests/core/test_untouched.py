"""Importing cartlib leaves the core as its files say, and old pickles still open."""

import subprocess
import sys
from pathlib import Path

import pytest

SAVED = Path(__file__).parents[1] / "saved"
UNTOUCHED = """
import runpy
import cartlib
from cartlib import pruning, tree
from cartlib.tree import Node

cartlib.CARTClassifier().fit([[1], [2]], [0, 1]).tree_.root

def names(things):
    return {name for name in things if not name.startswith("__")}

for module in tree, pruning:
    written = runpy.run_module(module.__name__)
    print(names(dir(module)) == names(written))
print(hasattr(tree.Node, "__setstate__"), hasattr(tree, "Tree"))
"""
FIRST_THING = """
import pickle, sys
root, path, scores = pickle.loads(open(sys.argv[1], "rb").read())
again = pickle.loads(pickle.dumps(root))
print(again.rule.threshold, again.children[1].value, path.n_leaves.tolist())
"""
LONE_LEAF = """
import pickle, sys, joblib
with open(sys.argv[1], "rb") as file:
    [leaf] = {opening}
print(leaf.value, leaf.n_rows, leaf.is_leaf)
"""


def run(script, *arguments):
    command = [sys.executable, "-W", "ignore", "-c", script, *arguments]
    return subprocess.check_output(command, text=True).splitlines()


def test_importing_cartlib_adds_nothing_to_the_core():
    assert run(UNTOUCHED) == ["True", "True", "False False"]


def test_old_nodes_open_before_cartlib_has_been_imported():
    assert run(FIRST_THING, SAVED / "format-2-results.pickle") == ["2.5 (0, 2) [2, 1]"]


@pytest.mark.parametrize(
    "number, opening",
    [(1, "[pickle.load(file)]"), (2, "map(pickle.load, [file])"), (2, "[joblib.load(file)]")],
)
def test_an_old_leaf_that_was_pickled_alone_opens(number, opening):
    script = LONE_LEAF.format(opening=opening)
    assert run(script, SAVED / f"format-{number}-leaf.pickle") == ["(3,) 3 True"]
