"""The course as a JupyterLite site, whose Python runs in the student's browser."""

import json
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote, urlsplit

from nbformat import NotebookNode

from cartlib.commands.launcher import lessons_folder
from cartlib.commands.site import pyodide
from cartlib.commands.site.pages import folder_words
from cartlib.support.language import SPOKEN, say

KERNEL = "@jupyterlite/pyodide-kernel-extension"
# The kernel finds an address from its own script, which is in extensions/KERNEL/static/.
KERNEL_TO_TOP = "../../../.."
DOWNLOAD = {"command": "docmanager:download", "rank": 6}
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosave": False,  # live.js does it.
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
    "@jupyterlab/mainmenu-extension:plugin": {
        "menus": [{"id": "jp-mainmenu-file", "items": [DOWNLOAD]}]
    },
}
# JupyterLite's pages look for the top of the site in the first of these scripts.
FRONT_PAGE = """<!DOCTYPE html><meta charset="utf-8">
<script id="jupyter-config-data" type="application/json" data-jupyter-lite-root=".">
{{}}</script>
<script>if (location.protocol != "file:") location.replace("lab/index.html?path={}")</script>
<p>{}</p>
"""


def write_live_site(
    notebooks: dict[Path, NotebookNode], course: Path, site: Path, runtime: str | None
) -> None:
    """`runtime` names a Pyodide folder to serve. Without one, browsers ask its makers."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise ValueError(
            "A live site needs the extra called live. In a checkout, start the command with "
            'uv run --extra live, or run: pip install -e ".[live]". '
            'Elsewhere, run: pip install "jupyterlite-pyodide-kernel==0.6.1"'
        )
    runtime_files = []
    if runtime:
        code = "\n".join(cell.source for each in notebooks.values() for cell in each.cells)
        imported = set(re.findall(r"(?m)^\s*(?:from|import) (\w+)", code))
        runtime_files = pyodide.runtime_files(Path(runtime).expanduser(), imported)
    wheels = pyodide.pack_wheels(course.with_name("wheels"))
    addresses = [f"{KERNEL_TO_TOP}/pyodide/{wheel.name}" for wheel in wheels]
    flood = say("Too much output: the rest is hidden. If the cell never ends, click ■ above.")
    kernel = {
        "pyodideUrl": "./pyodide/pyodide.js" if runtime else pyodide.MAKERS_ADDRESS,
        "disablePyPIFallback": bool(runtime),
        "loadPyodideOptions": {
            "packages": [*pyodide.PACKAGES, *addresses],
            "env": {"PYTHONSTARTUP": pyodide.STARTUP, "CARTLIB_FLOOD_NOTICE": flood},
        },
    }
    for name, notebook in notebooks.items():
        # Not nbformat.writes: JupyterLite would put a comma between the lines of an output.
        text = notebook.cells[0].source if name.suffix == ".md" else json.dumps(notebook)
        (course / name).write_text(text, encoding="utf-8")
    print("Building the site", flush=True)
    build(course, site, kernel)
    (site / "pyodide").mkdir()
    for file in *runtime_files, *wheels:
        shutil.copyfile(file, site / "pyodide" / file.name)
    for script in "live.js", "saving.js":
        shutil.copyfile(Path(__file__).with_name(script), site / script)
    with (site / "lab/index.html").open("a", encoding="utf-8") as lab:
        lab.write('<script type="module" src="../live.js"></script>\n')
    with (site / "service-worker.js").open("a", encoding="utf-8") as worker:
        worker.write(Path(__file__).with_name("turns.js").read_text("utf-8"))
    first = min((name for name in notebooks if name.parent == lessons_folder()), default=Path())
    advice = say("This course runs when it is opened from a web server, with JavaScript on.")
    (site / "index.html").write_text(
        FRONT_PAGE.format(quote(first.as_posix()), advice), "utf-8"
    )


def page_words(host: str) -> dict:
    """All that live.js says. `host` is where Python comes from."""
    return {
        "folders": folder_words(),
        "noPython": say(
            "Python has not started: its download from {host} is blocked or slow. You can "
            "still read and type, and your work is saved. If a reload does not help, ask your "
            "teacher for a site made with cartlib export --live --pyodide.",
            host=host,
        ),
        "died": say(
            "Python crashed, and is starting again. Your text is saved. Repair the cell that "
            "was running, and then run the cells from the top."
        ),
        "elsewhere": say("This file is open in another browser tab. Your work there is saved."),
        "workHere": say("Work here instead"),
        "keptBoth": say("This file was changed elsewhere. That version is now kept as:"),
    }


def build(course: Path, site: Path, kernel: dict) -> None:
    """Run JupyterLite's own builder, in the folder that holds the course's copy."""
    is_chinese = SPOKEN.get() == "zh" and find_spec("jupyterlab_language_pack_zh_CN")
    menus = {"locale": "zh_CN" if is_chinese else "en"}
    config = {
        "appName": say("Decision trees"),
        "exposeAppInBrowser": True,  # For live.js, as are the words below.
        "cartlib": page_words(urlsplit(kernel["pyodideUrl"]).netloc or say("this site")),
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": SETTINGS | {"@jupyterlab/translation-extension:plugin": menus},
    }
    (folder := course.with_name("lite")).mkdir()
    (folder / "jupyter-lite.json").write_text(json.dumps({"jupyter-config-data": config}))
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--no-sourcemaps"]
    command += ["--apps=lab", f"--contents={course}", f"--output-dir={site}"]
    result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    if result.returncode:
        raise ValueError(f"JupyterLite could not build the site: {result.stderr[-600:]}")
