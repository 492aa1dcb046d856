"""Descent

Online gradient descent, gradient descent on a smooth function, and the perceptron.
"""

from sympy import And, Reals, symbols

from radproof import (
    Lemma,
    Map,
    Point,
    Theorem,
    Vectors,
    at_most,
    by,
    chained,
    dot,
    forall,
    have,
    indices,
    induction,
    integers,
    iterate,
    mean,
    norm,
    steps,
    total,
)

T = symbols("T", integer=True, positive=True)
beta, eta, gamma = symbols("beta eta gamma", positive=True)
G, R = symbols("G R", nonnegative=True)
V, rounds = Vectors("V"), indices(T)
start, v = Point("w", V), Point("v", V)

# ---- Online gradient descent ----

loss, slope = Map("f", [rounds, V], Reals), Map("g", [rounds, V], V)


def played(steps):
    return iterate(start, lambda t, a: a - eta * slope(t, a), steps)


def far(point):
    return dot(point - v, point - v)


def regret(count):
    return total(integers(1, count), lambda t: loss(t, played(t - 1)) - loss(t, v))


def potential(count):
    return 2 * eta * regret(count) + far(played(count)) <= far(start) + eta**2 * G**2 * count


def one_round(t):
    a = played(t)
    return steps(
        have(loss(t + 1, v) >= loss(t + 1, a) + dot(slope(t + 1, a), v - a)),
        have(dot(slope(t + 1, a), slope(t + 1, a)) <= G**2),
        have(2 * eta * (loss(t + 1, a) - loss(t + 1, v)) + far(played(t + 1)) <= far(a) + eta**2 * G**2),
    )


online_gradient_descent = Theorem(
    title="The regret of online gradient descent",
    given=[
        norm(start - v) <= R,
        forall(rounds, V, lambda t, a: norm(slope(t, a)) <= G),
        forall(rounds, V, lambda t, a: loss(t, v) >= loss(t, a) + dot(slope(t, a), v - a)),
    ],
    claim=mean(rounds, lambda t: loss(t, played(t - 1)))
    <= mean(rounds, lambda t: loss(t, v)) + R**2 / (2 * eta * T) + eta * G**2 / 2,
    proof=steps(
        induction(integers(0, T), potential, one_round),
        have(potential(T), by(at=T)),
        have(norm(start - v) ** 2 <= R**2),
        have(norm(played(T) - v) ** 2 >= 0),
        have(2 * eta * regret(T) <= R**2 + eta**2 * G**2 * T),
    ),
    law=chained(),
)

# ---- A smooth, convex function ----

f, gradient = Map("f", V, Reals), Map("g", V, V)


def descent(steps):
    return iterate(start, lambda t, a: a - gradient(a) / beta, steps)


def descends(a):
    return f(a - gradient(a) / beta) <= f(a) - norm(gradient(a)) ** 2 / (2 * beta)


is_smooth = forall(V, V, lambda a, b: f(b) <= f(a) + dot(gradient(a), b - a) + beta / 2 * norm(b - a) ** 2)
descent_lemma = Lemma(title="The descent lemma", given=[is_smooth], claim=descends(start), proof=by())


def energy(t):
    return 2 * t * (f(descent(t)) - f(v)) + beta * far(descent(t)) <= beta * far(start)


def one_step(t):
    a, after = descent(t), descent(t + 1)
    return steps(
        have(descends(a), by(descent_lemma.at(w=a))),
        have(f(v) >= f(a) + dot(gradient(a), v - a)),
        have(2 * (f(after) - f(v)) + beta * far(after) <= beta * far(a)),
        have(t * f(after) <= t * f(a)),
    )


gradient_descent = Theorem(
    title="Gradient descent on a smooth, convex function",
    given=[
        is_smooth,
        forall(V, lambda a: f(v) >= f(a) + dot(gradient(a), v - a)),
    ],
    claim=f(descent(T)) <= f(v) + beta * norm(start - v) ** 2 / (2 * T),
    proof=steps(
        induction(integers(0, T), energy, one_step),
        have(energy(T), by(at=T)),
        have(beta * norm(descent(T) - v) ** 2 >= 0),
    ),
    law=chained(),
)

# ---- The perceptron ----

r"""$z_t$ is the $t$-th example on which it errs, times its label."""

z = Map("z", rounds, V)


def weights(steps):
    return iterate(V.zero, lambda t, a: a + z(t), steps)


perceptron = Theorem(
    title="The perceptron's mistake bound",
    given=[
        norm(v) <= 1,
        forall(rounds, lambda t: And(norm(z(t)) <= R, dot(v, z(t)) >= gamma, dot(weights(t - 1), z(t)) <= 0)),
    ],
    claim=(R / gamma) ** 2 >= T,
    proof=steps(
        induction(integers(0, T), lambda t: dot(v, weights(t)) >= gamma * t),
        induction(
            integers(0, T),
            lambda t: norm(weights(t)) ** 2 <= R**2 * t,
            lambda t: steps(have(norm(z(t + 1)) ** 2 <= R**2), have(dot(weights(t), z(t + 1)) <= 0)),
        ),
        gamma * T,
        at_most(dot(v, weights(T))),
        at_most(norm(weights(T))),
        have(gamma**2 * T**2 <= norm(weights(T)) ** 2),
        have(gamma**2 * T**2 <= R**2 * T),
    ),
)
