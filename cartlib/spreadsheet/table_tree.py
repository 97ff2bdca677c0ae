"""A problem's pruned tree, and an honest estimate of how it will do on new rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

from cartlib.models.checked_pruning import prune
from cartlib.models.estimators import CARTClassifier, CARTRegressor
from cartlib.models.selection import cross_validate_pruning, make_folds
from cartlib.spreadsheet.problem import Problem
from cartlib.support.language import say
from cartlib.support.rows import make_table
from cartlib.support.trees import Tree
from cartlib.support.wording import counted, exactly, format_number

FEWEST_TO_CROSS_VALIDATE = 20  # Below this, one row moves the score by more than 5%.
ENOUGH_TO_SCORE = 2_000  # Further folds would cost more time than they add certainty.
SUSPICIOUS = 0.02  # An error this share of the baseline's is usually too good to be true.


class Errors(NamedTuple):
    """Misclassification rates or MSEs: the estimate, its 95% interval, and with no split."""

    expected: float
    least: float
    most: float
    baseline: float


@dataclass(frozen=True)
class Result:
    """The chosen tree, how it was pruned and, unless the table is too small, its errors."""

    tree: Tree
    growth: str
    errors: Errors | None

    def as_score(self, error: float) -> str:
        return f"{1 - error:.1%}" if self.tree.classes else format_number(error**0.5)

    def summary(self) -> list[str]:
        if self.errors is None:
            return [self.growth, say("Too few rows to cross-validate, so there is no score.")]
        score = say("Accuracy") if self.tree.classes else say("RMSE")
        ours, best, worst, base = map(self.as_score, self.errors)
        low, high = (worst, best) if self.tree.classes else (best, worst)
        lines = [self.growth, say("{score} with no split: {base}.", score=score, base=base)]
        if (rule := self.tree.root.rule) is None:
            return lines
        estimate = "{score} on new rows: about {ours} (95% interval: {low} to {high})."
        lines.append(say(estimate, score=score, ours=ours, low=low, high=high))
        if self.errors.most >= self.errors.baseline:
            lines.append(say("That is not clearly better than no split."))
        elif self.errors.expected <= SUSPICIOUS * self.errors.baseline:
            name = self.tree.columns[rule.feature].name
            lines.append(say("Nearly perfect. Does {name!r} give the answer away?", name=name))
        return lines


def grow_and_prune(
    problem: Problem, max_depth: int | None = None, pruning: str | float = "1se"
) -> Result:
    """Grow a tree, then prune it by "1se", "min", "none" or a given alpha."""
    if len(problem.y) < FEWEST_TO_CROSS_VALIDATE or not problem.can_be_folded:
        pruning = "none" if isinstance(pruning, str) else pruning
        return Result(*choose_tree(problem, max_depth, pruning), None)
    tree, growth = choose_tree(problem, max_depth, pruning)
    return Result(tree, growth, estimate_errors(problem, tree, max_depth, pruning))


def choose_tree(
    problem: Problem, max_depth: int | None, pruning: str | float
) -> tuple[Tree, str]:
    """The pruned tree, and a sentence on how it came about."""
    kind = CARTRegressor if problem.is_regression else CARTClassifier
    # The error cost never keeps a split whose two sides predict the same class.
    model = kind(max_depth=max_depth, ccp_cost="error").fit(problem.X, problem.y)
    grown = counted(model.get_n_leaves(), "leaf", "leaves")
    if not isinstance(pruning, str):
        alpha, how = pruning, f"α = {exactly(pruning)}"
    elif pruning == "none" or not problem.can_be_folded:
        return model.tree_, say("Grew {leaves}, unpruned.", leaves=grown)
    else:
        scores = cross_validate_pruning(model, problem.X, problem.y)
        alpha, how = scores.alpha_1se, say("the 1-SE rule")
        if pruning == "min":
            alpha, how = scores.alpha_min, say("the least cross-validated error")
    tree = prune(model.tree_, alpha, "error")
    n = tree.get_n_leaves()
    return tree, say("Grew {leaves}, pruned to {n:,} by {how}.", leaves=grown, n=n, how=how)


def estimate_errors(
    problem: Problem, tree: Tree, max_depth: int | None, pruning: str | float
) -> Errors:
    """Nested cross-validation: a row is scored by a tree grown and pruned without it."""
    # As categories, so that a fold with none of a column's words does not take it for numbers.
    X = problem.X.astype(dict.fromkeys(problem.X.select_dtypes(exclude="number"), "category"))
    y, losses = problem.y, np.empty(0)
    for training, test in make_folds(make_table(X, y, tree.criterion), 5, random_state=1):
        part = Problem(X.iloc[training], y.iloc[training], problem.is_regression, [])
        said = choose_tree(part, max_depth, pruning)[0].predict(X.iloc[test])
        truth = y.to_numpy()[test]
        losses = np.append(losses, said != truth if tree.classes else (said - truth) ** 2)
        if len(losses) >= ENOUGH_TO_SCORE:
            break
    mean = losses.mean()
    if tree.classes:
        least, most = binomtest(int(losses.sum()), len(losses)).proportion_ci()
        return Errors(mean, least, most, 1 - y.value_counts(normalize=True).max())
    margin = 2 * losses.std() / len(losses) ** 0.5
    return Errors(mean, max(mean - margin, 0), mean + margin, tree.root.impurity)
