"""One node's working as a DataFrame: every candidate split, or every surrogate."""

from fractions import Fraction
from typing import Any

import pandas as pd

from cartlib.models.any_model import tree_of
from cartlib.support.language import SPOKEN, phrases, say
from cartlib.support.table import Table
from cartlib.support.targets import IMPURITY_NAMES
from cartlib.words.questions import statement
from cartlib.working.candidates import Candidate, Method, pose, work_node
from cartlib.working.words import as_legible, branch_lines, contents, split_name


class Frame(pd.DataFrame):
    """A DataFrame that is shown in the reader's language, while programs see its English."""

    @property
    def _constructor(self) -> type:
        return Frame

    def translated(self) -> pd.DataFrame:
        known = dict(phrases(SPOKEN.get()))
        frame = pd.DataFrame(self, copy=True)
        for name in {"verdict", "yes goes"}.intersection(frame):
            frame[name] = frame[name].map(lambda word: known.get(word, word))
        for name in IMPURITY_NAMES.values():
            known[f"{name} left"] = say("{impurity} left", impurity=say(name))
            known[f"{name} right"] = say("{impurity} right", impurity=say(name))
        return frame.rename(columns=known)

    def __repr__(self) -> str:
        return repr(self.translated())

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.max_colwidth", None):  # Or `branches` is cut short.
            return self.translated()._repr_html_()


def split_table(
    X: Any, y: Any, criterion: str | None = None, *, multiway: bool = False
) -> pd.DataFrame:
    """Every candidate for the first split, with its working and the winner marked.

    Left is "yes". `after` is the impurity after the split and `gain` its decrease, as exact
    fractions where those are short. `verdict` is "best" for the split that a tree takes, and
    "tie" for its equals. The criterion is "gini", or "squared_error" if y is a quantity,
    unless you name it or "entropy", "error" or "gain_ratio". `multiway` gives each category
    its own branch.

    >>> from cartlib import load_dataset
    >>> working = split_table(*load_dataset("loan"))
    >>> working.loc[working["verdict"] == "best", ["question", "after"]].values.tolist()
    [['owns_house = no', Fraction(4, 15)]]
    >>> working = split_table(*load_dataset("weather"), "entropy", multiway=True)
    >>> working["gain"].round(3).tolist()
    [0.247, 0.029, 0.152, 0.048]
    """
    table, method = pose(X, y, criterion, multiway)
    return as_frame(table, method, work_node(table, method)[0])


def as_frame(table: Table, method: Method, lines: list[Candidate]) -> pd.DataFrame:
    name = IMPURITY_NAMES[table.criterion]
    columns: dict[str, list[Any]] = {"question": [split_name(table, line) for line in lines]}
    # A branch for each category has no left and right. `branches` lists those.
    sides = {
        side: [None if line.is_multiway else line.branches[n] for line in lines]
        for n, side in enumerate(("left", "right"))
    }
    for side, groups in sides.items():
        columns[side] = [contents(table, group) if group else "" for group in groups]
    for side, groups in sides.items():
        columns[f"{name} {side}"] = [group and as_legible(group.impurity) for group in groups]
    columns["after"] = [as_legible(line.after) for line in lines]
    columns["decimal"] = [float(line.after) for line in lines]
    columns["verdict"] = [line.verdict for line in lines]
    columns["gain"] = [as_legible(line.gain) for line in lines]
    if table.classes is None:
        columns["total squared error"] = [float(c.whole.n_rows * c.after) for c in lines]
    if method.by_ratio:
        columns["split entropy"] = [line.split_entropy for line in lines]
        columns["gain_ratio"] = [line.gain_ratio for line in lines]
        columns["passed over"] = [line.objection for line in lines]
    if any(column.has_order for column in table.columns):
        columns["below"] = [line.neighbours[0] for line in lines]
        columns["above"] = [line.neighbours[1] for line in lines]
    if method.multiway:
        columns["branches"] = [say("; ").join(branch_lines(table, line)) for line in lines]
    if any(line.n_missing for line in lines):
        columns["share present"] = [Fraction(c.whole.n_rows, c.node.n_rows) for c in lines]
        columns["before"] = [as_legible(line.whole.impurity) for line in lines]
    frame = Frame(columns)
    scores = [f"{name} left", f"{name} right", "after", "gain"]
    is_long = any(not isinstance(x, Fraction | None) for s in scores[:3] for x in columns[s])
    # Measurements are worked in decimals throughout, unless every fraction is short.
    in_decimals = table.classes is None and is_long
    return frame.astype(dict.fromkeys(scores, float)) if in_decimals else frame


def surrogate_table(model: Any, node: int = 0) -> pd.DataFrame:
    """The surrogates of one node's split, best first. The root is node 0.

    `agreement` is the weight sent the same way as the split, and `out_of` the weight
    that could answer it. A row that answers yes goes to the side in `yes goes`, where
    left is the node's first child. (A picture draws "yes" on the left, whichever child it is.)

    >>> from cartlib import CARTClassifier, load_dataset
    >>> model = CARTClassifier().fit(*load_dataset("penguins"))
    >>> surrogate_table(model).head(1)
                    question yes goes  agreement  out_of
    0  bill_depth_mm ≤ 16.35    right        319     342
    """
    tree = tree_of(model)
    if node not in range(len(tree.nodes)):
        raise ValueError(f"The nodes are numbered 0 to {len(tree.nodes) - 1}; got {node!r}.")
    rule, lines = tree.nodes[node].rule if tree.nodes[node].children else None, []
    for stand_in, flipped, agreement, out_of in rule.surrogates if rule else ():
        question = statement(tree.columns[stand_in.feature], stand_in.sides[0], stand_in.margin)
        lines.append((question, "right" if flipped else "left", agreement, out_of))
    table = Frame(lines, columns=["question", "yes goes", "agreement", "out_of"])
    weights = table[["agreement", "out_of"]].astype(float)
    are_counts = ((weights % 1 == 0) & (weights < 2**53)).all(axis=None)
    return table.astype(dict.fromkeys(weights, int if are_counts else float))
