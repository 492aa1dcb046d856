"""Independent sums and martingales

Each sum here is of variables with unlike laws, or of the steps of a martingale.
"""

from sympy import And, Eq, Interval, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Adapted,
    Corollary,
    E,
    Independent,
    Lemma,
    Map,
    P,
    Process,
    Random,
    Space,
    Theorem,
    almost_surely,
    by,
    cited,
    finite,
    fix,
    forall,
    have,
    indices,
    integers,
    sensitivity,
    steps,
    sup,
    total,
    variance,
)
from radproof.theorems.probability import centred, exponential_markov, sub_gaussian_tail
from radproof.theorems.tails import partial_product

n = symbols("n", integer=True, positive=True)
t, delta, b, v, mu, rate = symbols("t delta b v mu lambda", positive=True)
u = symbols("u", real=True)
places = indices(n)
low, high = Map("a", places, Reals), Map("b", places, Reals)
c = Map("c", places, Interval.open(0, oo))


def for_each(claim):
    return forall(places, claim)


def surely_each(claim):
    return for_each(lambda i: almost_surely(claim(i)))


def summed(term):
    return total(places, lambda i: term(i))


# ---- Independent variables ----

X, unit = Independent("X", Reals, n), Independent("X", Interval(0, 1), n)

hoeffding_for_unlike_variables = Theorem(
    title="Hoeffding's inequality",
    given=[for_each(lambda i: low(i) < high(i)), surely_each(lambda i: And(low(i) <= X(i), X(i) <= high(i)))],
    claim=P(centred(summed(X)) >= t) <= exp(-2 * t**2 / summed(lambda i: (high(i) - low(i)) ** 2)),
    proof=by(sub_gaussian_tail),
)

Y = Random("Y", Reals)
curvature = 1 / (2 * (1 - rate * b / 3))

exponential_below_a_parabola = Lemma(
    given=[u <= b, b < 3], claim=exp(u) <= 1 + u + u**2 / (2 * (1 - b / 3)), proof=by()
)

bernstein_moment = Lemma(
    title="The exponential moment behind Bernstein's inequality",
    given=[almost_surely(b >= Y), finite(E(Y**2)), rate * b < 3],
    claim=E(exp(rate * Y)) <= exp(rate * E(Y) + curvature * rate**2 * E(Y**2)),
    proof=steps(
        fix(
            Interval(-oo, b),
            lambda y: have(
                exp(rate * y) <= 1 + rate * y + curvature * rate**2 * y**2,
                by(exponential_below_a_parabola.at(u=rate * y, b=rate * b)),
            ),
        ),
        have(almost_surely(exp(rate * Y) <= 1 + rate * Y + curvature * rate**2 * Y**2)),
        have(E(exp(rate * Y)) <= 1 + rate * E(Y) + curvature * rate**2 * E(Y**2)),
    ),
)

bernstein_hypotheses = [surely_each(lambda i: X(i) <= b), summed(lambda i: E(X(i) ** 2)) <= v]


def exponent(i):
    return rate * E(X(i)) + curvature * rate**2 * E(X(i) ** 2)


bernstein_at_a_rate = Lemma(
    given=[*bernstein_hypotheses, rate * b < 3],
    claim=P(centred(summed(X)) >= t) <= exp(curvature * rate**2 * v - rate * t),
    proof=steps(
        fix(places, lambda i: have(E(exp(rate * X(i))) <= exp(exponent(i)), by(bernstein_moment.at(Y=X(i))))),
        have(
            E(exp(rate * summed(X))) <= exp(summed(exponent)),
            by(partial_product.at(D=lambda i: rate * X(i), sigma=exponent, k=n)),
        ),
        have(E(exp(rate * centred(summed(X)))) <= exp(curvature * rate**2 * summed(lambda i: E(X(i) ** 2)))),
        have(E(exp(rate * centred(summed(X)))) <= exp(curvature * rate**2 * v)),
        by(exponential_markov.at(X=centred(summed(X)), s=t)),
    ),
)

bernstein_for_unlike_variables = Theorem(
    title="Bernstein's inequality",
    given=bernstein_hypotheses,
    claim=P(centred(summed(X)) >= t) <= exp(-(t**2) / (2 * (v + b * t / 3))),
    proof=by(bernstein_at_a_rate.at(lambda_=t / (v + b * t / 3))),
)

level = log(1 / delta)

bernstein_width = Corollary(
    title="Bernstein's inequality as a confidence bound",
    given=[*bernstein_hypotheses, delta <= 1],
    claim=P(centred(summed(X)) <= sqrt(2 * v * level) + b * level / 3) >= 1 - delta,
    proof=cited("Boucheron, Lugosi and Massart, 2013"),
)

ratio = b * t / v

bennett_for_unlike_variables = Theorem(
    title="Bennett's inequality",
    given=bernstein_hypotheses,
    claim=P(centred(summed(X)) >= t) <= exp(-v / b**2 * ((1 + ratio) * log(1 + ratio) - ratio)),
    proof=cited("Bennett, 1962"),
)

chernoff_above = Theorem(
    title="Chernoff's bound, above the mean",
    given=[E(summed(unit)) <= mu],
    claim=P(summed(unit) >= mu + t) <= exp(-(t**2) / (2 * mu + t)),
    proof=cited("Chernoff, 1952"),
)

chernoff_below = Theorem(
    title="Chernoff's bound, below the mean",
    given=[E(summed(unit)) >= mu],
    claim=P(summed(unit) <= mu - t) <= exp(-(t**2) / (2 * mu)),
    proof=cited("Chernoff, 1952"),
)

Z = Space("Z")
inputs = Independent("X", Z, n)
f = Map("f", inputs, Reals)
bounded_differences = for_each(lambda i: sensitivity(f(inputs), inputs, at=i) <= low(i))

variance_from_bounded_differences = Theorem(
    title="The Efron-Stein inequality for bounded differences",
    given=[bounded_differences],
    claim=variance(f(inputs)) <= summed(lambda i: low(i) ** 2) / 4,
    proof=cited("Efron and Stein, 1981; Devroye, 1991"),
)

# ---- Martingales ----

H = Process("H", Z, n)
D = Adapted("D", H, Reals)
fair = surely_each(lambda i: Eq(E(D(i), given=H.before(i)), 0))

azuma = Theorem(
    title="The Azuma-Hoeffding inequality",
    given=[fair, surely_each(lambda i: abs(D(i)) <= c(i))],
    claim=P(summed(D) >= t) <= exp(-(t**2) / (2 * summed(lambda i: c(i) ** 2))),
    proof=cited("Azuma, 1967"),
)

kolmogorov_doob = Theorem(
    title="Doob's maximal inequality, for the square",
    given=[fair, summed(lambda i: E(D(i) ** 2)) <= v],
    claim=P(sup(places, lambda k: abs(total(integers(1, k), lambda i: D(i)))) >= t) <= v / t**2,
    proof=cited("Doob, 1953"),
)
