"""A tree as an outline, one node to a line."""

import math
from collections.abc import Iterator
from typing import Any

from cartlib.models.any_model import tree_of
from cartlib.support.checks import depth_limit
from cartlib.support.language import say, speaking
from cartlib.support.trees import Tree
from cartlib.support.wording import printable
from cartlib.words.nodes import more_leaves, n_leaves_below, named_prediction, with_row_counts
from cartlib.words.questions import branches, question


def to_text(model: Any, *, max_depth: int | None = None, language: str | None = None) -> str:
    """The tree as an outline, one node to a line, down to `max_depth`.

    >>> from cartlib import CARTClassifier, load_dataset
    >>> print(to_text(CARTClassifier().fit(*load_dataset("loan"))))
    owns_house?  [15 rows: 6 no, 9 yes]
    ├─ yes → predict yes  [6 rows: 6 yes]
    └─ no → has_job?  [9 rows: 6 no, 3 yes]
       ├─ yes → predict yes  [3 rows: 3 yes]
       └─ no → predict no  [6 rows: 6 no]
    """
    with speaking(language):
        return printable("\n".join(outline(tree_of(model), depth_limit(max_depth))))


def outline(tree: Tree, max_depth: float = math.inf, node_ids: bool = False) -> Iterator[str]:
    numbers = {node: number for number, node in enumerate(tree.nodes)}
    leaves = n_leaves_below(tree)
    to_visit = [(tree.root, "", "", max_depth)]
    while to_visit:
        node, lead, indent, depth_left = to_visit.pop()
        if node.is_leaf:
            says = say("predict {prediction}", prediction=named_prediction(tree, node))
        elif depth_left == 0:
            says = f"… {more_leaves(leaves[node])}"
        else:
            says = question(tree, node)
            for from_end, (child, answer) in enumerate(reversed(branches(tree, node))):
                fork, below = ("├─ ", "│  ") if from_end else ("└─ ", "   ")
                lead_in = f"{indent}{fork}{answer} → "
                to_visit.append((child, lead_in, indent + below, depth_left - 1))
        if node_ids:
            says = say("{name}: {value}", name=say("node {n}", n=numbers[node]), value=says)
        yield with_row_counts(lead + says, tree, node)
