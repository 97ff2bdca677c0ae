"""Keys and quizzes are checked by solving what is printed again, by other methods."""

import html
import math
import re
import shutil
import zipfile
from argparse import Namespace
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

from cartlib.commands.cli import main
from cartlib.commands.worksheet import PROBLEMS, formats, invented, problem_sets
from cartlib.course.datasets import COURSE

WEATHER = ["--table", str(COURSE / "data" / "weather.csv"), "--target", "play"]
PENGUINS = ["--table", str(COURSE / "data" / "penguins.csv"), "--target", "species"]
LOAN = ["--table", str(COURSE / "data" / "loan.csv"), "--target", "approved"]
MELONS = ["--table", str(COURSE / "data" / "watermelon.csv"), "--target", "好瓜"]
SVG = "{http://www.w3.org/2000/svg}"
N_PRINTED = 30


def pages_of(path):
    return list(ElementTree.fromstring(Path(path).read_text("utf-8")).iter("article"))


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """Each student's three problems, each as (its page of the sheet, its part of the key)."""
    path = tmp_path_factory.mktemp("class") / "s.html"
    assert (
        main(["worksheet", "--students", str(N_PRINTED), "--seed", "7", "-o", str(path)]) == 0
    )
    sheets, keys = pages_of(path), pages_of(path.with_stem("s-key"))
    assert len(sheets) == 4 * len(keys) == 4 * N_PRINTED
    for third, fourth in zip(sheets[2::4], sheets[3::4], strict=True):
        third.extend(fourth)
    return [
        list(zip(sheets[4 * n : 4 * n + 3], key.findall("details"), strict=True))
        for n, key in enumerate(keys)
    ]


def tables(section):
    return [
        [["|".join(cell.itertext()) for cell in row] for row in table.iter("tr")]
        for table in section.iter("table")
    ]


def sentences(section):
    return ["".join(element.itertext()) for element in section.iter("p")]


def worked(text):
    """The value of "2² + 3² = 13", once its two sides are known to be equal."""
    python = text.partition(" ≈ ")[0].translate(
        str.maketrans({"²": "**2", "×": "*", "−": "-", "÷": "/"})
    )
    python = re.sub(r"(?<!\*\*)\b\d[\d.]*", r"Fraction('\g<0>')", python)
    (value,) = {eval(side) for side in python.split(" = ")}
    return value


def chance_of_differing(labels):
    return Fraction(sum(a != b for a, b in product(labels, labels)), len(labels) ** 2)


@pytest.mark.slow
def test_gini_keys(printed):
    for (sheet, key), _, _ in printed:
        (names, *rows), (_, *blanks) = tables(sheet)
        root, scores = chance_of_differing([row[-1] for row in rows]), {}
        for blank, line in zip(blanks, tables(key)[1][1:], strict=True):
            split, branches, after, decrease, _ = line
            assert blank == [f"{len(scores) + 1}. {split}", "", "", ""]
            name, level = split.split(" = ")
            left = [row[-1] for row in rows if row[names.index(name)] == level]
            right = [row[-1] for row in rows if row[names.index(name)] != level]
            scores[split] = sum(len(s) * chance_of_differing(s) for s in (left, right)) / 10
            counts = [f"{left.count(label)} {label}" for label in sorted(set(left))]
            assert branches.startswith(f"{level}: {', '.join(counts)}|")
            assert worked(after) == scores[split] and scores[split].denominator <= 60
            assert float(decrease.split()[-1]) == pytest.approx(root - scores[split], abs=6e-4)
        assert len(set(scores.values())) == 5
        _, formula, outcome = sentences(key)
        assert worked(formula.removeprefix("Gini impurity = ")) == root
        assert outcome == f"Split on {min(scores, key=scores.get)}."


def error_from_pairs(y):
    return sum((a - b) ** 2 for a, b in product(y, y)) / (2 * len(y))


@pytest.mark.slow
def test_regression_keys(printed):
    for _, (sheet, key), _ in printed:
        rows = [tuple(map(Fraction, row[1:])) for row in tables(sheet)[0][1:]]
        lines = []
        for low, high in pairwise(sorted(x for x, _ in rows)):
            left, right = [y for x, y in rows if x <= low], [y for x, y in rows if x > low]
            means = sum(left) / len(left), sum(right) / len(right)
            assert all(mean.denominator <= 2 for mean in means)
            total = error_from_pairs(left) + error_from_pairs(right)
            lines.append([(low + high) / 2, *means, total])
        assert lines == [
            [worked(split.split()[-1]), *map(worked, re.findall(r"mean ([\d.]+)", branches))]
            + [worked(after)]
            for split, branches, after, *_ in tables(key)[1][1:]
        ]
        assert len({line[-1] for line in lines}) == 4
        threshold, on_left, on_right, _ = min(lines, key=lambda line: line[-1])
        new_x = int(re.search(r"= (\d+)\?", sentences(sheet)[-2])[1])
        assert new_x != threshold
        _, formula, outcome = sentences(key)
        assert worked(formula.partition(" = ")[2]) == error_from_pairs([y for _, y in rows])
        assert f"≤ {float(threshold):g}. " in outcome
        assert worked(tables(key)[0][-1][-1].split()[-1]) == (
            on_left if new_x < threshold else on_right
        )


def subtrees(node):
    """Every way to prune below a node, as (misclassification rate, the internal nodes kept)."""
    found = [(Fraction(min(node.value), 100), frozenset())]
    for (a, left), (b, right) in (
        product(*map(subtrees, node.children)) if node.children else ()
    ):
        found.append((a + b, left | right | {node}))
    return found


def best_subtree(tree, alpha):
    return min(subtrees(tree.root), key=lambda t: (t[0] + alpha * len(t[1]), len(t[1])))[1]


def strength(node, kept):
    as_leaf, *others = subtrees(node)
    cost, below = max((t for t in others if t[1] <= kept), key=lambda t: len(t[1]))
    return (as_leaf[0] - cost) / len(below)


def breakpoints(tree):
    """The alphas at which the best subtree changes, found by trying every subtree."""
    grid = pairwise(Fraction(n, 200) for n in range(101))
    return [b for a, b in grid if best_subtree(tree, a) != best_subtree(tree, b)]


def tree_set(seed, student):
    chance = Random(f"{seed}/{student}")
    invented.split(chance), invented.regression(chance)
    return invented.pruning(chance).given[1].tree


@pytest.mark.slow
def test_pruning_keys(printed):
    for student, (_, _, (sheet, key)) in enumerate(printed, start=1):
        tree, drawn = tree_set(7, student), [text.text for text in sheet.iter(f"{SVG}text")]
        for number, node in enumerate(tree.nodes):  # All that the student needs is drawn.
            needed = [str(count) for count in node.value] if all(node.value) else []
            assert {*needed} <= {*drawn} and f"node {number}" in " ".join(drawn)
            assert all(node.value) or f"{node.n_rows} rows" in " ".join(drawn)
        (_, _, by_round, leaves), *rounds = tables(key)
        alphas = breakpoints(tree)
        assert list(map(Fraction, by_round[-1].split(", "))) == alphas and len(alphas) == 3
        for alpha, (_, *lines) in zip(alphas, rounds, strict=True):
            kept = best_subtree(tree, alpha - Fraction(1, 1000))
            expected = {str(tree.nodes.index(node)): strength(node, kept) for node in kept}
            assert {line[0]: worked(line[-1]) for line in lines} == expected
            assert len(set(expected.values())) == len(expected)
        assert len(tables(sheet)[1][1:]) >= sum(len(each) - 1 for each in rounds[1:])  # Room.
        asked = Fraction(re.search(r"alpha = ([\d.]+)\?", sentences(sheet)[-2])[1])
        assert (
            asked not in alphas
            and int(leaves[-1].split()[0]) == len(best_subtree(tree, asked)) + 1
        )


@pytest.mark.slow
def test_a_paper_has_names_and_marks_but_no_answers(printed):
    seen = set()
    for sheet, key in (pair for student in printed for pair in student):
        text = "".join(sheet.itertext())
        total, *marks = re.findall(r"\[(\d+) marks?\]", text)
        assert marks == [row[1] for row in tables(key)[0][1:]] and int(total) == sum(
            map(int, marks)
        )
        assert text.count("Student number") == len(sheet.findall("h1"))
        assert (
            "seed" not in text
            and not re.search(r"≤ \d", text)
            and sheet.find(".//td/b") is None
        )
        seen.add(text.partition("Student number")[2])
    assert len(seen) == 3 * N_PRINTED


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.mark.slow
def test_a_students_numbers_do_not_depend_on_the_size_of_the_class(folder, printed):
    assert main(["worksheet", "--students", "2", "--seed", "7"]) == 0
    assert tables(pages_of("worksheet.html")[4]) == tables(printed[1][0][0])


def test_the_printed_seed_repeats_a_set_and_nothing_is_overwritten(folder, capsys):
    Path("week-key.html").write_text("my notes")
    assert main(["worksheet", "-o", "week.html"]) == 0
    seed = re.search(r"--seed (\d+)", capsys.readouterr().out)[1]
    assert int(seed) > 10**9  # It has 64 bits.
    assert main(["worksheet", "-o", "week.html", "--seed", seed]) == 0
    files = contents(folder)
    assert files["week-key.html"] == "my notes" and len(files) == 5
    assert seed in files["week-2-key.html"] and seed not in files["week-2.html"]
    assert files["week-2.html"] == files["week-3.html"]
    assert files["week-2-key.html"] == files["week-3-key.html"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--students", "0"], "from 1 to 300"),
        (["--students", "301"], "from 1 to 300"),
        (["--target", "play"], "--target needs a table"),
        (WEATHER[:2], "to predict with --target"),
        ([*WEATHER, "--rows", "31"], "from 2 to 30"),
        ([*WEATHER, "--max-depth", "0"], "from 1 to"),
        ([*WEATHER, "--rows", "3", "--criterion", "gain_ratio"], "no split to work out"),
        ([*PENGUINS[:3], "body_mass_g", "--criterion", "gain_ratio"], "needs classes"),
        (["-o", "week.pdf"], ".html, .md, .docx, .tex, .pptx or .xml"),
        (["--criterion", "error"], "--criterion needs a table"),
        ([*WEATHER, "--problems", "oob"], "makes the problem 'split'"),
        (["--title", "x" * 81], "room for 80"),
        (["--students", "0", "--language", "zh"], "须在 1 到 300 之间"),
        (["-o", "nowhere/week.html"], "no folder nowhere"),
    ],
)
def test_bad_flags(folder, capsys, words, message):
    assert main(["worksheet", *words]) == 1
    assert message in capsys.readouterr().err
    assert contents(folder) == {}


@pytest.mark.slow
def test_a_teachers_table_is_set_whole_with_the_working_as_its_key(folder):
    flags = ["--criterion", "entropy", "--multiway", "--students", "3"]
    assert main(["worksheet", *WEATHER, *flags]) == 0
    sheets, (key,) = pages_of("worksheet.html"), pages_of("worksheet-key.html")
    data, blanks, again = (table for page in sheets[:2] for table in tables(page))
    assert len(sheets) == 6 and len(data) == 15 and again == data
    assert data[1] == ["1", "sunny", "hot", "high", "weak", "no"]
    assert blanks[1:] == [[f"{n}. {data[0][n]}", "", "", ""] for n in range(1, 5)]
    gains = [[line[3] for line in table[1:]] for table in tables(key)[1:]]
    assert gains[0] == ["0.247", "0.029", "0.152", "0.048"] and len(gains) == 3


@pytest.mark.slow
def test_each_student_gets_other_complete_rows_of_a_long_table(folder, capsys):
    assert main(["worksheet", *PENGUINS, "--students", "2", "--max-depth", "1"]) == 0
    assert "rows with missing values (2)" in capsys.readouterr().out
    samples = []
    pages = pages_of("worksheet.html")
    halves = pages[: len(pages) // 2], pages[len(pages) // 2 :]
    for sheet, key in zip(halves, pages_of("worksheet-key.html"), strict=True):
        names, *rows = tables(sheet[0])[0]
        blanks = [table for page in sheet for table in tables(page)[1:]]
        for page in sheet:  # A page that asks anything shows the data.
            is_spare = "for your working" in "".join(page.itertext())
            assert is_spare or tables(page)[0] == [names, *rows]
        assert len(rows) == 12 and names[-1] == "species" and len(sheet) % 2 == 0
        assert sum(len(table) - 1 for table in blanks) == len(tables(key)[1]) - 1
        text = "".join(part for page in sheet for part in page.itertext())
        assert not re.search(r"≤ \d", text)
        labels = [row[-1] for row in rows]
        assert worked(sentences(key)[2].partition(" = ")[2]) == chance_of_differing(labels)
        samples.append(rows)
    assert len(samples) == 2 and samples[0] != samples[1]


@pytest.mark.slow
def test_a_teachers_words_stay_text(folder):
    Path("t.csv").write_text("<i>R&D,<u>y\n<s>a,p\n<s>a,p\nb,q\nb,q\n")
    assert main(["worksheet", "--table", "t.csv", "--target", "<u>y"]) == 0
    assert tables(pages_of("worksheet.html")[0])[0][0] == ["row", "<i>R&D", "<u>y"]
    assert "Split on <i>R&D = <s>a." in sentences(pages_of("worksheet-key.html")[0])


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_a_full_disk_leaves_no_file(folder, monkeypatch, name):
    write = Path.write_bytes

    def fail_on_the_key(path, content):
        write(path, content)
        if b"key to sheet" in content:
            raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_key)
    assert main(["worksheet", "-o", name]) == 1
    assert contents(folder) == {}


@pytest.mark.browser
def test_every_page_of_a_paper_prints_on_one_page(folder):
    from jupyter_driver import OFFLINE
    from playwright.sync_api import sync_playwright

    papers = {
        "a": ["--students", "3", "--title", "A long title, " * 5, "--problems", *PROBLEMS],
        "b": [*PENGUINS, "--rows", "30"],
        "c": [*MELONS, "--language", "zh"],
    }
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=program, args=OFFLINE).new_page()
        for name, flags in papers.items():
            assert main(["worksheet", "--seed", "1", "-o", f"{name}.html", *flags]) == 0
            page.goto((folder / f"{name}.html").as_uri())
            for paper in "A4", "Letter":
                n_pages = len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))
                assert n_pages == len(pages_of(f"{name}.html"))


def quiz_questions(*flags):
    """Each question's HTML, and its boxes as (label, the right values, their tolerance)."""
    assert main(["worksheet", "--seed", "3", "-o", "quiz.xml", *flags]) == 0
    quiz = ElementTree.parse("quiz.xml").getroot()
    assert quiz.tag == "quiz" and quiz[0].findtext("category/text").startswith("$course$/")
    for question in quiz.findall("question[@type='cloze']"):
        assert question.findtext("name/text") and "<table" in question.findtext(
            "generalfeedback/text"
        )
        text = question.findtext("questiontext[@format='html']/text")
        text, boxes = re.sub(r'<span class="nolink">(.*?)</span>', r"\1", text), []
        for label, body in re.findall(r"<p>((?:(?!<p>).)*?) \{1:NUMERICAL:(.*?)\}</p>", text):
            pairs = [re.fullmatch(r"=(.+):(.+)", each).groups() for each in body.split("~")]
            boxes.append(
                (html.unescape(label), [float(x) for x, _ in pairs], float(pairs[0][1]))
            )
        assert (
            len(boxes) == text.count("{") == sum(map(int, re.findall(r"\[(\d+) marks?", text)))
        )
        yield ElementTree.fromstring(f"<div>{re.sub('<img[^>]*>', '', text)}</div>"), boxes


def bits(labels):
    shares = [n / len(labels) for n in Counter(labels).values()]
    return -sum(p * math.log2(p) for p in shares)


def branch_of(label, row):
    """Where the split with this label sends a row."""
    if found := re.fullmatch(
        r"(\w+) ≤ t \(between (.+) and .+\)", label.replace("drinks ", "")
    ):
        return float(row[found[1]]) <= float(found[2])
    if found := re.fullmatch(r"(.+) (?:=|in) \{?(.+?)\}?", label):
        return row[found[1]] in found[2].split(", ")
    return row[label]


def check_split_question(page, boxes, impurity, by_ratio=False):
    """Solve it from the table that the student sees. Gives how many splits tie as best."""
    names, *cells = tables(page)[0]
    rows, y = [dict(zip(names, row, strict=True)) for row in cells], [row[-1] for row in cells]
    scale = len(y) if impurity is variance else 1
    (_, root, tolerance), *rest = boxes
    assert root == pytest.approx([scale * impurity(y)]) and 0 < tolerance <= 0.005 * max(
        root[0], 1
    )
    gains, scores, sides = [], [], []
    while re.match(r"\d+\. ", rest[0][0]):
        label, value, _ = rest.pop(0)
        sides.append(
            went := [
                branch_of(label.partition(". ")[2].partition(" → ")[0], row) for row in rows
            ]
        )
        groups = [[t for t, w in zip(y, went, strict=True) if w == side] for side in set(went)]
        gains.append(impurity(y) - sum(len(g) * impurity(g) for g in groups) / len(y))
        scores.append(scale * gains[-1] / (bits(went) if by_ratio else 1))
        assert value == pytest.approx([scores[-1]], rel=1e-7, abs=1e-9)
    if by_ratio:
        average = sum(gains) / len(gains)
        scores = [s * (g > average - 1e-9) for s, g in zip(scores, gains, strict=True)]
    (_, best, exact), *rest = rest
    assert best == [n + 1 for n, s in enumerate(scores) if s > max(scores) - 1e-9] and not exact
    for _, prediction, _ in rest:
        new_x = float(re.search(r"= (\d+)\?", "".join(page.itertext()))[1])
        low, high = re.findall(r"[\d.]+", boxes[int(best[0])][0])[1:]
        is_left = new_x <= (float(low) + float(high)) / 2
        side = [
            float(t) for t, w in zip(y, sides[int(best[0]) - 1], strict=True) if w == is_left
        ]
        assert prediction == pytest.approx([sum(side) / len(side)])
    return len(best)


def variance(y):
    return error_from_pairs(list(map(Fraction, y))) / len(y)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criterion", "impurity"), [("gini", chance_of_differing), ("entropy", bits)]
)
def test_every_answer_of_an_invented_quiz(folder, criterion, impurity):
    flags = Namespace(students=3, table=None, problems=None, criterion=criterion)
    trees = [each[2].given[1].tree for each in problem_sets(flags, 3, is_quiz=True)]
    questions = list(quiz_questions("--students", "3", "--criterion", criterion))
    assert len(questions) == 9
    for n in range(3):
        assert check_split_question(*questions[n], impurity) == 1
        assert check_split_question(*questions[3 + n], variance) == 1
        page, boxes = questions[6 + n]
        tree = trees[n]
        asked = Fraction(re.search(r"alpha = ([\d.]+)\?", "".join(page.itertext()))[1])
        gs = [strength(node, set(tree.nodes)) for node in tree.nodes if node.children]
        expected = [*gs, *breakpoints(tree), len(best_subtree(tree, asked)) + 1]
        assert [value for _, (value,), _ in boxes] == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "impurity", "has_ties"),
    [
        ([*LOAN, "--rows", "6"], chance_of_differing, True),
        ([*MELONS, "--criterion", "entropy", "--multiway"], bits, False),
        ([*WEATHER, "--criterion", "gain_ratio", "--multiway"], bits, False),
        ([*PENGUINS[:3], "body_mass_g"], variance, False),
    ],
)
def test_every_answer_of_a_quiz_on_a_teachers_table(folder, flags, impurity, has_ties):
    questions = list(quiz_questions(*flags, "--students", "5", "--max-depth", "1"))
    assert len({str(tables(page)[0]) for page, _ in questions}) == 5
    n_best = [
        check_split_question(*each, impurity, "gain_ratio" in flags) for each in questions
    ]
    assert max(n_best) > 1 or not has_ties


ODD_NAMES = ["$a$ *b* <i>c</i> | \\d &amp; {1:NM:=1}", "[x](y) @z ~~w~~ `v` 1/2 -- 50%_#^"]


@pytest.fixture
def odd_table(folder):
    rows = [f"{ODD_NAMES[0]},y", *[f"{ODD_NAMES[1]},p", "zz,q"] * 2]
    Path("t.csv").write_text("\n".join(rows))
    return ["worksheet", "--table", "t.csv", "--target", "y"]


def words_in(path):
    """The text of each XML part of a .docx or .pptx."""
    with zipfile.ZipFile(path) as file:
        parts = (name for name in file.namelist() if name.endswith(".xml"))
        return {
            name: "".join(ElementTree.fromstring(file.read(name)).itertext()) for name in parts
        }


@pytest.mark.slow
def test_a_teachers_words_stay_text_in_a_quiz(odd_table):
    ((page, boxes),) = quiz_questions(*odd_table[1:])
    assert all(name in "".join(page.itertext()) for name in ODD_NAMES) and len(boxes) == 3


@pytest.mark.slow
@pytest.mark.pandoc
@pytest.mark.parametrize("ending", ["docx", "pptx"])
def test_a_teachers_words_stay_text_in_office_files(odd_table, ending):
    assert main([*odd_table, "-o", f"a.{ending}"]) == 0
    text = "".join(words_in(f"a.{ending}").values())
    assert all(name in text for name in ODD_NAMES)


@pytest.mark.slow
@pytest.mark.pandoc
def test_latex_has_its_pictures_typeset_fractions_and_a_teachers_words(odd_table):
    assert main([*odd_table, "-o", "week #1.tex"]) == 0
    key = Path("week #1-key.tex").read_text("utf-8")
    assert r"\frac{2}{4}" in key and r"1/2 -\/- 50\%\_\#" in key and r"\$a\$ *b*" in key
    assert Path(re.search(r"\{(\S+?\.png)\}", key)[1]).exists() and "ctex" not in key
    assert main([*odd_table, "-o", "b.tex", "--language", "zh"]) == 0
    assert "ctex" in Path("b.tex").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.pandoc
def test_a_word_key_has_real_tables_fractions_and_its_picture(folder):
    assert main(["worksheet", *LOAN, "-o", "a.docx"]) == 0
    assert {path.name for path in folder.iterdir()} == {"a.docx", "a-key.docx"}
    with zipfile.ZipFile("a-key.docx") as file:
        body = file.read("word/document.xml").decode()
        assert any(name.endswith(".png") for name in file.namelist())
    assert body.count("<w:tbl>") == 3 and "<m:f>" in body and "<br>" not in html.unescape(body)


@pytest.mark.slow
@pytest.mark.pandoc
def test_word_finds_every_style_and_needs_no_compatibility_mode(folder):
    assert main(["worksheet", "--problems", "adaboost", "-o", "a.docx"]) == 0
    with zipfile.ZipFile("a-key.docx") as file:
        body, styles, settings = (
            file.read(f"word/{name}.xml").decode()
            for name in ("document", "styles", "settings")
        )
    used = re.findall(r'w:(?:\w+Style|link|basedOn) w:val="(\w+)"', body + styles)
    assert {*used, "VerbatimChar"} <= set(re.findall(r'w:styleId="(\w+)"', styles))
    assert 'w:percent="100"' in settings and re.search('compatibilityMode[^>]*"15"', settings)


@pytest.mark.slow
@pytest.mark.pandoc
def test_latex_has_a_font_for_each_character_or_names_it(folder, capsys):
    flags = ["worksheet", "--table", "t.csv", "--target", "y", "--max-depth", "1"]
    Path("t.csv").write_text("β Ⅱ,y\n" + "★,≥50k\n✓,less\n" * 2, "utf-8")
    assert main([*flags, "-o", "a.tex"]) == 0
    text = Path("a.tex").read_text("utf-8")
    assert r"\setmainfont{DejaVuSans}" in text and set("βⅡ★✓≥") <= set(text)
    for character in "🍉", "한", "א":
        assert main([*flags, "--title", character, "-o", "b.tex"]) == 1
        assert f"cannot print {character} (U+" in capsys.readouterr().err
    assert not list(folder.glob("b*"))


def test_an_old_pandoc_is_named(folder, monkeypatch, capsys):
    monkeypatch.setattr(formats, "which", lambda name: name)
    monkeypatch.setattr(formats, "run", lambda *_, **__: Namespace(stdout=b"pandoc 2.9.2.1\n"))
    assert main(["worksheet", "-o", "a.docx"]) == 1
    assert "2.17 or later; found pandoc 2.9.2.1" in capsys.readouterr().err


def test_moodle_finds_no_emoticons_and_the_title_is_one_category(folder):
    Path("t.csv").write_text("sleep (h),age (y)\n" + "5,a\n8,b\n" * 2)
    flags = ["--table", "t.csv", "--target", "age (y)", "--problems", "split", "pruning"]
    assert main(["worksheet", *flags, "--title", "R&D 1/2", "-o", "a.xml"]) == 0
    quiz = ElementTree.parse("a.xml").getroot()
    assert quiz[0].findtext("category/text") == "$course$/R&D 1//2/1. Grow a tree"
    text = "".join(each.text for each in quiz.findall("question/*[@format='html']/text"))
    outside = re.sub(r'<span class="nolink">.*?</span>', "", text, flags=re.S)
    assert "sleep (h)" in text and "<img" in text and not re.search(r"\(|<img", outside)


def test_an_answer_rounded_as_asked_passes_when_the_target_is_small(folder):
    y = [0.021, 0.034, 0.029, 0.083, 0.061, 0.077]
    Path("t.csv").write_text("x,y\n" + "".join(f"{n},{each}\n" for n, each in enumerate(y)))
    ((page, boxes),) = quiz_questions("--table", "t.csv", "--target", "y")
    places = int(re.search(r"to (\d+) places", "".join(page.itertext()))[1])
    assert all(abs(round(x, places) - x) <= slack for _, (x,), slack in boxes)
    assert len({round(x, places) for _, (x,), _ in boxes}) == len(boxes) == 7


@pytest.mark.slow
def test_without_pandoc_markdown_is_offered_and_works(folder, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["worksheet", "-o", "a.docx"]) == 1
    assert re.search("conda install.*FILE.md", capsys.readouterr().err)
    Path("a-pictures").mkdir()
    assert main(["worksheet", "-o", "a.md"]) == 0
    assert "(a-2-pictures/1.png)" in Path("a-2.md").read_text("utf-8")
    assert Path("a-2-pictures/1.png").exists() and not any(Path("a-pictures").iterdir())


@pytest.mark.slow
@pytest.mark.chinese_font
def test_a_chinese_paper_and_key_hold_no_english(folder, capsys):
    flags = ["--language", "zh", "--criterion", "entropy", "--problems", *PROBLEMS]
    assert main(["worksheet", *flags]) == 0
    said = set(re.findall("[A-Za-z]+", capsys.readouterr().out))
    assert said == {"worksheet", "key", "html", "seed"}
    for page in pages_of("worksheet.html") + pages_of("worksheet-key.html"):
        text = " ".join(e.text or "" for e in page.iter() if e.tag != f"{SVG}style")
        assert set(re.findall("[A-Za-z]{2,}", text)) <= {"log", "ln", "exp", "AdaBoost", "seed"}


def test_too_many_categories_are_refused_in_chinese(folder, capsys):
    Path("t.csv").write_text(
        "town,y\n" + "".join(f"c{n % 14},{'ab'[n % 2]}\n" for n in range(28))
    )
    assert main(["worksheet", "--table", "t.csv", "--target", "y", "--language", "zh"]) == 1
    assert "列 'town' 有 14 个取值" in capsys.readouterr().err


def test_a_whole_table_keeps_its_missing_values(folder):
    melons = Path(__file__).parents[1] / "working" / "watermelon_missing.csv"
    flags = ["--target", "好瓜", "--criterion", "entropy", "--multiway", "--max-depth", "1"]
    assert main(["worksheet", "--table", str(melons), *flags]) == 0
    assert tables(pages_of("worksheet.html")[0])[0][1][:2] == ["1", "?"]
    assert tables(pages_of("worksheet-key.html")[0])[1][1][3].endswith("= 0.252")
