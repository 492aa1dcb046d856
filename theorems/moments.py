"""Moments and divergences

Laws on the variance of a sum, on exponential moments, and on the divergence of two coins.
"""

from sympy import And, Eq, Implies, Interval, Ne, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Adapted,
    Distribution,
    E,
    Lemma,
    Map,
    P,
    Point,
    Process,
    Random,
    Sample,
    Space,
    almost_surely,
    binary_kl,
    by,
    cases,
    covariance,
    equals,
    finite,
    fix,
    forall,
    have,
    indicator,
    indices,
    induction,
    integers,
    mean,
    steps,
    total,
    variance,
    when,
)
from radproof.theorems.laws import cauchy_schwarz

n = symbols("n", integer=True, positive=True)
p, b, rate = symbols("p b lambda", positive=True)
q = symbols("q", nonnegative=True)
u = symbols("u", real=True)
Omega = Space("Omega")
omega = Random("omega", Distribution("P", Omega, bounded=False))
family = Map("Y", [indices(n), Omega], Reals, bounded=False)
places, RAY, UNIT = indices(n), Interval(0, oo), Interval(0, 1)


def Y(i):
    return family(i, omega)


spread = variance(mean(places, Y))

variance_of_uncorrelated_terms = Lemma(
    title="The variance of a sum",
    given=[
        forall(places, lambda i: finite(E(Y(i)))),
        forall(places, places, lambda i, j: finite(E(Y(i) * Y(j)))),
        forall(places, places, lambda i, j: Implies(Ne(i, j), Eq(covariance(Y(i), Y(j)), 0))),
    ],
    claim=Eq(spread, mean(places, lambda i: variance(Y(i))) / n),
    proof=steps(
        spread,
        equals(mean(places, lambda i: mean(places, lambda j: covariance(Y(i), Y(j))))),
        equals(mean(places, lambda i: mean(places, lambda j: indicator(Eq(i, j)) * covariance(Y(i), Y(j))))),
    ),
    law=when(spread, effort=1),
)

# ---- Means of special functions ----

X = Space("X")
wide, mu = Distribution("D", X, bounded=False), Distribution("D", X)
g, w, share = (Map(name, X, own, bounded=False) for name, own in zip("gwf", (Reals, RAY, UNIT), strict=True))
first, second = mean(wide, lambda x: w(x) * g(x)), mean(wide, lambda x: w(x) * g(x) ** 2)

weighted_cauchy_schwarz = Lemma(
    title="The Cauchy-Schwarz inequality",
    given=[finite(mean(wide, w)), finite(second)],
    claim=first**2 <= mean(wide, w) * second,
    proof=by(cauchy_schwarz.at(f=lambda x: sqrt(w(x)), g=lambda x: sqrt(w(x)) * g(x))),
    law=when(second, first, effort=1),
)

_chord = Lemma(given=[q <= 1], claim=exp(u * q) <= 1 + (exp(u) - 1) * q, proof=by())


def below_the_chord(u):
    moment = mean(wide, lambda x: exp(u * share(x)))

    def at(x):
        return have(exp(u * share(x)) <= 1 + (exp(u) - 1) * share(x), by(_chord.at(q=share(x), u=u)))

    return {
        "title": "The convexity of the exponential",
        "claim": moment <= 1 + (exp(u) - 1) * mean(wide, share),
        "proof": steps(fix(X, at)),
        "law": when(moment, effort=1),
    }


moment_of_a_share = Lemma(**below_the_chord(u))
unit_moment_of_a_share = Lemma(**below_the_chord(1))
S, loss = Sample("S", mu, n), Map("f", X, RAY)


def never(is_zero):
    """A mean of losses is zero just if each is."""
    whole = P(is_zero(mean(S, loss)))
    return {
        "title": "The independence of the draws",
        "claim": Eq(whole, mean(mu, lambda x: indicator(loss(x) <= 0)) ** n),
        "proof": steps(whole, equals(P(forall(S, lambda x: loss(x) <= 0)))),
        "law": when(whole),
    }


no_loss = Lemma(**never(lambda y: y <= 0))
zero_loss = Lemma(**never(lambda y: Eq(y, 0)))

# ---- Martingales ----

H = Process("H", Space("Z"), n)
D = Adapted("D", H, Reals)
last, place = Point("k", integers(0, n - 1)), Point("k", places)
fair = forall(places, lambda i: almost_surely(Eq(E(D(i), given=H.before(i)), 0)))
has_squares = forall(places, lambda i: finite(E(D(i) ** 2)))


def so_far(term, k):
    return total(integers(1, k), term)


def next_of(term, k):
    return E(term, given=H.upto(k))


_orthogonal = Lemma(
    given=[fair, has_squares, finite(E(so_far(D, last) ** 2))],
    claim=Eq(E(so_far(D, last + 1) ** 2), E(so_far(D, last) ** 2) + E(D(last + 1) ** 2)),
    proof=steps(
        have(almost_surely(Eq(next_of(D(last + 1), last), 0)), by(at=last + 1)),
        have(almost_surely(Eq(next_of(so_far(D, last) * D(last + 1), last), 0))),
        E(so_far(D, last) * D(last + 1)),
        equals(E(next_of(so_far(D, last) * D(last + 1), last))),
        equals(0),
    ),
)


def adds_up(k):
    return Eq(E(so_far(D, k) ** 2), so_far(lambda i: E(D(i) ** 2), k))


_adds_up = Lemma(
    given=[fair, has_squares],
    claim=adds_up(place),
    proof=steps(induction(integers(0, n), adds_up, lambda k: by(_orthogonal.at(n=n, k=k))), by(at=place)),
)

variance_of_a_martingale = Lemma(
    title="The steps of a martingale are orthogonal",
    given=[fair, has_squares],
    claim=Eq(E(total(places, D) ** 2), total(places, lambda i: E(D(i) ** 2))),
    proof=by(_adds_up.at(k=n)),
    law=when(E(mean(places, D) ** 2), effort=1),
)

# ---- Two coins ----


def for_coins(claim, *given):
    """A claim on the first bias and the divergence, at the two ends and between them."""
    ends = (Eq(q, 0), have(claim(0, -log(1 - p)))), (Eq(q, 1), have(claim(1, -log(p))))
    inside = q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))
    return {
        "given": [q <= 1, p < 1, *given],
        "claim": claim(q, binary_kl(q, p)),
        "proof": cases(*ends, (And(q > 0, q < 1), have(claim(q, inside)))),
    }


def at_least_for_coins(bound, *given):
    return for_coins(lambda q, divergence: divergence >= bound(q), *given) | {"law": when(binary_kl(q, p))}


pinsker_for_coins = Lemma(title="Pinsker's inequality", **at_least_for_coins(lambda q: 2 * (q - p) ** 2))
coin_below = Lemma(
    title="The refined Pinsker inequality", **at_least_for_coins(lambda q: (q - p) ** 2 / (2 * p), q <= p)
)
coin_above = Lemma(
    title="The refined Pinsker inequality",
    **at_least_for_coins(lambda q: (q - p) ** 2 / (q + p + abs(q - p)), q >= p),
)
coins_by_chi_square = Lemma(
    title="The chi-square bound on the divergence",
    **for_coins(lambda q, divergence: divergence <= (q - p) ** 2 / (p * (1 - p))),
    law=when(binary_kl(q, p), effort=1),
)
