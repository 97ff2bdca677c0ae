"""The capstone's worked answers, spoilt as beginners spoil them, and what `check` then says."""

import nbformat
import pytest
from build_exercises import SOLUTIONS
from learners import run_cell, said

from cartlib.course.exercises import verdict_for
from cartlib.course.exercises.engine import Status

CELLS = nbformat.read(SOLUTIONS[0].with_name("capstone.ipynb"), as_version=4).cells
CAPSTONE = "\n".join(cell.source for cell in CELLS if "blank" in cell.metadata.get("tags", []))
GINI = "return 1 - sum((y.count(label) / len(y)) ** 2 for label in sorted(set(y)))"
LOOP = "t = 1\n    for k in set(y):\n        t -= (y.count(k) / len(y)) ** 2\n    "
WEIGHTED = "(len(left) * my_gini(left) + len(right) * my_gini(right)) / len(y)"
UNWEIGHTED = {WEIGHTED: "(my_gini(left) + my_gini(right)) / 2"}
STALE = {"best, best_score = (feature, threshold), score": "best = feature, threshold"}
STEP = 'tree = tree["left"] if row[tree["feature"]] <= tree["threshold"] else tree["right"]'
RECURSIVE = f"{STEP}\n        %s\n        return"
SPLIT, GROW = "first_best_split", "grow_with_counts"

SLIPS = [
    ("gini", {GINI: LOOP + "return round(t, 4)"}, [said.ROUNDED]),
    ("gini", {GINI: LOOP + "return round(t, 10)"}, [said.ROUNDED]),
    ("gini", {GINI: LOOP + "return round(1 - t, 2)"}, [said.PURITY, said.ROUNDED]),
    ("gini", {GINI: LOOP + "    return t"}, [said.RETURN_IN_LOOP]),
    ("gini", {GINI: LOOP + "print(t)\n    return ..."}, [said.STILL_DOTS]),
    ("gini", {GINI: LOOP + "from decimal import Decimal as D; return D(t)"}, [said.DECIMAL]),
    ("gini", {GINI: "y.sort()\n    " + GINI}, [said.CHANGED_INPUT]),
    ("gini", {GINI: "y = list('abb')\n    " + GINI}, ["remove `y = list('abb')`."]),
    ("gini", {"1 - sum": "sum", ") ** 2": ")"}, [said.MISSING_SQUARE, said.PURITY]),
    ("gini", {"/ len(y)) **": "// len(y)) **"}, [said.WHOLE_NUMBERS]),
    (SPLIT, STALE, [said.LAST_TRIED]),
    (SPLIT, STALE | {'float("inf")': "my_gini(y)"}, [said.LAST_TRIED]),
    (SPLIT, {'float("inf")': "0"}, [said.NEVER_BEST]),
    (
        SPLIT,
        {"[row[feature] for row in X]": "sorted(r[feature] for r in X)"},
        [said.SORTED_ALONE],
    ),
    (
        SPLIT,
        {"return best": "    return best"} | UNWEIGHTED,
        [said.EARLY_RETURN, said.UNWEIGHTED],
    ),
    (SPLIT, {"return best": "        return best"}, [said.SOMETIMES_NONE, said.FIRST_TRIED]),
    (SPLIT, {"(low + high) / 2": "low"} | UNWEIGHTED, [said.UNWEIGHTED, said.OBSERVED]),
    (SPLIT, {"(low + high) / 2": "round((low + high) / 2, 4)"}, [said.ROUNDED]),
    (SPLIT, {WEIGHTED: f"round({WEIGHTED}, 5)"}, [said.ROUNDED_SCORES]),
    (SPLIT, {"= (feature, threshold)": "= (feature / 1, threshold)"}, [said.FLOAT_FEATURE]),
    (GROW, {'"gini": my_gini(y)': '"gini": round(my_gini(y), 3)'}, [said.ROUNDED]),
    (GROW, {"if feature is None": "if False"}, [said.NO_SPLIT_FOUND]),
    (GROW, {"1)\n    return node": "1)\n    print(node)"}, [said.SOMETIMES_NONE]),
    ("predict", {STEP: RECURSIVE % "my_predict(tree, row)"}, [said.SOMETIMES_NONE]),
    ("predict", {STEP: RECURSIVE % "print(my_predict(tree, row))"}, [said.SOMETIMES_NONE]),
    ("predict", {"<= tree": ">= tree"}, [said.SWAPPED]),
    ("prune", {"g > alpha": "round(g, 4) > alpha"}, [said.ROUNDED_G]),
    ("predict", {'while "left" in tree': "while len(tree) > 1"}, [said.PAST_A_LEAF]),
    (SPLIT, {WEIGHTED: WEIGHTED[1:].replace("))", ")")}, [said.BRACKETS]),
    # These go wrong only on inputs like the penguins.
    ("predict", {'return tree["label"]': 'return tree["label"][0]'}, [said.ONLY_FIRST]),
    ("prune", {"return pruned(tree)": "return pruned(tree) if alpha else tree"}, None),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "edits", "mistakes"), SLIPS)
def test_a_beginners_slip_fails_its_own_step_and_is_named(name, edits, mistakes):
    source, answers = CAPSTONE, {}
    for right, wrong in edits.items():
        assert right in source
        source = source.replace(right, wrong)
    run_cell(source, {"check": answers.__setitem__})
    verdict = verdict_for(name, answers[name])
    assert verdict.status is Status.FAILED
    assert "expected:" in verdict.detail and "yours:" in verdict.detail
    named = verdict.mistake.splitlines()  # The line to repair may follow.
    assert mistakes is None or mistakes in (named, named[:-1])


@pytest.mark.slow
def test_a_right_step_is_not_blamed_for_an_earlier_one():
    answers = {}
    names = {"check": answers.__setitem__}
    run_cell(CAPSTONE.replace(GINI, LOOP + "return round(t, 3)"), names)
    assert verdict_for("gini", answers["gini"]).mistake == said.ROUNDED
    assert "calls `my_gini`, which failed" in verdict_for(SPLIT, answers[SPLIT]).mistake
    run_cell(f"def my_gini(y):\n    {GINI}", names)
    assert verdict_for(SPLIT, answers[SPLIT]).status is Status.PASSED


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "right", "wrong", "hint"),
    [
        ("best_threshold", "scores, key=scores.get", "scores.values()", said.THE_SCORE),
        (
            "best_threshold",
            "return min(scores, key=scores.get, default=None)",
            "print(scores)",
            said.NO_RETURN,
        ),
        ("best_threshold", "(low + high) / 2", "low + high / 2", said.BRACKETS),
        (SPLIT, "return best\n", "return best[0], best_score\n", said.THE_SCORE),
        (SPLIT, "return best\n", "print(best)\n", said.NO_RETURN),
        (SPLIT, "(low + high) / 2", "low + high / 2", said.BRACKETS),
        ("allowed_thresholds", "(low + high) / 2", "low + high / 2", said.BRACKETS),
        ("array_thresholds", "(low + high) / 2", "low + high / 2", said.BRACKETS),
        (
            "score_level",
            "(len(yes) * gini(yes) + len(no) * gini(no))",
            "len(yes) * gini(yes) + len(no) * gini(no)",
            said.BRACKETS,
        ),
        ("depth", 'if "left" not in tree:\n        return 0', "", said.NO_BASE_CASE),
        ("depth", 'if "left" not in tree', "if not tree", said.PAST_A_LEAF),
        ("predict", 'while "left" in tree', "while True", said.PAST_A_LEAF),
    ],
)
def test_a_worked_answer_with_one_slip_gets_its_hint(name, right, wrong, hint):
    path = next(path for path in SOLUTIONS if f'check(\\"{name}\\"' in path.read_text("utf-8"))
    answers, cells = {}, nbformat.read(path, as_version=4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    source = "\n".join(cell for cell in code if "def " in cell and "check(" in cell)
    assert right in source
    run_cell(source.replace(right, wrong), {"check": answers.__setitem__})
    assert hint in verdict_for(name, answers[name]).mistake.splitlines()
