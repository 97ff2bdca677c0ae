"""What a lesson says of the library so far is what the lessons have shown."""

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


def mirrored_in(path):
    mirrors = filter(None, map(mirrored, code_cells(path)))
    found = {(file.removeprefix("cartlib/"), name) for file, names in mirrors for name in names}
    return {(module, name) for module, name in found if module in MODULES}


def test_every_module_has_a_lesson():
    assert set(MODULES) <= set(LESSON_OF_MODULE)


@pytest.mark.parametrize("path", LESSONS[:12], ids=lambda path: path.stem)
def test_the_names_with_a_star_are_those_that_the_lesson_shows(path):
    lesson = int(path.name[:2])
    new = {(m, name) for m in MODULES for name, n in lessons_in(m).items() if n == lesson}
    assert new == mirrored_in(path)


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
