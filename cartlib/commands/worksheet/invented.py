"""Random problems for pencil and paper. Each is drawn again until it is friendly and untied."""

from collections.abc import Iterator
from itertools import count, pairwise
from random import Random

import pandas as pd

from cartlib.commands.worksheet.problems import Problem, pruning_problem, split_problem
from cartlib.general.categorical import Subsets
from cartlib.models.checked_growing import entropy
from cartlib.models.checked_pruning import prune
from cartlib.support.exact import after, gini_of_counts, mean, mse, part
from cartlib.support.language import say
from cartlib.support.subtrees import link_strengths
from cartlib.support.table import Column
from cartlib.support.trees import Tree
from cartlib.tree import Node
from cartlib.working import show_working

LARGEST_DENOMINATOR = 60
TREE_ROWS = 100  # So that every cost is a short decimal.
# A target; two features that are yes or no; and a feature with its three categories.
LABEL_STORIES = (
    ("picnic", "windy", "weekend", "sky", "cloudy", "foggy", "sunny"),
    ("ripe", "soft", "scented", "colour", "green", "orange", "red"),
    ("late", "raining", "Monday", "travel", "bike", "bus", "train"),
    ("repaid", "has job", "owns house", "income", "low", "middle", "high"),
)
NUMBER_STORIES = ("hours", "score"), ("weeks", "height"), ("degrees", "drinks sold")


def split(random: Random, criterion: str = "gini") -> Problem:
    """Ten rows, and five splits that all score differently."""
    target, one, other, feature, *categories = map(say, random.choice(LABEL_STORIES))
    yes_no = [say("yes"), say("no")]
    story = {feature: categories, one: yes_no, other: yes_no}
    while True:
        labels = random.choices(yes_no, k=10)
        columns = {name: random.choices(levels, k=10) for name, levels in story.items()}
        splits = [
            part(labels, [x == level for x in columns[name]])
            for name, levels in story.items()
            for level in (levels if len(levels) > 2 else levels[:1])
        ]
        if any(len(side) < 2 for sides in splits for side in sides):
            continue
        scores = sorted(after(*sides) for sides in splits)
        is_friendly = all(score.denominator <= LARGEST_DENOMINATOR for score in scores)
        if is_friendly and criterion == "entropy":
            scores = sorted(after(*sides, entropy) for sides in splits)
        # Far enough apart that a student who rounds still finds the same order.
        if is_friendly and scores[0] > 0 and all(b - a > 0.01 for a, b in pairwise(scores)):
            X, y = pd.DataFrame(columns), pd.Series(labels, name=target)
            working = show_working(X, y, criterion, max_depth=1)
            return split_problem(say("The best first split"), working)


def regression(random: Random) -> Problem:
    X, y, new_x = random_numbers(random)
    working = show_working(X, y, "squared_error", max_depth=1)
    return split_problem(say("A regression split"), working, new_x)


def random_numbers(random: Random) -> tuple[pd.DataFrame, pd.Series, int]:
    """Five rows, where every mean is a whole number or a half, and a new x to predict for."""
    while True:
        y = [random.randint(2 + 2 * i, 12 + 2 * i) for i in range(5)]
        splits = [(y[:i], y[i:]) for i in range(1, 5)]
        if sum(y) % 5 or any(2 * sum(side) % len(side) for sides in splits for side in sides):
            continue
        x = sorted(random.sample(range(1, 21), 5))
        if len({after(*sides, mse) for sides in splits}) == len(splits):
            taken = {*x, *map(mean, pairwise(x))}
            new_x = random.choice([n for n in range(1, 21) if n not in taken])
            rows = random.sample(list(zip(x, y, strict=True)), 5)
            table = pd.DataFrame(rows, columns=list(map(say, random.choice(NUMBER_STORIES))))
            return table.iloc[:, :1], table.iloc[:, 1], new_x


def pruning(random: Random) -> Problem:
    """Five leaves pruned to one in three steps, and an alpha strictly between two steps."""
    columns = tuple(Column(name, (say("yes"), say("no"))) for name in "ABCD")
    classes = say("pass"), say("fail")
    while True:
        yes = random.randint(35, 65)
        tree = Tree(random_node(random, yes, TREE_ROWS - yes, 5, count()), columns, classes)
        is_clear = all(t.value[0] != t.value[1] and t.n_rows > 3 for t in tree.nodes)
        # The picture of a deeper tree would have no room for the counts.
        if is_clear and tree.get_depth() == 3 and len(alphas := friendly_alphas(tree)) == 3:
            low, high = random.choice(list(pairwise(alphas)))
            if inside := [n / 100 for n in range(50) if low < n / 100 < high]:
                return pruning_problem(tree, random.choice(inside))


def random_node(random: Random, yes: int, no: int, n_leaves: int, ids: Iterator[int]) -> Node:
    facts = (yes, no), yes + no, yes + no, float(gini_of_counts([yes, no]))
    if n_leaves == 1:
        return Node(*facts)
    rule = Subsets(next(ids), (frozenset([0]), frozenset([1])))
    on_left = random.randint(1, n_leaves - 1)
    left_yes, left_no = random.randint(0, yes), random.randint(0, no)
    left = random_node(random, left_yes, left_no, on_left, ids)
    right = random_node(random, yes - left_yes, no - left_no, n_leaves - on_left, ids)
    return Node(*facts, rule, (left, right))


def friendly_alphas(tree: Tree) -> list[float]:
    """Each round's alpha, or none unless a round's g(t) are different multiples of 0.005."""
    alphas = []
    while gs := [round(g, 9) for g in link_strengths(tree, "error").values()]:
        if len(set(gs)) < len(gs) or any(g == 0 or round(200 * g) / 200 != g for g in gs):
            return []
        alphas.append(min(gs))
        tree = prune(tree, min(gs), "error")
    return alphas
