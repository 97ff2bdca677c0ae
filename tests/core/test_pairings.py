"""Nine names are both the lessons' and public. Each pairing works, or says what to type."""

from collections import Counter
from fractions import Fraction
from functools import partial
from statistics import median, pvariance

import numpy as np
import pytest

import cartlib
from cartlib import by_hand, pruning, splits, to_text, with_names
from cartlib.course.comparing import compare
from cartlib.topics.forest import random_split

RANDOM = np.random.default_rng(14)
X = RANDOM.integers(8, size=(40, 3)).tolist()
LABELS = RANDOM.integers(3, size=40).tolist()  # Either task could be meant.
WORDS = ["abc"[label] for label in LABELS]


def my_gini(y):
    return 1 - sum(Fraction(y.count(label), len(y)) ** 2 for label in set(y))


def my_entropy(y):
    return -sum(n / len(y) * np.log2(n / len(y)) for n in Counter(y).values())


def cubes(y):
    return 1 - sum(p**3 for p in by_hand.shares(y))


def mae(y):
    return by_hand.mean([abs(value - median(y)) for value in y])


def third_is_required(X, y, measure):
    return by_hand.best_split2(X, y, measure)


def third_has_a_default(X, y, measure=by_hand.gini):
    return by_hand.best_split2(X, y, measure)


FORMS = {
    "gini": [by_hand.gini, cartlib.gini, my_gini],
    "entropy": [by_hand.entropy, cartlib.entropy, my_entropy],
    "squared_error": [by_hand.mse, cartlib.mse, pvariance],
}
FUNCTIONS = [(name, form) for name in FORMS for form in FORMS[name]]
CRITERIA = [*FUNCTIONS, *((name, name) for name in FORMS)]
CRITERIA += [("gini", splits.running_gini), ("squared_error", splits.running_mse)]
ON_LISTS = [cartlib.best_split2, cartlib.best_split, by_hand.best_split2]
ON_LISTS += [third_is_required, third_has_a_default]
EVERY_FEATURE = partial(random_split, max_features=3, rng=np.random.default_rng(0))
SPLITS = [*ON_LISTS, splits.best_split, EVERY_FEATURE]
SPLITS += [partial(EVERY_FEATURE, split=splits.best_split)]


def classes_for(name):
    return None if name == "squared_error" else [0, 1, 2]


def grown(name):
    """By the lessons' functions alone."""
    root = by_hand.grow_tree(X, LABELS, classes_for(name), 3, FORMS[name][0])
    return with_names(root, X, LABELS, name)


def facts(tree):
    return to_text(tree), tree.criterion, [round(node.impurity, 9) for node in tree.nodes]


def test_the_criteria_choose_different_splits_here():
    assert len({str([node.rule for node in grown(name).nodes]) for name in FORMS}) == 3


@pytest.mark.parametrize("search", [cartlib.best_split2, cartlib.best_split])
@pytest.mark.parametrize(("name", "criterion"), CRITERIA)
def test_a_public_search_takes_any_form_of_a_criterion(search, name, criterion):
    assert search(X, LABELS, criterion) == by_hand.best_split2(X, LABELS, FORMS[name][0])


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(("name", "criterion"), CRITERIA)
def test_the_public_grower_splits_by_the_criterion_that_it_names(split, name, criterion):
    tree = cartlib.grow_tree(X, LABELS, 3, criterion=criterion, split=split)
    assert facts(tree) == facts(grown(name))


@pytest.mark.parametrize("split", ON_LISTS)
@pytest.mark.parametrize(("name", "impurity"), FUNCTIONS)
def test_the_lessons_grower_takes_any_search_of_lists(split, name, impurity):
    root = by_hand.grow_tree(X, LABELS, classes_for(name), 3, impurity, split)
    tree = with_names(root, X, LABELS, impurity)
    assert facts(tree)[:2] == facts(grown(name))[:2]


def test_lesson_4s_search_grows_a_regression_tree_on_concrete():
    X, y = (part[:200] for part in cartlib.load_dataset("concrete"))
    tree = cartlib.grow_tree(X, y, 3, criterion="squared_error", split=by_hand.best_split2)
    assert to_text(tree) == to_text(cartlib.CARTRegressor(max_depth=3).fit(X, y))
    assert round(np.mean((tree.predict(X) - y) ** 2)) == 57


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize(
    ("impurity", "y", "classes"),
    [(cubes, WORDS, ["a", "b", "c"]), (mae, [label + 0.5 for label in LABELS], None)],
)
def test_a_new_formula_is_used_throughout_and_gets_no_other_name(split, impurity, y, classes):
    tree = cartlib.grow_tree(X, y, 2, criterion=impurity, split=split)
    root = by_hand.grow_tree(X, y, classes, 2, impurity)
    assert facts(tree) == facts(with_names(root, X, y, impurity))
    assert (tree.criterion, tree.root.impurity) == ("impurity", impurity(y))
    assert "impurity" in cartlib.to_graphviz(tree).source


def test_a_root_tells_whether_a_new_formula_was_for_numbers():
    root = by_hand.grow_tree(X, LABELS, None, 2, mae)
    assert with_names(root, X, LABELS, mae).classes is None


def test_fractions_are_not_classes_though_a_formula_happens_to_agree_with_gini():
    assert cartlib.best_split2([[0], [1]], [0.5, 1.5], mae) == (0, 0.5)


def test_a_split_keeps_its_other_arguments():
    def own(X, y, least=2, *more, **options):
        assert (least, more, options) == (2, (), {})
        return by_hand.best_split2(X, y)

    assert facts(cartlib.grow_tree(X, LABELS, 3, split=own)) == facts(grown("gini"))
    chosen = partial(by_hand.best_split2, impurity=by_hand.entropy)
    assert to_text(cartlib.grow_tree(X, LABELS, 3, split=chosen)) == to_text(grown("entropy"))


TREE = grown("gini")
A, B = np.array(X), np.array(LABELS)
SLIPS = [
    (lambda: splits.best_split(A, B, cartlib.gini), "running_gini"),
    (lambda: by_hand.grow_tree(X, LABELS, [0, 1, 2], split=splits.best_split), "cartlib.best_"),
    (lambda: cartlib.best_split(X, LABELS, lambda y: splits.running_gini(y)), "one number"),
    (lambda: cartlib.grow_tree(X, LABELS, criterion=lambda y: None), "one number"),
    (lambda: cartlib.grow_tree(X, WORDS, criterion=by_hand.mse), "needs numbers"),
    (lambda: cartlib.grow_tree(X, LABELS, [0, 1, 2]), "max_depth must be"),
    (lambda: with_names(grown("squared_error").root, X, LABELS), "criterion='squared_error'"),
    (lambda: with_names(TREE, X, LABELS), "tree.root"),
    (lambda: cartlib.prune(TREE, 0.1, 40), "cost must be one of"),
    (lambda: cartlib.prune(TREE.root, 0.1, 40), r"with_names\(root, X, y\)"),
    (lambda: cartlib.pruning_path(TREE.root), r"with_names\(root, X, y\)"),
    (lambda: cartlib.prune_reduced_error(TREE.root, X, LABELS), r"with_names\(root, X, y\)"),
    (lambda: pruning.prune(TREE, 0.1, 40), "tree.root"),
    (lambda: pruning.pruning_path(TREE), "tree.root"),
    (lambda: pruning.prune_reduced_error(TREE, {}), "tree.root"),
    (lambda: cartlib.split_table(X, LABELS, by_hand.gini), "must be one of gini"),
    (lambda: cartlib.CARTClassifier(criterion=by_hand.gini).fit(X, LABELS), "one of gini"),
]


@pytest.mark.parametrize(("slip", "advice"), SLIPS)
def test_any_other_pairing_says_what_to_type(slip, advice):
    with pytest.raises((TypeError, ValueError, AttributeError), match=advice):
        slip()


def test_either_pruner_takes_the_others_tree():
    root = by_hand.grow_tree(X, LABELS, [0, 1, 2], 3)
    for alpha, subtree in pruning.pruning_path(TREE.root):
        theirs = cartlib.prune(with_names(root, X, LABELS), alpha)
        assert to_text(with_names(subtree, X, LABELS)) == to_text(theirs)


def test_compare_sees_an_impurity_that_changes_no_split(capsys):
    doubled = cartlib.grow_tree(X, LABELS, 3, criterion=lambda y: 2 * by_hand.gini(y))
    assert to_text(doubled) == to_text(TREE)
    compare("The tree", doubled, TREE)
    assert "differ in the impurity of node 0" in capsys.readouterr().out


def test_a_node_prints_its_own_numbers_at_any_depth():
    root = by_hand.grow_tree([[1], [2]], ["a", "b"], ["a", "b"])
    numbers = "Node(value=(1, 1), n_rows=2, weight=2, impurity=0.5, "
    assert repr(root) == numbers + "rule=Split(feature=0, threshold=1.5))"
    deep = cartlib.CARTClassifier().fit([[n] for n in range(1200)], [0, 1] * 600).tree_
    assert repr(deep.root).endswith("(feature=0, threshold=0.5))")
    assert repr(deep.root).count("Node") == 1
