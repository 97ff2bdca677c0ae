"""Check the Chinese notebooks against the English ones, then run and save them.

python tools/build_chinese.py                    every lesson and solution
python tools/build_chinese.py 04 solutions/10    those whose paths start like this
python tools/build_chinese.py --translated 04    first record that its text is up to date

A Chinese notebook has the English one's cells in the same order. A lesson has one more, which
sets the language; a sheet sets it in the cell that imports `check`. Each text cell holds the id
of the English cell that it translates. An id is made from the cell's text, so an edit to the
English makes the Chinese stale.
"""

import argparse
import ast
import sys
from pathlib import Path

import nbformat
from build_exercises import SOLUTIONS, exercise_from
from build_notebooks import LESSONS, ROOT, disagreements, execute, save
from nbformat import NotebookNode

ENGLISH = ROOT / "notebooks"
ORIGINALS = [*LESSONS, *SOLUTIONS]
IMPORT_IT = "from cartlib import set_language\n"
CALL_IT = '\nset_language("zh")  # 图和提示都用中文。'
SET_LANGUAGE = IMPORT_IT + CALL_IT
PLACE_TO_WRITE = "*双击这里，写下你的答案。*"


def in_chinese(path: Path) -> Path:
    return ENGLISH / "zh" / path.relative_to(ENGLISH)


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


class WithoutWords(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """The keywords of a table's `assign` are names of columns, and so are words."""
        if isinstance(node.func, ast.Attribute) and node.func.attr == "assign":
            for keyword in node.keywords:
                keyword.arg = ""
        return self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """An f-string keeps its values, in whatever order the sentence needs."""
        values = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        return ast.List(sorted(map(self.visit, values), key=ast.dump))


def logic(code: str) -> str:
    """What is left of the code without its comments, its strings and its language."""
    code = code.removeprefix(IMPORT_IT).removesuffix(CALL_IT)
    return ast.dump(WithoutWords().visit(ast.parse(code)))


def translated_cells(chinese: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in chinese.cells if cell.source != SET_LANGUAGE]


def stale_cells(english: NotebookNode, chinese: NotebookNode) -> list[str]:
    """A line for each English cell that the Chinese notebook has not kept up with."""
    cells, found = translated_cells(chinese), []
    for number, (original, cell) in enumerate(zip(english.cells, cells, strict=False)):
        place = f"cell {number} ({original.source[:50]!r})"
        if cell.cell_type != original.cell_type:
            return [*found, f"{place}: a cell is missing or extra, here or just above"]
        if cell.cell_type == "code" and logic(cell.source) != logic(original.source):
            found.append(f"{place}: the code differs")
        elif cell.cell_type != "code" and cell.metadata.get("translates") != original.id:
            found.append(f"{place}: the English text has changed")
    if len(cells) != len(english.cells):
        found.append(f"{len(cells)} cells translate {len(english.cells)}")
    return found


def follow(english: NotebookNode, chinese: NotebookNode) -> None:
    """Give each cell its original's tags and place in the slides, and record its original."""
    cells = translated_cells(chinese)
    for original, cell in zip(english.cells, cells, strict=False):
        is_text = original.cell_type != "code"
        cell.metadata = nbformat.from_dict(original.metadata)
        cell.metadata.update({"translates": original.id} if is_text else {})
    set_up = next(cell for cell in english.cells if cell.cell_type == "code")
    if set_up.source.startswith("from cartlib.course.exercises import"):
        # One cell, because a sheet says "run the next cell first".
        cells[english.cells.index(set_up)].source = f"{IMPORT_IT}{set_up.source}\n{CALL_IT}"
        chinese.cells = cells
        return
    first = nbformat.v4.new_code_cell(SET_LANGUAGE)
    first.metadata["slideshow"] = {"slide_type": "skip"}
    chinese.cells = [cells[0], first, *cells[1:]]


def exercise_path(solution: Path) -> Path:
    return solution.parents[1] / "exercises" / solution.name


def build(path: Path, is_translated: bool) -> None:
    english, chinese = read(path), read(in_chinese(path))
    if is_translated:
        follow(english, chinese)
    if stale := stale_cells(english, chinese):
        sys.exit("\n  ".join([f"{in_chinese(path).relative_to(ROOT)} is stale:", *stale]))
    follow(english, chinese)
    if found := disagreements(execute(chinese)):
        sys.exit(f"{path.name} disagrees with the library or with its own text:\n{found[0]}")
    save(chinese, in_chinese(path))
    if path in SOLUTIONS:
        save(exercise_from(chinese, PLACE_TO_WRITE), in_chinese(exercise_path(path)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("starts", nargs="*", default=[""], help="such as 04 or solutions/10")
    parser.add_argument("--translated", action="store_true", help="the text is up to date")
    arguments = parser.parse_args()
    names = {path.relative_to(ENGLISH).as_posix(): path for path in ORIGINALS}
    chosen = [name for name in names if name.startswith(tuple(arguments.starts))]
    for name in chosen or sys.exit("No notebook's path starts like that."):
        print(name, flush=True)
        build(names[name], arguments.translated)
