"""Stochastic gradient descent

Each step reads one fresh draw, and its direction is a subgradient on average.
"""

from sympy import Reals, symbols

from radproof import (
    Distribution,
    E,
    Independent,
    Map,
    Point,
    Sample,
    Space,
    Theorem,
    Vectors,
    by,
    chained,
    dot,
    forall,
    have,
    indices,
    integers,
    iterate,
    mean,
    norm,
    steps,
    total,
)

T = symbols("T", integer=True, positive=True)
eta, C = symbols("eta", positive=True), symbols("C", nonnegative=True)
V, Z, rounds = Vectors("V"), Space("Z"), indices(T)
start, v = Point("w", V), Point("v", V)
f, slope = Map("f", V, Reals), Map("g", [V, Z], V)
D = Distribution("D", Z)


def descent(draws, expected):
    """`expected(term, holds)` says that, at each point, the mean of a term over any one draw holds."""

    def after(count):
        return iterate(start, lambda t, a: a - eta * slope(a, draws(t)), count)

    def far(count):
        return E(norm(after(count) - v) ** 2)

    def potential(count):
        excess = E(total(integers(1, count), lambda t: f(after(t - 1)) - f(v)))
        return 2 * eta * excess + far(count) <= norm(start - v) ** 2 + count * eta**2 * C

    return {
        "title": "Stochastic gradient descent",
        "given": [
            expected(lambda a, z: dot(slope(a, z), a - v), lambda a, own: f(a) - f(v) <= own),
            expected(lambda a, z: norm(slope(a, z)) ** 2, lambda a, own: own <= C),
        ],
        "claim": E(mean(rounds, lambda t: f(after(t - 1))))
        <= f(v) + norm(start - v) ** 2 / (2 * eta * T) + eta * C / 2,
        "proof": steps(
            have(forall(integers(0, T), potential)), have(potential(T), by(at=T)), have(far(T) >= 0)
        ),
        "law": chained(),
    }


X = Independent("X", Z, T)

stochastic_descent = Theorem(
    **descent(X, lambda term, holds: forall(rounds, V, lambda t, a: holds(a, E(term(a, X(t))))))
)


def under_the_law(term, holds):
    return forall(V, lambda a: holds(a, mean(D, lambda z: term(a, z))))


stochastic_descent_on_a_sample = Theorem(**descent(Sample("S", D, T), under_the_law))
