"""Check an installed cartlib as a new user meets it: open the course, then run its lessons.

Run it with the Python of an environment that has cartlib from a wheel or a git URL.
"""

import re
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import nbformat
from nbclient import NotebookClient

EXPECTED = sorted(path.name for path in Path(__file__).parent.parent.glob("notebooks/*.ipynb"))


def fetch(link: str) -> bytes:
    """JupyterLab prints its link a moment before it starts to listen."""
    deadline = time.monotonic() + 60
    while True:
        try:
            with build_opener(ProxyHandler({})).open(link, timeout=60) as page:
                return page.read()
        except URLError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def open_course(folder: Path) -> None:
    """Type `cartlib` in the folder, and fetch the page that it offers."""
    command = [str(Path(sys.executable).with_name("cartlib")), "--no-browser"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=folder, **output) as server:
        try:
            links = (re.search(r"http://127\S+token=\w+", line) for line in server.stdout)
            link = next(filter(None, links))[0]
            assert "00_start_here" in link, link
            assert b"JupyterLab" in fetch(link)
        finally:
            server.terminate()
            server.communicate()


if __name__ == "__main__":
    assert files("cartlib").joinpath("py.typed").is_file()
    with tempfile.TemporaryDirectory() as empty:
        open_course(Path(empty))
        lessons = sorted(Path(empty).glob("cart-course/notebooks/*.ipynb"))
        assert [lesson.name for lesson in lessons] == EXPECTED, lessons
        for lesson in lessons:
            print(lesson.name, flush=True)
            NotebookClient(nbformat.read(lesson, 4), timeout=600).execute(cwd=lesson.parent)
