"""What each hyperparameter means: the one source of `help(...)` and of the manual's table."""

import inspect
import textwrap
from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)
MEANINGS = {
    "criterion": 'the impurity: `"gini"`, `"entropy"` or `"error"` (misclassification rate); '
    'for a number, `"squared_error"`',
    "max_depth": "the most splits on a path; 0 gives a lone leaf, and `None` sets no limit",
    "max_leaf_nodes": "grow best first to this many leaves; in a tie, the leftmost is split",
    "min_samples_split": "the fewest rows that may be split; a float is a share of the table",
    "min_samples_leaf": "the fewest rows on each side; a float is a share of the table",
    "min_weight_fraction_leaf": "the least share of the total weight on each side",
    "min_impurity_decrease": "the least decrease, times the node's share of the weight",
    "min_impurity_split": "stop at a node whose impurity is this or less",
    "ccp_alpha": "the price of a leaf in cost-complexity pruning; 0 prunes nothing",
    "ccp_cost": 'that pruning\'s cost: `"impurity"`, or `"error"` as in rpart',
    "class_weight": '`"balanced"`, or a dict; a class not listed has weight 1',
    "categorical_features": "more columns to treat as categories: names, numbers or a mask",
    "max_surrogates": "surrogates kept per split; `None` means 5 if the training table has "
    "missing values, and otherwise 0",
    "max_bins": "split only between this many quantile bins",
    "max_features": "search only this many features, drawn afresh at each node: a number, a "
    'share, `"sqrt"`, `"log2"`, or `None` for all',
    "random_state": "the seed of those draws, and of a forest's samples",
    "confidence": "error-based pruning: lower prunes harder, and `None` turns it off",
    "n_estimators": "the number of trees",
    "n_jobs": "joblib's number of workers, or -1 for every core; it never changes the forest",
    "learning_rate": "the part of each tree's answer that is added: above 0, and at most 1",
    "loss": '`"squared_error"`, or `"absolute_error"`, which resists extreme targets',
}


@dataclass_transform(kw_only_default=True, field_specifiers=(field,))
def with_parameters(estimator: Class) -> Class:
    """Make an estimator's fields its hyperparameters, and list them in its docstring.

    A dataclass stores each argument under its own name, unchecked, as scikit-learn expects.
    """
    dataclass(estimator, kw_only=True, eq=False, repr=False)
    lines = [inspect.cleandoc(estimator.__doc__ or ""), "", "Parameters", "----------"]
    for name, parameter in inspect.signature(estimator).parameters.items():
        meaning = textwrap.fill(MEANINGS[name], break_on_hyphens=False)
        lines += [f"{name} : default={parameter.default!r}", textwrap.indent(meaning, "    ")]
    estimator.__doc__ = "\n".join(lines)
    return estimator
