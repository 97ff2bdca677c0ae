"""An ensemble in words: what each tree says of a row, and what that comes to."""

from collections.abc import Iterator

import numpy as np

from cartlib.models.ensembles import Ensemble
from cartlib.support.language import listed, say
from cartlib.support.wording import counted, format_number
from cartlib.topics.adaboost import vote_weight
from cartlib.topics.losses import probability
from cartlib.tree import Node, vote
from cartlib.words.nodes import named_prediction, quoted

FIRST_FEW = 3


def heading(ensemble: Ensemble, k: int, answer: str | None = None) -> str:
    """A tree's name and, given it, its answer: "Tree 1 votes yes"."""
    tree, words = ensemble.trees[k], say("Tree {n}", n=k + 1)
    if ensemble.method == "adaboost":
        alpha = format_number(vote_weight(ensemble.errors[k]), 3)
        words = say("Tree {n} (alpha {alpha})", n=k + 1, alpha=alpha)
    if answer is None:
        return words
    phrase = "{tree} votes {answer}" if tree.classes else "{name}: {value}"
    return say(phrase, tree=words, answer=answer, name=words, value=answer)


def total(ensemble: Ensemble, leaves: list[Node]) -> Iterator[str]:
    """The vote, the mean, or the start and the sum; and then the prediction."""
    classes, trees = ensemble.classes or (), counted(len(leaves), "tree")
    if ensemble.trees[0].classes:
        is_forest, totals = ensemble.method == "forest", [0.0] * len(classes)
        for leaf, error in zip(leaves, ensemble.errors, strict=True):
            totals[vote(leaf.value)] += 1 if is_forest else vote_weight(error)
        votes = listed(
            say("{n} for {label}", n=format_number(totals[k]), label=quoted(classes[k]))
            for k in np.argsort(np.negative(totals), kind="stable") if totals[k]
        )  # fmt: skip
        phrase = (
            "The votes of {trees}: {votes}." if is_forest else "The alphas of {trees}: {votes}."
        )
        yield say(phrase, trees=trees, votes=votes or 0)
        answer = classes[totals.index(np.inf) if np.inf in totals else vote(totals)]
    elif ensemble.method == "forest":
        answer = format_number(sum(leaf.value[0] for leaf in leaves) / len(leaves), 6)
        yield say("The mean of {trees} is {mean}.", trees=trees, mean=answer)
    else:
        steps = sum(leaf.value[0] for leaf in leaves)
        score = ensemble.start + ensemble.learning_rate * steps
        start, rate, summed, answer = (
            format_number(x, 6) for x in (ensemble.start, ensemble.learning_rate, steps, score)
        )
        phrase = "The start, {start}, plus {rate} × the sum of {trees}, {summed}, is {score}."
        yield say(phrase, start=start, rate=rate, trees=trees, summed=summed, score=answer)
        if classes:
            chance = format_number(float(probability(np.array(score))), 3)
            phrase = "Those log-odds give {label} a probability of {chance}."
            yield say(phrase, label=quoted(classes[1]), chance=chance)
            answer = classes[int(score > 0)]
    target = None if ensemble.loss == "log_loss" else ensemble.trees[0].target
    outcome = f"{quoted(target)} = {quoted(answer)}" if target else quoted(answer)
    yield say("So together they predict {outcome}.", outcome=outcome)


def tally(ensemble: Ensemble, leaves: list[Node]) -> Iterator[str]:
    for k, leaf in enumerate(leaves[:FIRST_FEW]):
        yield say(
            "{fact}.", fact=heading(ensemble, k, named_prediction(ensemble.trees[k], leaf))
        )
    if len(leaves) > FIRST_FEW:
        yield "…"
    yield from total(ensemble, leaves)
