"""Recursions

How far a recursion of vectors moves with its start and with its steps: deep networks, and iterative methods.
"""

from sympy import symbols

from radproof import (
    Lemma,
    Map,
    Point,
    Theorem,
    Vectors,
    by,
    chained,
    forall,
    have,
    indices,
    induction,
    integers,
    iterate,
    norm,
    steps,
)

T = symbols("T", integer=True, positive=True)
rho, epsilon = symbols("rho epsilon", nonnegative=True)
V, rounds = Vectors("V"), indices(T)
v, w = Point("v", V), Point("w", V)
F, G = Map("F", [rounds, V], V), Map("G", [rounds, V], V)


def run(step, start, count=T):
    return iterate(start, lambda t, a: step(t, a), count)


def apart(t):
    return norm(run(F, v, t) - run(F, w, t))


def from_the_point(t):
    return norm(run(F, w, t) - v)


lipschitz_recursion = Theorem(
    title="A composition of Lipschitz maps",
    given=[forall(rounds, V, V, lambda t, a, b: norm(F(t, a) - F(t, b)) <= rho * norm(a - b))],
    claim=apart(T) <= rho**T * norm(v - w),
    proof=by(),
    law=chained(),
)
growth_of_a_recursion = Theorem(
    title="The growth of a recursion",
    given=[forall(rounds, V, lambda t, a: norm(F(t, a)) <= rho * norm(a))],
    claim=norm(run(F, w)) <= rho**T * norm(w),
    proof=by(),
    law=chained(),
)
attracted_recursion = Theorem(
    title="A recursion with a fixed point",
    given=[forall(rounds, V, lambda t, a: norm(F(t, a) - v) <= rho * norm(a - v))],
    claim=from_the_point(T) <= rho**T * norm(w - v),
    proof=by(),
    law=chained(),
)

x, y, s, z, c = symbols("x y s z c", nonnegative=True)
k = symbols("k", integer=True, nonnegative=True)
factor = symbols("rho", positive=True)

_one_more_step = Lemma(
    given=[x <= factor * y + epsilon * z, factor * y <= k * epsilon * factor**k * c, z <= factor**k * c],
    claim=factor * x <= (k + 1) * epsilon * factor ** (k + 1) * c,
    proof=by(),
)


def gap(t):
    return norm(run(F, w, t) - run(G, w, t))


def is_short(t):
    return norm(run(G, w, t)) <= factor**t * norm(w)


perturbed_recursion = Theorem(
    title="A recursion with perturbed steps",
    given=[
        forall(rounds, V, lambda t, a: norm(G(t, a)) <= factor * norm(a)),
        forall(rounds, V, V, lambda t, a, b: norm(F(t, a) - F(t, b)) <= factor * norm(a - b)),
        forall(rounds, V, lambda t, a: norm(F(t, a) - G(t, a)) <= epsilon * norm(a)),
    ],
    claim=gap(T) <= T * epsilon * factor ** (T - 1) * norm(w),
    proof=steps(
        have(forall(integers(0, T), is_short)),
        induction(
            integers(0, T),
            lambda t: factor * gap(t) <= t * epsilon * factor**t * norm(w),
            lambda t: steps(
                have(is_short(t), by(at=t)),
                have(norm(F(t + 1, run(F, w, t)) - F(t + 1, run(G, w, t))) <= factor * gap(t)),
                have(norm(F(t + 1, run(G, w, t)) - G(t + 1, run(G, w, t))) <= epsilon * norm(run(G, w, t))),
                have(gap(t + 1) <= factor * gap(t) + epsilon * norm(run(G, w, t))),
                by(
                    _one_more_step.at(
                        x=gap(t + 1), y=gap(t), z=norm(run(G, w, t)), c=norm(w), k=t, rho=factor
                    )
                ),
            ),
        ),
        have(factor * gap(T) <= T * epsilon * factor**T * norm(w), by(at=T)),
    ),
    law=chained(),
)
