"""`cartlib draw`, and the choices that it makes on the way from a table to a tree."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from sklearn.model_selection import StratifiedKFold

from cartlib import CARTClassifier, cross_validate_pruning, load_dataset
from cartlib.commands.cli import main
from cartlib.course.datasets import COURSE
from cartlib.spreadsheet.identifiers import why_it_only_names_rows
from cartlib.spreadsheet.problem import Problem, pose_problem
from cartlib.spreadsheet.table_tree import grow_and_prune
from cartlib.support import language

LOAN = (COURSE / "data" / "loan.csv").read_text()
LOAN_RULES = [
    "if owns_house is no and has_job is no then approved = no",
    "if owns_house is no and has_job is yes then approved = yes",
    "if owns_house is yes then approved = yes",
]


@pytest.fixture
def draw(tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds loan.csv; give what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("loan.csv").write_text(LOAN)

    def draw(*words, fails=False):
        try:
            status = main(["draw", *map(str, words)])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        assert (status != 0) == fails, err
        assert not fails or err.count("\n") == 1
        return err if fails else out

    return draw


def rules(output):
    return re.findall(r"^((?:if|always) .*)  \[", output, re.MULTILINE)


def iris():
    X, y = load_dataset("iris")
    return X.join(y)


@pytest.mark.slow
def test_the_chinese_loan_workbook(draw):
    output = draw(COURSE / "data" / "cart_data.xlsx", "--target", "类别", "-o", "loan.png")
    assert rules(output) == [
        "if 有自己的房子 is 否 and 有工作 is 否 then 类别 = 否",
        "if 有自己的房子 is 否 and 有工作 is 是 then 类别 = 是",
        "if 有自己的房子 is 是 then 类别 = 是",
    ]
    assert "classification on 15 rows" in output and "Too few rows to cross-validate" in output
    assert "信贷情况: 3 categories: 一般, 好, 非常好" in output
    assert min(imread("loan.png").shape[:2]) > 800


def test_a_target_that_never_repeats_has_no_score_and_says_why():
    table = pd.DataFrame({"x": [n % 5 for n in range(24)], "y": range(24)})
    problem = Problem(table[["x"]], table["y"], is_regression=False, notes=[])
    assert "Too few rows to cross-validate" in grow_and_prune(problem).summary()[1]


def test_the_chinese_regression_table_with_plain_brackets(draw):
    output = draw(COURSE / "data" / "cart_re.csv", "--target", "身高(m)", "--max-depth", 1)
    assert rules(output) == [
        "if 臂长（m） ≤ 0.8 then 身高（m） = 1.2",
        "if 臂长（m） > 0.8 then 身高（m） = 1.7",
    ]
    assert Path("cart_re-tree.png").is_file()


def test_ids_dates_and_rows_with_no_target_are_left_out_with_a_note(draw):
    table = pd.read_csv("loan.csv").reindex(range(16))
    table.insert(0, "applicant", [f"A{n}" for n in range(16)])
    table.insert(0, "seen", ["1/2/2024", "2/2/2024"] * 8)
    table.to_csv("loan.csv")
    output = draw("loan.csv", "--target", "Approved", "-o", "t.svg")
    assert rules(output) == LOAN_RULES
    assert re.findall("Left out ([^:\n]*)", output) == [
        *("1 row with no 'approved'.", "'column A'", "'seen'", "'applicant'")
    ]
    kept = draw("loan.csv", "--target", "approved", "--keep", "applicant", "-o", "t.svg")
    assert rules(kept)[0].startswith("if applicant in")


@pytest.mark.parametrize(
    ("name", "values", "is_left_out"),
    [
        ("Student", [3, 1, 2, 4, 5, 8, 7, 6], True),
        ("Unnamed: 0", range(8), True),
        ("hours", [3, 1, 2, 4, 5, 8, 7, 6], False),
        ("sample", [3, 10, 25, 4, 51, 8, 77, 6], False),
        ("x", [f"name {n % 15}" for n in range(20)], True),
        ("vehicle", [f"KA{n % 549}" for n in range(2201)], True),
        ("vehicleNo", [n % 549 for n in range(2201)], True),
        ("state", [f"S{n % 50}" for n in range(2201)], False),
        ("row.names", [1, 2, 5, 9], True),
        ("column A", [n for n in range(1, 40) if n != 26], True),
        ("PassengerId", [40, 7, 19], True),
        ("student no.", [40, 7, 19], True),
        ("学号", [40, 7, 19], True),
        ("start_date", [20240105, 20240105, 20240212], True),
        *[
            ("x", [day, day], True)
            for day in ("2024-03-01T10:00:00Z", "1.3.24", "5 Jan 2024", "March 1, 2024")
            + ("5-Jan", "2024年3月1日", "09:30", "3/1/2024 9:30 PM")
        ],
        ("x", [1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5], False),
        ("x", [3, 10, 25, 4, 51, 8, 77, 6], False),
        ("x", ["a", "b", "c"], False),
        ("x", ["10-19", "20-29", "May", "10-19"], False),
        ("paid", [40, 7, 19], False),
        ("shop_id", [1, 2, 1, 2, 1], False),
        ("days since date", [3, 30, 12], False),
    ],
)
def test_columns_that_only_name_rows(name, values, is_left_out):
    assert bool(why_it_only_names_rows(pd.Series(values, name=name))) == is_left_out


def test_a_lone_x_that_counts_up_is_used():
    problem = pose_problem(pd.DataFrame({"x": range(10), "y": np.arange(10) ** 2}), "y")
    assert list(problem.X) == ["x"] and problem.is_regression


@pytest.mark.parametrize(
    ("targets", "task", "classes"),
    [
        ([0, 1, 1, None], None, (0, 1)),
        ([1, 2, 3, 1, 2, 3], None, (1, 2, 3)),
        ([1, 2, 3, 1, 2, 3], "regression", None),
        ([110, 130, 170], None, None),
        ([0.5, 1, 0.5, 1], None, None),
        ([0.5, 1, 0.5, 1], "classification", ("0.5", "1")),
    ],
)
def test_classes_or_quantities(targets, task, classes):
    table = pd.DataFrame({"x": range(len(targets)), "y": targets})
    assert repr(grow_and_prune(pose_problem(table, "y", task)).tree.classes) == repr(classes)


def test_each_row_is_scored_by_a_tree_grown_and_pruned_without_it():
    X, y = load_dataset("iris")
    n_right = 0
    for training, test in StratifiedKFold(5, shuffle=True, random_state=1).split(X, y):
        model, part = CARTClassifier(ccp_cost="error"), (X.iloc[training], y.iloc[training])
        model.set_params(ccp_alpha=cross_validate_pruning(model, *part).alpha_1se).fit(*part)
        n_right += sum(model.predict(X.iloc[test]) == y.iloc[test])
    summary = grow_and_prune(pose_problem(iris(), "species")).summary()
    assert summary[1] == "Accuracy with no split: 33.3%."
    assert summary[2].startswith(f"Accuracy on new rows: about {n_right / 150:.1%} (95% int")


@pytest.mark.slow
def test_pure_noise_does_not_beat_the_baseline():
    errors = []
    for seed in range(30):
        noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(30, 5)))
        table = noise.add_prefix("x").assign(y=["a", "b"] * 15)
        errors.append(grow_and_prune(pose_problem(table, "y")).errors)
    assert np.mean([each.expected for each in errors]) == pytest.approx(0.5, abs=0.05)
    assert sum(each.least < 0.5 < each.most for each in errors) >= 26


def test_a_single_leaf_has_only_the_baseline():
    table = pd.DataFrame({"x": [7] * 30, "y": ["a", "b", "b"] * 10})
    summary = grow_and_prune(pose_problem(table, "y")).summary()
    assert summary[1:] == ["Accuracy with no split: 66.7%."]


def test_a_fold_may_lack_a_columns_only_word_or_a_classes_only_row():
    table = pd.DataFrame({"x": range(24), "note": ["late"] + [None] * 23})
    table["y"] = ["a"] * 12 + ["b"] * 11 + ["c"]
    assert grow_and_prune(pose_problem(table, "y", keep=["x"])).errors.expected < 0.2


def test_a_feature_that_counts_up_is_used_and_asked_about(draw):
    rows = [f"{hours},{'ab'[hours % 2]},{hours > 5}\n" for hours in range(1, 11)]
    Path("t.csv").write_text("hours,group,passed\n" + "".join(rows))
    output = draw("t.csv", "--target", "passed", "-o", "t.svg")
    assert rules(output)[0] == "if hours ≤ 5.5 then passed = False"
    assert "Kept 'hours'. If it only numbers rows" in output


def test_a_file_with_no_header(draw):
    Path("loan.data").write_text(LOAN.split("\n", 1)[1].replace(",", ", "))
    words = "loan.data", "--target", "column E", "-o", "t.svg"
    assert "--no-header" in draw(*words, fails=True)
    assert "classification on 15 rows" in draw(*words, "--no-header")


def test_node_draws_a_subtree(draw):
    words = "loan.csv", "--target", "approved", "-o", "t.svg", "--node"
    draw(*words, 1)
    picture = Path("t.svg").read_text(encoding="utf-8")
    assert 'data-link="node-1"' in picture and 'data-link="node-0"' not in picture
    assert "node" in draw(*words, 99, fails=True)


@pytest.mark.slow
def test_the_picture_options(draw):
    def picture(*flags):
        draw("loan.csv", "--target", "approved", "-o", "t.svg", *flags)
        return Path("t.svg").read_text(encoding="utf-8")

    plain, blank = picture(), picture("--hide", "questions", "legend")
    assert "owns_house" in plain and "owns_house" not in blank
    assert "refused" in picture("--class-names", "no=refused")
    assert picture("--class-names", "no=A", "yes=B") == picture("--class-names", "A", "B")
    assert picture("--colors", "no=red", "yes=blue") == picture("--colors", "red", "blue")
    others = ["--colors", "grey"], ["--colors", "red", "blue"], ["--node-ids"]
    assert len({plain, *(picture(*flags) for flags in others)}) == 4


def test_every_printed_word_goes_through_the_phrase_table(draw, monkeypatch):
    class Blanks(dict):
        def get(self, phrase, _):
            return " ".join(re.findall(r"\{.*?\}", phrase))

    monkeypatch.setattr(language, "phrases", lambda spoken: Blanks() if spoken == "zh" else {})
    rows = [f"{n},{n % 7}%,{'甲乙?'[n % 3]},{'是否'[n % 7 > 2]}\n" for n in range(30)]
    Path("表").write_text("题\n编号,率,组,类\n" + "".join(rows) + "合计,1\n", encoding="utf-8")
    output = draw("表", "--target", "类", "--language", "zh", "-o", "图.svg")
    assert re.findall("[a-zA-Z]+", output) == ["svg"]


def test_the_regression_baseline_is_predicting_the_mean():
    problem = pose_problem(iris(), "petal width (cm)")
    summary = grow_and_prune(problem, max_depth=2).summary()
    assert summary[1] == f"RMSE with no split: {np.std(problem.y):.4g}."


@pytest.mark.parametrize(
    ("flags", "n_rules"),
    [(["--prune", "none"], 9), (["--prune", "0.1"], 3), (["--max-depth", 0], 1)],
)
def test_flags_set_the_size(draw, flags, n_rules):
    iris().to_csv("iris.csv", index=False)
    output = draw("iris.csv", "--target", "species", "-o", "t.svg", *flags)
    assert len(rules(output)) == n_rules


def test_a_near_perfect_score_raises_the_question_of_a_leak(draw):
    iris().assign(bed=np.repeat([4, 7, 9], 50)).iloc[:, ::-1].to_csv("iris.csv", index=False)
    words = "iris.csv", "--target", "species", "-o", "t.svg"
    assert "Does 'bed' give the answer away?" in draw(*words)
    assert "give the answer away" not in draw(*words, "--ignore", "bed")


def test_a_messy_column_can_be_ignored_or_taken_as_typed(draw):
    Path("t.csv").write_text("doors,size,ok\n2,1,no\n4,1,yes\nmore,2,no\n")
    words = "t.csv", "--target", "ok", "-o", "t.svg"
    assert '--categories "doors"' in draw(*words, fails=True)
    assert "doors: 3 categories: 2, 4, more" in draw(*words, "--categories", "doors")
    assert "doors" not in draw(*words, "--ignore", "doors")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("loan.csv --target aproved", "Did you mean 'approved'? The columns are ['age', "),
        ("loan.csv", "--target. The columns are ['age', "),
        ("lone.csv --target approved", "There is no file lone.csv"),
        ("loan.csv --target approved --task regression", "'approved' holds 'no'"),
        ("loan.csv --target approved --ignore approved", "is the target"),
        ("loan.csv --target age --ignore credit --keep credit", "both ignored and kept"),
        ("loan.csv --target age --ignore has_job owns_house credit approved", "No column is"),
        ("loan.csv --target approved --max-depth -1", "--max-depth must be"),
        ("loan.csv --target approved --prune lots", "expected 1se, min, none or an alpha"),
        ("loan.csv --target approved --hide all", "predictions"),
        ("loan.csv --target approved --class-names maybe=x", "maybe"),
        ("loan.csv --target approved -o loan.csv", "is the table itself"),
        ("loan.csv --target approved -o marks.xlsx", "ending in .png, .svg, .pdf"),
        ("loan.csv --target approved -o nowhere/t.png", "no folder nowhere"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(draw, words, message):
    assert message in draw(*words.split(), fails=True)
    assert os.listdir() == ["loan.csv"] and Path("loan.csv").read_text() == LOAN


def test_a_target_that_names_rows_is_refused():
    table = pd.DataFrame({"x": [1, 2] * 10, "name": [f"n{i}" for i in range(20)]})
    with pytest.raises(ValueError, match="'name' has 20 different values in 20 rows"):
        pose_problem(table, "name")


def test_the_table_is_safe_under_another_name(draw):
    os.link("loan.csv", "loan.png")
    assert "the table itself" in draw("loan.csv", "-o", "loan.png", fails=True)


def test_the_default_name_replaces_nothing(draw):
    Path("loan-tree.png").write_text("mine")
    assert "Saved loan-tree-2.png" in draw("loan.csv", "--target", "approved")
    assert Path("loan-tree.png").read_text() == "mine"


@pytest.mark.parametrize("failure", [OSError("No space left"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_picture(draw, monkeypatch, failure):
    def write_half(path, content):
        path.write_text("half")
        raise failure

    Path("t.svg").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    draw("loan.csv", "--target", "approved", "-o", "t.svg", fails=True)
    assert Path("t.svg").read_text() == "old" and sorted(os.listdir()) == ["loan.csv", "t.svg"]


@pytest.mark.slow
def test_a_console_with_no_chinese_still_gets_its_words_and_picture(tmp_path):
    script = "import sys; from cartlib.commands.cli import main; sys.exit(main())"
    words = ["draw", COURSE / "data" / "cart_data.xlsx", "--target", "类别", "-o", "t.svg"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output(
        [sys.executable, "-c", script, *words], cwd=tmp_path, env=environment
    )
    assert "有自己的房子" in output.decode("utf-8")
    assert "有自己的房子" in (tmp_path / "t.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["RID", "Tid", "Day", "Example"])
def test_a_textbooks_row_numbers_are_left_out(name):
    assert why_it_only_names_rows(pd.Series(range(1, 15), name=name)) == "it numbers the rows"
