"""The small library, as far as a lesson has built it."""

import ast
from pathlib import Path
from textwrap import fill

from cartlib.support.language import say

PACKAGE = Path(__file__).parent.parent
# The lesson that builds each module...
LESSON_OF_MODULE = {
    "tree.py": 1,
    "by_hand.py": 2,
    "splits.py": 7,
    "pruning.py": 10,
    "topics/choosing.py": 11,
    "topics/categorical.py": 12,
    "topics/missing.py": 13,
    "topics/multiway.py": 14,
    "topics/weights.py": 15,
    "topics/importance.py": 16,
    "topics/binning.py": 17,
    "topics/forest.py": 19,
    "topics/adaboost.py": 20,
    "topics/boosting.py": 21,
    "topics/losses.py": 23,
}
# ...but for these parts of the core, which other lessons build.
LESSON_OF_NAME = {
    **dict.fromkeys(["midpoint", "best_split2"], 4),
    **dict.fromkeys(["make_leaf", "divide", "grow_tree", "leaves"], 5),
    **dict.fromkeys(["mean", "mse"], 6),
    **dict.fromkeys(["as_leaf", "count_errors", "fewest_errors", "prune_reduced_error"], 9),
}


def lessons_in(module: str) -> dict[str, int]:
    """Each function, class and constant of a module, and the lesson that builds it."""
    names = []
    for node in ast.parse((PACKAGE / module).read_text("utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names.append(next(n.id for n in ast.walk(node) if isinstance(n, ast.Name)))
    others = {} if module.startswith("topics/") else LESSON_OF_NAME
    return {name: others.get(name, LESSON_OF_MODULE[module]) for name in names}


def library_so_far(lesson: int) -> None:
    """Print what the lessons have built, with a star on what this one added."""
    print(say("The library so far (* is new in this lesson):"))
    built = {}
    for module in (name for name in LESSON_OF_MODULE if (PACKAGE / name).exists()):
        lessons = lessons_in(module).items()
        if names := [name + "*" * (n == lesson) for name, n in lessons if n <= lesson]:
            built[module] = names
    if lesson >= LESSON_OF_MODULE["topics/choosing.py"]:  # From here on, the list is too long.
        earlier = [module for module in built if LESSON_OF_MODULE[module] < lesson]
        built = {module: built[module] for module in built if module not in earlier}
        built = {say("earlier"): [Path(module).name for module in earlier], **built}
    comma = say(", ").strip() + " "  # A line can only wrap at a space.
    for module, names in built.items():
        print(fill(f"{module}: {comma.join(names)}", 80, subsequent_indent="    "))
