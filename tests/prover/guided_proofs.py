"""Textbook arguments, each led by hand."""

from sympy import Implies, Interval, Max, Reals, exp, log, sqrt, symbols

from radproof import (
    Corollary,
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    P,
    Sample,
    Space,
    Theorem,
    Unknown,
    assume,
    at_most,
    by,
    cases,
    equals,
    exists,
    fix,
    forall,
    have,
    indicator,
    inf,
    mean,
    obtain,
    steps,
    sup,
    variance,
    with_probability,
)
from radproof.theorems.concentration import chernoff_method, hoeffding_mgf
from radproof.theorems.rademacher import hoeffding

m = symbols("m", integer=True, positive=True)
delta, epsilon, c = symbols("delta epsilon c", positive=True)
t = symbols("t", real=True)
X = Space("X")
D = Distribution("D", X)
S = Sample("S", D, m)
g, h = Map("g", X, Interval(0, 1)), Map("h", X, Interval(0, 1))
u, v = Map("u", X, Reals), Map("v", X, Reals)
F = FunctionClass("F", X, Interval(0, 1))
learned = Map("k", X, Interval(0, 1))


def gap(f):
    return mean(D, f) - mean(S, f)


def width(level):
    return sqrt(log(1 / level) / (2 * m))


markov = Lemma(
    claim=mean(D, lambda x: indicator(g(x) >= epsilon)) <= mean(D, g) / epsilon,
    proof=fix(X, lambda x: have(indicator(g(x) >= epsilon) <= g(x) / epsilon)),
)

exp_markov = Lemma(
    claim=P(gap(g) >= epsilon) <= E(exp(c * (gap(g) - epsilon))),
    proof=steps(have(indicator(gap(g) >= epsilon) <= exp(c * (gap(g) - epsilon)))),
)

young = Lemma(
    claim=mean(D, lambda x: u(x) * v(x))
    <= c * mean(D, lambda x: u(x) ** 2) / 2 + mean(D, lambda x: v(x) ** 2) / (2 * c),
    proof=fix(X, lambda x: steps(u(x) * v(x), at_most(c * u(x) ** 2 / 2 + v(x) ** 2 / (2 * c)))),
)

sup_of_mean = Lemma(
    claim=sup(F, lambda f: E(gap(f) ** 2)) <= E(sup(F, lambda f: gap(f) ** 2)),
    proof=fix(
        F,
        lambda f: steps(
            have(gap(f) ** 2 <= sup(F, lambda f: gap(f) ** 2)),
            E(gap(f) ** 2),
            at_most(E(sup(F, lambda f: gap(f) ** 2))),
        ),
    ),
)

uniform = sup(F, lambda f: abs(gap(f)))
erm = Theorem(
    given=[forall(F, lambda f: mean(S, learned) <= mean(S, f)), gap(learned) <= uniform],
    claim=mean(D, learned) <= inf(F, lambda f: mean(D, f)) + 2 * uniform,
    proof=fix(
        F,
        lambda f: steps(
            mean(D, learned),
            at_most(mean(S, learned) + uniform),
            at_most(mean(S, f) + uniform, note="it minimises"),
            at_most(mean(D, f) + 2 * uniform),
        ),
    ),
)

one_sided = Lemma(given=[delta <= 1], claim=P(gap(g) <= width(delta)) >= 1 - delta, proof=by(hoeffding))

two_functions = Theorem(
    given=[delta <= 1],
    claim=P(gap(g) + gap(h) <= width(delta / 3) + width(2 * delta / 3)) >= 1 - delta,
    proof=steps(
        with_probability(1 - delta / 3, gap(g) <= width(delta / 3), by(one_sided.at(delta=delta / 3, g=g))),
        with_probability(
            1 - 2 * delta / 3, gap(h) <= width(2 * delta / 3), by(one_sided.at(delta=2 * delta / 3, g=h))
        ),
    ),
)

tail = Theorem(
    claim=P(gap(g) >= epsilon) <= exp(-2 * m * epsilon**2),
    proof=steps(
        P(gap(g) >= epsilon),
        at_most(E(exp(4 * m * epsilon * (gap(g) - epsilon))), by(exp_markov.at(c=4 * m * epsilon))),
        equals(exp(-4 * m * epsilon**2) * E(exp(4 * m * epsilon * gap(g)))),
        at_most(exp(-2 * m * epsilon**2), by(hoeffding_mgf.at(t=4 * m * epsilon, u=g))),
    ),
)

any_threshold = Corollary(
    claim=P(gap(g) >= t) <= exp(-2 * m * Max(t, 0) ** 2),
    proof=cases((t > 0, by(tail.at(epsilon=t))), (t <= 0, by())),
)

near_best = Lemma(
    claim=exists(F, lambda f: mean(D, f) + mean(S, f) < inf(F, lambda f: mean(D, f)) + epsilon + 1),
    proof=obtain(
        F, lambda f: mean(D, f) < inf(F, lambda f: mean(D, f)) + epsilon, lambda f: have(mean(S, f) <= 1)
    ),
)

witness = Lemma(
    claim=exists(Reals, lambda s: s * epsilon - s**2 / (8 * m) >= 2 * m * epsilon**2),
    proof=by(at=4 * m * epsilon),
)

implied = Lemma(
    claim=P(gap(g) ** 2 >= epsilon**2) <= P(abs(gap(g)) >= epsilon),
    proof=assume(gap(g) ** 2 >= epsilon**2, have(abs(gap(g)) >= epsilon)),
)

nested = Lemma(
    claim=E(abs(gap(g))) <= 1 / (2 * sqrt(m)),
    proof=steps(
        E(abs(gap(g))),
        at_most(sqrt(E(gap(g) ** 2)), note="Jensen"),
        at_most(
            1 / (2 * sqrt(m)),
            steps(
                E(gap(g) ** 2),
                equals(variance(D, g) / m),
                at_most(1 / (4 * m), fix(X, lambda x: have(g(x) ** 2 <= g(x)))),
            ),
        ),
    ),
)

lifted = Theorem(
    given=[P(uniform <= epsilon) >= 1 - delta],
    claim=P(
        forall(F, F, lambda f, k: Implies(mean(S, k) <= mean(S, f), mean(D, k) <= mean(D, f) + 2 * epsilon))
    )
    >= 1 - delta,
    proof=assume(
        uniform <= epsilon,
        fix(
            F,
            F,
            lambda f, k: assume(
                mean(S, k) <= mean(S, f),
                mean(D, k),
                at_most(mean(S, k) + epsilon),
                at_most(mean(S, f) + epsilon),
                at_most(mean(D, f) + 2 * epsilon),
            ),
        ),
    ),
)

method = Lemma(
    claim=P(gap(g) >= t) <= exp(-t) * E(exp(gap(g))),
    proof=by(chernoff_method.at(lambda_=1, phi=lambda T: mean(D, g) - mean(T, g))),
)

at_each_sample = Lemma(given=[c <= 1], claim=c * gap(g) ** 2 <= 1, proof=by())
under_the_mean = Corollary(claim=E(gap(g) ** 2) <= 1, proof=by(at_each_sample.at(c=1)))

constant = Lemma(
    claim=sup(S, S, lambda x, y: g(x) - g(y)) <= Unknown("C"),
    proof=fix(S, S, lambda x, y: steps(g(x) - g(y), at_most(1))),
)
