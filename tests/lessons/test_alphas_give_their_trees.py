"""Every alpha that is printed beside a subtree, typed back in, gives that subtree."""

import re
from fractions import Fraction

import nbformat
import numpy as np
import pytest
from build_chinese import in_chinese
from build_notebooks import LESSONS, printed

from cartlib import grow_tree, prune, pruning_path, show_pruning

HOURS, RESULTS = [[hour] for hour in range(1, 21)], list("FFFPFFFFPPPFFPPPPPPP")
SEVEN = grow_tree([[2.5], [3.5], [1], [1.5], [2], [3], [0]], [1, 1, 0, 0, 1, 0, 2])


def random_tree(seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(9, size=(27, 2)), random.integers(3, size=27)
    if seed % 2:
        return grow_tree(X, y)
    return grow_tree(X, random.normal(size=27) * 10.0 ** (seed - 4), criterion="squared_error")


@pytest.mark.parametrize("path", [LESSONS[10], in_chinese(LESSONS[10])], ids=["en", "zh"])
def test_lesson_10s_paths(path):
    text = "".join(printed(nbformat.read(path, 4)))
    lines = re.findall(r"(?:from alpha|alpha 从) ([\d.]+)\D+(\d+)", text)
    shallow = grow_tree(HOURS, RESULTS, 2)
    paths = [(grow_tree(HOURS, RESULTS), "error"), (shallow, "error")]
    paths += [(shallow, "impurity"), (SEVEN, "impurity")]
    steps = [(tree, cost) for tree, cost in paths for _ in pruning_path(tree, cost).ccp_alphas]
    for (alpha, leaves), (tree, cost) in zip(lines, steps, strict=True):
        assert prune(tree, float(alpha), cost).get_n_leaves() == int(leaves)


@pytest.mark.parametrize("cost", ["impurity", "error"])
@pytest.mark.parametrize("seed", range(10))
def test_the_working_and_the_path(seed, cost):
    tree = random_tree(seed)
    working, path = show_pruning(tree, cost), pruning_path(tree, cost)
    for (_, _, outcome), subtree in zip(working.steps, working.trees[1:], strict=True):
        forms = re.findall(r"[=≈] (\S+)", outcome)  # A fraction, a decimal, or both.
        sizes = {prune(tree, float(Fraction(form)), cost).get_n_leaves() for form in forms}
        assert sizes == {subtree.get_n_leaves()}, outcome
    alphas = re.search(r"\[(.+?)\]", repr(path))[1].split(", ")
    assert [prune(tree, float(a), cost).get_n_leaves() for a in alphas] == list(path.n_leaves)


def test_the_working_says_when_it_has_rounded_up():
    assert "alpha = 3/28 ≈ 0.1072 (rounded up) gives 3 leaves" in str(show_pruning(SEVEN))
