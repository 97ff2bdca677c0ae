"""The version, and the workflows that GitHub runs."""

import re
from pathlib import Path

import yaml

import cartlib
from cartlib.commands.cli import main
from cartlib.commands.site import pyodide

ROOT = Path(__file__).parent.parent


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_the_command_and_the_changelog_give_the_packages_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"cartlib {cartlib.__version__}\n"
    headings = re.findall(r"^## (.+)", read("CHANGELOG.md"), re.MULTILINE)
    assert headings[0] == cartlib.__version__
    assert all(re.fullmatch(r"\d+\.\d+\.\d+", heading) for heading in headings)


def test_the_test_workflow_runs_only_what_our_own_ci_does_and_fetches_our_pyodide():
    jobs = yaml.safe_load(read(".github/workflows/tests.yml"))["jobs"]
    ours = " ".join(read(".ci/run").replace("\\\n", " ").split())
    steps = [step for job in jobs.values() for step in job["steps"] if "run" in step]
    untested = [step.get("name") for step in steps if step["run"] not in ours]
    assert untested == ["Fetch Pyodide from its makers"]
    assert jobs["browser"]["env"]["PYODIDE"] == pyodide.VERSION
