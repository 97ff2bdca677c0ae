"""Each menu and button that a lesson or a sheet names has that label on the screen.

A lesson writes a label in bold: after "click" or "press", before "button" or a verb such as
"saves", or as **Menu ▸ Item**.
"""

import re
from pathlib import Path

import pytest
from build_chinese import ENGLISH, in_chinese, read
from jupyter_driver import open_lab

import cartlib
from cartlib.support.language import phrases

NOTEBOOKS = sorted([*ENGLISH.glob("*.ipynb"), *ENGLISH.glob("exercises/*.ipynb")])
BOLD = r"\*\*([^*\n]+)\*\*"
NAMED = {
    "en": [
        rf"(?i)\b(?:click|press|tick|untick)(?: on)?(?: the)? {BOLD}",
        rf"{BOLD} (?:button|menu|box|shows|saves|drops|brings|undoes|takes back)\b",
    ],
    "zh": [
        rf"(?:点击|单击|点开|按下|勾选|(?<![结优缺特要起终中])点){BOLD}",
        rf"{BOLD}(?:按钮|菜单)",
    ],
}
OURS = re.compile(r'(?:button\(\s*|description=|<button.*>\{)say\("(.+?)"\)')
SOURCES = [path.read_text("utf-8") for path in Path(cartlib.__file__).parent.rglob("*.py")]
WIDGETS = {label for source in SOURCES for label in OURS.findall(source)}
JUPYTERS = {"en": {"Restart"}, "zh": {"重新启动"}}  # The browser test finds these in a dialog.


def prose(path, language):
    cells = read(in_chinese(path) if language == "zh" else path).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def buttons_in(text, language):
    found = {label for pattern in NAMED[language] for label in re.findall(pattern, text)}
    return {label for label in found if "▸" not in label}


def menus_in(language):
    text = "\n".join(prose(path, language) for path in NOTEBOOKS)
    return {tuple(label.split(" ▸ ")) for label in re.findall(BOLD, text) if "▸" in label}


@pytest.mark.parametrize("language", NAMED)
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_button_has_the_label_that_the_text_gives_it(path, language):
    text = prose(path, language)
    real = {phrases(language).get(label, label) for label in WIDGETS} | JUPYTERS[language]
    real |= set(re.findall("<summary>(.+?)</summary>", text))
    assert buttons_in(text, language) - real == set()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_chinese_names_each_button_that_the_english_does(path):
    named = WIDGETS & set(re.findall(BOLD, prose(path, "en")))
    wanted = {phrases("zh")[label] for label in named}
    assert wanted - set(re.findall(BOLD, prose(path, "zh"))) == set()


def test_the_patterns_find_labels_and_not_terms():
    assert {"Keep", "Save PNG", "Upload"} <= WIDGETS
    english = "Press **Go**. **Save** saves it. A **leaf** has none."
    assert buttons_in(english, "en") == {"Go", "Save"}
    assert buttons_in("点**走**。**存**按钮。结点**怎么分**。", "zh") == {"走", "存"}


@pytest.mark.browser
@pytest.mark.parametrize("language", NAMED)
def test_jupyterlabs_menus_have_the_labels_that_the_text_gives_them(language):
    # JupyterLab joins some labels from parts, so its language pack cannot tell us these.
    notebook = ("zh/" if language == "zh" else "") + NOTEBOOKS[0].name
    with open_lab(language=language) as lab, lab.open(notebook) as page:

        def item(menu, label):
            page.locator("#jp-MainMenu").get_by_text(menu, exact=True).click(timeout=30_000)
            items = page.locator(".lm-Menu .lm-Menu-itemLabel")
            labels = [text.removesuffix("…") for text in items.all_inner_texts()]
            assert label in labels
            return items.nth(labels.index(label))

        menus = menus_in(language)
        for menu, label in menus:
            item(menu, label)
            page.keyboard.press("Escape")
            page.keyboard.press("Escape")
        (restart,) = (menu for menu in menus if menu[0] in ("Kernel", "内核"))
        item(*restart).click()
        page.locator(".jp-Dialog-button").first.wait_for()
        assert JUPYTERS[language] <= set(page.locator(".jp-Dialog-button").all_inner_texts())
