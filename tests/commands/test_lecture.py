"""A lecture is read back with python-pptx."""

from itertools import combinations
from pathlib import Path
from zipfile import ZipFile

import pytest
from pptx import Presentation
from pptx.util import Pt

from cartlib.commands.cli import main
from cartlib.commands.worksheet import PROBLEMS, slides
from cartlib.course.datasets import COURSE
from cartlib.working.page import Formula

pytestmark = pytest.mark.slow


def table(name, target):
    return ["--table", str(COURSE / "data" / f"{name}.csv"), "--target", target]


@pytest.fixture(autouse=True)
def without_pandoc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")


def lecture(*flags):
    assert main(["worksheet", *flags, "--seed", "1", "-o", "a.pptx"]) == 0
    return list(Presentation("a.pptx").slides)


def rows_of(slide):
    (shape,) = (each for each in slide.shapes if each.has_table)
    return [list(row.cells) for row in shape.table.rows]


def test_a_node_is_asked_with_its_rows_and_then_answered():
    flags = "--criterion", "entropy", "--multiway", "--title", "Week 3"
    pages = lecture(*table("weather", "play"), *flags)
    assert [page.shapes.title.text for page in pages] == [
        "Week 3", "Grow a tree",
        "5 no, 9 yes: which split is best?", "outlook is best: information gain 0.247",
        "outlook is rain: which split is best?", "wind is best: information gain 0.971",
        "outlook is sunny: which split is best?", "humidity is best: information gain 0.971",
        "The tree has 5 leaves",
    ]  # fmt: skip
    colours = {(row[-1].text, str(row[-1].fill.fore_color.rgb)) for row in rows_of(pages[2])}
    assert len(rows_of(pages[2])) == 15 and len(colours) == len({c for _, c in colours}) == 3
    fills = {r[0].text: f"#{r[0].fill.fore_color.rgb}".lower() for r in rows_of(pages[3])}
    assert [name for name in fills if fills[name] == slides.WINNER] == ["outlook"]
    assert [row[0].text for row in rows_of(pages[4])] == ["row", "4", "5", "6", "10", "14"]
    (alt,) = pages[4].element.xpath(".//p:pic//@descr")
    assert "Outlined: " in alt and "outlook?" not in alt.partition("Outlined: ")[2]


@pytest.mark.parametrize(
    "flags",
    [
        ["--problems", *PROBLEMS],
        table("credit", "Status"),
        table("penguins", "body_mass_g"),
        [*table("weather", "play"), "--criterion", "gain_ratio", "--multiway"],
        pytest.param(
            [*table("watermelon", "好瓜"), "--multiway", "--language", "zh"],
            marks=pytest.mark.chinese_font,
        ),
    ],
)
def test_nothing_overlaps_leaves_the_slide_or_is_small(flags):
    for page in lecture(*flags):
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in page.shapes]
        assert len(boxes) > 1 and all(b[2] <= Pt(960) and b[3] <= Pt(540) for b in boxes)
        for a, b in combinations(boxes, 2):
            assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1])
        assert min(map(int, page.element.xpath(".//@sz[. > 0]")), default=1400) >= 1400


def test_columns_are_measured_in_the_typeface_that_the_file_names():
    """Where a typeface is missing a wider one stands in, and words break in their cells."""
    lecture(*table("weather", "play"), "--max-depth", "1")
    with ZipFile("a.pptx") as file:
        assert file.read("ppt/theme/theme1.xml").count(b'<a:latin typeface="Arial"/>') == 2
    arial_bold = {"temperature": 578.0, "asymptomatic": 672.5, "RestECG 10/12": 711.5}
    assert {x: slides.span(x, 100) for x in arial_bold} == pytest.approx(arial_bold, abs=0.5)


@pytest.mark.chinese_font
def test_a_wide_answer_keeps_its_scores():
    melons = Path(__file__).parents[1] / "working" / "watermelon_missing.csv"
    flags = "--target", "好瓜", "--criterion", "gain_ratio", "--multiway", "--max-depth", "1"
    _, *rows = rows_of(lecture("--table", str(melons), *flags)[3])
    assert [row[-2].text for row in rows if row[-1].text == "best"] == ["0.229"]
    assert len(rows) == 6


def test_the_lecture_works_the_chosen_problems_in_their_order():
    titles = [page.shapes.title.text for page in lecture("--problems", "pruning", "oob")]
    assert titles[1:3] == ["1. A pruning sequence", "Round 1: which is the weakest link?"]
    assert titles[-7] == "2. An out-of-bag error" and "out-of-bag error = 0." in titles[-1]


def test_a_formula_breaks_only_between_terms():
    formula = Formula("entropy = −5/14 log₂(5/14) − 9/14 log₂(9/14) = 0.940")
    lines = [line.replace("\xa0", " ") for line in slides.lines_of(formula, 240, 20)]
    assert lines == ["entropy", "= −5/14 log₂(5/14)", "− 9/14 log₂(9/14)", "= 0.940"]


def test_a_name_keeps_its_leading_dash():
    Path("t.csv").write_text("- size,y\n" + "- big,p\nsmall,q\n" * 2)
    pages = lecture("--table", "t.csv", "--target", "y")
    assert pages[3].shapes.title.text.startswith("- size = - big is best")


def test_what_cannot_be_a_lecture_is_refused(capsys):
    flags = ["worksheet", *table("penguins", "species"), "-o", "a.pptx"]
    assert main([*flags, "--rows", "30"]) == main([*flags, "--students", "2"]) == 1
    said = capsys.readouterr().err
    assert "fewer rows with --rows" in said and "leave out --students" in said
    assert not Path("a.pptx").exists()
