"""`cartlib export`, on a small course of a teacher's own and on the real lessons."""

import json
import mimetypes
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from jupyter_driver import open_browser
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

from cartlib.commands.cli import main
from cartlib.commands.launcher import lessons_folder
from cartlib.commands.site import drafting, find_course, pages, preview, running
from cartlib.commands.site.formulas import to_mathml
from cartlib.commands.site.frames import slider_html
from cartlib.commands.site.pages import Renderer
from cartlib.commands.site.pages import page as whole_page
from cartlib.course.datasets import COURSE
from cartlib.pictures.picture import Picture
from cartlib.pictures.shapes import Text
from cartlib.support.language import speaking
from cartlib.widgets.slider import Control, Slider

pytestmark = pytest.mark.slow
FIRST_LESSON = "notebooks/00_start_here.ipynb"
CARTLIB = [sys.executable, "-c", "from cartlib.commands.cli import main; exit(main())"]
PROSE = r"""# 01 · Fish & <chips>

Half is $\frac12$, and `$x$` is code.

$$\begin{aligned} a &< b \\ &= c \end{aligned}$$

<details><summary>Answer</summary>

It is <b>cod</b>.

</details>

![a fish](../data/fish.svg)

[practise](exercises/01%20fish.ipynb#Task), [answers](solutions/01%20fish.ipynb),
[table](../data/fish.csv), [private](../marks.txt), [elsewhere](https://example.org/a.ipynb)
"""
CODE = """
from pathlib import Path
from cartlib.pictures.shapes import Text
from cartlib.pictures.picture import Picture
from cartlib.widgets.slider import Control, Slider

Path("litter.txt").write_text("")
print(Path("../data/fish.csv").read_text().upper())
Slider(
    lambda n, word, lap: Picture(300, 40, (Text(150, 20, f"{n} {word} {lap}"),)),
    Control("n", "how many", [10, 20, 30], start=20),
    Control("word", "which", ["cod", "</script><b>"], kind="choice"),
    Control("lap", "again", ["first", "second"], kind="button"),
)
"""
WIDGETS = """
import ipywidgets
from cartlib.widgets.panel import Panel

data, metadata = Panel().bundle(Picture(300, 40, (), description="A house"), "a panel")
display(data, metadata=metadata, raw=True)
ipywidgets.IntSlider()
"""


def write_notebook(path, prose="", code=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(prose), new_code_cell(code)]), path)


def read_page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    notebooks = course / "notebooks"
    write_notebook(notebooks / "01 fish.ipynb", PROSE, CODE)
    lesson = nbformat.read(notebooks / "01 fish.ipynb", as_version=4)
    hidden = new_markdown_cell("Drag it.", metadata={"tags": ["notebook-only"]})
    lesson.cells += [hidden, new_code_cell(WIDGETS)]
    nbformat.write(lesson, notebooks / "01 fish.ipynb")
    write_notebook(notebooks / "exercises/01 fish.ipynb", "# Task\n[back](../01%20fish.ipynb)")
    write_notebook(notebooks / "solutions/01 fish.ipynb", "The secret is 42.")
    write_notebook(notebooks / ".ipynb_checkpoints/01 fish-checkpoint.ipynb")
    (course / "data").mkdir()
    (course / "data" / "fish.csv").write_text("haddock")
    (course / "data" / "fish.svg").write_text("<svg xmlns='http://www.w3.org/2000/svg'/>")
    (course / "marks.txt").write_text("Not for students.")
    return course


@pytest.fixture(scope="module")
def site(course, tmp_path_factory):
    site, before = tmp_path_factory.mktemp("export") / "site", files_in(course)
    assert main(["export", str(site), "--course", str(course)]) == 0
    assert files_in(course) == before
    return site


def test_the_site_has_lessons_exercises_and_linked_tables_but_no_solutions(site):
    html = {"index.html", "01 fish.html", "exercises/01 fish.html"}
    assert files_in(site) == {*html, "files/data/fish.csv", "files/data/fish.svg"}
    assert list(site.parent.iterdir()) == [site]
    lesson = read_page(site / "01 fish.html")
    assert lesson.title.text == "01 · Fish & <chips>"
    assert lesson.select_one(".output_stdout").text.strip() == "HADDOCK"
    assert [span.text for span in lesson.select(".absent")] == [
        "answers (not in these pages)",
        "private (not in these pages)",
    ]


def test_an_answer_stays_folded_away(site):
    answer = read_page(site / "01 fish.html").select_one("details > p")
    assert str(answer) == "<p>It is <b>cod</b>.</p>"


def test_every_link_leads_somewhere(site):
    followed = set()
    for page in site.rglob("*.html"):
        for link in read_page(page).select("a[href]:not([href^='https:'], [href^='#']), img"):
            address = urlsplit(link.get("href") or link["src"])
            if address.scheme == "data":
                continue
            target = (page.parent / unquote(address.path)).resolve()
            followed.add(target.relative_to(site).as_posix())
            assert not address.fragment or read_page(target).find(id=address.fragment)
    assert followed == files_in(site)
    assert read_page(site / "01 fish.html").find(href="https://example.org/a.ipynb")


def test_solutions_come_when_asked_for_and_progress_is_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    notebooks = tmp_path / "cart-course" / "notebooks"
    write_notebook(notebooks.parent / FIRST_LESSON, "[answers](solutions/a.ipynb)")
    write_notebook(notebooks / "solutions" / "a.ipynb", "It is 42.")
    assert main(["export", "--solutions"]) == 0
    site = tmp_path / "cart-site"
    assert read_page(site / "00_start_here.html").find(href="solutions/a.html")
    assert "It is 42." in read_page(site / "solutions" / "a.html").text
    assert "[1/2] 00_start_here.ipynb\n[2/2] solutions/a.ipynb\n" in capsys.readouterr().out


def test_with_no_copy_nearby_the_course_that_comes_with_cartlib_is_used(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_notebook(tmp_path / "notebooks" / "unrelated.ipynb")
    assert find_course(None) == COURSE


def test_from_inside_a_course_that_course_is_exported_and_not_its_own_site(
    tmp_path, monkeypatch
):
    write_notebook(tmp_path / FIRST_LESSON, "# Mine")
    monkeypatch.chdir(tmp_path / "notebooks")
    for _ in range(2):
        assert main(["export", "pages"]) == 0
    assert files_in(tmp_path / "notebooks/pages") == {"index.html", "00_start_here.html"}


def test_only_what_an_edit_can_change_is_run_again(tmp_path, monkeypatch):
    def export():
        ran.clear()
        assert main(["export", str(tmp_path / "site"), "--course", str(tmp_path)]) == 0
        return ran

    def run_cells(cells, path):
        ran.append(path.stem)
        cells[0].outputs = [new_output("stream", text=f"ran {cells[0].source}")]
        path.with_suffix(".svg").write_text("<svg/>")

    ran, notebooks = [], tmp_path / "notebooks"
    monkeypatch.setattr(running, "run_cells", run_cells)
    write_notebook(notebooks / "a.ipynb", "![made by the code](a.svg)", "1")
    write_notebook(notebooks / "b.ipynb", "", "2")
    assert export() == ["a", "b"]
    (tmp_path / "site/.git").mkdir()
    write_notebook(notebooks / "a.ipynb", "New words. ![made by the code](a.svg)", "1")
    write_notebook(notebooks / "b.ipynb", "[it](table.csv)", "3")
    (notebooks / "saved.png").write_text("From a Save PNG button.")
    assert export() == ["b"]
    page = read_page(tmp_path / "site/a.html")
    assert (
        "New words." in page.text and page.select_one(".output_stdout").text.strip() == "ran 1"
    )
    assert (tmp_path / "site" / page.img["src"]).is_file() and (tmp_path / "site/.git").is_dir()
    (notebooks / "table.csv").write_text("Any code could read this.")
    assert export() == ["a", "b"]

    (tmp_path / "site/a.html").write_text("Edited by hand.")
    assert main(["export", str(tmp_path / "site"), "--course", str(tmp_path)]) == 1
    assert (tmp_path / "site/a.html").read_text() == "Edited by hand."


def test_an_exercise_is_shown_without_what_its_checks_print(tmp_path, monkeypatch):
    monkeypatch.setattr(
        running, "run_cells", lambda cells, path: [c.outputs.append(said) for c in cells]
    )
    said = new_output("stream", text="Likely mistake: all of it.")
    write_notebook(tmp_path / "notebooks/02_gini.ipynb", "# Gini")
    shutil.copytree(
        COURSE / "notebooks/exercises",
        tmp_path / "notebooks/exercises",
        ignore=lambda _, names: set(names) - {"02_gini.ipynb"},
    )
    assert main(["export", str(tmp_path / "site"), "--course", str(tmp_path)]) == 0
    cells = read_page(tmp_path / "site/exercises/02_gini.html").select(".code_cell")
    assert {"Likely" in cell.text for cell in cells if "check(" in cell.text} == {False}


@pytest.mark.parametrize("language", ["en", pytest.param("zh", marks=pytest.mark.chinese_font)])
def test_a_blank_capstone_prints_no_advice_to_run_it_again(language, tmp_path):
    sheet = lessons_folder(language) / "exercises/capstone.ipynb"
    write_notebook(tmp_path / lessons_folder(language) / "capstone.ipynb", "# Mine")
    (tmp_path / sheet).parent.mkdir()
    shutil.copy(COURSE / sheet, tmp_path / sheet)
    options = ["--course", str(tmp_path), "--language", language]
    assert main(["export", str(tmp_path / "site"), *options]) == 0
    page = read_page(tmp_path / "site/exercises/capstone.html")
    assert page.select(".needs")
    assert not any(re.search("run|运行", x.text) for x in page.select(".output_subarea"))


@pytest.mark.chinese_font
def test_each_language_has_its_own_pages_in_its_own_words(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_notebook(tmp_path / FIRST_LESSON, "# Start\n[Chinese](zh/00_start_here.ipynb)")
    prose = "# 开始\n[表](../../data/loan.csv) [答](solutions/00_start_here.ipynb)"
    for folder, text in ("", prose), ("exercises", "# 练"), ("solutions", "# 答"):
        write_notebook(tmp_path / "notebooks/zh" / folder / "00_start_here.ipynb", text)
    (tmp_path / "notebooks/zh/glossary.md").write_text("# 术语表", "utf-8")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/loan.csv").write_text("a")
    assert main(["export", "en"]) == main(["export", "zh", "--language", "zh"]) == 0
    common = {"index.html", "00_start_here.html", "files/data/loan.csv"}
    assert files_in(tmp_path / "en") == common
    assert files_in(tmp_path / "zh") == {
        *common,
        "exercises/00_start_here.html",
        "glossary.html",
    }
    assert "Left out notebooks/zh: it is in another language" in capsys.readouterr().out
    for page in map(read_page, (tmp_path / "zh").rglob("*.html")):
        assert page.html["lang"] == "zh"
        assert set(re.findall("[A-Za-z]+", page.text)) <= {"Python", "In"}  # A hidden prompt.
    assert read_page(tmp_path / "zh/00_start_here.html").find(href="files/data/loan.csv")

    monkeypatch.setattr(pages, "family_for", lambda character: None)
    assert main(["--language", "zh", "export", "boxes"]) == 1
    assert "Install Noto Sans CJK" in capsys.readouterr().err


def test_pictures_from_elsewhere_come_along_and_empty_notebooks_do_not(tmp_path, capsys):
    notebooks = tmp_path / "course/notebooks"
    prose = '![a](../images/my%20cat.png) <img src="../../dog.png"> ![c](lost.png)'
    write_notebook(notebooks / "a.ipynb", f"{prose} [words](glossary.md#Leaf)")
    (notebooks / "glossary.md").write_text("# Words\n## Leaf\n[back](a.ipynb)")
    (notebooks / "Untitled.ipynb").touch()
    write_notebook(notebooks / "Untitled1.ipynb")
    (tmp_path / "course/images").mkdir()
    (tmp_path / "course/images/my cat.png").write_text("cat")
    (tmp_path / "dog.png").write_text("dog")
    site = tmp_path / "site"
    assert main(["export", str(site), "--course", str(notebooks.parent)]) == 0
    page = read_page(site / "a.html")
    assert [(site / unquote(i["src"])).read_text() for i in page("img")] == ["cat", "dog"]
    printed = capsys.readouterr().out
    assert "not found, so it is left out: lost.png" in printed
    for picture in "course/images/my cat.png", "dog.png":
        assert f"outside notebooks/ and data/: {(tmp_path / picture).resolve()}" in printed
    assert {path.stem for path in site.glob("*.html")} == {"index", "a", "glossary"}
    glossary = read_page(site / "glossary.html")
    assert page.find(href="glossary.html#Leaf") and glossary.find(id="Leaf")
    assert glossary.find(href="a.html")


def test_a_widget_says_that_it_is_still_and_nothing_says_to_drag_it(site):
    lesson = read_page(site / "01 fish.html")
    outputs = lesson.select(".code_cell")[-1].select(".output_subarea > *")
    assert "Drag it" not in lesson.text
    assert [output.name for output in outputs] == ["p", "img", "p"]
    assert "only in the notebook" in outputs[0].text and "house" in outputs[1]["alt"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 / 0", "Code cell 1 of b.ipynb raised ZeroDivisionError"),
        ("import os; os._exit(1)", "b.ipynb did not finish"),
        (b"{ cut short", "b.ipynb is not a readable notebook"),
        (b"[]", "b.ipynb is not a readable notebook"),
        (b"\xff\xfe", "b.ipynb is not a readable notebook"),
    ],
)
def test_a_broken_lesson_is_named_and_leaves_nothing_behind(content, message, tmp_path, capsys):
    lesson = tmp_path / "notebooks" / "b.ipynb"
    write_notebook(lesson, code=str(content))
    if isinstance(content, bytes):
        lesson.write_bytes(content)
    assert main(["export", str(tmp_path / "site"), "--course", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [tmp_path / "notebooks"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_in_the_middle_of_a_cell_stops_quietly_and_leaves_nothing(tmp_path):
    started = tmp_path / "started"
    code = f"import time; open({str(started)!r}, 'w').close(); time.sleep(60)"
    write_notebook(tmp_path / "notebooks/a.ipynb", code=code)
    # Tests run as a background job would pass on its deafness to Ctrl+C.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [*CARTLIB[:2], f"{listen}; {CARTLIB[2]}", "export", "site", "--course", "."]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as export:
        while export.poll() is None and not started.exists():
            time.sleep(0.1)
        export.send_signal(signal.SIGINT)
        _, errors = export.communicate(timeout=50)
    assert (export.returncode, errors) == (130, "cartlib: stopped.\n")
    assert set(tmp_path.iterdir()) == {tmp_path / "notebooks", started}


@pytest.mark.parametrize("failure", [PermissionError(13, "In use"), KeyboardInterrupt()])
def test_whichever_move_fails_the_earlier_export_is_whole(failure, tmp_path, monkeypatch):
    def export(words):
        with drafting(site) as draft:
            (draft / "files").mkdir()
            for name in names:
                (draft / name).write_text(words)

    def rename(source, target, rename=Path.rename):
        if next(moves) == 0:
            raise failure
        return rename(source, target)

    site, names = tmp_path / "site", {"a.html", "files/b.csv", "index.html"}
    export("old")
    monkeypatch.setattr(Path, "rename", rename)
    for n_moved in range(6):
        moves = iter(range(n_moved, -99, -1))
        with pytest.raises((OSError, KeyboardInterrupt)) as raised:
            export("new")
        assert raised.type is KeyboardInterrupt or "has it open" in str(raised.value)
        assert files_in(site) == names and list(tmp_path.iterdir()) == [site]
        assert {(site / name).read_text() for name in names} == {"old"}
    export("new")
    assert (site / "a.html").read_text() == "new" and list(tmp_path.iterdir()) == [site]


def test_old_pages_that_cannot_be_put_back_are_not_deleted(tmp_path, monkeypatch):
    def rename(source, target, rename=Path.rename):
        if source.name == "index.html" or target.parent == site:
            raise PermissionError(13, "In use", str(source))
        return rename(source, target)

    with drafting(site := tmp_path / "site") as draft:
        (draft / "a.html").write_text("old")
        (draft / "index.html").write_text("old")
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(OSError, match=r"\.cartlib-\w+\.old"), drafting(site):
        pass
    assert [page.read_text() for page in tmp_path.rglob("*.html")] == ["old", "old"]


def test_the_preview_serves_scripts_as_scripts_whatever_the_system_says(tmp_path, monkeypatch):
    def fetch(address):
        connection = HTTPConnection(urlsplit(address).netloc, timeout=60)
        connection.request("GET", "/files/notebooks/a.js")
        with connection.getresponse() as response:
            return (
                urlsplit(address).hostname,
                response.getheader("Content-Type"),
                response.read(),
            )

    def serve_one(server):
        server.handle_request()
        raise KeyboardInterrupt

    write_notebook(tmp_path / FIRST_LESSON, "[a script](a.js)")
    (tmp_path / "notebooks/a.js").write_text("go()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    monkeypatch.setattr(preview.Server, "serve_forever", serve_one)
    with ThreadPoolExecutor() as browser:
        visits = []
        monkeypatch.setattr(
            "webbrowser.open", lambda x: visits.append(browser.submit(fetch, x))
        )
        assert main(["export", "--preview"]) == 0
    host, kind, content = visits[0].result()
    assert (host, content) == ("127.0.0.1", b"go()") and kind.endswith("/javascript")


def test_the_site_is_not_made_in_a_private_folder(tmp_path):
    # On Windows it would keep that folder's owner-only access.
    with drafting(tmp_path / "site") as draft:
        assert draft.parent.stat().st_mode == draft.stat().st_mode


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine"], "mine is already there"),
        (["mine/index.html"], "index.html is already there"),
        (["no/such"], "there is no folder"),
        (["--course", "mine"], "There are no lessons in"),
        (["--include", "notebooks/none.csv"], "Cannot include notebooks/none.csv"),
        (["--include", "mine/index.html"], "there is no such file in"),
    ],
)
def test_a_bad_folder_is_refused(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "index.html").write_text("my work")
    assert main(["export", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert files_in(tmp_path) == {"mine/index.html"}
    assert (tmp_path / "mine" / "index.html").read_text() == "my work"


def test_a_control_that_needs_too_many_frames_stays_at_its_start():
    slider = Slider(
        lambda a, b: Picture(99, 20, (Text(50, 10, f"{a} and {b}"),)),
        Control("a", "first", range(300)),
        Control("b", "second", [7, 8], start=8),
    )
    html = BeautifulSoup(slider_html(slider), "html.parser")
    frames = json.loads(html.script.string)
    assert len(frames) == 300 and ">299 and 8<" in frames["299"]
    assert html.select_one(".fixed").text.startswith("second: 8 ")


def test_words_in_a_formula_stay_text_and_a_broken_formula_stays_as_typed(capsys):
    math = BeautifulSoup(to_mathml(r"\text{R\&D<b>} \le 1", "inline"), "html.parser")
    assert math.text == "R&D<b>≤1"
    assert to_mathml(r"\frac{<1}{", "inline") == r'<code class="latex">\frac{&lt;1}{</code>'
    assert "not valid LaTeX" in capsys.readouterr().out


def test_every_formula_in_the_course_becomes_mathml():
    n_formulas = 0
    for path in COURSE.glob("notebooks/**/[!.]*.ipynb"):
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "markdown":
                html = MarkdownWithMath(Renderer(escape=False)).render(cell.source)
                page = BeautifulSoup(html, "html.parser")
                n_formulas += len(page.select("math"))
                assert not page.select(".latex"), path
                for code in page.select("code, pre"):
                    code.clear()
                assert not re.search(r"\$|\\[a-z]", page.text), (path, page.text)
    assert n_formulas > 0


@pytest.fixture
def offline():
    """A browser page with no network. The test fails if it asks for one, or a script fails."""
    with open_browser() as browser, browser.new_context(offline=True) as context:
        page, addresses, errors = context.new_page(), [], []
        page.on("request", lambda request: addresses.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert {urlsplit(address).scheme for address in addresses} <= {"file", "data"}
    assert errors == []


@pytest.mark.browser
def test_each_kind_of_control_works_with_no_kernel(site, offline):
    offline.goto((site / "01 fish.html").as_uri())
    picture = offline.locator(".screen text")
    expect(picture).to_have_text("20 cod first")
    offline.get_by_label("how many").press("ArrowRight")
    expect(picture).to_have_text("30 cod first")
    offline.get_by_label("which").select_option(index=1)
    offline.get_by_role("button", name="again").click()
    expect(picture).to_have_text("30 </script><b> second")
    expect(offline.locator("output")).to_have_text(["30", "second"])


@pytest.mark.browser
def test_formulas_are_drawn_in_the_pages_own_font(offline):
    latex = r"\text{as a leaf} - \text{as a branch} = \sqrt{\frac{p_k}{n}}"
    offline.set_content(whole_page("", to_mathml(latex, "block")))
    assert offline.evaluate("document.fonts.ready.then(f => [...f][0].status)") == "loaded"
    word, sign, p, k = (
        offline.locator(selector).first.bounding_box()
        for selector in ("mi", "mo", "msub > :first-child", "msub > :last-child")
    )
    assert sign["x"] - (word["x"] + word["width"]) > 2
    assert k["y"] + k["height"] > p["y"] + p["height"] / 2 and k["height"] < p["height"]
    # The root sign has ink beside the denominator.
    root = Image.open(BytesIO(offline.locator("msqrt").screenshot())).convert("L")
    assert root.crop((0, root.height * 3 // 4, 16, root.height)).getextrema()[0] < 128


@pytest.mark.browser
def test_nothing_is_cut_off_or_tiny_on_a_phone(offline):
    slider = Slider(
        lambda n: Picture(700, 40, (Text(350, 20, str(n)),)), Control("n", "a long name", [1])
    )
    formula = to_mathml(" + ".join([r"\frac{10}{15} \times 0.48"] * 9), "block")
    across = pd.DataFrame("right", ["went"], [14, 14.5, *range(15, 25)]).to_html()
    offline.set_viewport_size({"width": 390, "height": 800})
    offline.set_content(whole_page("", f"<main>{formula}{across}{slider_html(slider)}</main>"))
    expect(offline.get_by_text("for the rest")).to_be_visible()
    offline.locator("td").last.scroll_into_view_if_needed()
    heading, cell = (offline.locator(x).last.bounding_box() for x in ("thead th", "td"))
    assert heading["x"] == cell["x"] and heading["y"] < cell["y"]
    for part in offline.locator("tbody th, td:last-child, mfrac, label").all():
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    assert offline.locator(".screen text").bounding_box()["height"] >= 11
    offline.get_by_role("button", name="see all of it").click()
    assert offline.locator(".screen svg").bounding_box()["width"] <= 390


@pytest.mark.browser
@pytest.mark.chinese_font
def test_a_crowded_chinese_table_keeps_its_words_on_one_line(offline):
    printed = pd.DataFrame([["与父母同住"] * 12]).to_html()
    typed = f"<table><tr>{'<td>不及格</td>' * 12}</tr></table>"
    offline.set_viewport_size({"width": 390, "height": 800})
    with speaking("zh"):
        offline.set_content(whole_page("", f"<main>{printed}{typed}</main>"))
    assert all(row.bounding_box()["height"] < 40 for row in offline.locator("tr").all())


@pytest.mark.browser
def test_a_real_lesson_has_its_slider_with_no_network(tmp_path, offline):
    (tmp_path / "notebooks").mkdir()
    shutil.copy(COURSE / "notebooks" / "08_moons.ipynb", tmp_path / "notebooks")
    site = tmp_path / "site"
    # Playwright's event loop is running here, so the export gets a process of its own.
    subprocess.run([*CARTLIB, "export", site, "--course", tmp_path], check=True)
    offline.goto((site / "index.html").as_uri())
    offline.get_by_role("link", name="08 · ").click()

    offline.get_by_text("Check your prediction").first.click()
    slider = offline.locator(".slider", has=offline.get_by_label("depth")).first
    before = slider.locator(".screen").inner_text()
    slider.get_by_label("depth").press("End")
    expect(slider.locator(".screen")).not_to_have_text(before, use_inner_text=True)
    expect(slider.locator(".screen")).to_contain_text("leaves")
