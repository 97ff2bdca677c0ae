"""What programs may rely on. A later release may add to these lists, and never take away."""

import argparse
import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import cartlib
from cartlib.commands.cli import COMMANDS
from cartlib.models.parameters import MEANINGS
from cartlib.pictures.options import Options

LIMITS = (
    "max_depth=None, min_samples_split=2, min_samples_leaf=1, min_weight_fraction_leaf=0.0, "
    "min_impurity_decrease=0.0, min_impurity_split=None"
)
PRUNING = "ccp_alpha=0.0, ccp_cost='impurity'"
COLUMNS = "categorical_features=None, max_surrogates=None, max_bins=None, max_leaf_nodes=None"
COLUMNS += ", max_features=None, random_state=0"
FOREST = "max_features='sqrt', max_depth=None, min_samples_leaf=1"
BOOSTING = "n_estimators=100, *, learning_rate=0.1, max_depth=3, min_samples_leaf=1"
SIGNATURES = {
    "gini": "y",
    "entropy": "y",
    "mse": "y",
    "best_split2": "X, y, criterion='gini'",
    "best_split": "X, y, criterion='gini'",
    "grow_tree": "X, y, max_depth=None, *, criterion='gini', split=best_split2",
    "Tree": "root, columns, classes=None, criterion='gini', target=None, weighted=False, "
    "meaning=None",
    "from_sklearn": "model, feature_names=None, class_names=None, *, member=None, missing=True",
    "split_table": "X, y, criterion=None, *, multiway=False",
    "show_working": "X, y, criterion=None, *, multiway=False, max_depth=None, language=None",
    "tree_builder": "X, y, *, criterion=None, held_out=None, language=None",
    "explain": "model, row, *, language=None",
    "surrogate_table": "model, node=0",
    "prune": "tree, alpha, cost='impurity'",
    "pruning_path": "tree, cost='impurity'",
    "prune_reduced_error": "tree, X, y, *, ties='prune'",
    "cross_validate_pruning": "model, X, y, cv=10, random_state=0",
    "CARTClassifier": f"*, criterion='gini', {LIMITS}, {PRUNING}, {COLUMNS}, class_weight=None",
    "grow_forest": "X, y, n_trees=100, *, max_features='sqrt', max_depth=None, "
    "criterion=None, random_state=0, n_jobs=None",
    "adaboost": "X, y, rounds=50, *, max_depth=1",
    "gradient_boost": "X, y, rounds=100, *, learning_rate=0.1, max_depth=3, loss=None",
    "Ensemble": "method, trees, errors, start=0.0, learning_rate=1.0, classes=None, loss=None",
    "with_names": "root, X, y, criterion='gini'",
    "set_language": "language",
    "show_pruning": "model, cost='impurity', *, held_out=None, ties='prune', language=None",
    "CARTRegressor": f"*, criterion='squared_error', {LIMITS}, {PRUNING}, {COLUMNS}",
    "ID3Classifier": f"*, max_depth=None, {PRUNING}, class_weight=None",
    "C45Classifier": f"*, max_depth=None, confidence=0.25, {PRUNING}, class_weight=None, "
    "categorical_features=None",
    "ForestClassifier": f"n_estimators=100, *, {FOREST}, n_jobs=None, random_state=0, "
    "criterion='gini', class_weight=None",
    "ForestRegressor": f"n_estimators=100, *, {FOREST}, n_jobs=None, random_state=0",
    "AdaBoostClassifier": "n_estimators=50, *, max_depth=1, min_samples_leaf=1",
    "BoostingClassifier": BOOSTING,
    "BoostingRegressor": f"{BOOSTING}, loss='squared_error'",
    "to_text": "model, *, max_depth=None, language=None",
    "to_rules": "model, *, language=None",
    "to_graphviz": "model, **options",
    "plot_tree": "model, ax=None, **options",
    "save_tree": "model, path, *, dpi=None, engine='cartlib', **options",
    "save_growth": "model, path, *, dpi=None, **options",
    "plot_regions": "model, X, y, ax=None, **options",
    "depth_slider": "X, y, *, columns=None, criterion=None, split=None, held_out=None, "
    "max_depth=None, language=None",
    "alpha_slider": "X, y, *, cost='impurity', columns=None, criterion=None, held_out=None, "
    "max_depth=None, language=None",
    "load_dataset": "name",
    "read_table": "path, header=True, *, sheet=None, encoding=None, decimal=None, "
    "categories=()",
}
OPTIONS = "hide colors class_names node_ids language legend max_depth node size highlight data "
OPTIONS += "alpha cost strengths"
METHODS = {
    "fit": "X, y, sample_weight=None",
    "predict": "X",
    "apply": "X",
    "score": "X, y, sample_weight=None",
    "get_depth": "",
    "get_n_leaves": "",
    "cost_complexity_pruning_path": "X, y, sample_weight=None",
}
TABLE = "--target --task --ignore --keep --categories --no-header --sheet --encoding --decimal"
FLAGS = {
    "draw": f"{TABLE} -o --output --max-depth --prune --language --node --node-ids --hide "
    "--colors --class-names",
    "worksheet": f"{TABLE} --students --seed -o --output --language --table --criterion "
    "--multiway --max-depth --rows --problems --title",
    "mark": "-o --output --time-limit",
    "export": "--course --solutions --live --pyodide --preview --include --language",
}
ESTIMATORS = [name for name in SIGNATURES if name.endswith(("Classifier", "Regressor"))]
TREES = [name for name in ESTIMATORS if "n_estimators" not in SIGNATURES[name]]
DOCS = Path(__file__).parent.parent / "docs"


def written(function):
    """The signature without its annotations."""
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(bare))[1:-1]


def fitted(name):
    return getattr(cartlib, name)().fit([[1], [2], [3], [4]], [0, 0, 1, 1])


def test_the_names_and_their_signatures():
    assert {name: written(getattr(cartlib, name)) for name in cartlib.__all__} == SIGNATURES


@pytest.mark.parametrize("name", SIGNATURES)
def test_each_name_has_an_example_and_is_in_the_manual(name):
    thing = getattr(cartlib, name)
    assert doctest.DocTestParser().get_examples(thing.__doc__)  # pytest also runs them.
    manual = (DOCS / "api.md").read_text("utf-8")
    wanted = (
        [name] if name in ("Tree", "Ensemble") else [name, *inspect.signature(thing).parameters]
    )
    assert [word for word in wanted if not re.search(rf"\b{word}\b", manual)] == []


@pytest.mark.parametrize("name", ESTIMATORS)
def test_help_and_the_manual_explain_each_parameter_in_the_same_words(name):
    estimator, manual = getattr(cartlib, name), (DOCS / "api.md").read_text("utf-8")
    for parameter, value in estimator().get_params().items():
        meaning = MEANINGS[parameter]
        assert f"{parameter} : default={value!r} {meaning}" in " ".join(
            estimator.__doc__.split()
        )
        assert re.search(rf"^\| `{parameter}` \|.*\| {re.escape(meaning)} \|", manual, re.M)


def test_no_docstring_points_to_a_page_that_the_wheel_lacks():
    pages = "|".join(rf"\b{page.stem}\.md" for page in DOCS.glob("*.md"))
    sources = Path(cartlib.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if re.search(pages, path.read_text("utf-8"))] == []


@pytest.mark.parametrize("name", TREES)
def test_what_a_fitted_model_offers(name):
    model = fitted(name)
    assert {method: written(getattr(model, method)) for method in METHODS} == METHODS
    assert model.feature_importances_.tolist() == [1] and model.n_features_in_ == 1
    assert isinstance(model.tree_, cartlib.Tree)
    if name != "CARTRegressor":
        assert model.classes_.tolist() == [0, 1] and written(model.predict_proba) == "X"


def test_what_the_results_offer():
    X, y = cartlib.load_dataset("moons")
    tree = cartlib.grow_tree(X, y, 1, split=cartlib.best_split)
    assert tree.root is tree.nodes[0] and tree.root.children == tree.nodes[1:]
    assert (tree.root.value, tree.root.n_rows, tree.root.weight) == ((150, 150), 300, 300)
    assert (tree.root.impurity, tree.root.is_leaf, tree.classes) == (0.5, False, (0, 1))
    assert (tree.root.rule.feature, tree.root.rule.threshold) == cartlib.best_split(X, y)
    assert cartlib.pruning_path(tree)._fields == ("ccp_alphas", "impurities", "n_leaves")
    scores = cartlib.cross_validate_pruning(cartlib.CARTClassifier(max_depth=2), X, y)
    assert {scores.alpha_min, scores.alpha_1se} <= set(scores.table["alpha"])
    assert written(scores.plot) == "ax=None"


@pytest.mark.parametrize("name", ["plot_tree", "to_graphviz", "save_tree", "save_growth"])
def test_only_the_listed_drawing_options_are_taken(name, tmp_path):
    assert list(Options.__annotations__) == OPTIONS.split()
    path = [tmp_path / "tree.png"] if name.startswith("save") else []
    with pytest.raises(TypeError, match="no option 'marked'. The options are hide, colors"):
        getattr(cartlib, name)(fitted("CARTClassifier"), *path, marked=())


def test_the_commands_and_their_flags():
    found = {}
    for name, (module, _) in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        import_module(module).add_arguments(parser)
        found[name] = " ".join(flag for each in parser._actions for flag in each.option_strings)
    assert {name: set(flags.split()) for name, flags in found.items()} == {
        name: set(flags.split()) for name, flags in FLAGS.items()
    }


def test_the_manuals_commands_work_in_every_shell():
    # Windows PowerShell 5.1 has no &&.
    pages = [*DOCS.glob("*.md"), DOCS.parent / "README.md", DOCS.parent / "environment.yml"]
    assert [page.name for page in pages if "&&" in page.read_text("utf-8")] == []
