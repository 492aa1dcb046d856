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
    equals,
    finite,
    fix,
    forall,
    have,
    indices,
    steps,
    sub_gaussian,
    total,
)
from radproof.theorems.probability import centred, exponential_markov, sub_gaussian_tail
from radproof.theorems.tails import partial_product

n = symbols("n", integer=True, positive=True)
t, delta, b, v, w, mu, rate = symbols("t delta b v w mu lambda", positive=True)
u, y = symbols("u y", real=True)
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
    given=[almost_surely(Y <= b), finite(E(Y**2)), rate * b < 3, Eq(w, curvature * rate**2)],
    claim=E(exp(rate * centred(Y))) <= exp(w * E(Y**2)),
    proof=steps(
        fix(
            Interval(-oo, b),
            lambda y: have(
                exp(rate * y) <= 1 + rate * y + w * y**2,
                by(exponential_below_a_parabola.at(u=rate * y, b=rate * b)),
            ),
        ),
        have(almost_surely(exp(rate * Y) <= 1 + rate * Y + w * Y**2)),
        have(E(exp(rate * Y)) <= 1 + rate * E(Y) + w * E(Y**2)),
        have(E(exp(rate * Y)) <= exp(rate * E(Y) + w * E(Y**2))),
    ),
)

bernstein_hypotheses = [surely_each(lambda i: X(i) <= b), summed(lambda i: E(X(i) ** 2)) <= v]
moment = E(exp(rate * centred(summed(X))))

bernstein_at_a_rate = Lemma(
    given=[*bernstein_hypotheses, rate * b < 3, Eq(w, curvature * rate**2)],
    claim=P(centred(summed(X)) >= t) <= exp(w * v - rate * t),
    proof=steps(
        fix(
            places,
            lambda i: have(
                E(exp(rate * centred(X(i)))) <= exp(w * E(X(i) ** 2)), by(bernstein_moment.at(Y=X(i)))
            ),
        ),
        have(
            moment <= exp(w * summed(lambda i: E(X(i) ** 2))),
            by(partial_product.at(D=lambda i: rate * centred(X(i)), sigma=lambda i: w * E(X(i) ** 2), k=n)),
        ),
        have(moment <= exp(w * v)),
        by(exponential_markov.at(X=centred(summed(X)), s=t)),
    ),
)

best = t / (v + b * t / 3)

bernstein_for_unlike_variables = Theorem(
    title="Bernstein's inequality",
    given=bernstein_hypotheses,
    claim=P(centred(summed(X)) >= t) <= exp(-(t**2) / (2 * (v + b * t / 3))),
    proof=by(bernstein_at_a_rate.at(lambda_=best, w=best * t / (2 * v))),
)

level = log(1 / delta)
width, ratio = sqrt(2 * v * level) + b * level / 3, sqrt(2 * level / v)
tuned = ratio / (1 + ratio * b / 3)

bernstein_width = Corollary(
    title="Bernstein's inequality as a confidence bound",
    given=[*bernstein_hypotheses, delta < 1],
    claim=P(centred(summed(X)) >= width) <= delta,
    proof=steps(
        have(tuned * b < 3),
        have(Eq(tuned * ratio / 2, tuned**2 / (2 * (1 - tuned * b / 3)))),
        have(Eq(tuned * ratio / 2 * v - tuned * width, log(delta))),
        by(bernstein_at_a_rate.at(lambda_=tuned, w=tuned * ratio / 2, t=width)),
    ),
)

growth = exp(u) - 1

exponential_below_a_chord = Lemma(given=[0 <= y, y <= 1], claim=exp(u * y) <= 1 + growth * y, proof=by())

bernoulli_moment = Lemma(
    title="The exponential moment of a sum of variables in the unit interval",
    claim=E(exp(u * summed(unit))) <= exp(growth * E(summed(unit))),
    proof=steps(
        fix(
            places,
            lambda i: steps(
                have(exp(u * unit(i)) <= 1 + growth * unit(i), by(exponential_below_a_chord.at(y=unit(i)))),
                have(E(exp(u * unit(i))) <= 1 + growth * E(unit(i))),
                have(E(exp(u * unit(i))) <= exp(growth * E(unit(i)))),
            ),
        ),
        by(partial_product.at(D=lambda i: u * unit(i), sigma=lambda i: growth * E(unit(i)), k=n)),
    ),
)


def chernoff_at(side, bound):
    """Chernoff's method for the sum, on the upper or the lower side, with mu in place of its mean."""
    own = side * rate
    moment = E(exp(own * summed(unit)))
    return {
        "given": [side * E(summed(unit)) <= side * mu],
        "claim": P(side * (summed(unit) - mu) >= t) <= bound,
        "proof": steps(
            have(moment <= exp((exp(own) - 1) * E(summed(unit))), by(bernoulli_moment.at(u=own))),
            have((exp(own) - 1) * E(summed(unit)) <= (exp(own) - 1) * mu),
            have(moment <= exp((exp(own) - 1) * mu)),
            have(
                P(side * (summed(unit) - mu) >= t) <= exp(-rate * (side * mu + t)) * moment,
                by(exponential_markov.at(X=side * summed(unit), s=side * mu + t)),
            ),
        ),
    }


chernoff_above_at_a_rate = Lemma(**chernoff_at(1, exp((exp(rate) - 1 - rate) * mu - rate * t)))
chernoff_below_at_a_rate = Lemma(**chernoff_at(-1, exp((exp(-rate) - 1 + rate) * mu - rate * t)))

chernoff_above = Theorem(
    title="Chernoff's bound, above the mean",
    given=[E(summed(unit)) <= mu],
    claim=P(summed(unit) >= mu + t) <= exp(-(t**2) / (2 * mu + t)),
    proof=steps(
        have(log(1 + t / mu) >= 2 * t / (2 * mu + t)),
        have(
            P(summed(unit) >= mu + t) <= exp(t - (mu + t) * log(1 + t / mu)),
            by(chernoff_above_at_a_rate.at(lambda_=log(1 + t / mu))),
        ),
    ),
)

chernoff_below = Theorem(
    title="Chernoff's bound, below the mean",
    given=[E(summed(unit)) >= mu],
    claim=P(summed(unit) <= mu - t) <= exp(-(t**2) / (2 * mu)),
    proof=steps(
        have(exp(-t / mu) <= 1 - t / mu + (t / mu) ** 2 / 2),
        by(chernoff_below_at_a_rate.at(lambda_=t / mu)),
    ),
)

# ---- Martingales ----

H = Process("H", Space("Z"), n)
D = Adapted("D", H, Reals)
fair = surely_each(lambda i: Eq(E(D(i), given=H.before(i)), 0))
proxy = summed(lambda i: c(i) ** 2)

azuma = Theorem(
    title="The Azuma-Hoeffding inequality",
    given=[fair, surely_each(lambda i: abs(D(i)) <= c(i))],
    claim=P(summed(D) >= t) <= exp(-(t**2) / (2 * proxy)),
    proof=steps(
        have(sub_gaussian(summed(D), sqrt(proxy))),
        fix(places, lambda i: steps(E(D(i)), equals(E(E(D(i), given=H.before(i)))), equals(0))),
        have(Eq(E(summed(D)), 0)),
        by(sub_gaussian_tail.at(X=summed(D), sigma=sqrt(proxy))),
    ),
)
