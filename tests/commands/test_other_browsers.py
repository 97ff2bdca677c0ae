"""The live site in Firefox and in WebKit, which Selenium drives with real clicks and keys.

Firefox needs geckodriver (conda-forge has it). WebKit needs Debian's webkit2gtk-driver and a
screen: start pytest with xvfb-run. Both need CARTLIB_PYODIDE.
"""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from test_live import ANSWER, CARTLIB, ENDLESS, PANEL, passes_marked, serving

from cartlib.course.datasets import COURSE

pytestmark = [pytest.mark.browser, pytest.mark.pyodide]
# WebKit's driver gives a download no place to go, so the file is read from its link.
KEEP_DOWNLOAD = """document.addEventListener("click", async (event) => {
    if (!event.target.download) return;
    event.preventDefault();
    window.downloaded = await (await fetch(event.target.href)).text();
}, true)"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not on the PATH")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    # With no graphics card, compositing one spinner takes more time than Python does.
    plain = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.webkitgtk.service.Service(program("WebKitWebDriver"), env=plain)
    if not os.environ.get("DISPLAY"):
        pytest.skip("WebKit needs a screen")
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    runtime = os.environ.get("CARTLIB_PYODIDE") or pytest.skip("CARTLIB_PYODIDE is not set")
    top = tmp_path_factory.mktemp("host")
    options = ["--course", COURSE, "--live", "--pyodide", runtime]
    subprocess.run([*CARTLIB, "export", top / "trees", *options], check=True)
    with serving(top) as host:
        yield f"http://{host}/trees/"


class Student:
    def __init__(self, browser):
        self.browser = browser

    def wait(self, expression):
        script = f"return window.jupyterapp && ({expression})"
        return WebDriverWait(self.browser, 400).until(lambda b: b.execute_script(script))

    def open(self, address):
        self.browser.get(address)
        self.wait(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def click(self, selector, text=""):
        found = self.wait(
            f"[...document.querySelectorAll({selector!r})]"
            f".find(each => each.offsetParent && each.textContent.includes({text!r}))"
        )
        ActionChains(self.browser).move_to_element(found).click().perform()

    def choose(self, menu, item):
        self.click(".lm-MenuBar-itemLabel", menu)
        self.click(".lm-Menu-itemLabel", item)

    def scroll_to(self, source):
        cells = f"{PANEL}.content.widgets"
        has_it = f"c => c.model.type === 'code' && c.model.toJSON().source.includes({source!r})"
        self.browser.execute_script(
            f"return {PANEL}.content.scrollToItem({cells}.findIndex({has_it}), 'center')"
        )
        return self.wait(f"{cells}.find({has_it}).node")

    def type(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def run_cell(self):
        keys = ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(Keys.ENTER)
        keys.key_up(Keys.CONTROL).perform()

    def sees(self, text):
        self.wait(f"{PANEL}.node.textContent.includes({text!r})")


@pytest.fixture(params=[firefox, webkit])
def student(request):
    with request.param() as browser:
        browser.set_window_size(1280, 1000)
        yield Student(browser)


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's, to itself.
def test_a_lesson_a_slider_and_a_hand_in(student, address, tmp_path):
    student.open(address)
    student.choose("Edit", "Clear Outputs of All Cells")
    student.choose("Run", "Run All Cells")
    code = f"{PANEL}.content.model.toJSON().cells.filter(cell => cell.cell_type === 'code')"
    faults = f"{code}.flatMap(cell => cell.outputs).filter(x => x.ename || x.name === 'stderr')"
    student.wait(f"{code}.every(cell => cell.execution_count) || {faults}.length")
    assert student.browser.execute_script(f"return {faults}") == []

    cell = student.scroll_to("depth_slider(X, y")
    student.sees("depth 2,")
    track = cell.find_element(By.CSS_SELECTOR, ".noUi-base")
    student.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", track)
    ActionChains(student.browser).move_to_element(track).click().perform()
    picture = cell.find_element(By.CSS_SELECTOR, ".cartlib-picture")
    WebDriverWait(student.browser, 60).until(lambda _: "depth 2," not in picture.text)
    assert "depth" in picture.text

    student.open(f"{address}lab/index.html?path=notebooks/exercises/02_gini.ipynb")
    student.choose("Run", "Run All Cells")
    student.scroll_to("def gini_from_counts")
    student.sees("Not attempted")
    endless = ENDLESS.replace("depth(tree)", "gini_from_counts(counts)")
    for old, new, verdict in ("...", endless, "no base case"), (endless, ANSWER, "Passed"):
        student.click(".jp-CodeCell .cm-line", f"return {old}")
        student.type(Keys.END, Keys.BACKSPACE * len(old), new)
        student.run_cell()
        student.sees(verdict)

    student.browser.execute_script(KEEP_DOWNLOAD)
    student.choose("File", "Download")
    (tmp_path / "ann.ipynb").write_text(student.wait("window.downloaded"), "utf-8")
    assert passes_marked(tmp_path) == 1
