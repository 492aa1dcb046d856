"""The general evaluator beside hand-written NumPy: models a second, and the exact law of a statistic.

Times are CPU seconds on one thread, each the least of several runs. "First" includes building the tables of
count vectors, which later models of that shape share.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import itertools
import math
import time
from functools import cache

import numpy as np
from flint import fmpq
from hypothesis import HealthCheck, given, settings, strategies as st
from hypothesis.extra.numpy import arrays
from sympy import Interval, Symbol

from radproof import Distribution, E, FunctionClass, Lemma, Sample, Space, empirical_rademacher, mean, sup
from radproof.models.batched.converting import as_batch
from radproof.models.model import Law, Model, Table
from radproof.models.preparing import prepared
from radproof.search import search
from radproof.search.genes import seeds
from radproof.search.laws import law_of
from radproof.search.problem import SearchProblem
from radproof.search.scoring import Scorer
from radproof.search.shapes import Shape

m = Symbol("m", integer=True, positive=True)
X = Space("X")
D = Distribution("D", X)
S, F = Sample("S", D, m), FunctionClass("F", X, Interval(0, 1))
deviation = sup(F, lambda f: mean(D, f) - mean(S, f))
symmetrization = Lemma(claim=E(deviation) <= 2 * E(empirical_rademacher(F, S))).sequent
difference = Lemma(claim=deviation - empirical_rademacher(F, S) <= 0).sequent


def timed(job, repeats):
    best = math.inf
    for _ in range(repeats):
        start = time.process_time()
        result = job()
        best = min(best, time.process_time() - start)
    return best, result


def by_hand_with_hypothesis(points, functions, size, examples=1000):
    """Models a second, with every table that doesn't depend on the model made once."""
    samples = np.array(list(itertools.product(range(points), repeat=size)))
    signs = np.array(list(itertools.product((-1, 1), repeat=size))) / size
    checked = []

    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    @given(
        arrays(float, points, elements=st.floats(0.01, 1)),
        arrays(float, (functions, points), elements=st.floats(0, 1)),
    )
    def check(weights, table):
        weights = weights / weights.sum()
        chances, values = weights[samples].prod(axis=1), table[:, samples]
        left = chances @ ((table @ weights)[:, None] - values.mean(axis=2)).max(axis=0)
        checked.append(left <= 2 * chances @ (values @ signs.T).max(axis=0).mean(axis=1) + 1e-12)

    seconds, _ = timed(check, 1)
    return len(checked) / seconds


def in_batches(points, functions, size, batch=2048):
    """Models a second, drawn, built and scored."""
    scorer, random = Scorer(SearchProblem(symmetrization)), np.random.default_rng(0)
    shape = Shape((size,), points, points, functions, points)
    seconds, _ = timed(lambda: scorer.score(shape, seeds(random, batch, False), batch), 20)
    return batch / seconds


@cache
def signed_sums(count):
    ups = np.arange(count + 1)
    logs = [math.lgamma(count + 1) - math.lgamma(k + 1) - math.lgamma(count - k + 1) for k in ups]
    return 2.0 * ups - count, np.exp(np.array(logs) - count * math.log(2))


def law_by_hand(weights, table, size):
    """A loop over count vectors; the signs at each point are summed as one binomial."""
    points, values, chances = len(weights), [], []
    for cuts in itertools.combinations(range(size + points - 1), points - 1):
        counts = np.diff([-1, *cuts, size + points - 1]) - 1
        sums, odds = zip(*map(signed_sums, counts), strict=True)
        axes, best = np.ix_(*sums), None
        for row in table:
            correlation = sum(value * axis for value, axis in zip(row, axes, strict=True))
            best = correlation if best is None else np.maximum(best, correlation, out=best)
        for odd in reversed(odds):
            best = best @ odd
        values.append((table @ (weights - counts / size)).max() - best / size)
        ways = math.lgamma(size + 1) - sum(math.lgamma(count + 1) for count in counts)
        chances.append(math.exp(ways + counts @ np.log(weights)))
    return np.array(values), np.array(chances)


def law_in_general(weights, table, size):
    variable = {x.name: x for x in difference.variables}
    names = [f"x{k}" for k in range(len(weights))]
    members = [
        Table(zip(names, (fmpq(round(x * 100), 100) for x in row), strict=True), complete=True)
        for row in table
    ]
    law = Law([(name, fmpq(round(x * 100), 100)) for name, x in zip(names, weights, strict=True)])
    values = {"X": names, "D": law, "F": members, "m": fmpq(size)}
    batch = as_batch(Model({variable[name]: value for name, value in values.items()}))
    outcomes = law_of([prepared(difference.claim.args[0])], [variable["S"]], batch, draws=1, seed=0)
    assert outcomes.weights is not None, "it was simulated, not summed"
    return outcomes.values[0], outcomes.weights


def main():
    print(f"{'symmetrization, models a second':44}{'@given':>10}{'radproof':>11}{'ratio':>8}")
    for shape in ((2, 2, 2), (3, 4, 3)):
        theirs, ours = by_hand_with_hypothesis(*shape), in_batches(*shape)
        label = "{} points, {} functions, m = {}".format(*shape)
        print(f"{label:44}{theirs:10,.0f}{ours:11,.0f}{ours / theirs:8.0f}")
    seconds, finding = timed(lambda: search(symmetrization), 2)
    print(f"{'a whole default search, over all its shapes':44}{'':10}{finding.tried / seconds:11,.0f}")

    print(f"\n{'law of Δ − R̂, 4 functions':33}{'loop, s':>10}{'first, s':>11}{'again, s':>11}{'ratio':>8}")
    random = np.random.default_rng(0)
    for weights, size in (((0.2, 0.3, 0.5), 100), ((0.1, 0.2, 0.3, 0.4), 20), ((0.4, 0.6), 2000)):
        problem = np.array(weights), random.integers(0, 101, (4, len(weights))) / 100, size
        first, _ = timed(lambda: law_in_general(*problem), 1)  # noqa: B023
        again, ours = timed(lambda: law_in_general(*problem), 10)  # noqa: B023
        loop, theirs = timed(lambda: law_by_hand(*problem), 1 if size > 100 else 3)  # noqa: B023
        for power in (1, 2):
            assert math.isclose(*(law[1] @ law[0] ** power for law in (ours, theirs)), rel_tol=1e-6)
        label = f"{len(weights)} points, m = {size}"
        print(f"{label:32}{loop:10.3f}{first:11.4f}{again:11.4f}{loop / again:8.0f}")


if __name__ == "__main__":
    main()
