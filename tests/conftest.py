"""Tests that need an outside program or font skip without it, except in CI, where they fail."""

import os
import shutil
from contextlib import suppress

import matplotlib
import pytest

from cartlib.pictures import fonts

matplotlib.use("Agg")

PROGRAMS = {
    "browser": ("chromium", "Chromium"),
    "dot": ("dot", "the Graphviz program"),
    "pandoc": ("pandoc", "pandoc"),
}


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the everyday loop")
    config.addinivalue_line("markers", "pyodide: needs a Pyodide folder, which CI lacks")
    config.addinivalue_line("markers", "chinese_font: needs a font that draws Chinese")
    config.addinivalue_line("markers", "colab: runs in an environment pinned to Colab's list")
    config.addinivalue_line("markers", "new_sklearn: needs scikit-learn 1.10 or later")
    for marker, (_, name) in PROGRAMS.items():
        config.addinivalue_line("markers", f"{marker}: needs {name}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("browser"):
            item.add_marker("slow")


def pytest_runtest_setup(item):
    for marker, (command, name) in PROGRAMS.items():
        if item.get_closest_marker(marker) and not shutil.which(command):
            pytest.skip(f"{name} is not on the PATH")
    if item.get_closest_marker("chinese_font") and not fonts.family_for("房"):
        pytest.skip("No Chinese font is installed")


@pytest.fixture(scope="session")
def symbolic_links(tmp_path_factory):
    link = tmp_path_factory.mktemp("links") / "link"
    with suppress(OSError):  # Windows wants a privilege for them.
        link.symlink_to("anywhere")
    if not link.is_symlink():
        pytest.skip("This system does not allow symbolic links")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    may_skip = item.get_closest_marker("pyodide") or item.get_closest_marker("new_sklearn")
    if report.skipped and not may_skip and os.environ.get("CARTLIB_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in this run: {report.longrepr}"
    return report
