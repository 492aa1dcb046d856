"""The law of terms under their samples, in full or from independent draws, and intervals from the draws."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from radproof.models.batched import Batch, Run, TooLarge, samples as binding
from radproof.models.batched.values import Array, lifted
from radproof.models.order import opened
from radproof.terms import Term, bind, subterms

CONFIDENCE = 0.95
_INNER_DRAWS, _ENTRIES = 256, 4_000_000


class Measured(NamedTuple):
    """A value with its 95% interval. An `exact` one was summed in full, in floating point.

    The ends are NaN where an inner simulation may bias the value, since nothing bounds that error.
    """

    value: float
    low: float
    high: float
    exact: bool

    @classmethod
    def exactly(cls, value: float) -> Measured:
        return cls(float(value), float(value), float(value), True)

    def without_interval(self) -> Measured:
        return Measured(self.value, np.nan, np.nan, exact=False)


class Outcomes(NamedTuple):
    """A row of `values` for each term. With no `weights`, the columns are independent draws.

    `nested` says that the first row is itself simulated, at each draw.
    """

    values: Array
    weights: Array | None
    nested: bool = False


def law_of(terms: Sequence[Term], samples: Sequence[Term], batch: Batch, draws: int, seed: int) -> Outcomes:
    """For a batch of one model. An expectation inside a simulated term is simulated too, if it must be."""
    whole = reduce(lambda body, sample: bind("mean", sample, body), reversed(samples), Term("tuple", terms))
    with np.errstate(all="ignore"):
        try:
            return _listed(whole, Run(batch))
        except TooLarge:
            random, parts = np.random.default_rng(seed % 2**64), list[Outcomes]()
        at_once = 256 if len(samples) == 1 else 32
        while (done := sum(part.values.shape[1] for part in parts)) < draws:
            try:
                parts.append(_drawn(whole, Run(batch, _ENTRIES, random, min(at_once, draws - done))))
            except TooLarge:
                if at_once <= 4:
                    raise
                at_once //= 4
    return Outcomes(np.hstack([part.values for part in parts]), None, any(part.nested for part in parts))


def _listed(t: Term, run: Run) -> Outcomes:
    scope, weights = run.scope(), np.ones(1)
    while t.op == "mean":
        scope, chances, _ = binding.drawn(t, scope)
        t, weights = opened(t)[1], weights * chances
    *values, weights = (array.ravel() for array in np.broadcast_arrays(*scope(t), weights))
    return Outcomes(np.array(values)[:, weights > 0], weights[weights > 0])


def _drawn(t: Term, run: Run) -> Outcomes:
    scope, count = run.scope(), run.draws
    while t.op == "mean":
        scope, t = binding.simulated(t, scope).scope, opened(t)[1]
    run.draws, run.simulated = _INNER_DRAWS, False
    scope(t.args[0])
    nested = run.simulated
    # Each sample has an axis of its own draws. The diagonal pairs them off independently.
    diagonal = (np.arange(count),) * (scope.ndim - 1)
    rows = [
        np.broadcast_to(lifted(x, scope.ndim)[..., 0], (count,) * len(diagonal))[diagonal] for x in scope(t)
    ]
    return Outcomes(np.array(rows), None, nested)


def _has_samples(t: Term) -> bool:
    return any(part.op in ("mean", "vmean") and part.domain.op == "power" for part in subterms(t))


def is_unbiased(t: Term) -> bool:
    """Whether a term is linear in its expectations over samples, so that simulating those adds no bias."""
    random = [part for part in t.args if _has_samples(part)]
    linear = t.op in ("add", "mean") or (t.op == "mul" and len(random) == 1)
    return not random or (linear and all(map(is_unbiased, random)))


def clopper_pearson(successes: int, trials: int) -> tuple[float, float]:
    """The exact two-sided interval for a probability."""

    def lower(k: int) -> float:
        lo, hi = 0.0, k / trials
        counts = np.arange(k, trials + 1)
        for _ in range(45 * (k > 0)):
            middle = (lo + hi) / 2
            chance = np.exp(ways[k:] + counts * np.log(middle) + (trials - counts) * np.log1p(-middle)).sum()
            lo, hi = (middle, hi) if chance < (1 - CONFIDENCE) / 2 else (lo, middle)
        return lo

    ways = _log_binomials(trials)
    return lower(successes), 1 - lower(trials - successes)


def _log_binomials(n: int) -> Array:
    steps = np.arange(1, n + 1)
    return np.concatenate([[0], np.cumsum(np.log(n + 1 - steps) - np.log(steps))])


def mean_of(law: Outcomes, row: int) -> float:
    return float(np.average(law.values[row], weights=law.weights))


def rate_of(law: Outcomes) -> Measured:
    """The mean of an indicator."""
    rate, trials = mean_of(law, 0), law.values.shape[1]
    if law.weights is not None or np.isnan(rate):
        return Measured.exactly(rate)
    found = Measured(rate, *clopper_pearson(round(rate * trials), trials), exact=False)
    return found.without_interval() if law.nested else found


def quantile_of(law: Outcomes, level: float) -> Measured:
    """The least value that the first term stays within with probability `level`."""
    order = np.argsort(law.values[0])
    values, count = law.values[0][order], len(order)
    if np.isnan(values[-1]) or not 0 <= level < 1 + 1e-12:
        return Measured.exactly(np.nan)
    if law.weights is not None:
        # Counted from the top, so that a level of 1 - 1e-20 is not lost in rounding.
        beyond = np.append(law.weights[order][:0:-1].cumsum()[::-1], 0)
        return Measured.exactly(values[np.argmax(beyond <= (1 - level) * (1 + 1e-9))])
    # The number of draws below the quantile is binomial, so two order statistics enclose it.
    k, p = np.arange(count + 1), min(max(level, 1e-300), 1 - 1e-16)
    below = np.exp(_log_binomials(count) + k * np.log(p) + (count - k) * np.log1p(-p)).cumsum()
    padded = np.concatenate([[-np.inf], values, [np.inf]])
    low, high = np.searchsorted(below, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    middle = min(max(int(np.ceil(level * count)), 1), count)
    found = Measured(float(padded[middle]), float(padded[low]), float(padded[min(high, count) + 1]), False)
    return found.without_interval() if law.nested else found
