"""The inner loops in NumPy. These are the definitions that `compiled` must agree with."""

from __future__ import annotations

import numpy as np

from radproof.data.arrays import Array


def mean_spread(left: Array, left_odds: Array, right: Array, right_odds: Array) -> float:
    """The weighted sum, over each row of `left` and each column of `right`, of max - min of their sum."""
    total = 0.0
    for row, odds in zip(left, left_odds, strict=True):
        sums = right + row[:, None]
        total += odds * ((sums.max(axis=0) - sums.min(axis=0)) @ right_odds)
    return float(total)


def total_distance(codes: Array, bits: int) -> int:
    """The sum, over every word of this many bits, of its Hamming distance to the nearest code."""
    low = min(bits, 10)
    words = np.arange(1 << low, dtype=np.uint16)
    distances = np.full((1 << (bits - low), 1 << low), bits, np.uint8)
    for code in codes.tolist():
        row = distances[code >> low]
        np.minimum(row, np.bitwise_count(words ^ (code % (1 << low))), out=row)
    for bit in range(low, bits):
        pairs = distances.reshape(-1, 2, 1 << bit)
        np.minimum(pairs, pairs.min(axis=1, keepdims=True) + 1, out=pairs)
    return int(distances.sum(dtype=np.int64))


def nearest(words: Array, codes: Array) -> Array:
    """The Hamming distance from each row of 64-bit integers in `words` to the nearest in `codes`."""
    pairs = zip(words.T.view(np.uint64), codes.T.view(np.uint64), strict=True)
    return np.asarray(np.min(sum(np.bitwise_count(w[:, None] ^ c).astype(int) for w, c in pairs), axis=1))


def walk(steps: Array, orders: Array, cuts: Array) -> Array:
    """The least and the greatest partial sum of each column of `steps`, the empty sum included.

    The rows are summed in each of the `orders`, and a sum may stop only where `cuts` is true.
    """
    extremes = np.zeros((2, steps.shape[1]))
    for order, cut in zip(orders, cuts, strict=True):
        sums = steps[order].cumsum(axis=0, dtype=np.result_type(steps, np.int32))[cut]
        np.minimum(extremes[0], sums.min(axis=0), out=extremes[0])
        np.maximum(extremes[1], sums.max(axis=0), out=extremes[1])
    return extremes
