"""Lesson 10: which pruned subtree wins, as alpha rises."""

from collections.abc import Iterable

from cartlib.course.widgets.blackboard import caption
from cartlib.models.checked_pruning import prune
from cartlib.pictures.chart import Chart
from cartlib.pictures.palette import ACCENT, GREY, INK, MUTED, tint
from cartlib.pictures.picture import Picture, above, beside
from cartlib.pictures.tree_picture import tree_picture
from cartlib.support.language import say
from cartlib.support.trees import Tree
from cartlib.widgets.slider import Control, Slider
from cartlib.words.nodes import leaf_count

ALPHAS = (0, 0.01, 0.025, 0.04, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)


def captioned(subtree: Tree, settings: str) -> Picture:
    """A subtree over the settings that give it."""
    drawing = tree_picture(subtree, size=(360, 296), legend=False)
    return above(drawing, caption(settings, MUTED, width=360))


def price_slider(tree: Tree, subtrees: Iterable[tuple[int, int]]) -> Slider:
    """R(T) + alpha × leaves for these (leaves, misclassified rows), beside the winning tree."""
    # For each size, the lowest misclassification rate is the one that stays.
    rates = {n: wrong / tree.root.weight for n, wrong in sorted(subtrees, reverse=True)}

    def draw(alpha: float) -> Picture:
        best = prune(tree, alpha, "error")
        totals = {leaves: rate + alpha * leaves for leaves, rate in rates.items()}
        chart = Chart(
            (300, 320), (max(totals) + 0.6, 0.4), (0, 1.1 * max(totals.values())),
            title=say("winner: {leaves}", leaves=leaf_count(best)), x_label=say("leaves"),
            y_label=say("R(T) + α × leaves"), x_ticks=list(totals), legend_rows=1,
        )  # fmt: skip
        chart.bars(totals, totals.values(), tint(GREY, 0.6), label=say("α × leaves"))
        chart.bars(rates, rates.values(), INK, label="R(T)")
        for leaves, total in totals.items():
            wins = leaves == best.get_n_leaves()
            chart.text(leaves, total, f"{total:.3g}", ACCENT if wins else INK, dy=-9, bold=wins)
            if wins:
                edges = (leaves - 0.4, leaves + 0.4)
                chart.box(edges, (0, total), None, stroke=ACCENT, stroke_width=2.5)
        return beside(chart.picture(), captioned(best, f'ccp_alpha={alpha}, ccp_cost="error"'))

    return Slider(draw, Control("alpha", say("alpha"), ALPHAS, start=0.04), name="alpha")
