"""Every student gets the same marks and about the same work, and guessing does not pay."""

import re
from argparse import ArgumentParser
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cartlib.commands import worksheet
from cartlib.commands.cli import main
from cartlib.commands.worksheet import layouts, own_table
from cartlib.course.datasets import COURSE
from cartlib.working.page import Grid

SHIP = ["--table", "ship.csv", "--target", "lived"]
WEATHER = ["--table", str(COURSE / "data" / "weather.csv"), "--target", "play"]


@pytest.fixture(autouse=True)
def ship(tmp_path, monkeypatch):
    """A long, wide table of invented passengers, with gaps."""
    monkeypatch.chdir(tmp_path)
    rng, n = np.random.default_rng(0), 400
    table = pd.DataFrame({
        "deck": rng.integers(1, 4, n), "sex": rng.choice(["female", "male"], n),
        "age": np.where(rng.random(n) < 0.2, np.nan, rng.integers(1, 70, n)),
        "kin": rng.poisson(0.5, n), "fare": rng.lognormal(9, 1, n).round(3),
        "port": rng.choice(list("CQS"), n), "trade": rng.choice(list("abcdefghij"), n),
    })  # fmt: skip
    odds = 2 * (table["sex"] == "female") - table["deck"] + 2 * (table["age"] < 15)
    table.assign(lived=(odds + rng.normal(1, 1, n) > 0) * 1).to_csv("ship.csv", index=False)


def dealt(*flags):
    worksheet.add_arguments(parser := ArgumentParser())
    return [each[0] for each in worksheet.problem_sets(parser.parse_args(flags), 1, False)]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["lived", "fare"])
def test_the_same_marks_and_about_the_same_work(target):
    problems = dealt(*SHIP[:3], target, "--students", "12")
    work = [sum(len(step.candidates) for step in each.working.steps) for each in problems]
    assert len({tuple(part.marks for part in each.parts) for each in problems}) == 1
    assert max(work) <= 1.23 * min(work) and max(work) < 40
    assert len({str(each.given[1].rows) for each in problems}) == 12
    assert all(len(each.given[1].headings) <= 6 for each in problems)
    assert dealt(*SHIP[:3], target)[0].given == problems[0].given  # In a class of one too.


@pytest.mark.slow
def test_a_kept_feature_is_used_and_a_long_target_is_rounded(capsys):
    data = dealt(*SHIP[:3], "fare", "--keep", "port")[0].given[1]
    assert "port" in data.headings and data.headings[-1] == "fare/1000"
    fares = {round(fare, -1) for fare in pd.read_csv("ship.csv")["fare"]}
    assert all(Fraction(row[-1]) * 1000 in fares for row in data.rows)
    assert "Rounded 'fare' to the nearest 10." in capsys.readouterr().out


@pytest.mark.slow
def test_a_table_that_cannot_give_equal_work_says_so(monkeypatch, capsys):
    monkeypatch.setattr(own_table, "MOST_DRAWS", 1)
    assert main(["worksheet", *SHIP, "--students", "30"]) == 1
    assert "cannot give every student the same amount of work" in capsys.readouterr().err


@pytest.mark.slow
def test_a_long_table_has_a_sheet_to_itself():
    (problem,) = dealt(*SHIP, "--rows", "30", "--max-depth", "1")
    front, back, third, *_ = layouts.pages_of(problem)
    assert front[-1] == problem.given[1] and back == ["This page is for your working."]
    assert third[0].startswith("(a)") and isinstance(third[3], Grid)


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", [SHIP, [*WEATHER, "--multiway"], ["--problems", "split"], ["--problems", "oob"]]
)
def test_no_one_number_passes_more_than_a_tenth_of_a_quiz(flags):
    assert main(["worksheet", *flags, "--students", "30", "--seed", "1", "-o", "a.xml"]) == 0
    boxes = [
        [tuple(map(float, each[1:].split(":"))) for each in box.split("~")]
        for box in re.findall("NUMERICAL:(.*?)}", Path("a.xml").read_text("utf-8"))
    ]
    for guess in {x + slack for box in boxes for x, slack in box}:
        n_passed = sum(any(abs(guess - x) <= slack + 1e-9 for x, slack in box) for box in boxes)
        assert 1 <= n_passed <= len(boxes) / 10


def test_a_quiz_with_no_choice_of_rows_gives_its_figure(capsys):
    Path("t.csv").write_text("a,b,y\n" + "p,p,u\nq,q,v\n" * 2)
    assert main(["worksheet", "--table", "t.csv", "--target", "y", "-o", "a.xml"]) == 0
    assert "One number passes 3 of the 4 boxes" in capsys.readouterr().out
