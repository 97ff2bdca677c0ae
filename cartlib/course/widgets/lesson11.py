"""Lesson 11: the folds taking turns, and error bars beside the tree they score."""

from functools import cache

from cartlib.course.widgets.lesson10 import captioned
from cartlib.fast.collapse import fast_pruning_path
from cartlib.models.checked_pruning import prune
from cartlib.models.estimators import CARTClassifier
from cartlib.models.selection import PruningScores
from cartlib.pictures.palette import ACCENT, FAINT, INK, PAPER
from cartlib.pictures.picture import Picture, above, beside
from cartlib.pictures.regions import regions_chart
from cartlib.pictures.scores import scores_chart
from cartlib.pictures.shapes import Box, Shape, Text
from cartlib.support.language import say
from cartlib.support.table import Array
from cartlib.support.trees import Tree
from cartlib.support.wording import printed_alpha
from cartlib.tree import TIE
from cartlib.widgets.slider import Control, Slider
from cartlib.words.nodes import leaf_count

WIDTH = 660
MOST_STANDARD_ERRORS = 6  # A subtree further above the best would squash the other bars.


def fold_strip(n_folds: int, held_out: int) -> Picture:
    """A block for each fold, with the held-out one in the accent colour."""
    step = (WIDTH - 20) / n_folds
    shapes: list[Shape] = []
    for fold in range(n_folds):
        is_out, left = fold == held_out, 10 + fold * step
        middle, ink = left + step / 2, PAPER if is_out else INK
        shapes.append(Box(left + 1, 4, step - 2, 34, 3, fill=ACCENT if is_out else FAINT))
        shapes.append(Text(middle, 14, say("fold {n}", n=fold), 11, ink, bold=is_out))
        shapes.append(Text(middle, 28, say("validation" if is_out else "training"), 10, ink))
    return Picture(WIDTH, 44, tuple(shapes), say("Fold {n} is the validation set.", n=held_out))


def fold_slider(X: Array, y: Array, folds: Array, alpha: float) -> Slider:
    """Each fold's tree over its training rows, and over the rows that it has not seen."""
    n_folds, size = int(folds.max()) + 1, (WIDTH / 2, 264)

    @cache
    def draw(fold: int) -> Picture:
        out = folds == fold
        tree = CARTClassifier(ccp_alpha=alpha).fit(X[~out], y[~out]).tree_
        missed = out & (tree.predict(X) != y)
        title = say("grown on {n} rows: {leaves}", n=sum(~out), leaves=leaf_count(tree))
        grown = regions_chart(tree, X, y, size=size, title=title, only=~out)
        title = say("scored on {n} rows: {k} misclassified", n=sum(out), k=sum(missed))
        scored = regions_chart(tree, X, y, size=size, title=title, only=out)
        del scored.notes[:-2]  # The alt text has just described these regions.
        scored.dots(*X[missed].T, size=16, fill=None, stroke=ACCENT, stroke_width=1.5)
        return above(fold_strip(n_folds, fold), beside(grown.picture(), scored.picture()))

    return Slider(draw, Control("fold", say("validation fold"), range(n_folds)), name="folds")


def error_bar_slider(tree: Tree, scores: PruningScores) -> Slider:
    """A classifier's cross-validated errors, beside whichever pruned subtree is chosen."""
    table = scores.table.set_index("n_leaves", drop=False)
    errors, spreads = table["cv_error"], table["standard_error"]
    size_at = dict(zip(table["alpha"], table.index, strict=True))
    choices = scores.alpha_min, scores.alpha_1se
    best, simplest = (size_at[alpha] for alpha in choices)
    near = table[errors <= errors[best] + MOST_STANDARD_ERRORS * spreads[best]]
    breakpoints = fast_pruning_path(tree).ccp_alphas

    def draw(leaves: int) -> Picture:
        is_within = errors[leaves] <= (errors[best] + spreads[best]) * (1 + TIE)
        verdict = say("within 1 SE") if is_within else say("beyond 1 SE")
        title = f"{errors[leaves]:.3f} ± {spreads[leaves]:.3f}  {verdict}"
        chart = scores_chart((300, 320), near, *choices, leaves, title)
        alpha = table["alpha"][leaves]
        settings = f"ccp_alpha={printed_alpha(alpha, breakpoints)}"
        return beside(chart.picture(), captioned(prune(tree, alpha), settings))

    control = Control("leaves", say("leaves"), sorted(near.index), start=simplest)
    return Slider(draw, control, name="error_bars")
