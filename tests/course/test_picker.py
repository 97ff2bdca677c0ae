"""Lesson 18's file picker and its made-up gradebook."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlwt
from matplotlib.image import imread

from cartlib import CARTClassifier, cross_validate_pruning, read_table, to_rules
from cartlib.course.datasets import COURSE
from cartlib.course.widgets.lesson18 import leak_slider
from cartlib.course.widgets.picker import SIZE, TablePicker
from cartlib.pictures.paint_matplotlib import png_bytes
from cartlib.pictures.paint_svg import to_svg
from cartlib.pictures.shapes import Text
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.language import speaking
from cartlib.widgets.panel import SAVED_DPI

GRADEBOOK = COURSE / "data" / "gradebook.csv"
HONEST = ["homework", "absences", "study_hours", "test_mark"]
MARKS = "mark,hours,result\n80,6,pass\n70,5,pass\nabs,1,fail\n30,2,fail\n40,3,fail\n"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def picker():
    return TablePicker(COURSE / "data" / "loan.csv")


def upload(picker, name, text):
    picker.receive(name, len(text), text.encode())


def first_split(picker):
    return picker.tree.columns[picker.tree.root.rule.feature].name


def test_unticking_a_column_clears_the_picture_and_changes_the_tree(picker):
    assert first_split(picker) == "owns_house"
    picker.lines["owns_house"].tick.value = False
    assert picker.screen.value == "" and picker.save_button.disabled
    picker.grow_button.click()
    assert first_split(picker) == "has_job" and "has_job" in picker.screen.value


@pytest.mark.slow
def test_choosing_another_file_and_target(picker):
    picker.file.label = "cart_re.csv"
    picker.target.value = "体重（kg）"
    picker.grow_button.click()
    assert (picker.tree.target, picker.tree.classes) == ("体重（kg）", None)


def test_an_upload_is_read_as_text_and_replaces_no_file(picker):
    Path("mine.csv").write_text("my work")
    upload(picker, "mine.csv", "<u>t\nid,<i>size</i>,kind\n1,5,R&D\n2,9,<b>\n")
    assert [line.tick.value for line in picker.lines.values()] == [False, True, True]
    assert "&lt;i&gt;size" in picker.lines["<i>size</i>"].words.value
    assert "&lt;u&gt;t" in picker.notes.value
    picker.grow_button.click()
    assert first_split(picker) == "<i>size</i>" and "<i>" not in picker.screen.value
    assert Path("mine.csv").read_text() == "my work"


def test_a_bad_file_says_why_and_can_be_corrected_and_read_again():
    Path("mine.csv").write_text("a,b\n1,x\n2,y\n")
    picker = TablePicker("mine.csv")
    Path("mine.csv").write_text("a,b\n1,x\n2,<y>\n3,x,<y>\n")
    picker.reload_button.click()
    assert "Row 4 has &#x27;&lt;y&gt;" in picker.widget.status.value
    assert picker.grow_button.disabled and picker.screen.value == picker.notes.value == ""
    Path("mine.csv").write_text("a,b\n1,x\n2,y\n3,x\n")
    picker.reload_button.click()
    picker.grow_button.click()
    assert picker.tree.get_n_leaves() == 3


def test_a_word_among_marks_blocks_nothing_and_has_ways_out():
    Path("marks.csv").write_text(MARKS)
    picker = TablePicker("marks.csv")
    line = picker.lines["mark"]
    assert first_split(picker) == "hours" and "abs" in line.words.value and not line.tick.value
    picker.target.value = "mark"
    picker.grow_button.click()
    assert "how to read it" in picker.widget.status.value and picker.tree is None
    line.answer.value = "categories"
    assert "5 categories" in line.words.value
    picker.target.value, line.answer.value = "result", "missing"
    assert "numbers from 30 to 80; 1 missing" in line.words.value
    picker.grow_button.click()
    assert [column.name for column in picker.tree.columns] == ["mark", "hours"]


def test_a_doubtful_encoding_is_offered_with_the_cell_that_it_gives():
    Path("mine.csv").write_bytes("price,ok\n£300,yes\n£20,no\n".encode("cp1252"))
    picker = TablePicker("mine.csv")
    assert "Choose under" in picker.widget.status.value and picker.grow_button.disabled
    picker.encoding.label = "'£300' in cp1252"
    assert list(picker.table["price"]) == [300, 20]
    picker.file.label = "cart_re.csv"
    assert "身高（m）" in picker.lines


def test_the_picker_keeps_speaking_chinese():
    with speaking("zh"):
        picker = TablePicker(COURSE / "data" / "cart_re.csv")
    upload(picker, "表.csv", "分数,结果\n80,过\n70,过\n缺考,否\n")
    line = picker.lines["分数"]
    shown = [line.words.value, *dict(line.answer.options), picker.notes.value]
    text = re.sub(r"<.*?>|&#x27;", "", " ".join([*shown, picker.widget.status.value]))
    assert "缺考" in text and not re.search("[a-z]", text)


def test_the_decimal_mark_and_the_header_can_be_set_on_the_page(picker):
    upload(picker, "t.data", "1,234;a\n2,500;b\n")
    assert "looks like data" in picker.widget.status.value
    picker.header.value = False
    picker.lines["column A"].answer.value = ","
    assert list(picker.table["column A"]) == [1.234, 2.5]


@pytest.mark.slow
def test_the_saved_png_is_the_picture_on_the_screen_and_replaces_none(picker):
    for node, name in (0, "loan-tree.png"), (1, "loan-tree-2.png"):
        picker.node.value = node
        picker.save_button.click()
        picture = tree_picture(picker.tree, size=SIZE, node=node)
        assert picker.screen.value == to_svg(picture)
        assert Path(name).read_bytes() == png_bytes(picture, SAVED_DPI)
        assert picker.widget.status.value.startswith(f"Saved {name}")


@pytest.mark.slow
def test_the_picker_takes_the_steps_of_the_lesson():
    table = read_table(GRADEBOOK)
    X, y = table[HONEST], table["result"]
    alpha = cross_validate_pruning(CARTClassifier(ccp_cost="error"), X, y).alpha_1se
    model = CARTClassifier(ccp_cost="error", ccp_alpha=alpha).fit(X, y)
    picker = TablePicker(GRADEBOOK, target="result", ignore=["retake_booked"])
    assert to_rules(picker.tree) == to_rules(model)


@pytest.mark.slow
def test_the_leak_slider_shows_what_the_lesson_says():
    scores, new = {}, read_table(GRADEBOOK.with_stem("gradebook_next_year"))
    for label, picture in leak_slider(read_table(GRADEBOOK), new, HONEST).frames():
        bars = [s for s in picture.shapes if isinstance(s, Text) and s.bold and s.x > 400]
        scores[label] = [float(s.text) for s in bars if s.text[0].isdigit()]
    for leak in "retake_booked", "no":
        assert scores[leak][1] > 98 and scores[leak][2] < 60
    _, promised, kept = scores["(nothing)"]
    assert kept == max(next_year for _, _, next_year in scores.values())
    assert abs(promised - kept) < 10


@pytest.mark.parametrize("name", ["gradebook", "gradebook_next_year"])
def test_the_chinese_gradebook_is_the_english_one_renamed(name):
    english, chinese = (read_table(GRADEBOOK.with_stem(name + end)) for end in ("", "_zh"))
    assert not re.search("[a-z]", "".join(chinese.columns))
    for a, b in zip(english, chinese, strict=True):  # Sorted alike, so ties fall alike.
        assert english[a].rank().equals(chinese[b].rank())
    numbers = (table.select_dtypes("number").to_numpy() for table in (english, chinese))
    np.testing.assert_array_equal(*numbers)


def test_a_lone_x_that_counts_up_stays_ticked(picker):
    upload(picker, "t.csv", "x,y\n" + "".join(f"{x},{x * x}\n" for x in range(30)))
    assert picker.lines["x"].tick.value


def write_workbook(path):
    with pd.ExcelWriter(path) as workbook:
        pd.read_csv(COURSE / "data" / "penguins.csv").to_excel(workbook, sheet_name="birds")
        stripes = pd.DataFrame({"x": np.arange(19) / 2, "y": 1.5 ** np.arange(19)})
        stripes.to_excel(workbook, sheet_name="stripes", index=False)


@pytest.mark.browser
def test_the_picker_by_mouse_in_jupyterlab():
    from jupyter_driver import choose, click, open_lab
    from playwright.sync_api import expect

    cell = "from cartlib.course.widgets.picker import *\nTablePicker('../data/loan.csv')"
    with open_lab() as lab, lab.run(lab.write("picker.ipynb", [cell])) as page:
        picker = page.locator(".cartlib-picker")

        def shows(text):
            expect(picker).to_contain_text(text, timeout=60_000)

        def press(name):
            button = picker.get_by_role("button", name=name)
            expect(button).to_be_enabled(timeout=120_000)
            click(button)

        def send(name, text=None):
            if text:
                Path(name).write_text(text, encoding="utf-8")
            with page.expect_file_chooser() as chooser:
                press("Upload")
            chooser.value.set_files(name)

        send("huge.csv", "x" * 21_000_000)
        shows("huge.csv is 21.0 MB, and the limit is 20 MB")
        send("large.csv", "text,y\n" + f"{'x' * 9_990},a\n" * 1_990)  # Twice a message's limit.
        shows("Read 1,990 rows.")

        send("成绩.csv", MARKS)
        shows("but also 'abs' in row 4")
        choose(picker.locator("select", has_text="as missing"), "read such cells as missing")
        shows("numbers from 30 to 80; 1 missing")
        send("成绩.csv", MARKS.replace("abs", "99"))
        shows("numbers from 30 to 99")
        click(picker.locator(".widget-hbox .widget-hbox input[type=checkbox]").first)
        press("Grow the tree")
        shows("hours ≤ 4?")

        Path("pounds.csv").write_bytes("price,ok\n£300,yes\n£20,no\n".encode("cp1252"))
        send("pounds.csv")
        shows("Cannot be sure")
        choose(picker.get_by_label("encoding"), "'£300' in cp1252")
        shows("numbers from 20 to 300")

        old = xlwt.Workbook()
        sheet = old.add_sheet("成绩")
        for n, row in enumerate([("分数", "结果"), (80, "过"), (35, "否")]):
            for i, value in enumerate(row):
                sheet.write(n, i, value)
        old.save("old.xls")
        send("old.xls")
        shows("numbers from 35 to 80")

        write_workbook("book.xlsx")
        send("book.xlsx")
        shows("Read 344 rows.")
        choose(picker.get_by_label("sheet"), "stripes")
        shows("Read 19 rows.")
        press("Grow the tree")
        shows("Grew 19 leaves")
        picker.locator("svg").wait_for()
        stub = re.search(
            r"node (\d+)", "|".join(picker.locator("svg text").all_text_contents())
        )
        choose(picker.get_by_label("show", exact=True), stub[0])
        expect(picker.locator('svg [data-link="node-0"]')).to_have_count(0, timeout=120_000)
        press("Save PNG")
        shows("Saved book-tree.png in ")
        height, width, _ = imread(lab.course / "notebooks" / "book-tree.png").shape
        assert width / height == pytest.approx(16 / 9, abs=0.01)
