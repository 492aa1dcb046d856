"""The average of a deep network

A ReLU network of depth $L$ whose layers have a Frobenius norm of at most $B$, on inputs of norm at most $R$.
"""

from sympy import Max, sqrt, symbols

from radproof import (
    Ball,
    Distribution,
    Lemma,
    Map,
    Maps,
    Matrices,
    Point,
    Sample,
    Theorem,
    Unknown,
    Vectors,
    auto,
    dot,
    empirical_rademacher,
    entrywise,
    image,
    indices,
    iterate,
    norm,
)

d, m, L = symbols("d m L", integer=True, positive=True)
B, R = symbols("B R", positive=True)
V = Vectors("V", d)
layers = Ball(Matrices(V, V), B, norm="fro")
S = Sample("S", Distribution("mu", Ball(V, R)), m)


def network(W, x):
    return iterate(x, lambda k, h: entrywise(lambda s: Max(s, 0), W(k) @ h), L)


W, u, v = Map("W", indices(L), layers), Point("u", V), Point("v", V)

stretch = Lemma(
    title="The network is Lipschitz",
    claim=norm(network(W, u) - network(W, v)) <= B**L * norm(u - v),
    proof=auto,
)

networks = image(Ball(V, 1), Maps(indices(L), layers), lambda a, W: lambda x: dot(a, network(W, x)))

average = Theorem(
    title="Peeling costs a factor for each layer",
    claim=empirical_rademacher(networks, S) <= Unknown("K", B, L) * R / sqrt(m),
    proof=auto,
)
