"""Giving the reader a file, where Python's own folder is not on their computer."""

import json
import sys
from base64 import b64encode
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp

from IPython.display import Javascript, display


def is_remote() -> bool:
    """The live site has no disk, and Colab's belongs to a machine that is soon gone."""
    return sys.platform == "emscripten" or "google.colab" in sys.modules


def download(name: str, content: bytes, show: Callable[[Javascript], object] = display) -> None:
    """Send a file to the browser's downloads. `show` puts a script on the page."""
    if "google.colab" in sys.modules:
        path = Path(mkdtemp(), name)  # Colab fetches it later, so it must stay.
        path.write_bytes(content)
        import_module("google.colab.files").download(str(path))
        return
    address = f"data:application/octet-stream;base64,{b64encode(content).decode()}"
    link = json.dumps({"download": name, "href": address})
    show(Javascript(f"Object.assign(document.createElement('a'), {link}).click()"))
