"""Guided proofs of true statements that `auto` misses."""

from sympy import And, Eq, Interval, Rational, Reals, exp, oo, symbols

from radproof import (
    Distribution,
    E,
    Lemma,
    Map,
    P,
    Point,
    Sample,
    Space,
    Vectors,
    at_most,
    by,
    dot,
    entrywise,
    equals,
    fix,
    forall,
    have,
    indices,
    iterate,
    mean,
    norm,
    steps,
    vector,
)
from radproof.theorems.convexity import nonexpansive_step
from radproof.theorems.differences import _oscillation
from radproof.theorems.norms import smaller_length
from radproof.theorems.recursions import lipschitz_recursion

d, T = symbols("d T", integer=True, positive=True)
beta, c, c2, epsilon, eta = symbols("beta c c_2 epsilon eta", positive=True)
a = symbols("a", real=True)
X = Space("X")
mu = Distribution("mu", X)

# ---- Azuma's inequality, for two steps ----

two = Sample("S", mu, 2)
V1, V2, Z2 = Map("V1", X, Interval(a, a + c)), Map("V2", [X, X], Reals), Map("Z2", X, Reals)
both, proxy = V1(two(1)) + V2(two(1), two(2)), c**2 + c2**2
rate = symbols("lambda", positive=True)


def second_moment(x):
    return mean(mu, lambda z: exp(rate * V2(x, z)))


is_martingale = [
    forall(X, lambda x: Eq(mean(mu, lambda z: V2(x, z)), 0)),
    forall(X, X, lambda x, z: And(Z2(x) <= V2(x, z), V2(x, z) <= Z2(x) + c2)),
    Eq(mean(mu, V1), 0),
]

at_any_rate = Lemma(
    given=is_martingale,
    claim=P(both >= epsilon) <= exp(rate**2 * proxy / 8 - rate * epsilon),
    proof=steps(
        have(
            mean(mu, lambda x: exp(rate * V1(x))) <= exp(rate**2 * c**2 / 8),
            by(_oscillation.at(g=V1, s=rate, w=c)),
        ),
        fix(
            X,
            lambda x: have(
                second_moment(x) <= exp(rate**2 * c2**2 / 8),
                by(_oscillation.at(g=lambda z: V2(x, z), s=rate, w=c2)),
            ),
        ),
        have(P(both >= epsilon) <= E(exp(rate * (both - epsilon)))),
        E(exp(rate * (both - epsilon))),
        equals(exp(-rate * epsilon) * mean(mu, lambda x: exp(rate * V1(x)) * second_moment(x))),
        at_most(exp(-rate * epsilon) * exp(rate**2 * c2**2 / 8) * mean(mu, lambda x: exp(rate * V1(x)))),
        at_most(exp(-rate * epsilon) * exp(rate**2 * c2**2 / 8) * exp(rate**2 * c**2 / 8)),
    ),
    expect="proved",
)
two_step_azuma = Lemma(
    given=is_martingale,
    claim=P(both >= epsilon) <= exp(-2 * epsilon**2 / proxy),
    proof=by(at_any_rate.at(lambda_=4 * epsilon / proxy)),
    expect="proved",
)

# ---- Vectors ----

V = Vectors("V", d)
v, w, axes = Point("v", V), Point("w", V), indices(d)
f, g = Map("f", V, Reals), Map("g", V, V)
products = vector(V, lambda j: v[j] * w[j])

entrywise_product = Lemma(
    claim=norm(products) <= norm(v, oo) * norm(w),
    proof=steps(
        fix(axes, lambda j: have(abs(products[j]) <= norm(v, oo) * abs(w[j]))),
        by(smaller_length.at(v=products, w=w, L=norm(v, oo))),
    ),
    expect="proved",
)
change = entrywise(lambda t: 1 / (1 + exp(-t)), v) - entrywise(lambda t: 1 / (1 + exp(-t)), w)

logistic_layer = Lemma(
    claim=norm(change) <= norm(v - w) / 4,
    proof=steps(
        fix(axes, lambda j: have(abs(change[j]) <= abs(v[j] - w[j]) / 4)),
        by(smaller_length.at(v=change, w=v - w, L=Rational(1, 4))),
    ),
    expect="proved",
)


def step(x):
    return x - eta * g(x)


def descent(start):
    return iterate(start, lambda t, x: step(x), T)


descent_is_stable = Lemma(
    given=[
        forall(V, V, lambda x, y: f(y) <= f(x) + dot(g(x), y - x) + beta / 2 * norm(y - x) ** 2),
        forall(V, V, lambda x, y: f(y) >= f(x) + dot(g(x), y - x)),
        eta <= 2 / beta,
    ],
    claim=norm(descent(v) - descent(w)) <= norm(v - w),
    proof=steps(
        fix(
            V,
            V,
            lambda x, y: have(norm(step(x) - step(y)) <= norm(x - y), by(nonexpansive_step.at(v=x, w=y))),
        ),
        by(lipschitz_recursion.at(F=lambda t, x: step(x), rho=1)),
    ),
    expect="proved",
)
