"""read_table: a file as people save it reads as the clean one, or the message says why not."""

import datetime
import re
import unicodedata
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font
from pandas.testing import assert_frame_equal

from cartlib import read_table
from cartlib.course.datasets import COURSE
from cartlib.spreadsheet import sheets
from cartlib.spreadsheet.decoding import ask_for_encoding

DATA = COURSE / "data"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


@pytest.fixture
def read_book(tmp_path):
    def read_book(workbook, **options):
        workbook.save(tmp_path / "book.XLSX")
        return read_table(tmp_path / "book.XLSX", **options)

    return read_book


def book(**rows_by_sheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def values(table):
    return {name: [None if pd.isna(x) else x for x in table[name]] for name in table}


def column(*cells, separator=";"):
    return f"x{separator}y\n" + "".join(f"{cell}{separator}a\n" for cell in cells)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


RESAVINGS = {
    "as it is": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "tabs and decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "full-width commas": lambda text: text.replace(",", "，"),
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "Unicode text": lambda text: text.replace(",", "\t").encode("utf-16"),
    "GBK": lambda text: text.encode("gbk"),
    "points possible": lambda text: text.replace("\n", "\n Points Possible,9,(read only)\n", 1),
    "row of dashes": lambda text: text.replace("\n", "\n-,,-,\n", 1),
    "subtotal": lambda text: "\nSubtotal,1,2\n".join(text.rstrip().rsplit("\n", 1)),
    "title": lambda text: "My table\n\n" + text,
    "padded title": lambda text: "My table,,,\n,,,\n" + text,
    "title with a comma": lambda text: "Survey, spring\n" + text.replace(",", ";"),
    "export details": lambda text: "Exported:,2024-03-01\nBy:,the office\n\n" + text,
    "group names": lambda text: "who,,what,\n" + text,
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "code fence": lambda text: f"```csv\n{text}```\n",
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n  \n", 2) + ",,,\n",
    "empty columns": each_line(lambda line: "," + line.replace(",", ",,", 1)),
    "comma ending each line": each_line(lambda line: line + ","),
    "comma ending each row": lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
    "padding": lambda text: text.replace(",", " ,\xa0 "),
    "quotes": each_line(lambda line: '"' + line.replace(",", '" , "') + '"'),
    "question marks": lambda text: text.replace("NA", "?"),
    "empty cells": lambda text: text.replace("NA", ""),
    "footnotes": lambda text: text + "\nSource: our survey\n* provisional,,,\n",
    "total": lambda text: text + "Total,12,30\n",
    "statistics": lambda text: text + "Class average,1.5\nMin,1\nMax,2\nTotal (all),9\n",
    "Chinese statistics": lambda text: text + "平均分,1.5\n最高分,2\n",
    "repeated header": lambda text: text + text.splitlines()[0],
}


@pytest.mark.slow
@pytest.mark.parametrize("how", RESAVINGS)
@pytest.mark.parametrize("name", ["loan.csv", "penguins.csv", "cart_re.csv", "cart_data.xlsx"])
def test_a_resaved_table_reads_as_the_clean_one(read, name, how):
    clean = (pd.read_excel if name.endswith("xlsx") else pd.read_csv)(DATA / name)
    text = clean.to_csv(index=False, na_rep="NA", lineterminator="\n")
    assert values(read(RESAVINGS[how](text))) == values(clean)


def test_the_types_are_those_that_pandas_gives():
    assert_frame_equal(read_table(DATA / "cart_re.csv"), pd.read_csv(DATA / "cart_re.csv"))
    workbook = DATA / "cart_data.xlsx"
    assert_frame_equal(read_table(str(workbook)), pd.read_excel(workbook))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t;r\n1,5;2,5\n3;4,25\n", {"t": [1.5, 3], "r": [2.5, 4.25]}),
        ("t, s;r, m\n1,5;2,5\n3,5;4,5\n", {"t, s": [1.5, 3.5], "r, m": [2.5, 4.5]}),
        ("t;r\n1.234;2,5\n7;4\n", {"t": [1234, 7], "r": [2.5, 4]}),
        ('t,r\n"1,234",2.5\n7,4\n', {"t": [1234, 7], "r": [2.5, 4]}),
        ("t,r\n1.234,2\n7,4\n", {"t": [1.234, 7], "r": [2, 4]}),
        (",a,b\n0,x,5\n1,y,6\n", {"column A": [0, 1], "a": ["x", "y"], "b": [5, 6]}),
        ("to,2019,2020\nx,5,6\ny,7,8\n", {"to": ["x", "y"], "2019": [5, 7], "2020": [6, 8]}),
        ('a,b\n"one,\ntwo",1\nthree,2\n', {"a": ["one, two", "three"], "b": [1, 2]}),
        ("a,b,c\nx,,1\ny,NA,2\n", {"a": ["x", "y"], "c": [1, 2]}),
        ("a,b\nx,1\ny,2\nx,\n", {"a": ["x", "y", "x"], "b": [1, 2, None]}),
    ],
)
def test_small_files(read, text, expected):
    assert values(read(text)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["None", "Some", "?", "NA", "", "N/A"], ["None", "Some", None, None, None, None]),
        (["+", "-", "Na", "A-", "A"], ["+", "-", "Na", "A-", "A"]),
        (["1", "-", "2", "#N/A"], [1, None, 2, None]),
        (["1.234,5", "−2", "1 000", "１２", "1,5E-3"], [1234.5, -2, 1000, 12, 0.0015]),
        (["1,234.5", ".5", "+3", "1'000", "7."], [1234.5, 0.5, 3, 1000, 7]),
        (["1,23,456", "12,34,567.5", "900"], [123456, 1234567.5, 900]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["1.5 kg", "2kg"], [1.5, 2]),
        (["20 kg", "30kg"], [20, 30]),
        (["125K", "100K", "70K", "100K"], [125, 100, 70, 100]),
        ([f"{n}hp" for n in range(90, 98)], list(range(90, 98))),
        (["VW HB Linea", "VW HB LINEA", "VW HB Linea"], ["VW HB Linea"] * 3),
        (["iPhone", "iphone", "iPhone"], ["iPhone"] * 3),
        (["85分", "90分"], [85, 90]),
        (["M", "F", "m", "M", "N/a"], ["M", "F", "M", "M", None]),
        (["1st", "2nd", "3rd", "2D"], ["1st", "2nd", "3rd", "2D"]),
        (["18-25", "26-40", "41+"], ["18-25", "26-40", "41+"]),
        (["low", "high", "low", "mid", "0"], ["low", "high", "low", "mid", "0"]),
        (["Yes", "yes", "yes", "ＹＥＳ", "yes."], ["yes"] * 5),
        (["north east", "North-East", "north east"], ["north east"] * 3),
        (["café", unicodedata.normalize("NFD", "café")], ["café", "café"]),
        (["01/02/2024", "3.4.2024"], ["01/02/2024", "3.4.2024"]),
    ],
)
def test_what_cells_mean(read, cells, expected):
    assert values(read(column(*cells)))["x"] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (column(1, 2, "tall", 4), "Column 'x' holds numbers, but also 'tall' in row 4"),
        ("Title\n\n" + column(1, "", "None", 3), "'None' in row 6"),
        (column(1, 2, 3, *["unknown"] * 9), "'unknown' in row 5"),
        (column(1, 2, "#DIV/0!"), "'#DIV/0!' in row 4"),
        (column("pass", "fail", "#REF!"), "a formula's error, '#REF!' in row 4"),
        ("doors,seats\n2,2\n4,4\n5more,more\n", "Check ['seats'] too."),
        (column("about 3", 1, 2), "'about 3' in row 2. Correct"),
        (column(1, 2, "inf"), "'inf' in row 4"),
        (column(1, 2, "1.2.3"), "'1.2.3' in row 4"),
        (column(1, 2, "--3"), "'--3' in row 4"),
        (column("1.5 kg", "2 kg", "500 g"), "numbers in 'kg', but also '500 g' in row 4"),
        (column("0.1", "0.2", "30%"), "'30%' in row 4"),
        (column("1.5", "2,5"), "both decimal marks: '1.5' in row 2, '2,5' in row 3"),
        (column("1,234", 5), "'1,234' in row 2, which could be 1234 or 1.234"),
        (column("1.234", 5), "'1.234' in row 2, which could be 1.234 or 1234"),
        ('t,picks\n1.234,"1,2"\n5,3\n', "'1.234' in row 2, which could be"),
        (column("AA", "Aa", "AA"), "both 'AA' in row 2 and 'Aa' in row 3"),
        (column("rryy", "RrYy"), "both 'rryy' in row 2 and 'RrYy' in row 3"),
        ("a,b\nx,1\ny,1,5\nz,3\n", "Row 3 has '5' past the last column"),
        ("a,b,\nx,1,\ny,1,5,\nz,3,\n", "Row 3 has '5' past the last column"),
        ("a,b\nAnn,no\nLee, Bo,no\nCy,yes\n", "Row 3 has 'no' past the last column"),
        ("a,b,c\nx,1,2\ny,1\nz,3,4\n", "Row 3 ends after 2 of the 3 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Row 2 seems to have a stray quote"),
        ("a,b,a,b\n1,2,3,4\n", "Each column name comes again"),
        ("1.5,x\n2.5,y\n", "Row 1 should hold the column names, but '1.5' looks like data"),
        ("old,no\nold,yes\nyoung,no\n", "'old' looks like data"),
        ("name,,score\nAnn,Rome,3\nBo,Oslo,4\nCy,Bern,5\n", "a name for every column"),
        ("a,b\nm,kg\n1,2\n3,4\n5,6\n", "'m' in row 2, which may be more column names"),
        ("a,b\nage,job\n" + "old,no\nyoung,yes\n" * 5, "'age' under 'a'"),
        ("a\n1\n", "only one column"),
        (column(1, 2, "1e999"), "'1e999' in row 4, which is too large for a number"),
        ("x,y\n1,2,5\n2,3,5\n", "Row 2 should hold the column names"),
        (
            "a,b\n1,x\n2,y\n3,x\n\nc,d\n4,z\n",
            "or the start of a second table",
        ),
        ("a,b,c\n1,2,3\n\nd,e\n4,5\n", "a second table start after the break at row 4"),
        ("a,b,,a,b\n1,2,,3,4\n", "a second table start after the break at 'a'"),
        (column(*range(100, 200, 3), "abs", "late"), "'abs' in row 36"),
        ("a,b\n", "no rows below the column names"),
        ("", "The file is empty"),
    ],
)
def test_what_is_ambiguous_is_named(read, text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(text)


def test_options_settle_what_is_ambiguous(read):
    assert values(read(column("1,234", 5), decimal=","))["x"] == [1.234, 5]
    assert values(read(column("1,234", 5), decimal="."))["x"] == [1234, 5]
    assert values(read(column("AA", "Aa"), categories=["X"]))["x"] == ["AA", "Aa"]
    assert values(read(column("01", 2, "more"), categories="x"))["x"] == ["01", "2", "more"]
    assert values(read(column("grün").encode("cp850"), encoding="cp850"))["x"] == ["grün"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "utf-8"}, "encoding is utf-8.*'臂长（m）' in gbk"),
        ({"encoding": "gkb"}, "encoding is gkb"),
        ({"decimal": ";"}, "decimal must be"),
        ({"decimal": ","}, "'0.5' in row 2, but the decimal mark is ','"),
        ({"categories": ["z"]}, "There is no column 'z'"),
        ({"header": 0}, "header must be True or False"),
        ({"sheet": "one"}, "has no sheets"),
    ],
)
def test_a_wrong_option_is_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read((DATA / "cart_re.csv").read_text(encoding="utf-8").encode("gbk"), **options)


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [("gbk", ["是", "否"]), ("cp1252", ["£a", "b£300"]), ("shift_jis", ["はい", "いいえ"])],
)
@pytest.mark.parametrize("times", [1, 100])
def test_an_encoding_is_right_or_asked_for(read, encoding, cells, times):
    raw = column(*cells * times).encode(encoding)
    try:
        table = read(raw)
    except ValueError as error:
        assert "encoding='" in str(error)
        assert encoding == "shift_jis" or f"{cells[0]!r} in {encoding}" in str(error)
        table = read(raw, encoding=encoding)
    assert list(table["x"]) == cells * times


def test_an_encoding_with_two_names_is_offered_once():
    doubt = ask_for_encoding("£300".encode("cp1252"), "Windows-1252")
    assert list(doubt.answers.values()).count("'£300' in cp1252") == 1
    assert "Windows-1252" not in doubt.answers


def test_hidden_rows_and_columns_are_left_out_with_a_note(read_book):
    workbook = book(one=[list("abcd"), [1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]])
    workbook["one"].row_dimensions[3].hidden = True
    workbook["one"].column_dimensions.group("B", "C", hidden=True)
    table = read_book(workbook)
    assert values(table) == {"a": [1, 9], "d": [4, 12]}
    assert table.attrs["notes"] == ["Left out the hidden rows and columns: 3, B, C."]


def test_an_accent_far_down_a_long_file(read):
    assert read(column(*["a plain word"] * 20_000, "thé"))["x"].iloc[-1] == "thé"


def test_notes_tell_of_each_thing_skipped_or_tidied(read):
    rows = "Biscoe;1,5;;1/2/24\n" * 3 + "biscoe;2;;\nBisco;3;;\nTotal;9,5\nSource: us\n"
    assert read("Birds\nisland;mass;ring;seen\n" + rows).attrs["notes"] == [
        "Skipped 'Birds', above the names in row 2.",
        "Skipped row 9 as a summary or a footnote: 'Source: us'.",
        "Skipped row 8 as a summary or a footnote: 'Total'.",
        "In 'island', read 'biscoe' in row 6 as 'Biscoe'.",
        "Check these categories of 'island': 'Bisco' in row 7.",
        "Read the dates or times in 'seen' as text.",
        "Read the comma in numbers such as 1,5 as a decimal mark.",
        "Left out 'ring': it has no values.",
    ]
    assert read_table(DATA / "loan.csv").attrs["notes"] == []


MARKS = "Ann,50,7\nBo,61,8\nCy,70,6\nDee,44,9\n"


@pytest.mark.parametrize(
    ("rows", "asked"),
    [
        (MARKS + ",225,30\n", ["row 6"]),
        (MARKS + ",56.25,7.5\n", ["row 6"]),
        (MARKS + "Summe,225,30\n", ["row 6"]),
        (MARKS + "Max,52,7\n", ["row 6"]),
        ((MARKS + "Total,225,30\n") * 2 + MARKS, ["row 6", "row 11"]),
        (MARKS + "Eve,,\nFay,80,\n", []),
        ("good,1,2\naverage,3,4\npoor,5,6\naverage,7,8\n", []),
        ("good,5,1\npoor,2,0\naverage,4,1\n", ["row 4"]),
        ("good,5,1\npoor,3,0\n" * 2 + "average,4,1\n", ["row 6"]),
    ],
)
def test_a_row_that_may_be_a_summary_is_kept_and_asked_about(read, rows, asked):
    table = read("name,test,quiz\n" + rows)
    assert len(table) == rows.count("\n")
    assert [note.split(" a summary")[0] for note in table.attrs["notes"]] == [
        f"Is {row}" for row in asked
    ]


@pytest.mark.parametrize(
    ("cells", "asked"),
    [
        (["Yes", "No"] * 3 + ["Y"], ["'Y' in row 8"]),
        (["Biscoe"] * 5 + ["Bisco"] * 2, ["'Bisco' in row 7"]),
        (["male", "female", "-"], ["'-' in row 4"]),
        (["A", "B", "AB", "A+"], []),
        (["Room 12"] * 9 + ["Room 13"] * 3, []),
    ],
)
def test_a_doubtful_category_is_kept_and_asked_about(read, cells, asked):
    table = read(column(*cells))
    assert list(table["x"]) == cells
    assert table.attrs["notes"] == [
        f"Check these categories of 'x': {words}." for words in asked
    ]


@pytest.mark.parametrize(
    "rows",
    ["A,5,1\nB,2,0\nA,3,0\nAverage,3.3,0.33\n", "Ann,5,1\nBo,2,0\nCy,3,0\nAverage,3,0\n"],
)
def test_a_true_average_is_skipped(read, rows):
    assert list(read("who,x,y\n" + rows)["x"]) == [5, 2, 3]


def test_na_is_missing_with_a_note_unless_it_is_asked_for_as_text(read):
    table = read(column("NA", "ZA", "BW", "?"))
    assert values(table)["x"] == [None, "ZA", "BW", None]
    assert table.attrs["notes"] == ["Read '?', 'NA' as missing in 'x'."]
    assert values(read(column("NA", "ZA", "?"), categories=["x"]))["x"] == ["NA", "ZA", None]
    assert values(read(column("NA", "NA"), categories=["x"]))["x"] == ["NA", "NA"]


@pytest.mark.parametrize(
    ("text", "place"),
    [("a,b\nx,p\ny,q\n\nc,d\nz,r\n", "row 5"), ("a,b,,c,d\n1,2,,3,4\n5,6,,,\n", "'c'")],
)
def test_a_second_table_is_asked_about(read, text, place):
    assert f"a second table start after the break at {place}?" in read(text).attrs["notes"][0]


@pytest.mark.parametrize(
    ("name", "odd"),
    [("Ticket", ["A/5 21171", "PC 17599"]), ("student id", ["113b"]), ("Name", ["#REF!"])],
)
def test_a_column_that_would_be_left_out_blocks_nothing(read, name, odd):
    cells = [f"n{k}" if name == "Name" else str(113803 + 7 * k) for k in range(12)] + odd
    table = read(column(*cells).replace("x", name, 1))
    assert list(table[name]) == cells
    assert table.attrs["notes"] == [f"Read {name!r} as text: it only names rows."]


def test_no_header(read):
    table = read("39, ?, <=50K\n50, Self-emp, >50K\n39, ?, <=50K\n\n", header=False)
    assert values(table) == {
        "column A": [39, 50, 39],
        "column B": [None, "Self-emp", None],
        "column C": ["<=50K", ">50K", "<=50K"],
    }


@pytest.mark.parametrize(
    "text",
    [
        '"x" "who"\n"1" 1.5 "Lee, Ann"\n"2" NA "Wu, Bo"\n',
        '"x","who"\n"1",1.5,"Lee, Ann"\n"2",NA,"Wu, Bo"\n',
        '"x" "who"\n"1" 1,5 "Lee, Ann"\n"2" NA "Wu, Bo"\n',
        "x\twho\n1\t1.5\tLee, Ann\n2\tNA\tWu, Bo\n",
    ],
)
def test_the_header_of_r_is_one_name_short(read, text):
    expected = {"row id": [1, 2], "x": [1.5, None], "who": ["Lee, Ann", "Wu, Bo"]}
    assert values(read(text)) == expected


def test_columns_lined_up_with_spaces(read):
    table = read("   x   y\n 1.5   a \n10.0  bb\n")
    assert values(table) == {"x": [1.5, 10], "y": ["a", "bb"]}
    assert table.attrs["notes"] == ["Split the rows at spaces."]


def test_lined_up_numbers_may_have_a_tab_before_a_name(read):
    table = read('18.0   8   307.0\t"big car"\n25.0   4   ?\t"small car"\n', header=False)
    assert table.shape == (2, 4) and list(table["column D"]) == ["big car", "small car"]


def test_a_formula_gives_the_digits_that_the_spreadsheet_shows(read_book):
    workbook = book(one=[["a", "b"], [1.1 * 1.1 - 1, "x"], [0.7 + 0.1, "y"], [0.8, "z"]])
    assert list(read_book(workbook)["a"]) == [0.21, 0.8, 0.8]


def test_a_workbook_as_a_teacher_lays_it_out(read_book):
    rows = [
        [None, "Marks"],
        [],
        [None, "class", "mark", "passed", "sat", "club"],
        [None, "A", 1.234, True, datetime.datetime(2024, 3, 1), "None"],
        [None, None, " 2,5", False, datetime.datetime(2024, 3, 2), "#N/A"],
        [None, "B", 3, True, None, "chess"],
    ]
    workbook = book(notes=[["Read me"]], marks=rows)
    workbook["marks"].merge_cells("B1:F1")
    workbook["marks"].merge_cells("B4:B5")
    workbook["marks"]["XFD1048576"].font = Font(bold=True)
    table = read_book(workbook)
    assert values(table) == {
        "class": ["A", "A", "B"],
        "mark": [1.234, 2.5, 3],
        "passed": ["TRUE", "FALSE", "TRUE"],
        "sat": ["2024-03-01", "2024-03-02", None],
        "club": ["None", None, "chess"],
    }
    assert "Read 'marks', the fullest sheet" in table.attrs["notes"][0]


def test_choosing_a_sheet(read_book):
    workbook = book(big=[["a", "b"], [1, 2], [3, 4]], small=[["c", "d"], [5, 6]])
    assert list(read_book(workbook, sheet="small")) == ["c", "d"]
    with pytest.raises(ValueError, match=r"The sheets are \['big', 'small'\]"):
        read_book(workbook, sheet="other")
    workbook["big"].sheet_state, workbook.active = "hidden", 1
    assert list(read_book(workbook)) == ["c", "d"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("page.xls", b"<html><table>", "a workbook only in name"),
        ("iris.arff", b"@relation iris", "not a CSV, TSV or Excel file"),
        ("text.xlsx", b"a,b\n1,2\n", "a workbook only in name"),
        ("cut.xlsx", (DATA / "cart_data.xlsx").read_bytes()[:900], "damaged"),
        ("book.csv", (DATA / "cart_data.xlsx").read_bytes(), "name it .xlsx"),
    ],
    ids=["xls", "arff", "text", "cut short", "renamed"],
)
def test_other_kinds_of_file(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / name)


def test_a_large_file_is_refused_before_it_is_read(tmp_path, monkeypatch):
    def never(*_, **__):
        pytest.fail("The file was read.")

    monkeypatch.setattr(sheets, "decode", never)
    monkeypatch.setattr(sheets.openpyxl, "load_workbook", never)
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(21_000_000)
    with pytest.raises(ValueError, match="big.csv is 21.0 MB, and the limit is 20 MB"):
        read_table(tmp_path / "big.csv")
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(21_000_000))
    with pytest.raises(ValueError, match="Unpacked, big.xlsx is 21.0 MB"):
        read_table(tmp_path / "big.xlsx")


def test_too_many_cells_or_columns(read, read_book, monkeypatch):
    with pytest.raises(ValueError, match="1,000 columns"):
        read("a," * 1001 + "\n" + "1," * 1001)
    monkeypatch.setattr(sheets, "MOST_CELLS", 10)
    assert len(read(column(1, 2, 3, 4))) == 4
    with pytest.raises(ValueError, match="limit of 10 cells"):
        read(column(1, 2, 3, 4, 5))
    with pytest.raises(ValueError, match="limit of 10 cells"):
        read_book(book(one=[["a", "b"]] + [[1, 2]] * 5))
