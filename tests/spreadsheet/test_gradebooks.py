"""Gradebooks as schools keep them, and refusals in the reader's language."""

import datetime
import re

import pandas as pd
import pytest
import xlwt

from cartlib import read_table
from cartlib.commands.cli import main
from cartlib.spreadsheet.problem import pose_problem

HEADER = "考号,姓名,性别,语文,数学,结果"
PUPILS = [
    f"{20240101 + n},生{chr(0x4E00 + n)},{'男女'[n % 2]},{50 + n * 7 % 19},{40 + n * 5 % 23},"
    + ("及格" if n % 3 else "不及格")
    for n in range(30)
]


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "t.csv").write_text("\n".join(lines), "utf-8")
        return read_table(tmp_path / "t.csv")

    return read


def features(table, **options):
    table = pd.DataFrame(table)
    return list(pose_problem(table.assign(y=table.index % 2), "y", **options).X)


@pytest.mark.parametrize(
    ("numbers", "is_used"),
    [
        (range(20240101, 20240161), False),
        (range(20, 0, -1), False),
        ([*range(101, 116), *range(201, 216)], False),  # Two classes.
        ([n for n in range(1, 25) if n not in (4, 11, 17)], False),  # Three have left.
        (range(1, 20), True),
        (range(1991, 2025), True),
        ([*range(30), 7], True),
        (range(0, 90, 3), True),
    ],
)
def test_a_long_run_is_left_out_whatever_its_name(numbers, is_used):
    table = {"甲": numbers, "mark": [n % 4 for n in range(len(numbers))]}
    assert ("甲" in features(table)) == is_used
    assert "甲" in features(table, keep=["甲"])


def test_a_run_is_used_if_it_is_the_only_feature():
    names = [f"name {n}" for n in range(30)]
    assert features({"x": range(30), "who": names}) == ["x"]
    assert features({"x": range(30), "z": [0.5] * 30}, ignore=["z"]) == ["x"]
    with pytest.raises(ValueError, match="No column is left"):
        features({"乘客ID": range(30), "who": names})


@pytest.mark.parametrize(
    "footer",
    [
        ["平均分,,,59,51,", "最高分,,,68,62,", "及格人数,,,14,4,", "及格率,,,47%,13%,"],
        [
            ",,,,,",
            ",班级均分,,59,51,",
            ",标准差,,5.5,6.6,",
            ",第一名,,生一,生丁,",
            "制表：教务处",
        ],
        ["Max,,,68,62,", "Min,,,50,40,", "Passed,,,14,4,"],
    ],
)
def test_a_block_that_starts_with_a_summary_is_all_summary(read, footer):
    table = read(HEADER, *PUPILS, *footer)
    assert table.equals(read(HEADER, *PUPILS))
    assert len(table.attrs["notes"]) == sum(bool(line.strip(",")) for line in footer)


def test_a_summary_block_may_have_the_shape_of_the_pupils(read):
    rows = ["名,分", "甲,50", "乙,70", "丙,90"]
    table = read(*rows, "平均分,70", "最高分,90", "及格人数,2", "及格率,67%")
    assert list(table["分"]) == [50, 70, 90]


def test_pupils_below_a_summary_or_called_max_are_kept(read):
    table = read(HEADER, *PUPILS[:27], "平均分,,,59,51,", *PUPILS[27:])
    assert table["姓名"].count() == 30 and "Is row 29 a summary" in " ".join(
        table.attrs["notes"]
    )
    assert len(read("name,mark", "Ann,5", "Max,7", "Bo,6", "Min,8", "Cy,4")) == 5


def test_a_repeated_name_gets_its_columns_letter(read):
    table = read("语文,名次,数学,名次", "90,1,70,2", "80,2,75,1")
    assert list(table) == ["语文", "名次", "数学", "名次 (D)"]
    assert list(table["名次 (D)"]) == [2, 1]
    assert table.attrs["notes"] == ["'名次' comes again, so that column is '名次 (D)'."]


@pytest.mark.parametrize(
    ("padding", "remark"), [("", ",转学"), (",", ",转学"), (",,", ",,转学"), (",", ",95")]
)
def test_a_remark_beside_a_row_is_skipped_with_a_note(read, padding, remark):
    lines = [line + padding for line in (HEADER, *PUPILS)]
    lines[5] = PUPILS[4] + remark
    table = read(*lines)
    assert table.equals(read(HEADER, *PUPILS))
    assert table.attrs["notes"] == [
        f"Skipped what is under no column name: {remark.strip(',')!r} in row 6."
    ]


def test_an_xls_workbook(tmp_path):
    book, day = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd")
    book.add_sheet("说明").write(0, 0, "请勿外传")
    sheet = book.add_sheet("成绩")
    sheet.write_merge(0, 0, 0, 5, "期中成绩")
    rows = [["学号", "分数", "通过", "隐藏"], ["007", 1.234, True, 1], ["008", 90, False, 2]]
    for n, row in enumerate([*rows, ["009", 5, True, 3]], 1):
        for i, value in enumerate(row, 1):
            sheet.write(n, i, value)
    sheet.write(1, 0, "班级")
    sheet.write_merge(2, 3, 0, 0, "一班")
    sheet.write(1, 5, "日期")
    sheet.write(2, 5, datetime.date(2024, 3, 1), day)
    sheet.row(3).set_cell_error(5, "#N/A!")
    sheet.row(4).hidden = sheet.col(4).hidden = True
    book.save(tmp_path / "old.XLS")
    assert read_table(tmp_path / "old.XLS").fillna("").to_dict("list") == {
        "班级": ["一班", "一班"],
        "学号": [7, 8],
        "分数": [1.234, 90],
        "通过": ["TRUE", "FALSE"],
        "日期": ["2024-03-01", ""],
    }


def test_an_xlsx_workbook_that_is_named_xls(tmp_path):
    table = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    table.to_excel(tmp_path / "t.xlsx", index=False)
    assert read_table((tmp_path / "t.xlsx").rename(tmp_path / "t.xls")).equals(table)


GOOD = "甲,乙\n1,是\n2,否\n"


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        *[(name, "表", "") for name in ("表.ods", "表.xls", "表.xlsx", "表.csv")],
        *[
            ("表.csv", text, "--target 乙")
            for text in (
                *(
                    "",
                    "甲,乙\n",
                    "1,2\n3,5\n",
                    "甲,乙,甲,乙\n1,2,3,4\n",
                    "甲,乙,丙\n1,2,3\n1,2\n",
                ),
                *(GOOD + "3,是,否\n", GOOD + '3,"是\n4,否\n', GOOD + "缺考,否\n", "甲," * 1001),
                "甲,乙\n年龄,工作\n" + "老,无\n少,有\n" * 5,
                "甲,乙\n" + "".join(f"1,名{n}\n" for n in range(20)),
            )
        ],
        *[
            ("表.csv", GOOD, flags)
            for flags in (
                *("", "--target 乙乙", "--sheet 一", "--target 乙 --ignore 甲", "-o 表.csv"),
                *("--target 乙 --ignore 乙", "--target 乙 --task regression", "-o 图"),
            )
        ],
        ("表.csv", None, ""),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refusal_is_in_chinese(name, text, flags, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if text is not None:
        (tmp_path / name).write_text(text, "utf-8")
    assert main(["draw", name, "--language", "zh", *flags.split()]) == 1
    typed = r"cartlib( draw)?|--[\w-]+|\w+=\w*|\.[a-z]+|xlsx|Excel"
    message = re.sub(typed, "", capsys.readouterr().err, flags=re.ASCII)
    assert "。" in message and not re.search("[a-z]{2}", message)
