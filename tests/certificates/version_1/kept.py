"""Proofs of format version 1, which use nothing of the library. Every later release must replay them."""

from sympy import Eq, Interval, Reals, exp, log, sqrt, symbols

from radproof import (
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    P,
    Sample,
    Signs,
    Space,
    Unknown,
    by,
    cases,
    cited,
    exists,
    fix,
    have,
    indicator,
    mean,
    sup,
    total,
)

m, i = symbols("m i", integer=True, positive=True)
delta, epsilon = symbols("delta epsilon", positive=True)
t = symbols("t", real=True)
X = Space("X")
D = Distribution("D", X)
S, T, r = Sample("S", D, m), Sample("T", D, m), Signs("r", m)
g, h, u = Map("g", X, Interval(0, 1)), Map("h", X, Interval(0, 1)), Map("u", X, Reals)
F = FunctionClass("F", X, Interval(0, 1))


def gap(f):
    return mean(D, f) - mean(S, f)


def signed(sign):
    return E(sup(F, lambda f: mean(r, S, lambda r, x: sign * r * f(x))), r)


scalar = Lemma(claim=log(1 + epsilon) <= sqrt(epsilon), proof=by())
jensen = Lemma(claim=mean(D, u) ** 2 <= mean(D, lambda x: u(x) ** 2), proof=by())
suprema = Lemma(claim=sup(F, lambda f: E(gap(f) ** 2)) <= E(sup(F, lambda f: gap(f) ** 2)), proof=by())
flipped = Lemma(claim=Eq(signed(1), signed(-1)), proof=by())
swapped = Lemma(
    claim=Eq(
        E(sup(F, lambda f: mean(S, T, lambda x, y: f(x) - f(y)))),
        E(sup(F, lambda f: mean(r, S, T, lambda r, x, y: r * (f(x) - f(y))))),
    ),
    proof=by(),
)
largest = Lemma(claim=exists(S, lambda x: Eq(g(x), sup(S, g))), proof=by())
one_term = Lemma(given=[i <= m], claim=g(S(i)) <= total(S, g), proof=by())
typical = Lemma(claim=exists(X, lambda x: g(x) >= mean(D, g)), proof=by())
pointwise = Lemma(
    claim=mean(D, lambda x: indicator(g(x) >= epsilon)) <= mean(D, g) / epsilon,
    proof=fix(X, lambda x: have(indicator(g(x) >= epsilon) <= g(x) / epsilon)),
)
tail = Lemma(claim=P(gap(g) >= epsilon) <= exp(-2 * m * epsilon**2), proof=cited("Hoeffding, 1963"))
any_threshold = Lemma(
    claim=P(gap(g) >= t) <= exp(-2 * m * t**2) + indicator(t <= 0),
    proof=cases((t > 0, by(tail.at(epsilon=t))), (t <= 0, by())),
)
both = Lemma(
    given=[delta <= 1],
    claim=P(gap(g) + gap(h) <= Unknown("C") * sqrt(log(2 / delta) / m)) >= 1 - delta,
    proof=by(tail),
)
