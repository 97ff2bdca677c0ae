"""`cartlib export --live`: what it writes, and the course running in Chromium.

The tests that run Python in the browser need CARTLIB_PYODIDE to name a Pyodide folder.
"""

import json
import os
import re
import shlex
import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from threading import Thread
from urllib.parse import urlsplit
from zipfile import ZipFile

import nbformat
import numpy as np
import pytest
import xlwt
from jupyter_driver import PANEL, choose
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from cartlib.commands.cli import main
from cartlib.commands.site import live, pyodide
from cartlib.commands.site.pages import WIDGET
from cartlib.commands.site.preview import Handler, Server
from cartlib.course.datasets import COURSE

pytestmark = pytest.mark.slow
LESSONS = sorted(path.name for path in COURSE.glob("notebooks/*.ipynb"))
CAPSTONES = sorted(path.name for path in COURSE.glob("notebooks/solutions/capstone*.ipynb"))
PATIENCE = 600_000  # Milliseconds. It only limits a failure.
CDN = urlsplit(pyodide.MAKERS_ADDRESS).netloc
CARTLIB = [sys.executable, "-c", "from cartlib.commands.cli import main; exit(main())"]
ANSWER = "1 - sum(n * n for n in counts) / sum(counts) ** 2"
NAMES = """from cartlib.pictures.picture import Picture
from cartlib.pictures.shapes import Text
from cartlib.widgets.slider import Control, Slider

names = Text(25, 25, "一", size=30), Text(75, 25, "一", size=30, upright=True)
Slider(lambda n: Picture(100, 50, names), Control("n", "n", [1, 2]))"""
# Each save is stored at once, but is reported three seconds later, as on a slow machine.
SLOW_SAVES = """() => {
    const contents = jupyterapp.serviceManager.contents, save = contents.save.bind(contents);
    contents.save = (...all) =>
        save(...all).then(saved => new Promise(done => setTimeout(done, 3000, saved)));
}"""
LATE_SAVES = """() => {
    const contents = jupyterapp.serviceManager.contents, save = contents.save.bind(contents);
    contents.save = (...all) =>
        new Promise(done => setTimeout(done, 3000)).then(() => save(...all));
}"""
PINK_BAR = "[data-mime-type='application/vnd.jupyter.stderr']:visible"
ENDLESS = '1 + max(depth(tree) for side in ["left", "right"])'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A small course with two real exercises, exported by the default route."""
    course = tmp_path_factory.mktemp("course")
    for name in "notebooks/exercises", "notebooks/hand-ins", "data":
        (course / name).mkdir(parents=True)
    sheets = "exercises/02_gini.ipynb", "exercises/03_loan_table.ipynb"
    for sheet in sheets:
        shutil.copy(COURSE / "notebooks" / sheet, course / "notebooks" / sheet)
    tried = nbformat.read(course / "notebooks" / sheets[0], as_version=4)
    for cell in (cell for cell in tried.cells if cell.cell_type == "code"):
        cell.outputs = [new_output("stream", text="Likely mistake: all.")] * (
            "check(" in cell.source
        )
    nbformat.write(tried, course / "notebooks" / sheets[0])
    table = new_output(
        "display_data", {"text/html": "<table>\n<tr><td>cod</td></tr>\n</table>"}
    )
    cells = [new_markdown_cell(" ".join(f"[sheet {n}]({x})" for n, x in enumerate(sheets, 2)))]
    cells += [new_code_cell(NAMES, outputs=[table]), new_code_cell("while True: pass")]
    cells += [new_code_cell("6 * 7"), new_code_cell("# Yours")]
    lesson = new_notebook(cells=cells, metadata=tried.metadata | {"widgets": {"secret": 1}})
    nbformat.write(lesson, course / "notebooks/a b.ipynb")
    for name in "notebooks/marks.csv", "notebooks/hand-ins/ann.ipynb", "data/grades.csv":
        (course / name).write_text("secret")
    site = tmp_path_factory.mktemp("host") / "year 9"
    assert main(["export", str(site), "--course", str(course), "--live"]) == 0
    return site


def test_the_default_site_names_the_makers_and_gives_nothing_away(site):
    files = [path for path in site.glob("files/**/*") if path.is_file()]
    assert {p.name for p in files} == {"a b.ipynb", "02_gini.ipynb", "03_loan_table.ipynb"}
    assert not re.search("Likely|secret", "".join(path.read_text() for path in files))
    assert "path=notebooks/a%20b.ipynb" in (site / "index.html").read_text()
    config = json.loads((site / "jupyter-lite.json").read_text())["jupyter-config-data"]
    (kernel,) = config["litePluginSettings"].values()
    assert kernel["pyodideUrl"] == "https://cdn.jsdelivr.net/pyodide/v0.27.7/full/pyodide.js"
    scripts = site / "extensions" / live.KERNEL / "static"
    packages = kernel["loadPyodideOptions"]["packages"]
    wheels = {(scripts / name).resolve() for name in packages if name.endswith(".whl")}
    assert wheels == set((site / "pyodide").iterdir())
    packed = {name for wheel in wheels for name in ZipFile(wheel).namelist()}
    assert {
        "cartlib/_bundled/data/loan.csv",
        "ipywidgets/__init__.py",
        "xlrd/book.py",
    } <= packed
    assert [name for name in packed if name.endswith((".ipynb", ".so", "url.json"))] == []


def test_a_table_left_in_a_checkout_stays_out_of_the_wheel(tmp_path, monkeypatch):
    shutil.copytree(COURSE / "data", tmp_path / "data")
    (tmp_path / "data/grades.csv").write_text("secret")
    monkeypatch.setattr(pyodide, "COURSE", tmp_path)
    packed = {file.name for file in pyodide.files_of("cartlib").values()}
    assert "loan.csv" in packed and "grades.csv" not in packed


def test_a_chinese_site_opens_the_chinese_lesson(tmp_path, monkeypatch):
    def builder(command, cwd, **_):
        (cwd.with_name("site") / "lab").mkdir()
        shutil.copy(cwd / "jupyter-lite.json", tmp_path)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(live.subprocess, "run", builder)
    monkeypatch.setattr(pyodide, "pack_wheels", lambda folder: [])
    (tmp_path / "notebooks/zh").mkdir(parents=True)
    lesson = new_notebook(cells=[new_markdown_cell("# 从这里开始")])
    nbformat.write(lesson, tmp_path / "notebooks/zh/00_start_here.ipynb")
    monkeypatch.chdir(tmp_path)
    assert main(["export", "--course", ".", "--live", "--language", "zh"]) == 0
    front = (tmp_path / "cart-site/index.html").read_text("utf-8")
    assert "path=notebooks/zh/00_start_here.ipynb" in front and "本课程" in front
    config = json.loads((tmp_path / "jupyter-lite.json").read_text())["jupyter-config-data"]
    assert config["appName"] == "决策树" and "还没有启动" in config["cartlib"]["noPython"]


def test_without_the_extra_the_error_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlite_pyodide_kernel", None)
    assert main(["export", str(tmp_path / "site"), "--live"]) == 1
    assert 'pip install -e ".[live]"' in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_pyodide_folder_gives_what_is_needed_or_says_what_is_wrong(tmp_path):
    def write_lock(version):
        needs = dict.fromkeys([*pyodide.PACKAGES, "pure-eval", "sympy", "lxml"], ())
        packages = {
            name: {"file_name": f"{name}.whl", "imports": [name], "depends": depends}
            for name, depends in (needs | {"ipython": ["Pure_Eval"]}).items()
        }
        lock = {"info": {"version": version}, "packages": packages}
        (tmp_path / pyodide.LOCK).write_text(json.dumps(lock))

    with pytest.raises(FileNotFoundError, match="There is no pyodide-lock.json"):
        pyodide.runtime_files(tmp_path, set())
    needed = [f"{name}.whl" for name in (*pyodide.PACKAGES, "pure-eval")] + pyodide.RUNTIME
    for name in needed:
        (tmp_path / name).touch()
    write_lock("0.29.0")
    with pytest.raises(ValueError, match="holds Pyodide 0.29.0"):
        pyodide.runtime_files(tmp_path, set())
    write_lock("0.27.6")
    assert {file.name for file in pyodide.runtime_files(tmp_path, {"math"})} == set(needed)
    with pytest.raises(FileNotFoundError, match="lacks sympy.whl"):
        pyodide.runtime_files(tmp_path, {"sympy"})


class CDNHandler(Handler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(f"/pyodide/v{pyodide.VERSION}/full"))

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@contextmanager
def serving(folder, handler=Handler, tls=None):
    with Server(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, True, do_handshake_on_connect=False)
        Thread(target=server.serve_forever).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def runtime():
    return os.environ.get("CARTLIB_PYODIDE") or pytest.skip("CARTLIB_PYODIDE is not set")


@pytest.fixture(scope="module")
def stand_in(runtime, tmp_path_factory):
    """Pyodide over HTTPS on this machine, laid out as on the CDN."""
    pem = tmp_path_factory.mktemp("tls") / "pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    subprocess.run([*request, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with serving(runtime, CDNHandler, tls) as host:
        yield host


@pytest.fixture(scope="module")
def link(site):
    """Of the small course, on a plain file server, under a sub-path."""
    with serving(site.parent) as host:
        yield f"http://{host}/year%209/"


@pytest.fixture(scope="module")
def address(runtime, tmp_path_factory):
    """Of the whole course, with Pyodide inside it."""
    top = tmp_path_factory.mktemp("host")
    options = ["--course", COURSE, "--solutions", "--live", "--pyodide", runtime]
    subprocess.run([*CARTLIB, "export", top / "trees", *options], check=True)
    with serving(top) as host:
        yield f"http://{host}/trees/"


@contextmanager
def first_visit(link, cdn="~NOTFOUND"):
    """In a Chromium that reaches only this machine. It fails if a file is not found."""
    rules = f"--host-resolver-rules=MAP {CDN} {cdn}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    options = [rules, "--no-proxy-server", "--ignore-certificate-errors"]
    with (
        sync_playwright() as driver,
        driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=options
        ) as browser,
    ):
        page, missing = browser.new_context().new_page(), []
        page.hosts = set()
        page.context.on("request", lambda r: page.hosts.add(urlsplit(r.url).hostname))
        page.context.on("response", lambda r: r.status == 404 and missing.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.set_default_timeout(PATIENCE)
        page.goto(link)
        yield page
    assert [url for url in missing if not url.endswith("/favicon.ico")] == []


@contextmanager
def visit(address, notebook=None):
    path = f"lab/index.html?path=notebooks/{notebook}" if notebook else ""
    with first_visit(address + path) as page:
        wait_for_kernel(page)
        yield page
    assert page.hosts - {None} == {"127.0.0.1"}


def wait_for_kernel(page):
    status = f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel?.status"
    page.wait_for_function(f"() => ({status}) === 'idle'")


def run_all(page):
    """Run every cell, see that none raised or warned, and give all that they printed."""
    for command in "clear-all-cell-outputs", "run-all-cells":
        page.evaluate(f"window.jupyterapp.commands.execute('notebook:{command}')")
    cells = page.evaluate(f"{PANEL}.content.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [out for out in outputs if "ename" in out or out.get("name") == "stderr"] == []
    assert all(cell["execution_count"] for cell in cells if cell["cell_type"] == "code")
    return "".join("".join(output.get("text", "")) for output in outputs)


def text_in_editor(page, path):
    return page.evaluate(
        """async path => {
            const {context} = await jupyterapp.commands.execute('docmanager:open', {path});
            await context.ready;
            return context.model.toString();
        }""",
        f"notebooks/{path}",
    )


def scroll_to(page, source):
    """Bring the cell that has this text onto the screen, and give it."""
    page.evaluate(
        f"""text => {{
            const cells = {PANEL}.content.widgets;
            const found = cells.findIndex(cell => cell.model.type === 'code'
                && cell.model.sharedModel.getSource().includes(text));
            return {PANEL}.content.scrollToItem(found, 'center');
        }}""",
        source,
    )
    return page.locator(".jp-CodeCell:visible", has_text=source).first


@pytest.mark.browser
@pytest.mark.pyodide
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_runs(lesson, address):
    with visit(address, lesson) as page:
        printed = run_all(page)
        cells = page.evaluate(f"{PANEL}.content.model.toJSON().cells")
        for number in (n for n, cell in enumerate(cells) if WIDGET in str(cell)):
            page.evaluate(f"{PANEL}.content.scrollToItem({number})")
            assert page.locator(PINK_BAR).count() == 0
    closing = "The library so far"
    assert (closing in printed) == (
        closing in (COURSE / "notebooks" / lesson).read_text("utf-8")
    )


@pytest.mark.browser
@pytest.mark.pyodide
@pytest.mark.parametrize("capstone", CAPSTONES)
def test_a_capstone_runs_with_its_answers_and_downloads_them(capstone, address):
    with visit(address, f"solutions/{capstone}") as page:
        with page.expect_download() as download:
            printed = run_all(page)
        code = download.value.path().read_text("utf-8")
        assert download.value.suggested_filename == "my_cart.py" and "def my_predict(" in code
        assert text_in_editor(page, "solutions/my_cart.py") == code
    assert "Passed." in printed and not re.search("Not right yet|Not attempted", printed)


@pytest.mark.browser
@pytest.mark.pyodide
def test_the_link_opens_a_lesson_whose_slider_moves_and_saves(address):
    with visit(address) as page:
        run_all(page)
        slider = scroll_to(page, "depth_slider(X, y").locator(".cartlib-slider")
        picture = slider.locator(".cartlib-picture")
        expect(picture).to_contain_text("depth 2", timeout=60_000)
        slider.locator(".noUi-base").first.click()
        expect(picture).not_to_contain_text("depth 2,", timeout=60_000)
        with page.expect_download(timeout=60_000) as download:
            slider.get_by_role("button", name="Save PNG").click()
        with Image.open(download.value.path()) as image:
            assert image.format == "PNG" and image.width > 1000


@pytest.mark.browser
@pytest.mark.pyodide
def test_a_table_and_an_old_workbook_can_be_uploaded(address, tmp_path):
    def upload(name):
        with page.expect_file_chooser(timeout=60_000) as chooser:
            picker.get_by_role("button", name="Upload").click()
        chooser.value.set_files(tmp_path / name)

    def grow(column, label):
        expect(picker).to_contain_text(column, timeout=60_000)
        picker.get_by_role("button", name="Grow").click()
        expect(picker.locator("svg[role=img]")).to_contain_text(label, timeout=60_000)

    rows = [f"{n % 7},{'crème' if n % 7 > 3 else 'brûlée'}" for n in range(40)]
    (tmp_path / "mine.csv").write_text("\n".join(["spoons,pudding", *rows]), "cp1252")
    sheet = (book := xlwt.Workbook()).add_sheet("marks")
    marks = [("学时", "结果"), *((n % 7, "及格" if n % 7 > 3 else "重修") for n in range(40))]
    for number, row in enumerate(marks):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    book.save(tmp_path / "old.xls")
    with visit(address, "18_your_own_table.ipynb") as page:
        run_all(page)
        picker = scroll_to(page, "TablePicker(GRADEBOOK")
        upload("mine.csv")
        choose(picker.get_by_label("encoding"), "'brûlée' in cp1252")
        grow("spoons", "crème")
        upload("old.xls")
        grow("学时", "及格")


def tab(page, name):
    return page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text=name)


def open_sheet(page, number):
    tab(page, "a b.ipynb").click()
    page.get_by_role("link", name=f"sheet {number}").click()
    page.wait_for_function(f"{PANEL}.context.path.includes('/0{number}') && {PANEL}.isRevealed")


def write_answer(page):
    stub = scroll_to(page, "def gini_from_counts").locator(".cm-line", has_text="return")
    stub.click()  # To the right of its text, so at its end.
    for _ in "...":
        page.keyboard.press("Backspace")
    page.keyboard.insert_text(ANSWER)


def download_from_menu(page, folder):
    page.get_by_role("menuitem", name="File", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Download", exact=True).click()
    download.value.save_as(folder / download.value.suggested_filename)
    assert download.value.suggested_filename == "notebooks_exercises_02_gini.ipynb"


def reload_and_find(page, text):
    assert page.locator(".jp-Dialog").count() == 0
    tabs = page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text=".ipynb").count()
    page.reload()
    page.wait_for_function(
        f"window.jupyterapp && {PANEL}?.context?.path.includes('/02_') && {PANEL}.isRevealed"
    )
    expect(tab(page, ".ipynb")).to_have_count(tabs, timeout=PATIENCE)
    expect(scroll_to(page, "def gini_from_counts")).to_contain_text(text, timeout=60_000)


def throttle(page, rate):
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": rate})
    return session


def press_stop(page):
    page.locator("[data-command='notebook:interrupt-kernel']:visible").click(timeout=20_000)
    page.locator(".jp-Dialog button.jp-mod-accept").click(timeout=20_000)
    wait_for_kernel(page)


def passes_marked(folder):
    command = [*CARTLIB, "mark", folder, "-o", folder / "marks.csv"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return int(re.search(r"\.ipynb.*?(\d+) of \d+", printed)[1])


@pytest.mark.browser
def test_work_is_kept_when_saves_are_slow_and_python_cannot_be_fetched(link, tmp_path):
    with first_visit(link) as page:
        notice = page.get_by_role("alert").filter(has_text=CDN)
        expect(notice).to_contain_text("--pyodide", timeout=PATIENCE)
        expect(page.locator(".jp-OutputArea-output")).to_have_text("cod", timeout=PATIENCE)
        notice.click()
        page.evaluate(SLOW_SAVES)
        open_sheet(page, 3)
        open_sheet(page, 2)
        prefix = "label => getComputedStyle(label, '::before').content"
        labels = [tab(page, x).locator(".lm-TabBar-tabLabel") for x in ("02_gini", "a b")]
        assert [label.evaluate(prefix) for label in labels] == ['"Exercises · "', "none"]

        write_answer(page)
        for word in "  # typed", " during", " saves":
            page.keyboard.insert_text(word)
            page.wait_for_timeout(1500)
        page.evaluate("jupyterapp.commands.execute('docmanager:show-in-file-browser')")
        page.keyboard.press("Escape")
        scroll_to(page, ANSWER).locator(".cm-line", has_text="typed").click()
        page.keyboard.press("End")
        page.keyboard.insert_text(" at last")
        page.locator(".jp-DirListing-item", has_text="02_gini").click(button="right")
        with page.expect_download() as listed:
            page.get_by_role("menuitem", name="Download", exact=True).click()
        assert "typed during saves at last" in listed.value.path().read_text()
        download_from_menu(page, tmp_path)
        reload_and_find(page, "typed during saves at last")
    assert passes_marked(tmp_path) == 1


@pytest.mark.browser
@pytest.mark.pyodide
def test_from_the_link_to_the_marks_on_a_slow_machine(link, stand_in, tmp_path):
    with first_visit(link, stand_in) as page:
        open_sheet(page, 2)  # Its kernel starts while the lesson's does.
        wait_for_kernel(page)
        throttle(page, 4)
        write_answer(page)
        on_screen = run_all(page).count("Passed")
        download_from_menu(page, tmp_path)
        assert page.get_by_text("Python has not started").count() == 0
        reload_and_find(page, ANSWER)
    assert page.hosts - {None} == {"127.0.0.1", CDN}
    assert passes_marked(tmp_path) == on_screen == 1


@pytest.mark.browser
@pytest.mark.pyodide
@pytest.mark.chinese_font
def test_chinese_is_saved_in_a_png_and_the_stop_button_ends_a_loop(link, stand_in):
    def run(source):
        scroll_to(page, source).locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        return scroll_to(page, source)

    with first_visit(link, stand_in) as page:
        wait_for_kernel(page)
        with page.expect_download() as download:
            run("Slider(").get_by_role("button", name="Save PNG").click()
        with Image.open(download.value.path()) as image:
            lying, upright = np.array_split(np.array(image.convert("L")) < 128, 2, axis=1)
        for ink in lying, upright.T:  # 一 is one stroke. A missing glyph is a square.
            assert ink.any(axis=0).sum() > 4 * ink.any(axis=1).sum() > 0

        run("while True")
        page.wait_for_function(f"{PANEL}.sessionContext.session.kernel.status === 'busy'")
        press_stop(page)
        expect(run("6 * 7")).to_contain_text("42", timeout=PATIENCE)


def type_and_run(page, code):
    """Put this in the small course's last cell, in place of what is there. Gives its output."""
    scroll_to(page, "# Yours").locator(".cm-line").first.click()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(f"# Yours\n{code}")
    page.keyboard.press("Control+Enter")
    return page.locator(".jp-CodeCell", has_text="# Yours").locator(".jp-OutputArea").first


def stored(page, path):
    content = "path => jupyterapp.serviceManager.contents.get(path, {content: true})"
    return json.dumps(page.evaluate(content, f"notebooks/{path}")["content"])


@pytest.mark.browser
@pytest.mark.pyodide
def test_a_flood_of_output_leaves_the_stop_button_working(link, stand_in):
    floods = {
        "i = 0\nwhile i < 3: print(i)": "Too much output",
        "import sys\nwhile True: print('a'); print('b', file=sys.stderr); display(7)": "7",
        "import IPython.display as d\nwhile True: d.clear_output(True); print(8)": "8",
    }
    with first_visit(link, stand_in) as page:
        wait_for_kernel(page)
        output = type_and_run(page, "for n in range(10_000): print(n)")
        expect(output).to_have_text("\n".join(map(str, range(10_000))), timeout=60_000)
        for code, words in floods.items():
            expect(type_and_run(page, code)).to_contain_text(words, timeout=60_000)
            assert json.dumps(code)[1:-1] in stored(page, "a b.ipynb")
            page.wait_for_timeout(3000)
            press_stop(page)
        expect(type_and_run(page, "6 * 9")).to_contain_text("54", timeout=60_000)


@pytest.mark.browser
@pytest.mark.pyodide
def test_a_cell_is_saved_before_it_runs(link, stand_in):
    code = "import json; print('ran', 'Witness' in open('a b.ipynb', encoding='utf-8').read())"
    with first_visit(link, stand_in) as page:
        wait_for_kernel(page)
        page.evaluate(LATE_SAVES)
        expect(type_and_run(page, code)).to_contain_text("ran True", timeout=60_000)


@pytest.mark.browser
@pytest.mark.pyodide
def test_accidents_get_their_hints_and_a_crash_is_announced(link, stand_in):
    check = "from cartlib.course.exercises import check\ndef depth(tree):\n    return {}\n"
    slip = ANSWER.replace("1 -", "1 +")
    accidents = {
        check.format(ENDLESS) + "check('depth', depth)": "no base case",
        "depth({})": "RecursionError",
        check.format("sorted([1, 2], key=depth)") + "check('depth', depth)": "no base case",
        check.format("int(input('How deep?'))") + "check('depth', depth)": "calls `input()`",
        f"def g(counts): return {slip}\ncheck('gini_from_counts', g)": "should be `return 1 -",
    }
    with first_visit(link, stand_in) as page:
        wait_for_kernel(page)
        for code, words in accidents.items():
            expect(type_and_run(page, code)).to_contain_text(words, timeout=120_000)
            wait_for_kernel(page)
        type_and_run(page, "name = input('Who?'); print('Hello', name)")
        page.locator(".jp-Stdin-input").fill("Ann")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Hello Ann")).to_be_visible(timeout=60_000)

        crash = f"import sys; sys.setrecursionlimit(10**6)\n{check.format(ENDLESS)}depth(0)"
        type_and_run(page, crash)
        page.get_by_role("alert").filter(has_text="Python crashed").click(timeout=120_000)
        wait_for_kernel(page)
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        expect(type_and_run(page, "6 * 9")).to_contain_text("54", timeout=60_000)


@pytest.mark.browser
def test_two_tabs_take_turns_and_neither_loses_work(link, tmp_path):
    def add(page, words):
        scroll_to(page, ANSWER).locator(".cm-line", has_text=ANSWER).click()
        page.keyboard.press("End")
        page.keyboard.type(words, delay=150)

    with first_visit(link) as first:
        open_sheet(first, 2)
        second = first.context.new_page()
        second.goto(f"{link}lab/index.html?path=notebooks/exercises/02_gini.ipynb")
        notices = [p.get_by_text("open in another browser tab") for p in (first, second)]
        expect(notices[1]).to_be_visible(timeout=PATIENCE)
        write_answer(first)
        first.wait_for_timeout(2500)
        download_from_menu(second, tmp_path)  # From the tab that has not seen the answer.
        assert ANSWER in next(tmp_path.iterdir()).read_text("utf-8")

        add(first, "  # one")
        second.get_by_role("button", name="Work here instead").click()
        expect(notices[0]).to_be_visible(timeout=60_000)
        expect(notices[1]).to_be_hidden(timeout=60_000)
        add(second, " two")
        first.keyboard.type("lost\n")
        assert "lost" not in first.evaluate(f"{PANEL}.content.model.toString()")
        second.wait_for_timeout(2500)
        assert second.locator(".jp-Dialog").count() == 0
        second.close()
        expect(notices[0]).to_be_hidden(timeout=60_000)
        add(first, " three")
        first.wait_for_timeout(2500)
        reload_and_find(first, "# one two three")


@pytest.mark.browser
def test_a_file_that_is_changed_under_an_open_notebook_is_kept_too(link, tmp_path):
    upload = tmp_path / "02_gini.ipynb"
    nbformat.write(new_notebook(cells=[new_markdown_cell("From home.")]), upload)
    with first_visit(link) as page:
        open_sheet(page, 2)
        page.evaluate("jupyterapp.commands.execute('docmanager:show-in-file-browser')")
        expect(page.locator(".jp-DirListing-item", has_text="02_gini")).to_be_visible()
        page.wait_for_timeout(2500)
        with page.expect_file_chooser() as chooser:
            page.locator("[data-jp-item-name=uploader] jp-button").click()
        chooser.value.set_files(upload)
        page.get_by_role("button", name="Overwrite").click()
        page.wait_for_timeout(1000)
        write_answer(page)
        expect(page.get_by_text("That version is now kept as")).to_be_visible(timeout=60_000)
        page.wait_for_timeout(2500)
        assert page.locator(".jp-Dialog").count() == 0
        assert ANSWER in stored(page, "exercises/02_gini.ipynb")
        (copy,) = page.locator(".jp-DirListing-itemText", has_text="copy").all_inner_texts()
        assert "From home." in stored(page, f"exercises/{copy}")


@pytest.mark.browser
@pytest.mark.pyodide
def test_a_forest_may_ask_for_every_core(link, stand_in):
    code = """import cartlib
cartlib.ForestClassifier(4, n_jobs=-1).fit(*cartlib.load_dataset("iris"))
print("grown")"""
    with first_visit(link, stand_in) as page:
        wait_for_kernel(page)
        output = type_and_run(page, code)
        expect(output).to_contain_text(re.compile("grown|Error"), timeout=PATIENCE)
        expect(output).to_have_text("grown")


@pytest.mark.browser
@pytest.mark.pyodide
@pytest.mark.skipif(os.name == "nt", reason="The workflow runs on Linux")
def test_the_github_workflow_makes_a_site_that_runs_in_both_languages(stand_in, tmp_path):
    workflow = (COURSE / ".github/workflows/pages.yml").read_text("utf-8")
    for folder in ".github", "notebooks", "data":
        shutil.copytree(COURSE / folder, tmp_path / folder)
    for command in re.findall(r"- run: (.+)", workflow):
        here = command.replace("uv run --extra live cartlib", shlex.join(CARTLIB))
        subprocess.run(here, shell=True, check=True, cwd=tmp_path)
    published = re.search(r"path: (.+)", workflow)[1]
    assert not list((tmp_path / published).glob("*/files/**/solutions"))
    with (
        serving(tmp_path) as host,
        first_visit(f"http://{host}/{published}/", stand_in) as page,
    ):
        for name, printed in ("English", "342 penguins"), ("中文", "342 只企鹅"):
            page.goto(f"http://{host}/{published}/")
            page.get_by_role("link", name=name).click()
            wait_for_kernel(page)
            assert printed in run_all(page)
