"""Imports run one way: a module uses its own tier or an earlier one, and never in a circle."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest

import cartlib

PACKAGE = Path(cartlib.__file__).parent
CORE = {"tree", "by_hand", "splits", "pruning"}
FOLDERS = (
    "topics support general fast models words pictures working widgets spreadsheet course "
    "commands"
)
TIERS = [CORE, *({folder} for folder in FOLDERS.split())]
# Only these methods look ahead, and they import when they are called.
LOOK_AHEAD = {"_repr_mimebundle_", "plot"}
VERSION_READERS = ["cartlib.commands.cli"]  # Nothing else imports from the top of the package.
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(path, skipping=LOOK_AHEAD):
    found, to_visit = set(), [ast.parse(path.read_text("utf-8"))]
    while to_visit:
        node = to_visit.pop()
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
            module = resolve_name("." * node.level + (node.module or ""), package)
            found |= {f"{module}.{alias.name}" for alias in node.names}
        elif getattr(node, "name", None) not in skipping:
            to_visit += ast.iter_child_nodes(node)
    # `from a.b import c` names the module a.b, unless c is a module itself.
    return {name if name in MODULES else name.rsplit(".", 1)[0] for name in found}


def tier(module):
    (number,) = (i for i, names in enumerate(TIERS) if module.split(".")[1] in names)
    return number


GRAPH = {name: imports(path) for name, path in MODULES.items()}


def test_no_module_imports_from_a_later_tier():
    ours = [(a, b) for a in GRAPH for b in GRAPH[a] if b.startswith("cartlib.")]
    assert ("cartlib.by_hand", "cartlib.tree") in ours
    assert [(a, b) for a, b in ours if tier(b) > tier(a)] == []
    assert [name for name in GRAPH if "cartlib" in GRAPH[name]] == VERSION_READERS


@pytest.mark.slow
def test_there_are_no_cycles():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(MODULES)


def test_the_top_of_the_package_is_the_core():
    assert {path.stem for path in PACKAGE.glob("[!_]*.py")} == CORE


@pytest.mark.slow
def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = sum(project["optional-dependencies"].values(), project["dependencies"])
    declared = {re.match(r"[\w-]+", line)[0] for line in wanted}
    used = {name.split(".")[0] for path in MODULES.values() for name in imports(path, ())}
    providers = packages_distributions()
    needed = {
        providers[name][0].lower().replace("_", "-")
        for name in used - sys.stdlib_module_names - {"cartlib", "js"}  # Pyodide supplies js.
    }
    assert needed - declared == set()


def test_the_core_and_the_topics_need_only_each_other_and_numpy():
    small = {name for name in MODULES if name.split(".")[1] in CORE | {"topics"}}
    used = {name for module in small for name in imports(MODULES[module], ())}
    assert "cartlib.topics.categorical" in used
    assert {name.split(".")[0] for name in used - small} - sys.stdlib_module_names == {"numpy"}
    script = "import sys, cartlib; cartlib.grow_tree([[1], [2]], [0, 1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "scipy", "sklearn"} & set(loaded)


@pytest.mark.slow
def test_importing_cartlib_loads_no_drawing_library():
    script = "import sys, cartlib; cartlib.CARTClassifier; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "sklearn" in loaded and not {"matplotlib", "ipywidgets"} & set(loaded)
