"""Textbook exercises that `auto` proves, one for each way in, and false twins that it must not."""

import pytest
from sympy import Eq, Interval, Max, Reals, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Distribution,
    E,
    FunctionClass,
    Independent,
    Lemma,
    Map,
    Matrices,
    Point,
    Random,
    Sample,
    Signs,
    Space,
    Subset,
    Vectors,
    auto,
    by,
    covering_number,
    dot,
    empirical_rademacher,
    entrywise,
    exists,
    forall,
    identity,
    image,
    indices,
    inf,
    integers,
    integral,
    iterate,
    mean,
    norm,
    outer,
    printing,
    rademacher,
    sup,
)
from radproof.kernel.defined import definition
from radproof.kernel.normal import normal
from radproof.language.lowering import lower
from radproof.prover.attempts import attempt
from radproof.terms import subterms, unfold

d, m, T = symbols("d m T", integer=True, positive=True)
beta, epsilon, eta, p, q, R = symbols("beta epsilon eta p q R", positive=True)
V, X = Vectors("V", d), Space("X")
v, w = Point("v", V), Point("w", V)
A, B = (Point(name, Matrices(V, V)) for name in "AB")
f, g, a = Map("f", V, Reals), Map("g", V, V), Map("a", Reals, Reals)
mu = Distribution("mu", X)
S, r, net = Sample("S", mu, m), Signs("r", m), Subset("N", Ball(V, 1))
F, G, H = (FunctionClass(name, X, Interval(-1, 1)) for name in "FGH")

is_convex = forall(V, V, lambda x, y: f(y) >= f(x) + dot(g(x), y - x))
is_smooth = forall(V, V, lambda x, y: f(y) <= f(x) + dot(g(x), y - x) + beta / 2 * norm(y - x) ** 2)
is_net = forall(Ball(V, 1), lambda x: exists(net, lambda c: norm(x - c) <= epsilon))
is_short = forall(V, lambda x: norm(g(x)) <= R)


def op(matrix):
    return norm(matrix, "op")


def descent(count):
    return iterate(w, lambda t, x: x - eta * g(x), count)


def residual(x):
    return x + entrywise(lambda s: Max(s, 0), A @ x)


def combined(outer):
    return image(F, G, H, lambda f, g, h: lambda x: outer(f(x), g(x), h(x)))


def expected(functions):
    return rademacher(functions, mu, m)


def absolute(functions):
    return E(sup(functions, lambda f: abs(mean(r, S, lambda r, x: r * f(x)))), r)


def cover(functions, radius=epsilon):
    return covering_number(functions, S, radius)


regret = norm(w - v) ** 2 / (2 * eta * T) + eta * R**2 / 2
entropy = integral(Interval(epsilon, oo), lambda t: sqrt(log(cover(F, t)) / m))

noise = Independent("X", Interval(-1, 1), T)
is_centred = forall(indices(T), lambda t: Eq(E(noise(t)), 0))
running_mean = iterate(p, lambda t, x: x - (x - noise(t)) / t, T)
Z = Random("Z", V)

TRUE = {
    "a random recursion, from its first step": ([is_centred], E(running_mean**2) <= 1 / T),
    "a Lipschitz recursion": (
        [],
        norm(iterate(v, lambda t, x: residual(x), T)) <= (1 + op(A)) ** T * norm(v),
    ),
    "a coordinate at a time": ([], norm(entrywise(lambda s: Max(s - R, 0) - Max(-s - R, 0), v) - v, oo) <= R),
    "a length that exists by its coordinates": (
        [forall(indices(d), lambda j: E(Z[j] ** 2) <= R**2)],
        E(norm(Z)) <= R * sqrt(d),
    ),
    "an interval that may be empty": (
        [epsilon <= 2],
        empirical_rademacher(F, S)
        <= 4 * epsilon + 12 * integral(Interval(epsilon, 2), lambda t: sqrt(log(cover(F, t)) / m)),
    ),
    "one parameter": (
        [],
        covering_number(Interval(0, 1), lambda x, y: abs(x - y), epsilon) <= 1 + 1 / epsilon,
    ),
    "a difference of outer products": (
        [],
        norm(outer(v, v) - outer(w, w), "fro") <= (norm(v) + norm(w)) * norm(v - w),
    ),
    "a difference of products": ([], op(A.T @ A - B.T @ B) <= (op(A) + op(B)) * op(A - B)),
    "a sum of four vectors": ([], norm(residual(v) - residual(w)) <= (1 + op(A)) * norm(v - w)),
    "an equation of matrices": ([Eq(A.T @ A, identity(V))], Eq(norm(A @ v), norm(v))),
    "two orders": ([p >= 1, p <= q], norm(v, p) <= d ** (1 / p - 1 / q) * norm(v, q)),
    "a net": ([is_net, epsilon < 1], op(A) <= sup(net, lambda c: norm(A @ c)) / (1 - epsilon)),
    "the lowest point of a parabola": (
        [is_smooth, forall(V, lambda x: f(x) >= 0)],
        norm(g(w)) ** 2 <= 2 * beta * f(w),
    ),
    "the best iterate": (
        [is_convex, is_short],
        inf(indices(T), lambda t: f(descent(t - 1))) <= f(v) + regret,
    ),
    "the mean iterate": (
        [is_convex, is_short],
        f(mean(indices(T), lambda t: descent(t - 1))) - f(v) <= regret,
    ),
    "a stated recursion": ([forall(integers(0, oo), lambda t: a(t + 1) <= q * a(t))], a(T) <= q**T * a(0)),
    "a maximum of three": ([], expected(combined(Max)) <= expected(F) + expected(G) + expected(H)),
    "contraction within a sum": (
        [],
        absolute(combined(lambda x, y, z: abs(x - y) + z)) <= 2 * (absolute(F) + absolute(G)) + absolute(H),
    ),
    "a union": ([], cover(F | G) <= cover(F) + cover(G)),
    "an integral that a link shows to exist": ([], empirical_rademacher(F, S) <= 4 * epsilon + 12 * entropy),
}


@pytest.mark.parametrize("name", TRUE)
def test_auto_proves(name):
    given, claim = TRUE[name]
    assert attempt(Lemma(given=given, claim=claim, proof=auto)).status == "proved"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([], E(running_mean**2) <= 1 / T),
        ([p >= 1, p <= q], norm(v, p) <= norm(v, q)),
        ([], cover(F | G) <= Max(cover(F), cover(G))),
    ],
)
def test_auto_does_not_prove(given, claim):
    assert attempt(Lemma(given=given, claim=claim, proof=auto)).status == "gap"


def test_a_recursion_whose_step_is_a_named_map_unfolds_and_prints():
    plain = normal(unfold(lower(norm(iterate(w, lambda t, x: g(x), T)))))
    (recursion,) = (t for t in subterms(plain) if t.op == "iterate")
    assert definition(recursion).args[2].op == "app"
    assert "= g(" in printing.text(plain)


def test_a_map_into_a_subset_has_its_values_there_and_no_other_map_does():
    K = Subset("K", V)
    nearest = Map("Pi", V, K)
    given = [forall(K, lambda x: f(x) >= 0)]
    assert attempt(Lemma(given=given, claim=f(nearest(v)) >= 0, proof=auto)).status == "proved"
    assert attempt(Lemma(given=given, claim=f(g(v)) >= 0, proof=by(at=g(v)))).status == "gap"
