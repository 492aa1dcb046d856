"""Terms that no finite model lists: many Gaussians, balls, tails, series and long recursions."""

import json
import math
from statistics import NormalDist

import pytest
from flint import fmpq
from search_support import cases
from sympy import Interval, Or, Rational, Reals, exp, factorial, log, oo, pi, sqrt, symbols

from radproof import (
    Ball,
    Distribution,
    E,
    Gaussians,
    Lemma,
    LinearClass,
    Map,
    Matrices,
    Normal,
    P,
    Point,
    Random,
    Sample,
    Subset,
    Vectors,
    covering_number,
    dot,
    exists,
    forall,
    indices,
    integers,
    integral,
    iterate,
    lipschitz,
    norm,
    packing_number,
    sup,
    total,
    variance,
)
from radproof.models.exact import evaluate
from radproof.models.model import Model
from radproof.models.numbers import ABOVE, ends
from radproof.search import search
from radproof.search.saved import replay

n, d = symbols("n d", integer=True, positive=True)
t, epsilon, B = symbols("t epsilon B", positive=True)
V, positive = Vectors("V", d), Interval(0, oo)
g, G, N = Gaussians("g", n), Random("G", Normal(V)), Random("N", Normal(0, 1))
Z, W = Random("Z", Reals), Random("W", positive)
f, phi, Q = Map("f", V, Reals), Map("phi", Reals, Reals), Point("Q", Matrices(V, V))
S = Sample("S", Distribution("D", Ball(V, 1)), n)
largest = sup(g, lambda x: x)


def euclidean(x, y):
    return norm(x - y)


# Hypotheses, a term, a bound on it that is false, and one that is true.
BOUNDS = {
    "largest Gaussian": ([], E(largest), 0.82 * sqrt(2 * log(n)), sqrt(2 * log(n))),
    "length of a Gaussian": ([], P(norm(G) >= sqrt(d) + t), exp(-2 * t**2), exp(-(t**2) / 2)),
    "Lipschitz on vectors": ([lipschitz(f, B)], variance(f(G)), B**2 / 2, B**2),
    "a tie at round values": (
        [lipschitz(phi, 1)],
        P(phi(N) - E(phi(N)) >= t),
        exp(-2 * t**2),
        exp(-(t**2) / 2),
    ),
    "a bound at each confidence": (
        [forall(Interval.open(0, 1), lambda s: P(B * log(1 / s) < W) <= s)],
        E(W),
        B / 2,
        B,
    ),
    "a bound on each moment": (
        [forall(integers(1, oo), lambda j: E(abs(Z) ** j) <= j**j)],
        E(Z**2),
        Rational(1, 2),
        4,
    ),
    "a cumulant function": (
        [forall(positive, lambda s: log(E(exp(s * Z))) <= s**2 / 2)],
        P(t <= Z),
        exp(-(t**2)),
        exp(-(t**2) / 2),
    ),
    "a matrix on a ball": ([forall(Ball(V, 1), lambda u: norm(Q @ u) <= B)], norm(Q, "fro"), B, B * sqrt(d)),
    "a form on a ball": (
        [forall(Ball(V, 1), lambda u: abs(dot(u, Q @ u)) <= B)],
        norm(Q + Q.T, "op"),
        1.9 * B,
        2 * B,
    ),
    "cover of a ball": (
        [epsilon <= 1],
        covering_number(Ball(V, 1), euclidean, epsilon, centres=V),
        1 / epsilon,
        (3 / epsilon) ** d,
    ),
    "cover of a linear class": (
        [epsilon <= 0.25],
        covering_number(LinearClass("F", V, 1), S, epsilon),
        1 / (2 * epsilon),
        (3 / epsilon) ** d,
    ),
    "a series": ([], total(integers(0, oo), lambda j: t**j / factorial(j)), 1 + t + t**2 / 2, exp(t)),
    "an integral": ([], integral(positive, lambda s: 1 / (1 + s**2)), 1, pi / 2),
}
MISSED_AT_FIRST = (
    "near_cover_of_an_interval",
    "near_rate_of_a_quadratic_recursion",
    "gaussian_maximum_without_the_two",
    "gaussian_matrix_by_its_longer_side",
    "second_moment_from_a_tail_without_the_two",
)
FALSE = {name: Lemma(given=given, claim=term <= bound) for name, (given, term, bound, _) in BOUNDS.items()}
FALSE |= {name: cases("textbook_false_claims")[name] for name in MISSED_AT_FIRST}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_bound_is_refuted_and_replays(name):
    found = search(FALSE[name].sequent, effort="heavy").counterexample
    assert replay(FALSE[name], json.loads(json.dumps(found.document("claim")))).refutes


@pytest.mark.parametrize("name", BOUNDS)
def test_a_true_bound_survives(name):
    given, term, _, bound = BOUNDS[name]
    finding = search(Lemma(given=given, claim=term <= bound).sequent, effort="light")
    assert (finding.counterexample, finding.undefined, finding.evidence) == (None, None, None)


def enclosure(term, size):
    claim = Lemma(claim=term <= 0).sequent
    values = {x: size if x.name == "V" else fmpq(size) for x in claim.variables}
    return ends(evaluate(claim.claim.args[0], Model(values)))


def apart(x, y):
    return abs(x - y)


@pytest.mark.parametrize(
    ("term", "size", "value"),
    [
        (E(largest), 3, 1.5 / math.sqrt(math.pi)),
        (E(largest**2), 3, 1 + math.sqrt(3) / (2 * math.pi)),
        (P(largest <= sqrt(5)), 200, NormalDist().cdf(math.sqrt(5)) ** 200),
        (P(norm(G, oo) <= 2), 10, math.erf(math.sqrt(2)) ** 10),
        (E(norm(G)), 3, 2 * math.sqrt(2 / math.pi)),
        (P(norm(G) ** 2 >= 3), 2, math.exp(-1.5)),
        (P(total(g, lambda x: x**2) <= 6), 4, 1 - 4 * math.exp(-3)),
        (E(exp(norm(G) ** 2 / 4)), 20, 2**10),
        (iterate(2, lambda k, x: x / 2 + 1 / x, n), 40, math.sqrt(2)),
        (covering_number(Interval(0, 1), apart, 1 / n), 10, 5),
        (packing_number(Interval(0, 1), apart, 1 / n), 10, 10),
        (covering_number(Ball(V, 1, norm=oo), lambda x, y: norm(x - y, oo), 0.4), 4, 81),
    ],
)
def test_a_known_value_is_enclosed_closely(term, size, value):
    assert [float(end) for end in enclosure(term, size)] == pytest.approx([value, value], rel=1e-10)


@pytest.mark.parametrize("count", [covering_number, packing_number])
def test_a_count_in_a_disc_lies_between_its_bounds_by_volume(count):
    least, most = enclosure(count(Ball(V, 1), euclidean, 0.5), 2)
    assert 4 <= least < most == 25


def test_a_convex_mean_is_bounded_from_below_and_no_other_is():
    A = Random("A", Normal(Matrices(V, V)))
    lo, hi = enclosure(E(norm(A, "op")), 2)
    assert 0.95 < float(lo) / math.sqrt(math.pi) < 1 and hi is ABOVE
    assert enclosure(E(-norm(A, "op")), 2) == enclosure(E(sqrt(norm(A, "op"))), 2) == (None, None)


@pytest.mark.parametrize("under_a_binder", [False, True])
def test_a_count_is_finite_even_where_it_decides_nothing(under_a_binder):
    A, C = Subset("A", V), Subset("C", V)

    def mentioned(radius):
        return Or(epsilon > 0, covering_number(A, euclidean, radius, centres=C) >= 1)

    given = forall(indices(n), lambda i: mentioned(i * epsilon)) if under_a_binder else mentioned(epsilon)
    covered = forall(A, lambda x: exists(C, lambda c: norm(x - c) <= epsilon))
    assert search(Lemma(claim=covered).sequent, effort="light").counterexample
    assert not search(Lemma(given=[given], claim=covered).sequent, effort="light").counterexample
