"""Sorting any node's rows by any feature, from ranks that are found once."""

import numpy as np

from cartlib.support.table import Array


def dense_ranks(X: Array) -> Array:
    """Each cell's place among its column's different values. Missing values come last."""
    values = np.fmin(X.T, np.inf, order="C")  # NaN as inf.
    order, features = values.argsort(), np.arange(len(values))[:, None]
    values, ranks = values[features, order], np.zeros(X.shape, dtype=np.min_scalar_type(len(X)))
    ranks[order[:, 1:], features] = (values[:, 1:] != values[:, :-1]).cumsum(axis=1)
    return ranks


def sort_by_rank(run: Array, ranks: Array) -> tuple[Array, Array]:
    """Each line's places by run and then rank, and numbers that are equal where both are."""
    keys = run.astype(np.int64) * (int(ranks.max()) + 1) + ranks
    bits = keys.shape[-1].bit_length()
    if int(keys.max()).bit_length() + bits > 63:
        return keys.argsort(), np.sort(keys)
    # NumPy sorts several times faster than it argsorts, so each key carries its own place.
    keys <<= bits
    keys += np.arange(keys.shape[-1])
    keys.sort()
    return (keys & (2**bits - 1)).astype(np.intp, copy=False), keys >> bits
