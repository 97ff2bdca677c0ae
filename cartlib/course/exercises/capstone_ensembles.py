"""The second capstone: regression, a forest and boosting, from the learner's own tree."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from random import Random
from typing import Any

import numpy as np

from cartlib.by_hand import mean
from cartlib.course.exercises import exact, hints, inputs
from cartlib.course.exercises.dict_trees import SPLIT_KEYS, Node, divide, just_this, predict
from cartlib.course.exercises.engine import Code, Mistake, passed_to
from cartlib.course.exercises.lesson04 import WRONG_OVER_FEATURES, WRONG_SEARCHES, any_split
from cartlib.course.exercises.lesson21 import WRONG_SUMS, boosted
from cartlib.course.exercises.values import one_of


class Dice(np.random.Generator):
    """A generator that shows how to make it. Each copy starts from the beginning."""

    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))
        self.seed = seed

    def __deepcopy__(self, _: dict) -> "Dice":
        return Dice(self.seed)

    def __repr__(self) -> str:
        return f"np.random.default_rng({self.seed})"


class Shown(partial):
    """A function that we pass in, shown as the learner would write it."""

    def __repr__(self) -> str:
        return f"{self.func.__doc__}"


def for_numbers(search: partial) -> Callable:
    score = search.keywords.get("score", exact.after)
    return partial(search, score=partial(score, impurity=lambda y: exact.mse(y or [0])))


SPLITS = for_numbers(partial(exact.best_splits, keep=partial(exact.lowest, slack=1e-10)))


def best(X: list, y: list) -> tuple:
    """my_regression_split"""
    return SPLITS(X, y)[0]


def of_feature_0(X: list, y: list) -> tuple:
    """lambda X, y: my_regression_split([row[:1] for row in X], y)"""
    return best([row[:1] for row in X], y)


def stump(X: list, y: list) -> Node:
    """lambda X, y: my_regression_grow(X, y, 1, my_regression_split)"""
    return grown(X, y, 1, best)


def grown(X: list, y: list, depth: int, split: Callable, label: Callable = mean) -> Node:
    node = {"label": label(y)}
    if depth > 0 and max(y) - min(y) > 1e-10 and (rule := split(X, y))[0] is not None:
        sides = [grown(a, b, depth - 1, split, label) for a, b in divide(X, y, *rule)]
        node |= zip(SPLIT_KEYS, [*rule, *sides], strict=True)
    return node


def random_split(X: list, y: list, max_features: int, rng: Dice, back: bool = True) -> Any:
    drawn = deepcopy(rng).permutation(len(X[0])).tolist()[:max_features]
    ties = SPLITS([[row[j] if j in drawn else 0 for j in range(len(row))] for row in X], y)
    return one_of([(j if back or j is None else sorted(drawn).index(j), t) for j, t in ties])


def forest(X: list, y: list, n_trees: int, grow: Callable, rng: Dice) -> tuple:
    samples = deepcopy(rng).integers(len(y), size=(n_trees, len(y))).tolist()
    return [grow([X[i] for i in rows], [y[i] for i in rows]) for rows in samples], samples


def answers(trees: list, row: list) -> list:
    return [predict(tree, row) for tree in trees]


def oob_error(
    trees: list, samples: list, X: list, y: list, saw: tuple = (False,), total: Callable = mean,
    loss: Callable = lambda target, given: (target - mean(given)) ** 2,
) -> float:  # fmt: skip
    pairs = list(zip(trees, samples, strict=True))
    voters = [[tree for tree, rows in pairs if (i in rows) in saw] for i in range(len(y))]
    return total([loss(y[i], answers(asked, X[i])) for i, asked in enumerate(voters) if asked])


def boost(
    X: list, y: list, rounds: int, learning_rate: float, grow: Callable, start: Callable = mean,
    left: Callable = lambda target, start, rate, said: target - boosted(start, rate, said),
) -> tuple:  # fmt: skip
    trees: list[Node] = []
    for _ in range(rounds):
        rows = zip(X, y, strict=True)
        residuals = [left(t, start(y), learning_rate, answers(trees, row)) for row, t in rows]
        trees.append(grow(X, residuals))
    return start(y), trees


def summed(
    trees: list, row: list, start: float, learning_rate: float, how: Any = boosted
) -> Any:
    return how(start, learning_rate, answers(trees, row))


def table(random: Random, size: int, n_columns: int = 0) -> tuple:
    return inputs.table(random, size + 1, n_columns)[0], inputs.varied(random, size, range(10))


def draw_trees(random: Random, size: int) -> tuple:
    trees = [stump(*table(random, 2, 2)) for _ in range(1 + size // 3)]
    return trees, inputs.numbers(random, 2)


def draw_forest(random: Random, size: int) -> tuple:
    X, y = table(random, 1 + size // 2)
    trees, samples = forest(X, y, 1 + size // 3, stump, Dice(random.randrange(99)))
    is_left_out = any(len(set(rows)) < len(y) for rows in samples)
    return (trees, samples, X, y) if is_left_out else draw_forest(random, size)


def draw_boosting(random: Random, size: int) -> tuple:
    X, y = table(random, 1 + size // 2)
    return X, y, random.randint(1, 3), random.choice([0.25, 0.5]), STUMP


STUMP, SPLITTERS = Shown(stump), [Shown(best), Shown(of_feature_0)]
Own = partial(
    Code, is_reused=True, ready_made="fit|grow|best_split|forest|boost", draws_per_size=4
)
SEARCHES = [
    (h, for_numbers(s)) for h, s in WRONG_OVER_FEATURES + WRONG_SEARCHES if type(s) is partial
]
WRONG_GROWERS: list[Mistake] = [
    (hints.LABEL_NOT_MEAN, partial(grown, label=lambda y: exact.commonest(y)[0])),
    (hints.NOT_DIVIDED, partial(grown, label=sum)),
    (hints.ONE_DEEPER, lambda X, y, depth, split: grown(X, y, depth + 1, split)),
    (hints.NO_LIMIT, lambda X, y, depth, split: grown(X, y, 99 * depth, split)),
]
WRONG_ERRORS: list[Mistake] = [
    (hints.IN_BAG, partial(oob_error, saw=(True,))),
    (hints.EVERY_TREE, partial(oob_error, saw=(False, True))),
    (hints.NOT_DIVIDED, partial(oob_error, total=sum)),
    (hints.ROOT_TAKEN, partial(oob_error, total=lambda losses: mean(losses) ** 0.5)),
    (hints.OOB_OF_ALL, lambda t, s, X, y: oob_error(t, s, X, y, total=sum) / len(y)),
    (hints.NOT_SQUARED, partial(oob_error, loss=lambda y, given: abs(y - mean(given)))),
    (hints.TREE_BY_TREE, partial(oob_error, loss=lambda y, g: mean([(y - a) ** 2 for a in g]))),
]
WRONG_BOOSTS: list[Mistake] = [
    (hints.SAME_RESIDUALS, partial(boost, left=lambda y, start, *_: y - start)),
    (hints.ON_THE_TARGETS, partial(boost, left=lambda y, *_: y)),
    (hints.START_AT_MEAN, partial(boost, start=lambda y: 0)),
    (hints.WRONG_SIGN, partial(boost, left=lambda y, *sums: boosted(*sums) - y)),
    *((h, partial(boost, left=lambda y, *sums, f=f: y - f(*sums))) for h, f in WRONG_SUMS[:2]),
]
EXERCISES = {
    "regression_split": Own(
        partial(any_split, search=SPLITS),
        table,
        passed_to(any_split, "search", [(hints.STILL_GINI, exact.best_splits), *SEARCHES]),
        special=[([[5], [5]], [1, 2]), (inputs.XOR[0], [0, 100.5, 100.5, 0])],
    ),
    "regression_grow": Own(
        lambda X, y, max_depth, split: just_this(grown(X, y, max_depth, split)),
        lambda random, n: (*table(random, n), random.choice([0, 1, 2, 20]), SPLITTERS[n % 2]),
        WRONG_GROWERS,
        special=[([[5], [5]], [1, 2], 1, SPLITTERS[0])],
    ),
    "random_split": Own(
        random_split,
        lambda r, n: (*table(r, n, 3), r.randint(1, 2), Dice(r.randrange(9))),
        [(hints.PLACE_IN_DRAW, partial(random_split, back=False))],
        special=[([[5, 5], [5, 5]], [1, 2], 1, Dice(0))],
    ),
    "forest": Own(forest, lambda random, n: (*table(random, n), 1 + n % 3, STUMP, Dice(n))),
    "forest_predict": Own(lambda trees, row: mean(answers(trees, row)), draw_trees),
    "oob_error": Own(oob_error, draw_forest, WRONG_ERRORS),
    "boost": Own(boost, draw_boosting, WRONG_BOOSTS),
    "boost_predict": Own(
        summed,
        lambda random, n: (*draw_trees(random, n), random.randint(1, 9), 0.5 / (1 + n % 2)),
        passed_to(summed, "how", WRONG_SUMS),
    ),
}
