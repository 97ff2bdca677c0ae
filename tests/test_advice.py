"""For each error that gives a call to make, make the mistake and follow the advice."""

import ast
import re
from pathlib import Path

import pytest
from matplotlib import pyplot
from sklearn.tree import DecisionTreeClassifier

import cartlib

GIVEN = """
from pathlib import Path
from matplotlib.figure import Figure
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from cartlib import *
from cartlib import by_hand, pruning
from cartlib.commands.cli import dispatch
from cartlib.pictures.chart import Chart

X, y = [[i, i % 4] for i in range(12)], [0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 0, 2]
numbers, gaps = [i / 8 for i in range(12)], [[None, 1], *X[1:]]
tree, ax = grow_tree(X, y), Figure().subplots()
"""
ZIGZAG = "X, y = [[i] for i in range({0})], [i % 2 for i in range({0})]; "
FOREST = "model = RandomForestClassifier(2).fit(X, y); "
HAS_CATEGORIES = "categorical_features" in DecisionTreeClassifier().get_params()
RANDOM_CATEGORIES = (
    "import numpy; X, y = numpy.array(X), [label % 2 for label in y]; "
    "model = DecisionTreeClassifier(splitter='random', categorical_features=[0, 1]); "
    "to_text(model.set_params(random_state=0).fit(X, y))"
)
TABLE = "Path('t.csv').write_text('{}' + '1,a\\n2,a\\n3,a\\n7,b\\n8,b\\n9,b\\n'); "

# A mistake; the advice in its message, word for word; and a program that follows it.
# There, {} stands for the advice. It goes on from the mistake, which starts from GIVEN.
CASES = [
    ("adaboost(X, y)", "grow_forest(X, y)", "{}"),
    ("y = numbers; adaboost(X, y)", "gradient_boost(X, y)", "{}"),
    ("gradient_boost(X, y)", "grow_forest(X, y)", "{}"),
    ("gradient_boost(X, y)", "gradient_boost(X, y, loss='squared_error')", "{}"),
    ("BoostingClassifier().fit(X, y)", "ForestClassifier()", "{}.fit(X, y)"),
    ("ID3Classifier().fit(gaps, y)", "CARTClassifier", "{}().fit(gaps, y)"),
    ("grow_tree(gaps, y)", "CARTClassifier", "{}().fit(gaps, y)"),
    ("grow_tree(gaps, y)", "CARTRegressor", "{}().fit(gaps, y)"),
    ("grow_tree(X, numbers)", "CARTRegressor", "{}().fit(X, numbers)"),
    ("grow_tree(X, numbers)", "criterion='squared_error'", "grow_tree(X, numbers, {})"),
    (
        DEEP := ZIGZAG.format(1100) + "grow_tree(X, y, split=lambda X, y: (0, X[0][0]))",
        "CARTClassifier",
        "{}().fit(X, y)",
    ),
    (DEEP, "max_depth", "grow_tree(X, y, {}=2, split=lambda X, y: (0, X[0][0]))"),
    (
        "Path('g-00.svg').touch(); save_growth(tree, 'g.svg')",
        "save_growth",
        "{}(tree, 'h.svg')",
    ),
    (RANDOM_CATEGORIES, "splitter='best'", "to_text(model.set_params({}).fit(X, y))"),
    ("pruning.pruning_path(tree)", "tree.root", "pruning.pruning_path({})"),
    ("with_names(tree, X, y)", "tree.root", "with_names({}, X, y)"),
    ("root = tree.root; to_text(root)", "with_names(root, X, y)", "to_text({})"),
    (
        "root = by_hand.grow_tree(X, y, None, impurity=by_hand.mse); with_names(root, X, y)",
        "criterion='squared_error'",
        "with_names(root, X, y, {})",
    ),
    ("model = CARTClassifier(); to_text(model)", "fit(X, y)", "to_text(model.{})"),
    (
        "model = ForestClassifier(2); plot_tree(model, ax)",
        "fit(X, y)",
        "plot_tree(model.{}, ax)",
    ),
    ("model = DecisionTreeClassifier(); to_text(model)", "fit(X, y)", "to_text(model.{})"),
    (
        SEARCH
        := "model = GridSearchCV(CARTClassifier(), {}, cv=2, refit=False); to_text(model)",
        "refit=True",
        "to_text(model.set_params({}).fit(X, y))",
    ),
    (SEARCH, "fit(X, y)", "to_text(model.set_params(refit=True).{})"),
    ("model = grow_forest(X, y, 2); to_text(model)", "model.trees[0]", "to_text({})"),
    (
        "model = ForestRegressor(2).fit(X, y); to_text(model)",
        "model.ensemble_.trees[0]",
        "to_text({})",
    ),
    (FOREST + "to_text(model)", "from_sklearn(model, member=0)", "to_text({})"),
    (
        "model = GradientBoostingClassifier(n_estimators=2).fit(X, y); to_text(model)",
        "from_sklearn(model, member=(0, 0))",
        "to_text({})",
    ),
    (
        FOREST + "plot_tree(model, ax, node=1)",
        "from_sklearn(model, member=0)",
        "plot_tree({}, ax, node=1)",
    ),
    (
        "model = grow_forest(X, y, 2); plot_tree(model, ax, node=1)",
        "from_sklearn(model, member=0)",
        "plot_tree({}, ax, node=1)",
    ),
    (
        "model = make_pipeline(PCA(), DecisionTreeClassifier()).fit(X, y); to_text(model)",
        "plot_tree(model[-1])",
        "{}",
    ),
    (
        "model, feature_names = DecisionTreeClassifier().fit(X, y), ['a', 'b']; "
        "plot_tree(model, ax, feature_names=feature_names)",
        "from_sklearn(model, feature_names)",
        "plot_tree({}, ax)",
    ),
    (
        "cross_validate_pruning(DecisionTreeClassifier(), X, y)",
        "CARTClassifier",
        "cross_validate_pruning({}(), X, y)",
    ),
    (
        "cross_validate_pruning(DecisionTreeClassifier(), X, y)",
        "CARTRegressor",
        "cross_validate_pruning({}(), X, y)",
    ),
    (
        "show_pruning(tree, ties='keep')",
        "held_out=(X, y)",
        "show_pruning(tree, ties='keep', {})",
    ),
    (
        LONG := ZIGZAG.format(300) + "model = CARTClassifier().fit(X, y); show_pruning(model)",
        "max_depth=3",
        "show_pruning(CARTClassifier({}).fit(X, y))",
    ),
    (LONG, "pruning_path", "{}(model)"),
    (ZIGZAG.format(300) + "show_working(X, y)", "max_depth=2", "show_working(X, y, {})"),
    (
        "Chart((99, 99), (0, 1), (0, 1)).line([0, 1], [0, 1], 'red', label='a')",
        "legend_rows=1",
        "Chart((99, 99), (0, 1), (0, 1), {}).line([0, 1], [0, 1], 'red', label='a')",
    ),
    (TABLE.format("") + "read_table('t.csv')", "header=False", "read_table('t.csv', {})"),
    (
        TABLE.format("x,y\\n") + "dispatch(['t.csv'])",
        "cartlib draw TABLE --target COLUMN",
        "dispatch('{}'.replace('TABLE', 't.csv').replace('COLUMN', 'y').split()[1:])",
    ),
]
# A call, a setting, a part of a model, a whole command, or a public name that is not a word.
NAMES = "|".join(name for name in cartlib.__all__ if re.search("_|[A-Z].*[A-Z]", name))
ADVICE = re.compile(
    rf"[A-Za-z_]{{3,}}\((?![^ -~])|\b[a-z_]+=[\w('\"]|tree\.root|\{{\}}\[0\]"
    rf"|cartlib \w+ [A-Z]|(?<=[ ])({NAMES})\b"
)


def sentences(path):
    """A module's one-line texts that hold a sentence, with {} for each value."""
    module = ast.parse(path.read_text("utf-8"))
    skipped = {id(node.value) for node in ast.walk(module) if isinstance(node, ast.Expr)}
    for node in ast.walk(module):  # Parents first.
        if isinstance(node, ast.JoinedStr):
            skipped |= set(map(id, node.values))
            text = "".join(
                x.value if isinstance(x, ast.Constant) else "{}" for x in node.values
            )
        elif isinstance(node, ast.Constant) and id(node) not in skipped:
            text = re.sub(r"{\w+[^}]*}", "{}", str(node.value))
        else:
            continue
        if re.search(r"\w \S+.*(\.$|\. [A-Z])", text) and "\n" not in text:
            yield text


def make_mistake(mistake):
    names = {}
    exec(GIVEN, names)
    with pytest.raises((ValueError, TypeError, AttributeError, OSError)) as caught:
        exec(mistake, names)
    return str(caught.value), names


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


@pytest.mark.parametrize("mistake, advice, program", CASES, ids=[case[1] for case in CASES])
def test_the_advice_works(mistake, advice, program, request):
    if mistake == RANDOM_CATEGORIES and not HAS_CATEGORIES:
        request.applymarker("new_sklearn")
        pytest.skip("needs scikit-learn 1.10")
    message, names = make_mistake(mistake)
    assert advice in message and "{}" in program
    exec(program.replace("{}", advice), names)


def test_every_message_that_gives_a_call_has_a_case():
    mistakes = {case[0] for case in CASES if HAS_CATEGORIES or case[0] != RANDOM_CATEGORIES}
    messages = [make_mistake(mistake)[0] for mistake in mistakes]
    sources = Path(cartlib.__file__).parent.rglob("*.py")
    # The exercises' hints are about a learner's own functions, and have their own tests.
    texts = [
        text for path in sources if path.parent.name != "exercises" for text in sentences(path)
    ]
    advising = [text for text in texts if ADVICE.search(text)]
    assert len(advising) > 25
    untried = [
        text
        for text in advising
        if not re.search(".*".join(map(re.escape, text.split("{}"))), "\n".join(messages))
    ]
    assert [text for text in untried if HAS_CATEGORIES or "splitter='best'" not in text] == []
