"""A learner edits a cell and runs the lesson. It runs to its end, and says what now differs."""

import nbformat
import pytest
from build_notebooks import chosen_lessons, execute, printed

pytestmark = pytest.mark.slow
DIFFER = "your version and the library's now differ"
# For each edit: the lesson, the old code, the new code, and words that the run must print.
EDITS = {
    "other balls": (
        "02",
        'balls += ["orange", "orange", "orange", "blue", "orange"]',
        'balls = ["red", "red", "green", "pink"]',
        [
            "A: plain average of 0 and 2/3",
            "The weighted Gini: your result and the lesson's text now differ",
        ],
    ),
    "midpoint takes the lower value": (
        "04",
        "return middle if middle < high else low",
        "return low",
        ["seven points: (0, 1.5)", f"Two features: {DIFFER}", f"best_split2: {DIFFER}"],
    ),
    "best_split2 takes the plain average": (
        "04",
        "score = weighted_impurity(left, right, impurity)",
        "score = (impurity(left) + impurity(right)) / 2",
        ["seven points: (0, 0.5)", f"best_split2: {DIFFER}"],
    ),
    "divide swaps the sides": (
        "05",
        "return [left_side, right_side]",
        "return [right_side, left_side]",
        [f"divide: {DIFFER}", f"The seven points: {DIFFER} at line 2", "Flowers right: your"],
    ),
    "a gini of one's own, which picks the same splits": (
        "05",
        "from cartlib.tree import Node, Split",
        "from cartlib.tree import Node, Split\ndef gini(y): return 2 * by_hand.gini(y)",
        [f"The seven points: {DIFFER} in the impurity of node 0", "impurity: 0.750"],
    ),
    "a fourth stopping rule, which every later tree follows": (
        "05",
        "len(set(y)) == 1:",
        "len(set(y)) == 1 or len(y) < 5:",
        [
            f"The seven points: {DIFFER} at line 2",
            f"XOR: {DIFFER} at line 1",
            "CART's leaves: your result",
            "no → predict b  [3 rows: 1 a, 2 b]",
            "Flowers right: your result",
        ],
    ),
}


def lesson(number):
    return nbformat.read(chosen_lessons([number])[0], as_version=4)


@pytest.mark.parametrize(("number", "old", "new", "wanted"), EDITS.values(), ids=EDITS)
def test_an_edited_lesson_runs_on_and_says_what_differs(number, old, new, wanted):
    notebook = lesson(number)
    (cell,) = (c for c in notebook.cells if c.cell_type == "code" and old in c.source)
    cell.source = cell.source.replace(old, new)
    said = "".join(printed(execute(notebook)))
    assert [words for words in wanted if words not in said] == []


@pytest.mark.parametrize(("number", "stem"), [("03", "loan_tree"), ("05", "iris_tree")])
def test_saving_again_says_where_and_keeps_the_first_picture(number, stem):
    notebook = lesson(number)
    position, cell = next(
        (n, c) for n, c in enumerate(notebook.cells) if f'"{stem}.' in c.source
    )
    notebook.cells[position + 1 :] = [nbformat.v4.new_code_cell(cell.source)]
    first, second = printed(execute(notebook))[-2:]
    assert f"Saved {stem}.png" in first and f"Saved {stem}-2.png" in second
