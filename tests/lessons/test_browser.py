"""The lessons' controls under a real mouse, in JupyterLab, in a 1280 x 720 window."""

import nbformat
import pytest
from build_notebooks import LESSONS
from jupyter_driver import (
    SCROLLER,
    choose,
    click,
    drag,
    kernel_answer,
    open_lab,
    picture_change,
    picture_of,
    point_at,
    run_all_cells,
)
from PIL import Image
from playwright.sync_api import expect
from slides import cell_heights, overflows, start_deck

from cartlib.pictures.shapes import SMALLEST_TEXT

pytestmark = pytest.mark.browser
WAIT = 60_000
CONTROLS = ":is(.noUi-handle, select, button, input[type=checkbox], input[type=radio]):visible"
ADVICE = "To use the controls, run this cell and the cells above it."
DEPTH_SLIDER = """
from cartlib import depth_slider, load_dataset
depth_slider(*load_dataset("moons"), max_depth=6)
"""
PICTURES = "e => [...e.querySelectorAll('svg')].map(svg => svg.outerHTML).join()"
LOOK = "e => { const s = getComputedStyle(e); return [s.stroke, s.strokeWidth, s.filter] }"
SMALLEST_POINTS = """svg => Math.min(...[...svg.querySelectorAll('text')].map(
    text => parseFloat(getComputedStyle(text).fontSize) * svg.getScreenCTM().a * 0.75))"""


@pytest.fixture(scope="module")
def lab():
    with open_lab() as lab:
        yield lab


@pytest.fixture
def depth(lab):
    with lab.run(lab.write("depth.ipynb", [DEPTH_SLIDER])) as page:
        yield page.locator(".cartlib-slider")


def check_png(path):
    with Image.open(path) as image:
        assert image.format == "PNG" and image.width >= 600
        darkest, lightest = image.convert("L").getextrema()
    assert darkest < 100 < lightest


def work(lab, panel, control):
    """Do with the mouse whatever this kind of control is for."""
    page, before = panel.page, set(lab.course.rglob("*.png"))
    kind = control.evaluate("e => e.className + ' ' + e.localName").split()
    label = control.text_content()
    if "select" in kind:
        others = control.locator("option:not(:checked)").all_text_contents()
        if not others:
            return point_at(control)
    with kernel_answer(page):
        if "noUi-handle" in kind:
            now, most = (float(control.get_attribute(f"aria-value{n}")) for n in ("now", "max"))
            drag(control, 1 if now < most / 2 else 0)
        elif "select" in kind:
            choose(control, others[0])
        elif label == "Upload":
            with page.expect_file_chooser() as chooser:
                click(control)
            chooser.value.set_files(lab.course / "data" / "weather.csv")
        else:
            click(control)
    if label == "Save PNG":
        (saved,) = set(lab.course.rglob("*.png")) - before
        expect(panel).to_contain_text(f"Saved {saved.name} in ", timeout=WAIT)
        check_png(saved)
        message = panel.locator(".cartlib-status")
        assert abs(message.bounding_box()["y"] - control.bounding_box()["y"]) < 50


def work_every_control(lab, panel):
    """Save PNG goes first, since another control may take the picture away."""
    work(lab, panel, panel.get_by_role("button", name="Save PNG"))
    controls, position = panel.locator(CONTROLS), 0
    pictures = {panel.evaluate(PICTURES)}
    while position < controls.count():  # One control can add or remove others.
        control = controls.nth(position)
        if control.is_enabled():
            work(lab, panel, control)
        pictures.add(panel.evaluate(PICTURES))
        position += 1
    assert len(pictures) > 1


def check_slider_fits(slider, window):
    picture = picture_of(slider).bounding_box()
    assert picture["x"] + picture["width"] <= window["x"] + window["width"]
    assert slider.bounding_box()["height"] <= window["height"]
    assert slider.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert picture_of(slider).evaluate(SMALLEST_POINTS) >= SMALLEST_TEXT - 0.05


def check_slides(page, lesson):
    start_deck(page)
    assert overflows(nbformat.read(lesson, as_version=4), cell_heights(page)) == []
    for picture in picture_of(page.locator(".cartlib-slider")).all():
        assert picture.evaluate(SMALLEST_POINTS) / 0.75 >= 16  # Pixels.
        assert picture.bounding_box()["x"] + picture.bounding_box()["width"] <= 1280
    page.evaluate("window.jupyterapp.commands.execute('deck:stop')")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lessons_slides_fit_and_every_control_works_by_mouse(lab, lesson):
    with lab.run(lesson.name) as page:
        assert page.locator(".jp-FileBrowser").first.is_visible()
        check_slides(page, lesson)
        panels = page.locator(".cartlib-panel")
        n_controls = page.locator(".jp-OutputArea .jupyter-widgets").locator(CONTROLS).count()
        assert n_controls == panels.locator(CONTROLS).count() > 0
        n_collapsed = page.locator(".jp-mod-outputsScrolled").count()
        for panel in panels.all():
            work_every_control(lab, panel)
        for slider in page.locator(".cartlib-slider").all():
            check_slider_fits(slider, page.locator(SCROLLER).bounding_box())
        assert page.locator(".jp-mod-outputsScrolled").count() == n_collapsed
        assert page.locator(".Toastify__toast").count() == 0
        assert page.get_by_text(ADVICE).locator("visible=true").count() == 0


def test_a_leaf_and_its_rectangle_light_each_other(depth):
    picture_of(depth).scroll_into_view_if_needed()
    boxes = picture_of(depth).locator("rect[data-link]")
    rectangle, other = boxes.nth(0), boxes.nth(1)
    link = rectangle.get_attribute("data-link")
    leaf = picture_of(depth).locator(f'rect[data-link="{link}"]').nth(1)
    assert leaf.bounding_box()["x"] > rectangle.bounding_box()["x"]
    for pointed, partner in (leaf, rectangle), (rectangle, leaf):
        depth.page.mouse.move(0, 0)
        unlit, bystander = partner.evaluate(LOOK), other.evaluate(LOOK)
        box = pointed.bounding_box()
        depth.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert partner.evaluate(LOOK) != unlit
        assert other.evaluate(LOOK) == bystander


def test_the_picture_follows_a_drag_before_the_button_is_released(depth):
    handle, mouse = depth.locator(".noUi-handle"), depth.page.mouse
    handle.hover()
    start = handle.bounding_box()
    x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
    mouse.down()
    with picture_change(depth):
        mouse.move(x + 200, y)
    assert "depth 2, " not in picture_of(depth).text_content()
    mouse.move(x, y)
    mouse.up()
    expect(picture_of(depth)).to_contain_text("depth 2, ", timeout=WAIT)


def test_where_python_runs_in_the_browser_save_png_is_a_download(lab):
    pretend = """
from types import SimpleNamespace
from cartlib.widgets import downloads, panel
downloads.sys = panel.sys = SimpleNamespace(platform="emscripten", modules={})
"""
    with lab.run(lab.write("download.ipynb", [pretend, DEPTH_SLIDER])) as page:
        on_disk = set(lab.course.rglob("*.png"))
        for _ in range(2):
            with page.expect_download(timeout=WAIT) as download:
                click(page.get_by_role("button", name="Save PNG"))
            assert download.value.suggested_filename == "depth.png"
            check_png(download.value.path())
        assert set(lab.course.rglob("*.png")) == on_disk


def test_a_lesson_says_what_to_do_once_its_kernel_or_its_server_has_restarted(lab):
    lesson = LESSONS[0].name
    with lab.run(lesson) as page:
        n_panels = page.locator(".cartlib-panel").count()
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        page.evaluate("void (window.done = jupyterapp.commands.execute('kernelmenu:restart'))")
        click(page.locator(".jp-Dialog .jp-mod-accept"))
        page.evaluate("window.done")
        advice = page.get_by_text(ADVICE).locator("visible=true")
        expect(advice).to_have_count(n_panels, timeout=WAIT)
        expect(picture_of(page.locator(".cartlib-slider").first)).to_be_visible()
    lab.restart()
    with lab.open(lesson) as page:
        failures = page.get_by_text("model not found")
        expect(failures).to_have_count(n_panels, timeout=WAIT)
        assert failures.locator("visible=true").count() == 0
        advice = page.get_by_text(ADVICE).locator("visible=true")
        assert advice.count() == n_panels
        still = page.locator(".cartlib-still img").first
        assert still.is_visible() and still.evaluate("e => e.naturalWidth") > 600
        run_all_cells(page)
        expect(advice).to_have_count(0, timeout=WAIT)
        expect(still).to_be_hidden()
