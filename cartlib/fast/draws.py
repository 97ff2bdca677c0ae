"""`max_features`: the features that each node of a level may split on."""

from typing import NamedTuple

import numpy as np

from cartlib.support.table import Array


class Draws(NamedTuple):
    """Each tree has its own generator, so it is the same whatever else grows beside it."""

    n_drawn: int
    generators: list[np.random.Generator]

    def turns(self, tree: Array, n_features: int) -> Array:
        """For nodes of these trees, each feature's turn: 0 if it is drawn, then 1, 2, ..."""
        lots = np.empty((len(tree), n_features))
        n_nodes = np.bincount(tree, minlength=len(self.generators)).tolist()
        lots[tree.argsort(kind="stable")] = np.concatenate(
            [
                rng.random((n, n_features))
                for rng, n in zip(self.generators, n_nodes, strict=True)
                if n
            ]
        )
        return np.maximum(lots.argsort(axis=1) + 1 - self.n_drawn, 0)


def only_drawn(can_split: Array, turns: Array) -> Array:
    """For each node, whether each feature is in the first turn that offers a split."""
    return turns == np.where(can_split, turns, turns.max()).min(axis=1, keepdims=True)
