"""Tails

The calculus of sub-Gaussian and sub-exponential variables. The prover chains these laws backwards, unasked,
to find the parameters of any term.
"""

from sympy import And, Eq, Interval, Ne, Rational, Reals, exp, sqrt, symbols

from radproof import (
    Adapted,
    E,
    Lemma,
    Map,
    Normal,
    Point,
    Process,
    Random,
    Space,
    Theorem,
    Vectors,
    almost_surely,
    assume,
    at_most,
    by,
    cases,
    dot,
    equals,
    finite,
    fix,
    forall,
    have,
    indices,
    induction,
    integers,
    mean,
    norm,
    steps,
    sub_exponential,
    sub_gaussian,
    total,
    when,
)
from radproof.theorems.axioms import gaussian_projections
from radproof.theorems.moments import _chord

n, k = symbols("n k", integer=True, positive=True)
a, b, u = symbols("a b u", real=True)
c, w = symbols("c w", positive=True)
p = symbols("p", nonnegative=True)
X = Random("X", Reals)


def mgf(rate, term):
    return E(exp(rate * (term - E(term))))


# ---- One variable ----

weaker_tail = Lemma(
    given=[sub_gaussian(X, a), a**2 <= b**2],
    claim=sub_gaussian(X, b),
    proof=fix(
        Reals, lambda s: steps(have(s**2 * a**2 <= s**2 * b**2), have(mgf(s, X) <= exp(s**2 * b**2 / 2)))
    ),
    law=when(sub_gaussian(X, a), sub_gaussian(X, b)),
)

scaled_tail = Lemma(
    given=[sub_gaussian(X, a)],
    claim=sub_gaussian(b * X, b * a),
    proof=fix(Reals, lambda s: have(mgf(s * b, X) <= exp((s * b) ** 2 * a**2 / 2), by(at=s * b))),
    law=when(),
)

exponential_moment = Lemma(
    given=[sub_gaussian(X, a)],
    claim=E(exp(u * X)) <= exp(u * E(X) + u**2 * a**2 / 2),
    proof=steps(have(mgf(u, X) <= exp(u**2 * a**2 / 2))),
    law=when(sub_gaussian(X, a), E(exp(u * X))),
)

weaker_exponential_tail = Lemma(
    given=[sub_exponential(X, a, c), a**2 <= b**2, c <= w],
    claim=sub_exponential(X, b, w),
    proof=fix(
        Reals,
        lambda s: assume(
            abs(s) * w < 1,
            have(And(abs(s) * c < 1, s**2 * a**2 <= s**2 * b**2)),
            have(mgf(s, X) <= exp(s**2 * b**2 / 2)),
        ),
    ),
    law=when(sub_exponential(X, a, c), sub_exponential(X, b, w)),
)

scaled_exponential_tail = Lemma(
    given=[sub_exponential(X, a, c), Ne(b, 0)],
    claim=sub_exponential(b * X, b * a, abs(b) * c),
    proof=fix(
        Reals,
        lambda s: assume(
            abs(s) * (abs(b) * c) < 1,
            have(abs(s * b) * c < 1),
            have(mgf(s * b, X) <= exp((s * b) ** 2 * a**2 / 2), by(at=s * b)),
        ),
    ),
    law=when(),
)

small_exponential_moment = Lemma(
    given=[sub_exponential(X, a, c), abs(u) * c < 1],
    claim=E(exp(u * X)) <= exp(u * E(X) + u**2 * a**2 / 2),
    proof=steps(have(mgf(u, X) <= exp(u**2 * a**2 / 2))),
    law=when(sub_exponential(X, a, c), E(exp(u * X))),
)

four_moments = And(*(finite(E(X**order)) for order in (1, 2, 3, 4)))

_fourth_power = Lemma(claim=u**4 <= 24 * (exp(u) + exp(-u)), proof=by())
_lower_moments = Lemma(given=[finite(E(X**4))], claim=four_moments, proof=by())


def moments(rate):
    below = (rate * X) ** 4 <= 24 * (exp(rate * X) + exp(-rate * X))
    return {
        "claim": four_moments,
        "proof": steps(
            have(And(finite(E(exp(rate * X))), finite(E(exp(-rate * X))))),
            have(below, by(_fourth_power.at(u=rate * X))),
            have(24 * (exp(rate * X) + exp(-rate * X)) / rate**4 >= X**4),
            have(finite(E(X**4))),
            by(_lower_moments.at(X=X)),
        ),
    }


sub_gaussian_moments = Lemma(given=[sub_gaussian(X, a)], **moments(1), law=when(sub_gaussian(X, a)))
sub_exponential_moments = Lemma(
    given=[sub_exponential(X, a, c)], **moments(1 / (2 * c)), law=when(sub_exponential(X, a, c))
)

# ---- Sums of independent variables, and martingales ----

Y = Random("Y", Reals)

independent_tails = Lemma(
    title="The sum of sub-Gaussian variables",
    given=[sub_gaussian(X, a), sub_gaussian(Y, b)],
    claim=sub_gaussian(X + Y, sqrt(a**2 + b**2)),
    proof=by(),
    law=when(),
)

H = Process("H", Space("Z"), n)
Z = Adapted("D", H, Reals)
centre, scale = Map("mu", indices(n), Reals), Map("sigma", indices(n), Reals)


def each_step(claim):
    return forall(indices(n), lambda i: almost_surely(claim(i, H.before(i))))


def grown(k):
    return exp(total(integers(1, k), Z))


supermartingale = Theorem(
    given=[each_step(lambda i, past: E(exp(Z(i)), given=past) <= 1)],
    claim=forall(integers(0, n), lambda k: E(grown(k), H) <= 1),
    proof=induction(
        integers(0, n),
        lambda k: E(grown(k), H) <= 1,
        lambda k: steps(
            have(almost_surely(E(grown(k + 1), given=H.upto(k)) <= grown(k))),
            have(E(E(grown(k + 1), given=H.upto(k))) <= E(grown(k))),
        ),
    ),
)

partial_product = Lemma(
    given=[k <= n, each_step(lambda i, past: E(exp(Z(i)), given=past) <= exp(scale(i)))],
    claim=E(grown(k)) <= exp(total(indices(k), scale)),
    proof=steps(
        have(each_step(lambda i, past: E(exp(Z(i) - scale(i)), given=past) <= 1)),
        have(
            E(exp(total(indices(k), lambda i: Z(i) - scale(i)))) <= 1,
            by(supermartingale.at(D=lambda i: Z(i) - scale(i)), at=k),
        ),
    ),
)

average = mean(indices(k), Z)
proxy = total(indices(k), lambda i: scale(i) ** 2)


def summed(has_tail, is_allowed):
    """Each step's conditional mean is known in advance, as that of an independent variable is."""

    def exponent(s, i):
        return s / k * centre(i) + (s / k) ** 2 * scale(i) ** 2 / 2

    def at_rate(s):
        return [
            have(each_step(lambda i, past: E(exp(s / k * Z(i)), given=past) <= exp(exponent(s, i)))),
            have(
                E(exp(s * average)) <= exp(s * mean(indices(k), centre) + s**2 * proxy / (2 * k**2)),
                by(partial_product.at(D=lambda i: s / k * Z(i), sigma=lambda i: exponent(s, i))),
            ),
            have(mgf(s, average) <= exp(s**2 * proxy / (2 * k**2))),
        ]

    return {
        "given": [
            k <= n,
            each_step(lambda i, past: has_tail(Z(i), scale(i), 1, given=past)),
            each_step(lambda i, past: Eq(E(Z(i), given=past), centre(i))),
            forall(indices(n), lambda i: finite(E(Z(i)))),
        ],
        "claim": has_tail(average, sqrt(proxy) / k, k),
        "proof": steps(
            fix(
                indices(n), lambda i: steps(E(Z(i)), equals(E(E(Z(i), given=H.before(i)))), equals(centre(i)))
            ),
            have(Eq(E(average), mean(indices(k), centre))),
            fix(Reals, lambda s: is_allowed(s, at_rate(s))),
        ),
        "law": when(),
    }


sum_of_tails = Theorem(
    title="The sum of sub-Gaussian variables",
    **summed(lambda term, sigma, _, **given: sub_gaussian(term, sigma, **given), lambda s, lines: lines),
)
sum_of_exponential_tails = Theorem(
    title="The sum of sub-exponential variables",
    **summed(
        lambda term, nu, count, **given: sub_exponential(term, nu, c / count, **given),
        lambda s, lines: assume(abs(s) * (c / k) < 1, have(abs(s / k) * c < 1), *lines),
    ),
)

# ---- Gaussian and bounded variables ----

V = Vectors("V")
direction, noise = Point("w", V), Random("g", Normal(V))

projected_tail = Lemma(
    claim=sub_gaussian(dot(direction, noise), norm(direction)),
    proof=steps(
        have(Eq(E(dot(direction, noise)), 0)),
        fix(
            Reals,
            lambda s: have(
                Eq(E(exp(s * dot(direction, noise))), exp(s**2 * norm(direction) ** 2 / 2)),
                by(gaussian_projections.at(u=s * direction)),
            ),
        ),
    ),
    law=when(),
)

gaussian_tail = Lemma(claim=sub_gaussian(Random("Z", Normal(0, 1)), 1), proof=by(), law=when())

_coin = Lemma(given=[p <= 1], claim=1 - p + p * exp(u) <= exp(p * u + u**2 / 8), proof=by())

_unit_tail = Lemma(
    given=[almost_surely(And(X >= 0, X <= 1))],
    claim=sub_gaussian(X, Rational(1, 2)),
    proof=steps(
        have(And(E(X) >= 0, E(X) <= 1)),
        fix(
            Reals,
            lambda s: steps(
                fix(
                    Interval(0, 1), lambda y: have(exp(s * y) <= 1 - y + y * exp(s), by(_chord.at(q=y, u=s)))
                ),
                have(almost_surely(exp(s * X) <= 1 - X + X * exp(s))),
                E(exp(s * X)),
                at_most(1 - E(X) + E(X) * exp(s)),
                at_most(exp(E(X) * s + s**2 / 8), by(_coin.at(p=E(X), u=s))),
                have(mgf(s, X) <= exp(s**2 / 8)),
            ),
        ),
    ),
)

_wide_tail = Lemma(
    given=[almost_surely(And(a <= X, a + w >= X))],
    claim=sub_gaussian(X, w / 2),
    proof=steps(
        have(sub_gaussian((X - a) / w, Rational(1, 2)), by(_unit_tail.at(X=(X - a) / w))),
        by(scaled_tail.at(X=(X - a) / w, a=Rational(1, 2), b=w)),
    ),
)

bounded_tail = Theorem(
    title="Hoeffding's lemma",
    given=[almost_surely(And(a <= X, b >= X))],
    claim=sub_gaussian(X, (b - a) / 2),
    proof=cases(
        (a < b, by(_wide_tail.at(X=X, a=a, w=b - a))),
        (
            True,
            have(Eq(E(X), a)),
            fix(Reals, lambda s: steps(have(almost_surely(exp(s * (X - E(X))) <= 1)), have(mgf(s, X) <= 1))),
        ),
    ),
    law=when(),
)
