"""What `check` says to right answers, to common mistakes and to accidents."""

import re
import statistics
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import count, pairwise

import numpy as np
import pandas as pd
import pytest
from learners import HINTS, run_cell, said

import cartlib
from cartlib.course.exercises import (
    EXERCISES,
    as_tree,
    check,
    passes,
    running,
    verdict_for,
)
from cartlib.course.exercises.engine import ByHand, Code, Status
from cartlib.course.exercises.hints import translated
from cartlib.course.exercises.values import KINDS, AnySuch, same, show
from cartlib.support.language import LANGUAGES, phrases, speaking

CODE = [name for name, exercise in EXERCISES.items() if type(exercise) is Code]
BY_HAND = [name for name, exercise in EXERCISES.items() if isinstance(exercise, ByHand)]


def example(value):
    if isinstance(value, AnySuch):
        return example(value.example)
    return type(value)(map(example, value)) if isinstance(value, list | tuple) else value


def key_to(name):
    return {key: example(part.right) for key, part in EXERCISES[name].parts.items()}


# A learner's functions, written with floats and loops and none of the checks' own code.
def gini(y):
    return 1 - sum((n / len(y)) ** 2 for n in Counter(y).values())


def weighted(left, right):
    return (len(left) * gini(left) + len(right) * gini(right)) / (len(left) + len(right))


def with_the_librarys_gini(left, right):
    return sum(len(y) * cartlib.gini(y) for y in (left, right)) / (len(left) + len(right))


def unweighted(left, right):
    return (gini(left) + gini(right)) / 2


def gaps(x):
    return [(low + high) / 2 for low, high in pairwise(sorted(set(x)))]


def searcher(score=weighted, thresholds=gaps, margin=1e-10, early=False, needs_gain=False):
    def search(X, y):
        best, best_score = (None, None), gini(y) if needs_gain else 9
        for feature in range(len(X[0])):
            for t in thresholds([row[feature] for row in X]):
                left = [y[i] for i in range(len(y)) if X[i][feature] <= t]
                right = [y[i] for i in range(len(y)) if X[i][feature] > t]
                if score(left, right) < best_score - margin:
                    best, best_score = (feature, t), score(left, right)
            if early:
                return best
        return best

    return search


def sides(node, X, y):
    for side, answer in [("left", True), ("right", False)]:
        rows = [
            i for i, r in enumerate(X) if (r[node["feature"]] <= node["threshold"]) == answer
        ]
        yield side, [X[i] for i in rows], [y[i] for i in rows]


def grower(search=None, label=lambda y: max(sorted(y), key=y.count)):
    def grow(X, y, max_depth):
        node = {"label": label(y), "rows": len(y), "gini": gini(y)}
        feature, t = (search or searcher())(X, y)
        if max_depth and len(set(y)) > 1 and feature is not None:
            node |= {"feature": feature, "threshold": t}
            node |= {side: grow(*rows, max_depth - 1) for side, *rows in sides(node, X, y)}
        return node

    return grow


def strict_predict(tree, row):
    if "left" not in tree:
        return tree["label"]
    return strict_predict(
        tree["left" if row[tree["feature"]] < tree["threshold"] else "right"], row
    )


def leaves(tree):
    return leaves(tree["left"]) + leaves(tree["right"]) if "left" in tree else [tree]


def wrong_rows(tree, X, y):
    if "left" not in tree:
        return len(y) - y.count(tree["label"])
    return sum(wrong_rows(tree[side], *rows) for side, *rows in sides(tree, X, y))


def prune_on_all_rows(tree, X, y):
    if "left" not in tree:
        return tree
    leaf = {"label": tree["label"]}
    kept = tree | {side: prune_on_all_rows(tree[side], X, y) for side in ["left", "right"]}
    return kept if wrong_rows(kept, X, y) < wrong_rows(leaf, X, y) else leaf


def weakest_link_pruner(kept=1, margin=0, dropped=("feature", "threshold", "left", "right")):
    """Cuts one link at a time, as the lesson does; the check works from the bottom up."""

    def questions(node):
        return (
            [node, *questions(node["left"]), *questions(node["right"])]
            if "left" in node
            else []
        )

    def copied(node):
        return {key: copied(v) if isinstance(v, dict) else v for key, v in node.items()}

    def prune(tree, alpha):
        def g(node):
            below = [leaf["rows"] * leaf["gini"] for leaf in leaves(node)]
            return (
                (node["rows"] * node["gini"] - sum(below)) / tree["rows"] / (len(below) - kept)
            )

        tree = copied(tree)
        while "left" in tree and g(weakest := min(questions(tree), key=g)) <= alpha - margin:
            for key in dropped:
                del weakest[key]
        return tree

    return prune


def gain(column, y):
    table = pd.Series(y).groupby(column)
    return cartlib.entropy(y) - sum(len(g) * cartlib.entropy(list(g)) for _, g in table) / len(
        y
    )


def dividing_by_each_side(left, right):
    costs = [len(y) - sum(n**2 for n in Counter(y).values()) / len(y) for y in (left, right)]
    return sum(costs) / (len(left) + len(right))


def mistaking_column_0_for_none(X, y):
    feature, t = searcher()(X, y)
    return feature or None, t


MISTAKES = [
    (said.COLUMN_ZERO, "grow_with_counts", grower(mistaking_column_0_for_none)),
    (said.NO_LIMIT, "grow", lambda X, y, max_depth: grower()(X, y, 99)),
    (said.KEPT_ON_TIE, "prune", weakest_link_pruner(margin=1e-12)),
    (said.MISSING_SQUARE, "gini", lambda y: 1 - sum(n / len(y) for n in Counter(y).values())),
    (said.MISSING_SQUARE, "gini_from_counts", lambda c: 1 - sum(n / sum(c) for n in c)),
    (said.UNWEIGHTED, "gini_after", unweighted),
    (said.UNWEIGHTED, "first_best_split", searcher(score=unweighted)),
    (said.STRICT, "predict", strict_predict),
    (said.EMPTY_SIDE, "best_split", searcher(thresholds=lambda x: sorted(set(x)))),
    (said.EMPTY_SIDE, "first_best_split", searcher(dividing_by_each_side, thresholds=sorted)),
    (said.EARLY_RETURN, "best_split", searcher(early=True)),
    (said.EARLY_RETURN, "first_best_split", searcher(early=True)),
    (said.LABEL_TIE, "grow_with_counts", grower(label=statistics.mode)),
    (said.LABEL_TIE, "majority", statistics.mode),
    (said.FIRST_LABEL, "majority", lambda y: y[0]),
    (said.FIRST_LABEL, "grow_with_counts", grower(label=lambda y: y[0])),
    (said.ZERO_GAIN, "best_split", searcher(needs_gain=True)),
    (said.ZERO_GAIN, "grow", grower(searcher(needs_gain=True))),
    (said.ZERO_GAIN, "grow_with_counts", grower(searcher(needs_gain=True, margin=0))),
    (said.MEAN_OF_ALL, "stump", lambda x, y, threshold, new_x: np.mean(y)),
    (
        said.PER_LEAF,
        "link_strength",
        lambda t: (t["R"] - sum(leaf["R"] for leaf in leaves(t))) / len(leaves(t)),
    ),
    (said.PER_LEAF, "prune", weakest_link_pruner(kept=0)),
    (
        said.UNNORMALISED,
        "weighted_gini",
        lambda y, w: 1 - sum((w[k] * n / len(y)) ** 2 for k, n in Counter(y).items()),
    ),
    (said.LABEL_ENTROPY, "gain_ratio", lambda column, y: gain(column, y) / cartlib.entropy(y)),
    (said.UNREACHED, "prune_on_validation", prune_on_all_rows),
    (said.EMPTY_SIDE, "best_split", searcher(thresholds=lambda x: [*gaps(x), max(x)])),
    (said.SPLIT_TIE, "first_best_split", searcher(margin=-1e-10)),
    (said.SPLIT_TIE, "first_best_split", searcher(margin=0)),  # Rounding decides a tie.
    (said.SPLIT_TIE, "first_best_split", searcher(with_the_librarys_gini, margin=0)),
    (said.OBSERVED, "best_split", searcher(thresholds=lambda x: sorted(set(x))[:-1])),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mistake", "name", "function"), MISTAKES, ids=[m[1] for m in MISTAKES]
)
def test_a_common_mistake_is_named(mistake, name, function):
    verdict = verdict_for(name, function)
    assert (verdict.status, verdict.mistake) == (Status.FAILED, mistake)
    assert "expected:" in verdict.detail and "yours:" in verdict.detail


@pytest.mark.slow
def test_a_leaf_may_not_keep_part_of_a_question():
    assert not passes("prune", weakest_link_pruner(dropped=["left", "right"]))
    assert not passes("grow", lambda *given: {"feature": None} | grower()(*given))


def test_a_tie_between_subtrees_is_not_settled_by_their_order():
    def first_cheapest(leaves, costs, alpha):
        return leaves[np.argmin(np.array(costs) + alpha * np.array(leaves))]

    assert not passes("best_size", first_cheapest)
    assert not passes("best_size", lambda n, costs, a: first_cheapest(n[::-1], costs[::-1], a))


def test_each_mistake_has_words_of_its_own():
    assert len(set(HINTS)) == len({text for _, text in HINTS})


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_hint_lacks_its_translation(language):
    texts = [text for _, text in HINTS]
    assert {*KINDS.values(), *(s.value for s in Status)} <= phrases(language).keys()
    for name in CODE:
        texts += dict(EXERCISES[name].mistakes)
    texts += [
        slip for name in BY_HAND for p in EXERCISES[name].parts.values() for slip in p.slips
    ]
    with speaking(language):
        lines = {line for text in texts for line in text.splitlines()}
        assert [line for line in lines if translated(line) == line] == []


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("chance", ...),
        ("chance", lambda y, label: y.count(label) / len(y)),
        ("chance", lambda y, label: y.count(label)),
        ("chance", lambda y, label: y),
        ("chance", lambda y, label: 0.5),
        ("majority", lambda y: y.sort() or max(y, key=y.count)),
        ("urn_by_hand", {"before": 0.61, "left": [], "after": 7 / 16}),
        ("urn_by_hand", {"before": 0.611, "left": ..., "after": ...}),
    ],
)
def test_a_verdict_in_chinese_has_no_english_but_the_code(name, answer, capsys):
    with speaking("zh"):
        check(name, answer)
    words = re.sub(r"'\w+'|\w+ = |`.*?`", "", capsys.readouterr().out)
    assert words and not re.search("[A-Za-z]{2}", words)


def test_an_unfamiliar_mistake_is_shown_but_not_named(capsys):
    check("gini", lambda y: gini(y) + (len(y) > 2))
    lines = capsys.readouterr().out.splitlines()
    starts = [line.split()[0] for line in lines[1:]]
    assert starts == ["y", "expected:", "yours:", "First", "Reread"]
    assert lines[1].count(",") == 2, "three labels are the fewest that go wrong"


@pytest.mark.slow
def test_an_expected_value_with_a_tie_inside_is_shown_as_plain_data():
    shown = [show(expected) for _, expected in EXERCISES["bagged_vote"].cases]
    assert all(set(text) <= set("['abc', ]") for text in shown)


# The two left out have the same mistakes as best_split and grow.
@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(CODE) - {"first_best_split", "grow_with_counts"}))
def test_every_wrong_function_on_record_fails_under_its_own_name(name):
    for mistake, wrong in EXERCISES[name].mistakes:
        if "\n" in mistake:  # Two at once, of which one may hide the other.
            continue

        def learner(*arguments, wrong=wrong):
            return example(wrong(*arguments))

        # These accept a right answer too, and are tested with MISTAKES above.
        if mistake not in (said.LABEL_TIE, said.ZERO_GAIN, said.COLUMN_ZERO):
            assert verdict_for(name, learner).mistake == mistake


@pytest.mark.parametrize("name", BY_HAND)
def test_every_slip_on_paper_fails_under_its_own_name_and_hides_the_answer(name):
    right = key_to(name)
    assert passes(name, right)
    for key, part in EXERCISES[name].parts.items():
        for slip, value in part.slips.items():
            verdict = verdict_for(name, right | {key: example(value)})
            assert (verdict.status, verdict.mistake) == (Status.FAILED, slip), key
            assert key in verdict.detail and "expected" not in verdict.detail


@pytest.mark.slow
@pytest.mark.parametrize("name", CODE)
def test_no_constant_passes(name):
    expected = [value for _, value in EXERCISES[name].cases]
    # A constant that passed would have to be right on the smallest input.
    for constant in [example(expected[0]), example(expected[-1]), 0, None]:
        assert not passes(name, lambda *_, constant=constant: constant)
    for constant in map(example, expected[::8]):
        assert sum(same(value, constant) for value in expected) < 0.8 * len(expected)


@pytest.mark.parametrize("name", BY_HAND)
def test_one_value_for_every_part_does_not_pass(name):
    right = key_to(name)
    assert not any(passes(name, dict.fromkeys(right, value)) for value in right.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("gini", lambda y: 1 - sum(Fraction(n, len(y)) ** 2 for n in Counter(y).values())),
        ("mse", lambda y: Decimal(np.var(y))),
        ("gini", lambda y: np.array(gini(y))),
        ("gini_after", with_the_librarys_gini),
        ("mse", np.var),
        ("majority", lambda y: pd.Series(y).mode()[0]),
        ("best_split", searcher(margin=-1e-10)),  # The last of the tied splits.
        ("best_split", searcher(margin=0)),
        ("best_split", lambda X, y: list(searcher()(np.array(X), y))),
        ("first_best_split", searcher()),
        ("grow", grower(searcher(margin=-1e-10), label=statistics.mode)),
        ("grow_with_counts", grower()),
        ("prune", weakest_link_pruner()),
        ("information_gain", gain),
        ("bin_numbers", lambda values, edges: np.searchsorted(edges, values)),
        ("bin_numbers", lambda values, edges: (sum(v > e for e in edges) for v in values)),
        (
            "order_levels",
            lambda column, y: pd.Series(y).groupby(column).mean().sort_values().index,
        ),
    ],
)
def test_a_right_function_passes_in_any_form(name, function):
    assert verdict_for(name, function).status is Status.PASSED


@pytest.mark.parametrize(
    "left",
    [3 / 8, Fraction(3, 8), Decimal("0.375"), np.float32(0.375)]
    + ["3/8", " 6 / 16", "0.375", "0,375", "37.5%"],
)
def test_a_right_number_passes_in_any_form(left):
    assert passes("urn_by_hand", {"before": 0.611, "left": left, "after": 0.417})


def test_lists_and_words_pass_in_any_form():
    for thresholds in [np.array([1.5, 3, 5.5, 7.5]), ("3/2", 3, "11/2", 7.5)]:
        answer = key_to("thresholds_by_hand") | {"thresholds": thresholds}
        assert passes("thresholds_by_hand", answer)
    for level in ["Middle ", "income = middle"]:
        answer = key_to("applicants_by_hand") | {"best level": level}
        assert passes("applicants_by_hand", answer)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"before": 0.61}, "rounded too far"),
        ({"before": "lots"}, "you gave a string, but this answer is a number"),
        ({"before": "1/0"}, "you gave a string"),
        ({"before": (0, 611)}, "you gave a list or tuple"),
        ({"before": 10**400}, "Look again at 'before'"),
        ({"before": float("nan")}, "it is not nan"),
        ({"left": ...}, "Not attempted yet. Still to do: 'left'. The rest is right."),
    ],
)
def test_a_near_miss_on_paper_is_explained(change, words):
    assert words in str(verdict_for("urn_by_hand", key_to("urn_by_hand") | change))


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("picnic_by_hand", {"Saturday": 87.5}, "a percentage"),
        ("applicants_by_hand", {"income = middle": 0}, "one side alone"),
        ("thresholds_by_hand", {"thresholds": [7.5, 5.5, 3, 1.5]}, "in the wrong order"),
        ("thresholds_by_hand", {"thresholds": [1.5, 3, 5.5]}, "too few"),
        ("running_by_hand", {"ones on the left": [1, 2, 2, 3, 3, 9]}, "too many"),
        ("links_by_hand", {"g(B)": 3 / 40}, "all that the subtree saves"),
        ("level_by_hand", {"gain of the second cut": 49 * 0.833}, "rounded too far"),
        ("level_by_hand", {"regrouped": [[4, 1, 2], [0, 3]]}, "one plain list"),
    ],
)
def test_a_slip_on_paper_is_named(name, change, words):
    assert words in verdict_for(name, key_to(name) | change).mistake


def empty(y):
    """To do."""


def unwritten(y):
    raise NotImplementedError


@pytest.mark.parametrize(
    "answer", [..., None, empty, unwritten, lambda y: ..., lambda y: 1 - (lambda: ...)()]
)
def test_an_empty_answer_is_not_attempted(answer):
    assert verdict_for("gini", answer).status is Status.NOT_ATTEMPTED


def divides_by_zero(y):
    return 1 / (len(y) - 1)


def recurses(y):
    return recurses(y)


def never_shrinks(y):
    return never_shrinks(y) if y else 0


def loops(y):
    while y:
        y.reverse()


def contains_itself(y):
    answer = []
    if len(y) == 1:
        answer.append(answer)
    return answer


def sorts_its_input(X, y):
    answer = searcher()(X, y)
    X.sort()
    return answer


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("gini", divides_by_zero, "ZeroDivisionError: division by zero, at `return 1 / (len"),
        ("gini", recurses, "no base case"),
        ("gini", never_shrinks, "never stops calling itself"),
        ("gini", loops, "a loop never ends"),
        ("gini", lambda y: sys.exit(), "raised SystemExit"),
        ("gini", lambda: 0.5, "takes 0 positional arguments but 1 was given"),
        ("gini", lambda y: print(gini(y)), "Printing a value does not return it"),
        ("gini", lambda y: f"{gini(y)}", "returns a string, not a number"),
        ("gini", lambda y: [gini(y)], "returns a list or tuple, not a number"),
        ("gini", lambda y: y and gini, "returns an object of type function, not a number"),
        ("gini", lambda y: count(len(y)), "returns a list or tuple"),
        ("gini", lambda y: (1 / 0 for _ in y), "raised ZeroDivisionError"),
        ("gini", contains_itself, "yours:    <list>"),
        ("gini", 0.375, "Give the function itself"),
        ("best_split", lambda X, y: len(y) / 2, "returns a number, not a list or tuple"),
        (
            "best_threshold",
            lambda x, y: (0, gaps(x)[0]) if gaps(x) else None,
            "returns a list or tuple, not a number",
        ),
        ("best_split", sorts_its_input, "changes what it was given"),
        ("grow", lambda X, y, depth: cartlib.grow_tree(X, y), "type Tree, not a dictionary"),
        ("grow", lambda X, y, depth: {"label": y[0], "left": None}, "expected:"),
        ("prune", lambda tree, alpha: tree | {"left": 3}, "expected:"),
        ("urn_by_hand", [0.611, 0.375], "Give a dictionary with the keys"),
        ("urn_by_hand", {"before": 0.611}, "Give a dictionary with the keys"),
        ("ginni", gini, "Did you mean 'gini'?"),
        (gini, "gini", "The name comes first"),
    ],
)
def test_an_accident_gets_a_message_and_no_traceback(name, answer, words, capsys, monkeypatch):
    if answer is loops:
        monkeypatch.setattr(running, "SECONDS_PER_CALL", 0.05)
    tracer = sys.gettrace()
    check(name, answer)
    printed = capsys.readouterr()
    assert printed.out.startswith("Not right yet.") and words in printed.out
    assert "Traceback" not in printed.out and "cartlib/" not in printed.out
    assert len(printed.out) < 2500 and printed.err == "" and sys.gettrace() is tracer


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n  try: y[99]\n  except: continue",
        "while True:\n  try: pass\n  finally: continue",
        "while True:\n  try:\n   while True: pass\n  except: pass",
        "while True:\n  try: Counter(1 for _ in count())\n  except BaseException: print(y)",
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_no_loop_can_swallow_the_time_limit(body, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_PER_CALL", 0.01)
    names, tracer = {"Counter": Counter, "count": count}, sys.gettrace()
    run_cell(f"def stubborn(y):\n {body}", names)
    assert verdict_for("gini", names["stubborn"]).mistake == said.ENDLESS_LOOP
    assert sys.gettrace() is tracer


def test_every_wrong_part_on_paper_is_reported_and_so_are_two_slips_in_one():
    verdict = verdict_for("urn_by_hand", {"before": 1, "left": 3 / 8, "after": 7 / 16})
    assert "'before'" in verdict.detail and "'after'" in verdict.detail
    assert verdict.mistake.splitlines() == [said.MISSING_SQUARE, said.PURITY, said.UNWEIGHTED]


@pytest.mark.slow
@pytest.mark.parametrize("search", [cartlib.best_split2, cartlib.best_split])
def test_the_checks_and_the_library_choose_the_same_splits(search):
    for arguments, expected in EXERCISES["first_best_split"].cases:
        assert same(expected, search(*arguments))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("gini", cartlib.gini),
        ("gini", lambda y: cartlib.gini(y)),
        ("gini", lambda y: cartlib.grow_tree([[0]] * len(y), y).root.impurity),
        ("gini_from_counts", lambda n: cartlib.gini(np.repeat(range(len(n)), n))),
        ("mse", lambda y: cartlib.mse(y)),
        ("best_threshold", lambda x, y: cartlib.best_split2([[v] for v in x], y)[1]),
        ("first_best_split", lambda X, y: cartlib.best_split(X, y)),
        ("sklearn_predict", lambda X, y, new, d: cartlib.grow_tree(X, y, d).predict(new)),
    ],
)
def test_the_librarys_own_answer_does_not_pass_however_it_is_wrapped(name, answer):
    assert "does the work here" in str(verdict_for(name, answer))
    assert not passes(name, answer)


@pytest.mark.parametrize("guess", [0, 0.5, 1])
@pytest.mark.parametrize("name", BY_HAND)
def test_one_guess_for_every_part_gets_no_diagnosis(name, guess):
    verdict = verdict_for(name, dict.fromkeys(key_to(name), guess))
    assert (verdict.status, verdict.mistake) == (Status.FAILED, "")


@pytest.mark.slow
@pytest.mark.parametrize("body", ["return 0", "return 0.5", "n = len(given)\n return 0"])
def test_a_function_that_guesses_gets_no_diagnosis(body):
    guess = run_cell(f"def guess(*given):\n {body}", {})["guess"]
    verdicts = [verdict_for(name, guess) for name in CODE]
    assert {(v.status, v.mistake) for v in verdicts} == {(Status.FAILED, "")}


def test_a_function_that_spoils_its_input_does_not_spoil_the_next_check():
    assert not passes("gini", lambda y: y.clear())
    assert passes("gini", gini)


def test_a_learners_tree_is_drawn_with_the_same_questions_as_the_librarys():
    X, y = (part[::5] for part in cartlib.load_dataset("iris"))
    own = grower()(X.to_numpy().tolist(), y.tolist(), 3)
    assert cartlib.to_text(as_tree(own, X, y)) == cartlib.to_text(cartlib.grow_tree(X, y, 3))
    with pytest.raises(ValueError, match="training rows"):
        as_tree(own, X[:5], y[:5])
