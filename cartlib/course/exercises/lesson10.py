"""Cost-complexity pruning: g(t), and the best subtree for one alpha."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from random import Random

from cartlib.course.exercises import exact, hints
from cartlib.course.exercises.dict_trees import SIDES, Node, leaves
from cartlib.course.exercises.engine import Around, ByHand, Code, Mistake, worked
from cartlib.course.exercises.sklearn_trees import dataset, fitted, in_sklearn
from cartlib.course.exercises.values import one_of


def g(tree: Node, kept: int = 1, below: Callable = leaves) -> Fraction:
    """g(t), for a tree whose nodes hold their own R(t)."""
    return (tree["R"] - sum(end["R"] for end in below(tree))) / (len(below(tree)) - kept)


def node(a: int, b: int, *children: Node) -> Node:
    """A node of the sheet's tree, which was grown on 40 rows, from its two class counts."""
    return {"R": Fraction(min(a, b), 40), **dict(zip(SIDES, children, strict=False))}


def draw_costs(random: Random, n_leaves: int) -> Node:
    if n_leaves == 1:
        return {"R": random.randrange(4) / 100}
    on_left = random.randint(1, n_leaves - 1)
    left, right = draw_costs(random, on_left), draw_costs(random, n_leaves - on_left)
    R = round(left["R"] + right["R"] + random.randrange(9) / 100, 2)
    return {"R": R, "left": left, "right": right}


def best_size(leaves: Sequence, costs: Sequence, alpha: float, choose: Callable = min) -> int:
    totals = {n: cost + alpha * n for n, cost in zip(leaves, costs, strict=True)}
    return choose(exact.lowest(totals))


def draw_subtrees(random: Random, size: int) -> tuple:
    """Sixteenths are exact as floats, so a tie is a tie in anyone's code."""
    count = 1 + (size + 1) // 3
    sizes = sorted(random.sample(range(1, 9), count), reverse=True)
    costs = [n / 16 for n in sorted(random.sample(range(9), count))]
    order, alpha = random.sample(range(count), count), random.choice([0, 1, 1, 2, 4]) / 16
    return [sizes[i] for i in order], [costs[i] for i in order], alpha


def sklearn_leaves(X: list, y: list, alphas: list) -> list[int]:
    return [int(fitted(X, y, ccp_alpha=alpha).get_n_leaves()) for alpha in alphas]


WRONG_SIZES: list[Mistake] = [
    (hints.KEPT_ON_TIE, partial(best_size, choose=max)),
    (hints.TIE_UNSETTLED, partial(best_size, choose=one_of)),
    (hints.ALPHA_ONCE, lambda leaves, costs, alpha: best_size(leaves, costs, 0)),
    (hints.DEAREST, lambda n, costs, a: best_size(n, [-cost for cost in costs], -a, one_of)),
    (hints.ALPHA_ON_COST, lambda n, costs, a: best_size(n, [a * cost for cost in costs], 1)),
]
WRONG_GS: list[Mistake] = [
    (hints.PER_LEAF, partial(g, kept=0)),
    (hints.WHOLE_SAVING, lambda tree: g(tree) * (len(leaves(tree)) - 1)),
    (hints.TWO_CHILDREN, partial(g, below=lambda tree: [tree[side] for side in SIDES])),
    (hints.MINUS_ONE, lambda tree: g(tree, kept=0) - 1),
]
C = node(4, 4, node(4, 1), node(0, 3))
A, B = node(20, 4, node(18, 0), node(2, 4)), node(4, 12, node(0, 8), C)
LINKS = {"g(A)": A, "g(B)": B, "g(C)": C, "g(root)": node(24, 16, A, B)}
IN_ROWS: Mistake = hints.NOT_DIVIDED, Around(g, lambda g, link: g(link) * 40)
STRENGTHS = {name: worked(g, [*WRONG_GS, IN_ROWS], link) for name, link in LINKS.items()}
EXERCISES = {
    "links_by_hand": ByHand(STRENGTHS | {"leaves after one cut": 3}),
    "best_size": Code(best_size, draw_subtrees, WRONG_SIZES),
    "link_strength": Code(g, lambda random, n: (draw_costs(random, 2 + n // 2),), WRONG_GS),
    "sklearn_leaves": in_sklearn(
        sklearn_leaves,
        lambda random, size: (*dataset(random, size), [0.013, 0.061, 0.131]),
    ),
}
