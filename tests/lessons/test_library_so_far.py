"""The core and topics/ hold only what a lesson shows, and each lesson says what it added."""

from functools import cache

import nbformat
import pytest
from build_notebooks import LESSONS, mirrored

from cartlib.course.library import LESSON_OF_MODULE, PACKAGE, lessons_in, library_so_far
from cartlib.support.language import speaking

MODULES = [
    path.relative_to(PACKAGE).as_posix()
    for path in [*PACKAGE.glob("[!_]*.py"), *PACKAGE.glob("topics/[!_]*.py")]
]


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


@cache
def mirrored_in(path):
    mirrors = filter(None, map(mirrored, code_cells(path)))
    found = {(file.removeprefix("cartlib/"), name) for file, names in mirrors for name in names}
    return {(module, name) for module, name in found if module in MODULES}


def test_every_module_has_a_lesson():
    assert set(MODULES) <= set(LESSON_OF_MODULE)


@pytest.mark.parametrize("module", MODULES)
def test_a_lesson_shows_every_definition(module):
    shown = {name for path in LESSONS for file, name in mirrored_in(path) if file == module}
    assert set(lessons_in(module)) - shown == set()


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_ends_with_a_star_on_what_it_was_first_to_show(path):
    lesson = int(path.name[:2])
    starred = {(m, name) for m in MODULES for name, n in lessons_in(m).items() if n == lesson}
    earlier = set().union(*map(mirrored_in, LESSONS[:lesson]))
    assert starred == mirrored_in(path) - earlier
    assert code_cells(path)[-1].source.endswith(f"library_so_far({lesson})") == bool(starred)


def test_it_stars_what_is_new_and_leaves_out_what_is_to_come(capsys):
    library_so_far(4)
    assert capsys.readouterr().out.splitlines()[1:] == [
        "tree.py: TIE, Split, Node, find_leaf, vote, prediction, predict",
        "by_hand.py: shares, gini, entropy, weighted_impurity, midpoint*, best_split2*",
    ]


@pytest.mark.parametrize("lesson", sorted(set(LESSON_OF_MODULE.values())))
def test_it_stays_a_few_lines_and_speaks_chinese(lesson, capsys):
    with speaking("zh"):
        library_so_far(lesson)
    lines = capsys.readouterr().out.splitlines()
    assert "本课" in lines[0] and 2 <= len(lines) <= 8
