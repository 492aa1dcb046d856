"""The linear inequalities between the probabilities of some events, from the patterns in which they occur."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

MOST = 16


def relations(patterns: Sequence[Sequence[bool]]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Weights of 1, 0 and -1 with the most that they give, but for those that are sums of shorter ones."""
    if not patterns:
        return
    weights = sorted(itertools.product((0, 1, -1), repeat=len(patterns[0])), key=np.count_nonzero)
    most = dict(
        zip(weights, (np.array(weights) @ np.array(patterns, int).T).max(axis=1).tolist(), strict=True)
    )

    def is_new(own: tuple[int, ...]) -> bool:
        for part in itertools.product(*({0, c} for c in own)):
            rest = tuple(c - d for c, d in zip(own, part, strict=True))
            if any(part) and any(rest) and most[part] + most[rest] == most[own]:
                return False
        return sum(map(bool, own)) > 1

    yield from ((own, most[own]) for own in itertools.islice(filter(is_new, weights), MOST))
