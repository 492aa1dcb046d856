"""Guided proofs of true statements that `auto` misses."""

from sympy import And, Eq, Interval, Max, Rational, Reals, exp, oo, symbols

from radproof import (
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    Matrices,
    P,
    Point,
    Random,
    Sample,
    Signs,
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
    integers,
    iterate,
    mean,
    norm,
    steps,
    sub_gaussian,
    sup,
    total,
    variance,
    vector,
)
from radproof.theorems.convexity import nonexpansive_step
from radproof.theorems.differences import _oscillation
from radproof.theorems.light_tails import variance_of_a_sub_gaussian
from radproof.theorems.norms import smaller_length
from radproof.theorems.rademacher import contraction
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

# ---- The exercises in `textbook/geometry.py` that `auto` missed at the first try ----

k, n = symbols("k n", integer=True, positive=True)
gamma, sigma = symbols("gamma sigma", positive=True)
outputs = Vectors("U", k)
A, C = (Point(name, Matrices(outputs, V)) for name in "AC")

perturbed_matrix_keeps_a_lower_bound = Lemma(
    given=[norm(A @ v) >= gamma * norm(v), norm(A - C, "fro") <= epsilon],
    claim=norm(C @ v) >= (gamma - epsilon) * norm(v),
    proof=steps(
        have(norm((A - C) @ v) <= norm(A - C, "fro") * norm(v)),
        have(norm(A - C, "fro") * norm(v) <= epsilon * norm(v)),
        have(norm(A @ v) <= norm(C @ v) + norm((A - C) @ v)),
    ),
    expect="proved",
)

noise = Random("xi", V)

energy_of_a_sub_gaussian_vector = Lemma(
    given=[forall(integers(1, d), lambda j: And(Eq(E(noise[j]), 0), sub_gaussian(noise[j], sigma)))],
    claim=E(norm(noise) ** 2) <= d * sigma**2,
    proof=steps(
        fix(
            indices(d),
            lambda j: steps(
                have(variance(noise[j]) <= sigma**2, by(variance_of_a_sub_gaussian.at(X=noise[j]))),
                have(E(noise[j] ** 2) <= sigma**2),
            ),
        ),
        have(total(indices(d), lambda j: E(noise[j] ** 2)) <= d * sigma**2),
        have(Eq(norm(noise) ** 2, total(indices(d), lambda j: noise[j] ** 2))),
        have(E(norm(noise) ** 2) <= E(total(indices(d), lambda j: noise[j] ** 2))),
    ),
    expect="proved",
)

S, r, vectorial = Sample("S", mu, n), Signs("r", n), FunctionClass("F", X, outputs)


def correlation(term):
    return sup(vectorial, lambda h: mean(r, S, lambda r, z: r * term(h(z))))


def unit(j):
    return correlation(lambda y: Max(0, y[j]))


whole = correlation(lambda y: total(indices(k), lambda j: Max(0, y[j])))

average_of_summed_outputs = Lemma(
    given=[forall(integers(1, k), lambda j: E(correlation(lambda y: y[j]), r) <= gamma)],
    claim=E(whole, r) <= k * gamma,
    proof=steps(
        fix(
            indices(k),
            lambda j: steps(
                E(unit(j), r), at_most(E(correlation(lambda y: y[j]), r), by(contraction)), at_most(gamma)
            ),
        ),
        have(total(indices(k), lambda j: E(unit(j), r)) <= k * gamma),
        have(whole <= total(indices(k), unit)),
        have(E(whole, r) <= E(total(indices(k), unit), r)),
    ),
    expect="proved",
)
