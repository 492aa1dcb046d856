"""Guided proofs of the exercises in `textbook/probability.py` that `auto` missed at the first try."""

from sympy import And, Eq, Interval, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Adapted,
    E,
    Independent,
    Lemma,
    Map,
    P,
    Process,
    Random,
    Space,
    almost_surely,
    at_most,
    by,
    cases,
    fix,
    forall,
    have,
    indices,
    induction,
    integers,
    iterate,
    mean,
    steps,
    sub_gaussian,
    sup,
    total,
    variance,
)
from radproof.theorems.expectations import maximum_from_second_moments, mean_from_a_shifted_gaussian_tail
from radproof.theorems.probability import markov_inequality, sub_gaussian_tail

m = symbols("m", integer=True, positive=True)
alpha, epsilon, s, b, q, v = symbols("alpha epsilon s b q v", positive=True)
mu = symbols("mu", real=True)
places, positive = indices(m), Interval.open(0, oo)
T, w = Random("T", Interval(0, oo)), Map("w", places, Reals)
Ys, linked, past = Independent("Y", Reals, m), Process("Y", Reals, m), Process("H", Space("X"), m)
step = Adapted("xi", past, Reals)


def always(claim):
    return forall(places, claim)


def added(term):
    return total(places, lambda i: term(i))


def centred(i):
    return linked(i) - E(linked(i))


squares = mean(places, lambda i: centred(i) ** 2)

variance_of_a_correlated_average = Lemma(
    given=[always(lambda i: variance(linked(i)) <= v)],
    claim=variance(mean(linked, lambda y: y)) <= v,
    proof=steps(
        have(mean(places, lambda i: variance(linked(i))) <= v),
        have(E(squares) <= mean(places, lambda i: variance(linked(i)))),
        have(E(squares) <= v),
        have(mean(places, centred) ** 2 <= squares),
        have(E(mean(places, centred) ** 2) <= E(squares)),
    ),
    expect="proved",
)

noise, energy = added(lambda i: w(i) * Ys(i)), added(lambda i: w(i) ** 2)
width = s * sqrt(2 * log(1 / alpha) * energy)

weighted_noise_at_a_given_confidence = Lemma(
    given=[always(lambda i: And(Eq(E(Ys(i)), 0), sub_gaussian(Ys(i), s))), alpha < 1],
    claim=P(noise <= width) >= 1 - alpha,
    proof=cases(
        (
            energy > 0,
            steps(
                have(sub_gaussian(noise, s * sqrt(energy))),
                have(Eq(E(noise), 0)),
                P(noise > width),
                at_most(P(noise - E(noise) >= width)),
                at_most(alpha, by(sub_gaussian_tail.at(X=noise, sigma=s * sqrt(energy), t=width))),
            ),
        ),
        (
            True,
            steps(
                fix(places, lambda i: steps(have(w(i) ** 2 <= energy), have(Eq(w(i), 0)))),
                fix(places, lambda i: have(w(i) * Ys(i) <= 0)),
                have(noise <= 0),
                have(noise <= width),
            ),
        ),
    ),
    expect="proved",
)

walk = added(step)

weak_law_for_martingale_differences = Lemma(
    given=[
        always(lambda i: almost_surely(Eq(E(step(i), given=past.before(i)), 0))),
        always(lambda i: E(step(i) ** 2) <= s**2),
    ],
    claim=P(abs(walk) / m > epsilon) <= s**2 / (m * epsilon**2),
    proof=steps(
        have(E(walk**2) <= m * s**2),
        P(abs(walk) / m > epsilon),
        at_most(P(walk**2 >= (m * epsilon) ** 2)),
        at_most(E(walk**2) / (m * epsilon) ** 2, by(markov_inequality.at(W=walk**2, t=(m * epsilon) ** 2))),
    ),
    expect="proved",
)

mean_from_a_shifted_tail = Lemma(
    given=[forall(positive, lambda x: P(T > b + x) <= exp(-(x**2) / (2 * s**2)))],
    claim=E(T) <= b + 2 * s,
    proof=steps(
        have(E(T) <= b + sqrt(2 * s**2), by(mean_from_a_shifted_gaussian_tail.at(X=T, a=b, b=2 * s**2, c=1)))
    ),
    expect="proved",
)


def state(k):
    return iterate(mu, lambda j, x: q * x + linked(j), k)


def is_small(k):
    return E(abs(state(k)), linked) <= q**k * abs(mu) + b / (1 - q)


def one_more(k):
    return steps(
        have(E(abs(linked(k + 1))) <= b, by(at=k + 1)),
        have(abs(state(k + 1)) <= q * abs(state(k)) + abs(linked(k + 1))),
        have(E(abs(state(k + 1))) <= q * E(abs(state(k))) + E(abs(linked(k + 1)))),
        have(q * E(abs(state(k))) <= q * (q**k * abs(mu) + b / (1 - q))),
        have(Eq(q ** (k + 1), q * q**k)),
    )


noisy_contraction_forgets_its_start = Lemma(
    given=[q < 1, always(lambda i: E(abs(linked(i))) <= b)],
    claim=is_small(m),
    proof=steps(induction(integers(0, m), is_small, one_more), by(at=m)),
    expect="proved",
)

farthest = sup(places, lambda i: abs(linked(i) - mu))

expected_maximum_from_second_moments = Lemma(
    given=[always(lambda i: And(Eq(E(linked(i)), mu), variance(linked(i)) <= s**2))],
    claim=E(sup(places, lambda i: linked(i))) <= mu + s * sqrt(m),
    proof=steps(
        fix(places, lambda i: have(E((linked(i) - mu) ** 2) <= s**2)),
        have(added(lambda i: E((linked(i) - mu) ** 2)) <= m * s**2),
        have(
            E(farthest) <= sqrt(m * s**2),
            by(maximum_from_second_moments),
        ),
        have(sup(places, lambda i: linked(i)) <= mu + farthest),
        have(E(sup(places, lambda i: linked(i))) <= mu + E(farthest)),
    ),
    expect="proved",
)
