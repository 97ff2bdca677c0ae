"""The Python for a live site: Pyodide, and wheels of the packages that it lacks."""

import json
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from cartlib.commands.site.cache import digests
from cartlib.commands.site.course import TABLES
from cartlib.course.datasets import COURSE, PACKAGE

VERSION = "0.27.7"
MAKERS_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/pyodide.js"
STARTUP = "/lib/python3.12/site-packages/cartlib/commands/site/startup.py"
LOCK = "pyodide-lock.json"
RUNTIME = [LOCK, "pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip"]
# Pyodide's own builds of what the kernel and the lessons need. Each brings its dependencies.
PACKAGES = ["micropip", "ssl", "jedi", "ipython", "matplotlib", "pandas", "scikit-learn"]
# These run as plain Python, so the copies that are installed here will do.
REPACKED = ["chardet", "comm", "et_xmlfile", "graphviz", "ipywidgets", "openpyxl", "xlrd"]


def runtime_files(source: Path, imported: set[str]) -> list[Path]:
    """Pyodide with only the packages that are used: all of them would be far larger."""
    advice = f"Give --pyodide the folder that pyodide-{VERSION}.tar.bz2 unpacks to."
    if not (source / LOCK).is_file():
        raise FileNotFoundError(f"There is no {LOCK} in {source}. {advice}")
    lock = json.loads((source / LOCK).read_bytes())
    version, packages = lock["info"].get("version", "of another series"), lock["packages"]
    if version.split(".")[:2] != VERSION.split(".")[:2]:
        raise ValueError(f"{source} holds Pyodide {version}. {advice}")
    names = PACKAGES + [name for name in packages if imported & set(packages[name]["imports"])]
    for name in names:  # The list grows until it holds every dependency.
        needs = {need.lower().replace("_", "-") for need in packages[name]["depends"]}
        names += needs - set(names)
    files = {*RUNTIME, *(packages[name]["file_name"] for name in names)}
    if missing := sorted(file for file in files if not (source / file).is_file()):
        raise FileNotFoundError(f"{source} lacks {missing[0]}. {advice}")
    return [source / file for file in files]


def pack_wheels(folder: Path) -> list[Path]:
    """Write the wheels from what is installed, so that nothing need be downloaded."""
    folder.mkdir()
    wheels = []
    for name in "cartlib", *REPACKED:
        wheels.append(folder / f"{name}-{distribution(name).version}-py3-none-any.whl")
        with ZipFile(wheels[-1], "w", ZIP_DEFLATED, strict_timestamps=False) as wheel:
            for place, file in files_of(name).items():
                wheel.write(file, place)
    return wheels


def files_of(name: str) -> dict[str, Path]:
    """The files of an installed package, by their place in its wheel."""
    files = {
        file.as_posix(): Path(file.locate())
        for file in distribution(name).files or []
        # Not scripts, compiled speed-ups, or the note of where it was installed from.
        if file.parts[0] != ".."
        and file.suffix not in (".pyc", ".so", ".pyd")
        and file.name != "direct_url.json"
    }
    if name == "cartlib":  # It may be a checkout. Either way, take its tables and no solutions.
        files = {place: file for place, file in files.items() if ".dist-info/" in place}
        code = [file for file in digests(PACKAGE) if not file.startswith("_bundled")]
        files |= {f"cartlib/{file}": PACKAGE / file for file in code}
        files |= {f"cartlib/_bundled/{table.as_posix()}": COURSE / table for table in TABLES}
    return files
